//! Ball against ball: what a hit does.

use super::event::PairResult;
use super::{Flight, grip};
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::{Nearest, cross};
use crate::physics::hit::{Hit, Obstacle};
use crate::physics::step::Material;
use crate::physics::timestep::{Due, Timestep};
use crate::physics::tolerance::{
    COLLAPSE_AFTER, COLLAPSE_JAMMED_AFTER, COLLAPSE_SLACK, CROWD_PROGRESS, HEAD_ON, JAMMED_AFTER, LEAST_PROGRESS,
    PROGRESS, SQUASH,
};
use bevy::math::DVec2;

/// A hit between squashed balls counts as this many futile ones: there is no room to bounce in.
const SQUASHED_HITS: u16 = 32;
/// Times its slack. A free ball that closes on a held one more slowly has as good as stopped.
const STOPPED_SLACKS: f64 = 0.01;
/// Times its slack. A collapsing ball that is hit more slowly than this is handed to the contact solver.
const PRESSED_SLACKS: f64 = 4.0;

/// Two balls that touch, of which one at least is held.
struct Approach {
    depth: f64,
    /// How fast their paths close, and how fast the balls truly do.
    seeming: f64,
    truly: f64,
}

/// Two balls that hit, of which one was leaning on something or is pulled otherwise than the other.
#[derive(Clone, Copy)]
struct Contact {
    /// The acceleration that the first had over the second.
    pull: DVec2,
    timestep: Timestep,
    /// Whether something but the hit takes energy from either.
    is_damped: bool,
}

