//! Which velocities a ball may have without moving into any of the walls that it touches.

use crate::physics::geometry::cross;
use crate::physics::state::{Body, Drive};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{ROUNDING, TOUCHING};
use bevy::math::DVec2;

/// Only this many are weighed together; any other is met as a further hit.
pub const MOST_CONSTRAINTS: usize = 12;
/// Share of a ball's size within which a wall pins it.
pub const TOUCHING_GAP: f64 = TOUCHING / 8.0;

/// A ball's velocity along `normal` must be at least `speed`.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub ball: usize,
    pub normal: DVec2,
    pub speed: f64,
    pub gap: f64,
    pub wall: usize,
    pub collider: usize,
    pub friction: f64,
    /// The wall's motion, and its velocity where the ball touches it.
    pub drive: Drive,
    pub surface: DVec2,
}

impl Constraint {
    /// How much too slow this velocity is.
    pub fn shortfall(&self, velocity: DVec2) -> f64 {
        self.speed - velocity.dot(self.normal)
    }

    pub fn stand_still(&mut self) {
        *self = Self { speed: 0.0, drive: Drive::default(), surface: DVec2::ZERO, ..*self };
    }
}

/// Adds the walls that are within this share of a ball's size, nearest first.
pub fn list_constraints(state: &mut SweepState, ball: usize, share: f64, time: f64, all: &mut Vec<Constraint>) {
    let Body { position, radius, .. } = state.balls.bodies[ball];
    let first = all.len();
    state.walls.around(position, radius * (1.0 + share.max(TOUCHING)), time, |number, collider, near| {
        state.budget.spent += 2;
        let gap = near.distance - collider.reach(radius);
        let is_listed = all[first..].iter().any(|known| known.collider == number);
        let is_near = gap <= share * collider.size(radius) && state.balls.meets(ball, collider);
        let Some(wall) = state.walls.solid(collider).filter(|_| is_near && !is_listed) else { return };
        let constraint = Constraint {
            ball,
            normal: near.normal,
            speed: collider.drive.velocity_at(position, time).dot(near.normal),
            gap,
            wall: collider.wall as usize,
            collider: number,
            friction: state.interval.wall_material(state.balls, ball, wall).friction,
            drive: collider.drive,
            surface: collider.drive.velocity_at(position - near.normal * radius, time),
        };
        let place = first + all[first..].partition_point(|known| (known.gap, known.collider) < (gap, number));
        all.insert(place, constraint);
        all.truncate(first + MOST_CONSTRAINTS);
    });
}

/// Whether some of the walls move otherwise than others. Only then can they close on a ball.
pub fn are_at_odds(constraints: &[Constraint]) -> bool {
    constraints.iter().any(|constraint| constraint.drive.differs(constraints[0].drive))
}

/// Whether a wall with this normal, which has this velocity as a ball sees it, runs into that ball.
pub fn closes(velocity: DVec2, normal: DVec2) -> bool {
    velocity.dot(normal) > ROUNDING * velocity.length()
}

/// The velocity nearest to `wanted` that meets every constraint and is no faster than `fastest`.
/// In the plane it is `wanted` itself, or lies on one constraint, or where two cross.
pub fn nearest_allowed(wanted: DVec2, constraints: &[Constraint], fastest: f64) -> Option<DVec2> {
    let on_one = constraints.iter().map(|c| wanted + c.normal * (c.speed - wanted.dot(c.normal)));
    let on_two = constraints.iter().enumerate().flat_map(|(i, a)| {
        constraints[..i]
            .iter()
            .map(move |b| (a.normal.perp() * b.speed - b.normal.perp() * a.speed) / cross(a.normal, b.normal))
    });
    let allowed = |velocity: &DVec2| {
        let error = ROUNDING * (velocity.length() + wanted.length());
        let is_slow_enough = velocity.length() <= fastest * (1.0 + ROUNDING);
        is_slow_enough && constraints.iter().all(|c| velocity.dot(c.normal) >= c.speed - error)
    };
    let candidates = std::iter::once(wanted).chain(on_one).chain(on_two).filter(allowed);
    candidates.min_by(|a, b| a.distance_squared(wanted).total_cmp(&b.distance_squared(wanted)))
}
