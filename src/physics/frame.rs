//! The order of work in one frame, which can pause and carry on.
//!
//! A frame solves the resting contacts, and then sweeps in parts: one up to each reversal or stall of a wall. An
//! island whose steps are shorter than the frame interrupts the sweep to be solved again.

use super::balls::Balls;
use super::broad::{Grid, Tree};
use super::budget::{Budget, Progress};
use super::flight::{Flight, FlightPhase, FlightScratch, SweepOutcome};
use super::hit::Referee;
use super::holds::Holds;
use super::naive::Naive;
use super::record::Record;
use super::settings::{Method, Settings};
use super::solver::{Observed, Solver, SolverPhase, SolverScratch, WarmStart};
use super::source::Sources;
use super::stall::{PendingStall, share_kept};
use super::step::Step;
use super::survey::survey;
use super::timestep::Due;
use super::wake::{wake_near_changes, wake_on_moving_walls};
use super::walls::{Reversal, Walls, sort_reversals};
use super::zone::Zones;

/// The work of setting up a part of a step, and of each moving piece in it.
const PART_WORK: u64 = 100;
const PIECE_WORK: u64 = 10;

/// What comes next in a frame.
#[derive(Clone, Copy, Debug)]
enum Phase {
    BeginStep,
    BeginPart,
    Observe,
    Solve(SolverPhase),
    Sweep(FlightPhase),
    EndPart,
    EndStep,
    Done,
}

/// How far a frame has got.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    phase: Phase,
    /// How many have ended. Only the naive test takes more than one.
    steps: u32,
    step: Step,
    /// The seconds into that step at which its current part begins and ends.
    from: f64,
    to: f64,
    /// Whether that part is its first.
    is_first: bool,
}

/// What a frame works in. Between frames it is kept only so that they allocate nothing.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    grid: Grid,
    flight: FlightScratch,
    solver: SolverScratch,
    holds: Holds,
    stalls: Vec<PendingStall>,
    changes: Tree,
}

pub(super) struct Frame<'a> {
    pub settings: Settings,
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub zones: &'a Zones,
    pub sources: &'a mut Sources,
    pub warm_start: &'a mut WarmStart,
    pub reversals: &'a mut Vec<Reversal>,
    pub record: &'a mut Record,
    pub scratch: &'a mut Scratch,
    pub budget: &'a mut Budget,
    pub referee: &'a mut dyn Referee,
}

