//! The neighbour list: the pairs of balls that are near each other, kept from step to step.
//!
//! Each ball is listed with a disc that is a little wider than its range, and is looked up in the grid again only when
//! its range leaves that disc. The list is only a cache. It has every pair that is within range, whatever went
//! before, so nothing that happens to the balls can make it wrong.

use super::BallView;
use crate::physics::broad_phase::{BATCH_SIZE, Batch, CandidatePairs, Grid, Layers, Sizing, ones, which};
use crate::physics::geometry::Bounds;
use crate::physics::solver::warm_start::Key;
use crate::physics::state::common_radius;
use bevy::math::DVec2;

/// Share of the balls. If more have left their discs, a new list is quicker than mending the old one.
const MOST_STRAYS: f64 = 0.25;
/// Full cells that one ball looks through, so that a crowd on one spot costs little more than a heap.
/// They hold 192 balls, which leaves room for small ones among the common ones.
const MOST_CELLS_DEEP: usize = 12;
/// The width of the grid's finest boxes, in radii of a disc. It is over two, to allow for their rounding.
const RADII_A_ROOM: f64 = 2.05;

/// Its radius is zero for a ball that is left out.
#[derive(Clone, Copy, Default)]
struct Disc {
    center: DVec2,
    radius: f64,
    is_asleep: bool,
    /// The pairs of such a ball depend on its layers, so they are found afresh in each step.
    ignores_own_kind: bool,
}

impl Disc {
    #[inline(always)]
    fn around(ball: &BallView) -> Self {
        Self {
            center: ball.position,
            radius: ball.listed_range(),
            is_asleep: ball.is_asleep,
            ignores_own_kind: ball.ignores_own_kind,
        }
    }

    #[inline(always)]
    fn still_suits(&self, ball: &BallView) -> bool {
        let room = self.radius - ball.range();
        let is_inside = (room >= 0.0) & (self.center.distance_squared(ball.position) <= room * room);
        let is_left_out = self.radius == 0.0;
        let is_unchanged = (is_left_out == (ball.radius == 0.0)) & (self.is_asleep == ball.is_asleep);
        (is_inside | is_left_out) & is_unchanged & !(self.ignores_own_kind | ball.ignores_own_kind)
    }

    /// Two sleepers need no contact.
    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        (self.center.distance_squared(other.center) <= reach * reach) & !(self.is_asleep & other.is_asleep)
    }

    fn bounds(&self) -> Bounds {
        Bounds::around(self.center, self.radius)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    /// The list has every pair whose discs meet.
    Whole,
    /// It is being made, a batch at a time.
    Growing,
    /// It is not kept, and each batch's pairs are found afresh.
    #[default]
    Dropped,
}

#[derive(Clone, Default)]
pub struct Neighbours {
    /// The pairs, sorted. The order in which the grid finds them depends on balls that are far away, so it must not be
    /// used.
    pairs: Vec<Key>,
    state: State,
    /// The disc that each ball was listed with.
    discs: Vec<Disc>,
    has_strayed: Vec<bool>,
    strays: Vec<usize>,
    grid: Grid,
    found: CandidatePairs,
    /// The newly found pairs whose discs meet, sorted.
    latest: Vec<Key>,
    /// Scratch space for merging two lists.
    merged: Vec<Key>,
}

impl Neighbours {
    /// Begins a search: mends the list, or else empties it.
    #[inline(never)]
    pub fn begin(&mut self, observed: &[BallView], is_exhaustive: bool, sizing: impl FnOnce() -> Sizing) {
        let is_kept = self.state == State::Whole && !is_exhaustive && self.discs.len() == observed.len();
        if is_kept && self.find_strays(observed) as f64 <= MOST_STRAYS * observed.len() as f64 && self.mend(observed) {
            return;
        }
        self.state = if is_exhaustive { State::Dropped } else { State::Growing };
        self.pairs.clear();
        self.discs.clear();
        self.discs.extend(observed.iter().map(Disc::around));
        self.grid.reset(observed.len(), is_exhaustive, || {
            let Sizing { room, origin } = sizing();
            let disc_room = RADII_A_ROOM * common_radius(observed.len(), |ball| self.discs[ball].radius);
            Sizing { room: room.max(disc_room), origin }
        });
        for (ball, disc) in self.discs.iter().enumerate().filter(|(_, disc)| disc.is_asleep && disc.radius > 0.0) {
            self.grid.insert(
                ball,
                layers_of(&observed[ball]),
                disc.bounds(),
                self.grid.level_for(2.0 * disc.radius, 0).0,
            );
        }
    }

    /// The point that a batch's discs must be measured from.
    pub fn origin(&self) -> DVec2 {
        self.grid.origin()
    }

