//! What a caller sees of a ball.

use super::settings::limits::{self, OutOfRange};
use bevy::math::DVec2;
use bevy::reflect::Reflect;

/// Who collides with whom. Two things meet when each is in a layer that the other meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct Layers {
    /// A bit for each layer this is in.
    pub member: u32,
    /// A bit for each layer this collides with.
    pub meets: u32,
}

impl Default for Layers {
    /// In the first layer, and meeting all.
    fn default() -> Self {
        Self { member: 1, meets: u32::MAX }
    }
}

impl Layers {
    /// In every layer, and meeting all: for a query that should find everything.
    pub const ALL: Self = Self { member: u32::MAX, meets: u32::MAX };
    /// Meeting nothing.
    pub const NONE: Self = Self { member: 0, meets: 0 };

    /// Whether the two collide.
    #[inline]
    pub fn meet(self, other: Self) -> bool {
        (self.member & other.meets != 0) & (other.member & self.meets != 0)
    }
}

/// A solid disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub position: DVec2,
    /// In units a second.
    pub velocity: DVec2,
    /// In radians a second, counter-clockwise.
    pub spin: f64,
    /// With 0 it is a point, which meets walls only.
    pub radius: f64,
    /// Only ratios of masses matter.
    pub mass: f64,
    /// What it collides with.
    pub layers: Layers,
    /// Whether its hits go to the referee of [`World::step_with`](crate::physics::World::step_with).
    pub refereed: bool,
    /// Replaces the world's. Two balls take the lower of theirs, and a wall's own replaces both.
    pub restitution: Option<f64>,
    /// Replaces the world's, in the same way.
    pub friction: Option<f64>,
    /// Replaces the world's. A zone's own replaces both.
    pub drag: Option<f64>,
    /// A steady push, which accelerates it by this over its mass.
    pub force: DVec2,
}

impl Ball {
    /// A ball without spin, of the default mass.
    pub fn new(position: DVec2, velocity: DVec2, radius: f64) -> Self {
        Self {
            position,
            velocity,
            spin: 0.0,
            radius,
            mass: Self::default_mass(radius),
            layers: Layers::default(),
            refereed: false,
            restitution: None,
            friction: None,
            drag: None,
            force: DVec2::ZERO,
        }
    }

    /// Proportional to area and 1 at radius 10; 1 for a point.
    pub fn default_mass(radius: f64) -> f64 {
        if radius == 0.0 { 1.0 } else { ((radius / 10.0) * (radius / 10.0)).max(*limits::MASS.start()) }
    }

    /// Motion, spin, and height from the origin.
    pub fn energy(&self, gravity: DVec2) -> f64 {
        let rim = self.spin * self.radius;
        self.mass * (self.velocity.length_squared() / 2.0 + rim * rim / 4.0 - gravity.dot(self.position))
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        limits::require("position", limits::COORDINATE, &self.position.to_array())?;
        limits::require("velocity", limits::VELOCITY, &self.velocity.to_array())?;
        limits::require("spin", limits::BALL_SPIN, &[self.spin.to_degrees()])?;
        limits::require("radius", limits::SIZE, &[self.radius])?;
        limits::require("mass", limits::MASS, &[self.mass])?;
        limits::require("restitution", limits::RESTITUTION, self.restitution.as_slice())?;
        limits::require("friction", limits::FRICTION, self.friction.as_slice())?;
        limits::require("drag", limits::DRAG, self.drag.as_slice())?;
        limits::require("force / mass", limits::GRAVITY, &(self.force / self.mass).to_array())
    }
}
