//! How hard a driven wall pushes an island before it stalls.
//!
//! A wall that can push its balls along has only to lift them and to bring them up to speed. Where they cannot give
//! way, its load grows without limit. So it stalls at a load that is well above both of those.

use super::Solver;
use super::contact::{Contacts, WallContact};
use super::group::Group;
use super::island::{Island, Islands};
use super::substep::Substeps;
use crate::physics::state::{PendingStall, share_kept};
use crate::physics::tolerance::{ADVANCE_PER_STEP, FALL_PER_STEP, SQUASH_TILT, STALLING_COLUMNS, TANGENT};
use bevy::math::{DVec2, Vec2};

/// Times the load with which a wall sets still balls moving. The shock doubles each time that it comes back from a
/// wall.
const STALLING_SHOCKS: f64 = 3.0;
/// Share of a radius. A wall does not try again while balls overlap so deeply. It is twice the sink of a flowing heap.
const STALLING_OVERLAP: f64 = 0.2;

/// Times the root mean square of their speeds: about that of the fastest of many balls.
const FASTEST_BALL: f64 = 3.0;

/// Radians. A contact that is nearer than this to parallel with a wall is part of a row.
const IN_LINE: f32 = 0.01;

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
    /// The acceleration past which a wall of this speed stalls on one of its balls, of this mass.
    fn stalling_load(&self, wall_speed: f64, mass: f64) -> f64 {
        let shock = wall_speed * self.frequency * (self.masses.most / mass).sqrt();
        let weight = (self.gravity + self.added_pull) * self.column() / mass;
        STALLING_SHOCKS * shock + STALLING_COLUMNS * weight
    }
}

impl Solver<'_> {
    /// Before the step: stalls the walls that would go on into an island which is already squeezed.
    pub(super) fn stall_if_squeezed(&mut self, islands: &mut Islands, contacts: &Contacts) {
        for contact in contacts.on_walls.iter().filter(|contact| contact.is_on_fixed_wall()) {
            let Some(island) = islands.get_mut(contact.ball).filter(|island| island.is_pinched) else { continue };
            let wall = self.walls.colliders[contact.collider as usize].wall;
            let surface = self.surface_velocity(contact);
            let load = DVec2::new(contact.load.push.into(), contact.load.slide.into());
            let is_advancing = surface.dot(contact.normal) > TANGENT * surface.length();
            if !is_advancing && contact.normal.rotate(load).dot(surface) <= 0.0 {
                continue;
            }
            let has_stalled = self.walls.has_stalled(wall);
            // A heavy ball can crush a light one with a load that is nothing to itself.
            let is_squashed = island.overlap > STALLING_OVERLAP && (has_stalled || island.is_uneven());
            // A fast wall's strength is in its shock. If it had all that at each try, it would hammer its way through.
            let speed = surface.length().min(ADVANCE_PER_STEP * island.radius / self.interval.period);
            let mass = self.balls.details[contact.ball as usize].mass;
            let is_overloaded = has_stalled && load.x > island.stalling_load(speed, mass);
            if is_squashed || island.is_strained || is_overloaded || self.walls.is_slowed(wall) {
                self.stall(wall, contact.ball, 0.0, 0.0);
            }
        }
    }

    /// Notes how fast the walls go that may squeeze an island, and gives it steps that are short enough for that.
    pub(super) fn note_wall_speeds(&self, islands: &mut Islands, contacts: &Contacts) {
        for contact in contacts.on_walls.iter().filter(|contact| contact.is_on_fixed_wall()) {
            let Some(island) = islands.get_mut(contact.ball).filter(|island| island.is_pinched) else { continue };
            let surface = self.surface_velocity(contact);
            island.wall_speed = island.wall_speed.max(surface.length());
            island.wall_advance = island.wall_advance.max(surface.dot(contact.normal));
            // Under such pressure, each contact that a step missed would set the balls churning again.
            let churn = if island.is_on_stalled_wall { FASTEST_BALL * island.agitation } else { 0.0 };
            let pull = FALL_PER_STEP * (island.wall_advance.max(churn) / ADVANCE_PER_STEP).powi(2) / island.radius;
            island.added_pull = island.added_pull.max(pull);
        }
    }

    /// Equal balls on a flat wall lie in a perfect row, which would bear any load. A real row buckles. So once a wall
    /// has stalled, each contact along such a row is taken to be slightly out of line.
    pub(super) fn buckle_rows(&self, islands: &mut Islands, contacts: &mut Contacts) {
        // It is as good as random, so that about every other ball is higher than both its neighbours.
        let height = |ball: u32| ball.reverse_bits();
        for contact in &contacts.on_walls {
            if !islands.get_mut(contact.ball).is_some_and(|island| island.is_on_stalled_wall) {
                continue;
            }
            let normal = contact.normal.as_vec2();
            let first = contacts.pairs.partition_point(|pair| pair.ball < contact.ball);
            for pair in contacts.pairs[first..].iter_mut().take_while(|pair| pair.ball == contact.ball) {
                let length = pair.offset.length();
                if pair.offset.dot(normal).abs() < IN_LINE * length {
                    let tilt = if height(pair.ball) > height(pair.other) { SQUASH_TILT } else { -SQUASH_TILT };
                    pair.offset = (pair.offset + normal * (length * tilt as f32)).normalize() * length;
                }
            }
        }
    }

    /// The velocity of a wall where a ball touches it, reduced if the wall is about to stall.
    fn surface_velocity(&self, contact: &WallContact) -> DVec2 {
        let (body, collider) =
            (&self.balls.bodies[contact.ball as usize], &self.walls.colliders[contact.collider as usize]);
        let velocity = collider.drive.velocity_at(body.position - contact.normal * body.radius, self.time);
        velocity * share_kept(self.stalls, collider.wall)
    }

    /// Lists a group's contacts with moving walls, and stops those that have stalled already.
    pub(super) fn set_up_motors(
        &self,
        group: &Group,
        islands: &Islands,
        contacts: &Contacts,
        motors: &mut Vec<Motor>,
        substeps: &mut Substeps,
    ) {
        motors.clear();
        for (constraint, on_wall) in group.on_walls.iter().enumerate() {
            let contact = &contacts.on_walls[on_wall.contact as usize];
            let (island, collider) = (islands.of(contact.ball), &self.walls.colliders[contact.collider as usize]);
            if !collider.moves() {
                continue;
            }
            let still = (-island.velocity * island.units.per_speed).as_vec2();
            if share_kept(self.stalls, collider.wall) == 0.0 {
                substeps.walls[constraint].stand_still(still);
                continue;
            }
            let load = island.stalling_load(island.wall_speed, self.balls.details[contact.ball as usize].mass);
            // Rigid contacts are left to the sweep, since their loads say nothing.
            let can_stall = island.is_pinched && island.is_lossy;
            motors.push(Motor {
                constraint,
                wall: collider.wall,
                ball: contact.ball,
                surface: (self.surface_velocity(contact) * island.units.per_speed).as_vec2(),
                still,
                strength: if can_stall { (load / island.units.acceleration) as f32 } else { f32::INFINITY },
            });
        }
        if motors.iter().all(|motor| motor.strength == f32::INFINITY) {
            motors.clear();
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
            self.stall(wall, ball, share, islands.of(ball).seconds);
        }
    }

    /// Has a wall stall at this share of a step of these seconds.
    fn stall(&mut self, wall: u32, ball: u32, share: f64, seconds: f64) {
        let t = self.interval.frame_share(self.time + share * seconds);
        self.stalls.push(PendingStall::new(wall as usize, self.balls, ball as usize, t, share));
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
