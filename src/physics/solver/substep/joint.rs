//! A jointed wall, with all the balls that lean on it.
//!
//! The wall has only one speed, and each contact's impulse is a simple function of that. So one search for the speed
//! solves them all together, however light the wall is beside its balls.
//!
//! Forces are taken at the middle of each substep, as in the leapfrog method. A swing then neither grows nor fades.

use super::body::{Reference, SolverBodies};
use crate::physics::geometry::{Curve, direction};
use crate::physics::state::JointBody;
use bevy::math::DVec2;

/// Rounds of the search for the wall's speed. Each is exact unless some contact opens, closes, slips or sticks.
const MOST_ROUNDS: usize = 12;
/// Share of the impulses that is rounding error.
const IMPULSE_ERROR: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct JointContact {
    /// Its place among the contacts with walls.
    pub number: u32,
    pub body: u32,
    /// The collider where it stood as the step began, and how near it the ball's centre may come.
    pub curve: Curve,
    pub reach: f64,
    /// Where the ball would be in the middle of the first substep.
    pub position: DVec2,
    pub radius: f64,
    pub mass: f64,
    /// How many contacts the ball has with this joint. Each acts as if the ball had that share of its mass, so that they
    /// do not all stop it at once.
    pub siblings: f64,
    pub friction: f64,
    /// How far the gap changes in the first half substep. An impact would not let it, so this is taken off the gap.
    pub first_opening: f64,
    /// In this substep: the normal, the levers along it and the tangent, and the least speed of parting.
    pub normal: DVec2,
    pub levers: DVec2,
    pub least_parting: f64,
    /// The change in the ball's velocity along the normal and the tangent, and that change as a vector.
    pub impulse: DVec2,
    pub applied: DVec2,
    /// The sum of its normal impulses.
    pub total: f64,
    /// What `impulse` would be if the wall stood still, and nothing limited it.
    pub wanted: DVec2,
}

#[derive(Clone)]
pub struct JointConstraint {
    pub number: usize,
    body: JointBody,
    pub contacts: Vec<JointContact>,
    reference: Reference,
    gravity: DVec2,
    pub first_place: f64,
    pub first_speed: f64,
    /// Where its substeps have taken it, and its speed in the last and in the next.
    pub place: f64,
    pub last_speed: f64,
    speed: f64,
    /// In this substep: its speed with no contact, and its inertia with what its spring and damping add.
    free_speed: f64,
    inertia: f64,
    taken: u32,
}

impl JointConstraint {
    pub fn new(number: usize, body: &JointBody, time: f64, reference: Reference, gravity: DVec2) -> Self {
        let (place, speed) = (body.place_at(time), body.speed_at(time));
        Self {
            number,
            body: body.clone(),
            contacts: Vec::new(),
            reference,
            gravity,
            first_place: place,
            first_speed: speed,
            place,
            last_speed: speed,
            speed,
            free_speed: speed,
            inertia: body.inertia,
            taken: 0,
        }
    }

    /// Adds a contact, and applies its last impulse.
    pub fn add(&mut self, mut contact: JointContact, bodies: &mut SolverBodies) {
        let impulse = std::mem::take(&mut contact.impulse);
        contact.replace_impulse(impulse, &self.reference, bodies);
        self.contacts.push(contact);
    }

    /// Works out the forces and the gaps for the next substep.
    pub fn advance(&mut self, bodies: &SolverBodies) {
        let Self { body, reference, .. } = self;
        let substep = reference.substep;
        let middle = self.place + self.first_speed * substep / 2.0;
        let damping = body.joint.damping;
        // The spring and the damping act on the mean of the speeds before and after, so neither can be too strong.
        let stiffening = 1.0 + (body.springiness() * substep / 4.0 + damping / 2.0) * substep;
        let acceleration = body.mean_acceleration(middle, 0.0, self.gravity) - damping * self.last_speed;
        self.free_speed = self.last_speed + acceleration * substep / stiffening;
        self.inertia = body.inertia * stiffening;

        let moved = middle - self.first_place;
        let unit = body.drive(1.0);
        for contact in &mut self.contacts {
            let position = contact.position + reference.shift(bodies, contact.body, self.taken);
            let velocity = reference.velocity(bodies, contact.body).truncate();
            let Some(near) = contact.curve.nearest(unit.carry(position, moved, 0.0)) else {
                contact.least_parting = f64::NEG_INFINITY;
                continue;
            };
            contact.normal = direction(unit.spin * moved).rotate(near.normal);
            let touched = position - contact.normal * contact.radius;
            contact.levers =
                DVec2::new(body.lever(touched, contact.normal), body.lever(touched, contact.normal.perp()));

            // The wall's turning and its curve also change the gap, beyond what the velocities along the normal do.
            let later = unit.carry(position + velocity * substep, moved + self.speed * substep, 0.0);
            let parting = velocity.dot(contact.normal) - contact.levers.x * self.speed;
            let ahead = contact.curve.nearest(later).filter(|ahead| ahead.normal.dot(near.normal) > 0.0);
            let bend = ahead.map_or(0.0, |ahead| (ahead.distance - near.distance) / substep - parting);
            let gap = near.distance - contact.reach - contact.first_opening;
            contact.least_parting = -gap.max(0.0) / substep - bend;
        }
    }

