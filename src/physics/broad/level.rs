//! One scale of the grid, on which boxes are rounded to whole quanta.

use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use wide::bytemuck::cast;
use wide::f64x2;

/// A cell is `1 << CELL_BITS` quanta wide.
pub const CELL_BITS: u32 = 6;
pub const CELL: i64 = 1 << CELL_BITS;
/// The widest box in quanta, before and after its corners are rounded.
const ROOM: f64 = 29.5;
pub const WIDEST: i64 = 31;

/// A box in whole quanta: left, bottom, right, top.
pub type Quanta = [i64; 4];

/// The part of a box within `reach` of a cell's lower left corner. It is small enough for low bytes to compare.
#[inline(always)]
pub fn cut_down([left, bottom, right, top]: Quanta, column: i64, row: i64, reach: i64) -> Quanta {
    let x = column * CELL;
    let y = row * CELL;
    [left.max(x), bottom.max(y), right.min(x + reach), top.min(y + reach)]
}

#[derive(Clone, Copy, Default)]
pub struct GridLevel {
    /// The widest box that it takes.
    pub room: f64,
    per_quantum: f64,
    /// Around every box filed here since the last reset; not kept for the finest level.
    filled: Quanta,
}

impl GridLevel {
    pub fn new(room: f64) -> Self {
        Self { room, per_quantum: ROOM / room, filled: [i64::MAX, i64::MAX, i64::MIN, i64::MIN] }
    }

    pub fn with_cells_of(width: f64) -> Self {
        Self::new(width * ROOM / CELL as f64)
    }

    /// Rounds to nearest by adding a large number. That keeps order, so overlap survives it.
    #[inline(always)]
    pub fn quantise(&self, bounds: Bounds) -> Quanta {
        const SHIFT: f64 = (3u64 << 51) as f64;
        const FARTHEST: f64x2 = f64x2::splat((1u64 << 50) as f64);
        let shift = |corner: DVec2| {
            (f64x2::from_array(corner.into()) * self.per_quantum).fast_max(-FARTHEST).fast_min(FARTHEST) + SHIFT
        };
        let shifted: Quanta = cast([shift(bounds.min), shift(bounds.max)]);
        shifted.map(|side| side - SHIFT.to_bits() as i64)
    }

    /// Boxes farther apart than this are still apart once rounded.
    pub fn blur(&self) -> f64 {
        2.0 / self.per_quantum
    }

    pub fn fill(&mut self, [left, bottom, right, top]: Quanta) {
        let [a, b, c, d] = self.filled;
        self.filled = [a.min(left), b.min(bottom), c.max(right), d.max(top)];
    }

    /// The part of a box that anything filed here may overlap, which is inside out if there is none.
    #[inline]
    pub fn filled_part(&self, [left, bottom, right, top]: Quanta) -> Quanta {
        let [a, b, c, d] = self.filled;
        [a.max(left), b.max(bottom), c.min(right), d.min(top)]
    }
}
