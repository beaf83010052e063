//! From `Transform` to the plugin's own components: a body follows edits to it, and to its ancestors'.

use super::joints::FixedTo;
use super::membership::PhysicsId;
use super::motion::{Angle, Position, angle_near, angle_of, is_flat};
use crate::physics::geometry::direction;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use std::f64::consts::{PI, TAU};

/// A scale that is within this of 1 is the rounding of `f32` rotations.
const UNSCALED: f64 = 1e-4;
/// Radians. A flip that changes the turn in the plane by less has only rounded it.
const UNTURNED: f64 = 1e-5;

/// Marks a body whose `Transform`, or an ancestor's, has a scale. The body still collides at the size of its own shape
/// or radius. The plugin adds the marker, and logs a warning for the first such body.
///
/// ```
/// use bevy::prelude::*;
/// use carom::ScaleIgnored;
///
/// fn undo_scales(mut scaled: Query<&mut Transform, With<ScaleIgnored>>) {
///     for mut transform in &mut scaled {
///         transform.scale = Vec3::ONE;
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct ScaleIgnored;

/// What the plugin last saw or wrote, to tell a game's edits by.
#[derive(Component, Clone, Copy)]
pub(super) struct Placement {
    pub transform: Transform,
    /// From its parent's coordinates to the world's.
    pub parent: DAffine2,
    /// The part of its rotation that is not a turn in the plane, such as the flip of a mirrored sprite.
    pub tilt: Quat,
    /// Set when the simulation has been replaced, so that no difference counts as an edit.
    is_void: bool,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed {
    entity: Entity,
    id: &'static PhysicsId,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    placement: Option<&'static mut Placement>,
    position: &'static mut Position,
    angle: &'static mut Angle,
    was_scaled: Has<ScaleIgnored>,
    is_fixed: Has<FixedTo>,
}

type Ancestors<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>, Has<PhysicsId>), Allow<Disabled>>;

/// Moves each body whose `Transform` has been edited, or whose ancestor has moved.
pub(super) fn take_in(
    mut bodies: Query<Placed>,
    ancestors: Ancestors,
    mut commands: Commands,
    mut has_warned: Local<bool>,
) {
    let mut children = Vec::new();
    // Siblings usually come together, so the last parent is remembered.
    let mut last = (None, Some(DAffine2::IDENTITY));
    for mut body in &mut bodies {
        let parent = body.child_of.map(ChildOf::parent);
        if parent != last.0 {
            last = (parent, parent_without_bodies(body.entity, &ancestors));
        }
        match last.1 {
            Some(to_world) => body.place(to_world, &mut commands, &mut has_warned),
            None => children.push((lineage(body.entity, &ancestors).count(), body.entity)),
        }
    }
    // A parent that is a body must have its own place first.
    children.sort_unstable();
    for (_, child) in children {
        let parent = parent_to_world(child, &bodies, &ancestors);
        if let Ok(mut body) = bodies.get_mut(child) {
            body.place(parent, &mut commands, &mut has_warned);
        }
    }
}

pub(super) fn forget_placements(world: &mut World) {
    for mut placement in world.query::<&mut Placement>().iter_mut(world) {
        placement.is_void = true;
    }
}

/// Its ancestors, nearest first, as far as they have a `Transform`.
fn lineage<'a>(entity: Entity, ancestors: &'a Ancestors) -> impl Iterator<Item = (Entity, &'a Transform)> {
    let parent_of = |child: Entity| {
        let parent = ancestors.get(child).ok()?.1?.parent();
        Some((parent, ancestors.get(parent).ok()?.0))
    };
    std::iter::successors(parent_of(entity), move |&(parent, _)| parent_of(parent))
}

/// From the coordinates of an entity's parent to the world's, unless one of its ancestors is a body.
fn parent_without_bodies(child: Entity, ancestors: &Ancestors) -> Option<DAffine2> {
    lineage(child, ancestors).try_fold(DAffine2::IDENTITY, |to_world, (ancestor, transform)| {
        let is_body = ancestors.get(ancestor).is_ok_and(|(.., is_body)| is_body);
        (!is_body).then(|| flattened(transform) * to_world)
    })
}

/// A `GlobalTransform` is a drawn frame old, and a body's `Transform` depends on when the screen is drawn.
/// So this is worked out afresh, from the true pose of the nearest ancestor that is a body.
fn parent_to_world(child: Entity, bodies: &Query<Placed>, ancestors: &Ancestors) -> DAffine2 {
    let mut to_world = DAffine2::IDENTITY;
    for (ancestor, transform) in lineage(child, ancestors) {
        let Ok(body) = bodies.get(ancestor) else {
            to_world = flattened(transform) * to_world;
            continue;
        };
        let scales = lineage(ancestor, ancestors).map(|(_, transform)| transform.scale);
        let scale = scales.fold(transform.scale, |all, scale| all * scale).truncate().as_dvec2();
        let across = direction(body.angle.0);
        return DAffine2::from_cols(across * scale.x, across.perp() * scale.y, body.position.0) * to_world;
    }
    to_world
}

fn flattened(transform: &Transform) -> DAffine2 {
    let affine = transform.compute_affine();
    let [x, y, translation] = [affine.x_axis, affine.y_axis, affine.translation].map(|axis| axis.truncate().as_dvec2());
    DAffine2::from_cols(x, y, translation)
}

