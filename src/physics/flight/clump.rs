//! Where rigid bodies give no answer: balls that hit each other without end, and get nowhere.
//!
//! They move off as one. That ends their hits at once and keeps them apart.

use super::Flight;
use super::constraint::{Constraint, MOST_CONSTRAINTS, nearest_allowed};
use crate::physics::balls::Body;
use crate::physics::geometry::Bounds;
use crate::physics::piece::Drive;
use crate::physics::ride::Track;
use crate::physics::tolerance::{ALL_JOIN_AFTER, CLUMP_GAP, CRUSHED_AFTER, JOINS_CLUMP_AFTER, ROUNDING, SQUEEZE_CAP};
use bevy::math::DVec2;

impl Flight<'_> {
    /// Gives a jammed pair, and the stalled balls that touch them, the one motion nearest to their
    /// mean that their walls allow.
    #[cold]
    pub(super) fn clump(&mut self, pair: [usize; 2], time: f64) {
        let mut members = std::mem::take(&mut self.scratch.members);
        let mut constraints = std::mem::take(&mut self.scratch.constraints);
        self.gather(pair, time, &mut members);
        self.list_walls(&members, time, &mut constraints);
        let holder = self.see_from_strongest(&mut constraints, time);
        let wanted = self.mean_drift(&members, holder, time);
        // Balls that cannot get out together may yet do so one by one.
        let have_tried = pair.iter().all(|&ball| self.balls.bodies[ball].stalls >= CRUSHED_AFTER);
        let is_hopeless = have_tried || self.scratch.standstill.jams >= usize::from(CRUSHED_AFTER);
        let drift = if is_hopeless {
            Some(self.force_drift(wanted, &mut constraints, holder, time))
        } else {
            settle(wanted, &mut constraints).ok()
        };
        if let Some(drift) = drift {
            self.move_as_one(&members, holder, drift, time);
        }
        self.scratch.hits_before_clump = members.len();
        self.scratch.standstill.note(time, self.step.period);
        for ball in members.drain(..) {
            self.record.turn(ball, self.step.frame_share(time), self.balls.bodies[ball].position);
            self.break_deadlock(ball, time);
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

    /// Lists the clump's balls in order, moves them on to `time`, and takes them out of the grid.
    fn gather(&mut self, pair: [usize; 2], time: f64, members: &mut Vec<usize>) {
        let mut found = std::mem::take(&mut self.scratch.found);
        for ball in pair {
            self.grid.remove(ball);
            members.push(ball);
        }
        // Where clump follows clump, the livelier balls around them are part of the jam too.
        let least_stalls = if self.scratch.standstill.jams > ALL_JOIN_AFTER { 0 } else { JOINS_CLUMP_AFTER };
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
                let may_join = body.stalls >= least_stalls && self.balls.meet(ball, other);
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
            let Body { position, velocity, radius, .. } = self.balls.bodies[ball];
            let mut pull = 0.0_f64;
            self.walls.around(position, radius * (1.0 + CLUMP_GAP), time, |number, piece, near| {
                self.budget.spent += 2;
                let gap = near.distance - piece.reach(radius);
                if gap > CLUMP_GAP * radius || !self.balls.meets(ball, piece) {
                    return;
                }
                let speed = piece.drive.velocity_at(position, time).dot(near.normal);
                constraints.push(Constraint {
                    ball,
                    normal: near.normal,
                    speed,
                    gap,
                    wall: piece.wall as usize,
                    piece: number,
                });
                if let Some(track) = Track::under(piece, position - near.normal * gap, radius, time) {
                    pull = pull.max(track.here().heap_pull(piece, velocity));
                }
            });
            self.feel_wall_pull(ball, pull);
        }
        constraints.sort_unstable_by_key(|constraint| (constraint.ball, constraint.piece));
        constraints.dedup_by_key(|constraint| (constraint.ball, constraint.piece));
    }

    /// Returns the motion of the strongest wall, and makes the constraints relative to that.
    fn see_from_strongest(&self, constraints: &mut [Constraint], time: f64) -> Drive {
        let strongest = constraints.iter().max_by_key(|constraint| self.strength(constraint, time));
        let holder = strongest.map_or_else(Drive::default, |strongest| self.walls.pieces[strongest.piece].drive);
        for constraint in constraints {
            let position = self.balls.bodies[constraint.ball].position;
            constraint.speed -= holder.velocity_at(position, time).dot(constraint.normal);
        }
        holder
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

    /// The drift nearest to `wanted` that the walls allow. While they allow none it is a crush, and
    /// the weakest passes over.
    fn force_drift(&mut self, wanted: DVec2, constraints: &mut Vec<Constraint>, holder: Drive, time: f64) -> DVec2 {
        loop {
            let binding = match settle(wanted, constraints) {
                Ok(drift) => return drift,
                Err(binding) => &constraints[..binding],
            };
            let at_odds = binding.iter().filter(|constraint| self.walls.pieces[constraint.piece].drive.differs(holder));
            let Some(&Constraint { wall, .. }) = at_odds.min_by_key(|constraint| self.strength(constraint, time))
            else {
                return DVec2::ZERO;
            };
            for constraint in constraints.extract_if(.., |constraint| constraint.wall == wall) {
                if self.balls.meets(constraint.ball, &self.walls.pieces[constraint.piece]) {
                    self.pass_over(constraint.ball, wall);
                }
            }
        }
    }
}

/// Takes on the worst broken constraint, and the next, until none is broken. Those are moved to the
/// front. If they allow nothing, the error is how many they are.
fn settle(wanted: DVec2, constraints: &mut [Constraint]) -> Result<DVec2, usize> {
    let squeeze = constraints.iter().map(|constraint| constraint.speed).fold(0.0, f64::max);
    let fastest = wanted.length() + SQUEEZE_CAP * squeeze;
    let mut velocity = wanted;
    for binding in 0..MOST_CONSTRAINTS {
        let shortfall = |at: &usize| constraints[*at].shortfall(velocity);
        let worst = (binding..constraints.len()).max_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let Some(worst) = worst.filter(|worst| shortfall(worst) > ROUNDING * wanted.length()) else { break };
        constraints.swap(binding, worst);
        velocity = nearest_allowed(wanted, &constraints[..=binding], fastest).ok_or(binding + 1)?;
    }
    Ok(velocity)
}
