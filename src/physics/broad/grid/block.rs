//! The usual query: a box of the finest level, against its block of 2 × 2 cells.
//!
//! It comes in three parts, each of which waits on memory once: [`Grid::spot`], [`Grid::near`] and
//! [`Grid::list`]. Doing one part for many balls before the next lets those waits overlap.

use super::{Found, Grid, NONE};
use crate::physics::broad::cell::{LANES, Sides};
use crate::physics::broad::level::WIDEST;
use crate::physics::geometry::Bounds;
use prefetch_index::prefetch_index;

/// The most balls that enter together.
pub const RUN: usize = 64;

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
pub struct Near {
    /// A bit for each lane of the four cells.
    lanes: u64,
    id: u32,
    block: u32,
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
    pub fn prefetch(&self, spot: &Spot) {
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

    /// Enters up to [`RUN`] balls numbered from `first`, as far as the first that needs more than its
    /// block. Returns how many entered, and what they found, to [`Self::list`] before any ball leaves.
    #[inline(never)]
    pub fn enter_run<'a>(&mut self, first: usize, spots: &[Spot], nears: &'a mut Vec<Near>) -> (usize, &'a [Near]) {
        nears.resize(RUN, Near::default());
        let nears = &mut nears[..RUN];
        let mut entered = 0;
        let mut kept = 0;
        for spot in spots {
            if self.beyond_block(spot) != 0 || self.cells.is_full(spot.home as usize) {
                break;
            }
            let near = self.near(first + entered, spot);
            self.slots[first + entered] = self.cells.put(spot.home as usize, first + entered, &spot.sides);
            nears[kept % RUN] = near;
            kept += usize::from(near.lanes != 0);
            entered += 1;
        }
        (entered, &nears[..kept])
    }

    #[inline(always)]
    pub fn list(&self, &Near { mut lanes, id, block }: &Near, found: &mut Found) {
        // Most balls find two or fewer, and taking two unasked is quicker than a branch.
        let mut take = || {
            let bit = lanes.trailing_zeros() as usize % 64;
            let any = lanes != 0;
            lanes &= lanes.wrapping_sub(1);
            ([id, self.cells.id(self.corner(block, bit / LANES), bit % LANES)], any, lanes != 0)
        };
        loop {
            let (one, any, _) = take();
            let (two, another, more) = take();
            let before = found.len();
            found.extend_from_slice(&[one, two]);
            found.truncate(before + usize::from(any) + usize::from(another));
            if !more {
                break;
            }
        }
    }
}
