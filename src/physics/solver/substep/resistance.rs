//! Drag, braking and rolling resistance: one more constraint on a ball, solved with its contacts.

use super::body::SolverBodies;
use bevy::math::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Resistance {
    pub body: u32,
    /// The velocity of standing still.
    pub still: Vec2,
    /// The share of its velocity that drag leaves in a substep.
    pub decay: f32,
    /// The most that is taken from its speed in a substep, and from its rim's.
    pub braking: f32,
    pub rim_braking: f32,
    /// On its centre, and on its rim.
    pub impulse: Vec3,
}

impl Resistance {
    pub fn warm_start(&self, bodies: &mut SolverBodies) {
        bodies.accelerate(self.body, self.impulse);
    }

    /// Brings the ball as near to a stop as it can.
    #[inline(always)]
    pub fn solve(&mut self, bodies: &mut SolverBodies) {
        let unresisted = bodies.velocity(self.body) - self.impulse - self.still.extend(0.0);
        let braked = unresisted.truncate().clamp_length_max(self.braking);
        let braked = braked.extend(unresisted.z.min(self.rim_braking).max(-self.rim_braking));
        let impulse = -braked - (unresisted - braked) * (1.0 - self.decay);
        bodies.accelerate(self.body, impulse - self.impulse);
        self.impulse = impulse;
    }
}
