//! Cells of sixteen boxes, which are tested against another box all at once.
//!
//! Each half of a cell is one cache line. Lanes fill from the bottom, so in all but a crowd the
//! upper halves are never read.

use super::level::Quanta;
use prefetch_index::prefetch_index;
use wide::bytemuck::cast;
use wide::{i8x16, u8x16, u32x4};

pub const LANES: usize = 16;
const HALF: usize = LANES / 2;

/// The low bits of a box's [`Quanta`].
#[derive(Clone, Copy, Default)]
pub struct Sides(u32x4);

impl From<Quanta> for Sides {
    #[inline(always)]
    fn from(quanta: Quanta) -> Self {
        Self(u32x4::from_array(quanta.map(|side| side as u32)))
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
    fn missing(&self, Sides(sides): Sides) -> u16 {
        let filled = (sides & u32x4::splat(0xff)) * u32x4::splat(0x0101_0101);
        let [min, max]: [u8x16; 2] = cast([filled.interleave_low(filled), filled.interleave_high(filled)]);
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
    pub fn put(&mut self, cell: usize, id: usize, Sides(sides): &Sides) -> u32 {
        let taken = u32::from(self.taken[cell]);
        let lane = taken.trailing_ones() as usize % LANES;
        self.taken[cell] = (taken | (taken + 1)) as u16;
        let half = &mut self.halves[lane / HALF][cell];
        for (lanes, side) in half.sides.iter_mut().zip(sides.as_array()) {
            lanes[lane % HALF] = *side as u8;
        }
        half.ids[lane % HALF] = id as u32;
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

    /// A bit for each lane of up to four cells whose box overlaps this one. They are among the first
    /// `count`; where the compiler can see that, it checks one bound for them all.
    #[inline(always)]
    pub fn overlapping<const CELLS: usize>(&self, cells: [usize; CELLS], count: usize, sides: Sides) -> u64 {
        const LOWER: u64 = 0x00ff_00ff_00ff_00ff;
        let taken = &self.taken[..count];
        let taken = side_by_side(cells.map(|cell| taken[cell]));
        let lower = all_missing(&self.halves[0][..count], cells, sides);
        let mut missing = (lower | lower >> HALF) & LOWER;
        if taken & !LOWER != 0 {
            let upper = all_missing(&self.halves[1][..count], cells, sides);
            missing |= (upper | upper << HALF) & !LOWER;
        }
        taken & !missing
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
fn all_missing<const CELLS: usize>(halves: &[Half], cells: [usize; CELLS], sides: Sides) -> u64 {
    let mut missing = [0; CELLS];
    for (missing, cell) in missing.iter_mut().zip(cells) {
        *missing = halves[cell].missing(sides);
    }
    side_by_side(missing)
}

#[inline(always)]
fn side_by_side<const CELLS: usize>(bits: [u16; CELLS]) -> u64 {
    bits.into_iter().rev().fold(0, |all, bits| all << LANES | u64::from(bits))
}
