//! `[[ball]]`, which a cue's `spawn` also is.

use super::number::{Xy, is_zero};
use super::origin::Origin;
use crate::physics::Ball;
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

/// `[[ball]]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BallTable {
    /// Its centre.
    pub position: Xy,
    /// In units a second.
    #[serde(default, skip_serializing_if = "Xy::is_zero")]
    pub velocity: Xy,
    /// In degrees a second.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub spin: f64,
    /// With 0 it is a point.
    #[serde(default = "default_radius")]
    pub radius: f64,
    /// The ball's mass. By default it is proportional to the ball's area.
    pub mass: Option<f64>,
    /// Replaces the world's.
    pub restitution: Option<f64>,
    /// Replaces the world's.
    pub friction: Option<f64>,
    /// Replaces the world's.
    pub drag: Option<f64>,
    /// How it is drawn, as `"#rrggbb"`.
    pub color: Option<String>,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

pub(super) fn default_radius() -> f64 {
    10.0
}

impl BallTable {
    /// A ball with nothing else set.
    pub fn new(position: DVec2, velocity: DVec2, radius: f64) -> Self {
        let (position, velocity) = (Xy(position), Xy(velocity));
        Self {
            position,
            velocity,
            spin: 0.0,
            radius,
            mass: None,
            restitution: None,
            friction: None,
            drag: None,
            color: None,
            origin: Origin::default(),
        }
    }

    /// The ball that this describes.
    pub fn ball(&self) -> Ball {
        let ball = Ball::new(self.position.0, self.velocity.0, self.radius);
        let Self { restitution, friction, drag, .. } = *self;
        Ball { spin: self.spin.to_radians(), mass: self.mass.unwrap_or(ball.mass), restitution, friction, drag, ..ball }
    }

    /// Its colour's red, green and blue, if it has a well-formed one.
    pub fn rgb(&self) -> Option<[u8; 3]> {
        let digits = self.color.as_ref()?.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some([red, green, blue])
    }
}
