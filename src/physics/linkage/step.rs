//! One step of a linkage in flight: how long it is, and the steady force of each link in it.

use super::{LinkSolver, Sense, least_snap};
use crate::physics::model::LinkKind;
use crate::physics::state::{Balls, Interval, LinkState};
use crate::physics::tolerance::{MOST_STEPS, STILL_PULL, STILL_SPEED};
use bevy::math::{DVec2, FloatExt};

/// Radians that a link may turn, or that its swing may advance, in a step. A period's error is a twelfth of the square.
/// The first is for each link of the linkage, and the second is the most, since a long chain has no period to keep.
const STEP_TURN: (f64, f64) = (0.005, 0.15);
/// Steps in a frame, so that a link of next to no length cannot make one endless.
const VERY_MOST_STEPS: f64 = 1e6;
/// Share of a rod's or a rope's own term by which it gives. A straight chain between two anchors would otherwise need an
/// infinite tension to bear its weight. It stretches a link by at most a few millionths.
const COMPLIANCE: f64 = 1e-4;
/// Radians. The links' mean directions are found again until they change by less than this.
const DIRECTION_ERROR: f64 = 1e-8;
const MOST_ROUNDS: usize = 10;
/// Times that a step is made four times shorter because the directions did not settle.
const MOST_RETRIES: usize = 4;
/// A step goes this share of the way to a rope's snap, until the ends are within the second share of its length from it.
/// The time of the snap is only an estimate, which gets better as it comes nearer.
const SNAP_APPROACH: (f64, f64) = (0.9, 1e-3);

impl LinkSolver {
    /// Plans a step from `time` on, and sets the balls' pulls and the links' tensions for it. Returns when it ends.
    pub fn plan_step(&mut self, balls: &mut Balls, interval: &Interval, time: f64) -> f64 {
        self.before.clone_from(&self.system.velocities);
        let left = interval.seconds - time;
        let shortest = interval.period / VERY_MOST_STEPS;
        let mut usual = self.longest_step(balls, interval).max(shortest);
        let until_snap = self.time_to_snap(balls, interval, time);
        let mut seconds = left;
        for retries in 0..=MOST_RETRIES {
            seconds = (left / (left / usual).ceil().max(1.0)).min(until_snap);
            if self.find_forces(balls, interval, time, [seconds, usual]) || retries == MOST_RETRIES {
                break;
            }
            usual = (seconds / 4.0).max(shortest);
        }
        self.store_forces(balls);
        if seconds < left { (time + seconds).max(time.next_up()) } else { interval.seconds }
    }

    /// Whether the linkage whose step has just been planned would stay where it is for good.
    pub fn is_still(&self, balls: &Balls, interval: &Interval) -> bool {
        let linkage = &balls.links.linkages[self.number];
        let size = self.offsets.iter().map(|offset| offset.length()).fold(0.0, f64::max);
        let is_still = |&ball: &usize| {
            let acceleration = interval.field(balls, ball).forces.gravity + balls.links.pull(ball);
            let body = &balls.bodies[ball];
            let speed = body.velocity.length() + (balls.details[ball].spin * body.radius).abs();
            speed * interval.period <= STILL_SPEED * size
                && acceleration.length() * interval.period.powi(2) <= STILL_PULL * size
        };
        linkage.balls.iter().all(is_still) && !linkage.links.iter().any(LinkState::is_winched)
    }

    fn longest_step(&self, balls: &Balls, interval: &Interval) -> f64 {
        let linkage = &balls.links.linkages[self.number];
        // In radians a second. A spring that is too quick to follow does no harm, but a rod that turns too far does.
        let (mut turning, mut ringing) = (0.0_f64, 0.0_f64);
        for ((link, row), offset) in linkage.links.iter().zip(&self.system.rows).zip(&self.offsets) {
            let weight = row.weight(&self.system.weights);
            let length = offset.length().max(link.length_at(0.0));
            let speed = self.before[link.ends[0]].distance(self.before[link.ends[1]]);
            let pull = interval.gravity(balls, linkage.balls[link.ends[0]]).max(link.tension.abs() * weight);
            let pace = (speed / length).max((pull / length).sqrt());
            match link.link.kind {
                LinkKind::Rod | LinkKind::Rope => turning = turning.max(pace),
                LinkKind::Spring { stiffness, damping } => {
                    ringing = ringing.max((stiffness * weight).sqrt().max(damping).max(pace))
                }
            }
        }
        let turn = (STEP_TURN.0 * linkage.links.len() as f64).min(STEP_TURN.1);
        let accurate = (turn / turning.max(ringing)).max(interval.period / f64::from(MOST_STEPS));
        accurate.min(STEP_TURN.1 / turning).min(interval.period)
    }

