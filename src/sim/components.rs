//! What balls and walls are made of. Any of it may be edited at any time.

use super::motion::{Angle, Position, Spin, Velocity};
use super::roster::{self, PhysicsId};
use crate::physics::{self, Layers, Shape, limits::OutOfRange};
use bevy::prelude::*;

/// A solid disc that flies and bounces.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = roster::arrive, on_remove = roster::depart)]
pub struct Ball {
    /// With 0 it is a point, which meets walls only.
    pub radius: f64,
    /// Only ratios of masses matter.
    pub mass: f64,
    /// What it collides with.
    pub layers: Layers,
    /// Whether each of its hits triggers an [`Impact`](super::Impact).
    pub refereed: bool,
}

impl Ball {
    /// A ball whose mass is proportional to its area.
    pub fn new(radius: f64) -> Self {
        Self { radius, mass: physics::Ball::default_mass(radius), layers: Layers::default(), refereed: false }
    }

    /// Has each of its hits trigger an [`Impact`](super::Impact).
    pub fn refereed(self) -> Self {
        Self { refereed: true, ..self }
    }
}

/// An obstacle that balls cannot move. Give it a [`Velocity`], a [`Spin`] or a [`MoveTo`](super::MoveTo) to move it.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = roster::arrive, on_remove = roster::depart)]
pub struct Wall {
    /// Its middle line, relative to its [`Position`].
    pub shape: Shape,
    /// Its full width.
    pub thickness: f64,
    /// Replaces the world's restitution. Above 1 the wall adds speed.
    pub restitution: Option<f64>,
    /// A sensor writes [`Sensed`](super::Sensed) for each ball that reaches it, and deflects none.
    pub sensor: bool,
    /// What it collides with.
    pub layers: Layers,
    /// Whether each hit on it triggers an [`Impact`](super::Impact).
    pub refereed: bool,
}

impl Wall {
    /// A solid wall without thickness.
    pub fn new(shape: Shape) -> Self {
        Self { shape, thickness: 0.0, restitution: None, sensor: false, layers: Layers::default(), refereed: false }
    }

    /// A sensor without thickness.
    pub fn sensor(shape: Shape) -> Self {
        Self { sensor: true, ..Self::new(shape) }
    }

    /// Has each hit on it trigger an [`Impact`](super::Impact).
    pub fn refereed(self) -> Self {
        Self { refereed: true, ..self }
    }
}

/// Put on a ball or wall with a NaN, a negative radius or the like, which is also logged. It sits
/// out of the simulation until the value is mended.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Invalid(pub OutOfRange);

/// The components that make an entity this ball.
pub fn ball_bundle(ball: physics::Ball) -> (Ball, Position, Velocity, Spin) {
    let physics::Ball { position, velocity, spin, radius, mass, layers, refereed } = ball;
    (Ball { radius, mass, layers, refereed }, Position(position), Velocity(velocity), Spin(spin))
}

/// The components that make an entity this wall.
pub fn wall_bundle(wall: physics::Wall) -> (Wall, Position, Angle, Velocity, Spin) {
    let physics::Wall { shape, thickness, position, angle, velocity, spin, restitution, sensor, layers, refereed } =
        wall;
    let wall = Wall { shape, thickness, restitution, sensor, layers, refereed };
    (wall, Position(position), Angle(angle), Velocity(velocity), Spin(spin))
}
