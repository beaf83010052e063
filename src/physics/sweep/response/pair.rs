//! Ball against ball: what a hit does.

use super::explain::explain;
use super::mobility::Mobility;
use super::ruling::redirect;
use super::{Response, friction_impulse};
use crate::physics::geometry::{Nearest, cross};
use crate::physics::model::{Hit, Obstacle};
use crate::physics::state::{Body, Material, Motion, SolveTime, Timestep};
use crate::physics::sweep::event::PairResult;
use crate::physics::sweep::state::SweepState;
use crate::physics::sweep::state::constrained::Approach;
use crate::physics::tolerance::{
    COLLAPSE_AFTER, COLLAPSE_JAMMED_AFTER, COLLAPSE_SLOP, CROWD_PROGRESS, HEAD_ON, JAMMED_AFTER, LEAST_PROGRESS,
    PROGRESS, SQUASH,
};
use bevy::math::DVec2;

/// A hit between squashed balls counts as this many futile ones: there is no room to bounce in.
const SQUASHED_HITS: u16 = 32;
/// Times its slop. A collapsing ball that is hit more slowly than this is handed to the contact solver.
const PRESSED_SLOPS: f64 = 4.0;

/// Two balls that hit, of which one was leaning on something or is pulled otherwise than the other.
#[derive(Clone, Copy)]
struct Contact {
    /// The acceleration that the first had over the second.
    pull: DVec2,
    timestep: Timestep,
    /// Whether something but the hit takes energy from either.
    is_damped: bool,
    /// Whether both were in free flight.
    were_free: bool,
    /// Whether the solver was moving either together with a joint or with links.
    is_on_machine: bool,
}

