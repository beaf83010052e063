//! The usual query: a box of the finest level, against its block of 2 × 2 cells.
//!
//! It comes in three parts, each of which waits on memory once: [`Grid::spot`], [`Grid::near`] and
//! [`Grid::list`]. Doing one part for many balls before the next lets those waits overlap.

use super::{Found, Grid, NONE};
use crate::physics::broad::cell::{LANES, Sides};
use crate::physics::broad::level::WIDEST;
use crate::physics::geometry::Bounds;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// The most balls that enter together.
pub const RUN: usize = 64;
/// Cells. In a table no larger, fetching them early costs a run more than it saves.
const CACHED_TABLE: usize = 1 << 14;

/// A box that fits the finest level, and its place there.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    bounds: Bounds,
    pub(super) sides: Sides,
    /// The cell that it is filed in, and the lower left one of its block.
    pub(super) home: u32,
    block: u32,
}

/// What a ball found in its block.
#[derive(Clone, Copy, Default)]
pub(super) struct Near {
    /// A bit for each lane of the four cells.
    lanes: u64,
    id: u32,
    block: u32,
}

/// Balls that wait to enter together, so that their waits on memory overlap.
#[derive(Clone)]
pub struct Run {
    ids: [u32; RUN],
    spots: [Spot; RUN],
    /// The part of those that has yet to enter.
    waiting: Range<usize>,
    nears: [Near; RUN],
}

impl Default for Run {
    fn default() -> Self {
        Self { ids: [0; RUN], spots: [Spot::default(); RUN], waiting: 0..0, nears: [Near::default(); RUN] }
    }
}

impl Run {
    /// At most [`RUN`] may be added before all have entered.
    #[inline(always)]
    pub fn add(&mut self, id: usize, bounds: Bounds, grid: &Grid) {
        let at = self.waiting.end;
        self.ids[at] = id as u32;
        self.spots[at] = grid.spot(bounds);
        self.waiting.end += 1;
        if grid.table > CACHED_TABLE {
            grid.prefetch(&self.spots[at]);
        }
    }

    pub fn len(&self) -> usize {
        self.waiting.len()
    }
}

impl Grid {
    #[inline(always)]
    pub fn spot(&self, bounds: Bounds) -> Spot {
        let quanta @ [left, bottom, ..] = self.finest.quantise(bounds);
        let home = self.cell(left, bottom, 0);
        let block = self.cell(left - WIDEST, bottom - WIDEST, 0);
        Spot { bounds, sides: quanta.into(), home, block }
    }

    /// One of a block's four cells, row by row.
    #[inline(always)]
    fn corner(&self, block: u32, corner: usize) -> usize {
        (block as usize + corner % 2 + corner / 2 * self.stride as usize) & self.table.wrapping_sub(1)
    }

    /// Starts to fetch from memory what entering here will read.
    #[inline(always)]
    fn prefetch(&self, spot: &Spot) {
        self.cells.prefetch_two(spot.block as usize);
        self.cells.prefetch_two(self.corner(spot.block, 2));
    }

    /// The same for a ball that must leave its lane first.
    #[inline(always)]
    pub fn prefetch_move(&self, id: usize, spot: &Spot) {
        self.prefetch(spot);
        prefetch_index(&self.slots, id);
    }

    /// A bit for each level that must be searched in full: the finest if the block has spilled, and
    /// the coarser ones if they have a box nearby.
    #[inline(always)]
    pub(super) fn beyond_block(&self, spot: &Spot) -> u64 {
        let spilled = |corner| self.next[self.corner(spot.block, corner)] != NONE;
        let finest = self.has_spilled() && (0..4).any(spilled);
        let coarser = self.used > 1 && self.coarse.overlaps(spot.bounds);
        u64::from(finest) | if coarser { self.used & !1 } else { 0 }
    }

    #[inline(always)]
    pub(super) fn near(&self, id: usize, spot: &Spot) -> Near {
        assert!(self.table > 0);
        let corner = |corner| self.corner(spot.block, corner);
        let lanes = self.cells.overlapping([corner(0), corner(1), corner(2), corner(3)], self.table, spot.sides);
        Near { lanes, id: id as u32, block: spot.block }
    }

    /// Enters a run's balls in order, as far as the first that needs more than its block. That one
    /// leaves the run too, and is returned for [`Self::enter`].
    #[inline(never)]
    pub fn enter_run<const AT_ONCE: usize>(&mut self, run: &mut Run, found: &mut Found) -> Option<(usize, Bounds)> {
        let mut kept = 0;
        let mut crowded = None;
        for at in run.waiting.clone() {
            let (id, spot) = (run.ids[at] as usize, &run.spots[at]);
            if self.beyond_block(spot) != 0 || self.cells.is_full(spot.home as usize) {
                crowded = Some(at);
                break;
            }
            let near = self.near(id, spot);
            self.slots[id] = self.cells.put(spot.home as usize, id, &spot.sides);
            run.nears[kept % RUN] = near;
            kept += usize::from(near.lanes != 0);
        }
        for near in &run.nears[..kept] {
            self.list::<AT_ONCE>(near, found);
        }
        let left = crowded.map(|at| at + 1..run.waiting.end).filter(|left| !left.is_empty());
        run.waiting = left.unwrap_or(0..0);
        crowded.map(|at| (run.ids[at] as usize, run.spots[at].bounds))
    }

    /// It takes `AT_ONCE` unasked, which is quicker than a branch if most balls find no more.
    #[inline(always)]
    pub(super) fn list<const AT_ONCE: usize>(&self, &Near { mut lanes, id, block }: &Near, found: &mut Found) {
        loop {
            let mut length = found.len();
            let mut pairs = [[id; 2]; AT_ONCE];
            for [_, other] in &mut pairs {
                let bit = lanes.trailing_zeros() as usize % 64;
                *other = self.cells.id(self.corner(block, bit / LANES), bit % LANES);
                length += usize::from(lanes != 0);
                lanes &= lanes.wrapping_sub(1);
            }
            found.extend_from_slice(&pairs);
            found.truncate(length);
            if lanes == 0 {
                break;
            }
        }
    }
}
