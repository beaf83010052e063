//! The links of a linkage that leans on something. All of them are solved together in each pass.
//!
//! Directions are taken at the middle of each substep, as in the leapfrog method. A swing then neither grows nor fades.

use super::body::{Reference, SolverBodies};
use crate::physics::linkage::{LinkSystem, Row, Sense};
use crate::physics::model::LinkKind;
use crate::physics::state::LinkState;
use bevy::math::DVec2;

/// Share of a rod's or a rope's own term by which it gives. Where a link and a wall both hold a ball, that lets any
/// needless strain between them fade.
const COMPLIANCE: f64 = 1e-3;
/// The greatest share of a stretch that is undone in a substep.
const STRETCH_UNDONE: f64 = 0.25;

/// One link, as it was when the step began.
#[derive(Clone, Copy)]
struct Start {
    state: LinkState,
    /// Its first end as the second would see it in the middle of the first substep, and its length then.
    offset: DVec2,
    length: f64,
    limits: LinkLimits,
    /// Whether it has stalled in this step, so that `length` is now the one that it was held at.
    has_stalled: bool,
}

#[derive(Clone, Copy)]
pub struct LinkLimits {
    /// For a rope: the speed of stretching above which it rebounds, and its restitution.
    pub least_snap: f64,
    pub restitution: f64,
    /// The force past which a rope or a rod stalls. It then only keeps the length that it has.
    pub strength: f64,
}

#[derive(Clone, Default)]
pub struct LinkageConstraint {
    pub number: usize,
    pub system: LinkSystem,
    /// The solver body of each ball, and the change that the links make to its velocity.
    pub bodies: Vec<u32>,
    applied: Vec<DVec2>,
    links: Vec<Start>,
    reference: Reference,
    /// The seconds of a frame.
    frame: f64,
    taken: u32,
}

impl LinkageConstraint {
    /// A linkage of balls with these solver bodies and masses, and with no links yet.
    pub fn new(number: usize, balls: impl Iterator<Item = (u32, f64)>, reference: Reference, frame: f64) -> Self {
        let (bodies, mut weights): (Vec<_>, Vec<_>) = balls.map(|(body, mass)| (body, mass.recip())).unzip();
        weights.push(0.0);
        let mut system = LinkSystem::default();
        system.velocities = vec![DVec2::ZERO; weights.len()];
        system.weights = weights;
        Self { number, system, applied: vec![DVec2::ZERO; bodies.len()], bodies, reference, frame, ..Self::default() }
    }

    /// Adds a link whose ends have this offset, and applies its last impulse.
    pub fn add(&mut self, state: LinkState, offset: DVec2, length: f64, limits: LinkLimits, bodies: &mut SolverBodies) {
        let substep = self.reference.substep;
        let direction = offset.normalize_or(DVec2::X);
        let velocity = self.across(state.ends, |body| self.reference.last_velocity(bodies, body));
        let is_spring = matches!(state.link.kind, LinkKind::Spring { .. });
        // A rod or a taut rope will not let its ends go on parting.
        let velocity = if is_spring { velocity } else { velocity.reject_from_normalized(direction) };

        self.links.push(Start { state, offset: offset + velocity * substep / 2.0, length, limits, has_stalled: false });
        let sense = if state.only_pulls() { Sense::Pull } else { Sense::PullOrPush };
        let impulse = state.tension * substep;
        self.system.rows.push(Row { ends: state.ends, direction, sense, impulse, ..Row::default() });
        for (end, pull) in state.ends.into_iter().zip([-impulse, impulse]).filter(|&(end, _)| end < self.bodies.len()) {
            let change = direction * (pull * self.system.weights[end]);
            self.applied[end] += change;
            self.reference.accelerate(bodies, self.bodies[end], change.extend(0.0));
        }
    }

    /// A vector of a link's first end, less that of its second. An anchor's is zero.
    fn across(&self, ends: [usize; 2], vector: impl Fn(u32) -> DVec2) -> DVec2 {
        let [first, second] = ends.map(|end| self.bodies.get(end).map_or(DVec2::ZERO, |&body| vector(body)));
        first - second
    }

