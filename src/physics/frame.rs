//! The order of work in one frame, which can pause and carry on.
//!
//! A frame is one or more steps. A step solves the resting contacts, and then sweeps in parts: one up
//! to each reversal of a wall.

use super::balls::Balls;
use super::broad::{Grid, Tree};
use super::budget::{Budget, Progress};
use super::flight::{Flight, FlightPhase, FlightScratch};
use super::hit::Referee;
use super::naive::Naive;
use super::record::Record;
use super::rest::{Grips, RestPhase, RestScratch, Resting};
use super::settings::{Method, Settings};
use super::source::Sources;
use super::step::{Step, Survey};
use super::tolerance::{MOST_STEPS, POINT_FALL_SIZE};
use super::wake::wake_near_changes;
use super::walls::{Reversal, Walls};
use super::zone::Zones;

/// The work of setting up a part of a step, and of each moving piece in it.
const PART_WORK: u64 = 100;
const PIECE_WORK: u64 = 10;

/// What comes next in a frame.
#[derive(Clone, Copy, Debug)]
enum Phase {
    BeginStep,
    BeginPart,
    Rest(RestPhase),
    Sweep(FlightPhase),
    EndPart,
    EndStep,
    Done,
}

/// The frame from some share on, in equal steps.
#[derive(Clone, Copy, Debug)]
struct Split {
    start: f64,
    steps: f64,
    done: f64,
}

impl Split {
    /// The share of the frame at which the next step begins.
    fn reached(&self) -> f64 {
        self.start + (1.0 - self.start) * self.done / self.steps
    }
}

/// How far a frame has got.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    phase: Phase,
    split: Split,
    survey: Survey,
    step: Step,
    /// The seconds into that step at which its current part begins and ends.
    from: f64,
    to: f64,
}

/// What a frame works in. Between frames it is kept only so that they allocate nothing.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    grid: Grid,
    flight: FlightScratch,
    rest: RestScratch,
    changes: Tree,
}

pub(super) struct Frame<'a> {
    pub settings: Settings,
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub zones: &'a Zones,
    pub sources: &'a mut Sources,
    pub grips: &'a mut Grips,
    pub reversals: &'a mut Vec<Reversal>,
    pub record: &'a mut Record,
    pub scratch: &'a mut Scratch,
    pub budget: &'a mut Budget,
    pub referee: &'a mut dyn Referee,
}

