//! The start of a step: every ball plans its first leg.

use super::open::OpenSpace;
use super::{Flight, FlightPhase};
use crate::physics::balls::{Body, Motion};
use crate::physics::broad::{BATCH, Grid, Near, RUN, Spot};
use crate::physics::settings::Method;
use prefetch_index::prefetch_index;

#[derive(Clone, Default)]
pub struct Neighbours {
    spots: Vec<Spot>,
    nears: Vec<Near>,
}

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
        let mut run = std::mem::take(&mut self.scratch.run);
        while next < self.balls.len() {
            self.launch_run(next, &mut run);
            next += RUN;
            if self.budget.is_spent() {
                break;
            }
        }
        self.scratch.run = run;
        if next < self.balls.len() {
            return FlightPhase::Launch(next);
        }
        self.plan_pairs(0.0);
        FlightPhase::Events
    }

    #[inline(always)]
    fn is_quiet(&self, body: &Body) -> bool {
        let quiet = self.balls.quiet_speed;
        let is_heaped = body.motion == Motion::Held && body.slack > 0.0;
        body.motion == Motion::Asleep || is_heaped && body.velocity.length_squared() < quiet * quiet
    }

    /// Plans [`RUN`] balls in order. Each stretch of usual ones enters the grid together.
    #[inline(always)]
    fn launch_run(&mut self, first: usize, Neighbours { spots, nears }: &mut Neighbours) {
        spots.resize(RUN.min(self.balls.len() - first), Spot::default());
        let usual = find_usual(&self.balls.bodies[first..], &self.scratch.open, self.grid, spots);
        let mut at = 0;
        while at < spots.len() {
            let stretch = &spots[at..][..(usual >> at).trailing_ones() as usize];
            if !stretch.is_empty() {
                let (entered, nears) = self.grid.enter_run(first + at, stretch, nears);
                self.budget.spent += entered as u64;
                at += entered;
                for near in nears {
                    self.grid.list(near, &mut self.scratch.found);
                    self.plan_full_batch();
                }
            }
            if at < spots.len() {
                let body = &self.balls.bodies[first + at];
                if !self.is_quiet(body) {
                    self.plan(first + at, 0.0);
                    self.plan_full_batch();
                }
                at += 1;
            }
        }
    }

    #[inline(always)]
    fn plan_full_batch(&mut self) {
        if self.scratch.found.len() >= BATCH {
            self.plan_pairs(0.0);
        }
    }
}

/// Looks at a ball for each of `spots`, and finds the usual ones' spots. Returns a bit for each of those.
#[inline(never)]
fn find_usual(bodies: &[Body], open: &OpenSpace, grid: &Grid, spots: &mut [Spot]) -> u64 {
    let mut usual = 0;
    for (at, (body, kept)) in bodies.iter().zip(spots).enumerate() {
        // The next run's ball. A prefetch past the end is harmless.
        prefetch_index(std::slice::from_ref(body), RUN);
        if body.motion == Motion::Free
            && let Some(bounds) = open.leg(body)
        {
            let spot = grid.spot(bounds);
            grid.prefetch(&spot);
            *kept = spot;
            usual |= 1 << at;
        }
    }
    usual
}
