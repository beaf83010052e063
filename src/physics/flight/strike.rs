//! Ball against wall: the order of what happens at the hit.

use super::Flight;
use super::rebound::{Arrival, Rebound};
use crate::physics::ball::{Body, Motion, Passing};
use crate::physics::budget::Overload;
use crate::physics::geometry::Touch;
use crate::physics::hit::{Hit, Obstacle, Ruling};
use crate::physics::piece::Piece;
use crate::physics::tolerance::{DEAD_JAMMED_AFTER, FOLLOWING_STEPS, GENTLE_JOINT, JAMMED_AFTER, OVERLAP, STALL};
use bevy::math::DVec2;

/// A point has no radius to measure progress by, so it must travel this many times its skin.
const STALL_SKINS: f64 = 16.0;
/// Radians. Two pieces that meet at less are one surface, in which no ball can be wedged.
const LEAST_VEE: f64 = 1e-4;

impl Flight<'_> {
    pub(super) fn strike(&mut self, ball: usize, (number, touch): (usize, Touch)) {
        let piece = self.walls.pieces[number];
        let (wall_number, Touch { t: time, t2, normal }) = (piece.wall as usize, touch);
        let Some(wall) = self.walls.get(wall_number) else { return };
        let (sensor, refereed) = (wall.sensor, wall.refereed || self.balls.details[ball].refereed);
        let restitution = wall.restitution.unwrap_or(self.step.settings.restitution);
        let obstacle = if sensor { Obstacle::Sensor(wall_number) } else { Obstacle::Wall(wall_number) };
        let asked = self.record.asked == Some(self.record.hits.len());
        let explanation = if asked { self.explain(ball, obstacle, Some(number), time) } else { None };

        let arrival = self.arrive(ball, &piece, number, touch, sensor);
        let Body { position, velocity: before, .. } = self.balls.bodies[ball];
        let t = self.step.frame_share(time);
        self.record.turn(ball, t, position);
        let rebound = (!sensor).then(|| self.rebound(&arrival, restitution));
        if let Some(rebound) = rebound.as_ref().filter(|rebound| self.stays_in_touch(&arrival, rebound, refereed)) {
            self.balls.lay_on(ball, number as u32);
            self.bounce(&arrival, rebound);
            return;
        }

        let after = rebound.as_ref().map_or(before, |rebound| rebound.velocity);
        let mut hit = Hit { ball, obstacle, t, t2, position, normal, before, after, passed: false, broke: false };
        let ruling = if refereed { (self.referee)(&hit) } else { Ruling::default() };
        hit.passed = sensor || ruling.pass;
        hit.broke = ruling.break_wall;
        if hit.broke {
            self.walls.remove(wall_number);
            self.balls.disturb_all();
            self.drop_riders(wall_number, time);
        }
        if let Some(rebound) = rebound.filter(|_| !hit.passed) {
            self.bounce(&arrival, &rebound);
            hit.after =
                if self.balls.bodies[ball].motion == Motion::Parked { after } else { self.balls.bodies[ball].velocity };
        } else {
            hit.after = before;
            self.balls.bodies[ball].jams = 0;
            self.balls.start_passing(ball, Passing { wall: wall_number, crushed: false });
        }
        // A jam overrules the referee, who might steer into the wall for ever.
        let Body { motion, jams, .. } = self.balls.bodies[ball];
        if let Some(wanted) = ruling.steer(hit.after).filter(|_| motion != Motion::Parked && jams == 0) {
            let stands = !hit.passed && !hit.broke;
            self.redirect(ball, wanted);
            if stands && piece.moves() {
                self.keep_ahead(&arrival);
            }
            hit.after = self.balls.bodies[ball].velocity;
        }
        self.record.hits.push(hit);
        if asked {
            self.record.explanation = explanation;
        }
    }

    /// Moves the ball on to the wall, and notes whether that was any progress.
    fn arrive<'a>(&mut self, ball: usize, piece: &'a Piece, number: usize, touch: Touch, sensor: bool) -> Arrival<'a> {
        let Touch { t: time, normal, .. } = touch;
        self.balls.disturb(ball);
        let wait = time - self.balls.bodies[ball].clock;
        let riding = self.balls.bodies[ball].motion == Motion::Riding;
        let pressing = if riding { -self.path(ball).at(time).acceleration.dot(normal) } else { 0.0 };
        self.advance(ball, time);

        let Body { position, velocity, radius, motion, slack, .. } = self.balls.bodies[ball];
        let surface = piece.drive.velocity_at(position - normal * radius, time);
        let rest_speed = self.step.landing_speed(f64::INFINITY).max(slack.into());
        let stays_held = velocity.distance(piece.drive.velocity_at(position, time)) < rest_speed;
        if motion == Motion::Held && !stays_held && !sensor {
            self.release(ball);
        }
        let incoming = self.balls.bodies[ball].velocity - surface;
        let station = self.station(ball, piece, time);
        let rocks = station.is_some() && self.rocks(ball, number, normal, time);
        let arrival = Arrival { ball, piece, number, time, normal, surface, incoming, pressing, rocks, station };

        let least_travel = STALL * radius + piece.skin() * STALL_SKINS;
        let progress = incoming.length() * wait > least_travel;
        let body = &mut self.balls.bodies[ball];
        body.stalls = if progress { 0 } else { body.stalls.saturating_add(1) };
        if let Some(station) = station {
            let progress = (velocity - station.velocity).length() * wait > least_travel;
            let landings = &mut self.balls.details[ball].support.landings;
            *landings = if progress && !rocks { 0 } else { landings.saturating_add(1) };
        }
        let sunk = |distance: f64| distance < (1.0 - OVERLAP) * piece.reach(radius);
        self.balls.unsettled |=
            wait == 0.0 && piece.curve_at(time).nearest(position).is_some_and(|near| sunk(near.distance));
        arrival
    }

    /// Whether the ball has come back to the piece that it left for another in this very step, as in a vee.
    fn rocks(&self, ball: usize, number: usize, normal: DVec2, time: f64) -> bool {
        let support = self.balls.details[ball].support;
        if support.step != self.balls.steps || support.previous as usize != number {
            return false;
        }
        let piece = &self.walls.pieces[number];
        let Some(other) = self.walls.pieces.get(support.piece as usize) else { return false };
        let move_together = piece.wall == other.wall || !piece.moves() && !other.moves();
        let near = other.curve_at(time).nearest(self.balls.bodies[ball].position);
        move_together && near.is_some_and(|near| near.normal.distance(normal) > LEAST_VEE)
    }

    /// Whether this is no hit, but a ball that lies on a wall or follows its joints.
    fn stays_in_touch(&self, arrival: &Arrival, rebound: &Rebound, refereed: bool) -> bool {
        if arrival.station.is_none() && self.step.kick == 0.0 {
            return false;
        }
        let support = self.balls.details[arrival.ball].support;
        let recent = self.balls.steps.wrapping_sub(support.step) <= FOLLOWING_STEPS;
        let followed = self.walls.pieces.get(support.piece as usize).filter(|_| recent);
        // A referee must hear of each wall that a ball comes to.
        let following = followed.is_some_and(|followed| followed.wall == arrival.piece.wall || !refereed);
        let gentle = rebound.soft || rebound.is_low || arrival.closing() < GENTLE_JOINT * arrival.incoming.length();
        let is_held = self.balls.bodies[arrival.ball].motion == Motion::Held;
        rebound.touches && (following || followed.is_none())
            || gentle && following
            || rebound.soft && is_held && !refereed
    }

    /// Gives the ball its new motion, unless it is jammed.
    fn bounce(&mut self, arrival: &Arrival, rebound: &Rebound) {
        let Arrival { ball, piece, number, time, normal, .. } = *arrival;
        let body = &mut self.balls.bodies[ball];
        let forgone = body.velocity - rebound.velocity;
        body.velocity = rebound.velocity;
        self.balls.details[ball].spin = rebound.spin;
        let rides = rebound.lands && arrival.station.is_some();
        if matches!(body.motion, Motion::Free | Motion::Riding) {
            body.motion = if rides { Motion::Riding } else { Motion::Free };
            if rides {
                self.balls.lay_on(ball, number as u32);
            }
        } else if body.motion == Motion::Held && !piece.bends() {
            self.repay(ball, forgone);
        }
        let stalls = self.balls.bodies[ball].stalls;
        let dead_stalls = if rides { self.balls.details[ball].support.landings.into() } else { stalls };
        let jammed = stalls >= JAMMED_AFTER || rebound.lands && dead_stalls >= DEAD_JAMMED_AFTER;
        if self.budget.overload() == Overload::BallsWaited && !piece.moves() {
            self.wait(ball, time);
        } else if jammed {
            self.unjam(ball, piece, normal, time, rides && arrival.rocks);
            self.record.report.jams += u32::from(!rebound.lands);
        } else {
            self.balls.bodies[ball].jams = 0;
        }
    }

    /// Gives the ball the velocity that a referee has ruled. A stop lasts the rest of the step.
    pub(super) fn redirect(&mut self, ball: usize, velocity: DVec2) {
        self.release(ball);
        if velocity == DVec2::ZERO {
            self.balls.hold(ball);
        }
        self.balls.bodies[ball].velocity = velocity;
    }

    /// A ball that is ruled to go slower than the wall that struck it is pushed along by that wall.
    fn keep_ahead(&mut self, &Arrival { ball, piece, number, time, normal, surface, station, .. }: &Arrival) {
        let Body { velocity, radius, motion, .. } = self.balls.bodies[ball];
        let leaving = velocity.dot(normal);
        if leaving < 0.0 || leaving > surface.dot(normal) {
            return;
        }
        let aim = station.map_or(0.0, |station| station.aim(velocity, piece.size(radius), self.step.left(time)));
        let is_held = motion == Motion::Held;
        let body = &mut self.balls.bodies[ball];
        body.velocity += normal * (surface.dot(normal) - leaving + if is_held { aim } else { 0.0 });
        body.motion = if is_held { Motion::Held } else { Motion::Riding };
        self.balls.lay_on(ball, number as u32);
    }
}
