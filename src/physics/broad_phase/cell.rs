//! The cells of a grid. Each holds sixteen boxes, one in each *lane*, and tests them against another box with SIMD.
//!
//! Each half of a cell is one cache line. Lanes fill from the bottom, so the upper half is read only in a dense crowd.

use super::level::Quanta;
use prefetch_index::prefetch_index;
use std::array::from_fn;
use wide::bytemuck::cast;
use wide::{i8x16, i32x4, u8x16, u16x8, u32x4};

pub const LANES: usize = 16;
const HALF: usize = LANES / 2;
/// The lanes of the lower halves of four cells, side by side.
const LOWER: u64 = 0x00ff_00ff_00ff_00ff;

/// The low bytes of a box's [`Quanta`].
#[derive(Clone, Copy, Default)]
pub struct Sides([u8; 4]);

impl From<Quanta> for Sides {
    #[inline(always)]
    fn from(quanta: Quanta) -> Self {
        Self(quanta.map(|side| side as u8))
    }
}

impl Sides {
    #[inline(always)]
    pub fn of_four([left, bottom, right, top]: [i32x4; 4]) -> [Self; 4] {
        let byte = i32x4::splat(0xff);
        let words: i32x4 = left & byte | (bottom & byte) << 8 | (right & byte) << 16 | top << 24;
        words.to_array().map(|word| Self(word.to_le_bytes()))
    }

    /// The left and the bottom, and then the right and the top, each as many times as a half has lanes.
    #[inline(always)]
    fn spread(&self) -> [u8x16; 2] {
        let once: u8x16 = cast(u32x4::from_array([u32::from_ne_bytes(self.0), 0, 0, 0]));
        let twice: u16x8 = cast(once.interleave_low(once));
        let four_times: u32x4 = cast(twice.interleave_low(twice));
        cast([four_times.interleave_low(four_times), four_times.interleave_high(four_times)])
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Half {
    /// The low byte of each side, for each lane.
    sides: [[u8; HALF]; 4],
    ids: [u32; HALF],
}

impl Half {
    /// In the low byte, a bit for each lane whose box misses this one across. In the high byte, the
    /// same for up and down. Sides that are compared lie under 128 quanta apart, so the sign of the
    /// difference of their low bytes is the true sign.
    #[inline(always)]
    fn missing(&self, [min, max]: [u8x16; 2]) -> u16 {
        let [mins, maxes]: [u8x16; 2] = cast(self.sides);
        let signs: i8x16 = cast((max - mins) | (maxes - min));
        signs.is_negative().to_bitmask() as u16
    }
}

#[derive(Clone, Default)]
pub struct Cells {
    /// The lower halves, and the upper ones.
    halves: [Vec<Half>; 2],
    /// For each cell, a bit for each lane in use.
    taken: Vec<u16>,
}

impl Cells {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.taken.len()
    }

    /// Leaves this many cells, all empty.
    pub fn reset(&mut self, count: usize) {
        for halves in self.halves.iter_mut() {
            halves.resize(count, Half::default());
        }
        self.taken.clear();
        self.taken.resize(count, 0);
    }

    /// Adds an empty cell, and returns its number.
    pub fn add(&mut self) -> usize {
        for halves in self.halves.iter_mut() {
            halves.push(Half::default());
        }
        self.taken.push(0);
        self.len() - 1
    }

    #[inline(always)]
    pub fn is_full(&self, cell: usize) -> bool {
        self.taken[cell] == u16::MAX
    }

    /// Puts a box in a cell that is not full. Returns its slot: its lane, counted over all cells.
    #[inline(always)]
    pub fn put(&mut self, cell: usize, id: u32, Sides(sides): &Sides) -> u32 {
        let taken = u32::from(self.taken[cell]);
        let lane = (taken + 1).trailing_zeros() as usize % LANES;
        self.taken[cell] = (taken | (taken + 1)) as u16;
        let half = &mut self.halves[lane / HALF][cell];
        for (lanes, side) in half.sides.iter_mut().zip(sides) {
            lanes[lane % HALF] = *side;
        }
        half.ids[lane % HALF] = id;
        (cell * LANES + lane) as u32
    }

    /// Does nothing for a slot beyond the last cell.
    #[inline(always)]
    pub fn vacate(&mut self, slot: u32) {
        if let Some(taken) = self.taken.get_mut(slot as usize / LANES) {
            *taken &= !(1 << (slot as usize % LANES));
        }
    }

    #[inline(always)]
    pub fn id(&self, cell: usize, lane: usize) -> u32 {
        self.halves[lane / HALF][cell].ids[lane % HALF]
    }

    /// A bit for each lane of a cell whose box overlaps this one.
    #[inline(always)]
    pub fn overlapping(&self, cell: usize, sides: &Sides) -> u64 {
        let (sides, taken) = (sides.spread(), self.taken[cell].into());
        let lower = in_lower(taken, self.halves[0][cell].missing(sides).into());
        if has_upper(taken) { lower | in_upper(taken, self.halves[1][cell].missing(sides).into()) } else { lower }
    }

    /// A bit for each overlapping lane of a block of 2 × 2 cells. `rows` has the left cell of each of the block's two
    /// rows.
    #[inline(always)]
    pub fn overlapping_block(&self, rows: [usize; 2], sides: &Sides) -> u64 {
        let taken = side_by_side(rows, &self.taken, |&taken| taken);
        let sides = sides.spread();
        let lower = side_by_side(rows, &self.halves[0][..self.len()], |half| half.missing(sides));
        if !has_upper(taken) {
            return in_lower(taken, lower);
        }
        let upper = side_by_side(rows, &self.halves[1][..self.len()], |half| half.missing(sides));
        in_lower(taken, lower) | in_upper(taken, upper)
    }

    /// Starts to fetch this cell and the next from memory.
    #[inline(always)]
    pub fn prefetch_two(&self, cell: usize) {
        prefetch_index(&self.taken, cell);
        prefetch_index(&self.halves[0], cell);
        prefetch_index(&self.halves[0], cell + 1);
    }
}

#[inline(always)]
fn has_upper(taken: u64) -> bool {
    taken & !LOWER != 0
}

/// The `taken` lanes of the lower halves whose boxes are not [missing](Half::missing).
#[inline(always)]
fn in_lower(taken: u64, missing: u64) -> u64 {
    taken & LOWER & !(missing | missing >> HALF)
}

#[inline(always)]
fn in_upper(taken: u64, missing: u64) -> u64 {
    taken & !LOWER & !(missing | missing << HALF)
}

/// Sixteen bits for each cell of two rows of two.
#[inline(always)]
fn side_by_side<T>(rows: [usize; 2], cells: &[T], bits: impl Fn(&T) -> u16) -> u64 {
    let rows: [u64; 2] = from_fn(|row| {
        let two = &cells[rows[row]..rows[row] + 2];
        (u32::from(bits(&two[0])) | u32::from(bits(&two[1])) << LANES).into()
    });
    rows[0] | rows[1] << (2 * LANES)
}
