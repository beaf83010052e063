//! Where small boxes go in the grid's finest level. This is worked out for four boxes at a time.

use super::Grid;
use crate::physics::broad_phase::cell::Sides;
use crate::physics::broad_phase::level::{CELL_BITS, WIDEST};
use crate::physics::broad_phase::{LaneMask, WideAabb};
use crate::physics::geometry::Bounds;
use wide::bytemuck::cast;
use wide::i32x4;

/// The boxes of `FOURS` groups of four balls, and the cells that each box needs.
#[derive(Clone, Copy)]
pub struct Addresses<const FOURS: usize> {
    pub(super) boxes: [WideAabb; FOURS],
    sides: [[Sides; 4]; FOURS],
    /// The cells that they are stored in.
    homes: [[u32; 4]; FOURS],
    /// The left cells of the lower and the upper row of their blocks.
    rows: [[[u32; 4]; FOURS]; 2],
}

impl<const FOURS: usize> Default for Addresses<FOURS> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            boxes: [WideAabb::default(); FOURS],
            sides: [[Sides::default(); 4]; FOURS],
            homes: [[0; 4]; FOURS],
            rows: [[[0; 4]; FOURS]; 2],
        }
    }
}

/// One ball's box and its place.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub(super) id: usize,
    pub(super) sides: &'a Sides,
    pub(super) home: usize,
    pub(super) rows: [usize; 2],
    boxes: &'a WideAabb,
    lane: usize,
}

impl Address<'_> {
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        self.boxes.lane(self.lane)
    }
}

impl<const FOURS: usize> Addresses<FOURS> {
    /// The address at this place, labelled with the index of its ball.
    #[inline(always)]
    pub fn get(&self, at: usize, id: usize) -> Address<'_> {
        let at = at % (4 * FOURS);
        Address {
            id,
            sides: &self.sides.as_flattened()[at],
            home: self.homes.as_flattened()[at] as usize,
            rows: [self.rows[0].as_flattened()[at] as usize, self.rows[1].as_flattened()[at] as usize],
            boxes: &self.boxes[at / 4],
            lane: at % 4,
        }
    }

    /// Finds the cells for one group of four boxes. Returns the lanes for which that succeeded: the box must fit the
    /// finest level, and its block must not wrap round the end of the table.
    #[inline(always)]
    pub(super) fn place(&mut self, four: usize, grid: &Grid) -> LaneMask {
        let (quanta @ [left, bottom, ..], fit) = grid.finest.quantise_small(&self.boxes[four], WIDEST);
        let last = i32x4::splat(grid.table as i32 - 1);
        let stride = i32x4::splat(grid.stride as i32);
        let column = (left - WIDEST as i32) >> CELL_BITS;
        let row: i32x4 = (bottom - WIDEST as i32) >> CELL_BITS;
        let row_start = row * stride;
        let home = (left >> CELL_BITS) + row_start + (stride & (bottom >> CELL_BITS).simd_gt(row));
        let lower = (column + row_start) & last;
        let upper = (column + row_start + stride) & last;
        self.sides[four] = Sides::of_four(quanta);
        self.homes[four] = cast(home & last);
        self.rows[0][four] = cast(lower);
        self.rows[1][four] = cast(upper);
        if grid.table > 0 { fit & (lower.simd_lt(last) & upper.simd_lt(last)).to_bitmask() } else { 0 }
    }
}

impl Grid {
    /// The addresses of four boxes, and the lanes in which the address is valid.
    #[inline(always)]
    pub fn addresses(&self, boxes: WideAabb) -> (Addresses<1>, LaneMask) {
        let mut addresses = Addresses { boxes: [boxes], ..Addresses::default() };
        let placed = addresses.place(0, self);
        (addresses, placed)
    }
}
