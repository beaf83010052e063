//! A wall: its shape, pose and motion. A new shape is added here.

use super::ball::Layers;
use super::geometry::{Arc, Bounds, Curve, Segment, cross, direction};
use super::settings::limits::{self, OutOfRange};
use bevy::math::{DVec2, dvec2};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// With no more sides than this, testing each is quicker than sorting.
const FEW_SIDES: usize = 32;

/// The line along a wall's middle, relative to the wall's position. Walls are solid from both
/// sides and have round ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Straight segments from each point to the next.
    Chain {
        /// The corners.
        points: std::sync::Arc<[DVec2]>,
        /// Whether the last point joins the first.
        closed: bool,
    },
    /// A true circular arc about the wall's position.
    Arc {
        /// The circle's radius.
        radius: f64,
        /// Where it starts, in radians.
        start: f64,
        /// How far it runs counter-clockwise, in radians; `TAU` is the whole circle.
        span: f64,
    },
    /// A solid disc at the wall's position.
    Peg {
        /// The disc's radius.
        radius: f64,
    },
}

impl Shape {
    /// One straight segment.
    pub fn segment(start: DVec2, end: DVec2) -> Self {
        Self::Chain { points: [start, end].into(), closed: false }
    }

    /// A closed rectangle centred on the wall's position.
    pub fn rectangle(width: f64, height: f64) -> Self {
        let (x, y) = (width / 2.0, height / 2.0);
        Self::Chain { points: [dvec2(-x, -y), dvec2(x, -y), dvec2(x, y), dvec2(-x, y)].into(), closed: true }
    }

    /// A whole circle, hollow.
    pub fn circle(radius: f64) -> Self {
        Self::Arc { radius, start: 0.0, span: TAU }
    }
}

/// An obstacle that balls cannot move.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Its middle line.
    pub shape: Shape,
    /// Its full width.
    pub thickness: f64,
    /// Where the shape's origin is. The wall turns about this point.
    pub position: DVec2,
    /// How far it has turned, in radians.
    pub angle: f64,
    /// In units a second.
    pub velocity: DVec2,
    /// In radians a second, counter-clockwise.
    pub spin: f64,
    /// Replaces the world's restitution. Above 1 the wall adds speed.
    pub restitution: Option<f64>,
    /// A sensor reports each ball that reaches it, and deflects none.
    pub sensor: bool,
    /// What it collides with.
    pub layers: Layers,
    /// Whether its hits go to the referee of [`World::step_with`](super::World::step_with).
    pub refereed: bool,
}

