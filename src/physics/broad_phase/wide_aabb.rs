//! Four axis-aligned bounding boxes (AABBs) in SIMD lanes. They are in `f32`, and are rounded outwards.

use super::LaneMask;
use crate::physics::geometry::Bounds;
use crate::physics::tolerance::F32_ERROR;
use bevy::math::DVec2;
use std::array::from_fn;
use wide::f32x4;

/// The `x` of four vectors, and their `y`.
pub type Vectors = [f32x4; 2];

#[derive(Clone, Copy, Debug, Default)]
pub struct WideAabb {
    pub(super) min: Vectors,
    pub(super) max: Vectors,
}

/// Puts one box in every lane.
impl From<Bounds> for WideAabb {
    #[inline(always)]
    fn from(Bounds { min, max }: Bounds) -> Self {
        let sides = f32x4::from_array([min.x, min.y, max.x, max.y].map(|side| side as f32));
        let outward = f32x4::from_array([-1.0, -1.0, 1.0, 1.0]) * F32_ERROR;
        Self::splat((sides + sides.abs() * outward).to_array())
    }
}

impl WideAabb {
    /// Puts one box in every lane, rounded inwards.
    pub fn inside(Bounds { min, max }: Bounds) -> Self {
        Self::splat([
            (min.x as f32).next_up(),
            (min.y as f32).next_up(),
            (max.x as f32).next_down(),
            (max.y as f32).next_down(),
        ])
    }

    #[inline(always)]
    fn splat([left, bottom, right, top]: [f32; 4]) -> Self {
        Self { min: [f32x4::splat(left), f32x4::splat(bottom)], max: [f32x4::splat(right), f32x4::splat(top)] }
    }

    /// The boxes around four discs.
    #[inline(always)]
    pub fn around(centers: Vectors, radii: f32x4) -> Self {
        let reach = radii + (centers[0].abs() + centers[1].abs() + radii) * F32_ERROR;
        Self { min: from_fn(|axis| centers[axis] - reach), max: from_fn(|axis| centers[axis] + reach) }
    }

    /// The boxes that these sweep out when they make straight moves.
    #[inline(always)]
    pub fn along(self, moves: Vectors) -> Self {
        let moves: Vectors = from_fn(|axis| moves[axis] * (1.0 + F32_ERROR));
        self.spread(&Self {
            min: from_fn(|axis| moves[axis].fast_min(f32x4::ZERO)),
            max: from_fn(|axis| moves[axis].fast_max(f32x4::ZERO)),
        })
    }

    /// The boxes that these may reach with any move that lies within `moves`.
    #[inline(always)]
    pub fn spread(self, moves: &Self) -> Self {
        Self {
            min: from_fn(|axis| self.min[axis] + moves.min[axis]),
            max: from_fn(|axis| self.max[axis] + moves.max[axis]),
        }
    }

    /// These boxes, moved by `offset`.
    #[inline(always)]
    pub fn shifted(self, offset: DVec2) -> Self {
        if offset == DVec2::ZERO { self } else { self.spread(&Bounds::around(offset, 0.0).into()) }
    }

    /// The lanes whose boxes overlap the box in the same lane of `other`.
    #[inline(always)]
    pub fn overlapping(&self, other: &Self) -> LaneMask {
        let along = |axis: usize| other.min[axis].simd_le(self.max[axis]) & self.min[axis].simd_le(other.max[axis]);
        (along(0) & along(1)).to_bitmask()
    }

    /// The lanes whose boxes lie wholly inside the box in the same lane of `other`.
    #[inline(always)]
    pub fn within(&self, other: &Self) -> LaneMask {
        let along = |axis: usize| other.min[axis].simd_lt(self.min[axis]) & self.max[axis].simd_lt(other.max[axis]);
        (along(0) & along(1)).to_bitmask()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bounds {
        let corner = |[x, y]: &Vectors| DVec2::new(x.as_array()[lane].into(), y.as_array()[lane].into());
        Bounds { min: corner(&self.min), max: corner(&self.max) }
    }
}
