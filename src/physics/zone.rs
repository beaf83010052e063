//! Places with their own gravity, drag or braking: slopes, water and sand.

use super::ball::{Ball, Layers};
use super::ballistic::Forces;
use super::balls::Own;
use super::field::Field;
use super::geometry::Bounds;
use super::piece::Piece;
use super::settings::Settings;
use super::settings::limits::{self, OutOfRange};
use super::shape::Shape;
use super::solids::Solids;
use super::tolerance::{LEAST_HOP, POINT_SIZE, hop_speed};
use super::wall::Wall;
use bevy::math::DVec2;

/// Each value that it has replaces the world's, from the instant a ball's centre enters until it leaves.
/// Where zones overlap, the later one's count.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// Its outline. A chain is closed, and an arc or a peg is its whole circle.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: DVec2,
    /// How far it is turned, in radians.
    pub angle: f64,
    /// In units a second squared.
    pub gravity: Option<DVec2>,
    /// Per second. It replaces a ball's own as well.
    pub drag: Option<f64>,
    /// In units a second squared.
    pub braking: Option<f64>,
}

impl Zone {
    /// A zone at the origin that changes nothing.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: DVec2::ZERO, angle: 0.0, gravity: None, drag: None, braking: None }
    }

    /// A closed wall along its edge, for measuring and drawing it.
    pub fn outline(&self) -> Wall {
        let shape = match &self.shape {
            Shape::Chain { points, .. } | Shape::Smooth { points } => {
                Shape::Chain { points: points.clone(), closed: true }
            }
            Shape::Arc { radius, .. } | Shape::Peg { radius } => Shape::circle(*radius),
        };
        Wall { position: self.position, angle: self.angle, layers: Layers::NONE, ..Wall::new(shape) }
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        self.outline().check()?;
        limits::require("gravity", limits::GRAVITY, &self.gravity.unwrap_or_default().to_array())?;
        limits::require("drag", limits::DRAG, self.drag.as_slice())?;
        limits::require("braking", limits::BRAKING, self.braking.as_slice())
    }
}

/// All the zones, indexed for lookup.
#[derive(Default)]
pub(super) struct Zones {
    pub all: Vec<Zone>,
    outlines: Solids,
    /// Whether any has gravity of its own.
    any_pulls: bool,
    /// The most that stands in for a point's size at any edge.
    point_size: f64,
}

impl Zones {
    pub fn new(all: Vec<Zone>) -> Self {
        let widest = all.iter().map(|zone| zone.outline().bounds().size().length()).fold(0.0, f64::max);
        Self {
            outlines: Solids::new(all.iter().map(Zone::outline)),
            any_pulls: all.iter().any(|zone| zone.gravity.is_some()),
            point_size: POINT_SIZE * widest,
            all,
        }
    }

    /// What acts on a ball of this mass at this point.
    pub fn field(&self, settings: &Settings, own: Own, mass: f64, point: DVec2) -> Field {
        // Each value, with the number of the zone that it is from.
        let mut gravity = (None, settings.gravity);
        let mut drag = (None, own.drag.unwrap_or(settings.drag));
        let mut braking = (None, settings.braking);
        self.outlines.each_around(point, |number| {
            let zone = &self.all[number];
            overrule(&mut gravity, number, zone.gravity);
            overrule(&mut drag, number, zone.drag);
            overrule(&mut braking, number, zone.braking);
        });
        Field { forces: Forces { gravity: gravity.1 + own.force / mass, drag: drag.1 }, braking: braking.1 }
    }

    /// Where two zones both push a ball back to the edge between them, it crosses that ever more often, and ends up
    /// following it. This is then what acts on it, and the edge's normal.
    pub fn crease(&self, settings: &Settings, ball: &Ball) -> Option<(Field, DVec2)> {
        if !self.any_pulls {
            return None;
        }
        let mut crease = None;
        self.each_edge(Bounds::around(ball.position, LEAST_HOP * ball.radius.max(self.point_size)), |edge| {
            let width = LEAST_HOP * edge.size(ball.radius);
            let Some(near) = edge.curve.nearest(ball.position).filter(|near| near.distance < width) else { return };
            let on_edge = ball.position - near.normal * near.distance;
            let [front, back] =
                [width, -width].map(|off| self.field(settings, Own::of(ball), ball.mass, on_edge + near.normal * off));
            let pulls = [-front.forces.gravity.dot(near.normal), back.forces.gravity.dot(near.normal)];
            if ball.velocity.dot(near.normal).abs() < hop_speed(pulls[0].min(pulls[1]), width) {
                // It spends as much of its time on each side as makes their pulls cancel.
                crease = Some((front.blended(back, pulls[0] / (pulls[0] + pulls[1])), near.normal));
            }
        });
        crease
    }

    /// Visits every edge that may enter `bounds`.
    pub fn each_edge(&self, bounds: Bounds, mut visit: impl FnMut(Piece)) {
        self.outlines.each_near(bounds, |curve| visit(Piece::bare(curve)));
    }
}

fn overrule<T>(current: &mut (Option<usize>, T), zone: usize, value: Option<T>) {
    if let Some(value) = value
        && current.0 < Some(zone)
    {
        *current = (Some(zone), value);
    }
}
