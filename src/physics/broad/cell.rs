//! Cells of sixteen boxes, which are tested against another box all at once.
//!
//! Each half of a cell is one cache line. Lanes fill from the bottom, so in all but a crowd the
//! upper halves are never read.

use super::level::Quanta;
use wide::bytemuck::cast;
use wide::{u8x16, u32x4};

pub const LANES: usize = 16;
pub const HALF: usize = LANES / 2;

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
pub struct Half {
    /// The low byte of each side, for each lane.
    sides: [[u8; HALF]; 4],
    pub ids: [u32; HALF],
}

impl Half {
    /// In the low byte, a bit for each lane whose box misses this one across. In the high byte, the
    /// same for up and down. Sides that are compared lie under 128 quanta apart, so the sign of the
    /// difference of their low bytes is the true sign.
    #[inline(always)]
    pub fn missing(&self, Sides(sides): Sides) -> u16 {
        let filled = (sides & u32x4::splat(0xff)) * u32x4::splat(0x0101_0101);
        let [min, max]: [u8x16; 2] = cast([filled.interleave_low(filled), filled.interleave_high(filled)]);
        let [mins, maxes]: [u8x16; 2] = cast(self.sides);
        ((max - mins) | (maxes - min)).to_bitmask() as u16
    }

    #[inline(always)]
    pub fn put(&mut self, lane: usize, id: u32, Sides(sides): &Sides) {
        for (lanes, side) in self.sides.iter_mut().zip(sides.as_array()) {
            lanes[lane] = *side as u8;
        }
        self.ids[lane] = id;
    }
}
