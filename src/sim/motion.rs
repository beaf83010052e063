//! Where a ball or a wall is, and how it moves. Any of it may be edited at any time.

use bevy::math::DVec2;
use bevy::prelude::*;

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