    /// Works out each link's equation for the next substep.
    pub fn advance(&mut self, bodies: &SolverBodies) {
        let (reference, substep) = (self.reference, self.reference.substep);
        for at in 0..self.links.len() {
            let Start { state, offset, length, limits, has_stalled } = self.links[at];
            let offset = offset + self.across(state.ends, |body| reference.shift(bodies, body, self.taken));
            let velocity = self.across(state.ends, |body| reference.velocity(bodies, body).truncate());
            let last_velocity = self.across(state.ends, |body| reference.last_velocity(bodies, body));
            let row = &mut self.system.rows[at];
            let weight = row.weight(&self.system.weights);
            let distance = offset.length().max(f64::MIN_POSITIVE);
            // A straight chain is so tense that it can ring almost as fast as the substeps. Looking ahead damps that.
            let lead = state.straightness() * substep / 2.0;
            row.direction = (offset + last_velocity * lead).normalize_or(row.direction);
            let last_rate = last_velocity.dot(row.direction);
            let stretch = distance - length - state.rate * substep * f64::from(self.taken);
            if let LinkKind::Spring { stiffness, damping } = state.link.kind {
                // Both act on the mean of the rates before and after, so neither can be too strong.
                let (springy, damped) = (stiffness * substep / 4.0, damping / weight / 2.0);
                let resistance = (springy + damped).max(f64::MIN_POSITIVE.sqrt());
                row.softness = (resistance * substep).recip();
                row.target = -(stiffness * stretch + (damped - springy) * last_rate) / resistance;
                continue;
            }
            if !has_stalled && row.impulse.abs() > limits.strength * substep {
                let link = &mut self.links[at];
                link.state.stall(distance);
                link.length = distance;
                link.has_stalled = true;
                row.sense = if link.state.only_pulls() { Sense::Pull } else { row.sense };
                row.softness = COMPLIANCE * weight;
                row.target = 0.0;
                continue;
            }
            // A straight move across the link takes its ends apart by this much in a substep.
            let swerve = ((velocity.perp_dot(row.direction) * substep).powi(2) / (2.0 * distance)).min(distance);
            let stretch = stretch - swerve / 4.0;
            let is_slack = row.sense == Sense::Pull && stretch < 0.0;
            let most = state.top_recovery(stretch, last_velocity.length(), self.frame);
            let recovery =
                if is_slack { stretch / substep } else { (STRETCH_UNDONE * stretch / substep).clamp(-most, most) };
            row.softness = state.compliance(COMPLIANCE * substep, self.frame) / substep * weight;
            // A direction that looks ahead already allows for part of the swerve.
            row.target = state.rate - recovery - (1.0 - state.straightness()) * swerve / substep;
            let snaps = state.link.kind == LinkKind::Rope
                && row.impulse == 0.0
                && last_rate > limits.least_snap.max(row.target);
            if snaps && limits.restitution > 0.0 {
                row.target = -limits.restitution * last_rate;
            }
        }
        self.system.invalidate();
        self.taken += 1;
    }

    pub fn solve(&mut self, bodies: &mut SolverBodies) {
        for ((velocity, &body), applied) in self.system.velocities.iter_mut().zip(&self.bodies).zip(&mut self.applied) {
            let present = self.reference.velocity(bodies, body).truncate();
            *velocity = present - *applied;
        }
        self.system.solve();
        for ((velocity, &body), applied) in self.system.velocities.iter().zip(&self.bodies).zip(&mut self.applied) {
            let change = *velocity - self.reference.velocity(bodies, body).truncate();
            *applied += change;
            self.reference.accelerate(bodies, body, change.extend(0.0));
        }
    }

    /// Each link as the step has left it.
    pub fn states(&self) -> impl Iterator<Item = LinkState> {
        let tensions = self.system.rows.iter().map(|row| row.impulse / self.reference.substep);
        self.links.iter().zip(tensions).map(|(link, tension)| {
            let mut state = link.state;
            state.tension = tension;
            state
        })
    }
}
