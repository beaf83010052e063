//! The order of work in one frame.
//!
//! A frame first runs the contact solver, if any ball is due for it, and then the sweep. It skips both if every ball
//! sleeps. Two things can break that order:
//!
//! - When a wall reverses or stalls, the sweep stops there and starts again. Each such stretch is an [`Interval`].
//! - When an island's step is shorter than the frame, the sweep is interrupted at its end, and the solver runs again
//!   for that island.
//!
//! The outermost loop is over *periods*. A frame is one period, except when the naive test cuts it into substeps.
//!
//! A frame is a state machine over [`Phase`], so that it can pause when its [`Budget`] is spent and carry on later.

use super::broad_phase::Bvh;
use super::model::{Budget, Method, Progress, Settings};
use super::naive::Naive;
use super::solver::wake::{wake_near_changes, wake_on_moving_walls};
use super::solver::{BallView, Solver, SolverPhase, SolverScratch, WarmStart};
use super::state::{
    Balls, Interval, PendingStall, Record, RefereeLink, SolveTime, SolvedMotions, Sources, WallChange, Walls, Zones,
    share_kept, sort_wall_changes, update_fields,
};
use super::sweep::{Response, Sweep, SweepOutcome, SweepPhase, SweepScratch, SweepState};

/// The work of setting up an interval, and of each moving collider in it.
const INTERVAL_WORK: u64 = 100;
const COLLIDER_WORK: u64 = 10;

/// What comes next in a frame.
#[derive(Clone, Copy, Debug)]
enum Phase {
    BeginPeriod,
    BeginInterval,
    Observe,
    Solve(SolverPhase),
    Sweep(SweepPhase),
    EndInterval,
    EndPeriod,
    Done,
}

/// How far a frame has got.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameCursor {
    phase: Phase,
    /// How many periods have ended.
    periods: u32,
    /// The whole of the current period.
    whole: Interval,
    /// The seconds into that period at which the current interval begins and ends.
    from: f64,
    to: f64,
    /// Whether the current interval is the period's first.
    is_first: bool,
}

/// What a frame works in. Between frames it is kept only so that they allocate nothing.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    sweep: SweepScratch,
    solver: SolverScratch,
    solved: SolvedMotions,
    stalls: Vec<PendingStall>,
    changes: Bvh,
}

pub(super) struct Frame<'a> {
    pub settings: Settings,
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub zones: &'a Zones,
    pub sources: &'a mut Sources,
    pub warm_start: &'a mut WarmStart,
    pub wall_changes: &'a mut Vec<WallChange>,
    pub record: &'a mut Record,
    pub scratch: &'a mut Scratch,
    pub budget: &'a mut Budget,
    pub referee: &'a mut dyn RefereeLink,
}

