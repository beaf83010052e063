//! From the simulation to `Transform`, smoothly at any display rate.

use super::components::Invalid;
use super::host_schedule::HostSchedule;
use super::membership::PhysicsId;
use super::motion::{Angle, Position, Spin, Velocity};
use super::placement::Placement;
use super::resources::Physics;
use crate::physics::Playback;
use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use std::f64::consts::TAU;

type Pose<'a> = (Entity, &'a PhysicsId, &'a Position, &'a Angle, Option<(&'a Velocity, &'a Spin)>);

/// Shows the last fixed frame as far through as the next has come, so a ball is always somewhere
/// on its true path. Depth, scale and tilt are left alone.
pub(super) fn keep_in_step(
    physics: Res<Physics>,
    (time, host): (Option<Res<Time<Fixed>>>, Res<HostSchedule>),
    mut drawn: Query<(&mut Transform, &mut Placement, Pose), Without<Invalid>>,
    mut playback: Local<Playback>,
) {
    if drawn.is_empty() {
        return;
    }
    let time = time.filter(|_| host.is_fixed() && !physics.is_mid_frame());
    let share = time.map_or(1.0, |time| time.overstep_fraction_f64().min(1.0));
    let early = (1.0 - share) / physics.settings().frame_rate;
    let on_path = playback.at(&physics, share);
    let mut view = ParentView::NONE;
    for (mut transform, mut placement, (entity, id, position, angle, motion)) in &mut drawn {
        let (velocity, spin) = motion.map_or((DVec2::ZERO, 0.0), |(velocity, spin)| (velocity.0, spin.0));
        let turned_back = angle.0 - spin * early;
        let is_on_path = |&index: &usize| physics.position_of(index) == position.0 && !physics.jumped.contains(&entity);
        let index = id.ball().and_then(|id| physics.index_of(id)).filter(is_on_path);
        let (at, angle) = match (index, id.wall()) {
            (Some(index), _) => (on_path[index], turned_back),
            (_, Some(wall)) => {
                let (velocity, spin) = physics.stalled_motion(wall).unwrap_or((velocity, spin));
                (position.0 - velocity * early, angle.0 - spin * early)
            }
            // It is new, or has jumped since the frame.
            _ => (position.0, angle.0),
        };
        if placement.parent != view.to_world {
            view = ParentView::of(&placement);
        }
        let translation = view.to_local.transform_point2(at).as_vec2().extend(transform.translation.z);
        let rotation = view.rotation_for(angle) * placement.tilt;
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
        placement.transform = *transform;
    }
}

/// The world as a parent sees it. It is worked out once for each run of siblings.
struct ParentView {
    to_world: DAffine2,
    to_local: DAffine2,
    angle: f64,
    handedness: f64,
}

impl ParentView {
    const NONE: Self = Self { to_world: DAffine2::IDENTITY, to_local: DAffine2::IDENTITY, angle: 0.0, handedness: 1.0 };

    fn of(placement: &Placement) -> Self {
        Self {
            to_world: placement.parent,
            to_local: placement.parent.inverse(),
            angle: placement.parent_angle(),
            handedness: placement.handedness(),
        }
    }

    /// A child's rotation, if it is at this angle in the world.
    fn rotation_for(&self, angle: f64) -> Quat {
        let local = self.handedness * (angle - self.angle);
        if local == 0.0 { Quat::IDENTITY } else { Quat::from_rotation_z((local % TAU) as f32) }
    }
}
