//! Jointed walls in the sweep.
//!
//! A joint's path changes at the end of each of its steps, at each hit on it, and when the contact solver moves it. Only
//! the balls near it are then planned again.

use super::Sweep;
use super::state::machines::Machine;
use crate::physics::geometry::Touch;
use crate::physics::model::Layers;
use crate::physics::state::{JointState, JointStep, Motion};
use crate::physics::tolerance::{DEAD_JAMMED_AFTER, JAMMED_AFTER};

/// The work of planning a joint's step, in the units of the budget.
const STEP_WORK: u64 = 20;

impl Sweep<'_> {
    /// Gives each joint a path, before any ball has been planned.
    pub(super) fn begin_joints(&mut self) {
        for joint in 0..self.state.walls.joints.len() {
            self.step_joint(joint, 0.0);
            self.state.walls.joints[joint].motion.unplanned_speed = None;
        }
        if !self.state.walls.joints.is_empty() {
            let balls = self.state.balls.bodies.iter().enumerate();
            self.state
                .ahead
                .machines
                .unlisted
                .extend(balls.filter(|(_, body)| !body.meets_balls()).map(|(ball, _)| ball));
        }
    }

    /// Gives a joint its next step if it needs one, and plans the balls that its last change of path affects.
    pub(super) fn look_at_joint(&mut self, joint: usize, time: f64) {
        self.step_joint(joint, time);
        let Some(speed) = self.state.walls.joints[joint].motion.unplanned_speed.take() else { return };
        let mut found = std::mem::take(&mut self.planner.found);
        let room = self.state.walls.room_of(joint, time, speed);
        self.state.budget.spent += self.planner.grid.find(0, Layers::ALL, room, &mut found);
        found.extend(self.state.ahead.machines.unlisted.iter().map(|&ball| [0, ball as u32]));
        found.sort_unstable();
        found.dedup();
        for &[_, ball] in &found {
            self.plan_for_joint(ball as usize, joint, time);
        }
        self.planner.plan_pairs(&mut self.state, time);
        found.clear();
        self.planner.found = found;
    }

    fn step_joint(&mut self, joint: usize, time: f64) {
        let interval = self.state.interval;
        let body = &mut self.state.walls.joints[joint];
        if let JointState::Asleep(ball) = body.motion.state {
            let index = self.state.balls.index_of(ball);
            if index.is_none_or(|index| self.state.balls.bodies[index].motion != Motion::Asleep) {
                body.motion.state = JointState::Free;
                body.motion.step = JointStep::instant(time, 0.0);
            }
        }
        if body.motion.state != JointState::Free {
            return;
        }
        let frame_end = interval.seconds + interval.later;
        let is_new = body.motion.step.end <= time && time < frame_end;
        if is_new {
            let (place, speed) = (body.place_at(time), body.speed_at(time));
            let (step, distance) =
                body.plan_step(place, speed, interval.settings.gravity, [time, frame_end], interval.period);
            self.state.walls.steer_joint(joint, step, distance / (step.end - time));
            self.state.budget.spent += STEP_WORK;
        }
        let end = self.state.walls.joints[joint].motion.step.end;
        if (is_new || time == 0.0) && end < interval.seconds {
            self.state.ahead.machines.add(end, Machine::Joint(joint));
        }
    }

    /// Only a ball that rolls on the joint is moved on. Any other keeps its path, so that no bit of it depends on which
    /// balls the broad phase has listed.
    fn plan_for_joint(&mut self, ball: usize, joint: usize, time: f64) {
        let support = self.state.walls.colliders.get(self.state.balls.details[ball].support.collider as usize);
        let is_on_it = support.is_some_and(|support| support.joint as usize == joint);
        if is_on_it && self.state.balls.bodies[ball].motion == Motion::Rolling {
            self.response.review(&mut self.state, ball, time);
        } else {
            self.state.forget_predictions(ball);
        }
        self.planner.grid.remove(ball);
        self.planner.plan(&mut self.state, ball, time);
        self.planner.plan_full_batch(&mut self.state, time);
    }

    /// Before a ball touches a collider of a joint: gives the joint its true speed, so that it gives way to the hit.
    ///
    /// A slow touch does not change a joint's path if the solver has allowed for both, or cannot be called.
    pub(super) fn meet_joint(&mut self, ball: usize, number: usize, Touch { t: time, normal, .. }: Touch) {
        let state = &mut self.state;
        let collider = state.walls.colliders[number];
        let Some(body) = state.walls.body_of(&collider).filter(|_| state.walls.solid(&collider).is_some()) else {
            return;
        };
        let arrival = state.path(ball).at(time);
        let closing = (collider.drive.velocity_at(arrival.position, time) - arrival.velocity).dot(normal);
        let is_slow = closing < state.timestep(ball, collider.fall_size(state.balls.bodies[ball].radius)).rest_speed();
        let is_stuck = state.balls.bodies[ball].futile_hits >= DEAD_JAMMED_AFTER;
        let is_jammed = state.balls.bodies[ball].futile_hits >= JAMMED_AFTER;
        let is_in_island = state.solved.island_of(ball).is_some() || state.balls.details[ball].pressed;
        let keeps_path = match body.motion.state {
            JointState::Stalled => true,
            JointState::Constrained(_) if is_in_island && is_slow && !is_stuck => true,
            _ => (is_slow || is_jammed) && !state.can_call_solver(time),
        };
        if !keeps_path {
            self.free_joint(collider.joint as usize, time);
        }
    }

    /// Gives a joint its true speed, and has the solver look again at the balls that it bears.
    pub(super) fn free_joint(&mut self, joint: usize, time: f64) {
        let state = &mut self.state;
        let body = &mut state.walls.joints[joint];
        let speed = body.speed_at(time);
        let borne = match std::mem::take(&mut body.motion.state) {
            JointState::Constrained(ball) => Some(ball),
            JointState::Asleep(ball) => state.balls.index_of(ball),
            JointState::Free | JointState::Stalled => None,
        };
        if let Some(ball) = borne {
            if state.balls.bodies[ball].motion == Motion::Asleep {
                state.balls.wake_islands(&mut [state.balls.details[ball].island]);
            }
            state.ask_for_solver_soon(ball, time);
        }
        state.walls.steer_joint(joint, JointStep::instant(time, speed), speed);
        state.ahead.machines.add(time, Machine::Joint(joint));
    }

    /// After a hit on a lone ball that leaned on a joint, the joint must not go on as if it still bore that ball.
    pub(super) fn unload_joint(&mut self, ball: usize, time: f64) {
        let detail = &self.state.balls.details[ball];
        let support = self.state.walls.colliders.get(detail.support.collider as usize);
        let body = support.and_then(|support| self.state.walls.body_of(support));
        if let Some(JointState::Constrained(borne)) = body.map(|body| body.motion.state)
            && !detail.pressed
            && detail.support.frame == self.state.balls.frames
        {
            self.state.ask_for_solver_soon(borne, time);
        }
    }

    /// Once the solver has run, looks at each joint that it has moved, let go or woken.
    pub(super) fn resume_joints(&mut self, time: f64) {
        for (joint, body) in self.state.walls.joints.iter().enumerate() {
            let needs_step = body.motion.step.end <= time && body.motion.state != JointState::Stalled;
            if needs_step || body.motion.unplanned_speed.is_some() {
                self.state.ahead.machines.add(time, Machine::Joint(joint));
            }
        }
    }
}
