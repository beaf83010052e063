//! Where rigid bodies give no answer: a ball that hits walls without end, and gets nowhere.

use super::Flight;
use super::constraint::{Constraint, TOUCHING_GAP, closes, nearest_allowed};
use super::pinch::Limits;
use super::rebound::{Arrival, Rebound};
use crate::physics::balls::{Body, Motion};
use crate::physics::ride::Track;
use crate::physics::tolerance::{COLLAPSE_AFTER, DEAD_JAMMED_AFTER, JAMMED_AFTER, MOST_SQUEEZE, PINCH_GAP};
use bevy::math::DVec2;

/// Jams in a row after which a ball stops trying to slide out, and waits.
const MOST_JAMS: u8 = 8;

impl Flight<'_> {
    /// Whether this hit is one too many without progress.
    pub(super) fn is_jammed(&self, arrival: &Arrival, rebound: &Rebound) -> bool {
        let futile_hits = self.balls.bodies[arrival.ball].futile_hits;
        let landings = self.balls.details[arrival.ball].support.landings;
        let dead_hits = if rebound.rides { landings.into() } else { futile_hits };
        futile_hits >= JAMMED_AFTER || rebound.lands && dead_hits >= DEAD_JAMMED_AFTER
    }

    /// Sees to a ball that has bounced, if it is pinched or jammed. A referee allows it no more than `most_speed`.
    #[inline]
    pub(super) fn make_way(&mut self, arrival: &Arrival, rebound: &Rebound, most_speed: f64) {
        let is_jammed = self.is_jammed(arrival, rebound);
        if self.walls.is_driven && self.stall_if_needed(arrival, rebound, is_jammed, most_speed) {
            return;
        }
        let body = &mut self.balls.bodies[arrival.ball];
        if is_jammed {
            self.record.report.jams += u32::from(!rebound.lands || body.futile_hits == JAMMED_AFTER);
            self.unjam(arrival, rebound.rides && arrival.rocks, most_speed);
        } else {
            body.jams = 0;
        }
    }

    /// Looks for a pinch if the ball is getting nowhere, or is being sent off too fast.
    fn stall_if_needed(&mut self, arrival: &Arrival, rebound: &Rebound, is_jammed: bool, most_speed: f64) -> bool {
        let Body { velocity, futile_hits, .. } = self.balls.bodies[arrival.ball];
        let before = arrival.surface + arrival.incoming;
        let is_pushed = arrival.piece.moves();
        if is_pushed && velocity.length() > before.length().max(MOST_SQUEEZE * arrival.surface.length()) {
            // Bounces add to the speed that a wedge gives.
            let squeeze = MOST_SQUEEZE / (1.0 + rebound.restitution.min(1.0));
            return self.stall_if_pinched(
                arrival.ball,
                arrival.time,
                before,
                Limits { gap: PINCH_GAP, squeeze, speed: most_speed },
            );
        }
        let is_stuck = is_jammed || is_pushed && futile_hits >= DEAD_JAMMED_AFTER;
        is_stuck && self.stall_if_pinched(arrival.ball, arrival.time, velocity, Limits::touching(most_speed))
    }

    /// Keeps the motion that all the walls at the ball allow. A ball that is `wedged` has come to rest between them.
    #[cold]
    fn unjam(&mut self, arrival: &Arrival, wedged: bool, most_speed: f64) {
        let Arrival { ball, piece, normal, time, .. } = *arrival;
        self.take_up_true_motion(ball);
        self.ask_for_solver(ball, self.timestep(ball, piece.fall_size(self.balls.bodies[ball].radius)), time);
        if wedged {
            self.balls.bodies[ball].velocity = piece.drive.velocity_at(self.balls.bodies[ball].position, time);
        }
        let body = self.balls.bodies[ball];
        self.balls.bodies[ball].jams = body.jams.saturating_add(1);
        self.balls.bodies[ball].losses = body.losses.saturating_add(1);
        let mut constraints = std::mem::take(&mut self.scratch.constraints);
        let way_out = self.way_out(ball, body.velocity, most_speed, time, &mut constraints);
        let has_given_up = body.jams >= MOST_JAMS || self.is_deadlocked(time);
        if let Some(velocity) = way_out.filter(|_| !has_given_up) {
            self.slide_out(ball, &body, velocity, &constraints, wedged);
        } else {
            let along = body.velocity.reject_from_normalized(normal);
            let carried = normal * piece.drive.velocity_at(body.position, time).dot(normal);
            let can_carry = |holder: &&Constraint| {
                let velocity = holder.drive.velocity_at(body.position, time);
                constraints
                    .iter()
                    .all(|other| !closes(other.drive.velocity_at(body.position, time) - velocity, other.normal))
            };
            let holder = constraints.iter().find(can_carry).map_or(*piece, |holder| self.walls.pieces[holder.piece]);
            self.park(ball, &holder, time, along + carried);
        }
        constraints.clear();
        self.scratch.constraints = constraints;
    }

    /// The velocity nearest to `wanted` that the walls at a ball allow, which it lists.
    pub(super) fn way_out(
        &mut self,
        ball: usize,
        wanted: DVec2,
        most_speed: f64,
        time: f64,
        constraints: &mut Vec<Constraint>,
    ) -> Option<DVec2> {
        let Body { position, radius, .. } = self.balls.bodies[ball];
        let left = self.until_solved(ball, time);
        self.list_constraints(ball, TOUCHING_GAP, time, constraints);
        for constraint in constraints.iter_mut() {
            let piece = &self.walls.pieces[constraint.piece];
            let track = Track::under(piece, position - constraint.normal * constraint.gap.max(0.0), radius, time);
            constraint.speed += track.map_or(0.0, |track| track.here().aim(wanted, piece.size(radius), left));
        }
        let wall_speed =
            constraints.iter().map(|constraint| self.walls.pieces[constraint.piece].top_speed()).fold(0.0, f64::max);
        let fastest = (wanted.length() + MOST_SQUEEZE * wall_speed).min(most_speed.max(wanted.length()));
        nearest_allowed(wanted, constraints, fastest)
    }

    /// Gives the ball, which was as `before` has it, a velocity that its walls allow.
    fn slide_out(&mut self, index: usize, before: &Body, velocity: DVec2, constraints: &[Constraint], wedged: bool) {
        // A ball in a channel may still fall along it, so it is held only if it jams again and again.
        let keeps_jamming = before.jams > 0 || before.losses > COLLAPSE_AFTER;
        let was_held = before.motion == Motion::Held;
        let falls_on = self.step.forced && !wedged && !keeps_jamming && !was_held;
        let any_bends = constraints.iter().any(|constraint| self.walls.pieces[constraint.piece].bends());
        self.balls.hold(index);
        self.balls.details[index].held = !falls_on && (self.step.forced || any_bends);
        self.balls.bodies[index].velocity = velocity;
        if falls_on {
            self.release(index);
        } else if constraints.iter().all(|constraint| constraint.drive.is_still()) {
            self.pay_for_climb(index, velocity, DVec2::ZERO);
        }
    }
}
