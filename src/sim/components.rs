//! What balls and walls are made of. Any of it may be edited at any time.

use super::import::{self, Slot};
use crate::physics::{self, Layers, Shape, limits::OutOfRange};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A solid disc that flies and bounces.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Position, Angle, Velocity, Spin, Slot)]
#[component(on_add = import::arrive, on_remove = import::depart_ball)]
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

/// An obstacle that balls cannot move. Give it a [`Velocity`], a [`Spin`] or a [`MoveTo`] to move it.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Position, Angle, Velocity, Spin, Slot)]
#[component(on_add = import::arrive, on_remove = import::depart_wall)]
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

/// A ball's centre, or the origin of a wall's shape. Setting it is a jump, not a swept move.
///
/// Left at zero when spawned, it and [`Angle`] are taken from the entity's `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Position(pub DVec2);

/// How far it has turned, in radians counter-clockwise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Angle(pub f64);

/// In units a second.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Velocity(pub DVec2);

/// In radians a second, counter-clockwise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Spin(pub f64);

/// Sweeps a wall to this position during the next frame, in place of its [`Velocity`]: a paddle.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct MoveTo(pub DVec2);

/// Put on a ball or wall with a NaN, a negative radius or the like, which is also logged. It sits
/// out of the simulation until the value is mended.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Invalid(pub OutOfRange);

pub(crate) fn ball_bundle(ball: physics::Ball) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> {
    let physics::Ball { position, velocity, spin, radius, mass, layers, refereed } = ball;
    (Ball { radius, mass, layers, refereed }, Position(position), Velocity(velocity), Spin(spin))
}

pub(crate) fn wall_bundle(wall: physics::Wall) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> {
    let physics::Wall { shape, thickness, position, angle, velocity, spin, restitution, sensor, layers, refereed } =
        wall;
    let wall = Wall { shape, thickness, restitution, sensor, layers, refereed };
    (wall, Position(position), Angle(angle), Velocity(velocity), Spin(spin))
}
