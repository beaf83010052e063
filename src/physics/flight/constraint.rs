//! What the walls at a jam allow, and which of them gives way if they allow nothing.

use super::Flight;
use crate::physics::geometry::cross;
use crate::physics::passage::{Passing, Reason};
use crate::physics::tolerance::ROUNDING;
use bevy::math::DVec2;
use std::cmp::Reverse;

/// Only this many are weighed together; any other is met as a further hit.
pub const MOST_CONSTRAINTS: usize = 12;

/// A ball's velocity along `normal` must be at least `speed`.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub ball: usize,
    pub normal: DVec2,
    pub speed: f64,
    pub gap: f64,
    pub wall: usize,
    pub piece: usize,
}

impl Constraint {
    /// How much too slow this velocity is.
    pub fn shortfall(&self, velocity: DVec2) -> f64 {
        self.speed - velocity.dot(self.normal)
    }
}

impl Flight<'_> {
    /// Sorts as walls hold in a crush. A closed wall around the ball is strongest, then a still wall,
    /// then the earlier of two.
    pub(super) fn strength(&self, constraint: &Constraint, time: f64) -> impl Ord + use<> {
        let position = self.balls.bodies[constraint.ball].position;
        let wall = self.walls.get(constraint.wall);
        let encloses = wall.is_some_and(|wall| wall.after(time).encloses(position));
        let is_still = !encloses && wall.is_some_and(|wall| !wall.moves());
        (encloses, is_still, Reverse(constraint.wall))
    }

    /// The wall that gives way in a crush, if walls that move differently take part.
    pub(super) fn weakest(&self, constraints: &[Constraint], time: f64) -> Option<usize> {
        let first = constraints.first()?;
        let is_one_wall = constraints.iter().all(|constraint| constraint.wall == first.wall);
        let any_moves = constraints.iter().any(|constraint| self.walls.pieces[constraint.piece].moves());
        if is_one_wall || !any_moves {
            return None;
        }
        constraints.iter().min_by_key(|constraint| self.strength(constraint, time)).map(|weakest| weakest.wall)
    }

    /// Lets a wall pass over a ball that it crushes.
    pub(super) fn pass_over(&mut self, ball: usize, wall: usize) {
        self.balls.start_passing(ball, Passing { wall, reason: Reason::Crushed });
        self.record.report.crushes = self.record.report.crushes.saturating_add(1);
    }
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
