//! Sixteen boxes in one cache line, tested against another all at once.

use super::level::Quanta;
use wide::bytemuck::cast;
use wide::{u8x16, u32x4};

pub const LANES: usize = 16;

/// The low bits of a box's [`Quanta`].
#[derive(Clone, Copy, Default)]
pub struct Sides(u32x4);

impl From<Quanta> for Sides {
    #[inline(always)]
    fn from(quanta: Quanta) -> Self {
        Self(u32x4::from_array(quanta.map(|side| side as u32)))
    }
}

/// The low byte of each side, for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Cell([[u8; LANES]; 4]);

/// The ball in each lane, also in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Ids(pub [u32; LANES]);

impl Cell {
    /// A bit for each lane whose box misses this one. Sides that are compared lie under 128 quanta
    /// apart, so the sign of the difference of their low bytes is the true sign.
    #[inline(always)]
    pub fn missing(&self, Sides(sides): Sides) -> u16 {
        let repeated = (sides & u32x4::splat(0xff)) * u32x4::splat(0x0101_0101);
        let everywhere = |side: usize| cast::<_, u8x16>(u32x4::splat(repeated.as_array()[side]));
        let (left, bottom, right, top) = (everywhere(0), everywhere(1), everywhere(2), everywhere(3));
        let lanes = |side: usize| u8x16::from_array(self.0[side]);
        let (lefts, bottoms, rights, tops) = (lanes(0), lanes(1), lanes(2), lanes(3));
        ((right - lefts) | (top - bottoms) | (rights - left) | (tops - bottom)).to_bitmask() as u16
    }

    #[inline(always)]
    pub fn put(&mut self, lane: usize, Sides(sides): &Sides) {
        for (lanes, side) in self.0.iter_mut().zip(sides.as_array()) {
            lanes[lane] = *side as u8;
        }
    }
}
