//! A uniform grid of the walls' boxes, which answers a small query from one cache line.
//!
//! Each cell lists the boxes that enter it, or that enter the next cell up, right or both. So a query that is narrower
//! than a cell needs only the cell of its lower left corner.

use super::cell::{Cells, Sides};
use super::level::{CELL, CELL_BITS, GridLevel, cut_down};
use super::{LaneMask, WideAabb, ones};
use crate::physics::geometry::Bounds;
use wide::i32x4;

/// With more cells or more entries than these, the grid would cost more to build than it saves.
const MOST_CELLS: i64 = 1 << 15;
const MOST_ENTRIES: i64 = 4 * MOST_CELLS;
/// Cells from the origin, beyond which no box is narrow.
const FAR: i64 = 1 << 30;

#[derive(Clone, Default)]
pub struct StaticGrid {
    level: GridLevel,
    /// The column and row of the lower left cell.
    origin: [i64; 2],
    /// The columns and rows; none while it is empty.
    size: [i64; 2],
    cells: Cells,
}

/// The items that a query found.
pub struct Matches<'a> {
    cells: &'a Cells,
    cell: usize,
    lanes: u64,
}

impl StaticGrid {
    pub fn clear(&mut self) {
        self.size = [0; 2];
    }

    /// Builds the grid from boxes that lie within `extent`. The grid stays empty if building it would cost too much.
    pub fn build(&mut self, extent: Bounds, cell_width: f64, boxes: impl Iterator<Item = (Bounds, u32)>) {
        self.clear();
        self.level = GridLevel::with_cells_of(cell_width);
        let [left, bottom, right, top] = self.level.quantise(extent).map(|side| side >> CELL_BITS);
        let [columns, rows] = [right - left + 2, top - bottom + 2];
        if columns < 2 || rows < 2 || columns.saturating_mul(rows) > MOST_CELLS {
            return;
        }
        self.origin = [left - 1, bottom - 1];
        self.cells.reset((columns * rows) as usize);
        let mut entries = 0;
        for (bounds, item) in boxes {
            entries += self.enter(bounds.intersection(extent), item, columns);
            if entries > MOST_ENTRIES {
                return;
            }
        }
        self.size = [columns, rows];
    }

    /// Lists one box, and returns the number of cells that it was listed in.
    fn enter(&mut self, bounds: Bounds, item: u32, columns: i64) -> i64 {
        let [left, bottom, right, top] = self.level.quantise(bounds);
        let mut entries = 0;
        for row in (bottom >> CELL_BITS) - 1..=top >> CELL_BITS {
            for column in (left >> CELL_BITS) - 1..=right >> CELL_BITS {
                let cell = ((row - self.origin[1]) * columns + column - self.origin[0]) as usize;
                let sides = Sides::from(cut_down([left, bottom, right, top], column, row, 2 * CELL - 1));
                if !self.cells.is_full(cell) {
                    self.cells.put(cell, item, &sides);
                }
                entries += 1;
            }
        }
        entries
    }

    /// The items whose boxes overlap `bounds`. It returns `None` if the grid cannot tell: the box is too wide, or is
    /// off the grid's edge, or its cell is full.
    #[inline(always)]
    pub fn query(&self, bounds: Bounds) -> Option<Matches<'_>> {
        let quanta @ [left, bottom, right, top] = self.level.quantise(bounds);
        let column = (left >> CELL_BITS) - self.origin[0];
        let row = (bottom >> CELL_BITS) - self.origin[1];
        let is_on_static_grid = (column as u64) < self.size[0] as u64 && (row as u64) < self.size[1] as u64;
        let is_narrow = right - left <= CELL && top - bottom <= CELL;
        let cell = (is_on_static_grid && is_narrow).then(|| (row * self.size[0] + column) as usize)?;
        if self.cells.is_full(cell) {
            return None;
        }
        let lanes = self.cells.overlapping(cell, &quanta.into());
        Some(Matches { cells: &self.cells, cell, lanes })
    }

    /// Returns the `asked` lanes whose boxes may overlap a stored box, and then the lanes for which the grid cannot
    /// tell.
    #[inline(always)]
    pub fn any_near(&self, boxes: &WideAabb, asked: LaneMask) -> (LaneMask, LaneMask) {
        let (quanta @ [left, bottom, ..], narrow) = self.level.quantise_small(boxes, CELL);
        let [origin, size] = [self.origin, self.size].map(|both| both.map(|one| one.clamp(-FAR, FAR) as i32));
        let column = (left >> CELL_BITS) - origin[0];
        let row = (bottom >> CELL_BITS) - origin[1];
        let is_within = column.simd_lt(i32x4::splat(size[0])) & row.simd_lt(i32x4::splat(size[1]));
        let known = asked & narrow & (is_within & !(column | row)).to_bitmask();
        let cells = (row * size[0] + column).to_array();
        let sides = Sides::of_four(quanta);
        let mut near = 0;
        for lane in ones(known) {
            let cell = cells[lane % 4] as usize;
            let overlaps = self.cells.overlapping(cell, &sides[lane % 4]) != 0;
            near |= LaneMask::from(overlaps | self.cells.is_full(cell)) << lane;
        }
        (near, asked & !known)
    }
}

impl Matches<'_> {
    /// Visits each item once. That needs no set, because the boxes of one item are stored next to each other.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        let mut last = None;
        for lane in ones(self.lanes) {
            let item = self.cells.id(self.cell, lane);
            if last.replace(item) != Some(item) {
                visit(item as usize);
            }
        }
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/static_grid.rs"]
mod tests;
