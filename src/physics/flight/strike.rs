//! Ball against wall: the order of what happens at the hit.

use super::Flight;
use super::rebound::{Arrival, Rebound};
use crate::physics::ball::{Body, Motion, Passing};
use crate::physics::budget::Overload;
use crate::physics::geometry::Touch;
use crate::physics::hit::{Hit, Obstacle, Ruling};
use crate::physics::piece::Piece;
use crate::physics::tolerance::{DEAD_JAMMED_AFTER, JAMMED_AFTER, OVERLAP, STALL};
use bevy::math::DVec2;

/// A point has no radius to measure progress by, so it must travel this many times its skin.
const STALL_SKINS: f64 = 16.0;

impl Flight<'_> {
    pub(super) fn strike(&mut self, ball: usize, (number, touch): (usize, Touch)) {
        let piece = self.walls.pieces[number];
        let (wall_number, Touch { t: time, t2, normal }) = (piece.wall as usize, touch);
        let Some(wall) = self.walls.get(wall_number) else { return };
        let (sensor, refereed) = (wall.sensor, wall.refereed || self.balls.details[ball].refereed);
        let restitution = wall.restitution.unwrap_or(self.step.settings.restitution);
        let obstacle = if sensor { Obstacle::Sensor(wall_number) } else { Obstacle::Wall(wall_number) };
        if self.record.asked == Some(self.record.hits.len()) {
            self.explain(ball, obstacle, Some(number), time);
        }

        let mut arrival = self.arrive(ball, &piece, touch);
        let (t, position, before) = (self.step.frame_share(time), self.balls.bodies[ball].position, arrival.velocity);
        let rebound = (!sensor).then(|| self.rebound(&mut arrival, restitution));
        let after = rebound.as_ref().map_or(before, |rebound| rebound.velocity);
        let mut hit = Hit { ball, obstacle, t, t2, position, normal, before, after, passed: false, broke: false };
        let ruling = if refereed { (self.referee)(&hit) } else { Ruling::default() };
        (hit.passed, hit.broke) = (sensor || ruling.pass, ruling.break_wall);
        if hit.broke {
            self.walls.remove(wall_number);
            self.balls.disturb_all();
        }
        if let Some(rebound) = rebound.filter(|_| !hit.passed) {
            self.bounce(&arrival, &rebound);
            hit.after = self.free_if_jammed(&arrival, &rebound).unwrap_or(after);
        } else {
            (hit.after, self.balls.bodies[ball].jams) = (before, 0);
            self.balls.start_passing(ball, Passing { wall: wall_number, crushed: false });
        }
        // A jam overrules the referee, who might steer into the wall for ever.
        let Body { motion, jams, .. } = self.balls.bodies[ball];
        if let Some(after) = ruling.steer(hit.after).filter(|_| motion != Motion::Parked && jams == 0) {
            hit.after = after;
            self.redirect(ball, time, after);
        }
        self.record.turn(ball, t, position);
        self.record.hits.push(hit);
    }

    /// Moves the ball on to the wall, and notes whether that was any progress.
    fn arrive<'a>(&mut self, ball: usize, piece: &'a Piece, Touch { t: time, normal, .. }: Touch) -> Arrival<'a> {
        self.balls.disturb(ball);
        let lag = self.step.lag(self.balls, ball, time);
        let body = &mut self.balls.bodies[ball];
        let wait = time - body.clock;
        body.advance(time);
        let surface = piece.drive.velocity_at(body.position - normal * body.radius, time);
        let progress = (body.velocity - surface).length() * wait > STALL * body.radius + piece.skin() * STALL_SKINS;
        body.stalls = if progress { 0 } else { body.stalls.saturating_add(1) };
        let sunk = |distance: f64| distance < (1.0 - OVERLAP) * piece.reach(body.radius);
        self.balls.unsettled |=
            wait == 0.0 && piece.curve_at(time).nearest(body.position).is_some_and(|near| sunk(near.distance));
        Arrival { ball, piece, time, normal, surface, velocity: body.velocity + lag, lag }
    }

    fn bounce(
        &mut self,
        &Arrival { ball, piece, time, normal, surface, velocity, mut lag }: &Arrival,
        rebound: &Rebound,
    ) {
        let motion = self.balls.bodies[ball].motion;
        if rebound.debt > 0.0 || rebound.follows || motion == Motion::Held {
            self.open_ledger(ball, time, velocity);
        }
        let change = rebound.velocity.length_squared() - rebound.debt - velocity.length_squared();
        if let Some(ledger) = self.enter_in_ledger(ball, if rebound.follows { 0.0 } else { change }) {
            ledger.landed |= rebound.lands;
            ledger.normal = if rebound.debt > 0.0 { normal } else { DVec2::ZERO };
        }
        self.balls.details[ball].ledger.take_if(|_| piece.moves());

        if rebound.lands && self.step.settings.gravity.dot(normal) < 0.0 {
            let late_kick = match motion {
                Motion::Free => self.step.end_velocity(rebound.velocity - surface) - (rebound.velocity - surface),
                Motion::Held => self.balls.details[ball].late_kick,
                Motion::Parked | Motion::Asleep => DVec2::ZERO,
            };
            self.balls.hold(ball, late_kick.reject_from_normalized(normal));
            lag = lag.reject_from_normalized(normal);
        } else if let Some(late_kick) = rebound.late_kick {
            self.balls.hold(ball, late_kick);
        }
        self.balls.unsettled |= rebound.debt > 0.0;
        (self.balls.bodies[ball].velocity, self.balls.details[ball].spin) = (rebound.velocity - lag, rebound.spin);
    }

    /// Returns the ball's new true velocity, if a jam has changed it.
    fn free_if_jammed(
        &mut self,
        &Arrival { ball, piece, time, normal, .. }: &Arrival,
        rebound: &Rebound,
    ) -> Option<DVec2> {
        if self.budget.overload() == Overload::BallsWaited && !piece.moves() {
            self.wait(ball, time);
        } else if self.balls.bodies[ball].stalls >= if rebound.lands { DEAD_JAMMED_AFTER } else { JAMMED_AFTER } {
            self.unjam(ball, piece, normal, time, !rebound.lands);
            return Some(self.balls.bodies[ball].velocity + self.step.lag(self.balls, ball, time));
        } else {
            self.balls.bodies[ball].jams = 0;
        }
        None
    }

    /// Gives the ball the true velocity that a referee has ruled. A stop lasts the rest of the step.
    pub(super) fn redirect(&mut self, ball: usize, time: f64, velocity: DVec2) {
        if velocity == DVec2::ZERO {
            self.balls.hold(ball, DVec2::ZERO);
        }
        self.balls.details[ball].ledger = None;
        self.balls.bodies[ball].velocity = velocity - self.step.lag(self.balls, ball, time);
    }
}