impl Frame<'_> {
    pub fn begin(&mut self) -> Place {
        self.record.clear();
        self.scratch.solver.begin_frame();
        self.sources.begin_frame(self.settings.frame_rate.recip());
        let step = self.take_stock(0);
        self.walls.start_swings(self.settings.frame_rate, self.reversals);
        sort_reversals(self.reversals);
        Place { phase: Phase::BeginStep, steps: 0, step, from: 0.0, to: 0.0, is_first: true }
    }

    /// Takes in what has changed, and looks at what acts on the balls in the step after this many.
    fn take_stock(&mut self, steps: u32) -> Step {
        self.walls.refresh();
        wake_near_changes(self.walls, self.balls, self.warm_start, &mut self.scratch.changes);
        self.balls.may_spin |= self.walls.kinds.own_friction > 0;
        let is_varied = survey(&self.settings, self.zones, &self.sources.all, self.balls);
        let count = f64::from(self.step_count());
        Step::new(self.settings, is_varied, f64::from(steps) / count, 1.0 / count / self.settings.frame_rate)
    }

    /// Carries on until the frame ends or the budget is spent.
    pub fn run(&mut self, place: &mut Place) -> Progress {
        loop {
            place.phase = match place.phase {
                Phase::BeginStep => self.begin_step(place),
                Phase::BeginPart => self.begin_part(place),
                Phase::Observe => self.observe(&place.part()),
                Phase::Solve(phase) => self.solve(place, phase),
                Phase::Sweep(phase) => self.sweep(place, phase),
                Phase::EndPart => self.end_part(place),
                Phase::EndStep => self.end_step(place),
                Phase::Done => return Progress::Finished,
            };
            let is_ending = matches!(place.phase, Phase::EndPart | Phase::EndStep | Phase::Done);
            if self.budget.is_spent() && !is_ending {
                return Progress::Paused;
            }
        }
    }

    fn step_count(&self) -> u32 {
        if self.settings.method == Method::Substeps { self.settings.substeps } else { 1 }
    }

    /// Whether every ball sleeps, and no wall or new ball could wake one.
    fn is_dormant(&self) -> bool {
        self.balls.asleep == self.balls.len() && !self.walls.any_moves() && self.sources.next_due().is_none()
    }

    fn begin_step(&mut self, place: &mut Place) -> Phase {
        if place.steps > 0 {
            place.step = self.take_stock(place.steps);
        }
        place.from = 0.0;
        place.is_first = true;
        self.balls.steps = self.balls.steps.wrapping_add(1);
        self.balls.solved = Due::FRAME_START;
        self.balls.part_pairs(place.step.frame_start);
        if !self.balls.pinched.is_empty() && !self.settings.method.is_naive() {
            self.prepare_part(place);
            self.flight(place).renew_stalls();
            self.stall_walls(0.0);
        }
        Phase::BeginPart
    }

    /// Decides where the next part ends, and brings the walls up to date for it.
    fn prepare_part(&mut self, place: &mut Place) -> Step {
        let Place { step, from, .. } = *place;
        let time_of = |reversal: &Reversal| step.time_of(reversal.t);
        while let Some(reversal) = self.reversals.pop_if(|next| time_of(next) <= from) {
            self.walls.reverse(reversal);
        }
        place.to = self.reversals.last().map_or(step.period, time_of).min(step.period);
        let part = place.part();
        self.walls.prepare(part.seconds, part.is_exhaustive());
        part
    }

    fn begin_part(&mut self, place: &mut Place) -> Phase {
        let part = self.prepare_part(place);
        self.walls.chart(self.balls.len());
        self.budget.spent += PART_WORK + PIECE_WORK * self.walls.mobile_pieces as u64 + self.balls.len() as u64;
        wake_on_moving_walls(self.walls, self.balls);
        if place.is_first {
            self.balls.wake_disturbed();
        }
        if self.settings.method.is_naive() {
            let ends_frame = part.later == 0.0 && place.steps + 1 >= self.step_count();
            let t = if ends_frame { 1.0 } else { part.frame_share(part.seconds) };
            let Self { balls, walls, sources, record, referee, .. } = self;
            let mut naive = Naive { balls, walls, step: &part, t, record, referee: *referee };
            naive.run(&mut self.scratch.grid);
            if ends_frame {
                naive.add_births(sources);
            }
            Phase::EndPart
        } else if self.is_dormant() {
            Phase::EndPart
        } else if place.is_first && self.balls.next_due != Due::NEVER {
            Phase::Observe
        } else {
            Phase::Sweep(FlightPhase::Begin)
        }
    }

    /// Shows the solver the balls as the frame begins.
    #[inline(never)]
    fn observe(&mut self, step: &Step) -> Phase {
        let observed = self.balls.bodies.iter().enumerate().map(|(ball, body)| {
            Observed::new(self.balls, ball, step, Due::FRAME_START, || (body.position, body.velocity))
        });
        self.scratch.solver.observed.clear();
        self.scratch.solver.observed.extend(observed);
        Phase::Solve(SolverPhase::FIRST)
    }

    fn solve(&mut self, place: &mut Place, phase: SolverPhase) -> Phase {
        let now = self.balls.solved;
        let is_mid_sweep = now != Due::FRAME_START;
        if is_mid_sweep && matches!(phase, SolverPhase::Depenetrate) {
            self.flight(place).catch_up();
        }
        let Self { balls, walls, warm_start, scratch, budget, .. } = self;
        let Scratch { grid, solver: scratch, flight, holds, stalls, .. } = scratch;
        let time = if is_mid_sweep { flight.now } else { 0.0 };
        let solver = Solver { balls, walls, warm_start, holds, stalls, step: &place.part(), now, time, budget };
        if let Some(phase) = solver.run(phase, grid, scratch) {
            return Phase::Solve(phase);
        }
        match (is_mid_sweep, stalls.is_empty()) {
            (true, true) => Phase::Sweep(FlightPhase::Resume(0)),
            (true, false) => self.cut_sweep_short(place),
            (false, true) => Phase::Sweep(FlightPhase::Begin),
            (false, false) => {
                place.to = place.from;
                Phase::EndPart
            }
        }
    }

    fn sweep(&mut self, place: &mut Place, phase: FlightPhase) -> Phase {
        match self.flight(place).run(phase) {
            SweepOutcome::GoesOn(phase) => Phase::Sweep(phase),
            SweepOutcome::NeedsSolver => Phase::Solve(SolverPhase::FIRST),
            SweepOutcome::Stalled => self.cut_sweep_short(place),
            SweepOutcome::Ended => Phase::EndPart,
        }
    }

    /// Ends a part where its sweep has got to, since a wall stalls there.
    fn cut_sweep_short(&mut self, place: &mut Place) -> Phase {
        place.to = place.to.min(place.from + self.scratch.flight.now);
        self.flight(place).land();
        Phase::EndPart
    }

    fn flight(&mut self, place: &Place) -> Flight<'_> {
        let Self { balls, walls, zones, sources, record, scratch, budget, referee, .. } = self;
        let Scratch { grid, flight: scratch, solver, holds, stalls, .. } = scratch;
        let step = place.part();
        Flight {
            balls,
            walls,
            zones,
            sources,
            grid,
            scratch,
            solver,
            holds,
            stalls,
            step,
            budget,
            record,
            referee: *referee,
        }
    }

    fn end_part(&mut self, place: &mut Place) -> Phase {
        self.walls.advance(place.to - place.from);
        place.from = place.to;
        place.is_first = false;
        self.stall_walls(place.step.frame_share(place.to));
        if place.from < place.step.period { Phase::BeginPart } else { Phase::EndStep }
    }

    /// Carries out the stalls that have been found, at this share of the frame.
    fn stall_walls(&mut self, t: f64) {
        let pending = &mut self.scratch.stalls;
        while let Some(&PendingStall { stall, .. }) = pending.first() {
            self.walls.stall(stall.wall.0, t, share_kept(pending, stall.wall.0 as u32), self.reversals);
            self.record.note_stall(stall);
            pending.retain(|other| other.stall.wall != stall.wall);
        }
    }

    fn end_step(&mut self, place: &mut Place) -> Phase {
        self.record.report.steps += 1;
        place.steps += 1;
        if place.steps < self.step_count() {
            self.record.turn_all(self.balls, f64::from(place.steps) / f64::from(self.step_count()));
            return Phase::BeginStep;
        }
        while let Some(reversal) = self.reversals.pop() {
            self.walls.reverse(reversal);
        }
        self.walls.end_frame();
        self.sources.end_frame();
        self.record.asked = None;
        Phase::Done
    }
}

impl Place {
    fn part(&self) -> Step {
        self.step.part(self.from, self.to)
    }

    /// How much of the frame's time has been swept, from 0 to 1.
    pub fn share(&self, scratch: &Scratch) -> f64 {
        let swept = scratch.flight.now;
        self.step.frame_share(self.from + swept)
    }
}
