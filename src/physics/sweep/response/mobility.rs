//! Hits on balls that rods hold, and on walls that a joint lets give way.
//!
//! Such a hit is still one impulse. Only its size differs, because the two sides answer it otherwise than free balls and
//! fixed walls do. That answer is their *mobility*, which is one over what other engines call the effective mass.

use super::rebound::{Arrival, Rebound};
use super::{Response, friction_impulse};
use crate::physics::state::{JointState, Material, Motion};
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{DEAD_JAMMED_AFTER, JAMMED_AFTER, MOST_SQUEEZE};
use bevy::math::DVec2;

/// Share of a free ball's mobility. Rods that leave less hold the ball rigidly, and no impulse would move it.
const LEAST_MOBILITY: f64 = 1e-6;
/// Elastic hits without progress after which a ball is left to the contact solver.
const ELASTIC_HELD_AFTER: u16 = JAMMED_AFTER / 2;

/// How the relative velocity at a contact answers an impulse, as a multiple of what it would between free balls that do
/// not spin.
#[derive(Clone, Copy)]
pub struct Mobility {
    normal: f64,
    tangent: f64,
    /// Along the tangent, for an impulse along the normal.
    across: f64,
}

impl Mobility {
    const FREE: Self = Self { normal: 1.0, tangent: 1.0, across: 0.0 };

    /// The mobility of a ball at `time` against a fixed wall, or against another ball.
    #[cold]
    pub fn of_balls(state: &mut SweepState, ball: usize, other: Option<usize>, normal: DVec2, time: f64) -> Self {
        let sides = || std::iter::once((ball, 1.0)).chain(other.map(|other| (other, -1.0)));
        let free: f64 = sides().map(|(ball, _)| state.balls.details[ball].mass.recip()).sum();
        let mut solver = std::mem::take(&mut state.ahead.links);
        let place_of = |ball: usize| is_held_by_links(state, ball).then(|| state.balls.links.place_of(ball));

        let [along_normal, along_tangent] = [normal, normal.perp()].map(|direction| {
            let of_side = |(ball, sign): (usize, f64)| {
                let Some((linkage, place)) = place_of(ball) else { return direction / state.balls.details[ball].mass };
                let impulses = sides().filter_map(|(ball, sign)| Some((place_of(ball)?, direction * sign)));
                let impulses =
                    impulses.filter(|&((other, _), _)| other == linkage).map(|((_, place), impulse)| (place, impulse));
                solver.load(state.balls, linkage, |ball| state.path(ball).at(time));
                solver.response(state.balls, impulses)[place] * sign
            };
            sides().map(of_side).sum::<DVec2>() / free
        });
        state.ahead.links = solver;
        Self {
            normal: along_normal.dot(normal),
            tangent: along_tangent.dot(normal.perp()),
            across: along_normal.dot(normal.perp()),
        }
    }

    /// The impulses along the normal and the tangent that change the normal speed by `change`, and then stop the slip if
    /// friction can. `rims` is the mobility that the balls' spin adds. Neither impulse can add energy by itself.
    pub fn impulses(&self, change: f64, slip: f64, rims: f64, friction: f64) -> (f64, f64) {
        let push = change / self.normal.max(LEAST_MOBILITY);
        let ease = (self.tangent + rims).max(LEAST_MOBILITY);
        (push, friction_impulse(slip + self.across * push, ease, friction, push))
    }
}

