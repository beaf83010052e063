//! Ball against wall: how a ball arrives, whether that is a hit or contact, and the state that it is left in.

use super::Response;
use super::rebound::{Arrival, Rebound, on_track};
use crate::physics::geometry::Touch;
use crate::physics::state::{Body, Collider, Motion, Passing, Reason, SolveTime};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{
    CROWD_PROGRESS, ELASTIC_REST_FALL_SPEEDS, FOLLOWING_FRAMES, GENTLE_JOINT, LEAST_SIZE, OVERLAP,
};
use bevy::math::DVec2;

/// Radians. Two colliders that meet at less are one surface, in which no ball can be wedged.
const LEAST_VEE: f64 = 1e-4;

impl Response<'_> {
    /// Moves the ball on to `time`, so that it is planned afresh from there.
    #[inline(never)]
    pub fn review(&mut self, state: &mut SweepState, index: usize, time: f64) {
        state.move_on(index, time);
        if state.balls.bodies[index].radius <= LEAST_SIZE * state.walls.span {
            state.restore_skin(index, time);
        }
        if state.balls.bodies[index].motion != Motion::Rolling {
            if state.balls.bodies[index].is_varied() {
                self.record.turn(state.balls, index, state.interval.frame_share(time));
            }
            return;
        }
        let distance = state.roll(index).distance(time).abs();
        let collider = state.walls.colliders[state.balls.details[index].support.collider as usize];
        self.record.turn(state.balls, index, state.interval.frame_share(time));
        let body = &mut state.balls.bodies[index];
        if distance > collider.least_travel(body.radius) {
            body.futile_hits = 0;
            state.balls.details[index].support.landings = 0;
        } else if self.is_deadlocked(state, time) {
            self.park(state, index, &collider, time, state.balls.bodies[index].velocity);
        }
    }
}

/// Moves the ball on to the wall, and notes whether that was any progress.
pub fn arrive<'a>(
    state: &mut SweepState,
    ball: usize,
    collider: &'a Collider,
    number: usize,
    touch: Touch,
    sensor: bool,
) -> Arrival<'a> {
    let Touch { t: time, normal, .. } = touch;
    let was_asleep = state.balls.bodies[ball].motion == Motion::Asleep;
    state.balls.disturb(ball);
    let wait = time - state.balls.bodies[ball].clock;
    let is_rolling = state.balls.bodies[ball].motion == Motion::Rolling;
    let pressing = if is_rolling { -state.path(ball).at(time).acceleration.dot(normal) } else { 0.0 };
    state.move_on(ball, time);

    let Body { position, velocity, radius, motion, slop, .. } = state.balls.bodies[ball];
    let surface = collider.drive.velocity_at(position - normal * radius, time);
    let timestep = state.timestep(ball, collider.fall_size(radius));
    if was_asleep && !sensor {
        // The wall may push it into its neighbours too slowly for that to be a hit.
        state.ask_for_solver(ball, timestep, time);
    }
    let relative = velocity - collider.drive.velocity_at(position, time);
    let stays_constrained = if state.solved.island_of(ball).is_some() {
        let closing = -relative.dot(normal);
        let is_gentle = closing < timestep.fall_speed.min(GENTLE_JOINT * relative.length());
        // A linked ball could leave its island only with its whole linkage.
        let is_linked = state.balls.bodies[ball].is_linked();
        closing < if is_linked { timestep.rest_speed() } else { ELASTIC_REST_FALL_SPEEDS * timestep.fall_speed }
            || is_gentle && is_at_joint(state, ball, collider, normal, time)
    } else {
        relative.length() < timestep.top_landing_speed().max(slop.into())
    };
    if motion == Motion::Constrained && !stays_constrained && !sensor {
        state.release(ball);
    }
    let incoming = state.balls.bodies[ball].velocity - surface;
    let on_track = on_track(state, ball, collider, time);
    let support = state.balls.details[ball].support;
    let returns = support.frame == state.balls.frames && support.previous as usize == number;
    let rocks = on_track.is_some() && returns && is_at_joint(state, ball, collider, normal, time);
    let travel = incoming.length() * wait;
    let arrival = Arrival {
        ball,
        collider,
        number,
        time,
        normal,
        surface,
        incoming,
        travel,
        pressing,
        rocks,
        on_track,
        timestep,
    };

    let least_travel = collider.least_travel(radius);
    let progress = travel > least_travel;
    let body = &mut state.balls.bodies[ball];
    body.futile_hits = if progress { 0 } else { body.futile_hits.saturating_add(1) };
    if let Some(on_track) = on_track {
        // A ball in a vee whose sides slide would land on each in turn a million times a radius.
        let least_travel = if returns { least_travel.max(CROWD_PROGRESS * radius) } else { least_travel };
        let progress = (velocity - on_track.velocity).length() * wait > least_travel;
        let landings = &mut state.balls.details[ball].support.landings;
        *landings = if progress && !rocks { 0 } else { landings.saturating_add(1) };
    }
    let sunk = |distance: f64| distance < (1.0 - OVERLAP) * collider.reach(radius);
    if wait == 0.0 && collider.curve_at(time).nearest(position).is_some_and(|near| sunk(near.distance)) {
        state.balls.ask_for_solver(ball, SolveTime::FRAME_END);
    }
    arrival
}