impl Flight<'_> {
    #[inline(never)]
    pub(super) fn collide(&mut self, a: usize, b: usize, time: f64) -> PairResult {
        let (a, b) = if self.balls.details[b].refereed { (b, a) } else { (a, b) };
        if self.record.is_asked() {
            self.record.explanation = self.explain(a, Obstacle::Ball(self.balls.id(b)), None, time);
        }
        let waits = [a, b].map(|ball| time - self.balls.bodies[ball].clock);
        let contact = self.release_pair(a, b, time);
        let lead = contact.map(|_| self.lead_over(a, b, time));
        let material = self.step.pair_material(self.balls, a, b);
        let Ok([first, second]) = self.balls.bodies.get_disjoint_mut([a, b]) else { return PairResult::Bounced };
        let Ok([first_detail, second_detail]) = self.balls.details.get_disjoint_mut([a, b]) else {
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
        let (least_travel, most_hits) = jam_limits(material, self.walls.is_driven, share_a, share_b);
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
        let push = (1.0 + restitution) * closing;
        let mut change = normal * push;
        if material.friction > 0.0 {
            let rims = first_detail.spin * first.radius + second_detail.spin * second.radius;
            let slide = grip(relative.dot(normal.perp()) - rims, 3.0, material.friction, push);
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

        let t = self.step.frame_share(time);
        let (position, after) = (first.position, first.velocity);
        let is_refereed = first_detail.refereed;
        self.record.turn(self.balls, a, t);
        self.record.turn(self.balls, b, t);
        self.record.hits.push(Hit {
            ball: self.balls.id(a),
            obstacle: Obstacle::Ball(self.balls.id(b)),
            t,
            t2: None,
            position,
            normal,
            before,
            after,
            passed: false,
            broke: false,
        });
        if let Some(contact) = contact {
            self.leave_contact([a, b], contact, lands.then_some(landing_speed), time);
        }
        if is_collapsing {
            self.slacken(a, closing, time);
            self.slacken(b, closing, time);
        }
        if is_refereed && self.judge_pair([a, b], arrivals, time) {
            return PairResult::Bounced;
        }
        if jammed { PairResult::Jammed } else { PairResult::Bounced }
    }

    /// Puts the last hit to the referee. `arrivals` are the two balls' velocities and spins before it.
    /// Returns whether they are now out of each other's way.
    #[inline(never)]
    fn judge_pair(&mut self, [a, b]: [usize; 2], arrivals: [(DVec2, f64); 2], time: f64) -> bool {
        let Some(mut hit) = self.record.hits.pop() else { return false };
        let ruling = self.referee.rule(&hit);
        let Body { position, velocity: after, .. } = self.balls.bodies[b];
        let (ball, obstacle) = (self.balls.id(b), Obstacle::Ball(self.balls.id(a)));
        let seen_by_other = Hit { ball, obstacle, position, normal: -hit.normal, before: arrivals[1].0, after, ..hit };
        let other_ruling = self.referee.rule_for_other(&seen_by_other, ruling.pass);
        hit.passed = other_ruling.pass;
        if hit.passed {
            for (ball, (velocity, spin)) in [a, b].into_iter().zip(arrivals) {
                self.balls.bodies[ball].velocity = velocity;
                self.balls.details[ball].spin = spin;
            }
            self.balls.passages.merge(a, b, hit.t);
        }
        for (ball, ruling) in [(a, &ruling), (b, &other_ruling)] {
            if let Some(velocity) = ruling.steer(self.balls.bodies[ball].velocity) {
                self.redirect(ball, velocity);
            }
        }
        hit.after = self.balls.bodies[a].velocity;
        self.record.hits.push(hit);
        self.carry_out(&ruling, a, time);
        self.carry_out(&other_ruling, b, time);
        let have_moved = [self.balls.bodies[a].position, self.balls.bodies[b].position] != [hit.position, position];
        hit.passed || ruling.remove_ball || other_ruling.remove_ball || have_moved
    }

    /// Moves two balls on to their hit, which ends whatever contact they were in.
    #[inline(always)]
    fn release_pair(&mut self, a: usize, b: usize, time: f64) -> Option<Contact> {
        let both_free = (self.balls.bodies[a].motion == Motion::Free) & (self.balls.bodies[b].motion == Motion::Free);
        if !both_free || !self.step.only_falls {
            return self.release_any_pair(a, b, time, both_free);
        }
        for ball in [a, b] {
            let body = &mut self.balls.bodies[ball];
            body.fall(self.step.forces.gravity, time);
            body.restart(time);
        }
        None
    }

    #[inline(never)]
    fn release_any_pair(&mut self, a: usize, b: usize, time: f64, both_free: bool) -> Option<Contact> {
        let fall_alike = both_free && self.forces(a) == self.forces(b);
        let contact = (!fall_alike).then(|| {
            let pull = self.path(a).at(time).acceleration - self.path(b).at(time).acceleration;
            let strongest = self.step.pull(self.balls, a).max(self.step.pull(self.balls, b)).max(pull.length());
            let timestep = self.step.timestep(strongest, self.balls.bodies[a].radius.min(self.balls.bodies[b].radius));
            Contact { pull, timestep, is_damped: self.is_damped(a) || self.is_damped(b) }
        });
        // A hit by their true velocities must also keep their paths apart.
        let paths_are_true = (self.stays_in_heap(a) || self.stays_in_heap(b)) && {
            let Approach { seeming, truly, .. } = self.approach(a, b, time);
            seeming - truly <= f64::from(self.balls.bodies[a].slack.max(self.balls.bodies[b].slack))
        };
        for ball in [a, b] {
            self.balls.disturb(ball);
            self.advance(ball, time);
            if !(paths_are_true && self.stays_in_heap(ball)) {
                self.release(ball);
            }
        }
        contact
    }

    /// Whether a ball's neighbours go on bearing it after a hit.
    #[inline]
    pub(super) fn stays_in_heap(&self, ball: usize) -> bool {
        self.holds.island_of(ball).is_some() && self.balls.details[ball].pressed
    }

    /// Whether two balls that touch at `time` are for the solver to stop, and not a hit.
    #[inline(never)]
    pub(super) fn is_left_to_solver(&self, a: usize, b: usize, time: f64) -> bool {
        if !self.stays_in_heap(a) && !self.stays_in_heap(b) {
            return false;
        }
        let (first, second) = (&self.balls.bodies[a], &self.balls.bodies[b]);
        let Approach { depth, seeming, truly } = self.approach(a, b, time);
        let slack = f64::from(first.slack.min(second.slack));
        let most_slack = f64::from(first.slack.max(second.slack));
        if truly <= slack.max(STOPPED_SLACKS * most_slack) && seeming <= most_slack {
            return true;
        }
        // Late in a step, they have no time to sink farther than their slack would take them in a whole one.
        let left = self.until_solved(a, time).max(self.until_solved(b, time));
        depth + seeming * left <= slack * self.timestep(a, first.radius.min(second.radius)).seconds
    }

    #[inline(always)]
    fn approach(&self, a: usize, b: usize, time: f64) -> Approach {
        let apart = self.path(a).at(time).seen_from(&self.path(b).at(time));
        let Nearest { normal, distance, .. } = Nearest::of_point(apart.position, DVec2::Y);
        let seeming = -apart.velocity.dot(normal);
        let depth = self.balls.bodies[a].radius + self.balls.bodies[b].radius - distance;
        Approach { depth, seeming, truly: seeming - self.lead_over(a, b, time).dot(normal) }
    }

    /// How much faster one ball truly moves beside another than their paths show.
    #[inline]
    fn lead_over(&self, a: usize, b: usize, time: f64) -> DVec2 {
        self.holds.lead_over(a, b, self.step.frame_time(time))
    }

    /// Has the solver look at two such balls after their hit. With a `landing_speed`, they now lean on each other.
    #[inline(never)]
    fn leave_contact(&mut self, balls: [usize; 2], contact: Contact, landing_speed: Option<f64>, time: f64) {
        let wall_pull = self.balls.details[balls[0]].wall_pull.max(self.balls.details[balls[1]].wall_pull);
        for ball in balls {
            self.balls.details[ball].wall_pull = wall_pull;
            if let Some(speed) = landing_speed {
                let (body, detail) = (&mut self.balls.bodies[ball], &mut self.balls.details[ball]);
                body.slack = body.slack.max(speed as f32);
                detail.pressed = true;
            }
            if self.balls.details[ball].pressed {
                self.ask_for_solver(ball, contact.timestep, time);
            } else {
                self.balls.ask_for_solver(ball, Due::FRAME_END);
            }
        }
    }

    /// Inelastic collapse is endless hits in finite time. The more lossy hits a ball takes in a step,
    /// the faster the closings that it leaves to the contact solver.
    #[inline(never)]
    fn slacken(&mut self, ball: usize, closing: f64, time: f64) {
        let Body { losses, radius, slack, .. } = self.balls.bodies[ball];
        if losses <= COLLAPSE_AFTER {
            return;
        }
        let timestep = self.timestep(ball, radius);
        let wanted = timestep.speed_of(f64::from(losses - COLLAPSE_AFTER) * COLLAPSE_SLACK);
        let slack = slack.max(wanted.min(timestep.rest_speed()) as f32);
        self.balls.bodies[ball].slack = slack;
        self.balls.details[ball].pressed |= closing < PRESSED_SLACKS * f64::from(slack);
        self.ask_for_solver(ball, timestep, time);
    }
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