/// What is left of a rotation without its turn in the plane. That turn is taken to be `near` this angle.
fn tilt_of(rotation: Quat, near: f64) -> Quat {
    if is_flat(rotation) {
        Quat::IDENTITY
    } else {
        Quat::from_rotation_z(-angle_near(rotation, near) as f32) * rotation
    }
}

/// This angle, brought within half a turn of zero.
fn shortest(turn: f64) -> f64 {
    (turn + PI).rem_euclid(TAU) - PI
}

impl Placement {
    fn translation(&self) -> DVec2 {
        self.transform.translation.truncate().as_dvec2()
    }

    pub fn parent_angle(&self) -> f64 {
        libm::atan2(self.parent.x_axis.y, self.parent.x_axis.x)
    }

    /// It is -1 if the parent is mirrored, so that its children turn the other way, and otherwise 1.
    pub fn handedness(&self) -> f64 {
        self.parent.matrix2.determinant().signum()
    }

    fn angle_in_world(&self) -> f64 {
        self.parent_angle() + self.handedness() * self.turn()
    }

    /// How far it is turned in its parent's plane.
    fn turn(&self) -> f64 {
        angle_of(self.untilted().rotation)
    }

    fn untilted(&self) -> Transform {
        self.transform.with_rotation(self.transform.rotation * self.tilt.inverse())
    }

    fn to_local(self, point: DVec2) -> DVec2 {
        if self.parent == DAffine2::IDENTITY { point } else { self.parent.inverse().transform_point2(point) }
    }

    fn to_world(self, point: DVec2) -> DVec2 {
        if self.parent == DAffine2::IDENTITY { point } else { self.parent.transform_point2(point) }
    }

    fn is_scaled(&self) -> bool {
        let axes = (self.parent * flattened(&self.untilted())).matrix2;
        let sizes = [axes.x_axis.length(), axes.y_axis.length(), axes.determinant()];
        sizes.iter().any(|size| (size - 1.0).abs() > UNSCALED)
    }
}

impl PlacedItem<'_, '_> {
    #[inline]
    fn place(&mut self, parent: DAffine2, commands: &mut Commands, has_warned: &mut bool) {
        let is_same =
            |before: &Placement| before.transform == *self.transform && before.parent == parent && !before.is_void;
        if self.placement.as_deref().is_some_and(is_same) {
            return;
        }
        let before = self.placement.as_deref().copied();
        // Nothing can be placed within a parent that has been scaled to nothing.
        let is_usable = parent.is_finite() && parent.matrix2.determinant().is_normal();
        let parent = if is_usable { parent } else { before.map_or(DAffine2::IDENTITY, |before| before.parent) };
        let unturned = before.filter(|before| before.transform.rotation == self.transform.rotation);
        let near = before.map_or(0.0, |before| before.turn());
        let tilt = unturned.map_or_else(|| tilt_of(self.transform.rotation, near), |before| before.tilt);
        let now = Placement { transform: *self.transform, parent, tilt, is_void: false };
        match before {
            Some(before) if before.is_void => {}
            // Its joint carries it. If it followed a parent too, it would make each move twice.
            Some(before) if self.is_fixed => self.follow(Placement { parent, ..before }, now),
            Some(before) => self.follow(before, now),
            None => self.start_at(now),
        }
        match &mut self.placement {
            Some(placement) => **placement = now,
            None => _ = commands.entity(self.entity).try_insert(now),
        }
        let is_scaled = now.is_scaled();
        if is_scaled && !self.was_scaled {
            commands.entity(self.entity).try_insert(ScaleIgnored);
        } else if !is_scaled && self.was_scaled {
            commands.entity(self.entity).try_remove::<ScaleIgnored>();
        }
        if is_scaled && !std::mem::replace(has_warned, true) {
            log::warn!("{} is drawn with a scale, but collides at the size of its own shape or radius", self.entity);
        }
    }

    /// A pose that was left to the `Transform` is within the parent. One that was given stands.
    fn start_at(&mut self, now: Placement) {
        let was_taken = self.position.as_vec2() == now.transform.translation.truncate();
        let is_unset = self.position.0 == DVec2::ZERO && self.id.member.is_none();
        if !was_taken && !is_unset {
            return;
        }
        let local = if was_taken { self.position.0 } else { now.translation() };
        self.position.set_if_neq(Position(now.to_world(local)));
        let own = angle_of(now.transform.rotation);
        if self.angle.0 == own || is_unset && self.angle.0 == 0.0 {
            self.angle.set_if_neq(Angle(now.angle_in_world()));
        }
    }

    /// The numbers that were not edited keep their precision, and their lead over what is drawn.
    fn follow(&mut self, before: Placement, now: Placement) {
        let has_parent_moved = before.parent != now.parent;
        let local = before.to_local(self.position.0);
        let is_edited =
            now.translation().cmpne(before.translation()) & now.translation().cmpne(local.as_vec2().as_dvec2());
        if is_edited.any() || has_parent_moved {
            self.position.0 = now.to_world(DVec2::select(is_edited, now.translation(), local));
        }
        let is_only_flipped = now.tilt != before.tilt && shortest(now.turn() - before.turn()).abs() < UNTURNED;
        if now.transform.rotation != before.transform.rotation && !is_only_flipped {
            self.angle.0 += shortest(now.angle_in_world() - self.angle.0);
        } else if now.parent_angle() != before.parent_angle() {
            self.angle.0 += shortest(now.parent_angle() - before.parent_angle());
        }
    }
}
