//! Axis-aligned boxes in double precision.

use bevy::math::DVec2;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The lower left corner.
    pub min: DVec2,
    /// The upper right corner.
    pub max: DVec2,
}

impl Bounds {
    /// Holds nothing, and leaves any box unchanged in a union.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// The box with these opposite corners.
    #[inline]
    pub fn between(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box around a disc.
    #[inline]
    pub fn around(center: DVec2, radius: f64) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    /// Larger by `margin` on every side.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This box, moved by `offset`.
    #[inline]
    pub fn shifted(self, offset: DVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The least box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part that both share, which is inside out if there is none.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The middle.
    pub fn center(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    /// Width and height.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// It is 0 for a box that is inside out.
    pub fn area(self) -> f64 {
        self.size().max(DVec2::ZERO).element_product()
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