impl Response<'_> {
    #[inline(never)]
    pub fn hit_pair(&mut self, state: &mut SweepState, a: usize, b: usize, time: f64) -> PairResult {
        self.jams.hits_before_clump = self.jams.hits_before_clump.saturating_sub(1);
        let (a, b) = if state.balls.details[b].refereed { (b, a) } else { (a, b) };
        if state.balls.has_sensor([a, b]) {
            return self.sense_pair(state, [a, b], time);
        }
        if self.record.is_asked() {
            self.record.explanation = explain(state, a, Obstacle::Ball(state.balls.id(b)), None, time);
        }
        let waits = [a, b].map(|ball| time - state.balls.bodies[ball].clock);
        let contact = release_pair(state, a, b, time);
        let lead = contact.map(|_| state.lead_over(a, b, time));
        let mobility = contact.and_then(|_| linked_mobility(state, a, b, time));
        let material = state.interval.pair_material(state.balls, a, b);
        let Ok([first, second]) = state.balls.bodies.get_disjoint_mut([a, b]) else { return PairResult::Bounced };
        let Ok([first_detail, second_detail]) = state.balls.details.get_disjoint_mut([a, b]) else {
            return PairResult::Bounced;
        };

        let Nearest { mut normal, distance, .. } = Nearest::of_point(first.position - second.position, DVec2::Y);
        let before = first.velocity;
        let arrivals = [(first.velocity, first_detail.spin), (second.velocity, second_detail.spin)];
        let relative = first.velocity - second.velocity;
        let relative = lead.map_or(relative, |lead| relative + lead);
        let aside = cross(relative, normal) * distance;
        let rounding = HEAD_ON * (first.position.abs().max_element() + distance);
        if aside != 0.0 && aside.abs() < -relative.dot(normal) * rounding {
            normal = -relative / relative.length();
        }
        let closing = (-relative.dot(normal)).max(0.0);
        let smaller = if first.radius < second.radius { first.radius } else { second.radius };
        let squashed = first.radius + second.radius - distance > SQUASH * smaller;
        let total = first_detail.mass + second_detail.mass;
        let share_a = second_detail.mass / total;
        let share_b = first_detail.mass / total;
        let (least_travel, most_hits) = jam_limits(material, state.walls.is_driven, share_a, share_b);
        let count_hit = |body: &mut Body, wait: f64| {
            let futile_hits = body.futile_hits.saturating_add(if squashed { SQUASHED_HITS } else { 1 });
            let futile_hits = if squashed | (closing * wait < least_travel * body.radius) { futile_hits } else { 0 };
            (body.futile_hits, body.jams) = (futile_hits, 0);
            futile_hits >= most_hits
        };
        let jammed = count_hit(first, waits[0]) & count_hit(second, waits[1]);
        let landing = contact.filter(|contact| contact.is_damped || material.is_lossy());
        let landing_speed = landing.map_or(0.0, |Contact { pull, timestep, .. }| {
            timestep.landing_speed(-pull.dot(normal)).min(timestep.rest_speed())
        });
        let lands = closing < landing_speed;
        let restitution = if lands { 0.0 } else { material.restitution };
        let slip =
            || relative.dot(normal.perp()) - (first_detail.spin * first.radius + second_detail.spin * second.radius);
        let wanted = (1.0 + restitution) * closing;
        let (push, slide) = match mobility {
            None if material.friction > 0.0 => (wanted, friction_impulse(slip(), 3.0, material.friction, wanted)),
            None => (wanted, 0.0),
            Some(mobility) => mobility.impulses(wanted, slip(), 2.0, material.friction),
        };
        let mut change = normal * push;
        if material.friction > 0.0 {
            change += normal.perp() * slide;
            first_detail.spin -= 2.0 * slide * share_a / first.radius;
            second_detail.spin -= 2.0 * slide * share_b / second.radius;
        }
        first.velocity += change * share_a;
        second.velocity -= change * share_b;
        first_detail.support.landings = 0;
        second_detail.support.landings = 0;
        // Otherwise a crowd would compound the free boosts of all its balls.
        let boosts = first_detail.boosts.max(second_detail.boosts);
        first_detail.boosts = boosts;
        second_detail.boosts = boosts;
        if restitution < 1.0 {
            first.losses = first.losses.saturating_add(1);
            second.losses = second.losses.saturating_add(1);
        }
        let is_collapsing = restitution < 1.0 && first.losses.max(second.losses) > COLLAPSE_AFTER;

        let t = state.interval.frame_share(time);
        let (position, after) = (first.position, first.velocity);
        let other_after = second.velocity;
        let impulse = first_detail.mass * share_a * push;
        let is_refereed = first_detail.refereed;
        self.record.turn(state.balls, a, t);
        self.record.turn(state.balls, b, t);
        self.record.hits.push(Hit {
            ball: state.balls.id(a),
            obstacle: Obstacle::Ball(state.balls.id(b)),
            t,
            t2: None,
            position,
            normal,
            before,
            after,
            other_before: arrivals[1].0,
            other_after,
            impulse,
            passed: false,
            broke: false,
        });
        let fly_apart = |contact: &Contact| contact.were_free && restitution * closing > contact.timestep.rest_speed();
        if let Some(contact) = contact.filter(|contact| !fly_apart(contact)) {
            // Only their paths met. A machine gets the same path back at once, so they would meet again and again.
            let must_lean = contact.is_on_machine && closing == 0.0;
            let slop = if must_lean { Some(contact.timestep.slop()) } else { lands.then_some(landing_speed) };
            leave_contact(state, [a, b], contact, slop, time);
        }
        if is_collapsing {
            raise_slop(state, a, closing, time);
            raise_slop(state, b, closing, time);
        }
        if is_refereed && self.judge_pair(state, [a, b], arrivals, time) {
            return PairResult::Bounced;
        }
        let has_waited = self.jams.hits_before_clump == 0;
        if jammed && has_waited { PairResult::Jammed } else { PairResult::Bounced }
    }

    /// Puts the last hit to the referee. `arrivals` are the two balls' velocities and spins before it.
    /// Returns whether they are now out of each other's way.
    #[inline(never)]
    fn judge_pair(
        &mut self,
        state: &mut SweepState,
        [a, b]: [usize; 2],
        arrivals: [(DVec2, f64); 2],
        time: f64,
    ) -> bool {
        let Some(mut hit) = self.record.hits.pop() else { return false };
        let position = state.balls.bodies[b].position;
        let [ruling, other_ruling] = self.ask_about_pair(state, &hit, b, position);
        hit.passed = other_ruling.pass;
        if hit.passed {
            for (ball, (velocity, spin)) in [a, b].into_iter().zip(arrivals) {
                state.balls.bodies[ball].velocity = velocity;
                state.balls.details[ball].spin = spin;
            }
            state.balls.passages.merge(a, b, hit.t);
        }
        for (ball, ruling) in [(a, &ruling), (b, &other_ruling)] {
            if let Some(velocity) = ruling.steer(state.balls.bodies[ball].velocity) {
                redirect(state, ball, velocity);
            }
        }
        hit.leave_at(state.balls.bodies[a].velocity, state.balls.details[a].mass);
        hit.other_after = state.balls.bodies[b].velocity;
        self.record.hits.push(hit);
        self.carry_out(state, &ruling, a, time);
        self.carry_out(state, &other_ruling, b, time);
        let have_moved = [state.balls.bodies[a].position, state.balls.bodies[b].position] != [hit.position, position];
        hit.passed || ruling.remove_ball || other_ruling.remove_ball || have_moved
    }
}

/// The mobility of two balls that have been moved on to their hit, if either has links.
#[inline(never)]
fn linked_mobility(state: &mut SweepState, a: usize, b: usize, time: f64) -> Option<Mobility> {
    let [first, second] = [a, b].map(|ball| &state.balls.bodies[ball]);
    if !first.is_linked() && !second.is_linked() {
        return None;
    }
    let normal = Nearest::of_point(first.position - second.position, DVec2::Y).normal;
    Some(Mobility::of_balls(state, a, Some(b), normal, time))
}

