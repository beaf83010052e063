//! What walls do to sleeping balls: one that changes or moves wakes the islands that it touches, and no others.

use super::WarmStart;
use crate::physics::broad_phase::Bvh;
use crate::physics::geometry::Bounds;
use crate::physics::state::{Balls, Motion, SolveTime, Walls};
use crate::physics::tolerance::REST_SPEED_RANGE;

/// In radii from its centre: how far a ball looks for what it may lean on.
const CONTACT_RANGE: f64 = 1.0 + REST_SPEED_RANGE.1;

/// `changes` is only room to work in.
pub fn wake_near_changes(walls: &mut Walls, balls: &mut Balls, warm_start: &mut WarmStart, changes: &mut Bvh) {
    let are_all_due = || balls.details.iter().all(|detail| detail.due != SolveTime::NEVER);
    if walls.changed.is_empty() || are_all_due() {
        return walls.changed.clear();
    }
    changes.rebuild(walls.changed.drain(..).map(|bounds| (bounds, 0)));
    for index in 0..balls.len() {
        let body = &balls.bodies[index];
        let mut is_near = false;
        changes.query(Bounds::around(body.position, CONTACT_RANGE * body.radius), &mut |_| is_near = true);
        if is_near {
            balls.disturb(index);
            balls.ask_for_solver(index, SolveTime::FRAME_END);
        }
    }
    if !balls.disturbed.is_empty() {
        balls.wake_disturbed();
        // A heap that kept its old loads would spring apart when its floor was taken away.
        warm_start.forget(|ball| balls.bodies[ball as usize].motion == Motion::Constrained);
    }
}

/// The walls must have been prepared for the step.
pub fn wake_on_moving_walls(walls: &Walls, balls: &mut Balls) {
    if balls.asleep == 0 || !walls.is_driven {
        return;
    }
    for index in 0..balls.len() {
        let body = &balls.bodies[index];
        let range = CONTACT_RANGE * body.radius;
        let is_near = || walls.any_mobile_near(&Bounds::around(body.position, range).into(), 1) != 0;
        if body.motion != Motion::Asleep || !is_near() {
            continue;
        }
        let mut is_moved = false;
        walls.around(body.position, range, 0.0, |_, collider, near| {
            let touches = near.distance <= collider.reach(range) + collider.skin();
            is_moved |= touches && collider.moves() && balls.meets(index, collider);
        });
        if is_moved {
            balls.disturb(index);
        }
    }
}
