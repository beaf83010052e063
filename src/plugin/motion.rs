//! Where a ball or a wall is, and how it moves. A game may edit these components at any time.

use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::PI;

/// The centre of a ball, or the origin of a wall's shape. It is in world coordinates, even if the entity has a parent.
/// Setting it makes the body jump there, without hitting anything on the way.
///
/// If it is zero when the entity is spawned, it is taken from the entity's `Transform`, and so is the [`Angle`].
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Position};
///
/// fn back_to_the_centre(mut ball: Single<&mut Position, With<Ball>>) {
///     ball.0 = dvec2(0.0, 0.0);
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Position(pub DVec2);

/// How far a body has turned, in radians counter-clockwise. It counts whole turns, and never wraps.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Angle, Shape, Wall};
///
/// fn setup(mut commands: Commands) {
///     let ramp = Wall::new(Shape::segment(dvec2(-100.0, 0.0), dvec2(100.0, 0.0)));
///     commands.spawn((ramp, Angle(30_f64.to_radians())));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Angle(pub f64);

/// How fast a body moves, in units a second. Hits change a ball's velocity, while a wall keeps the one that you give
/// it.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Velocity};
///
/// fn serve(mut ball: Single<&mut Velocity, With<Ball>>) {
///     ball.0 = dvec2(0.0, 900.0);
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Velocity(pub DVec2);

/// How fast a body turns, in radians a second counter-clockwise. Friction changes a ball's spin, while a wall keeps the
/// one that you give it.
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Shape, Spin, Wall};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Wall::new(Shape::rectangle(400.0, 400.0)), Spin(0.5)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct Spin(pub f64);

/// Moves a wall to this position during the next frame, and pushes the balls in its way. Use it for a paddle. It takes
/// the place of the wall's [`Velocity`], and removing it stops the wall.
///
/// ```
/// use bevy::prelude::*;
/// use carom::MoveTo;
///
/// fn sway(mut paddle: Single<&mut MoveTo>, time: Res<Time>) {
///     paddle.x = 200.0 * time.elapsed_secs_f64().sin();
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<MoveTo>)]
pub struct MoveTo(pub DVec2);

/// Turns a wall at a steady rate, and stops it at exactly this [`Angle`], even partway through a frame. Use it for a
/// flipper. It takes the place of the wall's [`Spin`], and removing it stops the wall.
///
/// ```
/// use bevy::prelude::*;
/// use carom::TurnTo;
///
/// fn raise(mut flipper: Single<&mut TurnTo>) {
///     flipper.rate = 20.0;
///     flipper.angle = 0.5;
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<TurnTo>)]
pub struct TurnTo {
    /// The angle to stop at, in radians counter-clockwise.
    pub angle: f64,
    /// How fast to turn, in radians a second. It is never negative, whichever way the wall must turn.
    pub rate: f64,
}

/// A steady force on a ball, which lasts until it is changed or removed. It accelerates the ball by the force divided
/// by the mass.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Force};
///
/// fn setup(mut commands: Commands) {
///     let balloon = Ball { mass: 0.1, ..Ball::new(15.0) };
///     commands.spawn((balloon, Force(dvec2(0.0, 120.0))));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<Force>)]
pub struct Force(pub DVec2);

/// A sudden push on a ball. Before the next frame, it is divided by the mass, added to the [`Velocity`], and set to
/// zero.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Impulse};
///
/// fn shake(balls: Query<Entity, With<Ball>>, mut commands: Commands) {
///     for ball in &balls {
///         commands.entity(ball).insert(Impulse(dvec2(0.0, 300.0)));
///     }
/// }
/// ```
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
pub(super) fn note_removal<T: Component>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut entities) = world.get_resource_mut::<Removed<T>>() {
        entities.push(entity);
    }
}

/// How far a `Transform` is turned in the plane.
pub(super) fn angle_of(rotation: Quat) -> f64 {
    angle_near(rotation, 0.0)
}

/// A flip about one axis is the same as a flip about the other with a half turn. So a flipped `Transform` has two
/// angles, and this is the one that is nearer to `near`.
pub(super) fn angle_near(rotation: Quat, near: f64) -> f64 {
    if is_flat(rotation) {
        return 2.0 * libm::atan2(rotation.z.into(), rotation.w.into());
    }
    let up = (rotation * Vec3::Y).as_dvec3();
    let angle = libm::atan2(-up.x, up.y);
    let is_flipped = (rotation * Vec3::Z).z < 0.0;
    if is_flipped { angle + PI * ((near - angle) / PI).round() } else { angle }
}

/// Whether a rotation is only a turn in the plane.
pub(super) fn is_flat(rotation: Quat) -> bool {
    rotation.x == 0.0 && rotation.y == 0.0
}
