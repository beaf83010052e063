//! The sweep: event-driven continuous collision detection. It takes the hits of the whole world in time order. The only
//! ones that it leaves to the contact solver are slow hits on the balls of a heap.
//!
//! Each ball has its own clock, and is moved only when something happens to it. The sweep is one loop over three parts:
//!
//! 1. The [`Planner`] looks ahead along a ball's path, and queues an [`Event`] for each time of impact that it finds.
//! 2. The loop in this file takes the earliest event from the [`Queue`].
//! 3. The [`Response`] gives the balls of that event their new velocities. They are then planned again.
//!
//! The planner and the response both work on the [`SweepState`], which knows every ball's path. A ball's version rises
//! each time its path changes. That voids its other events, so none has to be looked for in the queue.
//!
//! [Joints](joints) and [linkages](links) move in short steps. The end of each step is one more thing that the loop waits
//! for.

mod birth;
mod event;
mod interrupt;
mod joints;
mod links;
mod plan;
mod queue;
mod response;
mod state;

pub(super) use response::Response;
pub(super) use state::SweepState;

use super::model::budget;
use super::solver::SolverScratch;
use super::state::{SolveTime, Sources};
use super::sweep::event::{Event, EventKind, PairResult};
use super::sweep::plan::Planner;
use super::sweep::response::Jams;
use super::sweep::state::Predictions;
use response::meet_at;
use state::machines::Machine;

/// What comes next in a sweep.
#[derive(Clone, Copy, Debug)]
pub(super) enum SweepPhase {
    Begin,
    /// The balls from this index on have yet to be planned for the first time.
    Launch(usize),
    Events,
    /// The contact solver has just given some balls new paths.
    Resume,
}

/// What came of a phase.
pub(super) enum SweepOutcome {
    GoesOn(SweepPhase),
    NeedsSolver,
    /// A wall stalls at [`SweepScratch::now`].
    Stalled,
    Ended,
}

/// What a sweep works in, and keeps while it is paused.
#[derive(Clone, Default)]
pub(super) struct SweepScratch {
    /// The time of the event after which the sweep paused.
    pub now: f64,
    pub planner: Planner,
    pub predictions: Predictions,
    pub jams: Jams,
}

pub(super) struct Sweep<'a> {
    pub state: SweepState<'a>,
    pub planner: &'a mut Planner,
    pub response: Response<'a>,
    pub sources: &'a mut Sources,
    pub solver: &'a mut SolverScratch,
    pub now: &'a mut f64,
}

