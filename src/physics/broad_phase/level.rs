//! One level of the grid. Boxes are quantised on it: each side is rounded to a whole number of *quanta*, 64 to a cell.

use super::{LaneMask, WideAabb};
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use wide::bytemuck::cast;
use wide::{f32x4, f64x2, i32x4};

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
    /// An `f32`, so that [`WideAabb`] are rounded to the same quanta.
    per_quantum: f32,
    /// Around every box stored here since the last reset; not kept for the finest level.
    filled: Quanta,
}

impl GridLevel {
    pub fn new(room: f64) -> Self {
        Self { room, per_quantum: (ROOM / room) as f32, filled: [i64::MAX, i64::MAX, i64::MIN, i64::MIN] }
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
            (f64x2::from_array(corner.into()) * f64::from(self.per_quantum)).fast_max(-FARTHEST).fast_min(FARTHEST)
                + SHIFT
        };
        let shifted: Quanta = cast([shift(bounds.min), shift(bounds.max)]);
        shifted.map(|side| side - SHIFT.to_bits() as i64)
    }

    /// Quantises four boxes, and returns the lanes whose boxes are at most `widest` quanta wide. A box's margin grows
    /// with its distance from the origin, so a box that narrow is never far enough out to overflow.
    #[inline(always)]
    pub fn quantise_small(&self, &WideAabb { min, max }: &WideAabb, widest: i64) -> ([i32x4; 4], LaneMask) {
        let scale = f32x4::splat(self.per_quantum);
        let [left, bottom, right, top] = [min[0] * scale, min[1] * scale, max[0] * scale, max[1] * scale];
        let room = f32x4::splat(widest as f32 - 1.0);
        let fit = (right - left).simd_lt(room) & (top - bottom).simd_lt(room);
        (
            [left.fast_round_int(), bottom.fast_round_int(), right.fast_round_int(), top.fast_round_int()],
            fit.to_bitmask(),
        )
    }

    /// Boxes farther apart than this are still apart once rounded.
    pub fn blur(&self) -> f64 {
        2.0 / f64::from(self.per_quantum)
    }

    pub fn fill(&mut self, [left, bottom, right, top]: Quanta) {
        let [a, b, c, d] = self.filled;
        self.filled = [a.min(left), b.min(bottom), c.max(right), d.max(top)];
    }

    /// The part of a box that anything stored here may overlap, which is inside out if there is none.
    #[inline]
    pub fn filled_part(&self, [left, bottom, right, top]: Quanta) -> Quanta {
        let [a, b, c, d] = self.filled;
        [a.max(left), b.max(bottom), c.min(right), d.min(top)]
    }
}
