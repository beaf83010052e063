//! Where rigid bodies give no answer: balls that hit each other without end, and get nowhere.
//!
//! They move off as one. That ends their hits at once and keeps them apart.

use super::Response;
use super::constraint::{Constraint, MOST_CONSTRAINTS, are_at_odds, list_constraints, nearest_allowed};
use crate::physics::geometry::Bounds;
use crate::physics::rolling::Track;
use crate::physics::state::{Body, Drive, Flags, SolveTime};
use crate::physics::sweep::plan::Planner;
use crate::physics::sweep::state::SweepState;
use crate::physics::tolerance::{ALL_JOIN_AFTER, CLUMP_GAP, JOINS_CLUMP_AFTER, ROUNDING, SQUASH};
use bevy::math::DVec2;

/// Times the speed of the wall that pushes it. Balls that would have to go faster as one would rather flow.
const CLUMP_SQUEEZE: f64 = 2.0;
/// Clumps that one sweep leaves to the contact solver. If they jam yet again, they are not going to flow.
const MOST_HANDOVERS: u32 = 8;

impl Response<'_> {
    /// Gives a jammed pair, and the other jammed balls that touch them, the one motion nearest to their
    /// mean that their walls allow.
    #[cold]
    pub fn clump(&mut self, state: &mut SweepState, planner: &mut Planner, pair: [usize; 2], time: f64) {
        let mut members = std::mem::take(&mut self.jams.members);
        let mut constraints = std::mem::take(&mut self.jams.constraints);
        self.gather(state, planner, pair, time, &mut members);
        list_walls(state, &members, time, &mut constraints);
        let is_pinched = are_at_odds(&constraints);
        let holder = constraints.first().filter(|_| !is_pinched).map_or_else(Drive::default, |first| first.drive);
        for constraint in &mut constraints {
            let position = state.balls.bodies[constraint.ball].position;
            constraint.speed -= holder.velocity_at(position, time).dot(constraint.normal);
        }
        let wanted = mean_drift(state, &members, holder, time);
        let drift = settle(wanted, &mut constraints);
        self.move_as_one(state, &members, holder, drift.unwrap_or(if is_pinched { wanted } else { DVec2::ZERO }), time);
        if is_pinched && drift.is_none() {
            self.leave_to_solver(state, &members, &constraints, time);
        }
        self.jams.hits_before_clump = members.len();
        let is_deadlocked = self.is_deadlocked(state, time);
        for ball in members.drain(..) {
            self.record.turn(state.balls, ball, state.interval.frame_share(time));
            if is_deadlocked {
                state.balls.bodies[ball].flags.insert(Flags::EMBEDDED);
            }
            planner.plan(state, ball, time);
            planner.plan_pairs(state, time);
        }
        constraints.clear();
        self.jams.members = members;
        self.jams.constraints = constraints;
    }

    fn move_as_one(&mut self, state: &mut SweepState, members: &[usize], holder: Drive, drift: DVec2, time: f64) {
        let is_lossy = members.iter().any(|&ball| {
            state.is_damped(ball) || state.interval.pair_material(state.balls, ball, members[0]).is_lossy()
        });
        let added_pull = members.iter().map(|&ball| state.balls.details[ball].added_pull).fold(0.0, f32::max);
        for &ball in members {
            state.add_pull(ball, added_pull.into());
            let timestep = state.timestep(ball, state.balls.bodies[ball].radius);
            // The contact solver loses energy, so it must not be handed an elastic stack.
            let is_elastic_stack = !is_lossy && timestep.fall_speed > 0.0 && holder.is_still();
            let body = &mut state.balls.bodies[ball];
            body.velocity = holder.velocity_at(body.position, time) + drift;
            body.slop = body.slop.max(timestep.rest_speed() as f32);
            state.balls.details[ball].pressed |= !is_elastic_stack;
            state.ask_for_solver(ball, timestep, time);
        }
        self.record.report.jams = self.record.report.jams.saturating_add(1);
    }

    /// Balls that cannot get away from a wall together may yet flow round each other. The contact solver finds out, at
    /// its first chance. A wall that is too fast to wait for that stalls.
    fn leave_to_solver(&mut self, state: &mut SweepState, members: &[usize], constraints: &[Constraint], time: f64) {
        let Some(pusher) = constraints.iter().max_by(|a, b| a.speed.total_cmp(&b.speed)) else { return };
        let radius = members.iter().map(|&ball| state.balls.bodies[ball].radius).fold(f64::INFINITY, f64::min);
        let due = SolveTime::before(state.interval.frame_share(time)).max(state.balls.last_solve).next();
        let slop = 2.0 * (pusher.speed + state.balls.bodies[pusher.ball].velocity.length());
        self.jams.handovers += 1;
        let is_too_fast = slop * SolveTime::FRAME_START.next().share() * state.interval.period > SQUASH * radius;
        if pusher.speed > 0.0 && (is_too_fast || self.jams.handovers > MOST_HANDOVERS) {
            return self.stall(state, pusher.wall, pusher.ball, time);
        }
        for &ball in members {
            // The solver takes only contacts that are slow beside what presses them.
            state.add_pull(ball, slop * slop / radius);
            state.balls.bodies[ball].slop = state.balls.bodies[ball].slop.max(slop as f32);
            state.balls.details[ball].pressed = true;
            state.balls.ask_for_solver(ball, due);
        }
    }

    /// Lists the clump's balls in order, moves them on to `time`, and takes them out of the grid.
    fn gather(
        &mut self,
        state: &mut SweepState,
        planner: &mut Planner,
        pair: [usize; 2],
        time: f64,
        members: &mut Vec<usize>,
    ) {
        let mut found = std::mem::take(&mut planner.found);
        for ball in pair {
            planner.grid.remove(ball);
            members.push(ball);
        }
        // Where clump follows clump, the livelier balls around them are part of the jam too.
        let least_hits = if self.jams.standstill.jams > ALL_JOIN_AFTER { 0 } else { JOINS_CLUMP_AFTER };
        let mut next = 0;
        while let Some(&ball) = members.get(next) {
            next += 1;
            let Body { position, radius, .. } = state.balls.bodies[ball];
            let range = radius * (1.0 + CLUMP_GAP);
            state.budget.spent +=
                planner.grid.find(ball, state.balls.details[ball].layers, Bounds::around(position, range), &mut found);
            found.sort_unstable();
            found.dedup();
            for [_, other] in found.drain(..) {
                let (other, body) = (other as usize, &state.balls.bodies[other as usize]);
                let may_join = body.futile_hits >= least_hits && state.balls.can_push(ball, other);
                if may_join && state.path(other).at(time).position.distance(position) <= range + body.radius {
                    planner.grid.remove(other);
                    state.move_on(other, time);
                    state.release(other);
                    members.push(other);
                }
            }
        }
        members.sort_unstable();
        planner.found = found;
    }
}

/// Lists what the walls at the clump demand.
fn list_walls(state: &mut SweepState, members: &[usize], time: f64, constraints: &mut Vec<Constraint>) {
    for &ball in members {
        let first = constraints.len();
        list_constraints(state, ball, CLUMP_GAP, time, constraints);
        let Body { position, velocity, radius, .. } = state.balls.bodies[ball];
        for &Constraint { normal, gap, collider, .. } in &constraints[first..] {
            let collider = state.walls.colliders[collider];
            if let Some(track) = Track::under(&collider, position - normal * gap, radius, time) {
                state.add_pull(ball, track.here().heap_pull(&collider, velocity));
            }
        }
    }
}

/// The velocity of the clump's centre of mass, relative to `holder`.
fn mean_drift(state: &SweepState, members: &[usize], holder: Drive, time: f64) -> DVec2 {
    let mut momentum = DVec2::ZERO;
    let mut mass = 0.0;
    for ball in members.iter().map(|&ball| state.balls.get(ball)) {
        momentum += (ball.velocity - holder.velocity_at(ball.position, time)) * ball.mass;
        mass += ball.mass;
    }
    momentum / mass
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
