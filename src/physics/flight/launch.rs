//! The start of a step: every ball plans its first leg.

use super::sketch::Sketch;
use super::usual::is_plain;
use super::{Flight, FlightPhase};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{BATCH, RUN, lowest, ones, which};
use prefetch_index::prefetch_index;

/// Share of their slack at which two balls, even head-on, close more slowly than that slack.
const QUIET_SHARE: f64 = 0.4;
/// Balls whose slack is looked at, to choose a quiet speed.
const SAMPLES: usize = 64;

impl Flight<'_> {
    pub(super) fn begin(&mut self) -> FlightPhase {
        self.scratch.now = 0.0;
        self.scratch.standstill = Default::default();
        self.scratch.hits_before_clump = 0;
        self.scratch.handovers = 0;
        self.scratch.cramped_hits.clear();
        self.scratch.queue.reset(self.step.seconds, self.balls.len());
        self.scratch.touches.clear();
        self.scratch.rides.clear();
        self.scratch.courses.clear();
        self.scratch.lively.clear();
        self.scratch.sieve.reset(self.step.forces, self.step.seconds);
        self.make_room_for_balls();
        self.grid.reset(&self.balls.bodies, self.step.seconds, self.step.is_exhaustive());
        self.scratch.fall = self.fall();
        self.scratch.quiet_speed = self.quiet_speed();
        let has_heaps = self.balls.asleep > 0 || self.scratch.quiet_speed > 0.0;
        if has_heaps && !self.step.is_exhaustive() { FlightPhase::LaunchQuiet(0) } else { FlightPhase::Launch(0) }
    }

    /// Any speed gives the same results. This one suits most of the held balls.
    fn quiet_speed(&self) -> f64 {
        if self.holds.is_empty() {
            return 0.0;
        }
        let sample = self.balls.bodies.iter().step_by(self.balls.len().div_ceil(SAMPLES));
        let slacks = sample.map(|body| body.slack).filter(|&slack| slack > 0.0);
        QUIET_SHARE * f64::from(slacks.reduce(f32::min).unwrap_or(0.0))
    }

    /// Balls that cannot hit each other go first and look for no other, so a heap costs few tests.
    #[inline(never)]
    pub(super) fn launch_quiet(&mut self, first: usize) -> FlightPhase {
        for first in (first..self.balls.len()).step_by(RUN) {
            let all = self.sketch_run(first);
            let quiet = self.quiet_of_run(first);
            self.scratch.lively.push(all.only(!quiet));
            for at in ones(self.sort_out(first, all.only(quiet))) {
                self.plan_quiet(first + at);
            }
            self.grid.insert_run(&mut self.scratch.run);
            self.budget.spent += u64::from(quiet.count_ones());
            if self.budget.is_spent() {
                return FlightPhase::LaunchQuiet(first + RUN);
            }
        }
        FlightPhase::Launch(0)
    }

    #[inline(never)]
    pub(super) fn launch(&mut self, mut next: usize) -> FlightPhase {
        while next < self.balls.len() {
            self.launch_run(next);
            next += RUN;
            if self.budget.is_spent() {
                break;
            }
        }
        if next < self.balls.len() {
            return FlightPhase::Launch(next);
        }
        self.plan_pairs(0.0);
        FlightPhase::Events
    }

    /// Plans those of a run that are not quiet. The usual ones enter the grid together.
    #[inline(always)]
    fn launch_run(&mut self, first: usize) {
        let lively = self.scratch.lively.get(first / RUN).copied().unwrap_or_else(|| self.sketch_run(first));
        for at in ones(self.sort_out(first, lively)) {
            self.plan(first + at, 0.0);
            self.plan_full_batch(0.0);
        }
        self.budget.spent += self.scratch.run.len() as u64;
        loop {
            self.grid.enter_run(&mut self.scratch.run, &mut self.scratch.found);
            self.plan_full_batch(0.0);
            let Some(crowded) = self.scratch.run.pop() else { break };
            self.budget.spent += self.grid.enter_at(crowded, usize::MAX, &mut self.scratch.found);
        }
    }

    /// Gives the sieve a run's sketches, which are true for the plain balls.
    #[inline(never)]
    fn sketch_run(&mut self, first: usize) -> Members {
        let bodies = run_of(&self.balls.bodies, first);
        let all = lowest(bodies.len());
        let mut plain = all;
        for (at, (body, sketch)) in bodies.iter().zip(self.scratch.sieve.sketches_from(first)).enumerate() {
            // The next run's ball. A prefetch past the end is harmless.
            prefetch_index(std::slice::from_ref(body), RUN);
            *sketch = Sketch::new(body, 0.0);
            if !is_plain(body) {
                std::hint::cold_path();
                plain ^= 1 << at;
            }
        }
        Members { all, plain }
    }

    #[inline(never)]
    fn quiet_of_run(&self, first: usize) -> u64 {
        let speed = self.scratch.quiet_speed;
        let least_slack = (speed / QUIET_SHARE) as f32;
        let is_quiet = |body: &Body| {
            let is_slow = (body.motion == Motion::Held) & (body.velocity.length_squared() < speed * speed);
            ((body.motion == Motion::Asleep) | is_slow) & (body.slack >= least_slack)
        };
        which(run_of(&self.balls.bodies, first), is_quiet)
    }

    /// Plans the usual ones of these balls, which then wait to enter the grid. Returns a bit for each of the others.
    #[inline(always)]
    fn sort_out(&mut self, first: usize, Members { all, plain }: Members) -> u64 {
        if plain == 0 {
            return all;
        }
        let solid = self.outline_run(first, plain);
        let usual = self.scratch.run.place(solid, self.grid);
        for at in ones(self.walls.any_near_run(&self.scratch.run, usual)) {
            let bounds = self.scratch.run.spot(at).bounds();
            let body = &self.balls.bodies[first + at];
            if body.motion != Motion::Asleep || self.is_near_walls(body, bounds) {
                self.look_for_wall(first + at, bounds, 0.0);
            }
        }
        all & !usual
    }

    #[inline(always)]
    pub(super) fn plan_full_batch(&mut self, now: f64) {
        if self.scratch.found.len() >= BATCH {
            self.plan_pairs(now);
        }
    }
}

/// A bit for each of some balls of a run, and for each of those that [`is_plain`].
#[derive(Clone, Copy)]
pub struct Members {
    all: u64,
    plain: u64,
}

impl Members {
    fn only(self, these: u64) -> Self {
        Self { all: self.all & these, plain: self.plain & these }
    }
}

fn run_of(bodies: &[Body], first: usize) -> &[Body] {
    &bodies[first..bodies.len().min(first + RUN)]
}