impl Frame<'_> {
    pub fn begin(&mut self) -> Place {
        self.record.clear();
        self.sources.begin_frame(self.settings.frame_rate.recip());
        let survey = self.take_stock();
        self.walls.start_swings(self.settings.frame_rate, self.reversals);
        self.reversals.sort_unstable_by(|a, b| b.t.total_cmp(&a.t).then(b.wall.cmp(&a.wall)));
        let split = self.split_from(0.0, survey);
        Place { phase: Phase::BeginStep, split, survey, step: self.next_step(split, survey), from: 0.0, to: 0.0 }
    }

    /// Takes in what has changed since the last step, and looks at what acts on the balls.
    fn take_stock(&mut self) -> Survey {
        self.walls.refresh();
        wake_near_changes(self.walls, self.balls, self.grips, &mut self.scratch.changes);
        self.balls.may_spin |= self.walls.kinds.own_friction > 0;
        let survey = Survey::take(&self.settings, self.zones, &self.sources.all, self.balls);
        Survey { lossy: survey.lossy || self.walls.kinds.lossy > 0, ..survey }
    }

    /// Carries on until the frame ends or the budget is spent.
    pub fn run(&mut self, place: &mut Place) -> Progress {
        loop {
            place.phase = match place.phase {
                Phase::BeginStep => self.begin_step(place),
                Phase::BeginPart => self.begin_part(place),
                Phase::Rest(phase) => self.rest(place, phase),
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

    /// Strong gravity, a fast drum or a long frame would let heaps sink, so such a frame is split.
    fn split_from(&self, start: f64, survey: Survey) -> Split {
        let steps = (self.steps_a_frame(survey) * (1.0 - start)).ceil();
        Split { start, steps, done: 0.0 }
    }

    fn steps_a_frame(&self, survey: Survey) -> f64 {
        let Self { settings, balls, walls, .. } = self;
        if settings.method == Method::Substeps {
            return settings.substeps.into();
        }
        let pull = settings.gravity.length() + balls.wall_pull + survey.extra_pull;
        if pull == 0.0 || settings.method == Method::Naive || self.is_dormant() {
            return 1.0;
        }
        let point = POINT_FALL_SIZE * walls.span;
        let sizes = balls.bodies.iter().map(|body| if body.radius > 0.0 { body.radius } else { point });
        let smallest = sizes.fold(f64::INFINITY, |least, size| if size > 0.0 && size < least { size } else { least });
        (Step::rate_for(pull, smallest, balls) / settings.frame_rate).clamp(1.0, MOST_STEPS)
    }

    /// Whether every ball sleeps, and no wall or new ball could wake one.
    fn is_dormant(&self) -> bool {
        self.balls.asleep == self.balls.len() && !self.walls.any_moves() && self.sources.next_due().is_none()
    }

    fn next_step(&self, split: Split, survey: Survey) -> Step {
        let seconds = (1.0 - split.start) / split.steps / self.settings.frame_rate;
        Step::new(self.settings, survey, self.balls.wall_pull, split.reached(), seconds)
    }

    fn begin_step(&mut self, place: &mut Place) -> Phase {
        if self.record.report.steps > 0 {
            place.survey = self.take_stock();
        }
        place.step = self.next_step(place.split, place.survey);
        place.from = 0.0;
        self.balls.steps = self.balls.steps.wrapping_add(1);
        self.balls.wake_disturbed();
        self.balls.part_pairs(place.step.frame_start);
        Phase::BeginPart
    }

    fn begin_part(&mut self, place: &mut Place) -> Phase {
        let Place { step, from, .. } = *place;
        let time_of = |reversal: &Reversal| (reversal.t - step.frame_start) / step.settings.frame_rate;
        while let Some(reversal) = self.reversals.pop_if(|next| time_of(next) <= from) {
            self.walls.reverse(reversal);
        }
        place.to = self.reversals.last().map_or(step.period, time_of).min(step.period);
        let part = place.part();
        self.walls.prepare(part.seconds, self.settings.method == Method::BruteForce);
        self.walls.chart(self.balls.len());
        self.budget.spent += PART_WORK + PIECE_WORK * self.walls.mobile_pieces as u64 + self.balls.len() as u64;
        if self.settings.method.is_naive() {
            let ends_frame = part.later == 0.0 && place.split.done + 1.0 >= place.split.steps;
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
        } else if from == 0.0 {
            Phase::Rest(RestPhase::Begin)
        } else {
            Phase::Sweep(FlightPhase::Begin)
        }
    }

    fn rest(&mut self, place: &Place, phase: RestPhase) -> Phase {
        let Self { balls, walls, grips, scratch, budget, .. } = self;
        let resting = Resting { balls, walls, grips, step: &place.step, budget };
        let next = resting.run(phase, &mut scratch.grid, &mut scratch.rest);
        next.map_or(Phase::Sweep(FlightPhase::Begin), Phase::Rest)
    }

    fn sweep(&mut self, place: &Place, phase: FlightPhase) -> Phase {
        let Self { balls, walls, zones, sources, record, scratch, budget, referee, .. } = self;
        let Scratch { grid, flight: scratch, .. } = scratch;
        let flight = Flight {
            balls,
            walls,
            zones,
            sources,
            grid,
            scratch,
            step: place.part(),
            budget,
            record,
            referee: *referee,
        };
        flight.run(phase).map_or(Phase::EndPart, Phase::Sweep)
    }

    fn end_part(&mut self, place: &mut Place) -> Phase {
        if let Some(time) = self.scratch.flight.cut.take() {
            self.walls.advance(time);
            place.split = self.split_from(place.part().frame_share(time), place.survey);
            return Phase::EndStep;
        }
        self.walls.advance(place.to - place.from);
        place.from = place.to;
        if place.from < place.step.period {
            return Phase::BeginPart;
        }
        place.split.done += 1.0;
        Phase::EndStep
    }

    fn end_step(&mut self, place: &Place) -> Phase {
        self.record.report.steps += 1;
        if place.split.done < place.split.steps {
            self.record.turn_all(self.balls, place.split.reached());
            return Phase::BeginStep;
        }
        while let Some(reversal) = self.reversals.pop() {
            self.walls.reverse(reversal);
        }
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
        let swept = if let Phase::Sweep(FlightPhase::Events) = self.phase { scratch.flight.now } else { 0.0 };
        self.step.frame_share(self.from + swept)
    }
}
