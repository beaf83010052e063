//! Carrying out a referee's ruling on the ball.

use super::Response;
use crate::physics::geometry::{Bounds, direction};
use crate::physics::limits::MOST_BALLS;
use crate::physics::model::{Ball, Hit, Parent, Referee, Ruling};
use crate::physics::state::{Body, Flags, Motion, Passing, Reason, SolveTime};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{JAMMED_AFTER, OVERLAP, TOUCHING};
use bevy::math::DVec2;

impl Response<'_> {
    pub fn ask_referee<T: Default>(&mut self, state: &mut SweepState, ask: impl FnMut(&mut dyn Referee) -> T) -> T {
        self.referee.ask(state.balls, state.walls, &self.record.trace.starts, ask)
    }

    /// The rulings on both balls of a hit. `other` is the second ball, and is at `position`.
    pub fn ask_about_pair(&mut self, state: &mut SweepState, hit: &Hit, other: usize, position: DVec2) -> [Ruling; 2] {
        let reversed = hit.reversed(state.balls.id(other), position, state.balls.details[other].mass);
        self.ask_referee(state, |referee| {
            let ruling = referee.rule(hit);
            [ruling, referee.rule_for_other(&reversed, ruling.pass)]
        })
    }

    /// Adds a ball and returns its index, unless the world is full. The caller must then plan it.
    pub fn add_ball(&mut self, state: &mut SweepState, ball: Ball, parent: Parent, time: f64) -> Option<usize> {
        if state.balls.len() >= MOST_BALLS {
            return None;
        }
        let index = state.balls.add(ball);
        state.balls.bodies[index].clock = time;
        state.admit(index);
        let birth = self.record.note_birth(state.balls, parent, state.interval.frame_share(time));
        self.ask_referee(state, |referee| referee.welcome(&birth));
        Some(index)
    }

    /// Moves, splits or removes a ball that has the velocity it will leave with.
    #[cold]
    pub fn carry_out(&mut self, state: &mut SweepState, ruling: &Ruling, ball: usize, time: f64) {
        let Body { futile_hits, motion, .. } = state.balls.bodies[ball];
        // Without these conditions a referee could keep a frame at one instant for ever.
        if let Some(destination) =
            ruling.destination().filter(|_| futile_hits < JAMMED_AFTER && motion != Motion::Parked)
        {
            self.teleport(state, ball, destination, time);
        }
        if ruling.copies > 0 && futile_hits <= 1 && motion != Motion::Parked {
            state.balls.bodies[ball].futile_hits = 1;
            self.split(state, ball, ruling, time);
        }
        if ruling.remove_ball {
            state.take_up_true_motion(ball);
            state.balls.drain(ball);
        }
    }

    fn teleport(&mut self, state: &mut SweepState, ball: usize, destination: DVec2, time: f64) {
        if state.balls.bodies[ball].motion == Motion::Rolling || state.solved.island_of(ball).is_some() {
            state.release(ball);
        }
        state.balls.jump(ball, destination);
        state.balls.ask_for_solver(ball, SolveTime::FRAME_END);
        self.record.turn(state.balls, ball, state.interval.frame_share(time));
        let radius = state.balls.bodies[ball].radius;
        state.walls.near(Bounds::around(destination, radius * (1.0 + TOUCHING)), |number| {
            let collider = &state.walls.colliders[number];
            let is_sensor = state.walls.get(collider.wall as usize).is_some_and(|wall| wall.sensor && !wall.drain);
            if is_sensor && state.balls.meets(ball, collider) {
                // Planning forgets this at once, unless the ball really is on it.
                state.balls.start_passing(ball, Passing { wall: collider.wall as usize, reason: Reason::Allowed });
            }
        });
    }

    fn split(&mut self, state: &mut SweepState, parent: usize, ruling: &Ruling, time: f64) {
        let ball = state.balls.get(parent);
        let t = state.interval.frame_share(time);
        let spread = if ruling.spread.is_finite() { ruling.spread } else { 0.0 };
        let walls = state.balls.passages.of(parent).to_vec();
        let mut merged = state.balls.passages.merged_with(parent);
        merged.push(parent);
        for copy in 0..ruling.copies.min(Ruling::MOST_COPIES) {
            let side = if copy % 2 == 0 { 1.0 } else { -1.0 };
            let velocity = direction(side * spread * f64::from(copy / 2 + 1)).rotate(ball.velocity);
            let Some(index) =
                self.add_ball(state, Ball { velocity, ..ball }, Parent::Ball(state.balls.id(parent)), time)
            else {
                return;
            };
            state.balls.bodies[index].futile_hits = 1;
            // The referee has heard of the wall that a copy starts on.
            state.balls.bodies[index].flags.remove(Flags::PLACED);
            state.balls.details[index].boosts = state.balls.details[parent].boosts;
            for &passing in &walls {
                state.balls.start_passing(index, passing);
            }
            for &other in &merged {
                state.balls.passages.merge(index, other, t);
            }
            merged.push(index);
        }
    }
}

/// Gives the ball the velocity that a referee has ruled. A stop lasts the rest of the interval.
pub fn redirect(state: &mut SweepState, ball: usize, velocity: DVec2) {
    state.release(ball);
    if velocity == DVec2::ZERO {
        state.balls.constrain(ball);
    }
    state.balls.bodies[ball].velocity = velocity;
}

/// Whether two balls that come together at `time` hit.
#[inline(always)]
pub fn meet_at(state: &mut SweepState, a: usize, b: usize, time: f64) -> bool {
    if state.balls.passages.are_merged(a, b) && have_parted(state, a, b, time) {
        state.balls.passages.separate(a, b);
    }
    state.balls.meet(a, b)
}

/// Whether two balls that were passing through each other now meet anew.
#[cold]
fn have_parted(state: &SweepState, a: usize, b: usize, time: f64) -> bool {
    let [first, second] = [a, b].map(|ball| state.path(ball).at(time));
    let reach = state.balls.bodies[a].radius + state.balls.bodies[b].radius;
    let seconds =
        (state.interval.frame_share(time) - state.balls.passages.pairs[&[a, b]]) / state.interval.settings.frame_rate;
    let have_moved = first.velocity.distance(second.velocity) * seconds > 2.0 * TOUCHING * reach;
    have_moved && first.position.distance(second.position) >= (1.0 - OVERLAP) * reach
}
