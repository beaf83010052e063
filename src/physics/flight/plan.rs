//! Looking ahead: what a ball would meet on its next leg.

use super::event::{Event, Kind};
use super::open::OpenSpace;
use super::sieve::sieve;
use super::{Flight, foresee};
use crate::physics::ball::{Body, Motion};
use crate::physics::ballistic::Forces;
use crate::physics::budget::{Budget, Overload};
use crate::physics::geometry::{Bounds, Touch};
use crate::physics::path::Path;
use crate::physics::piece::Piece;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{ELASTIC_TOUCHING, ROUNDING, TOUCHING};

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
        let carried = self.balls.bodies[index].clock > now;
        if carried || overload == Overload::BallsWaited && self.park_in_container(index, now) {
            return;
        }
        let Body { motion, legs, .. } = self.balls.bodies[index];
        if motion == Motion::Riding && legs == 0 {
            self.begin_ride(index);
        }
        if motion == Motion::Riding || motion == Motion::Free && self.step.forced {
            self.plan_leg::<true>(index, now, overload);
        } else {
            self.plan_leg::<false>(index, now, overload);
        }
    }

    /// It is compiled twice, so that a straight path pays nothing for the curved ones.
    #[inline(always)]
    fn plan_leg<const CURVED: bool>(&mut self, index: usize, now: f64, overload: Overload) {
        let passage = if self.balls.bodies[index].passing { self.check_passage(index) } else { None };
        let body = &self.balls.bodies[index];
        let path = if CURVED { self.path(index) } else { Path::flying(body, Forces::NONE) };
        let (level, room) = self.grid.level_for(LEAST_ROOM * body.radius, usize::from(body.legs / LEGS_A_LEVEL));
        let stride = (room - 2.0 * body.radius).min(self.stride_among_walls(body.legs));
        let start = path.at(now);
        let mut end = path.end(self.step.seconds);
        let mut next = (end < self.step.seconds).then_some((Kind::Review, 0));
        let speed = path.top_speed(&start, end - now);
        if speed * (end - now) > stride && body.legs < u8::MAX {
            end = end.min(now + stride / speed);
            next = Some((Kind::LegEnd, 0));
        }
        if let Some(time) = passage.filter(|&time| time <= end) {
            end = time.max(now);
            next = Some((Kind::Review, 0));
        }
        let margin = body.radius + 4.0 * ROUNDING * (start.position.abs().max_element() + speed * self.step.seconds);
        let mut bounds = path.bounds(&start, end - now).grown(margin);
        let mut budget = *self.budget;
        if (self.walls.has_sensors || self.walls.any_near(bounds))
            && let Some((piece, touch)) = self.first_wall(
                index,
                &Probe { path, radius: body.radius, end, step: self.step.seconds },
                bounds,
                &mut budget,
            )
        {
            end = touch.t.max(now);
            bounds = path.bounds(&start, end - now).grown(margin);
            next = Some((Kind::Wall, self.scratch.touches.len()));
            self.scratch.touches.push((piece, Touch { t: end, ..touch }));
        }
        *self.budget = budget;
        if let Some((kind, other)) = next {
            self.scratch.queue.push(Event::new(end, kind, index, other, [body.stamp; 2]));
        }
        if body.radius > 0.0 && overload == Overload::None {
            self.budget.spent += self.grid.enter(index, bounds, level, usize::MAX, &mut self.scratch.found);
        }
    }

    /// The first piece that a ball touches before the probe's end.
    #[inline(never)]
    fn first_wall(&self, index: usize, probe: &Probe, bounds: Bounds, budget: &mut Budget) -> Option<(usize, Touch)> {
        let riding = self.balls.bodies[index].motion == Motion::Riding;
        let ridden = riding.then(|| self.balls.details[index].support.piece as usize);
        let first = self.walls.first_touch(bounds, |number, piece| {
            if ridden == Some(number) {
                return None;
            }
            budget.spent += 1;
            let touch = probe.sweep(piece, budget).filter(|touch| touch.t <= probe.end);
            touch.filter(|_| self.stands_in_way(piece, index))
        });
        if self.walls.has_sensors { self.sensor_before(first, index, probe, bounds, budget).or(first) } else { first }
    }

    /// A sensor that lies on a wall is reached only to within rounding, and a rolling ball only grazes
    /// it. So sensors are swept again with a slightly larger ball.
    #[inline(never)]
    fn sensor_before(
        &self,
        first: Option<(usize, Touch)>,
        index: usize,
        probe: &Probe,
        bounds: Bounds,
        budget: &mut Budget,
    ) -> Option<(usize, Touch)> {
        let end = first.map_or(probe.end, |(_, touch)| touch.t);
        let first_wall = first.map(|(number, _)| self.walls.pieces[number].wall);
        let size = if probe.radius > 0.0 { probe.radius } else { self.walls.span };
        self.walls.first_touch(bounds.grown(ELASTIC_TOUCHING * size), |_, piece| {
            let is_sensor = self.walls.solid(piece).is_none() && self.stands_in_way(piece, index);
            if !is_sensor || first_wall == Some(piece.wall) {
                return None;
            }
            let radius = probe.radius + ELASTIC_TOUCHING * piece.size(probe.radius);
            Probe { radius, end, ..*probe }.sweep(piece, budget).filter(|touch| touch.t <= end)
        })
    }

    #[inline]
    fn stands_in_way(&self, piece: &Piece, index: usize) -> bool {
        self.balls.meets(index, piece.wall, piece.layers) && self.walls.get(piece.wall as usize).is_some()
    }

    /// Plans again for a ball that may be in the grid.
    #[inline(never)]
    pub(super) fn replan(&mut self, index: usize, now: f64) {
        self.grid.remove(index);
        let body = &self.balls.bodies[index];
        if body.clock == now
            && body.legs == 0
            && body.motion != Motion::Riding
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
        OpenSpace::new(self.walls.clearing(), room.min(self.stride_among_walls(0)), room / LEAST_ROOM, &self.step)
    }

    #[inline(always)]
    fn stride_among_walls(&self, legs: u8) -> f64 {
        let many = self.walls.pieces.len() > MANY_PIECES && self.walls.spacing > 0.0;
        if many { self.walls.spacing * (2u64 << (legs / 2).min(62)) as f64 } else { f64::INFINITY }
    }

    /// Queues the hits among the pairs that planning has found.
    pub(super) fn plan_pairs(&mut self, now: f64) {
        self.budget.spent += self.scratch.found.len() as u64;
        if self.step.forced || !self.scratch.rides.is_empty() {
            self.plan_curved_pairs(now);
        }
        let (bodies, details, seconds) = (&self.balls.bodies[..], &self.balls.details, self.step.seconds);
        let found = &mut self.scratch.found;
        let overlap = |[a, b]: [u32; 2]| {
            self.balls.unsettled |= details[a as usize].layers.meet(details[b as usize].layers);
        };
        let passed = sieve(bodies, found, seconds, overlap);
        for &[a, b] in &found[..passed] {
            let (ball, other) = (a.min(b) as usize, a.max(b) as usize);
            let (first, second) = (&bodies[ball], &bodies[other]);
            let forces = if first.motion == Motion::Free { self.step.forces } else { Forces::NONE };
            if let Some(time) = foresee::in_line(first, second, &forces, seconds).filter(|&time| time <= seconds) {
                let time = if time > now { time } else { now };
                self.scratch.queue.push(Event::new(time, Kind::Pair, ball, other, [first.stamp, second.stamp]));
            }
        }
        found.clear();
    }

    /// Plans the pairs that the sieve cannot judge, and leaves it the others.
    #[inline(never)]
    fn plan_curved_pairs(&mut self, now: f64) {
        let mut found = std::mem::take(&mut self.scratch.found);
        found.retain(|&[a, b]| {
            let (ball, other) = (a.min(b) as usize, a.max(b) as usize);
            let (first, second) = (&self.balls.bodies[ball], &self.balls.bodies[other]);
            if self.are_in_line(first, second) {
                return true;
            }
            if self.are_left_to_heap(first, second) {
                return false;
            }
            let stamps = [first.stamp, second.stamp];
            let outlook = self.foresee(ball, other);
            self.budget.spent += outlook.work;
            self.balls.unsettled |= outlook.overlaps && self.meet(ball, other);
            if let Some(time) = outlook.hit.filter(|&time| time <= self.step.seconds) {
                self.scratch.queue.push(Event::new(time.max(now), Kind::Pair, ball, other, stamps));
            }
            false
        });
        self.scratch.found = found;
    }

    /// Whether their stored positions and velocities give their true motion relative to each other.
    #[inline(always)]
    fn are_in_line(&self, a: &Body, b: &Body) -> bool {
        let goes_straight = |body: &Body| match body.motion {
            Motion::Free => !self.step.forced,
            Motion::Riding => false,
            Motion::Held | Motion::Parked | Motion::Asleep => true,
        };
        let fall_together = a.motion == Motion::Free && b.motion == Motion::Free && a.clock == b.clock;
        fall_together || goes_straight(a) && goes_straight(b)
    }

    /// Whether they close so slowly that a whole step of falling would still leave that within their slack.
    #[inline(always)]
    fn are_left_to_heap(&self, a: &Body, b: &Body) -> bool {
        let spare = f64::from(a.slack.min(b.slack)) - self.step.kick;
        let start = a.clock.max(b.clock);
        let approach = (b.coasted(start) - a.coasted(start)).dot(a.velocity - b.velocity);
        let neither_rides = a.motion != Motion::Riding && b.motion != Motion::Riding;
        spare > 0.0 && neither_rides && approach < spare * (a.radius + b.radius)
    }

    /// A ball in a heap can only be hit by a livelier one, which will find it, or by a wall.
    #[inline(always)]
    pub(super) fn plan_quiet(&mut self, index: usize) {
        let body = &self.balls.bodies[index];
        let bounds = Bounds::between(body.position, body.coasted(self.step.seconds)).grown(body.radius);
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
