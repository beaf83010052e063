//! A flat map of the walls, which answers a small query from one cache line.
//!
//! Each cell lists the boxes that enter it or the next cell up, right or both. So a query that is
//! narrower than a cell needs only the cell of its lower left corner.

use super::cell::{Cells, Sides};
use super::level::{CELL, CELL_BITS, GridLevel, cut_down};
use super::{Outlines, Which, ones};
use crate::physics::geometry::Bounds;
use wide::i32x4;

/// Past this many cells, or boxes in all of them, a chart would cost more to draw than it saves.
const MOST_CELLS: i64 = 1 << 15;
const MOST_ENTRIES: i64 = 4 * MOST_CELLS;
/// Cells from the origin, beyond which no outline is narrow.
const FAR: i64 = 1 << 30;

#[derive(Clone, Default)]
pub struct Chart {
    level: GridLevel,
    /// The column and row of the lower left cell.
    origin: [i64; 2],
    /// The columns and rows; none while it is blank.
    size: [i64; 2],
    cells: Cells,
}

/// The items that a query found.
pub struct Sighting<'a> {
    cells: &'a Cells,
    cell: usize,
    lanes: u64,
}

impl Chart {
    pub fn erase(&mut self) {
        self.size = [0; 2];
    }

    /// Draws boxes that lie within `extent`. It stays blank if that would cost too much.
    pub fn draw(&mut self, extent: Bounds, cell_width: f64, boxes: impl Iterator<Item = (Bounds, u32)>) {
        self.erase();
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

    /// Returns the number of cells that it is listed in.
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

    /// `None` if the chart cannot say: the box is too wide or off its edge, or the place is too crowded.
    #[inline(always)]
    pub fn look(&self, bounds: Bounds) -> Option<Sighting<'_>> {
        let quanta @ [left, bottom, right, top] = self.level.quantise(bounds);
        let column = (left >> CELL_BITS) - self.origin[0];
        let row = (bottom >> CELL_BITS) - self.origin[1];
        let is_on_chart = (column as u64) < self.size[0] as u64 && (row as u64) < self.size[1] as u64;
        let is_narrow = right - left <= CELL && top - bottom <= CELL;
        let cell = (is_on_chart && is_narrow).then(|| (row * self.size[0] + column) as usize)?;
        if self.cells.is_full(cell) {
            return None;
        }
        let lanes = self.cells.overlapping(cell, &quanta.into());
        Some(Sighting { cells: &self.cells, cell, lanes })
    }

    /// Which of the `asked` boxes may overlap one that is drawn, and for which it cannot say.
    #[inline(always)]
    pub fn any_near(&self, outlines: &Outlines, asked: Which) -> (Which, Which) {
        let (quanta @ [left, bottom, ..], narrow) = self.level.quantise_small(outlines, CELL);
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
            near |= Which::from(overlaps | self.cells.is_full(cell)) << lane;
        }
        (near, asked & !known)
    }
}

impl Sighting<'_> {
    /// An item's boxes were drawn together, so it is visited once.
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
mod tests {
    use super::*;
    use bevy::math::dvec2;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn a_look_finds_every_box_that_it_overlaps_and_none_that_is_far() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut chart = Chart::default();
        for (count, largest, origin) in [(50, 60.0, 0.0), (400, 3.0, -2e5), (400, 3.0, -1e7), (1500, 4.0, 5e8)] {
            let mut any_box = |largest: f64| {
                let min = dvec2(random.random(), random.random()) * 200.0 + origin;
                Bounds { min, max: min + dvec2(random.random(), random.random()) * largest }
            };
            let boxes: Vec<Bounds> = (0..count).map(|_| any_box(largest)).collect();
            chart.draw(boxes.iter().copied().collect(), 8.0, boxes.iter().copied().zip(0..));
            let mut answered = 0;
            for query in (0..2000).map(|_| any_box(9.0)) {
                let (near, unknown) = chart.any_near(&query.into(), 1);
                assert!(
                    near | unknown != 0 || !boxes.iter().any(|bounds| bounds.overlaps(query)),
                    "{query:?} is not clear"
                );
                assert!(near == 0 || origin != 0.0 || boxes.iter().any(|bounds| bounds.overlaps(query.grown(0.25))));
                let Some(sighting) = chart.look(query) else { continue };
                let mut found = Vec::new();
                sighting.for_each(|item| found.push(item));
                for (item, bounds) in boxes.iter().enumerate() {
                    assert!(!bounds.overlaps(query) || found.contains(&item), "{query:?} missed {bounds:?}");
                }
                assert!(found.iter().all(|&item| boxes[item].overlaps(query.grown(0.25))));
                answered += 1;
            }
            assert!(answered > 800, "only {answered} were answered");
        }
    }
}
