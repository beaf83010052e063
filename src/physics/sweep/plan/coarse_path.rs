//! A ball's path in `f32`, as if it were straight or bent by the world's gravity alone.

use crate::physics::state::Body;
use bevy::math::{DVec2, Vec2};
use wide::f32x4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct CoarsePath {
    /// Its position, measured from the grid's origin, and its velocity.
    pub motion: f32x4,
    /// The radius, the slop, 1 if the ball falls, and a bound on the error in its acceleration.
    pub traits: f32x4,
}

impl CoarsePath {
    /// The path of a ball from its last change of course. `stray` bounds the error in its acceleration, which is taken
    /// to be the world's gravity and drag for a free ball, and zero for any other.
    #[inline(always)]
    pub fn new(body: &Body, origin: DVec2, stray: f64) -> Self {
        let Body { position, velocity, radius, slop, motion, .. } = *body;
        let position = position - origin;
        Self {
            motion: f32x4::from_array([position.x, position.y, velocity.x, velocity.y].map(|part| part as f32)),
            traits: f32x4::from_array([radius as f32, slop, motion.falls(), stray as f32]),
        }
    }

    /// This path, continued backwards so that it starts this many seconds earlier.
    #[inline(always)]
    pub fn traced_back(self, seconds: f32, gravity: Vec2) -> Self {
        let [_, _, vx, vy] = self.motion.to_array();
        let [_, _, falls, _] = self.traits.to_array();
        let gravity = f32x4::from_array([gravity.x, gravity.y, gravity.x, gravity.y]) * falls;
        let fall = gravity * f32x4::from_array([-seconds / 2.0, -seconds / 2.0, 1.0, 1.0]);
        let rates = f32x4::from_array([vx, vy, 0.0, 0.0]) + fall;
        Self { motion: self.motion - rates * seconds, ..self }
    }
}
