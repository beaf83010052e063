//! Ball against wall: the order of what happens at the hit.

use super::Flight;
use super::rebound::Arrival;
use crate::physics::ball::{Body, Motion, Passing};
use crate::physics::geometry::Touch;
use crate::physics::hit::{Hit, Obstacle, Ruling};
use crate::physics::ids::{BallId, WallId};
use bevy::math::DVec2;

impl Flight<'_> {
    pub(super) fn strike(&mut self, ball: usize, (number, touch): (usize, Touch)) {
        let piece = self.walls.pieces[number];
        let (wall_number, Touch { t: time, t2, normal }) = (piece.wall as usize, touch);
        let Some(wall) = self.walls.get(wall_number) else { return };
        let sensor = wall.sensor;
        let refereed = wall.refereed || self.balls.details[ball].refereed;
        let restitution = wall.restitution.unwrap_or(self.step.settings.restitution);
        let obstacle = Obstacle::of_wall(WallId(wall_number), sensor);
        let asked = self.record.is_asked();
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
        let mut hit =
            Hit { ball: BallId(ball), obstacle, t, t2, position, normal, before, after, passed: false, broke: false };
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
