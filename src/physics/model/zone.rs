//! Places with their own gravity, drag or braking: slopes, water and sand.

use super::settings::limits::{self, OutOfRange};
use super::shape::Shape;
use super::wall::Wall;
use crate::physics::broad_phase::Layers;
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
