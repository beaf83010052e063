//! Looking ahead: what a ball would meet on its next leg.

use super::event::{Event, EventKind};
use super::sketch::Sketch;
use super::{Flight, keep_latest};
use crate::physics::ballistic::{Forces, Kinematics};
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::{Bounds, Touch};
use crate::physics::path::Path;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::ROUNDING;
use crate::physics::walls::Walls;

/// Legs without a hit after which a ball's legs grow fourfold, so open space costs a logarithm.
const LEGS_A_LEVEL: u8 = 4;
/// A level must leave a ball this many radii of room, its own width included.
const LEAST_ROOM: f64 = 2.3;
/// With more pieces than this, legs are kept to a few wall spacings, so each meets only a few.
const MANY_PIECES: usize = 64;

impl Flight<'_> {
    /// Queues the wall that the ball meets on the leg that starts `now`, files that leg in the grid,
    /// and notes the balls near it for [`Self::plan_pairs`].
    #[inline(never)]
    pub(super) fn plan(&mut self, index: usize, now: f64) {
        if let Some((bounds, level)) = self.plan_walls(index, now) {
            self.budget.spent += self.grid.enter(index, bounds, level, usize::MAX, &mut self.scratch.found);
        }
    }

    /// The same as far as the grid. Returns the leg's box and its level there, if the ball meets others.
    #[inline(never)]
    pub(super) fn plan_walls(&mut self, index: usize, now: f64) -> Option<(Bounds, usize)> {
        let carried = self.balls.bodies[index].clock > now;
        if carried {
            return None;
        }
        let Body { motion, legs, .. } = self.balls.bodies[index];
        if self.step.is_varied && legs == 0 {
            self.begin_course(index);
        }
        if motion == Motion::Riding && legs == 0 {
            self.begin_ride(index);
        }
        self.sketch(index);
        let is_falling = motion == Motion::Free && self.step.forced;
        if motion == Motion::Riding || is_falling && self.step.is_varied {
            self.plan_leg(index, now, |flight| flight.path(index), self.step.is_varied)
        } else if is_falling {
            self.plan_leg(index, now, |flight| Path::flying(&flight.balls.bodies[index], flight.step.forces), false)
        } else {
            self.plan_leg(index, now, |flight| Path::flying(&flight.balls.bodies[index], Forces::NONE), false)
        }
    }

    /// Tells the sieve of the ball's path.
    #[inline(always)]
    fn sketch(&mut self, index: usize) {
        let mut body = self.balls.bodies[index];
        let mut stray = 0.0;
        if body.motion == Motion::Riding {
            let path = self.path(index);
            let Kinematics { position, velocity, acceleration } = path.at(body.clock);
            body = Body { position, velocity, ..body };
            stray = acceleration.length() + path.sway();
        } else if body.motion == Motion::Free && self.step.is_varied {
            let Forces { gravity, drag } = self.forces(index);
            let top_speed = body.velocity.length() + gravity.length() * self.step.seconds;
            stray = gravity.distance(self.step.forces.gravity) + drag * top_speed;
        }
        self.scratch.sieve.keep(index, Sketch::new(&body, stray), body.clock);
    }

    /// It is compiled for each kind of path, so that a plain one pays nothing for the others.
    #[inline(always)]
    fn plan_leg(
        &mut self,
        index: usize,
        now: f64,
        path: impl for<'a> Fn(&'a Self) -> Path<'a>,
        is_varied: bool,
    ) -> Option<(Bounds, usize)> {
        let passage = if self.balls.bodies[index].passing { self.check_passage(index) } else { None };
        let body = &self.balls.bodies[index];
        let path = path(self);
        let (level, room) = self.grid.level_for(LEAST_ROOM * body.radius, usize::from(body.legs / LEGS_A_LEVEL));
        let stride = (room - 2.0 * body.radius).min(self.stride_among_walls(body.legs));
        let start = path.at(now);
        let mut end = path.end(self.step.seconds);
        if is_varied {
            end = end.min(self.course_end(index)).max(now);
        }
        let mut next = (end < self.step.seconds).then_some(EventKind::Review);
        end = end.min(self.horizon(index)).max(now);
        let speed = path.top_speed(&start, end - now);
        if speed * (end - now) > stride && body.legs < u8::MAX {
            end = end.min(now + stride / speed);
            next = Some(EventKind::LegEnd);
        }
        if let Some(time) = passage.filter(|&time| time <= end) {
            end = time.max(now);
            next = Some(EventKind::Review);
        }
        let margin = body.radius + 4.0 * ROUNDING * (start.position.abs().max_element() + speed * self.step.seconds);
        let mut bounds = path.bounds(&start, end - now).grown(margin);
        let mut budget = *self.budget;
        if is_varied {
            let probe = Probe { path, radius: 0.0, end, step: self.step.seconds };
            if let Some(time) = self.crossing(index, &probe, bounds, &mut budget).filter(|&time| time <= end) {
                end = time.max(now);
                next = Some(EventKind::Review);
            }
        }
        let probe = Probe { path, radius: body.radius, end, step: self.step.seconds };
        if let Some((piece, touch)) = self.first_wall(index, &probe, bounds, &mut budget) {
            end = touch.t.max(now);
            bounds = path.bounds(&start, end - now).grown(margin);
            next = None;
            self.queue_wall(index, piece, touch, now);
        }
        *self.budget = budget;
        if let Some(kind) = next {
            self.scratch.queue.push(Event::new(end, kind, index, 0, [self.balls.bodies[index].stamp; 2]));
        }
        self.balls.bodies[index].meets_balls().then_some((bounds, level))
    }

    #[inline(always)]
    pub(super) fn queue_wall(&mut self, index: usize, piece: usize, touch: Touch, now: f64) {
        let t = touch.t.max(now);
        keep_latest(&mut self.scratch.touches, &mut self.balls.details[index].touch, index, Touch { t, ..touch });
        self.scratch.queue.push(Event::new(t, EventKind::Wall, index, piece, [self.balls.bodies[index].stamp; 2]));
    }

    #[inline(always)]
    pub(super) fn stride_among_walls(&self, legs: u8) -> f64 {
        let many = self.walls.pieces.len() > MANY_PIECES && self.walls.spacing > 0.0;
        if many { self.walls.spacing * (2u64 << (legs / 2).min(62)) as f64 } else { f64::INFINITY }
    }

    /// A ball in a heap can only be hit by a livelier one, which will find it, or by a wall.
    pub(super) fn plan_quiet(&mut self, index: usize) {
        let body = &self.balls.bodies[index];
        let bounds = Bounds::between(body.position, body.coasted(self.step.seconds)).grown(body.radius);
        if self.is_near_walls(body, bounds) {
            if let Some((bounds, level)) = self.plan_walls(index, 0.0) {
                self.grid.insert(index, bounds, level);
            }
        } else if body.meets_balls() {
            self.grid.insert(index, bounds, self.grid.level_for(bounds.size().max_element(), 0).0);
        }
    }

    /// Whether a wall may hit a ball that keeps within `bounds`. Only one that moves can hit a sleeper.
    pub(super) fn is_near_walls(&self, body: &Body, bounds: Bounds) -> bool {
        let near = if body.motion == Motion::Asleep { Walls::any_mobile_near } else { Walls::any_near };
        near(self.walls, &bounds.into(), 1) != 0
    }
}
