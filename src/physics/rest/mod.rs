//! What happens before the sweep: overlap is undone, resting contacts hold balls up, and still
//! heaps fall asleep.
//!
//! Only slow, touching pairs in a group that leans on a wall (or is collapsing) rest. Everything
//! faster, and everything in mid-air, is left to the sweep and stays exact.

mod bury;
mod contact;
mod find;
mod grips;
mod groups;
mod hold;
mod lanes;
mod mover;
mod pairs;
mod passes;
mod prepare;
mod resist;
mod separate;
mod solve;

pub(super) use grips::Grips;

use super::balls::{Balls, Motion};
use super::broad::{Found, Grid, Run};
use super::budget::Budget;
use super::step::Step;
use super::tolerance::{CAREFUL_STEPS, CROWD_LAYERS, CROWD_OVERLAP, SLEEP_AFTER, SLEEP_KICKS, SLEEP_SHIFT, STRAIN};
use super::walls::Walls;
use bevy::math::DVec2;
use contact::{Contact, Pair};
use groups::Groups;

/// A ball that has come to lean on a sleeping heap wakes it, and its contacts are then needed too.
const MOST_SEARCHES: u8 = 3;

/// What comes next before the sweep.
#[derive(Clone, Copy, Debug)]
pub(super) enum RestPhase {
    Begin,
    /// Contacts are looked for from this ball on, after this many searches that woke a heap.
    Find {
        next: usize,
        searches: u8,
    },
    Prepare,
    Separate,
    /// From this ball on.
    Bury(usize),
    WarmStart,
    /// The solver has this many passes to go.
    Solve(usize),
    Hold,
}

#[derive(Clone, Default)]
pub(super) struct RestScratch {
    pairs: Vec<Pair>,
    /// Those that do not rest, each with the share of its first ball in any move. The others are in `lanes`.
    loose: Vec<(Pair, f64)>,
    on_walls: Vec<Contact>,
    found: Found,
    run: Box<Run>,
    /// For each ball, how far it was moved out of overlap.
    shifts: Vec<DVec2>,
    groups: Groups,
    /// The balls, then one for each contact with a wall.
    movers: Vec<mover::Mover>,
    lanes: lanes::Lanes,
    loads: Vec<hold::Loads>,
    /// For each ball, if there is braking or rolling resistance.
    resisted: Vec<resist::Resisted>,
    deepest: Deepest,
}

#[derive(Clone, Copy, Default)]
struct Deepest {
    /// Overlap, as a share of a radius: of all resting pairs, and of those in a heap that is pressed against a wall.
    resting: f32,
    heaped: f32,
    /// Heap, in balls.
    layers: f64,
}

impl Deepest {
    /// Whether some heap has been squeezed deep into itself, and needs more passes.
    fn is_strained(self) -> bool {
        self.heaped > STRAIN
    }
}

pub(super) struct Resting<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a Walls,
    pub grips: &'a mut Grips,
    pub step: &'a Step,
    pub budget: &'a mut Budget,
}

impl Resting<'_> {
    /// Does a phase, or what the budget allows of it. Returns what comes next, if anything.
    pub fn run(mut self, phase: RestPhase, grid: &mut Grid, scratch: &mut RestScratch) -> Option<RestPhase> {
        let everything = (self.balls.len() + scratch.pairs.len()) as u64;
        match phase {
            RestPhase::Begin => {
                self.balls.wall_pull = 0.0;
                self.balls.careful_steps = self.balls.careful_steps.saturating_sub(1);
                self.balls.unsettled.then_some(RestPhase::Find { next: 0, searches: 0 })
            }
            RestPhase::Find { next, searches } => Some(self.find(next, searches, grid, scratch)),
            RestPhase::Prepare => {
                self.budget.spent += 2 * everything;
                self.balls.unsettled = false;
                scratch.groups.gather(self.balls, self.walls, self.step, &scratch.pairs, &scratch.on_walls);
                self.prepare(scratch);
                if scratch.deepest.resting > CROWD_OVERLAP || scratch.deepest.layers > CROWD_LAYERS {
                    self.balls.careful_steps = CAREFUL_STEPS;
                }
                Some(RestPhase::Separate)
            }
            RestPhase::Separate => {
                self.budget.spent += everything;
                let are_merged =
                    scratch.deepest.resting > 1.0 || scratch.loose.iter().any(|(pair, _)| pair.depth() > 1.0);
                self.separate(scratch);
                Some(if are_merged { RestPhase::Bury(0) } else { RestPhase::WarmStart })
            }
            RestPhase::Bury(first) => Some(self.bury(first, grid, scratch)),
            RestPhase::WarmStart => Some(self.warm_start(scratch)),
            RestPhase::Solve(passes) => Some(self.solve(passes, scratch)),
            RestPhase::Hold => {
                self.budget.spent += everything;
                self.remember(scratch);
                self.remember_resistance(&scratch.resisted);
                self.hold(scratch);
                self.let_sleep(scratch);
                None
            }
        }
    }

    fn find(&mut self, first: usize, searches: u8, grid: &mut Grid, scratch: &mut RestScratch) -> RestPhase {
        let next = self.find_contacts(first, grid, scratch);
        if next < self.balls.len() {
            return RestPhase::Find { next, searches };
        }
        let has_woken = !self.balls.disturbed.is_empty();
        self.balls.wake_disturbed();
        let searches = searches + 1;
        if has_woken && searches < MOST_SEARCHES { RestPhase::Find { next: 0, searches } } else { RestPhase::Prepare }
    }

    #[inline(never)]
    fn let_sleep(&mut self, RestScratch { groups, shifts, .. }: &mut RestScratch) {
        let Balls { bodies, details, asleep, .. } = self.balls;
        groups.for_each(|index, group| {
            let (body, detail) = (&bodies[index], &mut details[index]);
            // A lone ball may creep as slowly as it likes; only heaps never quite converge.
            let limit =
                self.step.kick * if group.size > 1 || detail.was_heaped { SLEEP_KICKS } else { f64::EPSILON.sqrt() };
            let is_slow = |speed_squared: f64| speed_squared < limit * limit;
            let most_shift = (limit * self.step.seconds).min(SLEEP_SHIFT * body.radius);
            let is_calm = is_slow(body.velocity.length_squared())
                && is_slow((detail.spin * body.radius).powi(2))
                && shifts[index].length_squared() <= most_shift * most_shift
                && body.motion != Motion::Free;
            detail.calm = if is_calm { detail.calm.saturating_add(1) } else { 0 };
            group.restless |= detail.calm < SLEEP_AFTER;
        });
        if groups.all_mut().all(|group| group.restless || !group.supported) {
            return;
        }
        groups.for_each(|index, group| {
            let (body, detail) = (&mut bodies[index], &mut details[index]);
            if matches!(body.motion, Motion::Held | Motion::Riding) && group.supported && !group.restless {
                (body.velocity, body.motion) = (DVec2::ZERO, Motion::Asleep);
                (detail.spin, detail.heap) = (0.0, group.first);
                *asleep += 1;
            }
        });
    }
}
