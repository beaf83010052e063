//! What a change of walls does to the balls: it wakes the heaps that it touches, and no others.

use super::balls::{Balls, Motion};
use super::broad::Tree;
use super::geometry::Bounds;
use super::rest::Grips;
use super::tolerance::REST_SPEED_RANGE;
use super::walls::Walls;

/// `changes` is only room to work in.
pub(super) fn wake_near_changes(walls: &mut Walls, balls: &mut Balls, grips: &mut Grips, changes: &mut Tree) {
    if std::mem::take(&mut walls.renumbered) {
        *grips = Grips::default();
    }
    let is_all_fresh = balls.unsettled && balls.asleep == 0 && grips.size() == 0;
    if walls.changed.is_empty() || is_all_fresh || balls.len() == 0 {
        return walls.changed.clear();
    }
    changes.rebuild(walls.changed.drain(..).map(|bounds| (bounds, 0)));
    let mut is_any_near = false;
    for index in 0..balls.len() {
        let body = &balls.bodies[index];
        let mut is_near = false;
        changes.query(Bounds::around(body.position, (1.0 + REST_SPEED_RANGE.1) * body.radius), &mut |_| is_near = true);
        if is_near {
            balls.disturb(index);
            is_any_near = true;
        }
    }
    if !is_any_near {
        return;
    }
    balls.wake_disturbed();
    balls.unsettled = true;
    // A heap that kept its old loads would spring apart when its floor was taken away.
    for index in (0..balls.len()).filter(|&index| balls.bodies[index].motion != Motion::Asleep) {
        grips.forget(index);
    }
}
