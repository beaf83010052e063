//! The `Ball` and `Wall` components. A game may edit them at any time.

use super::membership::{self, PhysicsId};
use super::motion::{Angle, Position, Spin, Velocity};
use crate::physics::{self, Layers, Shape, limits::OutOfRange};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A solid disc that flies, bounces and rolls.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Position, Velocity};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Ball::new(8.0), Position(dvec2(0.0, 100.0)), Velocity(dvec2(300.0, 0.0))));
///     commands.spawn(Ball { mass: 50.0, restitution: Some(0.2), ..Ball::new(20.0) });
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = membership::arrive, on_remove = membership::depart)]
pub struct Ball {
    /// The radius. With 0 the ball is a point, which hits walls and passes through other balls.
    pub radius: f64,
    /// The mass. Only the ratios of masses matter, unless the ball is given a force or an impulse.
    pub mass: f64,
    /// Which other balls and walls it collides with.
    pub layers: Layers,
    /// Whether it is a sensor, which passes through other balls and reports each as a [`Hit`](super::Hit) with no
    /// impulse. It also reports a ball that it starts inside. Walls stop it as they stop any ball.
    pub sensor: bool,
    /// Whether each of its hits triggers an [`Impact`](super::Impact).
    pub refereed: bool,
    /// The ball's own restitution, in place of the world's. Two balls use the lower of theirs, and a wall's own
    /// restitution replaces the ball's.
    pub restitution: Option<f64>,
    /// The ball's own friction, in place of the world's. It combines with others as restitution does.
    pub friction: Option<f64>,
    /// The ball's own drag, in place of the world's. A zone's drag replaces it.
    pub drag: Option<f64>,
}

impl Default for Ball {
    /// A ball of radius 10 and mass 1.
    fn default() -> Self {
        Self::new(10.0)
    }
}

impl Ball {
    /// A ball whose mass is proportional to its area.
    pub fn new(radius: f64) -> Self {
        Self::of(&physics::Ball::new(DVec2::ZERO, DVec2::ZERO, radius))
    }

    /// A ball that reports the balls that it meets, and passes through them, as a bullet or a pick-up does.
    pub fn sensor(radius: f64) -> Self {
        Self { sensor: true, ..Self::new(radius) }
    }

    /// Has each of its hits trigger an [`Impact`](super::Impact).
    pub fn refereed(self) -> Self {
        Self { refereed: true, ..self }
    }

    pub(super) fn of(
        &physics::Ball { radius, mass, layers, sensor, refereed, restitution, friction, drag, .. }: &physics::Ball,
    ) -> Self {
        Self { radius, mass, layers, sensor, refereed, restitution, friction, drag }
    }

    /// Without spin or force.
    #[inline]
    pub(super) fn plain(&self, position: DVec2, velocity: DVec2) -> physics::Ball {
        let Self { radius, mass, layers, sensor, refereed, restitution, friction, drag } = *self;
        physics::Ball {
            mass,
            layers,
            sensor,
            refereed,
            restitution,
            friction,
            drag,
            ..physics::Ball::new(position, velocity, radius)
        }
    }
}

/// An obstacle. Balls cannot move it, unless it has a [`Joint`](super::Joint). To move it yourself, give it a
/// [`Velocity`], a [`Spin`], a [`MoveTo`](super::MoveTo) or a [`TurnTo`](super::TurnTo).
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Position, Shape, Wall};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn(Wall::new(Shape::rectangle(800.0, 600.0)));
///     let bumper = Wall { restitution: Some(1.5), ..Wall::new(Shape::Peg { radius: 20.0 }) };
///     commands.spawn((bumper, Position(dvec2(100.0, 0.0))));
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Position, Angle, Velocity, Spin, PhysicsId)]
#[component(on_add = membership::arrive, on_remove = membership::depart)]
pub struct Wall {
    /// The line along the wall's middle, relative to its [`Position`].
    pub shape: Shape,
    /// The wall's full width, half on each side of that line.
    pub thickness: f64,
    /// The wall's own restitution, in place of the world's and the ball's. Above 1, the wall adds speed.
    pub restitution: Option<f64>,
    /// The wall's own friction, in place of the world's and the ball's.
    pub friction: Option<f64>,
    /// Whether the wall stops only balls on its left, looking from its first point to its last. An arc's left is its
    /// inside.
    pub one_way: bool,
    /// Whether it is a sensor, which lets balls through and writes a [`Sensed`](super::Sensed) message for each.
    pub sensor: bool,
    /// Whether it is a drain, which is a sensor that also despawns the ball.
    pub drain: bool,
    /// Which balls it collides with.
    pub layers: Layers,
    /// Whether each hit on it triggers an [`Impact`](super::Impact).
    pub refereed: bool,
}

impl Default for Wall {
    /// A solid wall of the default [`Shape`].
    fn default() -> Self {
        Self::new(Shape::default())
    }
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

    /// This wall as a plain value, standing still at the origin. Use its `curves` to draw it.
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

/// Marks an entity that has a value which cannot be simulated, such as a NaN or a negative radius. The plugin adds it,
/// and logs a warning. The entity is left out of the simulation until the value is mended.
///
/// ```
/// use bevy::prelude::*;
/// use carom::Invalid;
///
/// fn report(faults: Query<(Entity, &Invalid), Added<Invalid>>) {
///     for (entity, Invalid(fault)) in &faults {
///         println!("{entity}: {fault}");
///     }
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
pub struct Invalid(pub OutOfRange);

/// The components that make an entity this ball, apart from its [`Force`](super::Force).
pub fn ball_bundle(ball: physics::Ball) -> (Ball, Position, Velocity, Spin) {
    (Ball::of(&ball), Position(ball.position), Velocity(ball.velocity), Spin(ball.spin))
}

/// The components that make an entity this wall, apart from its [`TurnTo`](super::TurnTo) and its joint.
pub fn wall_bundle(wall: physics::Wall) -> (Wall, Position, Angle, Velocity, Spin) {
    let physics::Wall { position, velocity, spin, .. } = wall;
    let angle = Angle(wall.total_angle());
    (Wall::of(wall), Position(position), angle, Velocity(velocity), Spin(spin))
}