impl Sweep<'_> {
    /// Does a phase, or what the budget allows of it.
    pub fn run(mut self, phase: SweepPhase) -> SweepOutcome {
        SweepOutcome::GoesOn(match phase {
            SweepPhase::Begin => {
                *self.now = 0.0;
                self.state.begin();
                self.response.jams.clear();
                self.begin_joints();
                self.begin_linkages();
                self.planner.begin(&mut self.state);
                SweepPhase::Launch(0)
            }
            SweepPhase::Launch(first) => {
                self.planner.launch(&mut self.state, first).map_or(SweepPhase::Events, SweepPhase::Launch)
            }
            SweepPhase::Resume => {
                self.resume();
                SweepPhase::Events
            }
            SweepPhase::Events => return self.take_events(),
        })
    }

    /// Takes every ball to the end of the sweep.
    pub fn finish(&mut self) {
        *self.now = 0.0;
        let end = self.state.interval.seconds;
        self.response.unpark(&mut self.state, end, SolveTime::NEVER);
        self.state.reach_end();
    }

    fn take_events(&mut self) -> SweepOutcome {
        let has_machines = self.state.has_machines();
        let mut next_birth = self.next_birth();
        loop {
            let next_solve = self.next_solve();
            let next_step = if has_machines { self.state.ahead.machines.next_time() } else { f64::INFINITY };
            let now = match self.state.ahead.queue.pop(&self.state.balls.bodies) {
                Some(event) if event.time() < next_birth && event.time() < next_solve && event.time() < next_step => {
                    if has_machines {
                        self.take_among_machines(event)
                    } else {
                        self.take(event)
                    }
                    event.time()
                }
                None if next_birth.min(next_solve).min(next_step) == f64::INFINITY => break,
                later => {
                    if let Some(event) = later {
                        self.state.ahead.queue.push(event);
                    }
                    if next_step <= next_solve.min(next_birth) {
                        self.step_machine(next_step);
                        next_step
                    } else if next_solve <= next_birth {
                        self.interrupt(next_solve);
                        return SweepOutcome::NeedsSolver;
                    } else {
                        self.emit(next_birth);
                        std::mem::replace(&mut next_birth, self.next_birth())
                    }
                }
            };
            if !self.response.stalls.is_empty() {
                *self.now = now;
                return SweepOutcome::Stalled;
            }
            if self.state.budget.is_spent() {
                *self.now = now;
                return SweepOutcome::GoesOn(SweepPhase::Events);
            }
        }
        self.finish();
        SweepOutcome::Ended
    }

    #[inline(never)]
    fn step_machine(&mut self, time: f64) {
        match self.state.ahead.machines.pop() {
            // The solver is about to give it another path.
            Some(Machine::Joint(_)) if self.state.ahead.machines.call.is_some() => {}
            Some(Machine::Joint(joint)) => self.look_at_joint(joint, time),
            Some(Machine::Linkage(linkage)) => self.look_at_linkage(linkage, time),
            None => {}
        }
    }

    /// Takes an event, and tells the joints and linkages that it concerns.
    #[inline(never)]
    fn take_among_machines(&mut self, event: Event) {
        let before = event.balls().map(|ball| self.state.balls.bodies[ball]);
        if event.kind() == EventKind::Wall {
            self.meet_joint(event.ball(), event.other(), self.planner.planned_touch(&self.state, event.ball()));
        }
        self.take(event);
        for (ball, before) in event.balls().into_iter().zip(before) {
            let is_hit = event.kind() >= EventKind::Wall && self.state.balls.bodies[ball].version != before.version;
            if is_hit && before.is_linked() {
                self.disturb_linkage(ball, before.velocity, event.time());
            }
            if is_hit && event.kind() == EventKind::Pair {
                self.unload_joint(ball, event.time());
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, event: Event) {
        let ball_count = self.state.balls.len();
        let kind = event.kind();
        let time = event.time();
        let ball = event.ball();
        let other = event.other();
        self.state.budget.spent += if kind == EventKind::LegEnd { 2 } else { budget::HIT };
        match kind {
            EventKind::LegEnd => {
                self.state.balls.bodies[ball].legs = self.state.balls.bodies[ball].legs.saturating_add(1)
            }
            EventKind::Review => self.response.review(&mut self.state, ball, time),
            EventKind::Wall => {
                let touch = self.planner.planned_touch(&self.state, ball);
                self.response.hit_wall(&mut self.state, ball, other, touch);
            }
            EventKind::Pair if !meet_at(&mut self.state, ball, other, time) => return,
            EventKind::Pair => match self.response.hit_pair(&mut self.state, ball, other, time) {
                PairResult::Bounced => {}
                PairResult::Unchanged => return,
                PairResult::Jammed => return self.response.clump(&mut self.state, self.planner, [ball, other], time),
            },
        }
        for copy in ball_count..self.state.balls.len() {
            self.planner.admit(&mut self.state, copy, time);
        }
        self.planner.fetch_ahead(&self.state);
        match kind {
            EventKind::Pair => self.planner.replan(&mut self.state, [other, ball], time),
            EventKind::Wall => self.planner.replan(&mut self.state, [ball], time),
            EventKind::LegEnd | EventKind::Review => {
                self.planner.grid.remove(ball);
                self.planner.plan(&mut self.state, ball, time);
            }
        }
        self.planner.plan_pairs(&mut self.state, time);
    }
}
