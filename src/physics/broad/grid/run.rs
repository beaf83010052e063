//! Balls with numbers in a row, which enter the grid together.
//!
//! Each thing is done for the whole run before the next. Such short loops keep to the processor's registers,
//! and their waits on memory overlap. Some of a run's balls are named by a `u64`, with a bit for each.

use super::spots::{Spot, Spots};
use super::{Found, Grid};
use crate::physics::broad::{ALL_FOUR, Outlines, Which, ones};
use bevy::math::DVec2;
use wide::f32x4;

/// The most balls in a run.
pub const RUN: usize = u64::BITS as usize;

/// A centre and a radius for each ball of a run.
#[derive(Default)]
pub struct Discs([[f32x4; 4]; RUN / 4]);

impl Discs {
    #[inline(always)]
    pub fn set(&mut self, at: usize, center: DVec2, radius: f64) {
        self.0.as_flattened_mut()[at] = f32x4::from_array([center.x, center.y, radius, 0.0].map(|part| part as f32));
    }
}

#[derive(Clone)]
pub struct Run {
    /// The number of its first ball.
    first: usize,
    spots: Spots<{ RUN / 4 }>,
    /// Those that have yet to enter.
    waiting: u64,
    /// For each that has just entered, a bit for each lane of its block that it overlaps.
    overlaps: [u64; RUN],
}

impl Default for Run {
    fn default() -> Self {
        Self { first: 0, spots: Spots::default(), waiting: 0, overlaps: [0; RUN] }
    }
}

impl Run {
    /// Begins with this ball. It takes the outlines of each four that has a `wanted` ball, and returns the
    /// wanted ones that `outline` also accepts.
    #[inline(always)]
    pub fn begin(&mut self, first: usize, wanted: u64, mut outline: impl FnMut(usize) -> (Outlines, Which)) -> u64 {
        self.first = first;
        by_fours(wanted, |four, _| {
            let (outlines, accepted) = outline(four);
            self.spots.outlines[four] = outlines;
            accepted
        })
    }

    /// The same for discs. It accepts those that are not points.
    #[inline(always)]
    pub fn begin_around(&mut self, first: usize, wanted: u64, discs: &Discs) -> u64 {
        self.begin(first, wanted, |four| {
            let [x, y, radii, _] = f32x4::transpose(discs.0[four]);
            (Outlines::around([x, y], radii), radii.simd_gt(f32x4::ZERO).to_bitmask())
        })
    }

    /// Those of the `asked` balls that pass a test of their outlines.
    #[inline(always)]
    pub fn which(&self, asked: u64, test: impl Fn(&Outlines, Which) -> Which) -> u64 {
        by_fours(asked, |four, asked| test(&self.spots.outlines[four], asked))
    }

    /// Makes those of the `wanted` balls that have a spot wait to enter, and returns them.
    #[inline(never)]
    pub fn place(&mut self, wanted: u64, grid: &Grid) -> u64 {
        self.waiting = by_fours(wanted, |four, _| self.spots.place(four, grid));
        if !grid.is_cached() {
            ones(self.waiting).for_each(|at| grid.prefetch(self.spot(at).rows));
        }
        self.waiting
    }

    /// How many wait.
    pub fn len(&self) -> usize {
        self.waiting.count_ones() as usize
    }

    #[inline(always)]
    pub fn spot(&self, at: usize) -> Spot<'_> {
        self.spots.get(at, self.first + at)
    }

    /// Takes out the first that waits.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Spot<'_>> {
        let at = ones(self.waiting).next()?;
        self.waiting &= self.waiting - 1;
        Some(self.spot(at))
    }
}

/// Those of the `asked` balls that pass a test, which is put to each four that has any.
#[inline(always)]
fn by_fours(asked: u64, mut test: impl FnMut(usize, Which) -> Which) -> u64 {
    let mut passed = 0;
    for four in 0..RUN / 4 {
        let asked = (asked >> (4 * four)) as Which & ALL_FOUR;
        if asked != 0 {
            passed |= u64::from(test(four, asked)) << (4 * four);
        }
    }
    passed & asked
}

impl Grid {
    /// Enters the balls that wait, in order, up to the first that needs more than its block. That one is
    /// for [`Run::pop`] and [`Self::enter_at`].
    #[inline(never)]
    pub fn enter_run(&mut self, run: &mut Run, found: &mut Found) {
        let with_overlaps = if self.is_flat() { self.file_run::<true>(run) } else { self.file_run::<false>(run) };
        for at in ones(with_overlaps) {
            self.list(run.spot(at), run.overlaps[at % RUN], found);
        }
    }

    /// Returns those that overlap any ball.
    #[inline(always)]
    fn file_run<const IS_FLAT: bool>(&mut self, run: &mut Run) -> u64 {
        let mut with_overlaps = 0;
        let mut waiting = run.waiting;
        while waiting != 0 {
            let at = waiting.trailing_zeros() as usize;
            let spot = run.spot(at);
            if self.cells.is_full(spot.home) || !IS_FLAT && (self.block_has_spilled(spot) || self.is_near_coarse(spot))
            {
                break;
            }
            let overlaps = self.cells.overlapping_block(spot.rows, spot.sides);
            self.slots[spot.id] = self.cells.put(spot.home, spot.id as u32, spot.sides);
            run.overlaps[at] = overlaps;
            with_overlaps |= u64::from(overlaps != 0) << at;
            waiting &= waiting - 1;
        }
        run.waiting = waiting;
        with_overlaps
    }

    /// Files the balls that wait, and looks for nothing.
    #[inline(never)]
    pub fn insert_run(&mut self, run: &mut Run) {
        for at in ones(std::mem::take(&mut run.waiting)) {
            self.insert_at(run.spot(at));
        }
    }
}
