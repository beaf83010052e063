//! A wall: its shape, pose and motion.

use super::ids::WallId;
use super::joint::{Joint, JointKind};
use super::settings::limits::{self, OutOfRange};
use super::shape::Shape;
use crate::physics::broad_phase::Layers;
use crate::physics::geometry::{Arc, Bounds, Curve, Segment, cross, direction, sinc, smooth_through};
use bevy::math::DVec2;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// A turn at a steady rate that stops at exactly one angle, even within a frame: a flipper's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    /// How far the wall has turned, in radians, without the whole turns that are counted in `turns`.
    pub angle: f64,
    /// In radians a second, whichever way it must turn.
    pub rate: f64,
}

/// An obstacle. Balls cannot move it, unless it has a joint. In other engines' terms, a wall without one is a static or a
/// kinematic body.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// The line along the wall's middle.
    pub shape: Shape,
    /// The wall's full width, half on each side of that line.
    pub thickness: f64,
    /// Where the shape's origin is. The wall turns about this point.
    pub position: DVec2,
    /// How far it has turned, in radians, less its `turns`.
    pub angle: f64,
    /// The whole turns that have been taken off `angle`, so that it stays precise in a wall that spins for hours.
    pub turns: i64,
    /// In units a second.
    pub velocity: DVec2,
    /// In radians a second, counter-clockwise.
    pub spin: f64,
    /// A turn towards a set angle. While the wall has one, each frame sets `spin` from it.
    pub swing: Option<Swing>,
    /// Lets balls and gravity move the wall. Its `velocity` or `spin` is then only how it starts the next frame.
    pub joint: Option<Joint>,
    /// Makes it one body with a wall that has a joint. An arc can be part of a hinged body only if it is centred on the
    /// hinge, and a smooth wall not at all. Such a wall stands still instead.
    pub fixed_to: Option<WallId>,
    /// It matters only with a `joint` or `fixed_to`. It is spread evenly along the middle line, or over a peg's disc.
    pub mass: f64,
    /// Replaces the world's restitution, and the ball's. Above 1 the wall adds speed.
    pub restitution: Option<f64>,
    /// Replaces the world's friction, and the ball's.
    pub friction: Option<f64>,
    /// Whether the wall stops only balls on its left, looking from its first point to its last. An arc's left is its
    /// inside.
    pub one_way: bool,
    /// A sensor reports each ball that reaches it, and deflects none.
    pub sensor: bool,
    /// A drain is a sensor that removes each ball that reaches it.
    pub drain: bool,
    /// What it collides with.
    pub layers: Layers,
    /// Whether its hits go to the referee of [`World::step_with`](crate::physics::World::step_with).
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
            turns: 0,
            velocity: DVec2::ZERO,
            spin: 0.0,
            swing: None,
            joint: None,
            fixed_to: None,
            mass: 1.0,
            restitution: None,
            friction: None,
            one_way: false,
            sensor: false,
            drain: false,
            layers: Layers::default(),
            refereed: false,
        }
    }

    /// Whether it slides or turns.
    pub fn moves(&self) -> bool {
        let swings = self.swing.is_some_and(|swing| swing.rate > 0.0 && swing.angle != self.total_angle());
        self.velocity != DVec2::ZERO || self.spin != 0.0 || swings
    }

    /// Whether this shape may spin. The sweep can turn an arc only about the arc's own centre, so a shape that has an
    /// arc anywhere but at the wall's position must not spin. Such a wall may still be set at an angle, but fails
    /// [`Self::check`] if it is given a spin.
    pub fn can_turn(&self) -> bool {
        match self.shape {
            Shape::Chain { .. } | Shape::Arc { .. } | Shape::Peg { .. } => true,
            Shape::Smooth { .. } => false,
        }
    }

    /// The mean of its points, or its centre.
    pub fn middle(&self) -> DVec2 {
        let points = match &self.shape {
            Shape::Chain { points, .. } | Shape::Smooth { points } => points,
            Shape::Arc { .. } | Shape::Peg { .. } => return self.position,
        };
        self.position + direction(self.angle).rotate(points.iter().sum::<DVec2>() / points.len().max(1) as f64)
    }

    /// Whether it deflects balls, and is no sensor or drain.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !self.sensor && !self.drain
    }

    /// How far it has turned, in radians, whole turns included.
    pub fn total_angle(&self) -> f64 {
        self.angle + TAU * self.turns as f64
    }

    /// The wall as it will stand `seconds` from now.
    pub fn after(&self, seconds: f64) -> Self {
        let mut later = Self { position: self.position + self.velocity * seconds, ..self.clone() };
        later.turn_by(self.spin * seconds);
        later
    }

    pub(in crate::physics) fn turn_by(&mut self, radians: f64) {
        self.angle += radians;
        if self.angle.abs() > PI {
            let whole = (self.angle / TAU).round();
            self.angle -= TAU * whole;
            self.turns = self.turns.saturating_add(whole as i64);
        }
    }

    /// Whether balls and gravity move it, by its own joint or as a part of another wall's body.
    pub fn is_jointed(&self) -> bool {
        self.joint.is_some() || self.fixed_to.is_some()
    }

    /// Its joint's place and speed, if it has a joint.
    pub fn joint_motion(&self) -> Option<(f64, f64)> {
        Some(match self.joint?.kind {
            JointKind::Hinge => (self.total_angle(), self.spin),
            JointKind::Slider { origin, axis } => {
                let along = axis.normalize_or(DVec2::X);
                ((self.position - origin).dot(along), self.velocity.dot(along))
            }
        })
    }

    /// Whether it could be part of a body that is hinged at this point.
    pub fn can_turn_about(&self, pivot: DVec2) -> bool {
        self.can_turn() && (self.position == pivot || !matches!(self.shape, Shape::Arc { .. }))
    }

    /// The kinetic energy of its mass, plus the potential energy measured from the origin.
    pub fn energy(&self, gravity: DVec2) -> f64 {
        let (center, mean_square) = self.moments_about(self.position);
        let turning = self.spin * (2.0 * self.velocity.dot(center.perp()) + self.spin * mean_square);
        self.mass * ((self.velocity.length_squared() + turning) / 2.0 - gravity.dot(self.position + center))
    }

    /// Its centre of mass, measured from `point`, and the mean square of its mass's distance from there.
    pub fn moments_about(&self, point: DVec2) -> (DVec2, f64) {
        let (mut length, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
        self.for_each_curve(|curve| {
            let (own_length, center, mean_square) = match curve {
                Curve::Straight(Segment { line, .. }) => {
                    let center = line.at(0.5) - point;
                    (line.direction.length(), center, center.length_squared() + line.direction.length_squared() / 12.0)
                }
                Curve::Round(Arc { center, radius, start, span }) => {
                    let hub = center - point;
                    let outward = direction(start + span / 2.0) * (radius * sinc(span / 2.0));
                    (radius * span, hub + outward, hub.dot(hub + 2.0 * outward) + radius * radius)
                }
            };
            length += own_length;
            first += center * own_length;
            second += mean_square * own_length;
        });
        if length > 0.0 {
            return (first / length, second / length);
        }
        let center = self.middle() - point;
        (center, center.length_squared() + self.half_width().powi(2) / 2.0)
    }

    /// Whether it stops a ball at `center` that touches the curve with this number.
    pub(in crate::physics) fn faces(&self, part: u32, center: DVec2) -> bool {
        if !self.one_way {
            return true;
        }
        let offset = center - self.position;
        match &self.shape {
            Shape::Peg { .. } | Shape::Smooth { .. } => true,
            Shape::Arc { radius, .. } => offset.length() <= *radius,
            Shape::Chain { points, closed } => {
                is_on_left(points, *closed, part as usize, direction(-self.angle).rotate(offset))
            }
        }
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

    /// Cuts the shape into segments and arcs, which are all that the rest of the physics knows.
    ///
    /// A segment has round ends of its own, but an arc does not. So each end of an arc must lie on a segment, if only
    /// on one of no length. The segments of a closed shape must have their normals inwards, as they do if they run
    /// counter-clockwise.
    pub(in crate::physics) fn for_each_curve(&self, mut visit: impl FnMut(Curve)) {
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
            Shape::Smooth { points } => {
                let turn = direction(self.angle);
                let place = |local| self.position + turn.rotate(local);
                smooth_through(points, |curve| match curve {
                    Curve::Straight(Segment { line, .. }) => {
                        visit(Curve::Straight(Segment::new(place(line.anchor), place(line.at(1.0)))));
                    }
                    Curve::Round(arc) => {
                        visit(Curve::Round(Arc { center: place(arc.center), start: arc.start + self.angle, ..arc }));
                    }
                });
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
            Shape::Peg { .. } | Shape::Smooth { .. } => false,
        }
    }

    /// Whether it is closed, or is a chain that ends where it starts.
    pub fn is_loop(&self) -> bool {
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
            Shape::Smooth { .. } => false,
        }
    }

    /// What its middle line encloses; for a peg, the disc.
    pub fn area(&self) -> f64 {
        match &self.shape {
            Shape::Peg { radius } => PI * radius * radius,
            Shape::Smooth { .. } => 0.0,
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
            Shape::Chain { points, .. } | Shape::Smooth { points } => {
                points.iter().try_for_each(|point| limits::require("points", limits::COORDINATE, &point.to_array()))?
            }
            Shape::Arc { radius, start, span } => {
                limits::require("radius", limits::SIZE, &[*radius])?;
                limits::require("angles", limits::COORDINATE, &[*start])?;
                limits::require("angles", 0.0..=TAU, &[*span])?;
            }
            Shape::Peg { radius } => limits::require("radius", limits::SIZE, &[*radius])?,
        }
        if !self.can_turn() {
            let turning = [self.spin.to_degrees(), self.swing.map_or(0.0, |swing| swing.rate.to_degrees())];
            limits::require("spin", 0.0..=0.0, &turning)?;
        }
        limits::require("thickness", limits::SIZE, &[self.thickness])?;
        limits::require("position", limits::COORDINATE, &self.position.to_array())?;
        limits::require("angle", limits::COORDINATE, &[self.angle])?;
        limits::require("velocity", limits::VELOCITY, &self.velocity.to_array())?;
        limits::require("spin", limits::WALL_SPIN, &[self.spin.to_degrees()])?;
        if let Some(Swing { angle, rate }) = self.swing {
            limits::require("angle", limits::COORDINATE, &[angle])?;
            limits::require("degrees a second of the turn", 0.0..=*limits::WALL_SPIN.end(), &[rate.to_degrees()])?;
        }
        limits::require("mass", limits::MASS, &[self.mass])?;
        self.joint.iter().try_for_each(Joint::check)?;
        if self.joint.is_some_and(|joint| joint.kind == JointKind::Hinge) && !self.can_turn() {
            limits::require("hinges of a smooth wall", 0.0..=0.0, &[1.0])?;
        }
        limits::require("friction", limits::FRICTION, self.friction.as_slice())?;
        limits::require("restitution", limits::WALL_RESTITUTION, self.restitution.as_slice())
    }
}

