//! Ball against ball: when two meet.
//!
//! Where gravity and drag act alike on two free balls, one of them goes straight as seen from another.
//! It is a point against one larger circle, from the later of their clocks.

use super::Flight;
use super::event::{Event, EventKind};
use super::sieve::Sieve;
use crate::physics::ballistic::Forces;
use crate::physics::balls::{Balls, Body, Motion};
use crate::physics::geometry::{Line, Nearest, cross, sweep_circle};
use crate::physics::path::Path;
use crate::physics::sweep::Clearance;
use crate::physics::tolerance::{GIVE, OVERLAP, ROUNDING, SKIN, hop_speed};
use bevy::math::DVec2;

/// What lies ahead for two balls.
pub struct Outlook {
    /// Seconds into the step at which they hit, which may be after its end.
    pub hit: Option<f64>,
    pub overlaps: bool,
    pub work: u64,
}

/// Seconds into the step at which two balls hit, if these forces act on both and their stored
/// velocities are those of one instant.
#[inline(always)]
fn in_line(a: &Body, b: &Body, forces: &Forces, seconds: f64) -> Option<f64> {
    let start = if a.clock > b.clock { a.clock } else { b.clock };
    let reach = a.radius + b.radius;
    let path = Line { anchor: a.coasted(start) - b.coasted(start), direction: a.velocity - b.velocity };
    let touch = sweep_circle(path, DVec2::ZERO, reach)?;
    let travel = (a.velocity.abs() + b.velocity.abs()).max_element() * seconds;
    let closes = -path.anchor.dot(path.direction) * seconds > ROUNDING * (travel + reach) * reach;
    closes.then(|| start + forces.seconds_to_coast(touch.t))
}

/// Whether two balls' stored positions and velocities give their true motion relative to each other, given
/// whether each is under a force if it is free, and whether those are alike.
#[inline(always)]
fn are_in_line([a, b]: [&Body; 2], are_forced: [bool; 2], are_alike: bool) -> bool {
    let goes_straight = |body: &Body, is_forced: bool| match body.motion {
        Motion::Free => !is_forced,
        Motion::Riding => false,
        Motion::Held | Motion::Parked | Motion::Asleep => true,
    };
    let fall_together = are_alike && a.motion == Motion::Free && b.motion == Motion::Free && a.clock == b.clock;
    fall_together || goes_straight(a, are_forced[0]) && goes_straight(b, are_forced[1])
}

