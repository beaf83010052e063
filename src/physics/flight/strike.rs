//! Ball against wall: what the hit does.

use super::{Flight, grip};
use crate::physics::ball::{Ball, Body, Motion, Passing};
use crate::physics::budget::Overload;
use crate::physics::geometry::{Touch, reflect};
use crate::physics::hit::{Hit, Obstacle, Ruling};
use crate::physics::piece::{Curve, Piece};
use crate::physics::settings::limits;
use crate::physics::tolerance::{
    BOOST_CAP, DEAD_JAMMED_AFTER, FREE_BOOSTS, JAMMED_AFTER, LEAST_ARC_ANGLE, OVERLAP, REST_KICKS, SQUEEZE_CAP, STALL,
};
use bevy::math::DVec2;

/// A point has no radius to measure progress by, so it must travel this many times its skin.
const STALL_SKINS: f64 = 16.0;

/// Radians within which a wall counts as the one that a ball already slides on.
const SAME_SLOPE: f64 = 1e-6;

/// The share of gravity along a slope that speeds up a rolling disc; the rest spins it.
const ROLLING_SHARE: f64 = 2.0 / 3.0;

/// A ball's motion after a bounce.
struct Rebound {
    /// Its true velocity at that instant.
    velocity: DVec2,
    spin: f64,
    /// Whether the hit was slow enough for it to stay on the wall.
    lands: bool,
    /// Speed squared that it was given only so that it would leave the wall.
    debt: f64,
    /// Whether it only follows the inside of an arc.
    follows: bool,
    /// Replaces a held ball's late kick.
    late_kick: Option<DVec2>,
}

