//! Up to 64 balls with consecutive indices, which enter the grid together.
//!
//! Each job is done for the whole batch before the next job starts. Such short loops stay in the processor's registers,
//! and their waits on memory overlap. A subset of a batch is a `u64`, with one bit for each ball.

use super::address::{Address, Addresses};
use super::{CandidatePairs, Grid};
use crate::physics::broad_phase::{ALL_FOUR, LaneMask, WideAabb, ones};
use bevy::math::DVec2;
use wide::f32x4;

/// The most balls in a batch.
pub const BATCH_SIZE: usize = u64::BITS as usize;

/// A centre and a radius for each ball of a batch.
#[derive(Default)]
pub struct Discs([[f32x4; 4]; BATCH_SIZE / 4]);

impl Discs {
    #[inline(always)]
    pub fn set(&mut self, at: usize, center: DVec2, radius: f64) {
        self.0.as_flattened_mut()[at] = f32x4::from_array([center.x, center.y, radius, 0.0].map(|part| part as f32));
    }
}

#[derive(Clone)]
pub struct Batch {
    /// The index of the batch's first ball.
    first: usize,
    addresses: Addresses<{ BATCH_SIZE / 4 }>,
    /// The balls that have yet to enter the grid.
    waiting: u64,
    /// For each that has just entered, a bit for each lane of its block that it overlaps.
    overlaps: [u64; BATCH_SIZE],
}

impl Default for Batch {
    fn default() -> Self {
        Self { first: 0, addresses: Addresses::default(), waiting: 0, overlaps: [0; BATCH_SIZE] }
    }
}

impl Batch {
    /// Starts a batch at ball `first`, and asks `boxes_of` for each group of four that has a `wanted` ball. Returns the
    /// wanted balls that `boxes_of` also accepts.
    #[inline(always)]
    pub fn begin(&mut self, first: usize, wanted: u64, mut boxes_of: impl FnMut(usize) -> (WideAabb, LaneMask)) -> u64 {
        self.first = first;
        by_fours(wanted, |four, _| {
            let (boxes, accepted) = boxes_of(four);
            self.addresses.boxes[four] = boxes;
            accepted
        })
    }

    /// Starts a batch with a box around each disc. Returns the wanted balls that are not points.
    #[inline(always)]
    pub fn begin_around(&mut self, first: usize, wanted: u64, discs: &Discs) -> u64 {
        self.begin(first, wanted, |four| {
            let [x, y, radii, _] = f32x4::transpose(discs.0[four]);
            (WideAabb::around([x, y], radii), radii.simd_gt(f32x4::ZERO).to_bitmask())
        })
    }

    /// The `asked` balls whose boxes pass a test. The boxes are measured from `origin`, but the test gets them in the
    /// world's coordinates.
    #[inline(always)]
    pub fn which(&self, asked: u64, origin: DVec2, test: impl Fn(&WideAabb, LaneMask) -> LaneMask) -> u64 {
        if origin == DVec2::ZERO {
            return by_fours(asked, |four, asked| test(&self.addresses.boxes[four], asked));
        }
        by_fours(asked, |four, asked| test(&self.addresses.boxes[four].shifted(origin), asked))
    }

    /// Finds an address for each `wanted` ball. The balls that get one then wait to enter the grid, and are returned.
    #[inline(never)]
    pub fn place(&mut self, wanted: u64, grid: &Grid) -> u64 {
        self.waiting = by_fours(wanted, |four, _| self.addresses.place(four, grid));
        if !grid.is_cached() {
            ones(self.waiting).for_each(|at| grid.prefetch(self.address(at).rows));
        }
        self.waiting
    }

    /// How many balls wait to enter.
    pub fn len(&self) -> usize {
        self.waiting.count_ones() as usize
    }

    #[inline(always)]
    pub fn address(&self, at: usize) -> Address<'_> {
        self.addresses.get(at, self.first + at)
    }

    /// Takes out the first ball that waits.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Address<'_>> {
        let at = ones(self.waiting).next()?;
        self.waiting &= self.waiting - 1;
        Some(self.address(at))
    }
}

/// The `asked` balls that pass a test. The test is run on each group of four that has an asked ball.
#[inline(always)]
fn by_fours(asked: u64, mut test: impl FnMut(usize, LaneMask) -> LaneMask) -> u64 {
    let mut passed = 0;
    for four in 0..BATCH_SIZE / 4 {
        let asked = (asked >> (4 * four)) as LaneMask & ALL_FOUR;
        if asked != 0 {
            passed |= u64::from(test(four, asked)) << (4 * four);
        }
    }
    passed & asked
}

impl Grid {
    /// Enters the waiting balls in order. It stops at the first ball that needs more than its own block of cells, which
    /// the caller must pass from [`Batch::pop`] to [`Self::enter_at`].
    #[inline(never)]
    pub fn enter_batch(&mut self, batch: &mut Batch, found: &mut CandidatePairs) {
        let with_overlaps =
            if self.is_flat() { self.store_batch::<true>(batch) } else { self.store_batch::<false>(batch) };
        for at in ones(with_overlaps) {
            self.list(batch.address(at), batch.overlaps[at % BATCH_SIZE], found);
        }
    }

    /// Stores the waiting balls, and returns those whose boxes overlap another ball's.
    #[inline(always)]
    fn store_batch<const IS_FLAT: bool>(&mut self, batch: &mut Batch) -> u64 {
        let mut with_overlaps = 0;
        let mut waiting = batch.waiting;
        while waiting != 0 {
            let at = waiting.trailing_zeros() as usize;
            let address = batch.address(at);
            if self.cells.is_full(address.home)
                || !IS_FLAT && (self.block_has_spilled(address) || self.is_near_coarse(address))
            {
                break;
            }
            let overlaps = self.cells.overlapping_block(address.rows, address.sides);
            self.slots[address.id] = self.cells.put(address.home, address.id as u32, address.sides);
            batch.overlaps[at] = overlaps;
            with_overlaps |= u64::from(overlaps != 0) << at;
            waiting &= waiting - 1;
        }
        batch.waiting = waiting;
        with_overlaps
    }

    /// Stores the balls that wait, and looks for nothing.
    #[inline(never)]
    pub fn insert_batch(&mut self, batch: &mut Batch) {
        for at in ones(std::mem::take(&mut batch.waiting)) {
            self.insert_at(batch.address(at));
        }
    }
}
