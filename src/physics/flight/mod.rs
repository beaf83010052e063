//! The sweep of one step: every hit, against walls and balls, in time order.
//!
//! Each ball has its own clock and moves only when its course changes. It looks ahead along a
//! *leg*, a stretch of its path short enough for the grid, and queues what it would meet. A hit
//! voids the ball's other predictions by changing its stamp.

mod birth;
mod closing;
mod clump;
mod constraint;
mod course;
mod event;
mod explain;
mod foresee;
mod interrupt;
mod jam;
mod landing;
mod launch;
mod lookout;
mod pair;
mod park;
mod pinch;
mod plan;
mod queue;
mod rebound;
mod ruling;
mod sieve;
mod sketch;
mod steady;
mod strike;
mod usual;

use super::balls::Balls;
use super::broad::{Found, Grid, Outlines, Run};
use super::budget::{self, Budget};
use super::geometry::Touch;
use super::hit::Referee;
use super::holds::Holds;
use super::record::Record;
use super::ride::Ride;
use super::solver::SolverScratch;
use super::source::Sources;
use super::stall::PendingStall;
use super::step::Step;
use super::walls::Walls;
use super::zone::Zones;
use event::{Event, EventKind, PairResult};
use prefetch_index::prefetch_index;
use queue::Queue;
use std::collections::BTreeMap;

/// About as many balls as can be read at random without waiting on memory.
const CACHED_AT_RANDOM: usize = 4000;

/// What comes next in a sweep.
#[derive(Clone, Copy, Debug)]
pub(super) enum FlightPhase {
    Begin,
    /// The quiet balls plan their first legs, from this number on.
    LaunchQuiet(usize),
    /// Then the others do.
    Launch(usize),
    Events,
    /// The balls that the contact solver has just looked at plan again, from this one of them on.
    Resume(usize),
}

/// What came of a phase.
pub(super) enum SweepOutcome {
    GoesOn(FlightPhase),
    NeedsSolver,
    /// A wall stalls at [`FlightScratch::now`].
    Stalled,
    Ended,
}

#[derive(Clone, Default)]
pub(super) struct FlightScratch {
    /// The time of the event after which the sweep paused.
    pub now: f64,
    /// Two balls that are slower than this, and have slack enough, cannot hit.
    quiet_speed: f64,
    queue: Queue,
    /// See [`Flight::fall`].
    fall: Outlines,
    /// The usual balls of a run that is being launched.
    run: Box<Run>,
    /// For each run, those that are not quiet. It is empty where there is no heap.
    lively: Vec<launch::Members>,
    found: Found,
    sieve: sieve::Sieve,
    /// Each ball that has planned a wall hit in this step, and how it touches in the latest.
    touches: Vec<(usize, Touch)>,
    /// Each ball that has ridden in this step, and its latest ride.
    rides: Vec<(usize, Ride)>,
    /// For each ball, in a step that `is_varied`.
    courses: Vec<steady::Planned>,
    parked: Vec<park::Parked>,
    standstill: park::Standstill,
    constraints: Vec<constraint::Constraint>,
    /// The balls of a clump.
    members: Vec<usize>,
    /// A clump is followed by a hit for each of its balls before the next, so that clumps cost no more than hits.
    hits_before_clump: usize,
    /// The clumps that this sweep has left to the contact solver.
    handovers: u32,
    /// By wall: see [`Flight::is_overheating`].
    cramped_hits: BTreeMap<u32, u32>,
}

pub(super) struct Flight<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub zones: &'a Zones,
    pub sources: &'a mut Sources,
    pub grid: &'a mut Grid,
    pub scratch: &'a mut FlightScratch,
    pub solver: &'a mut SolverScratch,
    pub holds: &'a mut Holds,
    pub stalls: &'a mut Vec<PendingStall>,
    pub step: Step,
    pub budget: &'a mut Budget,
    pub record: &'a mut Record,
    pub referee: &'a mut dyn Referee,
}

