//! The contact solver, for slow balls that lean on each other or on several walls. It uses sequential impulses, with
//! soft contacts, substeps and a warm start. Fast hits and balls in the air are left to the sweep.
//!
//! One run of the solver covers one *step*, which is a frame or a part of one. It goes through these stages:
//!
//! 1. [`search`] finds the contacts that are slow enough to rest.
//! 2. [`island`] joins the balls of those contacts into islands, with the joints and links of [`machines`].
//! 3. [`depenetration`] moves balls out of any deep overlap, without giving them speed.
//! 4. [`stiffness`] chooses how stiff each island's contacts are, and so how many substeps it needs.
//! 5. [`substep`] takes the substeps, starting from the impulses that the [`warm_start`] kept from the last step.
//! 6. [`write_back`] turns each ball's net move into a straight path, which the sweep then tests against the walls and
//!    against fast balls. The sweep's `interrupt.rs` describes how the two work together.
//! 7. [`sleep`] stops the islands that have been still for long enough.
//!
//! The solver uses true masses, and every impulse between two balls is equal and opposite, so it keeps momentum. Each
//! island chooses its own step length and substeps, so nothing far away can change its motion.

mod contact;
mod depenetration;
mod group;
mod island;
mod machines;
mod motor;
mod search;
mod sleep;
mod stiffness;
mod substep;
pub mod wake;
mod warm_start;
mod write_back;

pub(super) use search::BallView;
pub(super) use warm_start::WarmStart;

use super::broad_phase::Grid;
use super::model::Budget;
use super::state::{Balls, Interval, PendingStall, SolveTime, SolvedMotions, Walls};
use contact::{Contacts, WallContact};
use group::{Group, Groups};
use island::Islands;
use substep::{Span, Substeps};

/// A ball that has come to lean on a sleeping island wakes it, and its contacts are then needed too.
const MOST_SEARCHES: u8 = 3;

/// Frames without the solver after which its memory is freed.
const MOST_IDLE_FRAMES: u8 = 100;

/// What comes next in a run of the solver.
#[derive(Clone, Copy, Debug)]
pub(super) enum SolverPhase {
    /// Look for contacts from ball `next` on. `searches` counts the earlier searches, each of which woke an island.
    Search { next: usize, searches: u8 },
    /// Move balls out of overlap. The caller must first move the [members](SolverScratch::members) on to the present
    /// time.
    Depenetrate,
    /// Choose each island's step, stiffness and substeps, and sort the islands into groups.
    Prepare,
    /// Take the substeps of this group of islands, of which `taken` are done.
    Substeps { group: usize, taken: u32 },
}

impl SolverPhase {
    pub const FIRST: Self = Self::Search { next: 0, searches: 0 };
}

#[derive(Clone, Default)]
pub(super) struct SolverScratch {
    /// A view of each ball. The caller fills this in before the first phase.
    pub observed: Vec<BallView>,
    search: search::Scratch,
    contacts: Contacts,
    islands: Islands,
    depenetration: depenetration::Scratch,
    groups: Groups,
    substeps: Substeps,
    motors: Vec<motor::Motor>,
    outcomes: Vec<write_back::Outcome>,
    /// Frames that have begun since the solver last ran.
    idle_frames: u8,
}

impl SolverScratch {
    /// Counts a frame. A gas needs the solver only as it starts, and should not keep its memory for ever.
    pub fn begin_frame(&mut self) {
        self.idle_frames = self.idle_frames.saturating_add(1);
        if self.idle_frames == MOST_IDLE_FRAMES {
            *self = Self { idle_frames: MOST_IDLE_FRAMES, ..Self::default() };
        }
    }

    /// The balls of the islands that are due, in order.
    pub fn members(&self) -> &[u32] {
        &self.islands.members
    }
}

pub(super) struct Solver<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub warm_start: &'a mut WarmStart,
    pub solved: &'a mut SolvedMotions,
    pub stalls: &'a mut Vec<PendingStall>,
    pub interval: &'a Interval,
    /// When in the frame this run of the solver happens.
    pub now: SolveTime,
    /// The time of `now`, in seconds into the sweep.
    pub time: f64,
    pub budget: &'a mut Budget,
}