    /// Seconds until a slack rope snaps taut, or nearly does.
    fn time_to_snap(&self, balls: &Balls, interval: &Interval, time: f64) -> f64 {
        let linkage = &balls.links.linkages[self.number];
        let acceleration = |end: usize| {
            let of_ball = |&ball: &usize| {
                interval.field(balls, ball).forces.acceleration(self.before[end]) + balls.links.pull(ball)
            };
            linkage.balls.get(end).map_or(DVec2::ZERO, of_ball)
        };
        let ropes = linkage.links.iter().zip(&self.offsets).filter(|(link, _)| link.link.kind == LinkKind::Rope);
        let times = ropes.filter_map(|(link, offset)| {
            let length = link.length_at(interval.since_frame_start(time));
            let velocity = self.before[link.ends[0]] - self.before[link.ends[1]];
            // The rope's own pull, if it had any, ends as it goes slack.
            let own_pull = link.tension * (self.system.weights[link.ends[0]] + self.system.weights[link.ends[1]]);
            let outward = offset.dot(acceleration(link.ends[0]) - acceleration(link.ends[1])) + own_pull * length;
            // The square of the distance, less that of the length, is about `a t² + 2 b t + c`.
            let a = velocity.length_squared() + outward;
            let b = offset.dot(velocity) - length * link.rate;
            let c = (offset.length_squared() - length * length).min(0.0);
            let root = (b * b - a * c).sqrt();
            let seconds = if b > 0.0 { -c / (b + root) } else { (root - b) / a };
            let rebounds = seconds > 0.0 && root / length > least_snap(linkage, link, balls, interval, a / length);
            let is_near = seconds * (velocity.length() + root / length) < SNAP_APPROACH.1 * length;
            rebounds.then_some(if is_near { seconds } else { SNAP_APPROACH.0 * seconds })
        });
        times.fold(f64::INFINITY, f64::min)
    }

    /// Finds each link's force for a step of these seconds, where `usual` is the length of a whole one. Returns whether
    /// the directions settled.
    ///
    /// The system's velocities are here the balls' mean velocities over the step, and its impulses are forces.
    fn find_forces(&mut self, balls: &Balls, interval: &Interval, time: f64, [seconds, usual]: [f64; 2]) -> bool {
        let linkage = &balls.links.linkages[self.number];
        let Self { system, offsets, before, drifts, .. } = self;
        drifts.clear();
        for (place, &ball) in linkage.balls.iter().enumerate() {
            let forces = interval.field(balls, ball).forces;
            let factors = forces.factors(seconds);
            drifts.push((before[place] * factors.coast + forces.gravity * factors.fall) / seconds);
            system.weights[place] = factors.fall / seconds / balls.details[ball].mass;
            system.velocities[place] = drifts[place] + balls.links.pull(ball) * (factors.fall / seconds);
        }
        drifts.push(DVec2::ZERO);
        for ((row, link), offset) in system.rows.iter_mut().zip(&linkage.links).zip(&*offsets) {
            let stretch = offset.length() - link.length_at(interval.since_frame_start(time));
            let most = link.top_recovery(stretch, before[link.ends[0]].distance(before[link.ends[1]]), interval.period);
            // A step that is cut short gives less, so it must undo less of a stretch, or its force would be far too great.
            let share = (seconds / usual).lerp(1.0, link.straightness());
            let recovery = share * (stretch / usual).clamp(-most, most);
            let is_slack = stretch < 0.0 && link.only_pulls();
            row.target = link.rate - if is_slack { stretch / seconds } else { recovery };
            // A weight here is the mean speed in the step that a force gives, so it has half the step as a factor.
            let compliance = link.compliance(COMPLIANCE * seconds / 2.0, interval.period);
            row.softness = compliance / (seconds / 2.0) * row.weight(&system.weights);
            row.sense = if link.only_pulls() { Sense::Pull } else { Sense::PullOrPush };
            row.impulse = link.tension;
            if let LinkKind::Spring { stiffness, damping } = link.link.kind {
                let ends = link.ends.iter().filter_map(|&end| linkage.balls.get(end));
                let reduced_mass = ends.map(|&ball| balls.details[ball].mass.recip()).sum::<f64>().recip();
                row.softness =
                    (stiffness * seconds / 2.0 + damping * reduced_mass).max(f64::MIN_POSITIVE.sqrt()).recip();
                row.target = -stiffness * stretch * row.softness;
            }
        }
        for round in 0..MOST_ROUNDS {
            let mut change = 0.0_f64;
            for (row, offset) in system.rows.iter_mut().zip(&*offsets) {
                let end = *offset + (system.velocities[row.ends[0]] - system.velocities[row.ends[1]]) * seconds;
                // Along this, a move of the ends is exactly the change in their distance.
                let direction = (*offset + end) / (offset.length() + end.length()).max(f64::MIN_POSITIVE);
                change = change.max(direction.distance_squared(row.direction));
                row.direction = direction;
            }
            if round > 0 && change < DIRECTION_ERROR * DIRECTION_ERROR {
                return true;
            }
            system.velocities.clone_from(drifts);
            system.invalidate();
            system.solve();
        }
        false
    }

    fn store_forces(&mut self, balls: &mut Balls) {
        self.drifts.fill(DVec2::ZERO);
        for (link, row) in balls.links.linkages[self.number].links.iter_mut().zip(&self.system.rows) {
            link.tension = row.impulse;
            self.drifts[row.ends[0]] -= row.direction * row.impulse;
            self.drifts[row.ends[1]] += row.direction * row.impulse;
        }
        for place in 0..self.drifts.len() - 1 {
            let ball = balls.links.linkages[self.number].balls[place];
            balls.links.set_pull(ball, self.drifts[place] / balls.details[ball].mass);
        }
    }
}