impl Flight<'_> {
    /// Does a phase, or what the budget allows of it.
    pub fn run(mut self, phase: FlightPhase) -> SweepOutcome {
        SweepOutcome::GoesOn(match phase {
            FlightPhase::Begin => self.begin(),
            FlightPhase::LaunchQuiet(first) => self.launch_quiet(first),
            FlightPhase::Launch(first) => self.launch(first),
            FlightPhase::Resume(first) => self.resume(first),
            FlightPhase::Events => return self.take_events(),
        })
    }

    fn take_events(&mut self) -> SweepOutcome {
        let mut next_birth = self.next_birth();
        loop {
            let next_solve = self.next_solve();
            let now = match self.scratch.queue.pop(&self.balls.bodies) {
                Some(event) if event.time() < next_birth && event.time() < next_solve => {
                    self.take(event);
                    event.time()
                }
                None if next_birth.min(next_solve) == f64::INFINITY => break,
                later => {
                    if let Some(event) = later {
                        self.scratch.queue.push(event);
                    }
                    if next_solve <= next_birth {
                        self.interrupt(next_solve);
                        return SweepOutcome::NeedsSolver;
                    }
                    self.emit(next_birth);
                    std::mem::replace(&mut next_birth, self.next_birth())
                }
            };
            if !self.stalls.is_empty() {
                self.scratch.now = now;
                return SweepOutcome::Stalled;
            }
            if self.budget.is_spent() {
                self.scratch.now = now;
                return SweepOutcome::GoesOn(FlightPhase::Events);
            }
        }
        self.land();
        SweepOutcome::Ended
    }

    #[inline(always)]
    fn take(&mut self, event: Event) {
        let kind = event.kind();
        let time = event.time();
        let ball = event.ball();
        let other = event.other();
        self.budget.spent += if kind == EventKind::LegEnd { 2 } else { budget::HIT };
        match kind {
            EventKind::LegEnd => self.balls.bodies[ball].legs = self.balls.bodies[ball].legs.saturating_add(1),
            EventKind::Review => self.review(ball, time),
            EventKind::Wall => self.strike(ball, other, self.planned_touch(ball)),
            EventKind::Pair if !self.meet_at(ball, other, time) => return,
            EventKind::Pair => {
                self.scratch.hits_before_clump = self.scratch.hits_before_clump.saturating_sub(1);
                if self.collide(ball, other, time) == PairResult::Jammed && self.scratch.hits_before_clump == 0 {
                    return self.clump([ball, other], time);
                }
            }
        }
        self.fetch_ahead();
        match kind {
            EventKind::Pair => self.replan([other, ball], time),
            EventKind::Wall => self.replan([ball], time),
            EventKind::LegEnd | EventKind::Review => {
                self.grid.remove(ball);
                self.plan(ball, time);
            }
        }
        self.plan_pairs(time);
    }

    fn planned_touch(&self, ball: usize) -> Touch {
        self.scratch.touches[self.balls.details[ball].touch as usize].1
    }

    /// Events in time order are scattered in space, so a large world would wait on memory for each.
    #[inline(always)]
    fn fetch_ahead(&self) {
        if self.balls.len() > CACHED_AT_RANDOM
            && let Some(event) = self.scratch.queue.upcoming()
        {
            for ball in event.balls() {
                prefetch_index(&self.balls.details, ball);
                self.scratch.sieve.prefetch(ball);
                let body = &self.balls.bodies[ball];
                self.grid.prefetch_move(ball, body.position - body.radius);
            }
        }
    }
}

/// Puts a ball's item in place of its last one. `number` is where that is, if the ball has had one.
#[inline]
fn keep_latest<T>(items: &mut Vec<(usize, T)>, number: &mut u32, ball: usize, item: T) {
    match items.get_mut(*number as usize) {
        Some((owner, last)) if *owner == ball => *last = item,
        _ => {
            *number = items.len() as u32;
            items.push((ball, item));
        }
    }
}

/// The change in sliding speed that friction makes in a hit, given the speed at which the surfaces
/// slip and the change in normal speed. `ease` is 3 for discs, since they spin as well as slow.
#[inline]
fn grip(slip: f64, ease: f64, friction: f64, normal_change: f64) -> f64 {
    let most = friction * normal_change.max(0.0);
    (-slip / ease).clamp(-most, most)
}
