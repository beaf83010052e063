//! A ball between walls that close on it. If it has no way out, the wall that pushes it stalls.

use super::Response;
use super::constraint::{Constraint, TOUCHING_GAP, are_at_odds, list_constraints, nearest_allowed};
use crate::physics::state::{PendingStall, SolveTime};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{MOST_SQUEEZE, TANGENT};
use bevy::math::DVec2;

/// Share of the walls' speed. Two contacts that close more slowly are taken to keep their distance, as those of a ball
/// that turns between two rollers do.
const LEAST_CLOSING: f64 = 0.01;

/// What makes a pinch too tight.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Share of the ball's size within which a wall takes part.
    pub gap: f64,
    /// Times the fastest wall's speed: the most that the ball may need to get out.
    pub squeeze: f64,
    /// The most that a referee allows it.
    pub speed: f64,
}

impl Response<'_> {
    /// As a frame begins, stalls the walls that still pinch the balls that last stopped them. They would otherwise
    /// knock everything else that they touch, in each frame, before they found that out.
    pub fn renew_stalls(&mut self, state: &mut SweepState) {
        for id in std::mem::take(&mut state.balls.pinched) {
            if let Some(ball) = state.balls.index_of(id) {
                self.stall_if_pinched(
                    state,
                    ball,
                    0.0,
                    state.balls.bodies[ball].velocity,
                    Limits::touching(f64::INFINITY),
                );
            }
        }
    }

    /// Stalls the walls that pinch a ball, and leaves it the part of `velocity` that they then allow.
    /// Returns whether there were any.
    #[cold]
    pub fn stall_if_pinched(
        &mut self,
        state: &mut SweepState,
        ball: usize,
        time: f64,
        velocity: DVec2,
        limits: Limits,
    ) -> bool {
        let mut constraints = std::mem::take(&mut self.jams.constraints);
        list_constraints(state, ball, limits.gap, time, &mut constraints);
        constraints.retain(|constraint| !gives_way(state, constraint, time));
        let (mut has_stalled, mut is_locked) = (false, false);
        loop {
            let locking = locking_wall(&constraints);
            let Some(wall) = locking.or_else(|| squeezing_wall(&constraints, limits)) else { break };
            self.stall(state, wall, ball, time);
            constraints.iter_mut().filter(|constraint| constraint.wall == wall).for_each(Constraint::stand_still);
            has_stalled = true;
            is_locked |= locking.is_some();
        }
        if has_stalled {
            state.balls.disturb(ball);
            state.release(ball);
            // Its neighbours were to follow it, and must now hit it instead.
            state.balls.bodies[ball].slop = 0.0;
            state.balls.pinched.insert(state.balls.id(ball));
            let wanted = if is_locked { DVec2::ZERO } else { velocity.clamp_length_max(limits.speed) };
            state.balls.bodies[ball].velocity =
                nearest_allowed(wanted, &constraints, f64::INFINITY).unwrap_or_default();
        }
        if is_locked {
            state.balls.constrain(ball);
            let detail = &mut state.balls.details[ball];
            detail.spin = 0.0;
            // The solver would let it slip, since a wall that stands still does not press on it.
            if !detail.pressed {
                detail.due = SolveTime::NEVER;
            }
        }
        constraints.clear();
        self.jams.constraints = constraints;
        has_stalled
    }

    /// Has a wall stand still from `time` on. That ends this part of the sweep.
    pub fn stall(&mut self, state: &mut SweepState, wall: usize, ball: usize, time: f64) {
        self.stalls.push(PendingStall::new(wall, state.balls, ball, state.interval.frame_share(time), 0.0));
    }
}

/// Whether a wall's joint lets the ball push it away.
fn gives_way(state: &SweepState, constraint: &Constraint, time: f64) -> bool {
    state.walls.body_of(&state.walls.colliders[constraint.collider]).is_some_and(|body| {
        let lever = body.lever(state.balls.bodies[constraint.ball].position, constraint.normal);
        body.can_move(body.place_at(time), -lever)
    })
}

/// The wall that pushes hardest, if a ball that lay still would have to leave faster than it may, or could not leave.
fn squeezing_wall(constraints: &[Constraint], limits: Limits) -> Option<usize> {
    if !are_at_odds(constraints) {
        return None;
    }
    let wall_speed = constraints.iter().map(|constraint| constraint.surface.length()).fold(0.0, f64::max);
    // Rounding must not make a wall that slides along the ball seem to push it.
    let push = |constraint: &Constraint| constraint.surface.dot(constraint.normal) - TANGENT * wall_speed;
    let pushes: Vec<_> = constraints.iter().map(|one| Constraint { speed: push(one), ..*one }).collect();
    if nearest_allowed(DVec2::ZERO, &pushes, limits.speed.min(limits.squeeze * wall_speed)).is_some() {
        return None;
    }
    pushes.iter().max_by(|a, b| a.speed.total_cmp(&b.speed)).map(|hardest| hardest.wall)
}

/// A wall that closes a wedge which friction locks: the line between the two contacts lies within the friction cones
/// of both, so no force along it can make the ball slip.
fn locking_wall(constraints: &[Constraint]) -> Option<usize> {
    let mut pairs =
        (0..constraints.len()).flat_map(|at| constraints[..at].iter().zip(std::iter::repeat(&constraints[at])));
    pairs.find_map(|(a, b)| {
        let chord = (a.normal - b.normal).try_normalize()?;
        let is_in_cones = chord.perp_dot(a.normal).abs() < a.friction.min(b.friction) * chord.dot(a.normal);
        let [a_push, b_push] = [a.surface.dot(chord), -b.surface.dot(chord)];
        let closes =
            a.drive.differs(b.drive) && a_push + b_push > LEAST_CLOSING * a.surface.length().max(b.surface.length());
        (is_in_cones && closes).then_some(if a_push > b_push { a.wall } else { b.wall })
    })
}

impl Limits {
    /// For a ball that touches its walls.
    pub fn touching(speed: f64) -> Self {
        Self { gap: TOUCHING_GAP, squeeze: MOST_SQUEEZE, speed }
    }
}
