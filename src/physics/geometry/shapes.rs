//! The two curves that every wall is made of.

use super::{Line, cross};
use bevy::math::{DVec2, dvec2};
use std::f64::consts::TAU;

/// The unit vector at `angle` radians, with the same bits on every platform.
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    dvec2(cos, sin)
}

/// `sin(x) / x`, which is the mean of `cos` from `-x` to `x`.
pub(crate) fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(x) / x }
}

/// How a point stands to the nearest point of a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// How far the point is from the curve.
    pub distance: f64,
    /// The unit vector from the curve towards the point.
    pub normal: DVec2,
    /// How far along a segment, when the nearest point is not an end.
    pub t2: Option<f64>,
}

impl Nearest {
    /// For a point `offset` away from a corner; `fallback` is the normal when it lies on it.
    #[inline]
    pub(crate) fn of_point(offset: DVec2, fallback: DVec2) -> Self {
        let distance = offset.length();
        Self { distance, normal: if distance > 0.0 { offset / distance } else { fallback }, t2: None }
    }
}

/// A straight wall. With no length it is a point, which sweeps as a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Its start and its run.
    pub line: Line,
    /// A unit normal. A point exactly on the segment counts as being on this side.
    pub normal: DVec2,
}

impl Segment {
    /// From `start` to `end`, with its normal on the left.
    pub fn new(start: DVec2, end: DVec2) -> Self {
        let line = Line::through(start, end);
        Self { line, normal: Nearest::of_point(line.direction.perp(), DVec2::Y).normal }
    }

    /// The segment moved `reach` along its normal, towards the side that `center` is on.
    #[inline]
    pub fn offset_towards(&self, center: DVec2, reach: f64) -> Self {
        let normal = if (center - self.line.anchor).dot(self.normal) < 0.0 { -self.normal } else { self.normal };
        Self { line: Line { anchor: self.line.anchor + normal * reach, ..self.line }, normal }
    }

    /// How `point` stands to the segment.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> Nearest {
        let offset = point - self.line.anchor;
        let run = self.line.direction;
        let (along, full) = (offset.dot(run), run.length_squared());
        if along <= 0.0 {
            Nearest::of_point(offset, self.normal)
        } else if along >= full {
            Nearest::of_point(offset - run, self.normal)
        } else {
            let side = offset.dot(self.normal);
            let normal = if side < 0.0 { -self.normal } else { self.normal };
            Nearest { distance: side.abs(), normal, t2: Some(along / full) }
        }
    }

    /// Whether a ray going right from `point` crosses this segment, for even-odd tests.
    pub(crate) fn is_right_of(start: DVec2, end: DVec2, point: DVec2) -> bool {
        // Two outlines that share a side do the very same sum, so a point on it is in just one of them.
        let (low, high) = if start.y < end.y { (start, end) } else { (end, start) };
        (low.y > point.y) != (high.y > point.y) && cross(high - low, point - low) > 0.0
    }
}

/// Part or all of a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    /// The circle's centre.
    pub center: DVec2,
    /// The circle's radius.
    pub radius: f64,
    /// Where it starts, in radians.
    pub start: f64,
    /// How far it runs counter-clockwise, in radians; `TAU` is the whole circle.
    pub span: f64,
}

impl Arc {
    /// Whether the arc covers the direction `outward` from its centre.
    pub fn covers(&self, outward: DVec2) -> bool {
        self.span >= TAU || (libm::atan2(outward.y, outward.x) - self.start).rem_euclid(TAU) <= self.span
    }

    /// How `point` stands to the arc's whole circle. A point on it counts as inside.
    pub fn nearest_on_circle(&self, point: DVec2) -> Nearest {
        let radial = Nearest::of_point(point - self.center, DVec2::NEG_Y);
        let beyond = radial.distance - self.radius;
        Nearest { distance: beyond.abs(), normal: if beyond > 0.0 { radial.normal } else { -radial.normal }, t2: None }
    }

    /// Its two ends.
    pub fn ends(&self) -> [DVec2; 2] {
        [self.start, self.start + self.span].map(|angle| self.center + direction(angle) * self.radius)
    }
}
