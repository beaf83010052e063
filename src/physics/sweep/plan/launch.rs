//! The start of a sweep, where every ball plans its first leg.
//!
//! A ball in a heap is *quiet* if it is too slow to hit any other quiet ball. Quiet balls enter the grid first, and
//! look for no neighbours. The others are *lively*, and find the quiet ones as they enter.

use super::Planner;
use super::coarse_path::CoarsePath;
use super::fast_path::is_plain;
use super::leg::is_near_walls;
use crate::physics::broad_phase::{BATCH_SIZE, PAIR_BATCH, lowest, ones, which};
use crate::physics::state::{Body, Motion, grid_sizing};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::SKIN;
use prefetch_index::prefetch_index;

/// Share of its slop that a quiet ball's speed may reach. It is under a half, so two such balls cannot close faster
/// than their slop, even head-on.
const QUIET_SHARE: f64 = 0.4;
/// Balls whose slop is looked at, to choose a quiet speed.
const SAMPLES: usize = 64;

impl Planner {
    /// Forgets the last sweep, and plans for the balls that cannot hit each other.
    pub fn begin(&mut self, state: &mut SweepState) {
        self.touches.clear();
        self.lively.clear();
        self.grid.reset(state.balls.len(), state.interval.is_exhaustive(), || {
            grid_sizing(&state.balls.bodies, state.interval.seconds)
        });
        let blur = SKIN * self.grid.origin().abs().element_sum();
        self.filter.reset(state.interval.forces, state.interval.seconds, blur);
        self.filter.make_room(state.balls.len());
        self.fall = self.fall_box(state, blur);
        self.quiet_speed = quiet_speed(state);
        let has_heaps = state.balls.asleep > 0 || self.quiet_speed > 0.0;
        if has_heaps && !state.interval.is_exhaustive() {
            self.launch_quiet(state);
        }
    }

    /// Balls that cannot hit each other go first and look for no other, so a heap costs few tests.
    #[inline(never)]
    pub fn launch_quiet(&mut self, state: &mut SweepState) {
        for first in (0..state.balls.len()).step_by(BATCH_SIZE) {
            let all = self.load_batch(state, first);
            let quiet = self.quiet_of_batch(state, first);
            self.lively.push(all.only(!quiet));
            for at in ones(self.plan_fast_balls(state, first, all.only(quiet))) {
                self.plan_quiet(state, first + at);
            }
            self.grid.insert_batch(&mut self.batch);
            state.budget.spent += u64::from(quiet.count_ones());
        }
    }

    /// Plans for the other balls from `first` on, as far as the budget allows. Returns the next ball, if any is left.
    #[inline(never)]
    pub fn launch(&mut self, state: &mut SweepState, first: usize) -> Option<usize> {
        for next in (first..state.balls.len()).step_by(BATCH_SIZE) {
            if next > first && state.budget.is_spent() {
                return Some(next);
            }
            self.launch_batch(state, next);
        }
        self.plan_pairs(state, 0.0);
        None
    }

    /// Plans the lively balls of a batch. Those on the fast path enter the grid together.
    #[inline(always)]
    fn launch_batch(&mut self, state: &mut SweepState, first: usize) {
        let lively = self.lively.get(first / BATCH_SIZE).copied().unwrap_or_else(|| self.load_batch(state, first));
        for at in ones(self.plan_fast_balls(state, first, lively)) {
            self.plan(state, first + at, 0.0);
            self.plan_full_batch(state, 0.0);
        }
        state.budget.spent += self.batch.len() as u64;
        loop {
            self.grid.enter_batch(&mut self.batch, &mut self.found);
            self.plan_full_batch(state, 0.0);
            let Some(crowded) = self.batch.pop() else { break };
            state.budget.spent += self.grid.enter_at(crowded, usize::MAX, &mut self.found);
        }
    }

