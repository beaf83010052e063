//! The last resorts of a jam: a ball is fixed to a wall for the rest of the step.

use super::Flight;
use crate::physics::balls::{Body, Motion};
use crate::physics::passage::Reason;
use crate::physics::piece::Drive;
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
            // Other balls cannot meet it while it is carried, so that must not be for long.
            let Body { position, radius, .. } = self.balls.bodies[index];
            if radius > 0.0 && self.balls.len() > 1 {
                let turning = drive.velocity_at(position, time) - drive.velocity;
                self.note_pull(turning.length() * drive.spin.abs(), radius);
            }
            return self.sit_out(index, drive, time, velocity);
        }
        let body = &mut self.balls.bodies[index];
        body.motion = Motion::Parked;
        body.velocity = drive.velocity;
        self.scratch.parked.push(Parked { ball: index, velocity, carrier: Drive::default(), since: time });
    }

    /// The same where no straight move will do. The ball is carried, and nothing more happens to it.
    fn sit_out(&mut self, index: usize, carrier: Drive, time: f64, velocity: DVec2) {
        let body = &mut self.balls.bodies[index];
        body.restart(self.step.seconds.next_up());
        body.motion = Motion::Parked;
        body.velocity = DVec2::ZERO;
        self.scratch.parked.push(Parked { ball: index, velocity, carrier, since: time });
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

    /// Frees the parked balls at the end of the sweep.
    pub(super) fn unpark(&mut self) {
        for Parked { ball, velocity, carrier, since } in self.scratch.parked.drain(..) {
            let body = &mut self.balls.bodies[ball];
            body.position = carrier.carry(body.position, since, self.step.seconds);
            if body.motion == Motion::Parked {
                body.velocity = velocity;
                body.motion = Motion::Free;
            }
        }
    }
}
