//! A ball as a plain value.

use super::settings::limits::{self, OutOfRange};
use crate::physics::broad_phase::Layers;
use bevy::math::DVec2;

/// A solid disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub position: DVec2,
    /// In units a second.
    pub velocity: DVec2,
    /// In radians a second, counter-clockwise.
    pub spin: f64,
    /// The radius. With 0 the ball is a point, which hits walls and passes through other balls.
    pub radius: f64,
    /// The mass. Only the ratios of masses matter, unless the ball has a force.
    pub mass: f64,
    /// What it collides with.
    pub layers: Layers,
    /// Whether it is a sensor, which passes through other balls and reports each as a hit with no impulse. It also
    /// reports a ball that it starts inside. Walls stop it as they stop any ball.
    pub sensor: bool,
    /// Whether its hits go to the referee of [`World::step_with`](crate::physics::World::step_with).
    pub refereed: bool,
    /// The ball's own restitution, in place of the world's. Two balls use the lower of theirs, and a wall's own
    /// restitution replaces the ball's.
    pub restitution: Option<f64>,
    /// The ball's own friction, in place of the world's. It combines with others as restitution does.
    pub friction: Option<f64>,
    /// The ball's own drag, in place of the world's. A zone's drag replaces it.
    pub drag: Option<f64>,
    /// A steady force on the ball's centre.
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
            sensor: false,
            refereed: false,
            restitution: None,
            friction: None,
            drag: None,
            force: DVec2::ZERO,
        }
    }

    /// The mass of a ball of this radius at the default density. It is 1 at radius 10, and 1 for a point.
    pub fn default_mass(radius: f64) -> f64 {
        if radius == 0.0 { 1.0 } else { ((radius / 10.0) * (radius / 10.0)).max(*limits::MASS.start()) }
    }

    /// The ball's kinetic energy, with its spin, plus its potential energy measured from the origin.
    pub fn energy(&self, gravity: DVec2) -> f64 {
        let rim = self.spin * self.radius;
        self.mass * (self.velocity.length_squared() / 2.0 + rim * rim / 4.0 - gravity.dot(self.position))
    }

    /// The first quantity that is outside its [`limits`], if any.
    #[inline]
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