    /// Gives the filter a batch's coarse paths, which are true for the plain balls.
    #[inline(never)]
    fn load_batch(&mut self, state: &mut SweepState, first: usize) -> BallMask {
        let bodies = batch_of(&state.balls.bodies, first);
        let all = lowest(bodies.len());
        let mut plain = all;
        let origin = self.grid.origin();
        for (at, (body, coarse_path)) in bodies.iter().zip(self.filter.coarse_paths_from(first)).enumerate() {
            // The next batch's ball. A prefetch past the end is harmless.
            prefetch_index(std::slice::from_ref(body), BATCH_SIZE);
            *coarse_path = CoarsePath::new(body, origin, 0.0);
            if !is_plain(body) {
                std::hint::cold_path();
                plain ^= 1 << at;
            }
        }
        if state.interval.is_varied {
            for at in ones(all & !plain) {
                if let Some(coarse_path) = self.varied_path(state, first + at) {
                    self.filter.coarse_paths_from(first)[at] = coarse_path;
                    plain |= 1 << at;
                }
            }
        }
        BallMask { all, plain }
    }

    #[inline(never)]
    fn quiet_of_batch(&self, state: &SweepState, first: usize) -> u64 {
        let speed = self.quiet_speed;
        let least_slop = (speed / QUIET_SHARE) as f32;
        let is_quiet = |body: &Body| {
            let is_slow = (body.motion == Motion::Constrained) & (body.velocity.length_squared() < speed * speed);
            ((body.motion == Motion::Asleep) | is_slow) & (body.slop >= least_slop)
        };
        which(batch_of(&state.balls.bodies, first), is_quiet)
    }

    /// Plans those of these balls that can take the fast path, which then wait to enter the grid. Returns a bit for
    /// each ball that cannot.
    #[inline(always)]
    fn plan_fast_balls(&mut self, state: &mut SweepState, first: usize, BallMask { all, plain }: BallMask) -> u64 {
        if plain == 0 {
            return all;
        }
        let origin = self.grid.origin();
        let mut solid = self.bound_batch(state, first, plain);
        if !state.zones.all.is_empty() {
            solid &= !self.batch.which(solid, origin, |boxes, asked| state.zones.any_edge_near(boxes, asked));
        }
        let fast = self.batch.place(solid, &self.grid);
        for at in ones(state.walls.any_near_batch(&self.batch, origin, fast)) {
            let bounds = self.batch.address(at).bounds().shifted(origin);
            let body = &state.balls.bodies[first + at];
            if body.motion != Motion::Asleep || is_near_walls(state, body, bounds) {
                self.look_for_wall(state, first + at, bounds, 0.0);
            }
        }
        all & !fast
    }

    #[inline(always)]
    pub fn plan_full_batch(&mut self, state: &mut SweepState, now: f64) {
        if self.found.len() >= PAIR_BATCH {
            self.plan_pairs(state, now);
        }
    }
}

/// The speed below which a ball counts as quiet. Any speed gives the same results, and this one covers most of the
/// constrained balls.
fn quiet_speed(state: &SweepState) -> f64 {
    if state.solved.is_empty() {
        return 0.0;
    }
    let sample = state.balls.bodies.iter().step_by(state.balls.len().div_ceil(SAMPLES));
    let slops = sample.map(|body| body.slop).filter(|&slop| slop > 0.0);
    QUIET_SHARE * f64::from(slops.reduce(f32::min).unwrap_or(0.0))
}

/// A bit for each of some balls of a batch, and for each of those that [`is_plain`].
#[derive(Clone, Copy)]
pub struct BallMask {
    all: u64,
    plain: u64,
}

impl BallMask {
    fn only(self, these: u64) -> Self {
        Self { all: self.all & these, plain: self.plain & these }
    }
}

fn batch_of(bodies: &[Body], first: usize) -> &[Body] {
    &bodies[first..bodies.len().min(first + BATCH_SIZE)]
}
