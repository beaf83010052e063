//! The last resorts of a jam: a ball is fixed to a wall for the rest of the step.

use super::Flight;
use crate::physics::balls::{Balls, Body, Motion};
use crate::physics::passage::Reason;
use crate::physics::piece::Drive;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{DEADLOCK_JAMS, INSTANT};
use bevy::math::DVec2;

/// A ball that is fixed to a wall.
#[derive(Clone, Copy)]
pub struct Parked {
    ball: usize,
    /// What it goes on with.
    velocity: DVec2,
    carrier: Drive,
    since: f64,
}

/// Counts the jams, and the rides that went nowhere, since time last moved on.
#[derive(Clone, Copy, Default)]
pub struct Standstill {
    since: f64,
    pub jams: usize,
}

impl Standstill {
    pub fn note(&mut self, time: f64, period: f64) {
        if time - self.since > INSTANT * period {
            *self = Self { since: time, jams: 0 };
        }
        self.jams += 1;
    }
}

impl Flight<'_> {
    /// Fixes a ball that has been moved on to `time` to a wall for the rest of the step. It then goes
    /// on at `velocity`.
    pub(super) fn park(&mut self, index: usize, drive: Drive, time: f64, velocity: DVec2) {
        if drive.spin != 0.0 {
            return self.sit_out(index, drive, time, velocity);
        }
        self.wait_for_solver(index, drive, time);
        let body = &mut self.balls.bodies[index];
        body.motion = Motion::Parked;
        body.velocity = drive.velocity;
        self.scratch.parked.push(Parked { ball: index, velocity, carrier: Drive::default(), since: time });
    }

    /// The same where no straight move will do. The ball is carried, and nothing more happens to it.
    fn sit_out(&mut self, index: usize, carrier: Drive, time: f64, velocity: DVec2) {
        self.wait_for_solver(index, carrier, time);
        let body = &mut self.balls.bodies[index];
        body.restart(self.step.seconds.next_up());
        body.motion = Motion::Parked;
        body.velocity = DVec2::ZERO;
        self.scratch.parked.push(Parked { ball: index, velocity, carrier, since: time });
    }

    /// Sets the end of a parked ball's step. Other balls cannot meet one that is carried round, so that must be short.
    fn wait_for_solver(&mut self, index: usize, drive: Drive, time: f64) {
        self.take_up_true_motion(index);
        let Body { position, radius, .. } = self.balls.bodies[index];
        if radius == 0.0 {
            return;
        }
        let turning = (drive.velocity_at(position, time) - drive.velocity).length() * drive.spin.abs();
        self.feel_wall_pull(index, turning);
        self.ask_for_solver(index, self.timestep(index, radius), time);
    }

    /// Notes that a wall gives the ball this acceleration, which may call for shorter steps.
    pub(super) fn feel_wall_pull(&mut self, index: usize, pull: f64) {
        let known = &mut self.balls.details[index].wall_pull;
        *known = known.max(pull as f32);
    }

    /// What makes sure that every step ends: once jams lead only to more jams, a jammed ball sits it
    /// out, carried by its container if that moves.
    pub(super) fn break_deadlock(&mut self, index: usize, time: f64) {
        let Body { position, velocity, clock, .. } = self.balls.bodies[index];
        let most_jams = DEADLOCK_JAMS.0 + DEADLOCK_JAMS.1 * self.balls.len();
        if self.scratch.standstill.jams < most_jams || clock > time {
            return;
        }
        let container = self.walls.mobile().find(|&(number, wall)| {
            let is_passing = self
                .balls
                .passages
                .of(index)
                .iter()
                .any(|passing| passing.wall == number && passing.reason != Reason::Announced);
            let meets = wall.is_solid() && wall.layers.meet(self.balls.details[index].layers) && !is_passing;
            meets && wall.after(time).encloses(position)
        });
        self.sit_out(index, container.map_or_else(Drive::default, |(_, wall)| Drive::of(wall)), time, velocity);
    }

    /// Frees, at `time`, the parked balls that are due by `now`.
    pub(super) fn unpark(&mut self, time: f64, now: Due) {
        let Balls { bodies, details, .. } = self.balls;
        let due = self.scratch.parked.extract_if(.., |parked| details[parked.ball].due <= now);
        for Parked { ball, velocity, carrier, since } in due {
            let body = &mut bodies[ball];
            if body.motion == Motion::Parked {
                body.position = carrier.carry(body.coasted(time), since, time);
                body.velocity = velocity;
                body.motion = Motion::Free;
                body.restart(time);
            }
        }
    }
}
