//! Linked balls in the sweep. A linkage begins a new step when its last one ends, and when any of its balls is hit.

use super::Sweep;
use super::state::machines::Machine;
use crate::physics::model::Obstacle;
use crate::physics::state::{Flags, LinkageState, Motion};
use crate::physics::tolerance::MOST_STRETCH;
use bevy::math::DVec2;

/// Hits without progress after which a linked ball is taken to be held between its links and something else.
const HELD_AFTER: u16 = 16;
/// The work of a step for each ball, beyond that of the links' equations.
const BALL_WORK: u64 = 4;

impl Sweep<'_> {
    /// Gives each linkage its first step, before any ball has been planned.
    pub(super) fn begin_linkages(&mut self) {
        for number in 0..self.state.balls.links.linkages.len() {
            if self.state.balls.is_linkage_asleep(number) {
                continue;
            }
            self.state.ahead.links.load_present(self.state.balls, number);
            self.state.ahead.links.find_leverage(self.state.balls);
            if self.state.balls.links.linkages[number].state != LinkageState::Constrained {
                self.step_linkage(number, 0.0, true);
                self.let_linkage_sleep(number);
            }
        }
    }

    /// Gives a linkage its next step if it needs one, and plans its balls again.
    pub(super) fn look_at_linkage(&mut self, number: usize, time: f64) {
        let is_disturbed = match self.state.balls.links.linkages[number].state {
            LinkageState::Unplanned => true,
            LinkageState::Flying(end) if end <= time => false,
            _ => return,
        };
        let balls = self.state.balls.links.linkages[number].balls.clone();
        for &ball in &balls {
            self.planner.grid.remove(ball);
            if self.state.balls.bodies[ball].motion != Motion::Parked {
                self.state.move_on(ball, time);
                self.response.record.turn(self.state.balls, ball, self.state.interval.frame_share(time));
            }
        }
        self.step_linkage(number, time, is_disturbed);
        if is_disturbed {
            self.correct_last_hit(time);
        }
        for &ball in &balls {
            self.planner.plan(&mut self.state, ball, time);
            self.planner.plan_full_batch(&mut self.state, time);
        }
        self.planner.plan_pairs(&mut self.state, time);
    }

    /// Its balls must have been moved on to `time`.
    fn step_linkage(&mut self, number: usize, time: f64, is_disturbed: bool) {
        let state = &mut self.state;
        let count = state.balls.links.linkages[number].balls.len();
        let (mut leaning, mut is_parked) = (None, false);
        for place in 0..count {
            let ball = state.balls.links.linkages[number].balls[place];
            let body = &state.balls.bodies[ball];
            let is_held = body.flags.contains(Flags::HANDED_OVER) || body.futile_hits >= HELD_AFTER;
            let is_borne = matches!(body.motion, Motion::Rolling | Motion::Parked);
            if is_held || is_borne || state.interval.field(state.balls, ball).braking > 0.0 {
                leaning = Some(ball);
            }
            is_parked |= body.motion == Motion::Parked;
            state.balls.disturb(ball);
            state.release(ball);
        }
        let solver = &mut state.ahead.links;
        solver.load_present(state.balls, number);
        if !is_parked {
            solver.settle(state.balls, &state.interval, time, is_disturbed);
        }
        let next = if let Some(leaning) = leaning {
            for place in 0..count {
                state.balls.links.set_pull(state.balls.links.linkages[number].balls[place], DVec2::ZERO);
            }
            state.hand_over(leaning, time);
            LinkageState::Waiting
        } else if time < state.interval.seconds {
            let end = solver.plan_step(state.balls, &state.interval, time);
            if end < state.interval.seconds {
                state.ahead.machines.add(end, Machine::Linkage(number));
            }
            LinkageState::Flying(end)
        } else {
            LinkageState::Flying(f64::INFINITY)
        };
        state.balls.links.linkages[number].state = next;
        state.budget.spent += BALL_WORK * count as u64 + std::mem::take(&mut state.ahead.links.system.work);
    }

    /// Puts a linkage to sleep if it hangs still. Its step must just have been planned.
    fn let_linkage_sleep(&mut self, number: usize) {
        let balls = &mut *self.state.balls;
        let is_flying = matches!(balls.links.linkages[number].state, LinkageState::Flying(_));
        if !is_flying || !self.state.ahead.links.is_still(balls, &self.state.interval) {
            return;
        }
        let island = balls.id(balls.links.linkages[number].balls[0]);
        for place in 0..balls.links.linkages[number].balls.len() {
            balls.put_to_sleep(balls.links.linkages[number].balls[place], island);
        }
        balls.links.linkages[number].state = LinkageState::Flying(f64::INFINITY);
    }

    /// A hit gives its whole impulse to its own ball, and the rods then pass that on. It must report the result.
    fn correct_last_hit(&mut self, time: f64) {
        let (balls, t) = (&*self.state.balls, self.state.interval.frame_share(time));
        let Some(hit) = self.response.record.hits.last_mut().filter(|hit| hit.t == t && !hit.passed) else { return };
        let velocity = |id| {
            let body = &balls.bodies[balls.index_of(id)?];
            (body.is_linked() && body.clock == time).then_some(body.velocity)
        };
        hit.after = velocity(hit.ball).unwrap_or(hit.after);
        if let Obstacle::Ball(other) = hit.obstacle {
            hit.other_after = velocity(other).unwrap_or(hit.other_after);
        }
    }

    /// After a hit on a linked ball, which had this velocity before.
    pub(super) fn disturb_linkage(&mut self, ball: usize, before: DVec2, time: f64) {
        let (number, _) = self.state.balls.links.place_of(ball);
        let linkage = &mut self.state.balls.links.linkages[number];
        let is_borne = matches!(self.state.balls.bodies[ball].motion, Motion::Constrained | Motion::Parked);
        if linkage.state == LinkageState::Waiting {
            return;
        }
        if linkage.state != LinkageState::Constrained || !is_borne {
            linkage.state = LinkageState::Unplanned;
            return self.state.ahead.machines.add(time, Machine::Linkage(number));
        }
        // The solver still moves it, and must look again before the change has stretched a link by much.
        let shortest = linkage.links.iter().map(|link| link.length_at(0.0)).fold(f64::INFINITY, f64::min);
        let seconds = MOST_STRETCH / 4.0 * shortest / before.distance(self.state.balls.bodies[ball].velocity);
        if time + seconds < self.state.interval.seconds {
            self.state.ask_for_solver_soon(ball, time + seconds);
        }
    }

    /// Once the solver has run, looks at each linkage that it has let go.
    pub(super) fn resume_linkages(&mut self, time: f64) {
        for (number, linkage) in self.state.balls.links.linkages.iter().enumerate() {
            if linkage.state == LinkageState::Unplanned && !self.state.balls.is_linkage_asleep(number) {
                self.state.ahead.machines.add(time, Machine::Linkage(number));
            }
        }
    }
}
