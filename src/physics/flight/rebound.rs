//! Ball against wall: the motion that a bounce gives.

use super::{Flight, grip};
use crate::physics::ball::Motion;
use crate::physics::geometry::reflect;
use crate::physics::piece::{Curve, Piece};
use crate::physics::settings::limits;
use crate::physics::tolerance::{BOOST_CAP, DEAD_JAMMED_AFTER, FREE_BOOSTS, LEAST_ARC_ANGLE, REST_KICKS, SQUEEZE_CAP};
use bevy::math::DVec2;

/// Radians within which a wall counts as the one that a ball already slides on.
const SAME_SLOPE: f64 = 1e-6;
/// The share of gravity along a slope that speeds up a rolling disc; the rest spins it.
const ROLLING_SHARE: f64 = 2.0 / 3.0;

/// A ball at the instant it reaches a wall.
pub struct Arrival<'a> {
    pub ball: usize,
    pub piece: &'a Piece,
    pub time: f64,
    pub normal: DVec2,
    /// The velocity of the wall where it is touched.
    pub surface: DVec2,
    /// The ball's true velocity, and what that has over the mean of its straight move.
    pub velocity: DVec2,
    pub lag: DVec2,
}

/// A ball's motion after a bounce.
#[derive(Default)]
pub struct Rebound {
    /// Its true velocity at that instant.
    pub velocity: DVec2,
    pub spin: f64,
    /// Whether the hit was slow enough for it to stay on the wall.
    pub lands: bool,
    /// Speed squared that it was given only so that it would leave the wall.
    pub debt: f64,
    /// Whether it only follows the inside of an arc.
    pub follows: bool,
    /// Replaces a held ball's late kick.
    pub late_kick: Option<DVec2>,
}

