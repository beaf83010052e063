//! Zones and sources: what acts on balls without being hit.

use super::components::Ball;
use super::membership::{self, PhysicsId};
use super::motion::{Angle, Position};
use crate::physics::geometry::direction;
use crate::physics::{self, Shape};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Sand, water or a slope. Each value that it has replaces the world's, from the instant a ball's centre
/// enters until it leaves. Where zones overlap, the values of the one that was spawned later count.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Position, Angle, PhysicsId)]
#[component(on_add = membership::arrive)]
pub struct Zone {
    /// Its outline, relative to its [`Position`]. A chain is closed, and an arc or a peg is its whole circle.
    pub shape: Shape,
    /// In units a second squared.
    pub gravity: Option<DVec2>,
    /// Per second.
    pub drag: Option<f64>,
    /// In units a second squared.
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

/// Spawns balls at its [`Position`], each at its true instant, and the first at once. It skips those that are
/// due while a heap covers it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Position, Angle, PhysicsId)]
#[component(on_add = membership::arrive)]
pub struct Source {
    /// What it spawns.
    pub ball: Ball,
    /// Of each ball, in units a second. The source's [`Angle`] turns it.
    pub velocity: DVec2,
    /// Balls a second. With 0 it spawns none.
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

/// On a ball that the plugin spawned: its [`Source`], or the ball that it was split from.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref, Reflect)]
#[reflect(Component)]
pub struct BornOf(#[entities] pub Entity);
