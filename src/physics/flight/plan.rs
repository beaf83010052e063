//! Looking ahead: what a ball would meet on its next leg.

use super::event::{Event, Kind};
use super::open::OpenSpace;
use super::sieve::sieve;
use super::{Flight, pair};
use crate::physics::ball::{Balls, Motion};
use crate::physics::budget::{Budget, Overload};
use crate::physics::geometry::{Bounds, Line, Touch};
use crate::physics::piece::Probe;
use crate::physics::tolerance::{ROUNDING, TOUCHING};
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
        let overload = self.budget.overload();
        let riding = self.balls.bodies[index].clock > now;
        if riding || overload == Overload::BallsWaited && self.ride_container(index, now) {
            return;
        }
        let passage = if self.balls.bodies[index].passing { self.check_passage(index) } else { None };
        let body = &self.balls.bodies[index];
        let meets_balls = body.radius > 0.0 && overload == Overload::None;
        let (level, room) = self.grid.level_for(LEAST_ROOM * body.radius, usize::from(body.legs / LEGS_A_LEVEL));
        let stride = (room - 2.0 * body.radius).min(self.stride_among_walls(body.legs));
        let speed = body.velocity.abs().max_element();
        let mut end = self.step.seconds;
        let mut next = None;
        if speed * (end - now) > stride && body.legs < u8::MAX {
            end = end.min(now + stride / speed);
            next = Some((Kind::LegEnd, 0));
        }
        if let Some(time) = passage.filter(|&time| time <= end) {
            (end, next) = (time.max(now), Some((Kind::Passage, 0)));
        }
        let start = body.at(now);
        let leg = |end| {
            let margin = body.radius + 4.0 * ROUNDING * (start.abs().max_element() + speed * self.step.seconds);
            Bounds::between(start, body.at(end)).grown(margin)
        };
        let mut bounds = leg(end);
        if self.walls.any_near(bounds)
            && let Some((piece, touch)) =
                first_wall(self.balls, self.walls, index, self.probe(index, end), bounds, self.budget)
        {
            end = touch.t.max(now);
            bounds = leg(end);
            next = Some((Kind::Wall, self.scratch.touches.len()));
            self.scratch.touches.push((piece, Touch { t: end, ..touch }));
        }
        if let Some((kind, other)) = next {
            self.scratch.queue.push(Event::new(end, kind, index, other, [body.stamp; 2]));
        }
        if meets_balls {
            self.budget.spent += self.grid.enter(index, bounds, level, usize::MAX, &mut self.scratch.found);
        }
    }

    /// Plans again for a ball that may be in the grid.
    #[inline(never)]
    pub(super) fn replan(&mut self, index: usize, now: f64) {
        self.grid.remove(index);
        let body = &self.balls.bodies[index];
        if body.clock == now
            && body.legs == 0
            && self.budget.overload() == Overload::None
            && let Some(bounds) = self.scratch.open.leg(body)
        {
            self.budget.spent += self.grid.enter(index, bounds, 0, usize::MAX, &mut self.scratch.found);
        } else {
            self.plan(index, now);
        }
    }

    /// Where [`Self::plan`] would queue nothing for a first leg, and file it in the finest level.
    pub(super) fn open_space(&self) -> OpenSpace {
        let room = self.grid.finest_room();
        OpenSpace::new(
            self.walls.clearing(),
            room.min(self.stride_among_walls(0)),
            room / LEAST_ROOM,
            self.step.seconds,
        )
    }

    #[inline(always)]
    fn stride_among_walls(&self, legs: u8) -> f64 {
        let many = self.walls.pieces.len() > MANY_PIECES && self.walls.spacing > 0.0;
        if many { self.walls.spacing * (2u64 << (legs / 2).min(62)) as f64 } else { f64::INFINITY }
    }

    /// Queues the hits among the pairs that planning has found.
    pub(super) fn plan_pairs(&mut self, now: f64) {
        let (bodies, details, seconds) = (&self.balls.bodies[..], &self.balls.details, self.step.seconds);
        let found = &mut self.scratch.found;
        self.budget.spent += found.len() as u64;
        let overlap = |[a, b]: [u32; 2]| {
            self.balls.unsettled |= details[a as usize].layers.meet(details[b as usize].layers);
        };
        let passed = sieve(bodies, found, seconds, overlap);
        for &[a, b] in &found[..passed] {
            let (ball, other) = (a.min(b) as usize, a.max(b) as usize);
            let (first, second) = (&bodies[ball], &bodies[other]);
            if let Some(time) = pair::foresee(first, second, seconds).filter(|&time| time <= seconds) {
                let time = if time > now { time } else { now };
                self.scratch.queue.push(Event::new(time, Kind::Pair, ball, other, [first.stamp, second.stamp]));
            }
        }
        found.clear();
    }

    /// A ball in a heap can only be hit by a livelier one, which will find it, or by a wall.
    #[inline(always)]
    pub(super) fn plan_quiet(&mut self, index: usize) {
        let body = &self.balls.bodies[index];
        let bounds = Bounds::between(body.position, body.at(self.step.seconds)).grown(body.radius);
        let near_wall = if body.motion == Motion::Asleep {
            self.walls.any_mobile_near(bounds)
        } else {
            self.walls.any_near(bounds)
        };
        if near_wall {
            let first = self.scratch.found.len();
            self.replan(index, 0.0);
            self.scratch.found.truncate(first);
        } else if body.radius > 0.0 {
            self.grid.insert(index, bounds, self.grid.level_for(bounds.size().max_element(), 0).0);
        }
    }

    /// The ball's flight since its last change of course. Starting there, and not at the leg's
    /// start, makes every prediction independent of how the path was cut into legs.
    #[inline]
    pub(super) fn probe(&self, index: usize, end: f64) -> Probe {
        let body = &self.balls.bodies[index];
        let path = Line { anchor: body.position, direction: body.velocity };
        Probe { path, radius: body.radius, start: body.clock, end, step: self.step.seconds }
    }

    /// Forgets the walls that the ball is clear of, and says when to look at the others again.
    #[cold]
    fn check_passage(&mut self, index: usize) -> Option<f64> {
        let (body, walls) = (self.balls.bodies[index], &*self.walls);
        let passing = self.balls.passing.get_mut(&index)?;
        let mut again = None::<f64>;
        passing.retain(|passing| {
            let mut within = false;
            let range = body.radius * (1.0 + 2.0 * TOUCHING);
            walls.near(Bounds::around(body.position, range), |number| {
                let piece = &walls.pieces[number];
                self.budget.spent += 1;
                let size = piece.size(body.radius);
                let touches = |distance| distance <= piece.reach(body.radius) + TOUCHING * size;
                if piece.wall as usize == passing.wall
                    && piece.curve_at(body.clock).nearest(body.position).is_some_and(|near| touches(near.distance))
                {
                    within = true;
                    let wait = (size + piece.half_width) / (body.velocity.length() + piece.top_speed());
                    let time = (body.clock + wait).max(body.clock.next_up());
                    again = if passing.crushed { again } else { Some(again.map_or(time, |again| again.min(time))) };
                }
            });
            let wall = walls.get(passing.wall);
            wall.is_some_and(|wall| within || passing.crushed && wall.after(body.clock).encloses(body.position))
        });
        if passing.is_empty() {
            self.balls.passing.remove(&index);
            self.balls.bodies[index].passing = false;
        }
        again.filter(|_| self.budget.overload() < Overload::BallsWaited)
    }
}

/// The first piece that a ball touches before the probe's end.
#[inline(never)]
fn first_wall(
    balls: &Balls,
    walls: &Walls,
    index: usize,
    probe: Probe,
    bounds: Bounds,
    budget: &mut Budget,
) -> Option<(usize, Touch)> {
    walls.first_touch(bounds, |piece| {
        budget.spent += 1;
        let touch = piece.sweep(&probe, budget).filter(|touch| touch.t <= probe.end);
        touch.filter(|_| balls.meets(index, piece.wall, piece.layers) && walls.get(piece.wall as usize).is_some())
    })
}
