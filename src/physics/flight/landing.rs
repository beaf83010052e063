//! Ball against wall: how a ball arrives, whether that is a hit or contact, and the state that it is left in.

use super::Flight;
use super::rebound::{Arrival, Rebound};
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::Touch;
use crate::physics::passage::{Passing, Reason};
use crate::physics::piece::Piece;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{CROWD_PROGRESS, ELASTIC_REST_KICKS, FOLLOWING_STEPS, GENTLE_JOINT, OVERLAP};
use bevy::math::DVec2;

/// Radians. Two pieces that meet at less are one surface, in which no ball can be wedged.
const LEAST_VEE: f64 = 1e-4;

impl Flight<'_> {
    /// Moves the ball on to the wall, and notes whether that was any progress.
    pub(super) fn arrive<'a>(
        &mut self,
        ball: usize,
        piece: &'a Piece,
        number: usize,
        touch: Touch,
        sensor: bool,
    ) -> Arrival<'a> {
        let Touch { t: time, normal, .. } = touch;
        let was_asleep = self.balls.bodies[ball].motion == Motion::Asleep;
        self.balls.disturb(ball);
        let wait = time - self.balls.bodies[ball].clock;
        let riding = self.balls.bodies[ball].motion == Motion::Riding;
        let pressing = if riding { -self.path(ball).at(time).acceleration.dot(normal) } else { 0.0 };
        self.advance(ball, time);

        let Body { position, velocity, radius, motion, slack, .. } = self.balls.bodies[ball];
        let surface = piece.drive.velocity_at(position - normal * radius, time);
        let timestep = self.timestep(ball, piece.fall_size(radius));
        if was_asleep && !sensor {
            // The wall may push it into its neighbours too slowly for that to be a hit.
            self.ask_for_solver(ball, timestep, time);
        }
        let relative = velocity - piece.drive.velocity_at(position, time);
        let stays_held = if self.holds.island_of(ball).is_some() {
            let closing = -relative.dot(normal);
            let is_gentle = closing < timestep.kick.min(GENTLE_JOINT * relative.length());
            closing < ELASTIC_REST_KICKS * timestep.kick || is_gentle && self.is_at_joint(ball, piece, normal, time)
        } else {
            relative.length() < timestep.top_landing_speed().max(slack.into())
        };
        if motion == Motion::Held && !stays_held && !sensor {
            self.release(ball);
        }
        let incoming = self.balls.bodies[ball].velocity - surface;
        let station = self.station(ball, piece, time);
        let support = self.balls.details[ball].support;
        let returns = support.step == self.balls.steps && support.previous as usize == number;
        let rocks = station.is_some() && returns && self.is_at_joint(ball, piece, normal, time);
        let travel = incoming.length() * wait;
        let arrival = Arrival {
            ball,
            piece,
            number,
            time,
            normal,
            surface,
            incoming,
            travel,
            pressing,
            rocks,
            station,
            timestep,
        };

        let least_travel = piece.least_travel(radius);
        let progress = travel > least_travel;
        let body = &mut self.balls.bodies[ball];
        body.futile_hits = if progress { 0 } else { body.futile_hits.saturating_add(1) };
        if let Some(station) = station {
            // A ball in a vee whose sides slide would land on each in turn a million times a radius.
            let least_travel = if returns { least_travel.max(CROWD_PROGRESS * radius) } else { least_travel };
            let progress = (velocity - station.velocity).length() * wait > least_travel;
            let landings = &mut self.balls.details[ball].support.landings;
            *landings = if progress && !rocks { 0 } else { landings.saturating_add(1) };
        }
        let sunk = |distance: f64| distance < (1.0 - OVERLAP) * piece.reach(radius);
        if wait == 0.0 && piece.curve_at(time).nearest(position).is_some_and(|near| sunk(near.distance)) {
            self.balls.ask_for_solver(ball, Due::FRAME_END);
        }
        arrival
    }

    /// Whether this piece and the one that the ball lies on make a rigid vee.
    fn is_at_joint(&self, ball: usize, piece: &Piece, normal: DVec2, time: f64) -> bool {
        let support = self.balls.details[ball].support;
        let Some(other) = self.walls.pieces.get(support.piece as usize).filter(|_| support.step == self.balls.steps)
        else {
            return false;
        };
        let move_together = piece.wall == other.wall || !piece.moves() && !other.moves();
        let near = other.curve_at(time).nearest(self.balls.bodies[ball].position);
        move_together && near.is_some_and(|near| near.normal.distance(normal) > LEAST_VEE)
    }

    /// Whether this is no hit, but a ball that lies on a wall or follows its joints.
    pub(super) fn stays_in_touch(&self, arrival: &Arrival, rebound: &Rebound, refereed: bool) -> bool {
        if arrival.station.is_none() && arrival.timestep.kick == 0.0 {
            return false;
        }
        let support = self.balls.details[arrival.ball].support;
        let recent = self.balls.steps.wrapping_sub(support.step) <= FOLLOWING_STEPS;
        let followed = self.walls.pieces.get(support.piece as usize).filter(|_| recent);
        // A referee must hear of each wall that a ball comes to.
        let is_announced = self.balls.passages.is_announced(arrival.ball, arrival.piece);
        let following =
            is_announced || followed.is_some_and(|followed| followed.wall == arrival.piece.wall || !refereed);
        let gentle = rebound.soft || rebound.is_low || arrival.closing() < GENTLE_JOINT * arrival.incoming.length();
        let is_held = self.balls.bodies[arrival.ball].motion == Motion::Held;
        let was_lying = rebound.touches && followed.is_none();
        let settles_in_heap = rebound.soft && is_held && !refereed;
        was_lying || following && gentle || settles_in_heap
    }

    /// Notes that the ball lies on a refereed wall.
    pub(super) fn announce(&mut self, ball: usize, piece: &Piece) {
        if !self.balls.passages.is_announced(ball, piece) {
            self.balls.start_passing(ball, Passing { wall: piece.wall as usize, reason: Reason::Announced });
        }
    }

    /// Gives the ball its new motion.
    pub(super) fn bounce(&mut self, arrival: &Arrival, rebound: &Rebound) {
        let Arrival { ball, piece, number, .. } = *arrival;
        let body = &mut self.balls.bodies[ball];
        let change = rebound.velocity - body.velocity;
        body.velocity = rebound.velocity;
        self.balls.details[ball].spin = rebound.spin;
        if matches!(body.motion, Motion::Free | Motion::Riding) {
            body.motion = if rebound.rides { Motion::Riding } else { Motion::Free };
            if rebound.rides {
                self.balls.lay_on(ball, number as u32);
            }
        } else if self.holds.island_of(ball).is_some() && !piece.bends() {
            self.pay_for_climb(ball, change, arrival.surface);
        }
    }
}
