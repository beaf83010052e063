//! What balls and walls are made of. Any of it may be edited at any time.

use super::membership::{self, PhysicsId};
use super::motion::{Angle, Position, Spin, Velocity};
use crate::physics::{self, Layers, Shape, limits::OutOfRange};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A solid disc that flies and bounces.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = membership::arrive, on_remove = membership::depart)]
pub struct Ball {
    /// With 0 it is a point, which meets walls only.
    pub radius: f64,
    /// Only ratios of masses matter, unless it is given a force or an impulse.
    pub mass: f64,
    /// What it collides with.
    pub layers: Layers,
    /// Whether each of its hits triggers an [`Impact`](super::Impact).
    pub refereed: bool,
    /// Replaces the world's. Two balls take the lower of theirs, and a wall's own replaces both.
    pub restitution: Option<f64>,
    /// Replaces the world's, in the same way.
    pub friction: Option<f64>,
    /// Replaces the world's. A zone's own replaces both.
    pub drag: Option<f64>,
}

impl Ball {
    /// A ball whose mass is proportional to its area.
    pub fn new(radius: f64) -> Self {
        Self::of(&physics::Ball::new(DVec2::ZERO, DVec2::ZERO, radius))
    }

    /// Has each of its hits trigger an [`Impact`](super::Impact).
    pub fn refereed(self) -> Self {
        Self { refereed: true, ..self }
    }

    pub(super) fn of(
        &physics::Ball { radius, mass, layers, refereed, restitution, friction, drag, .. }: &physics::Ball,
    ) -> Self {
        Self { radius, mass, layers, refereed, restitution, friction, drag }
    }

    /// Without spin or force.
    pub(super) fn plain(&self, position: DVec2, velocity: DVec2) -> physics::Ball {
        let Self { radius, mass, layers, refereed, restitution, friction, drag } = *self;
        physics::Ball {
            mass,
            layers,
            refereed,
            restitution,
            friction,
            drag,
            ..physics::Ball::new(position, velocity, radius)
        }
    }
}

/// An obstacle that balls cannot move. Give it a [`Velocity`], a [`Spin`], a [`MoveTo`](super::MoveTo) or a
/// [`TurnTo`](super::TurnTo) to move it.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = membership::arrive, on_remove = membership::depart)]
pub struct Wall {
    /// Its middle line, relative to its [`Position`].
    pub shape: Shape,
    /// Its full width.
    pub thickness: f64,
    /// Replaces the world's restitution, and the ball's. Above 1 the wall adds speed.
    pub restitution: Option<f64>,
    /// Replaces the world's friction, and the ball's.
    pub friction: Option<f64>,
    /// It stops only balls on its left, looking from its first point to its last. An arc's left is its inside.
    pub one_way: bool,
    /// A sensor writes [`Sensed`](super::Sensed) for each ball that reaches it, and deflects none.
    pub sensor: bool,
    /// A drain is a sensor that also despawns the ball.
    pub drain: bool,
    /// What it collides with.
    pub layers: Layers,
    /// Whether each hit on it triggers an [`Impact`](super::Impact).
    pub refereed: bool,
}

impl Wall {
    /// A solid wall without thickness.
    pub fn new(shape: Shape) -> Self {
        Self::of(physics::Wall::new(shape))
    }

    /// A sensor without thickness.
    pub fn sensor(shape: Shape) -> Self {
        Self { sensor: true, ..Self::new(shape) }
    }

    /// A drain without thickness.
    pub fn drain(shape: Shape) -> Self {
        Self { drain: true, ..Self::new(shape) }
    }

    /// Has each hit on it trigger an [`Impact`](super::Impact).
    pub fn refereed(self) -> Self {
        Self { refereed: true, ..self }
    }

    /// The plain wall, standing still at the origin. Its `curves` are what to draw.
    pub fn plain(&self) -> physics::Wall {
        let Self { shape, thickness, restitution, friction, one_way, sensor, drain, layers, refereed } = self.clone();
        physics::Wall {
            thickness,
            restitution,
            friction,
            one_way,
            sensor,
            drain,
            layers,
            refereed,
            ..physics::Wall::new(shape)
        }
    }

    fn of(wall: physics::Wall) -> Self {
        let physics::Wall { shape, thickness, restitution, friction, one_way, sensor, drain, layers, refereed, .. } =
            wall;
        Self { shape, thickness, restitution, friction, one_way, sensor, drain, layers, refereed }
    }
}

/// Put on an entity with a NaN, a negative radius or the like, which is also logged. It sits
/// out of the simulation until the value is mended.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
pub struct Invalid(pub OutOfRange);

/// The components that make an entity this ball, apart from its [`Force`](super::Force).
pub fn ball_bundle(ball: physics::Ball) -> (Ball, Position, Velocity, Spin) {
    (Ball::of(&ball), Position(ball.position), Velocity(ball.velocity), Spin(ball.spin))
}

/// The components that make an entity this wall, apart from its [`TurnTo`](super::TurnTo).
pub fn wall_bundle(wall: physics::Wall) -> (Wall, Position, Angle, Velocity, Spin) {
    let physics::Wall { position, velocity, spin, .. } = wall;
    let angle = Angle(wall.total_angle());
    (Wall::of(wall), Position(position), angle, Velocity(velocity), Spin(spin))
}
