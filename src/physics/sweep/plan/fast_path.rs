//! The planner's fast path. It is for the common ball, whose whole remaining move is one short leg that fits the finest
//! level of the grid, under steady forces and away from the edges of zones. Such balls are planned four at a time, and
//! get the same events as [`Planner::plan`] would give them.

use super::Planner;
use super::coarse_path::CoarsePath;
use super::leg::longest_leg_among_walls;
use super::pair::plan_touching;
use super::wall::first_wall;
use crate::physics::broad_phase::{ALL_FOUR, LaneMask, WideAabb, ones};
use crate::physics::geometry::Bounds;
use crate::physics::state::{Body, Flags, Interval, Motion};
use crate::physics::sweep::state::SweepState;
use crate::physics::time_of_impact::SweptBall;
use crate::physics::tolerance::SENSOR_MARGIN;
use bevy::math::DVec2;
use std::array::from_fn;
use wide::f32x4;

/// The flags that make no difference to the fast path.
const HARMLESS: Flags = Flags::PLACED.union(Flags::SENSOR);

impl Planner {
    /// A box around the distance that gravity moves a ball in this interval. It is infinite, which turns the fast path
    /// off, if one leg could meet very many colliders.
    pub fn fall_box(&self, state: &SweepState, blur: f64) -> WideAabb {
        let Interval { forces, seconds, .. } = state.interval;
        let any_is_fast = self.grid.finest_room() <= longest_leg_among_walls(state, 0);
        let fall = Bounds::between(DVec2::ZERO, forces.gravity * (seconds * seconds / 2.0));
        fall.grown(if any_is_fast { blur } else { f64::INFINITY }).into()
    }

    /// The coarse path of a ball that has just changed course and is not [plain](is_plain), if it may still take the
    /// fast path. It may if its only oddity is its forces, and those stay steady.
    #[inline(always)]
    pub fn varied_path(&self, state: &mut SweepState, index: usize) -> Option<CoarsePath> {
        let body = &state.balls.bodies[index];
        if body.motion == Motion::Rolling || body.flags - HARMLESS != Flags::VARIED {
            return None;
        }
        state.begin_span(index);
        let is_steady = state.span_end(index) >= state.interval.seconds;
        if is_steady {
            Some(CoarsePath::new(&state.balls.bodies[index], self.grid.origin(), state.stray(index)))
        } else {
            None
        }
    }

    /// Plans again for a ball that has just met a wall, or two that have met each other.
    #[inline(always)]
    pub fn replan<const COUNT: usize>(&mut self, state: &mut SweepState, balls: [usize; COUNT], now: f64) {
        if state.interval.is_varied {
            self.replan_varied(state, balls, now);
        } else {
            self.replan_with(state, balls, now, false);
        }
    }

    #[inline(never)]
    fn replan_varied<const COUNT: usize>(&mut self, state: &mut SweepState, balls: [usize; COUNT], now: f64) {
        self.replan_with(state, balls, now, true);
    }

    /// It is compiled twice, so that a world with no varied ball pays nothing for them.
    #[inline(always)]
    fn replan_with<const COUNT: usize>(
        &mut self,
        state: &mut SweepState,
        balls: [usize; COUNT],
        now: f64,
        is_varied: bool,
    ) {
        let mut coarse_paths = [CoarsePath::default(); 4];
        let mut plain = 0;
        let origin = self.grid.origin();
        for (lane, ball) in balls.into_iter().enumerate() {
            self.grid.remove(ball);
            let body = &state.balls.bodies[ball];
            let is_fresh = body.clock == now && body.legs == 0;
            coarse_paths[lane] = CoarsePath::new(body, origin, 0.0);
            plain |= LaneMask::from(is_fresh && is_plain(body)) << lane;
            if is_varied
                && is_fresh
                && let Some(coarse_path) = self.varied_path(state, ball)
            {
                coarse_paths[lane] = coarse_path;
                plain |= 1 << lane;
            }
        }
        let (boxes, solid) = boxes_of(&coarse_paths, f32x4::splat((state.interval.seconds - now) as f32), &self.fall);
        let (addresses, placed) = self.grid.addresses(boxes);
        let in_world = boxes.shifted(origin);
        let near_zones =
            if !is_varied || state.zones.all.is_empty() { 0 } else { state.zones.any_edge_near(&in_world, plain) };
        let fast = plain & solid & placed & !near_zones;
        if fast != ALL_FOUR >> (4 - COUNT) {
            for ball in balls {
                self.plan(state, ball, now);
            }
            return;
        }
        for (lane, ball) in balls.into_iter().enumerate() {
            state.budget.spent += self.grid.find_at(addresses.get(lane, ball), usize::MAX, &mut self.found);
        }
        for (lane, ball) in balls.into_iter().enumerate() {
            self.grid.insert_at(addresses.get(lane, ball));
            self.filter.keep(ball, coarse_paths[lane], now);
        }
        // They have not found each other, so the filter often has nothing to do.
        if let [a, b] = balls[..] {
            plan_touching(state, a, b, now);
        }
        // A lone ball has just left a wall.
        let near_walls = if COUNT == 1 { fast } else { state.walls.any_near(&in_world, fast) };
        for lane in ones(near_walls) {
            self.look_for_wall(state, balls[lane], boxes.lane(lane).shifted(origin), now);
        }
    }

    /// Queues the wall that a ball on the fast path meets, if any. `bounds` is around the rest of its interval.
    #[inline(never)]
    pub fn look_for_wall(&mut self, state: &mut SweepState, index: usize, bounds: Bounds, now: f64) {
        let radius = state.balls.bodies[index].radius;
        let swept =
            SweptBall { path: state.path(index), radius, end: state.horizon(index), duration: state.interval.seconds };
        let mut budget = *state.budget;
        let first = first_wall(state, index, &swept, bounds, &mut budget);
        *state.budget = budget;
        if let Some((collider, touch)) = first {
            self.queue_wall(state, index, collider, touch, now);
        }
    }

    /// Gives the batch the boxes of these balls' intervals, and returns those that are not points.
    #[inline(never)]
    pub fn bound_batch(&mut self, state: &mut SweepState, first: usize, wanted: u64) -> u64 {
        let Self { filter, batch, fall, .. } = self;
        let seconds = f32x4::splat(state.interval.seconds as f32);
        let (fours, _) = filter.coarse_paths_from(first).as_chunks();
        batch.begin(first, wanted, |four| boxes_of(&fours[four], seconds, fall))
    }
}

/// The boxes that four balls sweep out in these seconds, and the lanes whose balls are not points.
#[inline(always)]
fn boxes_of(coarse_paths: &[CoarsePath; 4], seconds: f32x4, fall: &WideAabb) -> (WideAabb, LaneMask) {
    let [x, y, vx, vy] = f32x4::transpose(from_fn(|lane| coarse_paths[lane].motion));
    let [radii, _, _, strays] = f32x4::transpose(from_fn(|lane| coarse_paths[lane].traits));
    let reach = radii * (1.0 + SENSOR_MARGIN as f32) + strays * (seconds * seconds * 0.5);
    let discs = WideAabb::around([x, y], reach);
    (discs.along([vx * seconds, vy * seconds]).spread(fall), radii.simd_gt(f32x4::ZERO).to_bitmask())
}

/// Whether the ball's own state allows it to take the fast path, with no further look.
#[inline(always)]
pub fn is_plain(body: &Body) -> bool {
    body.motion != Motion::Rolling && HARMLESS.contains(body.flags)
}
