//! Ball against ball: what a hit does.

use super::event::PairResult;
use super::{Flight, grip};
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::{Nearest, cross};
use crate::physics::hit::{Hit, Obstacle};
use crate::physics::ids::BallId;
use crate::physics::step::{Material, Step};
use crate::physics::tolerance::{
    COLLAPSE_AFTER, COLLAPSE_JAMMED_AFTER, COLLAPSE_SLACK, CROWD_STALL, HEAD_ON, JAMMED_AFTER, LEAST_STALL,
    REST_SPEED_RANGE, SQUASH, STALL,
};
use bevy::math::DVec2;

/// A hit between squashed balls counts as this many stalls: there is no room to bounce in.
const SQUASHED_STALLS: u16 = 32;
/// Times its slack. A collapsing ball that is hit more slowly than this is handed to the resting solver.
const PRESSED_SLACKS: f64 = 4.0;

impl Flight<'_> {
    #[inline(never)]
    pub(super) fn collide(&mut self, a: usize, b: usize, time: f64) -> PairResult {
        let (a, b) = if self.balls.details[b].refereed { (b, a) } else { (a, b) };
        if self.record.is_asked() {
            self.record.explanation = self.explain(a, Obstacle::Ball(BallId(b)), None, time);
        }
        let waits = [a, b].map(|ball| time - self.balls.bodies[ball].clock);
        let pull = self.release_pair(a, b, time);
        let material = self.step.pair_material(self.balls, a, b);
        let Ok([first, second]) = self.balls.bodies.get_disjoint_mut([a, b]) else { return PairResult::Bounced };
        let Ok([first_detail, second_detail]) = self.balls.details.get_disjoint_mut([a, b]) else {
            return PairResult::Bounced;
        };

        let Nearest { mut normal, distance, .. } = Nearest::of_point(first.position - second.position, DVec2::Y);
        let before = first.velocity;
        let arrivals = [(first.velocity, first_detail.spin), (second.velocity, second_detail.spin)];
        let relative = first.velocity - second.velocity;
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
        let (least_travel, most_stalls) = jam_limits(material, self.walls.is_driven, share_a, share_b);
        let stall = |body: &mut Body, wait: f64| {
            let stalls = body.stalls.saturating_add(if squashed { SQUASHED_STALLS } else { 1 });
            let stalls = if squashed | (closing * wait < least_travel * body.radius) { stalls } else { 0 };
            (body.stalls, body.jams) = (stalls, 0);
            stalls >= most_stalls
        };
        let jammed = stall(first, waits[0]) & stall(second, waits[1]);
        let landing_speed = match pull {
            Some(pull) => self.step.landing_speed(-pull.dot(normal)).min(self.step.rest_speed(smaller)),
            None => 0.0,
        };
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
        for (body, detail) in [(&mut *first, &mut *first_detail), (&mut *second, &mut *second_detail)] {
            if lands {
                body.slack = body.slack.max(landing_speed as f32);
                detail.pressed = true;
                self.balls.unsettled = true;
            }
            if restitution < 1.0 && slacken(body, &self.step) {
                detail.pressed |= closing < PRESSED_SLACKS * f64::from(body.slack);
                self.balls.unsettled |= detail.pressed;
            }
        }

        let t = self.step.frame_share(time);
        let (position, after) = (first.position, first.velocity);
        self.record.turn(a, t, first.position);
        self.record.turn(b, t, second.position);
        self.record.hits.push(Hit {
            ball: BallId(a),
            obstacle: Obstacle::Ball(BallId(b)),
            t,
            t2: None,
            position,
            normal,
            before,
            after,
            passed: false,
            broke: false,
        });
        if first_detail.refereed && self.judge_pair([a, b], arrivals, time) {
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
        let (ball, obstacle) = (BallId(b), Obstacle::Ball(BallId(a)));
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

    /// Moves two balls on to their hit, which ends whatever contact they were in. If there was any, it returns
    /// the acceleration that the first had over the second.
    #[inline(always)]
    fn release_pair(&mut self, a: usize, b: usize, time: f64) -> Option<DVec2> {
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
    fn release_any_pair(&mut self, a: usize, b: usize, time: f64, both_free: bool) -> Option<DVec2> {
        let pull = (!both_free).then(|| self.path(a).at(time).acceleration - self.path(b).at(time).acceleration);
        self.balls.unsettled |= !both_free;
        for ball in [a, b] {
            self.balls.disturb(ball);
            self.advance(ball, time);
            self.release(ball);
        }
        pull
    }
}

/// For two balls with these shares of their mass: the travel between hits that is progress, in radii,
/// and the hits without it that are a jam.
#[inline]
fn jam_limits(material: Material, is_driven: bool, share_a: f64, share_b: f64) -> (f64, u16) {
    let can_collapse = material.restitution < 1.0 || material.friction > 0.0;
    let mut least_travel = if can_collapse || is_driven { CROWD_STALL } else { STALL };
    if material.restitution == 1.0 && share_a != share_b {
        // A light ball turns a heavy one back from a wall in a gap that is this much narrower.
        least_travel = (least_travel * 2.0 * (share_a * share_b).sqrt()).max(LEAST_STALL);
    }
    (least_travel, if can_collapse { COLLAPSE_JAMMED_AFTER } else { JAMMED_AFTER })
}

/// Inelastic collapse is endless hits in finite time. The more lossy hits a ball takes in a step,
/// the faster the closings that it leaves to the resting solver. Returns whether it is collapsing.
#[inline]
fn slacken(body: &mut Body, step: &Step) -> bool {
    body.losses = body.losses.saturating_add(1);
    if body.losses <= COLLAPSE_AFTER {
        return false;
    }
    let radii = (f64::from(body.losses - COLLAPSE_AFTER) * COLLAPSE_SLACK).min(REST_SPEED_RANGE.0);
    body.slack = body.slack.max((radii * body.radius / step.period) as f32);
    true
}
