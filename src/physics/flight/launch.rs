//! The start of a step: every ball plans its first leg.

use super::sketch::Sketch;
use super::usual::is_plain;
use super::{Flight, FlightPhase};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{BATCH, RUN, lowest, ones, which};
use crate::physics::settings::Method;
use prefetch_index::prefetch_index;

impl Flight<'_> {
    pub(super) fn begin(&mut self) -> FlightPhase {
        self.scratch.now = 0.0;
        self.scratch.standstill = Default::default();
        self.scratch.hits_before_clump = 0;
        self.scratch.queue.reset(self.step.seconds, self.balls.len());
        self.scratch.touches.clear();
        self.scratch.rides.clear();
        self.scratch.courses.clear();
        self.scratch.lively.clear();
        self.scratch.sieve.reset(self.step.forces, self.step.seconds);
        self.make_room_for_balls();
        self.grid.reset(&self.balls.bodies, self.step.seconds, self.step.settings.method == Method::BruteForce);
        self.scratch.fall = self.fall();
        let has_heaps = self.balls.asleep > 0 || self.balls.quiet_speed > 0.0;
        if has_heaps { FlightPhase::LaunchQuiet(0) } else { FlightPhase::Launch(0) }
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
            self.plan_full_batch();
        }
        self.budget.spent += self.scratch.run.len() as u64;
        loop {
            self.grid.enter_run(&mut self.scratch.run, &mut self.scratch.found);
            self.plan_full_batch();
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
        let limit = self.balls.quiet_speed * self.balls.quiet_speed;
        let is_quiet = |body: &Body| {
            let is_heaped = (body.motion == Motion::Held) & (body.slack > 0.0);
            (body.motion == Motion::Asleep) | is_heaped & (body.velocity.length_squared() < limit)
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
    fn plan_full_batch(&mut self) {
        if self.scratch.found.len() >= BATCH {
            self.plan_pairs(0.0);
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