impl Wall {
    /// A still, solid wall without thickness, at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            thickness: 0.0,
            position: DVec2::ZERO,
            angle: 0.0,
            velocity: DVec2::ZERO,
            spin: 0.0,
            restitution: None,
            sensor: false,
            layers: Layers::default(),
            refereed: false,
        }
    }

    /// Whether it slides or turns.
    pub fn moves(&self) -> bool {
        self.velocity != DVec2::ZERO || self.spin != 0.0
    }

    /// The wall as it will stand `seconds` from now.
    pub fn after(&self, seconds: f64) -> Self {
        let mut angle = self.angle + self.spin * seconds;
        // A small angle keeps its precision.
        if angle.abs() > PI {
            angle -= TAU * (angle / TAU).round();
        }
        Self { position: self.position + self.velocity * seconds, angle, ..self.clone() }
    }

    /// How far its surface is from its middle line.
    pub fn half_width(&self) -> f64 {
        self.thickness / 2.0 + if let Shape::Peg { radius } = self.shape { radius } else { 0.0 }
    }

    /// Its middle line where it now stands.
    pub fn curves(&self) -> Vec<Curve> {
        let mut curves = Vec::new();
        self.for_each_curve(|curve| curves.push(curve));
        curves
    }

    /// Its straight parts where it now stands. A peg, and each end of an arc, is one of no length.
    pub fn segments(&self) -> Vec<Segment> {
        let mut segments = Vec::new();
        self.for_each_curve(|curve| segments.extend(curve.segment()));
        segments
    }

    /// Its curved part where it now stands.
    pub fn arc(&self) -> Option<Arc> {
        let Shape::Arc { radius, start, span } = self.shape else { return None };
        Some(Arc { center: self.position, radius, start: start + self.angle, span })
    }

    pub(super) fn for_each_curve(&self, mut visit: impl FnMut(Curve)) {
        let point = |at| Curve::Straight(Segment::new(at, at));
        match &self.shape {
            Shape::Peg { .. } => visit(point(self.position)),
            &Shape::Arc { radius, start, span } => {
                let arc = Arc { center: self.position, radius, start: start + self.angle, span };
                visit(Curve::Round(arc));
                if span < TAU {
                    for end in arc.ends() {
                        visit(point(end));
                    }
                }
            }
            Shape::Chain { points, closed } => {
                let turn = direction(self.angle);
                let place = |local| self.position + turn.rotate(local);
                // Normals face inwards, so that a ball placed exactly on a closed wall stays in.
                let clockwise = *closed && sides(points, true).map(|(a, b)| cross(a, b)).sum::<f64>() < 0.0;
                for (start, end) in sides(points, *closed) {
                    let segment = Segment::new(place(start), place(end));
                    let normal = if clockwise { -segment.normal } else { segment.normal };
                    visit(Curve::Straight(Segment { normal, ..segment }));
                }
            }
        }
    }

    /// Whether it has an inside.
    pub fn is_closed(&self) -> bool {
        match self.shape {
            Shape::Chain { closed, .. } => closed,
            Shape::Arc { span, .. } => span >= TAU,
            Shape::Peg { .. } => false,
        }
    }

    /// Whether it is closed, or is a chain that ends where it starts.
    pub(crate) fn is_loop(&self) -> bool {
        let returns = |points: &[DVec2]| points.len() > 3 && points.first() == points.last();
        self.is_closed() || matches!(&self.shape, Shape::Chain { points, .. } if returns(points))
    }

    /// Whether it is closed, with `point` inside its middle line.
    pub fn encloses(&self, point: DVec2) -> bool {
        let offset = point - self.position;
        if !self.is_closed() {
            return false;
        }
        match &self.shape {
            Shape::Chain { points, .. } => {
                let local = direction(-self.angle).rotate(offset);
                sides(points, true).filter(|&(a, b)| Segment::is_right_of(a, b, local)).count() % 2 == 1
            }
            Shape::Arc { radius, .. } | Shape::Peg { radius } => offset.length() < *radius,
        }
    }

    /// The same for each of many points, without testing each against every side.
    pub(crate) fn encloses_each(&self, places: impl Iterator<Item = DVec2>) -> Vec<bool> {
        let points = match &self.shape {
            Shape::Chain { points, closed: true } if points.len() > FEW_SIDES => points,
            _ => return places.map(|place| self.encloses(place)).collect(),
        };
        let turn = direction(-self.angle);
        let mut places: Vec<(usize, DVec2)> =
            places.map(|place| turn.rotate(place - self.position)).enumerate().collect();
        places.sort_unstable_by(|a, b| a.1.y.total_cmp(&b.1.y));
        let mut inside = vec![false; places.len()];
        for (a, b) in sides(points, true) {
            let first = places.partition_point(|(_, place)| place.y < a.y.min(b.y));
            for &(index, place) in places[first..].iter().take_while(|(_, place)| place.y <= a.y.max(b.y)) {
                inside[index] ^= Segment::is_right_of(a, b, place);
            }
        }
        inside
    }

    /// How far `point` is from its surface; negative within its thickness.
    pub fn distance(&self, point: DVec2) -> f64 {
        let mut least = f64::INFINITY;
        self.for_each_curve(|curve| least = least.min(curve.distance(point)));
        least - self.half_width()
    }

    /// What its middle line encloses; for a peg, the disc.
    pub(crate) fn area(&self) -> f64 {
        match &self.shape {
            Shape::Peg { radius } => PI * radius * radius,
            _ if !self.is_loop() => 0.0,
            Shape::Arc { radius, .. } => PI * radius * radius,
            Shape::Chain { points, .. } => {
                let from_first = |(a, b): (DVec2, DVec2)| cross(a - points[0], b - points[0]);
                sides(points, true).map(from_first).sum::<f64>().abs() / 2.0
            }
        }
    }

    /// The box around it where it now stands.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.for_each_curve(|curve| match curve {
            Curve::Straight(_) => bounds = bounds.union(curve.bounds()),
            Curve::Round(arc) => {
                let extremes = (0..4).map(|i| direction(f64::from(i) * FRAC_PI_2)).filter(|&out| arc.covers(out));
                bounds =
                    extremes.fold(bounds, |all, out| all.union(Bounds::around(arc.center + out * arc.radius, 0.0)));
            }
        });
        bounds.grown(self.half_width())
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        match &self.shape {
            Shape::Chain { points, .. } => {
                points.iter().try_for_each(|point| limits::require("points", limits::COORDINATE, &point.to_array()))?
            }
            Shape::Arc { radius, start, span } => {
                limits::require("radius", limits::SIZE, &[*radius])?;
                limits::require("angles", limits::COORDINATE, &[*start])?;
                limits::require("angles", 0.0..=TAU, &[*span])?;
            }
            Shape::Peg { radius } => limits::require("radius", limits::SIZE, &[*radius])?,
        }
        limits::require("thickness", limits::SIZE, &[self.thickness])?;
        limits::require("position", limits::COORDINATE, &self.position.to_array())?;
        limits::require("angle", limits::COORDINATE, &[self.angle])?;
        limits::require("velocity", limits::VELOCITY, &self.velocity.to_array())?;
        limits::require("spin", limits::WALL_SPIN, &[self.spin.to_degrees()])?;
        limits::require("restitution", limits::WALL_RESTITUTION, self.restitution.as_slice())
    }
}

/// Each pair of neighbouring points. A lone point is its own neighbour.
fn sides(points: &[DVec2], closed: bool) -> impl Iterator<Item = (DVec2, DVec2)> {
    let count = if closed || points.len() == 1 { points.len() } else { points.len().saturating_sub(1) };
    (0..count).map(|i| (points[i], points[(i + 1) % points.len()]))
}
