//! Keeping `Transform` in step, smoothly at any display rate.

use super::components::Invalid;
use super::motion::{Angle, Position, Spin, Velocity};
use super::resources::Physics;
use super::roster::PhysicsId;
use crate::physics::Playback;
use bevy::prelude::*;

type Pose<'a> = (&'a PhysicsId, &'a Position, &'a Angle, &'a Velocity, &'a Spin);

/// Shows the last fixed frame as far through as the next has come, so a ball is always somewhere
/// on its true path. Depth and scale are left alone.
pub(super) fn keep_in_step(
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut drawn: Query<(&mut Transform, Pose), Without<Invalid>>,
    mut playback: Local<Playback>,
) {
    if drawn.is_empty() {
        return;
    }
    let share = if physics.is_mid_frame() { 1.0 } else { time.overstep_fraction_f64().min(1.0) };
    let early = (1.0 - share) * time.timestep().as_secs_f64();
    let on_path = playback.at(physics.trace(), physics.balls().map(|ball| ball.position), share);
    for (mut transform, (id, position, angle, velocity, spin)) in &mut drawn {
        let turned_back = angle.0 - spin.0 * early;
        let (at, angle) = match (id.ball(), id.wall()) {
            (Some(ball), _) if physics.ball(ball).position == position.0 => (on_path[ball.0], turned_back),
            (_, Some(_)) => (position.0 - velocity.0 * early, turned_back),
            // It is new, or has jumped since the frame.
            _ => (position.0, angle.0),
        };
        let translation = at.as_vec2().extend(transform.translation.z);
        let rotation = Quat::from_rotation_z(angle as f32);
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}