impl Response<'_> {
    /// Corrects a rebound that was worked out for a free ball and a fixed wall, where the ball has links or the wall has
    /// a joint.
    #[cold]
    pub fn share_rebound(
        &mut self,
        state: &mut SweepState,
        arrival: &Arrival,
        material: Material,
        plain: Rebound,
    ) -> Rebound {
        let Arrival { ball, collider, time, normal, surface, incoming, .. } = *arrival;
        let body = state.balls.bodies[ball];
        let (mass, spin) = (state.balls.details[ball].mass, state.balls.details[ball].spin);
        let joint = state.walls.body_of(collider).filter(|joint| joint.motion.state != JointState::Stalled);
        let levers = joint
            .map(|joint| [normal, normal.perp()].map(|way| joint.lever(body.position - normal * body.radius, way)));
        let joint = joint.zip(levers).filter(|(joint, levers)| joint.can_move(joint.place_at(time), -levers[0]));
        // How a unit of the ball's change of speed changes the joint's.
        let ratio = joint.map_or(0.0, |(joint, _)| mass / joint.inertia);
        let [lever, tangent_lever] = joint.map_or([0.0; 2], |(_, levers)| levers);
        let is_exact = state
            .walls
            .body_of(collider)
            .is_some_and(|joint| joint.motion.step.end <= time && joint.motion.state == JointState::Free);
        let is_held_by_links = is_held_by_links(state, ball);
        if !is_exact && !is_held_by_links {
            // The joint keeps its path, and its true speed takes the reaction.
            let push = (plain.velocity - body.velocity).dot(normal);
            return Rebound { reaction: -ratio * lever * push / (1.0 + ratio * lever * lever), ..plain };
        }

        let mut mobility =
            if is_held_by_links { Mobility::of_balls(state, ball, None, normal, time) } else { Mobility::FREE };
        // A ball that is slow to move only because it is tied to heavier ones is not squeezed.
        let linked_mass = if is_held_by_links { state.balls.linked_mass(ball) } else { mass };
        let is_squeezed =
            mobility.normal * linked_mass * MOST_SQUEEZE * MOST_SQUEEZE < mass && surface.dot(normal) > 0.0;
        if is_squeezed && collider.is_driven() {
            self.stall(state, collider.wall as usize, ball, time);
            return Rebound { velocity: body.velocity, spin, rolls: false, is_shared: true, ..plain };
        }
        let ratio = if is_exact { ratio } else { 0.0 };
        mobility.normal += ratio * lever * lever;
        mobility.tangent += ratio * tangent_lever * tangent_lever;
        mobility.across += ratio * lever * tangent_lever;
        let parting = if plain.lands { 0.0 } else { (plain.velocity - surface).dot(normal) };
        let change = if arrival.closing() > 0.0 { arrival.closing() + parting } else { 0.0 };
        let slip = incoming.dot(normal.perp()) - spin * body.radius;
        let rims = if body.radius > 0.0 { 2.0 } else { 0.0 };
        let (push, slide) = mobility.impulses(change, slip, rims, material.friction);
        Rebound {
            velocity: body.velocity + normal * push + normal.perp() * slide,
            spin: if body.radius > 0.0 { spin - rims * slide / body.radius } else { spin },
            reaction: -ratio * (lever * push + tangent_lever * slide),
            lands: plain.lands || change == 0.0,
            rolls: false,
            is_shared: true,
            ..plain
        }
    }
}

/// Whether a ball has links, and it is for the sweep and not the contact solver to pass a hit on through them.
fn is_held_by_links(state: &SweepState, ball: usize) -> bool {
    let body = &state.balls.bodies[ball];
    body.is_linked() && body.motion != Motion::Constrained && !state.balls.links.is_waiting(ball)
}

/// After such a hit, leaves a ball that stays on the wall, or is getting nowhere, to the contact solver. Returns false if
/// that has not helped, and the ball is jammed.
pub fn hand_over_if_held(state: &mut SweepState, arrival: &Arrival, rebound: &Rebound) -> bool {
    let futile_hits = state.balls.bodies[arrival.ball].futile_hits;
    let can_collapse = rebound.restitution < 1.0 || arrival.collider.is_driven();
    if rebound.lands || futile_hits >= if can_collapse { DEAD_JAMMED_AFTER } else { ELASTIC_HELD_AFTER } {
        state.hand_over(arrival.ball, arrival.time);
    }
    futile_hits < JAMMED_AFTER
}
