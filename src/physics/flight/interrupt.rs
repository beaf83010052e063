//! The join between the sweep and the contact solver.
//!
//! The solver runs at the start of a frame, and again whenever an island's step ends within it. It then changes
//! the paths of that island's balls, and of no others.

use super::{Flight, FlightPhase};
use crate::physics::balls::Motion;
use crate::physics::solver::Observed;
use crate::physics::timestep::{Due, Timestep};

impl Flight<'_> {
    /// The solver's step for a ball of this size.
    #[inline]
    pub(super) fn timestep(&self, ball: usize, size: f64) -> Timestep {
        self.step.timestep_of(self.balls, ball, size)
    }

    /// Has the solver look at a ball when the step that it is in at `time` ends.
    #[inline]
    pub(super) fn ask_for_solver(&mut self, ball: usize, timestep: Timestep, time: f64) {
        let now = Due::before(self.step.frame_share(time)).max(self.balls.solved);
        self.balls.ask_for_solver(ball, timestep.end_after(now));
    }

    /// The seconds from `time` until then.
    pub(super) fn until_solved(&self, ball: usize, time: f64) -> f64 {
        self.step.time_of(self.balls.details[ball].due.min(Due::FRAME_END).share()) - time
    }

    /// Seconds into the step up to which a ball's path can last. The solver gives a held one a new path when it is due.
    #[inline(always)]
    pub(super) fn horizon(&self, ball: usize) -> f64 {
        let is_held = self.balls.next_due < Due::FRAME_END && self.holds.island_of(ball).is_some();
        if is_held { self.until_solved(ball, 0.0).min(self.step.seconds) } else { self.step.seconds }
    }

    /// Seconds into the step at which the solver is next due. It is infinite if that is not in this sweep.
    #[inline(always)]
    pub(super) fn next_solve(&self) -> f64 {
        if self.balls.next_due >= Due::FRAME_END {
            return f64::INFINITY;
        }
        let time = self.step.time_of(self.balls.next_due.share()).max(0.0);
        if time <= self.step.seconds { time } else { f64::INFINITY }
    }

    /// Shows the solver the balls as they are at `time`.
    #[inline(never)]
    pub(super) fn interrupt(&mut self, time: f64) {
        let now = self.balls.next_due;
        self.balls.solved = now;
        self.scratch.now = time;
        self.record.report.steps += 1;
        self.unpark(time, now);
        self.solver.observed.clear();
        for ball in 0..self.balls.len() {
            let observed = Observed::new(self.balls, ball, &self.step, now, || {
                let state = self.path(ball).at(time);
                (state.position, state.velocity + self.holds.lead(ball, self.step.frame_time(time)))
            });
            self.solver.observed.push(observed);
        }
    }

    /// Brings the balls that the solver is about to take on up to the present.
    pub fn catch_up(&mut self) {
        let time = self.scratch.now;
        for at in 0..self.solver.members().len() {
            let ball = self.solver.members()[at] as usize;
            self.grid.remove(ball);
            self.advance(ball, time);
            self.take_up_true_motion(ball);
            self.record.turn(self.balls, ball, self.step.frame_share(time));
        }
    }

    /// Plans again for those balls, from the one at `first` on, as far as the budget allows.
    pub(super) fn resume(&mut self, first: usize) -> FlightPhase {
        let time = self.scratch.now;
        for at in first..self.solver.members().len() {
            if at > first && self.budget.is_spent() {
                return FlightPhase::Resume(at);
            }
            self.plan(self.solver.members()[at] as usize, time);
            self.plan_full_batch(time);
        }
        self.plan_pairs(time);
        FlightPhase::Events
    }

    /// Whether anything but a hit's own material takes energy from a ball, so that its slow hits end in rest.
    #[inline]
    pub(super) fn is_damped(&self, ball: usize) -> bool {
        let lies_on_a_wall = matches!(self.balls.bodies[ball].motion, Motion::Riding | Motion::Asleep);
        let support = || {
            let piece = self.walls.pieces.get(self.balls.details[ball].support.piece as usize)?;
            Some(self.step.wall_material(self.balls, ball, self.walls.solid(piece)?))
        };
        self.step.is_damped(self.balls, ball) || lies_on_a_wall && support().is_some_and(|wall| wall.is_lossy())
    }
}
