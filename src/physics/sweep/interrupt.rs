//! The join between the sweep and the contact solver.
//!
//! The solver looks only at the balls that are *due*. A ball becomes due when it is added or edited, when the sweep
//! sees it land or overlap, and when its island's step ends. The solver runs at the start of a frame if any ball is
//! due, and again whenever one falls due within the frame. It changes the paths of those balls' islands, and of no
//! other balls.
//!
//! Two ideas let a ball belong to both:
//!
//! - Apart from undoing overlap, the solver does not move a ball. It gives the ball its *mean* velocity for the step,
//!   and the sweep moves it along that straight line. The ball gets its *true* velocity back at a hit, or when the step
//!   ends. `state/solved_motion.rs` keeps the difference.
//! - Two balls of a heap may close on each other at any speed below their *slop* without a hit. The solver deals with
//!   that in its next step. `state/constrained.rs`, in this folder, decides which hits are left to it.

use super::Sweep;
use crate::physics::solver::BallView;
use crate::physics::state::SolveTime;

impl Sweep<'_> {
    /// Seconds into the interval at which the solver is next due. It is infinite if that is not in this sweep.
    #[inline(always)]
    pub(super) fn next_solve(&self) -> f64 {
        if self.state.balls.next_due >= SolveTime::FRAME_END {
            return f64::INFINITY;
        }
        if let Some(time) = self.state.ahead.machines.call {
            return time;
        }
        let time = self.state.interval.time_of(self.state.balls.next_due.share()).max(0.0);
        if time <= self.state.interval.seconds { time } else { f64::INFINITY }
    }

    /// Shows the solver the balls as they are at `time`.
    #[inline(never)]
    pub(super) fn interrupt(&mut self, time: f64) {
        let now = self.state.balls.next_due;
        self.state.balls.last_solve = now;
        let is_called = self.state.ahead.machines.call.take().is_some();
        let lag = self.state.interval.frame_time(time) - now.share() * self.state.interval.period;
        self.state.balls.solve_lag = if is_called { lag } else { 0.0 };
        self.state.balls.make_linkages_due_together();
        *self.now = time;
        self.response.record.report.steps += 1;
        self.response.unpark(&mut self.state, time, now);
        self.solver.observed.clear();
        for ball in 0..self.state.balls.len() {
            let observed = BallView::new(self.state.balls, ball, &self.state.interval, now, || {
                let state = self.state.path(ball).at(time);
                (state.position, state.velocity + self.state.solved.lead(ball, self.state.interval.frame_time(time)))
            });
            self.solver.observed.push(observed);
        }
    }

    /// Brings the balls that the solver is about to take on up to the present.
    pub fn catch_up(&mut self) {
        let time = *self.now;
        for ball in self.solver.members().iter().map(|&ball| ball as usize) {
            self.planner.grid.remove(ball);
            self.state.move_on(ball, time);
            self.state.take_up_true_motion(ball);
            self.response.record.turn(self.state.balls, ball, self.state.interval.frame_share(time));
        }
    }

    /// Plans again for those balls, once the solver has given them new paths.
    pub fn resume(&mut self) {
        let time = *self.now;
        for &ball in self.solver.members() {
            self.planner.plan(&mut self.state, ball as usize, time);
            self.planner.plan_full_batch(&mut self.state, time);
        }
        self.planner.plan_pairs(&mut self.state, time);
        self.resume_joints(time);
        self.resume_linkages(time);
    }
}