impl Flight<'_> {
    pub(super) fn rebound(&mut self, arrival: &mut Arrival, restitution: f64) -> Rebound {
        if let Some(rebound) = self.follow_arc(arrival) {
            return rebound;
        }
        self.leave_other_slope(arrival);
        let Arrival { ball, piece, normal, surface, lag, .. } = *arrival;
        let (body, step) = (self.balls.bodies[ball], &self.step);
        let incoming = body.velocity + lag - surface;
        let closing = -incoming.dot(normal);
        let pinched = if body.stalls >= DEAD_JAMMED_AFTER { REST_KICKS * step.fall } else { 0.0 };
        let rest_speed = if step.lossy { step.landing_speed(normal).max(pinched) } else { 0.0 }.max(body.slack.into());
        let lands = restitution == 0.0 || rest_speed > 0.0 && closing < rest_speed && restitution <= 1.0;
        let mut outgoing = if closing > 0.0 || lands {
            reflect(incoming, normal, if lands { 0.0 } else { restitution })
        } else {
            incoming
        };

        // The straight move that follows must leave the wall, whatever the true velocity does. A
        // landing ends gravity's pull into the wall, and with it that part of the lag.
        let sinking = if lands && step.settings.gravity.dot(normal) < 0.0 { 0.0 } else { lag.dot(normal) };
        let least = sinking + piece.parting_speed(surface + outgoing - lag, body.radius);
        let (parting, mut debt) = (outgoing.dot(normal), 0.0);
        if parting < least {
            outgoing += normal * (least - parting);
            debt = if piece.moves() { 0.0 } else { least * least - parting * parting };
        }
        let spin = self.rub(arrival, incoming, &mut outgoing);
        if piece.moves() || restitution > 1.0 {
            outgoing *= self.cooling(arrival, incoming, outgoing);
        }
        Rebound { velocity: surface + outgoing, spin, lands, debt, ..Rebound::default() }
    }

    /// A ball that slides on one wall and meets another falls freely again.
    fn leave_other_slope(&mut self, arrival: &mut Arrival) {
        let (ball, late_kick) = (arrival.ball, self.balls.details[arrival.ball].late_kick);
        if self.balls.bodies[ball].motion == Motion::Held
            && late_kick.dot(arrival.normal).abs() > SAME_SLOPE * late_kick.length()
        {
            self.open_ledger(ball, arrival.time, arrival.velocity);
            self.balls.bodies[ball].motion = Motion::Free;
            arrival.lag = self.step.lag(self.balls, ball, arrival.time);
            self.balls.bodies[ball].velocity = arrival.velocity - arrival.lag;
        }
    }

    /// A ball that slides round the inside of an arc would hit it again at once, so it leaves at a
    /// least angle and at the same speed. `None` if this hit is not of that kind.
    fn follow_arc(
        &self,
        arrival @ &Arrival { ball, piece, time, normal, surface, lag, .. }: &Arrival,
    ) -> Option<Rebound> {
        let (body, Curve::Round(arc)) = (&self.balls.bodies[ball], piece.curve) else { return None };
        let inside = normal.dot(body.position - arc.center - piece.drive.velocity * time) < 0.0;
        let heading = body.velocity - piece.drive.velocity;
        let least = LEAST_ARC_ANGLE * heading.length();
        if !inside || -heading.dot(normal) >= 1.5 * least {
            return None;
        }
        let along = (heading.length_squared() - least * least).sqrt().copysign(heading.dot(normal.perp()));
        let turned = normal.perp() * along + normal * least;
        let mut outgoing = turned + piece.drive.velocity - surface;
        let spin = self.rub(arrival, body.velocity - surface, &mut outgoing);
        // A held ball speeds up along the slope, and the slope has just changed.
        let late_kick = (body.motion == Motion::Held && !body.pressed).then(|| {
            let (from, to) = (heading.normalize_or_zero(), turned.normalize_or_zero());
            let share = if self.step.settings.friction > 0.0 && body.radius > 0.0 { ROLLING_SHARE } else { 1.0 };
            to * (self.balls.details[ball].late_kick.dot(from) + share * self.step.late_kick.dot(to - from))
        });
        Some(Rebound { velocity: surface + outgoing + lag, spin, follows: true, late_kick, ..Rebound::default() })
    }

    /// Applies friction to `outgoing`, and returns the ball's new spin.
    fn rub(&self, &Arrival { ball, normal, .. }: &Arrival, incoming: DVec2, outgoing: &mut DVec2) -> f64 {
        let (radius, spin) = (self.balls.bodies[ball].radius, self.balls.details[ball].spin);
        let (tangent, push) = (normal.perp(), (*outgoing - incoming).dot(normal));
        let ease = if radius > 0.0 { 3.0 } else { 1.0 };
        let slide = grip(outgoing.dot(tangent) - spin * radius, ease, self.step.settings.friction, push);
        *outgoing += tangent * slide;
        if radius > 0.0 { spin - 2.0 * slide / radius } else { spin }
    }

    /// The factor on a ball's speed relative to the wall that keeps it under the cap on heating.
    fn cooling(&mut self, &Arrival { ball, piece, surface, .. }: &Arrival, incoming: DVec2, outgoing: DVec2) -> f64 {
        let (before, after) = ((surface + incoming).length(), (surface + outgoing).length());
        if after <= before {
            return 1.0;
        }
        let (size, boosts) = (piece.size(self.balls.bodies[ball].radius), &mut self.balls.details[ball].boosts);
        *boosts = boosts.saturating_add(1);
        let cap = if *boosts > FREE_BOOSTS { BOOST_CAP * size } else { *limits::VELOCITY.end() };
        let cap = cap.max(SQUEEZE_CAP * piece.top_speed()).max(before);
        if after <= cap {
            return 1.0;
        }
        let (a, b) = (outgoing.length_squared(), outgoing.dot(surface));
        ((b * b + a * (cap * cap - surface.length_squared())).max(0.0).sqrt() - b) / a
    }
}
