//! Ball against ball: when two meet, and what the hit does.

use super::{Flight, grip};
use crate::physics::ball::Body;
use crate::physics::geometry::{Line, Nearest, cross, sweep_circle};
use crate::physics::hit::{Hit, Obstacle};
use crate::physics::tolerance::{
    COLLAPSE_AFTER, COLLAPSE_SLACK, HEAD_ON, JAMMED_AFTER, REST_SPEED_RANGE, ROUNDING, SQUASH, STALL,
};
use bevy::math::DVec2;

/// A hit between squashed balls counts as this many stalls: there is no room to bounce in.
const SQUASHED_STALLS: u16 = 32;
/// Stalled lossy hits after which a ball's slack grows without limit, so that any crush ends.
const CRUSHED_AFTER: u16 = 64;
const CRUSHED_SLACK_GROWTH: f32 = 1.05;

/// Seconds into the step at which they hit. The first ball is a point against one larger circle, in
/// the second ball's frame of reference, from the later of their clocks.
#[inline(always)]
pub fn foresee(a: &Body, b: &Body, seconds: f64) -> Option<f64> {
    let (start, reach) = (if a.clock > b.clock { a.clock } else { b.clock }, a.radius + b.radius);
    let path = Line { anchor: a.at(start) - b.at(start), direction: a.velocity - b.velocity };
    let touch = sweep_circle(path, DVec2::ZERO, reach)?;
    let travel = (a.velocity.abs() + b.velocity.abs()).max_element() * seconds;
    (-path.anchor.dot(path.direction) * seconds > ROUNDING * (travel + reach) * reach).then_some(start + touch.t)
}

impl Flight<'_> {
    #[inline(never)]
    pub(super) fn collide(&mut self, a: usize, b: usize, time: f64) {
        let (a, b) = if self.balls.details[b].refereed { (b, a) } else { (a, b) };
        if self.record.asked == Some(self.record.hits.len()) {
            self.explain(a, Obstacle::Ball(b), None, time);
        }
        self.balls.disturb(a);
        self.balls.disturb(b);
        let (lag_a, lag_b) = (self.step.lag(self.balls, a, time), self.step.lag(self.balls, b, time));
        let Ok([first, second]) = self.balls.bodies.get_disjoint_mut([a, b]) else { return };
        let Ok([first_detail, second_detail]) = self.balls.details.get_disjoint_mut([a, b]) else { return };
        let waits = [time - first.clock, time - second.clock];
        first.advance(time);
        second.advance(time);

        let Nearest { mut normal, distance, .. } = Nearest::of_point(first.position - second.position, DVec2::Y);
        let (before, mean) = (first.velocity + lag_a, first.velocity - second.velocity);
        let relative = mean + lag_a - lag_b;
        let aside = cross(mean, normal) * distance / (HEAD_ON * (first.position.abs().max_element() + distance));
        if aside != 0.0 && aside.abs() < -mean.dot(normal) {
            normal = -mean / mean.length();
        }
        let (closing, mean_closing) = (-relative.dot(normal), -mean.dot(normal));
        let squashed = first.radius + second.radius - distance > SQUASH * first.radius.min(second.radius);
        let stall = |body: &mut Body, wait: f64| {
            let stalls = body.stalls.saturating_add(if squashed { SQUASHED_STALLS } else { 1 });
            body.stalls = if squashed || mean_closing * wait < STALL * body.radius { stalls } else { 0 };
            body.jams = 0;
            body.stalls >= JAMMED_AFTER
        };
        let jammed = stall(first, waits[0]) & stall(second, waits[1]);
        let restitution = if jammed { 0.0 } else { self.step.settings.restitution };
        // Whatever their true velocities, their straight moves must stop closing.
        let push = ((1.0 + restitution) * closing).max(mean_closing);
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
        if restitution < 1.0 {
            for body in [&mut *first, &mut *second] {
                self.balls.unsettled |= slacken(body, mean_closing, self.step.seconds);
            }
        }
        self.balls.unsettled |= first.motion != second.motion;

        let t = self.step.frame_share(time);
        let (position, after) = (first.position, first.velocity + lag_a);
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
            self.redirect(a, time, after);
        }
        if !self.scratch.ledgers.is_empty() {
            let second_after = self.balls.bodies[b].velocity + lag_b;
            self.enter_in_ledger(a, steered.unwrap_or(after).length_squared() - before.length_squared());
            self.enter_in_ledger(b, second_after.length_squared() - (before - relative).length_squared());
        }
    }
}

/// Inelastic collapse is endless hits in finite time. The more lossy hits a ball takes in a step,
/// the faster the closings that it leaves to the resting solver. Returns whether it now needs that.
#[inline]
fn slacken(body: &mut Body, closing: f64, seconds: f64) -> bool {
    body.losses = body.losses.saturating_add(1);
    if body.losses <= COLLAPSE_AFTER {
        return false;
    }
    let radii = (f64::from(body.losses - COLLAPSE_AFTER) * COLLAPSE_SLACK).min(REST_SPEED_RANGE.0);
    body.slack = body.slack.max((radii * body.radius / seconds) as f32);
    if body.stalls > CRUSHED_AFTER {
        body.slack *= CRUSHED_SLACK_GROWTH;
    }
    body.pressed |= closing < 4.0 * f64::from(body.slack);
    body.pressed
}
