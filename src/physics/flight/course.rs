//! A ball's course within a step: its path, moving on along that, and the start and end of contact.

use super::event::{Event, EventKind};
use super::{Flight, keep_latest};
use crate::physics::ballistic::Forces;
use crate::physics::balls::{Body, Motion};
use crate::physics::path::Path;
use crate::physics::ride::Ride;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{LEAST_SIZE, OVERLAP, ROUNDING};
use bevy::math::DVec2;
use std::hint::select_unpredictable;

impl Flight<'_> {
    /// The ball's path since its last change of course. Starting there, and not at a leg's start,
    /// makes every prediction independent of how the path was cut into legs.
    #[inline(always)]
    pub(super) fn path(&self, index: usize) -> Path<'_> {
        let body = &self.balls.bodies[index];
        let forces = match body.motion {
            Motion::Riding => return Path::Riding(self.ride(index)),
            Motion::Free => self.forces(index),
            Motion::Held | Motion::Parked | Motion::Asleep => Forces::NONE,
        };
        Path::flying(body, forces)
    }

    fn ride(&self, index: usize) -> &Ride {
        &self.scratch.rides[self.balls.details[index].ride as usize].1
    }

    /// Moves the ball on to `time`, for a change of course there.
    #[inline(always)]
    pub(super) fn advance(&mut self, index: usize, time: f64) {
        let body = &mut self.balls.bodies[index];
        if body.motion == Motion::Riding || !self.step.only_falls {
            self.follow_curve(index, time);
        } else {
            body.fall(self.step.forces.gravity, time);
        }
        self.balls.bodies[index].restart(time);
    }

    #[inline(never)]
    fn follow_curve(&mut self, index: usize, time: f64) {
        let body = self.balls.bodies[index];
        let (position, velocity) = if body.motion == Motion::Riding {
            let (position, velocity, rim) = self.ride(index).leave(time);
            if body.radius > 0.0 {
                self.balls.details[index].spin = rim / body.radius;
            }
            (position, velocity)
        } else {
            let forces = self.step.field(self.balls, index).forces;
            // The solver has allowed for drag on the balls that it holds.
            if forces.drag > 0.0 && self.balls.may_spin && self.holds.island_of(index).is_none() {
                self.balls.details[index].spin *= forces.lapse((time - body.clock).max(0.0)).decay;
            }
            let ball = self.path(index).at(time);
            (ball.position, ball.velocity)
        };
        self.balls.bodies[index].position = position;
        self.balls.bodies[index].velocity = velocity;
        if self.step.is_varied {
            self.brake(index, (time - body.clock).max(0.0), time);
        }
    }

    /// Plans the next stretch of a riding ball's way along its support. If that no longer carries
    /// it, it flies.
    #[inline(never)]
    pub(super) fn begin_ride(&mut self, index: usize) {
        let ball = self.balls.get(index);
        let detail = self.balls.details[index];
        let piece = self.walls.pieces.get(detail.support.piece as usize);
        let clock = self.balls.bodies[index].clock;
        let piece =
            piece.filter(|piece| self.walls.stops(piece, ball.position, clock) && self.balls.meets(index, piece));
        let begin = |piece| {
            let friction = self.step.wall_material(self.balls, index, self.walls.solid(piece)?).friction;
            Ride::begin(piece, &ball, clock, &self.step, self.step.field(self.balls, index), friction)
        };
        let Some(ride) = piece.and_then(begin) else {
            self.balls.bodies[index].motion = Motion::Free;
            return;
        };
        self.budget.spent += 2 * ride.work;
        self.balls.lay_on(index, detail.support.piece);
        self.balls.ask_for_solver(index, Due::FRAME_END);
        keep_latest(&mut self.scratch.rides, &mut self.balls.details[index].ride, index, ride);
    }

    /// Moves the ball on to `time`, so that it is planned afresh from there.
    #[inline(never)]
    pub(super) fn review(&mut self, index: usize, time: f64) {
        self.advance(index, time);
        if self.balls.bodies[index].radius <= LEAST_SIZE * self.walls.span {
            self.restore_skin(index, time);
        }
        if self.balls.bodies[index].motion != Motion::Riding {
            if self.step.is_varied {
                self.record.turn(self.balls, index, self.step.frame_share(time));
            }
            return;
        }
        let distance = self.ride(index).distance(time).abs();
        let piece = self.walls.pieces[self.balls.details[index].support.piece as usize];
        self.record.turn(self.balls, index, self.step.frame_share(time));
        let body = &mut self.balls.bodies[index];
        if distance > piece.least_travel(body.radius) {
            body.futile_hits = 0;
            self.balls.details[index].support.landings = 0;
        } else if self.is_deadlocked(time) {
            self.park(index, &piece, time, self.balls.bodies[index].velocity);
        }
    }

    /// Each review rounds a ball's position. Hundreds of them would take a point that slides along a
    /// wall through its skin, so it is put back once it is halfway.
    fn restore_skin(&mut self, index: usize, time: f64) {
        let Body { position, radius, .. } = self.balls.bodies[index];
        self.walls.around(position, radius, time, |_, piece, near| {
            let is_sunk = near.t2.is_some() && near.distance < piece.reach(radius) - piece.skin() / 2.0;
            let is_fine = piece.reach(radius) <= LEAST_SIZE * piece.scale;
            if is_sunk && is_fine && self.balls.meets(index, piece) {
                self.balls.bodies[index].position = position + near.normal * (piece.skin() / 4.0);
            }
        });
    }

    /// Ends, at `time`, the rides on a wall that has been broken.
    #[cold]
    pub(super) fn drop_riders(&mut self, wall: usize, time: f64) {
        for &(index, _) in &self.scratch.rides {
            let body = &self.balls.bodies[index];
            let support = self.balls.details[index].support;
            if body.motion == Motion::Riding && self.walls.pieces[support.piece as usize].wall as usize == wall {
                self.scratch.queue.push(Event::new(time, EventKind::Review, index, 0, [body.stamp; 2]));
            }
        }
    }

    /// Ends the contact of a ball that has just been moved on, so that it flies.
    #[inline(always)]
    pub(super) fn release(&mut self, index: usize) {
        if self.balls.bodies[index].motion == Motion::Held {
            self.take_up_true_motion(index);
            self.balls.details[index].held = false;
        }
        let body = &mut self.balls.bodies[index];
        if body.motion != Motion::Parked {
            body.motion = Motion::Free;
        }
    }

    /// Gives a ball that has just been moved on its true velocity, if the solver held it to its mean one.
    #[inline(never)]
    pub(super) fn take_up_true_motion(&mut self, index: usize) {
        let time = self.step.frame_time(self.balls.bodies[index].clock);
        self.holds.release(self.balls, index, time);
    }

    /// A held ball goes straight until the solver next looks at it. So where a wall has just given it this change of
    /// velocity, it pays at once for the height that it will gain by that. `surface` is the wall's velocity.
    pub(super) fn pay_for_climb(&mut self, index: usize, change: DVec2, surface: DVec2) {
        let gravity = self.step.field(self.balls, index).forces.gravity;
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
    pub fn land(&mut self) {
        let step = self.step;
        self.scratch.now = 0.0;
        self.unpark(step.seconds, Due::NEVER);
        if step.only_falls {
            for at in 0..self.scratch.rides.len() {
                let index = self.scratch.rides[at].0;
                if self.balls.bodies[index].motion == Motion::Riding {
                    self.land_on_curve(index);
                }
            }
        } else {
            (0..self.balls.len()).for_each(|index| self.land_on_curve(index));
        }
        let is_last = step.later == 0.0;
        for body in &mut self.balls.bodies {
            body.fall(step.forces.gravity, step.seconds);
            // Adding zero clears the sign of a zero, which would otherwise show in a state's hash.
            body.velocity += 0.0;
            *body = Body { clock: 0.0, futile_hits: 0, losses: 0, legs: 0, jams: 0, ..*body };
            if is_last && body.motion != Motion::Asleep {
                body.slack = 0.0;
                body.buried = false;
                body.motion = select_unpredictable(body.motion == Motion::Held, Motion::Free, body.motion);
            }
        }
        if is_last {
            self.holds.release_all(self.balls, step.period);
        }
    }

    #[inline]
    fn land_on_curve(&mut self, index: usize) {
        let motion = self.balls.bodies[index].motion;
        let only_coasts =
            motion == Motion::Asleep || motion == Motion::Held && self.step.field(self.balls, index).forces.drag == 0.0;
        if !only_coasts {
            self.follow_curve(index, self.step.seconds);
            self.balls.bodies[index].clock = self.step.seconds;
        }
        if motion == Motion::Free {
            self.stop_if_spent(index);
        }
    }

    /// Drag alone never quite stops a ball, so it is stopped once the way that it has left is only rounding.
    #[inline]
    fn stop_if_spent(&mut self, index: usize) {
        let Forces { gravity, drag } = self.step.field(self.balls, index).forces;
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