impl Frame<'_> {
    pub fn begin(&mut self) -> FrameCursor {
        self.record.clear();
        self.scratch.solver.begin_frame();
        self.sources.begin_frame(self.settings.frame_rate.recip());
        self.balls.start_links(self.settings.frame_rate.recip());
        let whole = self.apply_edits(0);
        self.walls.start_joints();
        self.balls.turned.clear();
        self.balls.turned.resize(if self.balls.may_spin { self.balls.len() } else { 0 }, 0.0);
        self.walls.start_swings(self.settings.frame_rate, self.wall_changes);
        sort_wall_changes(self.wall_changes);
        FrameCursor { phase: Phase::BeginPeriod, periods: 0, whole, from: 0.0, to: 0.0, is_first: true }
    }

    /// Takes in what has changed, and looks at what acts on the balls in the next period, once this many have ended.
    fn apply_edits(&mut self, periods: u32) -> Interval {
        self.walls.refresh();
        wake_near_changes(self.walls, self.balls, self.warm_start, &mut self.scratch.changes);
        self.balls.may_spin |= self.walls.kinds.own_friction > 0;
        let is_varied = update_fields(&self.settings, self.zones, &self.sources.all, self.balls);
        let count = f64::from(self.period_count());
        Interval::new(self.settings, is_varied, f64::from(periods) / count, 1.0 / count / self.settings.frame_rate)
    }

    /// Carries on until the frame ends or the budget is spent.
    pub fn run(&mut self, cursor: &mut FrameCursor) -> Progress {
        loop {
            cursor.phase = match cursor.phase {
                Phase::BeginPeriod => self.begin_period(cursor),
                Phase::BeginInterval => self.begin_interval(cursor),
                Phase::Observe => self.observe(&cursor.interval()),
                Phase::Solve(phase) => self.solve(cursor, phase),
                Phase::Sweep(phase) => self.sweep(cursor, phase),
                Phase::EndInterval => self.end_interval(cursor),
                Phase::EndPeriod => self.end_period(cursor),
                Phase::Done => return Progress::Finished,
            };
            let is_ending = matches!(cursor.phase, Phase::EndInterval | Phase::EndPeriod | Phase::Done);
            if self.budget.is_spent() && !is_ending {
                return Progress::Paused;
            }
        }
    }

    fn period_count(&self) -> u32 {
        if self.settings.method == Method::Substeps { self.settings.substeps } else { 1 }
    }

    /// Whether every ball sleeps, and no wall or new ball could wake one.
    fn is_dormant(&self) -> bool {
        let are_walls_still = self.walls.are_still(&self.settings, self.balls);
        self.balls.asleep == self.balls.len() && are_walls_still && self.sources.next_due().is_none()
    }

    fn begin_period(&mut self, cursor: &mut FrameCursor) -> Phase {
        if cursor.periods > 0 {
            cursor.whole = self.apply_edits(cursor.periods);
        }
        cursor.from = 0.0;
        cursor.is_first = true;
        self.balls.frames = self.balls.frames.wrapping_add(1);
        self.balls.last_solve = SolveTime::FRAME_START;
        self.balls.solve_lag = 0.0;
        self.balls.forget_parted_pairs(cursor.whole.frame_start);
        if !self.balls.pinched.is_empty() && !self.settings.method.is_naive() {
            self.prepare_interval(cursor);
            let Sweep { mut state, mut response, .. } = self.sweeper(cursor);
            response.renew_stalls(&mut state);
            self.stall_walls(0.0);
        }
        Phase::BeginInterval
    }

    /// Decides where the next interval ends, and brings the walls up to date for it.
    fn prepare_interval(&mut self, cursor: &mut FrameCursor) -> Interval {
        let FrameCursor { whole, from, .. } = *cursor;
        let time_of = |wall_change: &WallChange| whole.time_of(wall_change.t);
        while let Some(wall_change) = self.wall_changes.pop_if(|next| time_of(next) <= from) {
            self.walls.reverse(wall_change);
        }
        cursor.to = self.wall_changes.last().map_or(whole.period, time_of).min(whole.period);
        let interval = cursor.interval();
        self.walls.prepare(interval.seconds, interval.is_exhaustive());
        interval
    }

    fn begin_interval(&mut self, cursor: &mut FrameCursor) -> Phase {
        let interval = self.prepare_interval(cursor);
        self.walls.update_static_grid(self.balls.len());
        self.budget.spent +=
            INTERVAL_WORK + COLLIDER_WORK * self.walls.mobile_colliders as u64 + self.balls.len() as u64;
        wake_on_moving_walls(self.walls, self.balls);
        if cursor.is_first {
            self.balls.wake_disturbed();
        }
        if self.settings.method.is_naive() {
            let ends_frame = interval.later == 0.0 && cursor.periods + 1 >= self.period_count();
            let t = if ends_frame { 1.0 } else { interval.frame_share(interval.seconds) };
            let Self { balls, walls, sources, record, referee, .. } = self;
            let mut naive = Naive { balls, walls, interval: &interval, t, record, referee: *referee };
            naive.run(&mut self.scratch.sweep.planner.grid, &mut self.scratch.sweep.predictions.links);
            if ends_frame {
                naive.add_births(sources);
            }
            Phase::EndInterval
        } else if self.is_dormant() {
            Phase::EndInterval
        } else if cursor.is_first && self.balls.next_due != SolveTime::NEVER {
            Phase::Observe
        } else {
            Phase::Sweep(SweepPhase::Begin)
        }
    }

    /// Shows the solver the balls as the frame begins.
    #[inline(never)]
    fn observe(&mut self, interval: &Interval) -> Phase {
        self.balls.make_linkages_due_together();
        let observed = self.balls.bodies.iter().enumerate().map(|(ball, body)| {
            BallView::new(self.balls, ball, interval, SolveTime::FRAME_START, || (body.position, body.velocity))
        });
        self.scratch.solver.observed.clear();
        self.scratch.solver.observed.extend(observed);
        Phase::Solve(SolverPhase::FIRST)
    }

    fn solve(&mut self, cursor: &mut FrameCursor, phase: SolverPhase) -> Phase {
        let now = self.balls.last_solve;
        let is_mid_sweep = now != SolveTime::FRAME_START;
        if is_mid_sweep && matches!(phase, SolverPhase::Depenetrate) {
            self.sweeper(cursor).catch_up();
        }
        let Self { balls, walls, warm_start, scratch, budget, .. } = self;
        let Scratch { sweep, solver: scratch, solved, stalls, .. } = scratch;
        let time = if is_mid_sweep { sweep.now } else { 0.0 };
        let solver =
            Solver { balls, walls, warm_start, solved, stalls, interval: &cursor.interval(), now, time, budget };
        if let Some(phase) = solver.run(phase, &mut sweep.planner.grid, scratch) {
            return Phase::Solve(phase);
        }
        match (is_mid_sweep, stalls.is_empty()) {
            (true, true) => Phase::Sweep(SweepPhase::Resume),
            (true, false) => self.cut_sweep_short(cursor),
            (false, true) => Phase::Sweep(SweepPhase::Begin),
            (false, false) => {
                cursor.to = cursor.from;
                Phase::EndInterval
            }
        }
    }

    fn sweep(&mut self, cursor: &mut FrameCursor, phase: SweepPhase) -> Phase {
        match self.sweeper(cursor).run(phase) {
            SweepOutcome::GoesOn(phase) => Phase::Sweep(phase),
            SweepOutcome::NeedsSolver => Phase::Solve(SolverPhase::FIRST),
            SweepOutcome::Stalled => self.cut_sweep_short(cursor),
            SweepOutcome::Ended => Phase::EndInterval,
        }
    }

    /// Ends an interval where its sweep has got to, since a wall stalls there.
    fn cut_sweep_short(&mut self, cursor: &mut FrameCursor) -> Phase {
        cursor.to = cursor.to.min(cursor.from + self.scratch.sweep.now);
        self.sweeper(cursor).finish();
        Phase::EndInterval
    }

    fn sweeper(&mut self, cursor: &FrameCursor) -> Sweep<'_> {
        let Self { balls, walls, zones, sources, record, scratch, budget, referee, .. } = self;
        let Scratch { sweep: SweepScratch { now, planner, predictions, jams }, solver, solved, stalls, .. } = scratch;
        let state = SweepState { balls, walls, zones, solved, ahead: predictions, interval: cursor.interval(), budget };
        let response = Response { record, referee: *referee, stalls, jams };
        Sweep { state, planner, response, sources, solver, now }
    }

    fn end_interval(&mut self, cursor: &mut FrameCursor) -> Phase {
        self.walls.advance(cursor.to - cursor.from);
        cursor.from = cursor.to;
        cursor.is_first = false;
        self.stall_walls(cursor.whole.frame_share(cursor.to));
        if cursor.from < cursor.whole.period { Phase::BeginInterval } else { Phase::EndPeriod }
    }

    /// Carries out the stalls that have been found, at this share of the frame.
    fn stall_walls(&mut self, t: f64) {
        let pending = &mut self.scratch.stalls;
        while let Some(&PendingStall { stall, .. }) = pending.first() {
            self.walls.stall(stall.wall.0, t, share_kept(pending, stall.wall.0 as u32), self.wall_changes);
            self.record.note_stall(stall);
            pending.retain(|other| other.stall.wall != stall.wall);
        }
    }

    fn end_period(&mut self, cursor: &mut FrameCursor) -> Phase {
        self.record.report.steps += 1;
        cursor.periods += 1;
        if cursor.periods < self.period_count() {
            self.record.turn_all(self.balls, f64::from(cursor.periods) / f64::from(self.period_count()));
            return Phase::BeginPeriod;
        }
        while let Some(wall_change) = self.wall_changes.pop() {
            self.walls.reverse(wall_change);
        }
        self.walls.end_frame();
        self.balls.links.end_frame(self.settings.frame_rate.recip());
        self.sources.end_frame();
        self.record.asked = None;
        Phase::Done
    }
}

impl FrameCursor {
    fn interval(&self) -> Interval {
        self.whole.part(self.from, self.to)
    }

    /// How much of the frame's time has been swept, from 0 to 1.
    pub fn share(&self, scratch: &Scratch) -> f64 {
        let swept = scratch.sweep.now;
        self.whole.frame_share(self.from + swept)
    }
}
