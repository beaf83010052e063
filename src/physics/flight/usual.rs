//! The usual ball, which needs only one short leg for the rest of the step. Such balls are
//! planned four at a time.

use super::sketch::Sketch;
use super::{Flight, FlightScratch};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{ALL_FOUR, Outlines, Which, ones};
use crate::physics::geometry::Bounds;
use crate::physics::step::Step;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::SENSOR_MARGIN;
use bevy::math::DVec2;
use std::array::from_fn;
use wide::f32x4;

impl Flight<'_> {
    /// Around how far gravity takes a ball in the step. It has no bounds where no ball is usual: where forces
    /// vary, or a leg that fits the grid could meet very many pieces.
    pub(super) fn fall(&self) -> Outlines {
        let Step { forces, seconds, is_varied, .. } = self.step;
        let any_is_usual = !is_varied && self.grid.finest_room() <= self.stride_among_walls(0);
        let fall = Bounds::between(DVec2::ZERO, forces.gravity * forces.lapse(seconds).fall);
        fall.grown(if any_is_usual { 0.0 } else { f64::INFINITY }).into()
    }

    /// Plans again for a ball that has just met a wall, or two that have met each other.
    #[inline(always)]
    pub(super) fn replan<const COUNT: usize>(&mut self, balls: [usize; COUNT], now: f64) {
        let mut sketches = [Sketch::default(); 4];
        let mut plain = 0;
        for (lane, ball) in balls.into_iter().enumerate() {
            self.grid.remove(ball);
            let body = &self.balls.bodies[ball];
            sketches[lane] = Sketch::new(body, 0.0);
            plain |= Which::from(is_plain(body) && body.clock == now && body.legs == 0) << lane;
        }
        let (outlines, solid) = outline(&sketches, f32x4::splat((self.step.seconds - now) as f32), &self.scratch.fall);
        let (spots, placed) = self.grid.spots(outlines);
        let usual = plain & solid & placed;
        if usual != ALL_FOUR >> (4 - COUNT) {
            for ball in balls {
                self.plan(ball, now);
            }
            return;
        }
        for (lane, ball) in balls.into_iter().enumerate() {
            self.budget.spent += self.grid.find_at(spots.get(lane, ball), usize::MAX, &mut self.scratch.found);
        }
        for (lane, ball) in balls.into_iter().enumerate() {
            self.grid.insert_at(spots.get(lane, ball));
            self.scratch.sieve.keep(ball, sketches[lane], now);
        }
        // They have not found each other, so the sieve often has nothing to do.
        if let [a, b] = balls[..] {
            self.plan_touching(a, b, now);
        }
        // A lone ball has just left a wall.
        let near_walls = if COUNT == 1 { usual } else { self.walls.any_near(&outlines, usual) };
        for lane in ones(near_walls) {
            self.look_for_wall(balls[lane], outlines.lane(lane), now);
        }
    }

    /// Queues the wall that a usual ball meets, if any. `bounds` is around the rest of its step.
    #[inline(never)]
    pub(super) fn look_for_wall(&mut self, index: usize, bounds: Bounds, now: f64) {
        let radius = self.balls.bodies[index].radius;
        let probe = Probe { path: self.path(index), radius, end: self.horizon(index), step: self.step.seconds };
        let mut budget = *self.budget;
        let first = self.first_wall(index, &probe, bounds, &mut budget);
        *self.budget = budget;
        if let Some((piece, touch)) = first {
            self.queue_wall(index, piece, touch, now);
        }
    }

    /// Gives the run the outlines of these balls' steps, and returns those that are not points.
    #[inline(never)]
    pub(super) fn outline_run(&mut self, first: usize, wanted: u64) -> u64 {
        let FlightScratch { sieve, run, fall, .. } = self.scratch;
        let seconds = f32x4::splat(self.step.seconds as f32);
        let (fours, _) = sieve.sketches_from(first).as_chunks();
        run.begin(first, wanted, |four| outline(&fours[four], seconds, fall))
    }
}

/// Around four balls for these seconds. Also says which are not points.
#[inline(always)]
fn outline(sketches: &[Sketch; 4], seconds: f32x4, fall: &Outlines) -> (Outlines, Which) {
    let [x, y, vx, vy] = f32x4::transpose(from_fn(|lane| sketches[lane].motion));
    let [radii, ..] = f32x4::transpose(from_fn(|lane| sketches[lane].traits));
    let discs = Outlines::around([x, y], radii * (1.0 + SENSOR_MARGIN as f32));
    (discs.along([vx * seconds, vy * seconds]).spread(fall), radii.simd_gt(f32x4::ZERO).to_bitmask())
}

/// Whether nothing about the ball itself keeps it from being usual.
#[inline(always)]
pub fn is_plain(body: &Body) -> bool {
    body.motion != Motion::Riding && !body.buried && !body.passing
}