impl Flight<'_> {
    pub(super) fn strike(&mut self, index: usize, (number, touch): (usize, Touch)) {
        let piece = self.walls.pieces[number];
        let (wall_index, time, normal) = (piece.wall as usize, touch.t, touch.normal);
        let Some(wall) = self.walls.get(wall_index) else { return };
        let (sensor, refereed) = (wall.sensor, wall.refereed || self.balls.details[index].refereed);
        let restitution = wall.restitution.unwrap_or(self.step.settings.restitution);
        let obstacle = if sensor { Obstacle::Sensor(wall_index) } else { Obstacle::Wall(wall_index) };
        if self.record.asked == Some(self.record.hits.len()) {
            self.explain(index, obstacle, Some(number), time);
        }
        self.balls.disturb(index);
        let mut lag = self.step.lag(self.balls, index, time);
        let body = &mut self.balls.bodies[index];
        let wait = time - body.clock;
        body.advance(time);
        let (position, before) = (body.position, body.velocity + lag);
        let surface = piece.drive.velocity_at(position - normal * body.radius, time);
        let reach = piece.reach(body.radius);
        let progress = (body.velocity - surface).length() * wait > STALL * body.radius + piece.skin() * STALL_SKINS;
        body.stalls = if progress { 0 } else { body.stalls.saturating_add(1) };
        let sunk = |distance: f64| reach - distance > OVERLAP * reach;
        if wait == 0.0 && piece.curve_at(time).nearest(position).is_some_and(|near| sunk(near.distance)) {
            self.balls.unsettled = true;
        }

        let rebound = match self.follow_arc(index, &piece, touch, surface, lag) {
            Some(rebound) => rebound,
            None => {
                if !sensor && self.leaves_its_slope(index, normal) {
                    self.open_ledger(index, time, before);
                    self.balls.bodies[index].motion = Motion::Free;
                    lag = self.step.lag(self.balls, index, time);
                    self.balls.bodies[index].velocity = before - lag;
                }
                self.rebound(index, &piece, normal, surface, lag, restitution)
            }
        };
        let (t, t2, after) = (self.step.frame_share(time), touch.t2, if sensor { before } else { rebound.velocity });
        let mut hit =
            Hit { ball: index, obstacle, t, t2, position, normal, before, after, passed: false, broke: false };
        let ruling = if refereed { (self.referee)(&hit) } else { Ruling::default() };
        (hit.passed, hit.broke) = (sensor || ruling.pass, ruling.break_wall);
        if hit.broke {
            self.walls.remove(wall_index);
            self.balls.disturb_all();
        }
        if hit.passed {
            (hit.after, self.balls.bodies[index].jams) = (before, 0);
            self.balls.start_passing(index, Passing { wall: wall_index, crushed: false });
        } else {
            if rebound.debt > 0.0 || rebound.follows || self.balls.bodies[index].motion == Motion::Held {
                self.open_ledger(index, time, before);
            }
            let change =
                if rebound.follows { 0.0 } else { after.length_squared() - rebound.debt - before.length_squared() };
            if let Some(ledger) = self.enter_in_ledger(index, change) {
                (ledger.landed, ledger.normal) =
                    (ledger.landed || rebound.lands, if rebound.debt > 0.0 { normal } else { DVec2::ZERO });
            }
            self.bounce(index, normal, surface, lag, &rebound);
            self.balls.details[index].ledger.take_if(|_| piece.moves());
            let limit = if rebound.lands { DEAD_JAMMED_AFTER } else { JAMMED_AFTER };
            if self.budget.overload() == Overload::BallsWaited && !piece.moves() {
                self.wait(index, time);
            } else if self.balls.bodies[index].stalls >= limit {
                self.unjam(index, &piece, normal, time, !rebound.lands);
                hit.after = self.balls.bodies[index].velocity + self.step.lag(self.balls, index, time);
            } else {
                self.balls.bodies[index].jams = 0;
            }
        }
        // A jam overrules the referee, who might steer into the wall for ever.
        let Body { motion, jams, .. } = self.balls.bodies[index];
        if let Some(after) = ruling.steer(hit.after).filter(|_| motion != Motion::Parked && jams == 0) {
            (hit.after, self.balls.details[index].ledger) = (after, None);
            if hit.after == DVec2::ZERO {
                self.balls.hold(index, DVec2::ZERO);
            }
            self.balls.bodies[index].velocity = hit.after - self.step.lag(self.balls, index, time);
        }
        self.record.turn(index, t, position);
        self.record.hits.push(hit);
    }

    /// Whether a ball that slides on one wall has met another, after which it falls freely again.
    fn leaves_its_slope(&self, index: usize, normal: DVec2) -> bool {
        let late_kick = self.balls.details[index].late_kick;
        self.balls.bodies[index].motion == Motion::Held && late_kick.dot(normal).abs() > SAME_SLOPE * late_kick.length()
    }

    fn rebound(
        &mut self,
        index: usize,
        piece: &Piece,
        normal: DVec2,
        surface: DVec2,
        lag: DVec2,
        restitution: f64,
    ) -> Rebound {
        let (body, step) = (self.balls.bodies[index], &self.step);
        let incoming = body.velocity + lag - surface;
        let closing = -incoming.dot(normal);
        let pinched = if step.lossy && body.stalls >= DEAD_JAMMED_AFTER { REST_KICKS * step.fall } else { 0.0 };
        let rest_speed =
            if step.lossy { step.landing_speed(normal) } else { 0.0 }.max(pinched).max(f64::from(body.slack));
        let lands = restitution == 0.0 || rest_speed > 0.0 && closing < rest_speed && restitution <= 1.0;
        // A landing ends gravity's pull into the wall, and with it that part of the lag.
        let sinking = if lands && step.settings.gravity.dot(normal) < 0.0 { 0.0 } else { lag.dot(normal) };
        let mut outgoing = if closing > 0.0 || lands {
            reflect(incoming, normal, if lands { 0.0 } else { restitution })
        } else {
            incoming
        };
        // The straight move that follows must leave the wall, whatever the true velocity does.
        let least = sinking + piece.parting_speed(surface + outgoing - lag, body.radius);
        let (parting, mut debt) = (outgoing.dot(normal), 0.0);
        if parting < least {
            outgoing += normal * (least - parting);
            debt = if piece.moves() { 0.0 } else { least * least - parting * parting };
        }
        let spin = self.rub(index, normal, incoming, &mut outgoing);
        if piece.moves() || restitution > 1.0 {
            outgoing *= self.cooling(index, piece, surface, incoming, outgoing);
        }
        Rebound { velocity: surface + outgoing, spin, lands, debt, follows: false, late_kick: None }
    }

    /// A ball that slides round the inside of an arc would hit it again at once, so it leaves at a
    /// least angle and at the same speed. `None` if this hit is not of that kind.
    fn follow_arc(&self, index: usize, piece: &Piece, touch: Touch, surface: DVec2, lag: DVec2) -> Option<Rebound> {
        let (body, normal) = (&self.balls.bodies[index], touch.normal);
        let Curve::Round(arc) = piece.curve else { return None };
        let inside = normal.dot(body.position - arc.center - piece.drive.velocity * touch.t) < 0.0;
        let heading = body.velocity - piece.drive.velocity;
        let least = LEAST_ARC_ANGLE * heading.length();
        if !inside || -heading.dot(normal) >= 1.5 * least {
            return None;
        }
        let along = (heading.length_squared() - least * least).sqrt().copysign(heading.dot(normal.perp()));
        let turned = normal.perp() * along + normal * least;
        let mut outgoing = turned + piece.drive.velocity - surface;
        let spin = self.rub(index, normal, body.velocity - surface, &mut outgoing);
        // A held ball speeds up along the slope, and the slope has just changed.
        let late_kick = (body.motion == Motion::Held && !body.pressed).then(|| {
            let (from, to) = (heading.normalize_or_zero(), turned.normalize_or_zero());
            let share = if self.step.settings.friction > 0.0 && body.radius > 0.0 { ROLLING_SHARE } else { 1.0 };
            to * (self.balls.details[index].late_kick.dot(from) + share * self.step.late_kick.dot(to - from))
        });
        Some(Rebound { velocity: surface + outgoing + lag, spin, lands: false, debt: 0.0, follows: true, late_kick })
    }

    /// Applies friction to `outgoing`, and returns the ball's new spin.
    fn rub(&self, index: usize, normal: DVec2, incoming: DVec2, outgoing: &mut DVec2) -> f64 {
        let (radius, spin) = (self.balls.bodies[index].radius, self.balls.details[index].spin);
        let (tangent, push) = (normal.perp(), (*outgoing - incoming).dot(normal));
        let ease = if radius > 0.0 { 3.0 } else { 1.0 };
        let slide = grip(outgoing.dot(tangent) - spin * radius, ease, self.step.settings.friction, push);
        *outgoing += tangent * slide;
        if radius > 0.0 { spin - 2.0 * slide / radius } else { spin }
    }

    /// The factor on a ball's speed relative to the wall that keeps it under the cap on heating.
    fn cooling(&mut self, index: usize, piece: &Piece, surface: DVec2, incoming: DVec2, outgoing: DVec2) -> f64 {
        let (before, after) = ((surface + incoming).length(), (surface + outgoing).length());
        if after <= before {
            return 1.0;
        }
        let Ball { radius, .. } = self.balls.get(index);
        let boosts = &mut self.balls.details[index].boosts;
        *boosts = boosts.saturating_add(1);
        let cap = if *boosts > FREE_BOOSTS { BOOST_CAP * piece.size(radius) } else { *limits::VELOCITY.end() };
        let cap = cap.max(SQUEEZE_CAP * piece.top_speed()).max(before);
        if after <= cap {
            return 1.0;
        }
        let (a, b) = (outgoing.length_squared(), outgoing.dot(surface));
        ((b * b + a * (cap * cap - surface.length_squared())).max(0.0).sqrt() - b) / a
    }

    fn bounce(&mut self, index: usize, normal: DVec2, surface: DVec2, mut lag: DVec2, rebound: &Rebound) {
        let body = self.balls.bodies[index];
        if rebound.lands && self.step.settings.gravity.dot(normal) < 0.0 {
            let late_kick = match body.motion {
                Motion::Free => self.step.end_velocity(rebound.velocity - surface) - (rebound.velocity - surface),
                Motion::Held => self.balls.details[index].late_kick,
                Motion::Parked | Motion::Asleep => DVec2::ZERO,
            };
            self.balls.hold(index, late_kick.reject_from_normalized(normal));
            lag = lag.reject_from_normalized(normal);
        } else if let Some(late_kick) = rebound.late_kick {
            self.balls.hold(index, late_kick);
        } else if rebound.debt > 0.0 {
            self.balls.unsettled = true;
        }
        self.balls.bodies[index].velocity = rebound.velocity - lag;
        self.balls.details[index].spin = rebound.spin;
    }
}
