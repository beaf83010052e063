//! The common query of the grid: one box of the finest level, against the block of 2 × 2 cells around it.

use super::address::Address;
use super::{CandidatePairs, Grid, NONE};
use crate::physics::broad_phase::cell::LANES;
use crate::physics::broad_phase::level::WIDEST;
use crate::physics::broad_phase::{Layers, ones};
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use prefetch_index::prefetch_index;

/// Cells. In a table no larger, fetching them early costs a batch more than it saves.
const CACHED_TABLE: usize = 1 << 14;

impl Grid {
    pub(super) fn is_cached(&self) -> bool {
        self.table <= CACHED_TABLE
    }

    /// Starts to fetch from memory what entering here will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, rows: [usize; 2]) {
        for row in rows {
            self.cells.prefetch_two(row);
        }
    }

    /// Starts to fetch what a ball will need when it leaves the grid and enters again, with its lower left corner near
    /// `corner`.
    #[inline(always)]
    pub fn prefetch_move(&self, id: usize, corner: DVec2) {
        let [left, bottom, ..] = self.finest.quantise(Bounds::around(corner - self.origin, 0.0));
        let lower = self.cell(left - WIDEST, bottom - WIDEST, 0);
        self.prefetch([lower, self.wrap(lower + self.stride)].map(|row| row as usize));
        prefetch_index(&self.slots, id);
    }

    /// Whether every block has all that a ball there could find.
    #[inline(always)]
    pub(super) fn is_flat(&self) -> bool {
        !self.has_spilled() && !self.has_coarse
    }

    /// Whether a cell of a ball's block has spilled into another.
    #[inline(always)]
    pub(super) fn block_has_spilled(&self, address: Address) -> bool {
        self.has_spilled() && address.rows.into_iter().any(|row| self.next[row..][..2] != [NONE; 2])
    }

    /// Whether the coarser levels, or the grids of other kinds, have a box near a ball.
    #[inline(always)]
    pub(super) fn is_near_coarse(&self, address: Address) -> bool {
        self.has_coarse && self.coarse.overlaps(address.bounds())
    }

    /// [`Self::find`] for a ball that has an address. It gives up on a cell after `depth` links of its chain.
    #[inline(always)]
    pub fn find_at(&self, address: Address, depth: usize, found: &mut CandidatePairs) -> u64 {
        self.list(address, self.cells.overlapping_block(address.rows, address.sides), found);
        let mut work = 1;
        if self.block_has_spilled(address) {
            work += self.find_spilled(address, depth, found);
        }
        if self.is_near_coarse(address) {
            work += self.search(self.used & !1, address.id, address.bounds(), depth, found);
            work += self.kinds.search(address.id, Layers::ALL, address.bounds(), depth, found);
        }
        work
    }

    /// Looks in the cells that those of a block have spilled into. Returns the work done.
    #[inline(never)]
    fn find_spilled(&self, address: Address, depth: usize, found: &mut CandidatePairs) -> u64 {
        let mut looked = 0;
        let [lower, upper] = address.rows;
        for head in [lower, lower + 1, upper, upper + 1] {
            for cell in self.chain(head).take(depth).skip(1) {
                looked += 1;
                self.list_cell(address.id, cell, address.sides, found);
            }
        }
        looked / 2
    }

    /// [`Self::insert`] for a ball that has an address.
    #[inline(always)]
    pub fn insert_at(&mut self, address: Address) {
        self.store(address.id, address.sides, address.home);
    }

    /// [`Self::enter`] for a ball that has an address.
    #[inline(always)]
    pub fn enter_at(&mut self, address: Address, depth: usize, found: &mut CandidatePairs) -> u64 {
        let work = self.find_at(address, depth, found);
        self.insert_at(address);
        work
    }

    /// Lists the balls in these lanes of a block.
    #[inline(always)]
    pub(super) fn list(&self, address: Address, lanes: u64, found: &mut CandidatePairs) {
        for bit in ones(lanes) {
            let corner = bit / LANES;
            let row = std::hint::select_unpredictable(corner < 2, address.rows[0], address.rows[1]);
            found.push([address.id as u32, self.cells.id(row + corner % 2, bit % LANES)]);
        }
    }
}