    pub fn solve(&mut self, bodies: &mut SolverBodies) {
        for contact in &mut self.contacts {
            let velocity = self.reference.velocity(bodies, contact.body);
            // The velocity that the contact would have left, had its normal always been as it is now.
            let center = velocity.truncate() - contact.applied + contact.normal.rotate(contact.impulse);
            let slip = center.dot(contact.normal.perp()) - velocity.z;
            let shortfall = DVec2::new(contact.least_parting - center.dot(contact.normal), -slip);
            contact.wanted = contact.impulse + shortfall * contact.shares();
        }
        let [least, most] = self.body.range(self.place).map(|limit| (limit - self.place) / self.reference.substep);
        self.speed = if least < most { self.balanced_speed().clamp(least, most) } else { 0.0 };
        for contact in &mut self.contacts {
            let (impulse, _) = contact.impulse_at(self.speed);
            contact.replace_impulse(impulse, &self.reference, bodies);
            contact.total += impulse.x;
        }
    }

    /// The speed at which the wall's change of momentum equals the contacts' reactions. It is found by Newton's method,
    /// within a bracket.
    fn balanced_speed(&self) -> f64 {
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut speed = self.speed;
        for _ in 0..MOST_ROUNDS {
            let mut excess = self.inertia * (speed - self.free_speed);
            let (mut size, mut slope) = (excess.abs(), self.inertia);
            for contact in &self.contacts {
                let (impulse, gain) = contact.impulse_at(speed);
                excess += contact.mass * contact.levers.dot(impulse);
                size += contact.mass * contact.levers.abs().dot(impulse.abs());
                slope += contact.mass * contact.levers.dot(gain);
            }
            let next = speed - excess / slope;
            if excess.abs() <= IMPULSE_ERROR * size || next == speed {
                break;
            }
            if excess > 0.0 {
                most = speed
            } else {
                least = speed
            }
            speed = if least < next && next < most { next } else { (least + most) / 2.0 };
        }
        speed
    }

    pub fn integrate(&mut self) {
        self.place += self.speed * self.reference.substep;
        self.last_speed = self.speed;
        self.taken += 1;
    }
}

impl JointContact {
    /// A disc's rim takes twice the change that its centre does. A point has no rim.
    fn rim_ease(&self) -> f64 {
        if self.radius > 0.0 { 2.0 } else { 0.0 }
    }

    /// The share of a shortfall along the normal, and of a slip, that it makes up in a pass.
    fn shares(&self) -> DVec2 {
        DVec2::new(1.0, 1.0 / (1.0 + self.rim_ease())) / self.siblings
    }

    /// Its impulse if the wall has this speed, and how that grows with the speed.
    fn impulse_at(&self, speed: f64) -> (DVec2, DVec2) {
        let gain = self.levers * self.shares();
        let wanted = self.wanted + gain * speed;
        let most = self.friction * self.impulse.x;
        let impulse = DVec2::new(wanted.x.max(0.0), wanted.y.clamp(-most, most));
        (impulse, DVec2::select(impulse.cmpeq(wanted), gain, DVec2::ZERO))
    }

    fn replace_impulse(&mut self, impulse: DVec2, reference: &Reference, bodies: &mut SolverBodies) {
        let applied = self.normal.rotate(impulse);
        let change = (applied - self.applied).extend(self.rim_ease() * (self.impulse.y - impulse.y));
        reference.accelerate(bodies, self.body, change);
        self.impulse = impulse;
        self.applied = applied;
    }
}
