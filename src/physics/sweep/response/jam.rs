//! Where rigid bodies give no answer: a ball that hits walls without end, and gets nowhere.

use super::Response;
use super::constraint::{Constraint, TOUCHING_GAP, closes, list_constraints, nearest_allowed};
use super::mobility::hand_over_if_held;
use super::pinch::Limits;
use super::rebound::{Arrival, Rebound};
use crate::physics::rolling::Track;
use crate::physics::state::{Body, Motion};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{COLLAPSE_AFTER, DEAD_JAMMED_AFTER, JAMMED_AFTER, MOST_SQUEEZE, PINCH_GAP};
use bevy::math::DVec2;

/// Jams in a row after which a ball stops trying to slide out, and waits.
const MOST_JAMS: u8 = 8;

impl Response<'_> {
    /// Sees to a ball that has bounced, if it is pinched or jammed. A referee allows it no more than `most_speed`.
    #[inline]
    pub fn resolve_pinch_or_jam(
        &mut self,
        state: &mut SweepState,
        arrival: &Arrival,
        rebound: &Rebound,
        most_speed: f64,
    ) {
        if rebound.is_shared && hand_over_if_held(state, arrival, rebound) {
            return;
        }
        let is_jammed = is_jammed(state, arrival, rebound);
        if state.walls.is_driven && self.stall_if_needed(state, arrival, rebound, is_jammed, most_speed) {
            return;
        }
        let body = &mut state.balls.bodies[arrival.ball];
        if is_jammed {
            self.record.report.jams += u32::from(!rebound.lands || body.futile_hits == JAMMED_AFTER);
            self.unjam(state, arrival, rebound.rolls && arrival.rocks, most_speed);
        } else {
            body.jams = 0;
        }
    }

    /// Looks for a pinch if the ball is getting nowhere, or is being sent off too fast.
    fn stall_if_needed(
        &mut self,
        state: &mut SweepState,
        arrival: &Arrival,
        rebound: &Rebound,
        is_jammed: bool,
        most_speed: f64,
    ) -> bool {
        let Body { velocity, futile_hits, .. } = state.balls.bodies[arrival.ball];
        let before = arrival.surface + arrival.incoming;
        let is_pushed = arrival.collider.moves();
        if is_pushed && velocity.length() > before.length().max(MOST_SQUEEZE * arrival.surface.length()) {
            // Bounces add to the speed that a wedge gives.
            let squeeze = MOST_SQUEEZE / (1.0 + rebound.restitution.min(1.0));
            return self.stall_if_pinched(
                state,
                arrival.ball,
                arrival.time,
                before,
                Limits { gap: PINCH_GAP, squeeze, speed: most_speed },
            );
        }
        let is_stuck = is_jammed || is_pushed && futile_hits >= DEAD_JAMMED_AFTER;
        is_stuck && self.stall_if_pinched(state, arrival.ball, arrival.time, velocity, Limits::touching(most_speed))
    }

    /// Keeps the motion that all the walls at the ball allow. A ball that is `wedged` has come to rest between them.
    #[cold]
    fn unjam(&mut self, state: &mut SweepState, arrival: &Arrival, wedged: bool, most_speed: f64) {
        let Arrival { ball, collider, normal, time, .. } = *arrival;
        state.take_up_true_motion(ball);
        state.ask_for_solver(ball, state.timestep(ball, collider.fall_size(state.balls.bodies[ball].radius)), time);
        if wedged {
            state.balls.bodies[ball].velocity = collider.drive.velocity_at(state.balls.bodies[ball].position, time);
        }
        let body = state.balls.bodies[ball];
        state.balls.bodies[ball].jams = body.jams.saturating_add(1);
        state.balls.bodies[ball].losses = body.losses.saturating_add(1);
        let mut constraints = std::mem::take(&mut self.jams.constraints);
        let way_out = way_out(state, ball, body.velocity, most_speed, time, &mut constraints);
        let has_given_up = body.jams >= MOST_JAMS || self.is_deadlocked(state, time);
        if let Some(velocity) = way_out.filter(|_| !has_given_up) {
            slide_out(state, ball, &body, velocity, &constraints, wedged);
        } else {
            let along = body.velocity.reject_from_normalized(normal);
            let carried = normal * collider.drive.velocity_at(body.position, time).dot(normal);
            let can_carry = |holder: &&Constraint| {
                let velocity = holder.drive.velocity_at(body.position, time);
                constraints
                    .iter()
                    .all(|other| !closes(other.drive.velocity_at(body.position, time) - velocity, other.normal))
            };
            let holder =
                constraints.iter().find(can_carry).map_or(*collider, |holder| state.walls.colliders[holder.collider]);
            self.park(state, ball, &holder, time, along + carried);
        }
        constraints.clear();
        self.jams.constraints = constraints;
    }
}

/// Whether this hit is one too many without progress.
pub fn is_jammed(state: &SweepState, arrival: &Arrival, rebound: &Rebound) -> bool {
    let futile_hits = state.balls.bodies[arrival.ball].futile_hits;
    let landings = state.balls.details[arrival.ball].support.landings;
    let dead_hits = if rebound.rolls { landings.into() } else { futile_hits };
    futile_hits >= JAMMED_AFTER || rebound.lands && dead_hits >= DEAD_JAMMED_AFTER && !rebound.is_shared
}

/// The velocity nearest to `wanted` that the walls at a ball allow, which it lists.
pub fn way_out(
    state: &mut SweepState,
    ball: usize,
    wanted: DVec2,
    most_speed: f64,
    time: f64,
    constraints: &mut Vec<Constraint>,
) -> Option<DVec2> {
    let Body { position, radius, .. } = state.balls.bodies[ball];
    let left = state.until_solved(ball, time);
    list_constraints(state, ball, TOUCHING_GAP, time, constraints);
    for constraint in constraints.iter_mut() {
        let collider = &state.walls.colliders[constraint.collider];
        let track = Track::under(collider, position - constraint.normal * constraint.gap.max(0.0), radius, time);
        constraint.speed += track.map_or(0.0, |track| track.here().aim(wanted, collider.size(radius), left));
    }
    let wall_speed =
        constraints.iter().map(|constraint| state.walls.colliders[constraint.collider].top_speed()).fold(0.0, f64::max);
    let fastest = (wanted.length() + MOST_SQUEEZE * wall_speed).min(most_speed.max(wanted.length()));
    nearest_allowed(wanted, constraints, fastest)
}

/// Gives the ball, which was as `before` has it, a velocity that its walls allow.
fn slide_out(
    state: &mut SweepState,
    index: usize,
    before: &Body,
    velocity: DVec2,
    constraints: &[Constraint],
    wedged: bool,
) {
    // A ball in a channel may still fall along it, so it is constrained only if it jams again and again.
    let keeps_jamming = before.jams > 0 || before.losses > COLLAPSE_AFTER;
    let was_constrained = before.motion == Motion::Constrained;
    let is_forced = state.interval.is_forced(state.balls, index);
    let falls_on = is_forced && !wedged && !keeps_jamming && !was_constrained;
    let any_bends = constraints.iter().any(|constraint| state.walls.colliders[constraint.collider].bends());
    state.balls.constrain(index);
    state.balls.details[index].constrained = !falls_on && (is_forced || any_bends);
    state.balls.bodies[index].velocity = velocity;
    if falls_on {
        state.release(index);
    } else if constraints.iter().all(|constraint| constraint.drive.is_still()) {
        state.pay_for_climb(index, velocity, DVec2::ZERO);
    }
}
