//! How hard a driven wall pushes an island before it stalls.
//!
//! A wall that can push its balls along has only to lift them and to bring them up to speed. Where they cannot give
//! way, its load grows without limit. So it stalls at a load that is well above both of those.

use super::Solver;
use super::contact::Contacts;
use super::group::Group;
use super::island::{Island, Islands};
use super::substep::Substeps;
use crate::physics::ids::{BallId, WallId};
use crate::physics::stall::{PendingStall, Stall};
use crate::physics::tolerance::STALLING_COLUMNS;
use bevy::math::Vec2;

/// Times the load with which a wall sets still balls moving. The shock doubles each time that it comes back from a wall.
const STALLING_SHOCKS: f64 = 3.0;

/// A contact with a moving wall, in its island's units.
#[derive(Clone, Copy)]
pub struct Motor {
    /// Its place among its group's contacts with walls.
    constraint: usize,
    wall: u32,
    ball: u32,
    /// The velocities of the wall's surface, and of standing still.
    surface: Vec2,
    still: Vec2,
    /// The greatest impulse that it gives in a substep.
    strength: f32,
}

impl Island {
    /// The acceleration past which a wall stalls on one of its balls, of this mass.
    fn stalling_load(&self, mass: f64) -> f64 {
        let shock = self.wall_speed * self.frequency * (self.masses.most / mass).sqrt();
        let weight = (self.gravity + self.wall_pull) * self.column() / mass;
        STALLING_SHOCKS * shock + STALLING_COLUMNS * weight
    }
}

impl Solver<'_> {
    /// Lists a group's contacts with moving walls, if any of its islands is pinched.
    pub(super) fn list_motors(&self, group: &Group, islands: &Islands, contacts: &Contacts, motors: &mut Vec<Motor>) {
        motors.clear();
        for (constraint, on_wall) in group.on_walls.iter().enumerate() {
            let contact = &contacts.on_walls[on_wall.contact as usize];
            let (island, piece) = (islands.of(contact.ball), &self.walls.pieces[contact.piece as usize]);
            // Rigid contacts are left to the sweep, since their loads say nothing.
            if !piece.moves() || !island.is_pinched || !island.is_lossy {
                continue;
            }
            let (body, units) = (&self.balls.bodies[contact.ball as usize], &island.units);
            let surface = piece.drive.velocity_at(body.position - contact.normal * body.radius, self.time);
            let load = island.stalling_load(self.balls.details[contact.ball as usize].mass);
            motors.push(Motor {
                constraint,
                wall: piece.wall,
                ball: contact.ball,
                surface: (surface * units.per_speed).as_vec2(),
                still: (-island.velocity * units.per_speed).as_vec2(),
                strength: (load / units.acceleration) as f32,
            });
        }
    }

    /// Stops the walls that are overloaded once this share of the step has been taken.
    pub(super) fn stall_overloaded(
        &mut self,
        share: f64,
        islands: &Islands,
        motors: &mut Vec<Motor>,
        substeps: &mut Substeps,
    ) {
        while let Some(&Motor { wall, ball, .. }) = motors.iter().find(|motor| motor.is_overloaded(substeps)) {
            for motor in motors.extract_if(.., |motor| motor.wall == wall) {
                substeps.walls[motor.constraint].stand_still(motor.still);
            }
            let stall = Stall {
                wall: WallId(wall as usize),
                ball: BallId(ball as usize),
                t: self.step.frame_share(self.time + share * islands.of(ball).seconds),
                position: self.balls.bodies[ball as usize].position,
            };
            self.stalls.push(PendingStall { stall, share });
        }
    }
}

impl Motor {
    #[inline(always)]
    fn is_overloaded(&self, substeps: &Substeps) -> bool {
        let constraint = &substeps.walls[self.constraint];
        let does_work = constraint.applied.dot(self.surface) > 0.0;
        does_work && constraint.impulse.x > self.strength
    }
}
