//! Ball against ball: what a hit does.

use super::{Flight, grip};
use crate::physics::ball::{Body, Motion};
use crate::physics::geometry::{Nearest, cross};
use crate::physics::hit::{Hit, Obstacle};
use crate::physics::step::Step;
use crate::physics::tolerance::{
    COLLAPSE_AFTER, COLLAPSE_SLACK, HEAD_ON, JAMMED_AFTER, REST_SPEED_RANGE, SQUASH, STALL,
};
use crate::physics::walls::Walls;
use bevy::math::DVec2;

/// A hit between squashed balls counts as this many stalls: there is no room to bounce in.
const SQUASHED_STALLS: u16 = 32;
/// Stalled lossy hits after which a ball's slack grows. Only a moving wall can crush balls into each
/// other, so only then does it grow without limit.
const CRUSHED_AFTER: u16 = 64;
const CRUSHED_SLACK_GROWTH: f32 = 1.05;

impl Flight<'_> {
    #[inline(never)]
    pub(super) fn collide(&mut self, a: usize, b: usize, time: f64) {
        let (a, b) = if self.balls.details[b].refereed { (b, a) } else { (a, b) };
        if self.record.asked == Some(self.record.hits.len()) {
            self.record.explanation = self.explain(a, Obstacle::Ball(b), None, time);
        }
        let waits = [a, b].map(|ball| time - self.balls.bodies[ball].clock);
        let pull = self.release_pair(a, b, time);
        let Ok([first, second]) = self.balls.bodies.get_disjoint_mut([a, b]) else { return };
        let Ok([first_detail, second_detail]) = self.balls.details.get_disjoint_mut([a, b]) else { return };

        let Nearest { mut normal, distance, .. } = Nearest::of_point(first.position - second.position, DVec2::Y);
        let (before, relative) = (first.velocity, first.velocity - second.velocity);
        let aside = cross(relative, normal) * distance / (HEAD_ON * (first.position.abs().max_element() + distance));
        if aside != 0.0 && aside.abs() < -relative.dot(normal) {
            normal = -relative / relative.length();
        }
        let closing = (-relative.dot(normal)).max(0.0);
        let smaller = first.radius.min(second.radius);
        let squashed = first.radius + second.radius - distance > SQUASH * smaller;
        let stall = |body: &mut Body, wait: f64| {
            let stalls = body.stalls.saturating_add(if squashed { SQUASHED_STALLS } else { 1 });
            body.stalls = if squashed || closing * wait < STALL * body.radius { stalls } else { 0 };
            body.jams = 0;
            body.stalls >= JAMMED_AFTER
        };
        let was_jammed = first.stalls.min(second.stalls) >= JAMMED_AFTER;
        let jammed = stall(first, waits[0]) & stall(second, waits[1]);
        self.record.report.jams += u32::from(jammed && !was_jammed);
        let landing_speed = self.step.landing_speed(-pull.dot(normal)).min(self.step.rest_speed(smaller));
        let lands = closing < landing_speed;
        let restitution = if jammed || lands { 0.0 } else { self.step.settings.restitution };
        let push = (1.0 + restitution) * closing;
        let mut change = normal * push;
        let total = first_detail.mass + second_detail.mass;
        let (share_a, share_b) = (second_detail.mass / total, first_detail.mass / total);
        if self.step.settings.friction > 0.0 {
            let rims = first_detail.spin * first.radius + second_detail.spin * second.radius;
            let slide = grip(relative.dot(normal.perp()) - rims, 3.0, self.step.settings.friction, push);
            change += normal.perp() * slide;
            first_detail.spin -= 2.0 * slide * share_a / first.radius;
            second_detail.spin -= 2.0 * slide * share_b / second.radius;
        }
        first.velocity += change * share_a;
        second.velocity -= change * share_b;
        for body in [&mut *first, &mut *second] {
            if lands {
                body.slack = body.slack.max(landing_speed as f32);
                body.pressed = true;
                self.balls.unsettled = true;
            }
            if restitution < 1.0 {
                self.balls.unsettled |= slacken(body, closing, &self.step, self.walls);
            }
        }

        let t = self.step.frame_share(time);
        let (position, after) = (first.position, first.velocity);
        self.record.turn(a, t, first.position);
        self.record.turn(b, t, second.position);
        let hit = self.record.hits.push_mut(Hit {
            ball: a,
            obstacle: Obstacle::Ball(b),
            t,
            t2: None,
            position,
            normal,
            before,
            after,
            passed: false,
            broke: false,
        });
        let steered = if first_detail.refereed { (self.referee)(hit).steer(after) } else { None };
        if let Some(after) = steered {
            hit.after = after;
            self.redirect(a, after);
        }
    }

    /// Moves two balls on to their hit, which ends whatever contact they were in. Returns the
    /// acceleration that the first had over the second.
    #[inline(always)]
    fn release_pair(&mut self, a: usize, b: usize, time: f64) -> DVec2 {
        let mut pull = DVec2::ZERO;
        let both_free = self.balls.bodies[a].motion == Motion::Free && self.balls.bodies[b].motion == Motion::Free;
        if !both_free {
            pull = self.path(a).at(time).acceleration - self.path(b).at(time).acceleration;
            self.balls.unsettled = true;
        }
        for ball in [a, b] {
            self.balls.disturb(ball);
            self.advance(ball, time);
            self.release(ball);
            self.balls.details[ball].support.landings = 0;
        }
        pull
    }
}

/// Inelastic collapse is endless hits in finite time. The more lossy hits a ball takes in a step,
/// the faster the closings that it leaves to the resting solver. Returns whether it now needs that.
#[inline]
fn slacken(body: &mut Body, closing: f64, step: &Step, walls: &Walls) -> bool {
    body.losses = body.losses.saturating_add(1);
    if body.losses <= COLLAPSE_AFTER {
        return false;
    }
    let radii = (f64::from(body.losses - COLLAPSE_AFTER) * COLLAPSE_SLACK).min(REST_SPEED_RANGE.0);
    body.slack = body.slack.max((radii * body.radius / step.period) as f32);
    if body.stalls > CRUSHED_AFTER {
        let most = if walls.any_moves() { f32::INFINITY } else { step.shock_speed(body.radius) as f32 };
        body.slack = (body.slack * CRUSHED_SLACK_GROWTH).min(most.max(body.slack));
    }
    // A jam among elastic balls must not hand their whole stack to the solver, which loses energy.
    let is_elastic_stack = !step.lossy && step.kick > 0.0 && !walls.any_moves();
    body.pressed |= closing < 4.0 * f64::from(body.slack) && !is_elastic_stack;
    body.pressed
}
