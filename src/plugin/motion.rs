//! Where a ball or a wall is, and how it moves. Any of it may be edited at any time.

use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::math::DVec2;
use bevy::prelude::*;

/// A ball's centre, or the origin of a wall's shape, in the world and not in a parent. Setting it is a jump, not a swept move.
///
/// Left at zero when spawned, it and [`Angle`] are taken from the entity's `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Position(pub DVec2);

/// How far it has turned, in radians counter-clockwise. It counts whole turns, and never wraps.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Angle(pub f64);

/// In units a second.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Velocity(pub DVec2);

/// In radians a second, counter-clockwise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Spin(pub f64);

/// Sweeps a wall to this position during the next frame, in place of its [`Velocity`]: a paddle.
/// Removing it stops the wall.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<MoveTo>)]
pub struct MoveTo(pub DVec2);

/// Turns a wall until its [`Angle`] is exactly this one, even within a frame, in place of its [`Spin`]: a
/// flipper. Removing it stops the wall.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<TurnTo>)]
pub struct TurnTo {
    /// In radians counter-clockwise.
    pub angle: f64,
    /// In radians a second, whichever way it must turn.
    pub rate: f64,
}

/// A steady push on a ball, which lasts until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<Force>)]
pub struct Force(pub DVec2);

/// A blow on a ball. Before the next frame it is divided by the mass, added to the [`Velocity`], and set to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Impulse(pub DVec2);

/// The entities that have lost their `T` since the last import.
#[derive(Resource, Deref, DerefMut)]
pub(super) struct Removed<T: Component>(#[deref] Vec<Entity>, std::marker::PhantomData<T>);

impl<T: Component> Default for Removed<T> {
    fn default() -> Self {
        Self(Vec::new(), default())
    }
}

/// Bevy's own record of removals lasts two drawn frames, and a tick may be longer in coming.
fn note_removal<T: Component>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut entities) = world.get_resource_mut::<Removed<T>>() {
        entities.push(entity);
    }
}

/// How far a `Transform` is turned in the plane.
pub(super) fn angle_of(rotation: Quat) -> f64 {
    2.0 * libm::atan2(rotation.z.into(), rotation.w.into())
}