    /// The pairs of the batch that begins with ball `first`, in order. Over all the batches, each pair comes once.
    /// `batch` has the discs of the `awake` ones.
    #[inline(never)]
    pub fn of_batch(
        &mut self,
        observed: &[BallView],
        first: usize,
        batch: &mut Batch,
        awake: u64,
        work: &mut u64,
    ) -> &[Key] {
        if self.state == State::Whole {
            let start_of = |ball: usize| self.pairs.partition_point(|&key| key < Key::new(ball as u32, 0));
            let pairs = &self.pairs[start_of(first)..start_of(first + BATCH_SIZE)];
            *work += pairs.len() as u64;
            return pairs;
        }
        let discs = &self.discs[first..self.discs.len().min(first + BATCH_SIZE)];
        let usual = awake & which(discs, |disc| !disc.ignores_own_kind);
        let unusual = awake & !batch.place(usual, &self.grid);
        for ball in ones(unusual).map(|at| first + at) {
            *work += 1 + self.enter(observed, ball);
        }
        *work += 2 * batch.len() as u64;
        loop {
            self.grid.enter_batch(batch, &mut self.found);
            let Some(crowded) = batch.pop() else { break };
            *work += 1 + self.grid.enter_at(crowded, MOST_CELLS_DEEP, &mut self.found);
        }
        *work += self.found.len() as u64;
        self.sort_found();
        if self.grid.is_crowded() {
            self.state = State::Dropped;
        }
        if self.state == State::Growing {
            self.pairs.extend_from_slice(&self.latest);
        }
        &self.latest
    }

    /// Ends a search that has been through every batch.
    pub fn end(&mut self) {
        if self.state == State::Growing {
            // A sleeper is found by a ball of any batch.
            self.pairs.sort_unstable();
            self.state = State::Whole;
        }
    }

    /// Marks the balls that have left their discs, and counts them.
    #[inline(never)]
    fn find_strays(&mut self, observed: &[BallView]) -> usize {
        self.has_strayed.clear();
        self.has_strayed.extend(self.discs.iter().zip(observed).map(|(disc, ball)| !disc.still_suits(ball)));
        self.has_strayed.iter().filter(|&&has_strayed| has_strayed).count()
    }

    /// Lists those balls again. It gives up, and returns false, if they make a crowd.
    #[inline(never)]
    fn mend(&mut self, observed: &[BallView]) -> bool {
        self.strays.clear();
        self.strays.extend((0..observed.len()).filter(|&ball| self.has_strayed[ball]));
        if self.strays.is_empty() {
            return true;
        }
        for &ball in &self.strays {
            self.grid.remove(ball);
            self.discs[ball] = Disc::around(&observed[ball]);
        }
        for at in 0..self.strays.len() {
            if self.discs[self.strays[at]].radius > 0.0 {
                self.enter(observed, self.strays[at]);
            }
            if self.grid.is_crowded() {
                self.found.clear();
                return false;
            }
        }
        self.sort_found();
        self.merge_latest();
        true
    }

    /// Puts the strays' new pairs in place of their old ones.
    #[inline(never)]
    fn merge_latest(&mut self) {
        let has_strayed = &self.has_strayed[..];
        let mut latest = &self.latest[..];
        self.merged.clear();
        for &key in &self.pairs {
            while let [new, later @ ..] = latest
                && *new <= key
            {
                self.merged.push(*new);
                latest = later;
            }
            let [ball, other] = key.balls();
            if !(has_strayed[ball as usize] | has_strayed[other as usize]) {
                self.merged.push(key);
            }
        }
        self.merged.extend_from_slice(latest);
        std::mem::swap(&mut self.pairs, &mut self.merged);
    }

    /// Returns the work done.
    fn enter(&mut self, observed: &[BallView], ball: usize) -> u64 {
        let disc = self.discs[ball];
        let (level, _) = self.grid.level_for(2.0 * disc.radius, 0);
        self.grid.enter(ball, layers_of(&observed[ball]), disc.bounds(), level, MOST_CELLS_DEEP, &mut self.found)
    }

    /// Turns the found pairs into the latest ones.
    #[inline(never)]
    fn sort_found(&mut self) {
        self.latest.resize(self.found.len(), Key::default());
        let (places, discs) = (&mut self.latest[..], &self.discs[..]);
        let mut count = 0;
        // Without a branch, since which are near is anyone's guess.
        for [one, other] in self.found.drain(..) {
            places[count] = Key::of_pair(one, other);
            count += usize::from(discs[one as usize].meets(&discs[other as usize]));
        }
        self.latest.truncate(count);
        self.latest.sort_unstable();
        self.latest.dedup();
    }
}

/// A ball that keeps its pairs must be listed with every neighbour, since its layers may change.
fn layers_of(ball: &BallView) -> Layers {
    if ball.ignores_own_kind { ball.layers } else { Layers::ALL }
}