impl Flight<'_> {
    /// Queues the hits among the pairs that planning has found.
    pub(super) fn plan_pairs(&mut self, now: f64) {
        self.plan_found::<false>(now);
    }

    /// The same before the step's first event, which is quicker.
    pub(super) fn plan_first_pairs(&mut self) {
        self.plan_found::<true>(0.0);
    }

    #[inline(never)]
    fn plan_found<const FRESH: bool>(&mut self, now: f64) {
        self.budget.spent += self.scratch.found.len() as u64;
        if self.step.is_varied {
            self.plan_curved_pairs::<true>(now);
        } else if self.step.forces.drag > 0.0 {
            self.plan_curved_pairs::<false>(now);
        } else if self.has_curves() {
            return self.plan_falling_pairs::<FRESH>(now);
        }
        self.sift::<false>(FRESH);
        while let Some([a, b]) = self.scratch.found.pop() {
            self.plan_in_line(a.min(b) as usize, a.max(b) as usize, now);
        }
    }

    #[inline(always)]
    fn plan_in_line(&mut self, ball: usize, other: usize, now: f64) {
        let (first, second) = (&self.balls.bodies[ball], &self.balls.bodies[other]);
        let forces = if first.motion == Motion::Free { self.forces(ball) } else { Forces::NONE };
        self.queue_pair(ball, other, in_line(first, second, &forces, self.step.seconds), now);
    }

    #[inline(always)]
    fn queue_pair(&mut self, ball: usize, other: usize, hit: Option<f64>, now: f64) {
        if let Some(time) = hit.filter(|&time| time <= self.step.seconds) {
            let time = if time > now { time } else { now };
            let stamps = [self.balls.bodies[ball].stamp, self.balls.bodies[other].stamp];
            self.scratch.queue.push(Event::new(time, EventKind::Pair, ball, other, stamps));
        }
    }

    /// With one gravity and no drag, the sieve can judge every pair.
    #[inline(never)]
    fn plan_falling_pairs<const FRESH: bool>(&mut self, now: f64) {
        self.sift::<true>(FRESH);
        let falling = Forces { gravity: self.step.forces.gravity, drag: 0.0 };
        while let Some([a, b]) = self.scratch.found.pop() {
            let (ball, other) = (a.min(b) as usize, a.max(b) as usize);
            let bodies = [&self.balls.bodies[ball], &self.balls.bodies[other]];
            if are_in_line(bodies, [self.step.forced; 2], true) {
                self.plan_in_line(ball, other, now);
                continue;
            }
            let path =
                |body: &Body| Path::flying(body, if body.motion == Motion::Free { falling } else { Forces::NONE });
            let outlook = if bodies.iter().any(|body| body.motion == Motion::Riding) {
                self.foresee(ball, other)
            } else {
                self.foresee_on([path(bodies[0]), path(bodies[1])], ball, other)
            };
            self.take_in(outlook, ball, other, now);
        }
    }

    #[inline(always)]
    fn take_in(&mut self, outlook: Outlook, ball: usize, other: usize, now: f64) {
        self.budget.spent += outlook.work;
        self.balls.unsettled = self.balls.unsettled || outlook.overlaps && self.balls.meet(ball, other);
        self.queue_pair(ball, other, outlook.hit, now);
    }

    /// Drops the pairs that cannot hit, and notes any overlap.
    #[inline(always)]
    fn sift<const FALLS: bool>(&mut self, is_fresh: bool) {
        let Balls { bodies, details, unsettled, .. } = self.balls;
        let overlap = (!*unsettled).then_some(|[a, b]: [u32; 2]| {
            *unsettled |= details[a as usize].layers.meet(details[b as usize].layers);
        });
        let sieve = Sieve { bodies, is_fresh, seconds: self.step.seconds, gravity: self.step.forces.gravity };
        let passed = sieve.sift::<FALLS>(&mut self.scratch.found, overlap);
        self.scratch.found.truncate(passed);
    }

    /// Plans the pairs that the sieve cannot judge, and leaves it the others. It is compiled twice, so that
    /// a world with the same forces everywhere pays nothing for the others.
    #[inline(never)]
    fn plan_curved_pairs<const VARIED: bool>(&mut self, now: f64) {
        let mut found = std::mem::take(&mut self.scratch.found);
        found.retain(|&[a, b]| {
            let (ball, other) = (a.min(b) as usize, a.max(b) as usize);
            let first = &self.balls.bodies[ball];
            let second = &self.balls.bodies[other];
            let forces = if VARIED { [self.forces(ball), self.forces(other)] } else { [self.step.forces; 2] };
            let are_forced = if VARIED { forces.map(|forces| forces != Forces::NONE) } else { [self.step.forced; 2] };
            if are_in_line([first, second], are_forced, !VARIED || forces[0] == forces[1]) {
                return true;
            }
            if !VARIED && self.are_left_to_heap(first, second) {
                return false;
            }
            self.take_in(self.foresee(ball, other), ball, other, now);
            false
        });
        self.scratch.found = found;
    }

    /// Whether they close so slowly that a whole step of falling and drag would still leave that within their slack.
    #[inline(always)]
    fn are_left_to_heap(&self, a: &Body, b: &Body) -> bool {
        let fastest = a.velocity.abs().element_sum().max(b.velocity.abs().element_sum());
        let braking = self.step.forces.drag * self.step.period * fastest;
        let spare = f64::from(a.slack.min(b.slack)) - self.step.kick - braking;
        let start = a.clock.max(b.clock);
        let approach = (b.coasted(start) - a.coasted(start)).dot(a.velocity - b.velocity);
        let neither_rides = a.motion != Motion::Riding && b.motion != Motion::Riding;
        spare > 0.0 && neither_rides && approach < spare * (a.radius + b.radius)
    }

    /// For any two balls, whatever their paths.
    #[inline(never)]
    pub(super) fn foresee(&self, a: usize, b: usize) -> Outlook {
        self.foresee_on([self.path(a), self.path(b)], a, b)
    }

    #[inline(always)]
    fn foresee_on(&self, paths: [Path; 2], a: usize, b: usize) -> Outlook {
        let bodies = [&self.balls.bodies[a], &self.balls.bodies[b]];
        let start = bodies[0].clock.max(bodies[1].clock);
        let [first, second] = [paths[0].at(start), paths[1].at(start)];
        let offset = first.position - second.position;
        let reach = bodies[0].radius + bodies[1].radius;
        let slack = f64::from(bodies[0].slack.min(bodies[1].slack));
        let overlaps = offset.length_squared() < (1.0 - OVERLAP) * reach * reach;
        let mut outlook = Outlook { hit: None, overlaps, work: 0 };
        let approach = -offset.dot(first.velocity - second.velocity);
        match &paths {
            [Path::Flying(_, one), Path::Flying(_, other)] if one.forces == other.forces => {
                if approach > slack * reach {
                    let a = Body { position: first.position, velocity: first.velocity, clock: start, ..*bodies[0] };
                    let b = Body { position: second.position, velocity: second.velocity, clock: start, ..*bodies[1] };
                    outlook.hit = in_line(&a, &b, &one.forces, self.step.seconds);
                }
            }
            _ => {
                let [drag, other_drag] = [a, b].map(|ball| self.step.field(self.balls, ball).forces.drag);
                outlook.hit = self.close_in(&paths, bodies, drag.max(other_drag), start, &mut outlook.work);
            }
        }
        outlook
    }

    /// Where the two are not pulled alike, strides to the hit as the sweep of a wall does.
    #[inline(always)]
    fn close_in(&self, paths: &[Path; 2], [a, b]: [&Body; 2], drag: f64, start: f64, work: &mut u64) -> Option<f64> {
        let seconds = self.step.seconds;
        let end = paths[0].end(seconds).min(paths[1].end(seconds));
        let reach = a.radius + b.radius;
        let slack = f64::from(a.slack.min(b.slack));
        let travel = (a.velocity.abs() + b.velocity.abs()).max_element() * seconds;
        let found = SKIN * (a.position.abs().max_element() + reach) / 4.0 + ROUNDING * travel;
        let least_closing = slack.max(ROUNDING * (travel + reach) / seconds);
        let give = GIVE * a.radius.min(b.radius);
        let sway = paths[0].sway() + paths[1].sway();
        // The share of an acceleration that drag can take away.
        let fade = (drag * (end - start)).min(1.0);
        let mut time = start;
        while time <= end {
            *work += 1;
            let [first, second] = [paths[0].at(time), paths[1].at(time)];
            let Nearest { distance, normal, .. } = Nearest::of_point(first.position - second.position, DVec2::Y);
            let pull = (second.acceleration - first.acceleration).dot(normal);
            let fading = (first.acceleration.dot(normal).abs() + second.acceleration.dot(normal).abs()) * fade;
            let clearance = Clearance {
                gap: distance - reach,
                rate: (first.velocity - second.velocity).dot(normal),
                swerve: (pull + sway + fading).max(0.0),
            };
            let pressing = pull - cross(normal, first.velocity - second.velocity).powi(2) / reach;
            let is_closing = -clearance.rate > least_closing.max(hop_speed(pressing, give) / 2.0);
            let hovers = clearance.gap < give && clearance.rate.abs() < hop_speed(clearance.swerve, give) / 2.0;
            let stride = if clearance.gap > found && !hovers {
                clearance.time_to_shut()
            } else if clearance.gap <= found && is_closing {
                return Some(time);
            } else {
                // Balls with slack are in a heap, whose solver takes them on unless they speed up.
                let until_swept = (slack + clearance.rate) / clearance.swerve;
                clearance.time_to_sink(give).max(if slack > 0.0 { until_swept } else { 0.0 })
            };
            time = (time + stride).max(time.next_up());
        }
        None
    }
}
