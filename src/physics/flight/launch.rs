//! The start of a step: every ball plans its first leg.

use super::{Flight, FlightPhase};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{BATCH, RUN};
use crate::physics::geometry::Bounds;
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
        self.make_room_for_courses();
        self.grid.reset(&self.balls.bodies, self.step.seconds, self.step.settings.method == Method::BruteForce);
        self.scratch.open = self.open_space();
        let has_heaps = self.balls.asleep > 0 || self.balls.quiet_speed > 0.0;
        if has_heaps { FlightPhase::LaunchQuiet(0) } else { FlightPhase::Launch(0) }
    }

    /// Balls that cannot hit each other go first and look for no other, so a heap costs few tests.
    #[inline(never)]
    pub(super) fn launch_quiet(&mut self, first: usize) -> FlightPhase {
        for index in first..self.balls.len() {
            if self.is_quiet(&self.balls.bodies[index]) {
                self.plan_quiet(index);
                self.budget.spent += 1;
                if self.budget.is_spent() {
                    return FlightPhase::LaunchQuiet(index + 1);
                }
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
        self.plan_first_pairs();
        FlightPhase::Events
    }

    #[inline(always)]
    fn is_quiet(&self, body: &Body) -> bool {
        let quiet = self.balls.quiet_speed;
        let is_heaped = body.motion == Motion::Held && body.slack > 0.0;
        body.motion == Motion::Asleep || is_heaped && body.velocity.length_squared() < quiet * quiet
    }

    /// Plans [`RUN`] balls. The usual ones enter the grid together.
    #[inline(always)]
    fn launch_run(&mut self, first: usize) {
        self.sort_out(first);
        while let Some(index) = self.scratch.unusual.pop() {
            match self.plan_walls(index, 0.0) {
                Some((bounds, 0)) => self.scratch.run.add(index, bounds, self.grid),
                Some((bounds, level)) => self.enter_alone(index, bounds, level),
                None => {}
            }
        }
        self.budget.spent += self.scratch.run.len() as u64;
        while let Some((crowded, bounds)) = self.grid.enter_run::<2>(&mut self.scratch.run, &mut self.scratch.found) {
            self.enter_alone(crowded, bounds, 0);
        }
        self.plan_full_batch();
    }

    #[inline(never)]
    fn enter_alone(&mut self, index: usize, bounds: Bounds, level: usize) {
        self.budget.spent += self.grid.enter(index, bounds, level, usize::MAX, &mut self.scratch.found);
        self.plan_full_batch();
    }

    /// Lists those of a run that have yet to be planned, as usual or not.
    #[inline(never)]
    fn sort_out(&mut self, first: usize) {
        for (index, body) in (first..).zip(&self.balls.bodies[first..]).take(RUN) {
            // The next run's ball. A prefetch past the end is harmless.
            prefetch_index(std::slice::from_ref(body), RUN);
            if self.is_quiet(body) {
                continue;
            }
            if let Some(bounds) = self.scratch.open.leg(body, self.walls) {
                self.scratch.run.add(index, bounds, self.grid);
            } else {
                self.scratch.unusual.push(index);
            }
        }
    }

    #[inline(always)]
    fn plan_full_batch(&mut self) {
        if self.scratch.found.len() >= BATCH {
            self.plan_first_pairs();
        }
    }
}
