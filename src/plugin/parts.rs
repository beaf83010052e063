//! Zones and sources: what acts on balls without being hit.

use super::components::Ball;
use super::membership::{self, PhysicsId};
use super::motion::{Angle, Position};
use crate::physics::geometry::direction;
use crate::physics::{self, Shape};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A region with its own gravity, drag or braking, such as a slope, water or sand.
///
/// Each value that is set replaces the world's, from the instant that a ball's centre enters until it leaves. Where
/// zones overlap, the zone that was spawned later wins.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Position, Shape, Zone};
///
/// fn setup(mut commands: Commands) {
///     let sand = Zone { braking: Some(400.0), ..Zone::new(Shape::circle(80.0)) };
///     commands.spawn((sand, Position(dvec2(200.0, 0.0))));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Position, Angle, PhysicsId)]
#[component(on_add = membership::arrive)]
pub struct Zone {
    /// Its outline, relative to its [`Position`]. A chain is closed, and an arc or a peg is its whole circle.
    pub shape: Shape,
    /// The gravity inside the zone, in units a second squared.
    pub gravity: Option<DVec2>,
    /// The drag inside the zone. Velocity decays as `exp(-drag t)`.
    pub drag: Option<f64>,
    /// The steady slowing inside the zone, in units a second squared.
    pub braking: Option<f64>,
}

impl Zone {
    /// A zone that changes nothing.
    pub fn new(shape: Shape) -> Self {
        Self { shape, gravity: None, drag: None, braking: None }
    }

    pub(super) fn bundle(zone: physics::Zone) -> impl Bundle {
        let physics::Zone { shape, position, angle, gravity, drag, braking } = zone;
        (Self { shape, gravity, drag, braking }, Position(position), Angle(angle))
    }

    pub(super) fn plain(&self, position: DVec2, angle: f64) -> physics::Zone {
        let Self { shape, gravity, drag, braking } = self.clone();
        physics::Zone { shape, position, angle, gravity, drag, braking }
    }
}

/// Spawns balls at its [`Position`] at a steady rate, each at its exact instant. The first comes at once. While another
/// ball is in the way, the source waits.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Position, Source};
///
/// fn setup(mut commands: Commands) {
///     let hose = Source { ball: Ball::new(4.0), velocity: dvec2(600.0, 0.0), rate: 30.0 };
///     commands.spawn((hose, Position(dvec2(-300.0, 200.0))));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Position, Angle, PhysicsId)]
#[component(on_add = membership::arrive)]
pub struct Source {
    /// The ball that it spawns copies of.
    pub ball: Ball,
    /// The velocity of each new ball, in units a second. The source's [`Angle`] turns it.
    pub velocity: DVec2,
    /// How many balls it spawns in a second. With 0 it spawns none.
    pub rate: f64,
}

impl Source {
    pub(super) fn bundle(physics::Source { ball, rate, .. }: physics::Source) -> impl Bundle {
        (Self { ball: Ball::of(&ball), velocity: ball.velocity, rate }, Position(ball.position), Angle(0.0))
    }

    pub(super) fn plain(&self, position: DVec2, angle: f64) -> physics::Source {
        let velocity = if angle == 0.0 { self.velocity } else { direction(angle).rotate(self.velocity) };
        physics::Source::new(self.ball.plain(position, velocity), self.rate)
    }
}

/// Marks a ball that the plugin spawned. It holds the ball's [`Source`], or the ball that it was split from. Observe it
/// to add your own components to new balls.
///
/// ```
/// use bevy::prelude::*;
/// use carom::BornOf;
///
/// fn dress(born: On<Add, BornOf>, mut commands: Commands) {
///     commands.entity(born.entity).insert(Name::new("droplet"));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component)]
pub struct BornOf(#[entities] pub Entity);
