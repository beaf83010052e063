//! Carrying out a referee's ruling on the ball.

use super::Flight;
use crate::physics::ball::Ball;
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::{Bounds, direction};
use crate::physics::hit::Ruling;
use crate::physics::passage::{Passing, Reason};
use crate::physics::source::Parent;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{JAMMED_AFTER, OVERLAP, TOUCHING};
use bevy::math::DVec2;

impl Flight<'_> {
    /// Gives the ball the velocity that a referee has ruled. A stop lasts the rest of the step.
    pub(super) fn redirect(&mut self, ball: usize, velocity: DVec2) {
        self.release(ball);
        if velocity == DVec2::ZERO {
            self.balls.hold(ball);
        }
        self.balls.bodies[ball].velocity = velocity;
    }

    /// Moves, splits or removes a ball that has the velocity it will leave with.
    #[cold]
    pub(super) fn carry_out(&mut self, ruling: &Ruling, ball: usize, time: f64) {
        let Body { futile_hits, motion, .. } = self.balls.bodies[ball];
        // Without these conditions a referee could keep a frame at one instant for ever.
        if let Some(destination) =
            ruling.destination().filter(|_| futile_hits < JAMMED_AFTER && motion != Motion::Parked)
        {
            self.teleport(ball, destination, time);
        }
        if ruling.copies > 0 && futile_hits <= 1 && motion != Motion::Parked {
            self.balls.bodies[ball].futile_hits = 1;
            self.split(ball, ruling, time);
        }
        if ruling.remove_ball {
            self.take_up_true_motion(ball);
            self.balls.drain(ball);
        }
    }

    fn teleport(&mut self, ball: usize, destination: DVec2, time: f64) {
        if self.balls.bodies[ball].motion == Motion::Riding || self.holds.island_of(ball).is_some() {
            self.release(ball);
        }
        self.balls.bodies[ball].position = destination;
        self.balls.ask_for_solver(ball, Due::FRAME_END);
        self.record.turn(self.balls, ball, self.step.frame_share(time));
        let radius = self.balls.bodies[ball].radius;
        self.walls.near(Bounds::around(destination, radius * (1.0 + TOUCHING)), |number| {
            let piece = &self.walls.pieces[number];
            let is_sensor = self.walls.get(piece.wall as usize).is_some_and(|wall| wall.sensor && !wall.drain);
            if is_sensor && self.balls.meets(ball, piece) {
                // Planning forgets this at once, unless the ball really is on it.
                self.balls.start_passing(ball, Passing { wall: piece.wall as usize, reason: Reason::Allowed });
            }
        });
    }

    fn split(&mut self, parent: usize, ruling: &Ruling, time: f64) {
        let ball = self.balls.get(parent);
        let t = self.step.frame_share(time);
        let spread = if ruling.spread.is_finite() { ruling.spread } else { 0.0 };
        let walls = self.balls.passages.of(parent).to_vec();
        let mut merged = self.balls.passages.merged_with(parent);
        merged.push(parent);
        for copy in 0..ruling.copies.min(Ruling::MOST_COPIES) {
            let side = if copy % 2 == 0 { 1.0 } else { -1.0 };
            let velocity = direction(side * spread * f64::from(copy / 2 + 1)).rotate(ball.velocity);
            let Some(index) = self.add_ball(Ball { velocity, ..ball }, Parent::Ball(self.balls.id(parent)), time)
            else {
                return;
            };
            self.balls.bodies[index].futile_hits = 1;
            self.balls.details[index].boosts = self.balls.details[parent].boosts;
            for &passing in &walls {
                self.balls.start_passing(index, passing);
            }
            for &other in &merged {
                self.balls.passages.merge(index, other, t);
            }
            merged.push(index);
            self.plan(index, time);
        }
    }

    /// Whether two balls that come together at `time` hit.
    #[inline(always)]
    pub(super) fn meet_at(&mut self, a: usize, b: usize, time: f64) -> bool {
        if self.balls.passages.are_merged(a, b) && self.have_parted(a, b, time) {
            self.balls.passages.part(a, b);
        }
        self.balls.meet(a, b)
    }

    /// Whether two balls that were passing through each other now meet anew.
    #[cold]
    fn have_parted(&self, a: usize, b: usize, time: f64) -> bool {
        let [first, second] = [a, b].map(|ball| self.path(ball).at(time));
        let reach = self.balls.bodies[a].radius + self.balls.bodies[b].radius;
        let seconds =
            (self.step.frame_share(time) - self.balls.passages.pairs[&[a, b]]) / self.step.settings.frame_rate;
        let have_moved = first.velocity.distance(second.velocity) * seconds > 2.0 * TOUCHING * reach;
        have_moved && first.position.distance(second.position) >= (1.0 - OVERLAP) * reach
    }
}