/// Whether a point is on the left of a chain, where it is nearest to the side that begins at `first`.
/// Beyond a corner, both of its sides have a say.
fn is_on_left(points: &[DVec2], closed: bool, first: usize, point: DVec2) -> bool {
    let count = points.len();
    let second = (first + 1) % count;
    let (start, end) = (points[first], points[second]);
    let left = |from: DVec2, to: DVec2| (to - from).perp().normalize_or_zero();
    let mut normal = left(start, end);
    let mut corner = start;
    if (point - start).dot(end - start) <= 0.0 {
        let mut earlier = (1..=if closed { count } else { first }).map(|back| points[(first + count - back) % count]);
        normal += earlier.find(|&before| before != start).map_or(DVec2::ZERO, |before| left(before, start));
    }
    if (point - end).dot(end - start) >= 0.0 {
        let mut later = (1..if closed { count } else { count - second }).map(|on| points[(second + on) % count]);
        normal += later.find(|&after| after != end).map_or(DVec2::ZERO, |after| left(end, after));
        corner = end;
    }
    (point - corner).dot(normal) >= 0.0
}

/// Each pair of neighbouring points. A lone point is its own neighbour.
fn sides(points: &[DVec2], closed: bool) -> impl Iterator<Item = (DVec2, DVec2)> {
    let count = if closed || points.len() == 1 { points.len() } else { points.len().saturating_sub(1) };
    (0..count).map(|i| (points[i], points[(i + 1) % points.len()]))
}
