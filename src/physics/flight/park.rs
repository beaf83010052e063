//! The last resort of a jam: a ball is fixed to a wall for the rest of the step.

use super::Flight;
use super::constraint::closes;
use crate::physics::balls::{Balls, Body, Motion};
use crate::physics::piece::{Drive, Piece};
use crate::physics::timestep::Due;
use crate::physics::tolerance::{DEADLOCK_JAMS, INSTANT, TOUCHING};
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

impl Flight<'_> {
    /// Counts a jam. Returns whether jams have led only to more jams for so long that a ball must be taken out of them.
    pub(super) fn is_deadlocked(&mut self, time: f64) -> bool {
        let standstill = &mut self.scratch.standstill;
        if time - standstill.since > INSTANT * self.step.period {
            *standstill = Standstill { since: time, jams: 0 };
        }
        standstill.jams += 1;
        standstill.jams >= DEADLOCK_JAMS.0 + DEADLOCK_JAMS.1 * self.balls.len()
    }

    /// Fixes a ball that has been moved on to `time` to a wall for the rest of the step. It then goes on at `velocity`.
    /// If that would take it into a wall that moves otherwise, whichever moves stalls instead.
    pub(super) fn park(&mut self, index: usize, holder: &Piece, time: f64, velocity: DVec2) {
        let mut drive = holder.drive;
        if let Some(other) = self.wall_in_the_way(index, holder, time) {
            self.stall(if holder.moves() { holder.wall } else { other } as usize, index, time);
            drive = Drive::default();
        }
        self.wait_for_solver(index, drive, time);
        let body = &mut self.balls.bodies[index];
        body.motion = Motion::Parked;
        // No straight move keeps to a wall that turns, so there the ball is not swept.
        let is_carried = drive.spin != 0.0;
        if is_carried {
            body.restart(self.step.seconds.next_up());
        }
        body.velocity = if is_carried { DVec2::ZERO } else { drive.velocity };
        let carrier = if is_carried { drive } else { Drive::default() };
        self.scratch.parked.push(Parked { ball: index, velocity, carrier, since: time });
    }

    /// A wall that moves otherwise than the holder, and runs into the ball now or may do so while it is not swept.
    fn wall_in_the_way(&self, index: usize, holder: &Piece, time: f64) -> Option<u32> {
        let Body { position, radius, .. } = self.balls.bodies[index];
        let unswept = if holder.drive.spin == 0.0 { 0.0 } else { self.step.seconds - time };
        let way = (holder.drive.velocity_at(position, time).length() + holder.top_speed()) * unswept;
        let mut in_the_way = None;
        self.walls.around(position, radius * (1.0 + TOUCHING) + way, time, |_, piece, near| {
            let range = piece.reach(radius) + TOUCHING * piece.size(radius) + way + piece.top_speed() * unswept;
            let relative = piece.drive.velocity_at(position, time) - holder.drive.velocity_at(position, time);
            let may_close = piece.drive.differs(holder.drive) && (unswept > 0.0 || closes(relative, near.normal));
            if near.distance <= range && may_close && self.balls.meets(index, piece) {
                in_the_way = Some(in_the_way.map_or(piece.wall, |known: u32| known.min(piece.wall)));
            }
        });
        in_the_way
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