/// Moves two balls on to their hit, which ends whatever contact they were in.
#[inline(always)]
fn release_pair(state: &mut SweepState, a: usize, b: usize, time: f64) -> Option<Contact> {
    let both_free = (state.balls.bodies[a].motion == Motion::Free) & (state.balls.bodies[b].motion == Motion::Free);
    let just_falls = |ball: usize| state.interval.just_falls(&state.balls.bodies[ball]);
    if !(both_free && just_falls(a) && just_falls(b)) {
        return release_any_pair(state, a, b, time, both_free);
    }
    for ball in [a, b] {
        let body = &mut state.balls.bodies[ball];
        let seconds = time - body.clock;
        body.fall(state.interval.forces.gravity, time);
        body.restart(time);
        state.balls.turn(ball, seconds);
    }
    None
}

#[inline(never)]
fn release_any_pair(state: &mut SweepState, a: usize, b: usize, time: f64, both_free: bool) -> Option<Contact> {
    let is_linked = state.balls.bodies[a].is_linked() || state.balls.bodies[b].is_linked();
    let fall_alike = both_free && !is_linked && state.forces(a) == state.forces(b);
    let contact = (!fall_alike).then(|| {
        let pull = state.path(a).at(time).acceleration - state.path(b).at(time).acceleration;
        let strongest = state.interval.pull(state.balls, a).max(state.interval.pull(state.balls, b)).max(pull.length());
        let timestep =
            state.interval.timestep(strongest, state.balls.bodies[a].radius.min(state.balls.bodies[b].radius));
        let is_damped = state.is_damped(a) || state.is_damped(b);
        let is_on_machine = state.is_on_machine(a) || state.is_on_machine(b);
        Contact { pull, timestep, is_damped, were_free: both_free, is_on_machine }
    });
    // A hit by their true velocities must also keep their paths apart.
    let paths_are_true = (state.stays_in_heap(a) || state.stays_in_heap(b)) && {
        let Approach { mean_closing, true_closing, .. } = state.approach(a, b, time);
        mean_closing - true_closing <= f64::from(state.balls.bodies[a].slop.max(state.balls.bodies[b].slop))
    };
    for ball in [a, b] {
        state.balls.disturb(ball);
        state.move_on(ball, time);
        if !(paths_are_true && state.stays_in_heap(ball)) {
            state.release(ball);
        }
    }
    contact
}

/// Has the solver look at two such balls after their hit. With a `landing_speed`, they now lean on each other.
#[inline(never)]
fn leave_contact(state: &mut SweepState, balls: [usize; 2], contact: Contact, landing_speed: Option<f64>, time: f64) {
    let added_pull = state.balls.details[balls[0]].added_pull.max(state.balls.details[balls[1]].added_pull);
    for ball in balls {
        state.balls.details[ball].added_pull = added_pull;
        if let Some(speed) = landing_speed {
            let (body, detail) = (&mut state.balls.bodies[ball], &mut state.balls.details[ball]);
            body.slop = body.slop.max(speed as f32);
            detail.pressed = true;
        }
        if state.balls.details[ball].pressed {
            state.ask_for_solver(ball, contact.timestep, time);
        } else {
            state.balls.ask_for_solver(ball, SolveTime::FRAME_END);
        }
    }
}

/// Inelastic collapse is endless hits in finite time. The more lossy hits a ball takes in a step,
/// the faster the closings that it leaves to the contact solver.
#[inline(never)]
fn raise_slop(state: &mut SweepState, ball: usize, closing: f64, time: f64) {
    let Body { losses, radius, slop, .. } = state.balls.bodies[ball];
    if losses <= COLLAPSE_AFTER {
        return;
    }
    let timestep = state.timestep(ball, radius);
    let wanted = timestep.speed_of(f64::from(losses - COLLAPSE_AFTER) * COLLAPSE_SLOP);
    let slop = slop.max(wanted.min(timestep.rest_speed()) as f32);
    state.balls.bodies[ball].slop = slop;
    state.balls.details[ball].pressed |= closing < PRESSED_SLOPS * f64::from(slop);
    state.ask_for_solver(ball, timestep, time);
}

/// For two balls with these shares of their mass: the travel between hits that is progress, in radii,
/// and the hits without it that are a jam.
#[inline]
fn jam_limits(material: Material, is_driven: bool, share_a: f64, share_b: f64) -> (f64, u16) {
    let can_collapse = material.is_lossy();
    let mut least_travel = if can_collapse || is_driven { CROWD_PROGRESS } else { PROGRESS };
    if material.restitution == 1.0 && share_a != share_b {
        // A light ball turns a heavy one back from a wall in a gap that is this much narrower.
        least_travel = (least_travel * 2.0 * (share_a * share_b).sqrt()).max(LEAST_PROGRESS);
    }
    (least_travel, if can_collapse { COLLAPSE_JAMMED_AFTER } else { JAMMED_AFTER })
}