impl Solver<'_> {
    /// The seconds into the frame at which the present step begins.
    fn step_start(&self) -> f64 {
        self.now.share() * self.interval.period + self.balls.solve_lag
    }

    /// Does a phase, or what the budget allows of it. Returns what comes next, if anything. It borrows the sweep's
    /// `grid` only before the sweep has begun.
    pub fn run(mut self, phase: SolverPhase, grid: &mut Grid, scratch: &mut SolverScratch) -> Option<SolverPhase> {
        scratch.idle_frames = 0;
        match phase {
            SolverPhase::Search { next, searches } => Some(self.find_islands(next, searches, scratch)),
            SolverPhase::Depenetrate => {
                if self.now != SolveTime::FRAME_START {
                    scratch.contacts.keep_only(|ball| scratch.islands.is_due(ball));
                }
                let are_merged = self.depenetrate(&scratch.observed, &mut scratch.contacts, &mut scratch.depenetration);
                if are_merged && self.now == SolveTime::FRAME_START {
                    self.mark_embedded(grid, &mut scratch.depenetration);
                }
                Some(SolverPhase::Prepare)
            }
            SolverPhase::Prepare => {
                self.budget.spent += (scratch.members().len() + scratch.contacts.pairs.len()) as u64;
                self.describe_islands(&mut scratch.islands, &scratch.observed, &scratch.contacts);
                self.inspect_pairs(&mut scratch.islands, &scratch.contacts);
                scratch.groups.form(self.balls.len(), &mut scratch.islands, &scratch.contacts);
                self.buckle_rows(&mut scratch.islands, &mut scratch.contacts);
                stiffness::rescale_loads(&mut scratch.islands, &mut scratch.contacts);
                Some(SolverPhase::Substeps { group: 0, taken: 0 })
            }
            SolverPhase::Substeps { group, taken } => self.solve(group, taken, scratch),
        }
    }

    fn find_islands(&mut self, first: usize, searches: u8, scratch: &mut SolverScratch) -> SolverPhase {
        let SolverScratch { observed, search, contacts, islands, .. } = scratch;
        let next = self.search(first, observed, contacts, search);
        if next < self.balls.len() {
            return SolverPhase::Search { next, searches };
        }
        self.budget.spent += (self.balls.len() + contacts.pairs.len()) as u64;
        self.list_machines(observed, contacts);
        islands.gather(observed, contacts, self.solved);
        let searches = searches + 1;
        if searches < MOST_SEARCHES && self.wake_touched(observed, contacts, islands) {
            return SolverPhase::Search { next: 0, searches };
        }
        SolverPhase::Depenetrate
    }

    /// Takes as many of a group's substeps as the budget allows.
    fn solve(&mut self, number: usize, taken: u32, scratch: &mut SolverScratch) -> Option<SolverPhase> {
        let SolverScratch { contacts, islands, groups, substeps, motors, outcomes, .. } = scratch;
        let Some(group) = groups.get(number) else {
            self.remember_loads(islands, groups, contacts);
            self.let_sleep(islands, contacts);
            self.watch_shifted(&mut scratch.depenetration);
            self.balls.find_next_due();
            return None;
        };
        if taken == 0 {
            self.budget.spent += (group.balls.len() + group.pairs.len()) as u64;
            if group.schedule.impact_passes > 0 {
                self.absorb_impacts(group, islands, contacts, substeps);
            }
            self.set_up(group, islands, contacts, Span::Interval, substeps);
            self.set_up_machines(group, islands, contacts, substeps);
            self.set_up_motors(group, islands, contacts, motors, substeps);
        }
        for taken in taken + 1..=group.schedule.substeps {
            self.stall_overloaded(f64::from(taken - 1) / f64::from(group.schedule.substeps), islands, motors, substeps);
            substeps.take(group.schedule.passes);
            self.budget.spent += group.work_of_a_pass() * u64::from(group.schedule.passes);
            self.budget.spent += substeps.take_link_work();
            if self.budget.is_spent() && taken < group.schedule.substeps {
                return Some(SolverPhase::Substeps { group: number, taken });
            }
        }
        self.write_back(group, islands, contacts, substeps, outcomes);
        Some(SolverPhase::Substeps { group: number + 1, taken: 0 })
    }

    /// Gives a group's balls the velocities that rigid contacts allow, at one instant and with no force acting.
    fn absorb_impacts(&mut self, group: &Group, islands: &Islands, contacts: &Contacts, substeps: &mut Substeps) {
        self.set_up(group, islands, contacts, Span::Instant, substeps);
        substeps.take(group.schedule.impact_passes);
        self.budget.spent += group.work_of_a_pass() * u64::from(group.schedule.impact_passes);
        for (body, &ball) in (0..).zip(&group.balls) {
            let island = islands.of(ball);
            let velocity = substeps.bodies.last_velocity(body).as_dvec3() * island.units.speed;
            let body = &mut self.balls.bodies[ball as usize];
            body.velocity = island.velocity + velocity.truncate();
            self.balls.details[ball as usize].spin = velocity.z / body.radius;
        }
    }

    #[inline(never)]
    fn remember_loads(&mut self, islands: &Islands, groups: &Groups, contacts: &Contacts) {
        let is_member = |ball| islands.is_due(ball);
        let pairs = contacts.pairs.iter().filter(|pair| groups.has(pair.ball));
        self.warm_start.pairs.replace(is_member, pairs.map(|pair| (pair.key(), pair.load)));
        let on_walls = contacts.on_walls.iter().filter(|contact| contact.is_slow && groups.has(contact.ball));
        let load = |contact: &WallContact| contact.load.scaled(islands.of(contact.ball).lasting_share);
        self.warm_start.on_walls.replace(is_member, on_walls.map(|contact| (contact.key, load(contact))));
    }
}
