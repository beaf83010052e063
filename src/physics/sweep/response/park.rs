//! The last resort of a jam: a ball is fixed to a wall for the rest of the interval.

use super::Response;
use super::constraint::closes;
use crate::physics::state::{Balls, Body, Collider, Drive, JointState, Motion, SolveTime};
use crate::physics::sweep::state::SweepState;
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

/// Counts the jams, and the rolls that went nowhere, since time last moved on.
#[derive(Clone, Copy, Default)]
pub struct Standstill {
    since: f64,
    pub jams: usize,
}

impl Response<'_> {
    /// Counts a jam. Returns whether jams have led only to more jams for so long that a ball must be taken out of them.
    pub fn is_deadlocked(&mut self, state: &mut SweepState, time: f64) -> bool {
        let standstill = &mut self.jams.standstill;
        if time - standstill.since > INSTANT * state.interval.period {
            *standstill = Standstill { since: time, jams: 0 };
        }
        standstill.jams += 1;
        standstill.jams >= DEADLOCK_JAMS.0 + DEADLOCK_JAMS.1 * state.balls.len()
    }

    /// Fixes a ball that has been moved on to `time` to a wall for the rest of the interval. It then goes on at
    /// `velocity`. If that would take it into a wall that moves otherwise, whichever moves stalls instead.
    pub fn park(&mut self, state: &mut SweepState, index: usize, holder: &Collider, time: f64, velocity: DVec2) {
        let mut drive = holder.drive;
        // A joint could change its path under the ball at any time.
        let is_on_joint = state.walls.body_of(holder).is_some_and(|body| body.motion.state != JointState::Stalled);
        if let Some(other) = if is_on_joint { Some(holder.wall) } else { wall_in_the_way(state, index, holder, time) } {
            self.stall(state, if holder.moves() { holder.wall } else { other } as usize, index, time);
            drive = Drive::default();
        }
        wait_for_solver(state, index, drive, time);
        let body = &mut state.balls.bodies[index];
        body.motion = Motion::Parked;
        // No straight move keeps to a wall that turns, so there the ball is not swept.
        let is_carried = drive.spin != 0.0;
        if is_carried {
            body.restart(state.interval.seconds.next_up());
        }
        body.velocity = if is_carried { DVec2::ZERO } else { drive.velocity };
        let carrier = if is_carried { drive } else { Drive::default() };
        self.jams.parked.push(Parked { ball: index, velocity, carrier, since: time });
    }

    /// Frees, at `time`, the parked balls that are due by `now`.
    pub fn unpark(&mut self, state: &mut SweepState, time: f64, now: SolveTime) {
        let Balls { bodies, details, .. } = state.balls;
        let due = self.jams.parked.extract_if(.., |parked| details[parked.ball].due <= now);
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

/// A wall that moves otherwise than the holder, and runs into the ball now or may do so while it is not swept.
fn wall_in_the_way(state: &SweepState, index: usize, holder: &Collider, time: f64) -> Option<u32> {
    let Body { position, radius, .. } = state.balls.bodies[index];
    let unswept = if holder.drive.spin == 0.0 { 0.0 } else { state.interval.seconds - time };
    let way = (holder.drive.velocity_at(position, time).length() + holder.top_speed()) * unswept;
    let mut in_the_way = None;
    state.walls.around(position, radius * (1.0 + TOUCHING) + way, time, |_, collider, near| {
        let range = collider.reach(radius) + TOUCHING * collider.size(radius) + way + collider.top_speed() * unswept;
        let relative = collider.drive.velocity_at(position, time) - holder.drive.velocity_at(position, time);
        let may_close = collider.drive.differs(holder.drive) && (unswept > 0.0 || closes(relative, near.normal));
        let is_in_range = near.distance <= range || unswept > 0.0 && collider.is_jointed();
        if is_in_range && may_close && state.balls.meets(index, collider) {
            in_the_way = Some(in_the_way.map_or(collider.wall, |known: u32| known.min(collider.wall)));
        }
    });
    in_the_way
}

/// Sets the end of a parked ball's interval. Other balls cannot meet one that is carried round, so that must be short.
fn wait_for_solver(state: &mut SweepState, index: usize, drive: Drive, time: f64) {
    state.take_up_true_motion(index);
    let Body { position, radius, .. } = state.balls.bodies[index];
    if radius == 0.0 {
        return;
    }
    let turning = (drive.velocity_at(position, time) - drive.velocity).length() * drive.spin.abs();
    state.add_pull(index, turning);
    state.ask_for_solver(index, state.timestep(index, radius), time);
}
