//! Keeping `Transform` in step, smoothly at any display rate.

use super::import::Slot;
use super::{Angle, Ball, Invalid, Physics, Position, Spin, Velocity};
use crate::physics::Playback;
use bevy::prelude::*;

type Pose<'a> = (&'a Slot, &'a Position, &'a Angle, &'a Velocity, &'a Spin, Has<Ball>);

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
    for (mut transform, (slot, position, angle, velocity, spin, is_ball)) in &mut drawn {
        let (at, angle) = match slot.number.map(|number| number as usize) {
            Some(number) if is_ball && physics.ball(number).position == position.0 => {
                (on_path[number], angle.0 - spin.0 * early)
            }
            Some(_) if !is_ball => (position.0 - velocity.0 * early, angle.0 - spin.0 * early),
            _ => (position.0, angle.0),
        };
        let (translation, rotation) =
            (at.as_vec2().extend(transform.translation.z), Quat::from_rotation_z(angle as f32));
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}