/// Whether this collider and the one that the ball lies on make a rigid vee.
fn is_at_joint(state: &SweepState, ball: usize, collider: &Collider, normal: DVec2, time: f64) -> bool {
    let support = state.balls.details[ball].support;
    let Some(other) =
        state.walls.colliders.get(support.collider as usize).filter(|_| support.frame == state.balls.frames)
    else {
        return false;
    };
    let move_together = collider.wall == other.wall || !collider.moves() && !other.moves();
    let near = other.curve_at(time).nearest(state.balls.bodies[ball].position);
    move_together && near.is_some_and(|near| near.normal.distance(normal) > LEAST_VEE)
}

/// Whether this is no hit, but a ball that lies on a wall or follows its joints.
pub fn stays_in_touch(state: &SweepState, arrival: &Arrival, rebound: &Rebound, refereed: bool) -> bool {
    if arrival.on_track.is_none() && arrival.timestep.fall_speed == 0.0 {
        return false;
    }
    let support = state.balls.details[arrival.ball].support;
    let recent = state.balls.frames.wrapping_sub(support.frame) <= FOLLOWING_FRAMES;
    let followed = state.walls.colliders.get(support.collider as usize).filter(|_| recent);
    // A referee must hear of each wall that a ball comes to.
    let is_reported = state.balls.passages.is_reported(arrival.ball, arrival.collider);
    let following = is_reported || followed.is_some_and(|followed| followed.wall == arrival.collider.wall || !refereed);
    let gentle = rebound.soft || rebound.is_low || arrival.closing() < GENTLE_JOINT * arrival.incoming.length();
    let is_constrained = state.balls.bodies[arrival.ball].motion == Motion::Constrained;
    let was_lying = rebound.touches && followed.is_none();
    let settles_in_heap = rebound.soft && is_constrained && !refereed;
    was_lying || following && gentle || settles_in_heap
}

/// Notes that the ball lies on a refereed wall.
pub fn mark_reported(state: &mut SweepState, ball: usize, collider: &Collider) {
    if !state.balls.passages.is_reported(ball, collider) {
        state.balls.start_passing(ball, Passing { wall: collider.wall as usize, reason: Reason::Reported });
    }
}

/// Gives the ball its new motion.
pub fn bounce(state: &mut SweepState, arrival: &Arrival, rebound: &Rebound) {
    let Arrival { ball, collider, number, .. } = *arrival;
    if rebound.reaction != 0.0 {
        state.walls.joints[collider.joint as usize].motion.step.speed += rebound.reaction;
    }
    let body = &mut state.balls.bodies[ball];
    let change = rebound.velocity - body.velocity;
    body.velocity = rebound.velocity;
    state.balls.details[ball].spin = rebound.spin;
    if matches!(body.motion, Motion::Free | Motion::Rolling) {
        body.motion = if rebound.rolls { Motion::Rolling } else { Motion::Free };
        if rebound.rolls {
            state.balls.lay_on(ball, number as u32);
        }
    } else if state.solved.island_of(ball).is_some() && !collider.bends() {
        state.pay_for_climb(ball, change, arrival.surface);
    }
}
