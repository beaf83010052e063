//! When each joint and linkage must next be looked at, and how the sweep calls the contact solver for one.

use super::SweepState;
use crate::physics::state::{Flags, SolveTime};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Times that the solver may be called at once within its shortest step. After these, balls wait for that step to end.
const MOST_CALLS: u8 = 6;

/// Something that moves in steps of its own, with its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Machine {
    Linkage(usize),
    Joint(usize),
}

#[derive(Clone, Default)]
pub struct Agenda {
    /// The bits of a time sort as the time does. An entry may be out of date, so each machine checks whether it is due.
    due: BinaryHeap<Reverse<(u64, Machine)>>,
    /// The instant at which the solver has been called, if it has yet to run.
    pub call: Option<f64>,
    /// The shortest step in which it was last called, and how many times.
    calls: (SolveTime, u8),
    /// The balls that the broad phase does not hold, since they meet no other ball.
    pub unlisted: Vec<usize>,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.due.clear();
        self.call = None;
        self.calls = (SolveTime::NEVER, 0);
        self.unlisted.clear();
    }

    pub fn add(&mut self, time: f64, machine: Machine) {
        self.due.push(Reverse(((time + 0.0).to_bits(), machine)));
    }

    pub fn next_time(&self) -> f64 {
        self.due.peek().map_or(f64::INFINITY, |&Reverse((time, _))| f64::from_bits(time))
    }

    pub fn pop(&mut self) -> Option<Machine> {
        self.due.pop().map(|Reverse((_, machine))| machine)
    }
}

impl SweepState<'_> {
    pub fn has_machines(&self) -> bool {
        !self.walls.joints.is_empty() || !self.balls.links.is_empty()
    }

    /// The solver's shortest step that `time` lies in. The start of the frame is no time for a sweep to call it.
    fn present_solve_time(&self, time: f64) -> SolveTime {
        SolveTime::before(self.interval.frame_share(time)).max(self.balls.last_solve).max(SolveTime::FRAME_START.next())
    }

    pub fn can_call_solver(&self, time: f64) -> bool {
        let now = self.present_solve_time(time);
        now.next() < SolveTime::FRAME_END && self.ahead.machines.calls != (now, MOST_CALLS)
    }

    /// Has the solver take a ball on, with whatever it touches. That is at once if it can be, and else very soon.
    pub fn hand_over(&mut self, ball: usize, time: f64) {
        self.balls.bodies[ball].flags.insert(Flags::HANDED_OVER);
        self.balls.details[ball].constrained = true;
        if !self.can_call_solver(time) {
            return self.ask_for_solver_soon(ball, time);
        }
        let now = self.present_solve_time(time);
        self.balls.ask_for_solver(ball, now);
        let Agenda { call, calls, .. } = &mut self.ahead.machines;
        if call.replace(time).is_none() {
            *calls = (now, if calls.0 == now { calls.1 + 1 } else { 1 });
        }
    }

    /// Has the solver look at a ball when the shortest step that `time` lies in ends.
    pub fn ask_for_solver_soon(&mut self, ball: usize, time: f64) {
        self.balls.ask_for_solver(ball, self.present_solve_time(time).next());
    }
}
