//! Where rigid bodies give no answer: balls that hit each other without end, and get nowhere.
//!
//! They move off as one. That ends their hits at once and keeps them apart.

use super::Flight;
use super::constraint::{Constraint, MOST_CONSTRAINTS, are_at_odds, nearest_allowed};
use crate::physics::balls::Body;
use crate::physics::geometry::Bounds;
use crate::physics::piece::Drive;
use crate::physics::ride::Track;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{ALL_JOIN_AFTER, CLUMP_GAP, JOINS_CLUMP_AFTER, ROUNDING, SQUASH};
use bevy::math::DVec2;

/// Times the speed of the wall that pushes it. Balls that would have to go faster as one would rather flow.
const CLUMP_SQUEEZE: f64 = 2.0;
/// Clumps that one sweep leaves to the contact solver. If they jam yet again, they are not going to flow.
const MOST_HANDOVERS: u32 = 8;

impl Flight<'_> {
    /// Gives a jammed pair, and the other jammed balls that touch them, the one motion nearest to their
    /// mean that their walls allow.
    #[cold]
    pub(super) fn clump(&mut self, pair: [usize; 2], time: f64) {
        let mut members = std::mem::take(&mut self.scratch.members);
        let mut constraints = std::mem::take(&mut self.scratch.constraints);
        self.gather(pair, time, &mut members);
        self.list_walls(&members, time, &mut constraints);
        let is_pinched = are_at_odds(&constraints);
        let holder = constraints.first().filter(|_| !is_pinched).map_or_else(Drive::default, |first| first.drive);
        for constraint in &mut constraints {
            let position = self.balls.bodies[constraint.ball].position;
            constraint.speed -= holder.velocity_at(position, time).dot(constraint.normal);
        }
        let wanted = self.mean_drift(&members, holder, time);
        let drift = settle(wanted, &mut constraints);
        self.move_as_one(&members, holder, drift.unwrap_or(if is_pinched { wanted } else { DVec2::ZERO }), time);
        if is_pinched && drift.is_none() {
            self.leave_to_solver(&members, &constraints, time);
        }
        self.scratch.hits_before_clump = members.len();
        let is_deadlocked = self.is_deadlocked(time);
        for ball in members.drain(..) {
            self.record.turn(self.balls, ball, self.step.frame_share(time));
            self.balls.bodies[ball].buried |= is_deadlocked;
            self.plan(ball, time);
            self.plan_pairs(time);
        }
        constraints.clear();
        self.scratch.members = members;
        self.scratch.constraints = constraints;
    }

    fn move_as_one(&mut self, members: &[usize], holder: Drive, drift: DVec2, time: f64) {
        let is_lossy = members
            .iter()
            .any(|&ball| self.is_damped(ball) || self.step.pair_material(self.balls, ball, members[0]).is_lossy());
        let wall_pull = members.iter().map(|&ball| self.balls.details[ball].wall_pull).fold(0.0, f32::max);
        for &ball in members {
            self.feel_wall_pull(ball, wall_pull.into());
            let timestep = self.timestep(ball, self.balls.bodies[ball].radius);
            // The contact solver loses energy, so it must not be handed an elastic stack.
            let is_elastic_stack = !is_lossy && timestep.kick > 0.0 && holder.is_still();
            let body = &mut self.balls.bodies[ball];
            body.velocity = holder.velocity_at(body.position, time) + drift;
            body.slack = body.slack.max(timestep.rest_speed() as f32);
            self.balls.details[ball].pressed |= !is_elastic_stack;
            self.ask_for_solver(ball, timestep, time);
        }
        self.record.report.jams = self.record.report.jams.saturating_add(1);
    }

    /// Balls that cannot get away from a wall together may yet flow round each other. The contact solver finds out, at
    /// its first chance. A wall that is too fast to wait for that stalls.
    fn leave_to_solver(&mut self, members: &[usize], constraints: &[Constraint], time: f64) {
        let Some(pusher) = constraints.iter().max_by(|a, b| a.speed.total_cmp(&b.speed)) else { return };
        let radius = members.iter().map(|&ball| self.balls.bodies[ball].radius).fold(f64::INFINITY, f64::min);
        let due = Due::before(self.step.frame_share(time)).max(self.balls.solved).next();
        let slack = 2.0 * (pusher.speed + self.balls.bodies[pusher.ball].velocity.length());
        self.scratch.handovers += 1;
        let is_too_fast = slack * Due::FRAME_START.next().share() * self.step.period > SQUASH * radius;
        if pusher.speed > 0.0 && (is_too_fast || self.scratch.handovers > MOST_HANDOVERS) {
            return self.stall(pusher.wall, pusher.ball, time);
        }
        for &ball in members {
            // The solver takes only contacts that are slow beside what presses them.
            self.feel_wall_pull(ball, slack * slack / radius);
            self.balls.bodies[ball].slack = self.balls.bodies[ball].slack.max(slack as f32);
            self.balls.details[ball].pressed = true;
            self.balls.ask_for_solver(ball, due);
        }
    }

    /// Lists the clump's balls in order, moves them on to `time`, and takes them out of the grid.
    fn gather(&mut self, pair: [usize; 2], time: f64, members: &mut Vec<usize>) {
        let mut found = std::mem::take(&mut self.scratch.found);
        for ball in pair {
            self.grid.remove(ball);
            members.push(ball);
        }
        // Where clump follows clump, the livelier balls around them are part of the jam too.
        let least_hits = if self.scratch.standstill.jams > ALL_JOIN_AFTER { 0 } else { JOINS_CLUMP_AFTER };
        let mut next = 0;
        while let Some(&ball) = members.get(next) {
            next += 1;
            let Body { position, radius, .. } = self.balls.bodies[ball];
            let range = radius * (1.0 + CLUMP_GAP);
            self.budget.spent += self.grid.find(ball, Bounds::around(position, range), &mut found);
            found.sort_unstable();
            found.dedup();
            for [_, other] in found.drain(..) {
                let (other, body) = (other as usize, &self.balls.bodies[other as usize]);
                let may_join = body.futile_hits >= least_hits && self.balls.meet(ball, other);
                if may_join && self.path(other).at(time).position.distance(position) <= range + body.radius {
                    self.grid.remove(other);
                    self.advance(other, time);
                    self.release(other);
                    members.push(other);
                }
            }
        }
        members.sort_unstable();
        self.scratch.found = found;
    }

    /// Lists what the walls at the clump demand.
    fn list_walls(&mut self, members: &[usize], time: f64, constraints: &mut Vec<Constraint>) {
        for &ball in members {
            let first = constraints.len();
            self.list_constraints(ball, CLUMP_GAP, time, constraints);
            let Body { position, velocity, radius, .. } = self.balls.bodies[ball];
            for &Constraint { normal, gap, piece, .. } in &constraints[first..] {
                let piece = self.walls.pieces[piece];
                if let Some(track) = Track::under(&piece, position - normal * gap, radius, time) {
                    self.feel_wall_pull(ball, track.here().heap_pull(&piece, velocity));
                }
            }
        }
    }

    /// The velocity of the clump's centre of mass, relative to `holder`.
    fn mean_drift(&self, members: &[usize], holder: Drive, time: f64) -> DVec2 {
        let mut momentum = DVec2::ZERO;
        let mut mass = 0.0;
        for ball in members.iter().map(|&ball| self.balls.get(ball)) {
            momentum += (ball.velocity - holder.velocity_at(ball.position, time)) * ball.mass;
            mass += ball.mass;
        }
        momentum / mass
    }
}

/// Takes on the worst broken constraint, and the next, until none is broken. Those are moved to the front.
fn settle(wanted: DVec2, constraints: &mut [Constraint]) -> Option<DVec2> {
    let squeeze = constraints.iter().map(|constraint| constraint.speed).fold(0.0, f64::max);
    let fastest = wanted.length() + CLUMP_SQUEEZE * squeeze;
    let mut velocity = wanted;
    for binding in 0..MOST_CONSTRAINTS {
        let shortfall = |at: &usize| constraints[*at].shortfall(velocity);
        let worst = (binding..constraints.len()).max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let Some(worst) = worst.filter(|worst| shortfall(worst) > ROUNDING * wanted.length()) else { break };
        constraints.swap(binding, worst);
        velocity = nearest_allowed(wanted, &constraints[..=binding], fastest)?;
    }
    Some(velocity)
}
