//! A ball's course within an interval: its path, moving on along that, and the start and end of contact.

use super::{SweepState, keep_latest};
use crate::physics::rolling::Roll;
use crate::physics::state::{Balls, Body, Flags, Forces, Motion, SolveTime};
use crate::physics::sweep::event::{Event, EventKind};
use crate::physics::tolerance::{LEAST_SIZE, OVERLAP, ROUNDING};
use bevy::math::DVec2;
use std::hint::select_unpredictable;

impl SweepState<'_> {
    /// Moves the ball on to `time`, for a change of course there.
    #[inline(always)]
    pub fn move_on(&mut self, index: usize, time: f64) {
        let body = &mut self.balls.bodies[index];
        if body.motion == Motion::Rolling || !self.interval.just_falls(body) {
            self.follow_curve(index, time);
        } else {
            let seconds = time - body.clock;
            body.fall(self.interval.forces.gravity, time);
            self.balls.turn(index, seconds);
        }
        self.balls.bodies[index].restart(time);
    }

    /// Voids what was predicted for a ball that keeps its path, so that it can be planned again.
    pub fn forget_predictions(&mut self, index: usize) {
        let body = &mut self.balls.bodies[index];
        body.version = body.version.wrapping_add(1);
        body.legs = body.legs.max(1);
    }

    #[inline(never)]
    fn follow_curve(&mut self, index: usize, time: f64) {
        let body = self.balls.bodies[index];
        let seconds = (time - body.clock).max(0.0);
        // The ball turns at the mean of its spins before and after.
        self.balls.turn(index, seconds / 2.0);
        let (position, velocity) = if body.motion == Motion::Rolling {
            let (position, velocity, rim) = self.roll(index).leave(time);
            if body.radius > 0.0 {
                self.balls.details[index].spin = rim / body.radius;
            }
            (position, velocity)
        } else {
            let forces = self.interval.field(self.balls, index).forces;
            // The solver has allowed for drag on the balls that it holds.
            if forces.drag > 0.0 && self.balls.may_spin && self.solved.island_of(index).is_none() {
                self.balls.details[index].spin *= forces.factors(seconds).decay;
            }
            let ball = self.path(index).at(time);
            (ball.position, ball.velocity)
        };
        self.balls.bodies[index].position = position;
        self.balls.bodies[index].velocity = velocity;
        if body.is_varied() {
            self.brake(index, seconds, time);
        }
        self.balls.turn(index, seconds / 2.0);
    }

    /// Plans the next stretch of a rolling ball's way along its support. If that no longer carries
    /// it, it flies.
    #[inline(never)]
    pub fn begin_roll(&mut self, index: usize) {
        let ball = self.balls.get(index);
        let detail = self.balls.details[index];
        let collider = self.walls.colliders.get(detail.support.collider as usize);
        let clock = self.balls.bodies[index].clock;
        let collider = collider
            .filter(|collider| self.walls.stops(collider, ball.position, clock) && self.balls.meets(index, collider));
        let begin = |collider| {
            let friction = self.interval.wall_material(self.balls, index, self.walls.solid(collider)?).friction;
            Roll::begin(collider, &ball, clock, &self.interval, self.interval.field(self.balls, index), friction)
        };
        let Some(roll) = collider.and_then(begin) else {
            self.balls.bodies[index].motion = Motion::Free;
            return;
        };
        self.budget.spent += 2 * roll.work;
        self.balls.lay_on(index, detail.support.collider);
        self.balls.ask_for_solver(index, SolveTime::FRAME_END);
        keep_latest(&mut self.ahead.rolls, &mut self.balls.details[index].roll, index, roll);
    }

    /// Each review rounds a ball's position. Hundreds of them would take a point that slides along a
    /// wall through its skin, so it is put back once it is halfway.
    pub fn restore_skin(&mut self, index: usize, time: f64) {
        let Body { position, radius, .. } = self.balls.bodies[index];
        self.walls.around(position, radius, time, |_, collider, near| {
            let is_sunk = near.t2.is_some() && near.distance < collider.reach(radius) - collider.skin() / 2.0;
            let is_fine = collider.reach(radius) <= LEAST_SIZE * collider.scale;
            if is_sunk && is_fine && self.balls.meets(index, collider) {
                self.balls.bodies[index].position = position + near.normal * (collider.skin() / 4.0);
            }
        });
    }

    /// Ends, at `time`, the rolls on a wall that has been broken.
    #[cold]
    pub fn drop_rollers(&mut self, wall: usize, time: f64) {
        for &(index, _) in &self.ahead.rolls {
            let body = &self.balls.bodies[index];
            let support = self.balls.details[index].support;
            if body.motion == Motion::Rolling && self.walls.colliders[support.collider as usize].wall as usize == wall {
                self.ahead.queue.push(Event::new(time, EventKind::Review, index, 0, [body.version; 2]));
            }
        }
    }

    /// Ends the contact of a ball that has just been moved on, so that it flies.
    #[inline(always)]
    pub fn release(&mut self, index: usize) {
        if self.balls.bodies[index].motion == Motion::Constrained {
            self.take_up_true_motion(index);
            self.balls.details[index].constrained = false;
        }
        let body = &mut self.balls.bodies[index];
        if body.motion != Motion::Parked {
            body.motion = Motion::Free;
        }
    }

    /// If the solver was moving this ball at its mean velocity, gives it its true velocity instead. The ball must just
    /// have been moved on.
    #[inline(never)]
    pub fn take_up_true_motion(&mut self, index: usize) {
        let time = self.interval.frame_time(self.balls.bodies[index].clock);
        self.solved.release(self.balls, index, time);
    }

    /// A constrained ball goes straight until the solver next looks at it. So where a wall has just given it this
    /// change of velocity, it pays at once for the height that it will gain by that. `surface` is the wall's velocity.
    pub fn pay_for_climb(&mut self, index: usize, change: DVec2, surface: DVec2) {
        let gravity = self.interval.field(self.balls, index).forces.gravity;
        let Body { velocity, radius, clock, .. } = self.balls.bodies[index];
        let work = -gravity.dot(change) * self.until_solved(index, clock);
        if work > 0.0 {
            let rim = self.balls.details[index].spin * radius;
            let energy = velocity.distance_squared(surface) / 2.0 + rim * rim / 4.0;
            let share = (1.0 - work / energy).max(0.0).sqrt();
            self.balls.bodies[index].velocity = surface + (velocity - surface) * share;
            self.balls.details[index].spin *= share;
        }
    }

    /// Takes every ball to the end of the sweep.
    #[inline(never)]
    pub fn reach_end(&mut self) {
        let interval = self.interval;
        for at in 0..self.ahead.rolls.len() {
            let index = self.ahead.rolls[at].0;
            let body = &self.balls.bodies[index];
            if body.motion == Motion::Rolling && interval.just_falls(body) {
                self.finish_on_curve(index);
            }
        }
        if !interval.only_falls {
            for index in 0..self.balls.len() {
                if !interval.just_falls(&self.balls.bodies[index]) {
                    self.finish_on_curve(index);
                }
            }
        }
        let Balls { turned, bodies, details, .. } = self.balls;
        for ((turned, body), detail) in turned.iter_mut().zip(&*bodies).zip(&*details) {
            *turned += detail.spin * (interval.seconds - body.clock);
        }
        let is_last = interval.later == 0.0;
        for body in &mut self.balls.bodies {
            body.fall(interval.forces.gravity, interval.seconds);
            // Adding zero clears the sign of a zero, which would otherwise show in a state's hash.
            body.velocity += 0.0;
            *body = Body { clock: 0.0, futile_hits: 0, losses: 0, legs: 0, jams: 0, ..*body };
            if is_last && body.motion != Motion::Asleep {
                body.slop = 0.0;
                body.flags.remove(Flags::EMBEDDED | Flags::PLACED);
                body.motion = select_unpredictable(body.motion == Motion::Constrained, Motion::Free, body.motion);
            }
        }
        if is_last {
            self.solved.release_all(self.balls, interval.period);
        }
    }

    #[inline]
    fn finish_on_curve(&mut self, index: usize) {
        let motion = self.balls.bodies[index].motion;
        let only_coasts = motion == Motion::Asleep
            || motion == Motion::Constrained && self.interval.field(self.balls, index).forces.drag == 0.0;
        if !only_coasts {
            self.follow_curve(index, self.interval.seconds);
            self.balls.bodies[index].clock = self.interval.seconds;
        }
        if motion == Motion::Free {
            self.stop_if_spent(index);
        }
    }

    /// Drag alone never quite stops a ball, so it is stopped once the way that it has left is only rounding.
    #[inline]
    fn stop_if_spent(&mut self, index: usize) {
        let Forces { gravity, drag } = self.interval.field(self.balls, index).forces;
        let body = &mut self.balls.bodies[index];
        let least_speed = drag * (OVERLAP * body.radius + ROUNDING * body.position.abs().max_element());
        if gravity == DVec2::ZERO && body.velocity.length_squared() < least_speed * least_speed {
            body.velocity = DVec2::ZERO;
            let spin = &mut self.balls.details[index].spin;
            if spin.abs() < drag * OVERLAP {
                *spin = 0.0;
            }
        }
    }
}
