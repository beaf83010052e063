//! Turning a group of islands into bodies and constraints, in the islands' own units.

use super::pairs::{Properties, Softness};
use super::wall::{Surface, WallConstraint};
use super::{Resistance, Substeps};
use crate::physics::geometry::{Curve, direction};
use crate::physics::solver::Solver;
use crate::physics::solver::contact::{Contacts, WallContact};
use crate::physics::solver::group::{Group, OnWall, Schedule};
use crate::physics::solver::island::{Island, Islands};
use bevy::math::{DVec2, Vec2};
use wide::f32x4;

/// Share of an island's greatest mass. A lighter ball counts as this, which is still nothing beside that.
const LEAST_MASS: f32 = 1e-30;

/// What a group is set up for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Interval,
    /// No force or load has time to act, and the contacts are rigid.
    Instant,
}

/// An island's own units, in those of the world.
#[derive(Clone, Copy, Default)]
pub struct Units {
    pub substep: f64,
    pub speed: f64,
    pub acceleration: f64,
    /// The inverses.
    pub per_length: f64,
    per_mass: f64,
    pub per_speed: f64,
    per_acceleration: f64,
}

impl Island {
    #[inline(always)]
    fn per_acceleration(&self, span: Span) -> f64 {
        if span == Span::Interval { self.units.per_acceleration } else { 0.0 }
    }

    pub fn set_units(&mut self, schedule: Schedule) {
        let substep = self.seconds / f64::from(schedule.substeps);
        let speed = self.radius / substep;
        self.units = Units {
            substep,
            speed,
            acceleration: speed / substep,
            per_length: 1.0 / self.radius,
            per_mass: 1.0 / self.masses.most,
            per_speed: 1.0 / speed,
            per_acceleration: substep / speed,
        };
    }
}

impl Solver<'_> {
    pub(in super::super) fn set_up(
        &self,
        group: &Group,
        islands: &Islands,
        contacts: &Contacts,
        span: Span,
        substeps: &mut Substeps,
    ) {
        self.set_up_bodies(group, islands, span, substeps);
        substeps.pairs.set_up(&group.pairs, &contacts.pairs, &substeps.properties, &mut substeps.bodies.velocities);
        substeps.walls.clear();
        substeps.joints.clear();
        substeps.linkages.clear();
        for &OnWall { contact, body } in &group.on_walls {
            let contact = &contacts.on_walls[contact as usize];
            let island = islands.of(contact.ball);
            substeps.walls.push(WallConstraint::new(
                body,
                self.surface(contact, island),
                (self.balls.bodies[contact.ball as usize].radius / island.radius) as f32,
                contact.friction,
                Vec2::new(contact.load.push, contact.load.slide) * island.per_acceleration(span) as f32,
            ));
        }
        substeps.resistances.clear();
        if span == Span::Interval {
            self.set_up_resistances(group, islands, contacts, substeps);
        }
        for resistance in &substeps.resistances {
            resistance.warm_start(&mut substeps.bodies);
        }
        for wall in &substeps.walls {
            wall.warm_start(&mut substeps.bodies);
        }
    }

    #[inline(never)]
    fn set_up_bodies(&self, group: &Group, islands: &Islands, span: Span, substeps: &mut Substeps) {
        substeps.bodies.reset(group.balls.len());
        substeps.properties.resize(group.balls.len() + 1, Properties::default());
        substeps.properties[group.balls.len()] = Properties { size: f32x4::ONE, ..Properties::default() };
        for (place, &ball) in group.balls.iter().enumerate() {
            let (island, ball) = (islands.of(ball), ball as usize);
            let (body, detail, units) = (&self.balls.bodies[ball], &self.balls.details[ball], &island.units);
            let velocity = (body.velocity - island.velocity).extend(detail.spin * body.radius) * units.per_speed;
            let gravity = self.interval.field(self.balls, ball).forces.gravity * island.per_acceleration(span);
            let size = [
                body.radius * units.per_length,
                detail.mass * units.per_mass,
                units.per_length,
                island.per_acceleration(span),
            ];
            let size = f32x4::from_array(size.map(|part| part as f32)).fast_max(f32x4::splat(LEAST_MASS));
            substeps.bodies.start(place, velocity.as_vec3(), gravity.as_vec2());
            substeps.properties[place] =
                Properties { size, softness: if span == Span::Interval { island.softness } else { Softness::RIGID } };
        }
    }

    fn surface(&self, contact: &WallContact, island: &Island) -> Surface {
        let body = &self.balls.bodies[contact.ball as usize];
        let collider = &self.walls.colliders[contact.collider as usize];
        let anchor = -contact.normal * contact.gap.max(0.0);
        let is_inside_arc = match collider.curve_at(self.time) {
            Curve::Round(arc) => (arc.center - body.position).dot(contact.normal) > 0.0,
            Curve::Straight(_) => false,
        };
        let bowl = collider.inner_radius(body.radius).filter(|_| is_inside_arc);
        let drive = collider.drive;
        let turn = if collider.turns_about_pivot() { direction(drive.spin * island.units.substep) } else { DVec2::X };
        let arm = body.position + anchor - drive.pivot - drive.velocity * self.time;
        let rim = if collider.turns_about_pivot() { 0.0 } else { drive.spin * (arm.dot(contact.normal) - body.radius) };
        Surface {
            anchor: (anchor / island.radius).as_vec2(),
            normal: contact.normal.as_vec2(),
            curvature: bowl.map_or(0.0, |radius| island.radius / radius) as f32,
            slide: ((drive.velocity - island.velocity) * island.units.per_speed).as_vec2(),
            swing: ((turn - DVec2::X).rotate(arm) / island.radius).as_vec2(),
            turn: turn.as_vec2(),
            rim: (rim * island.units.per_speed) as f32,
        }
    }

    fn set_up_resistances(&self, group: &Group, islands: &Islands, contacts: &Contacts, substeps: &mut Substeps) {
        let rolling = self.interval.settings.rolling as f32;
        if rolling == 0.0 && self.interval.only_falls {
            return;
        }
        for (place, &ball) in (0..).zip(&group.balls) {
            let (island, field) = (islands.of(ball), self.interval.field(self.balls, ball as usize));
            let braking = (field.braking * island.units.per_acceleration) as f32;
            substeps.resistances.push(Resistance {
                body: place,
                still: (-island.velocity * island.units.per_speed).as_vec2(),
                decay: (1.0 / (1.0 + field.forces.drag * island.units.substep)) as f32,
                braking,
                rim_braking: braking,
                impulse: self.warm_start.balls[ball as usize].resistance * island.units.per_acceleration as f32,
            });
        }
        // Rolling resistance goes by the loads of the last step.
        let mut press = |body: u32, load: f32| {
            let per_acceleration = islands.of(group.balls[body as usize]).units.per_acceleration as f32;
            substeps.resistances[body as usize].rim_braking += 2.0 * rolling * load * per_acceleration;
        };
        for edge in &group.pairs {
            let pair = &contacts.pairs[edge.pair as usize];
            let [a_mass, b_mass] = [pair.ball, pair.other].map(|ball| self.balls.details[ball as usize].mass);
            press(edge.bodies[0], pair.load.push * (b_mass / (a_mass + b_mass)) as f32);
            press(edge.bodies[1], pair.load.push * (a_mass / (a_mass + b_mass)) as f32);
        }
        for &OnWall { contact, body } in group.on_walls.iter().chain(&group.on_joints) {
            press(body, contacts.on_walls[contact as usize].load.push);
        }
        substeps.resistances.retain(|resistance| resistance.decay < 1.0 || resistance.rim_braking > 0.0);
    }
}
