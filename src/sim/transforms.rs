//! Keeping `Transform` and the plugin's own components in step, both ways, and smoothly at any display rate.

use super::components::Invalid;
use super::home::Home;
use super::motion::{Angle, Position, Spin, Velocity, angle_of};
use super::resources::Physics;
use super::roster::PhysicsId;
use crate::physics::Playback;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use std::f64::consts::{PI, TAU};

/// A scale that is within this of 1 is the rounding of `f32` rotations.
const UNSCALED: f64 = 1e-4;

/// Put on an entity whose `Transform`, or an ancestor's, has a scale, which is also logged once. Its
/// shape or radius keeps the size that it was given.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct ScaleIgnored;

/// What the plugin last saw or wrote, to tell a game's edits by.
#[derive(Component, Clone, Copy)]
pub(super) struct Placement {
    transform: Transform,
    /// From its parent's coordinates to the world's.
    parent: DAffine2,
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
}

type Ancestors<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>;

/// Moves each body whose `Transform` has been edited, or whose ancestor's has.
pub(super) fn take_in(
    mut bodies: Query<Placed>,
    ancestors: Ancestors,
    mut commands: Commands,
    mut has_warned: Local<bool>,
) {
    for mut body in &mut bodies {
        let is_untouched =
            |before: &Placement| before.transform == *body.transform && before.parent == DAffine2::IDENTITY;
        if body.child_of.is_none() && body.placement.as_deref().is_some_and(is_untouched) {
            continue;
        }
        let before = body.placement.as_deref().copied();
        let parent = parent_to_world(body.child_of, &ancestors);
        // Nothing can be placed within a parent that has been scaled to nothing.
        let is_usable = parent.is_finite() && parent.matrix2.determinant().is_normal();
        let parent = if is_usable { parent } else { before.map_or(DAffine2::IDENTITY, |before| before.parent) };
        let now = Placement { transform: *body.transform, parent };
        match before {
            Some(before) if before.transform == now.transform && before.parent == now.parent => continue,
            Some(before) => body.follow(before, now),
            None => body.start_at(now),
        }
        match &mut body.placement {
            Some(placement) => **placement = now,
            None => _ = commands.entity(body.entity).try_insert(now),
        }
        let is_scaled = now.is_scaled();
        if is_scaled && !body.was_scaled {
            commands.entity(body.entity).try_insert(ScaleIgnored);
        } else if !is_scaled && body.was_scaled {
            commands.entity(body.entity).try_remove::<ScaleIgnored>();
        }
        if is_scaled && !std::mem::replace(&mut *has_warned, true) {
            log::warn!("{} is drawn with a scale, but collides at the size of its own shape or radius", body.entity);
        }
    }
}

/// A `GlobalTransform` is a drawn frame old, and is not yet set on a new entity.
fn parent_to_world<'a>(mut child_of: Option<&'a ChildOf>, ancestors: &'a Ancestors) -> DAffine2 {
    let mut to_world = DAffine2::IDENTITY;
    while let Some((transform, next)) = child_of.and_then(|child_of| ancestors.get(child_of.parent()).ok()) {
        to_world = flattened(transform) * to_world;
        child_of = next;
    }
    to_world
}

fn flattened(transform: &Transform) -> DAffine2 {
    let affine = transform.compute_affine();
    let [x, y, translation] = [affine.x_axis, affine.y_axis, affine.translation].map(|axis| axis.truncate().as_dvec2());
    DAffine2::from_cols(x, y, translation)
}

/// The same turn, within half a turn of none.
fn shortest(turn: f64) -> f64 {
    (turn + PI).rem_euclid(TAU) - PI
}

impl Placement {
    fn translation(&self) -> DVec2 {
        self.transform.translation.truncate().as_dvec2()
    }

    fn parent_angle(&self) -> f64 {
        libm::atan2(self.parent.x_axis.y, self.parent.x_axis.x)
    }

    fn to_local(self, point: DVec2) -> DVec2 {
        if self.parent == DAffine2::IDENTITY { point } else { self.parent.inverse().transform_point2(point) }
    }

    fn to_world(self, point: DVec2) -> DVec2 {
        if self.parent == DAffine2::IDENTITY { point } else { self.parent.transform_point2(point) }
    }

    fn is_scaled(&self) -> bool {
        let axes = (self.parent * flattened(&self.transform)).matrix2;
        let sizes = [axes.x_axis.length(), axes.y_axis.length(), axes.determinant()];
        sizes.iter().any(|size| (size - 1.0).abs() > UNSCALED)
    }
}

impl PlacedItem<'_, '_> {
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
            self.angle.set_if_neq(Angle(own + now.parent_angle()));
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
        if now.transform.rotation != before.transform.rotation {
            self.angle.0 += shortest(angle_of(now.transform.rotation) + now.parent_angle() - self.angle.0);
        } else if now.parent_angle() != before.parent_angle() {
            self.angle.0 += shortest(now.parent_angle() - before.parent_angle());
        }
    }
}

type Pose<'a> = (&'a PhysicsId, &'a Position, &'a Angle, Option<(&'a Velocity, &'a Spin)>);

/// Shows the last fixed frame as far through as the next has come, so a ball is always somewhere
/// on its true path. Depth and scale are left alone.
pub(super) fn keep_in_step(
    physics: Res<Physics>,
    (time, home): (Option<Res<Time<Fixed>>>, Res<Home>),
    mut drawn: Query<(&mut Transform, &mut Placement, Pose), Without<Invalid>>,
    mut playback: Local<Playback>,
) {
    if drawn.is_empty() {
        return;
    }
    let time = time.filter(|_| home.is_fixed() && !physics.is_mid_frame());
    let share = time.map_or(1.0, |time| time.overstep_fraction_f64().min(1.0));
    let early = (1.0 - share) / physics.settings().frame_rate;
    let on_path = playback.at(physics.trace(), physics.balls().map(|ball| ball.position), share);
    for (mut transform, mut placement, (id, position, angle, motion)) in &mut drawn {
        let (velocity, spin) = motion.map_or((DVec2::ZERO, 0.0), |(velocity, spin)| (velocity.0, spin.0));
        let turned_back = angle.0 - spin * early;
        let (at, mut angle) = match (id.ball(), id.wall()) {
            (Some(ball), _) if physics.ball(ball).position == position.0 => (on_path[ball.0], turned_back),
            (_, Some(_)) => (position.0 - velocity * early, turned_back),
            // It is new, or has jumped since the frame.
            _ => (position.0, angle.0),
        };
        if placement.parent != DAffine2::IDENTITY {
            angle -= placement.parent_angle();
        }
        let translation = placement.to_local(at).as_vec2().extend(transform.translation.z);
        let rotation = Quat::from_rotation_z((angle % TAU) as f32);
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
        placement.transform = *transform;
    }
}
