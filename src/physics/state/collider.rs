//! One segment or arc of a wall, with the wall's motion: the unit that balls are swept against.

use crate::physics::geometry::{Arc, Bounds, Curve, Line, Segment, direction};
use crate::physics::model::{Layers, Wall};
use crate::physics::tolerance::{
    LEAST_SIZE, POINT_FALL_SIZE, POINT_SIZE, PROGRESS, PROGRESS_SKINS, ROUNDING, SENSOR_MARGIN, SKIN, TURNING_SKIN,
};
use bevy::math::DVec2;

/// The most boxes that one collider is indexed by.
const MOST_PARTS: f64 = 64.0;

/// How a wall moves during an interval, from its pose at the interval's start.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drive {
    pub pivot: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
}

impl Drive {
    pub fn of(wall: &Wall) -> Self {
        Self { pivot: wall.position, velocity: wall.velocity, spin: wall.spin }
    }

    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO && self.spin == 0.0
    }

    /// Whether some point is moved otherwise by the two.
    pub fn differs(&self, other: Self) -> bool {
        self.spin != other.spin || self.velocity != other.velocity || self.spin != 0.0 && self.pivot != other.pivot
    }

    /// The velocity of the wall's material at `point`.
    #[inline]
    pub fn velocity_at(&self, point: DVec2, time: f64) -> DVec2 {
        self.velocity + (point - self.pivot - self.velocity * time).perp() * self.spin
    }

    /// Where the material that is at `point` at time `from` is at time `to`.
    pub fn carry(&self, point: DVec2, from: f64, to: f64) -> DVec2 {
        if self.spin == 0.0 {
            return point + self.velocity * (to - from);
        }
        let arm = point - self.pivot - self.velocity * from;
        self.pivot + self.velocity * to + direction(self.spin * (to - from)).rotate(arm)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Collider {
    /// Where it stands at the interval's start.
    pub curve: Curve,
    pub half_width: f64,
    /// The size of its coordinates, which sets the size of their rounding error.
    pub scale: f64,
    /// For a turning collider, how far it reaches from the pivot; otherwise its length.
    pub extent: f64,
    /// [`Self::NO_WALL`] once that has been removed.
    pub wall: u32,
    /// Its place among its wall's curves.
    pub part: u32,
    pub layers: Layers,
    pub drive: Drive,
    /// The number of the jointed body that it is part of, or [`Self::NO_JOINT`].
    pub joint: u32,
    /// Seconds into the interval from which it has this drive. Only a joint changes that within an interval.
    pub since: f64,
}

impl Collider {
    pub const NO_WALL: u32 = u32::MAX;
    pub const NO_JOINT: u32 = u32::MAX;

    /// Visits each collider of the wall with this number.
    pub fn cut(wall: &Wall, number: usize, visit: impl FnMut(Self)) {
        Self::cut_with(wall, number, Drive::of(wall), visit);
    }

    /// Visits each collider of a wall that moves by this drive.
    pub fn cut_with(wall: &Wall, number: usize, drive: Drive, mut visit: impl FnMut(Self)) {
        let mut part = 0;
        wall.for_each_curve(|curve| {
            let collider = Self::new(curve, wall.half_width(), drive);
            visit(Self { wall: number as u32, part, layers: wall.layers, ..collider });
            part += 1;
        });
    }

    /// A still line that belongs to no wall.
    pub fn bare(curve: Curve) -> Self {
        Self::new(curve, 0.0, Drive::default())
    }

    fn new(curve: Curve, half_width: f64, drive: Drive) -> Self {
        let bounds = curve.bounds();
        let extent = match curve {
            Curve::Straight(Segment { line, .. }) if drive.spin != 0.0 => {
                line.anchor.distance(drive.pivot).max(line.at(1.0).distance(drive.pivot))
            }
            _ => bounds.size().length(),
        };
        let scale = bounds.min.abs().max(bounds.max.abs()).max_element() + half_width + extent;
        Self {
            curve,
            half_width,
            scale,
            extent,
            wall: Self::NO_WALL,
            part: 0,
            layers: Layers::NONE,
            drive,
            joint: Self::NO_JOINT,
            since: 0.0,
        }
    }

    #[inline(always)]
    pub fn is_jointed(&self) -> bool {
        self.joint != Self::NO_JOINT
    }

    /// A collider that stands for good where this one is at `time`.
    pub fn standing_at(&self, time: f64) -> Self {
        Self { curve: self.curve_at(time), drive: Drive::default(), since: 0.0, ..*self }
    }

    /// Whether it moves, and not by a joint.
    pub fn is_driven(&self) -> bool {
        self.moves() && !self.is_jointed()
    }

    /// Whether its one-way wall stops a ball that is here at `time`.
    pub fn faces(&self, wall: &Wall, center: DVec2, time: f64) -> bool {
        wall.faces(self.part, self.drive.carry(center, time, 0.0))
    }

    pub fn moves(&self) -> bool {
        !self.drive.is_still()
    }

    /// Whether turning changes where it stands. An arc turns within its own circle.
    #[inline]
    pub fn turns_about_pivot(&self) -> bool {
        self.drive.spin != 0.0 && self.extent > 0.0 && matches!(self.curve, Curve::Straight(_))
    }

    /// Whether it can run into a ball that goes straight along it.
    #[inline]
    pub fn bends(&self) -> bool {
        self.turns_about_pivot() || matches!(self.curve, Curve::Round(_))
    }

    pub fn top_speed(&self) -> f64 {
        self.drive.velocity.length() + self.drive.spin.abs() * (self.extent + self.half_width)
    }

    /// The tiny radius that a point is swept with, so that it always has a side of the wall.
    #[inline]
    pub fn skin(&self) -> f64 {
        SKIN * self.scale + if self.drive.spin == 0.0 { 0.0 } else { TURNING_SKIN * self.extent }
    }

    /// How near a ball's centre may come to the middle line.
    #[inline]
    pub fn reach(&self, radius: f64) -> f64 {
        (radius + self.half_width).max(self.skin())
    }

    /// Whether only the skin keeps a ball of this radius from the middle line.
    pub fn is_sharp(&self, radius: f64) -> bool {
        radius + self.half_width <= self.skin()
    }

    /// The rounding error in the position of a ball that flies past it for this long.
    #[inline]
    pub fn rounding(&self, position: DVec2, velocity: DVec2, seconds: f64) -> f64 {
        let travel = (velocity.abs() + self.drive.velocity.abs()).max_element() * seconds;
        ROUNDING * (travel + position.abs().max_element())
    }

    /// A length that stands for the ball's size, even if it is a point.
    #[inline]
    pub fn size(&self, radius: f64) -> f64 {
        if radius > 0.0 { radius.max(LEAST_SIZE * self.scale) } else { POINT_SIZE * (self.extent + self.half_width) }
    }

    /// A length that stands for the ball's size when the solver chooses its step, even if the ball is a point.
    #[inline]
    pub fn fall_size(&self, radius: f64) -> f64 {
        if radius > 0.0 { radius } else { POINT_FALL_SIZE * (self.extent + self.half_width) }
    }

    /// How far a ball must go between hits on it to have made progress.
    #[inline]
    pub fn least_travel(&self, radius: f64) -> f64 {
        PROGRESS * radius + PROGRESS_SKINS * self.skin()
    }

    /// For an arc, the radius of the path of a ball that slides round its inside.
    pub fn inner_radius(&self, radius: f64) -> Option<f64> {
        let Curve::Round(arc) = self.curve else { return None };
        Some(arc.radius - self.reach(radius)).filter(|&inner| inner > 0.0)
    }

    /// How far from its middle line it can matter to a point, even as a sensor.
    pub fn margin(&self) -> f64 {
        self.half_width + 2.0 * (self.skin() + SENSOR_MARGIN * self.size(0.0))
    }

    /// The box around everywhere it gets to within `seconds`.
    pub fn swept_bounds(&self, seconds: f64) -> Bounds {
        let mut bounds = self.curve.bounds();
        if self.turns_about_pivot() {
            let swung = bounds.grown(self.extent * self.drive.spin.abs() * seconds);
            let disc = Bounds::around(self.drive.pivot, self.extent);
            bounds = swung.intersection(disc);
        }
        let slide = self.drive.velocity * seconds;
        let bounds = bounds.union(Bounds { min: bounds.min + slide, max: bounds.max + slide });
        bounds.grown(self.margin())
    }

    /// Boxes around everywhere it gets to within `seconds`, one for each part of about this length. They fit a long
    /// collider more tightly than one box does.
    pub fn swept_parts(&self, seconds: f64, length: f64) -> impl Iterator<Item = Bounds> {
        let (whole, curvature) = match self.curve {
            Curve::Straight(segment) if self.turns_about_pivot() => (segment.line.direction.length(), 0.0),
            Curve::Straight(_) => (self.extent, 0.0),
            Curve::Round(arc) if self.drive.spin == 0.0 => (arc.radius * arc.span, arc.radius.recip()),
            Curve::Round(_) => (0.0, 0.0),
        };
        let parts = if whole > length { (whole / length).ceil().min(MOST_PARTS) } else { 1.0 };
        let bow = curvature * (whole / parts).powi(2) / 8.0;
        let swing = self.extent * self.drive.spin.abs() * seconds;
        let slide = self.drive.velocity * seconds;
        (0..parts as u32).map(f64::from).map(move |part| {
            if parts == 1.0 {
                return self.swept_bounds(seconds);
            }
            let chord = Bounds::between(self.curve.at(part / parts), self.curve.at((part + 1.0) / parts));
            let slid = Bounds { min: chord.min + slide, max: chord.max + slide };
            chord.union(slid).grown(bow + swing + self.margin())
        })
    }

    /// The curve where it stands at `time`.
    pub fn curve_at(&self, time: f64) -> Curve {
        if time == 0.0 || !self.moves() {
            return self.curve;
        }
        let turned = self.drive.spin * time;
        match self.curve {
            Curve::Straight(Segment { line, normal }) => {
                let turn = direction(turned);
                let line =
                    Line { anchor: self.drive.carry(line.anchor, 0.0, time), direction: turn.rotate(line.direction) };
                Curve::Straight(Segment { line, normal: turn.rotate(normal) })
            }
            Curve::Round(arc) => {
                Curve::Round(Arc { center: arc.center + self.drive.velocity * time, start: arc.start + turned, ..arc })
            }
        }
    }
}
