//! The balls of a group as the substeps see them.

use bevy::math::{DVec2, DVec3, Vec2, Vec3};
use wide::f32x4;

/// One body for each ball, in order, and then a spare one for the unused lanes.
///
/// A velocity has `x`, `y` and the speed of the rim.
#[derive(Clone, Default)]
pub struct SolverBodies {
    /// What each will have in the next substep, as far as is known.
    pub(super) velocities: Vec<f32x4>,
    /// What each had in the last substep.
    last_velocities: Vec<f32x4>,
    /// How far each has moved in this step.
    shifts: Vec<f32x4>,
}

impl SolverBodies {
    /// Leaves this many that stand still, and the spare one.
    pub fn reset(&mut self, count: usize) {
        for vectors in [&mut self.velocities, &mut self.last_velocities, &mut self.shifts] {
            vectors.clear();
            vectors.resize(count + 1, f32x4::ZERO);
        }
    }

    /// Gives a body its velocity at the step's start, and what gravity adds to that in a substep.
    #[inline(always)]
    pub fn start(&mut self, body: usize, velocity: Vec3, gravity: Vec2) {
        self.last_velocities[body] = widen(velocity);
        self.velocities[body] = widen(velocity) + widen(gravity.extend(0.0));
    }

    #[inline(always)]
    pub fn velocity(&self, body: u32) -> Vec3 {
        narrow(self.velocities[body as usize])
    }

    #[inline(always)]
    pub fn set_velocity(&mut self, body: u32, velocity: Vec3) {
        self.velocities[body as usize] = widen(velocity);
    }

    #[inline(always)]
    pub fn last_velocity(&self, body: u32) -> Vec3 {
        narrow(self.last_velocities[body as usize])
    }

    #[inline(always)]
    pub fn shift(&self, body: u32) -> Vec2 {
        narrow(self.shifts[body as usize]).truncate()
    }

    #[inline(always)]
    pub fn accelerate(&mut self, body: u32, change: Vec3) {
        self.velocities[body as usize] += widen(change);
    }

    /// Ends a substep. Each body moves, and then has its last change of velocity again, which is the warm start.
    #[inline(always)]
    pub fn integrate(&mut self) {
        for ((velocity, last), shift) in self.velocities.iter_mut().zip(&mut self.last_velocities).zip(&mut self.shifts)
        {
            let change = *velocity - *last;
            *shift += *velocity;
            *last = *velocity;
            *velocity += change;
        }
    }
}

/// An island's frame of reference, for reading and writing its bodies in the world's units.
#[derive(Clone, Copy, Default)]
pub struct Reference {
    pub velocity: DVec2,
    /// Its unit of speed, and the seconds of its substep.
    pub speed: f64,
    pub substep: f64,
}

impl Reference {
    pub fn velocity(&self, bodies: &SolverBodies, body: u32) -> DVec3 {
        bodies.velocity(body).as_dvec3() * self.speed + self.velocity.extend(0.0)
    }

    pub fn last_velocity(&self, bodies: &SolverBodies, body: u32) -> DVec2 {
        bodies.last_velocity(body).truncate().as_dvec2() * self.speed + self.velocity
    }

    /// How far a body has moved in this many substeps.
    pub fn shift(&self, bodies: &SolverBodies, body: u32, taken: u32) -> DVec2 {
        (bodies.shift(body).as_dvec2() * self.speed + self.velocity * f64::from(taken)) * self.substep
    }

    pub fn accelerate(&self, bodies: &mut SolverBodies, body: u32, change: DVec3) {
        bodies.accelerate(body, (change / self.speed).as_vec3());
    }
}

#[inline(always)]
fn widen(vector: Vec3) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, 0.0])
}

#[inline(always)]
fn narrow(vector: f32x4) -> Vec3 {
    Vec3::from_slice(vector.as_array())
}
