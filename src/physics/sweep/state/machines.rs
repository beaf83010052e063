//! When each joint and linkage must next be looked at, and how the sweep calls the contact solver for one.

use super::SweepState;
use crate::physics::state::{Flags, SolveTime};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Times that the solver may be called at once within one slot of time. After these, balls wait for that slot to end.
const MOST_CALLS: u8 = 6;
/// A slot is at first the solver's shortest step. It doubles each time that machines have asked for this many more runs
/// of the solver in the sweep, so that a machine which the solver cannot satisfy does not ask for thousands.
const RUNS_A_DOUBLING: u32 = 8;
/// The longest slot is then a 32nd of a frame.
const MOST_DOUBLINGS: u32 = 7;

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
    /// The end of the slot in which it was last called, and how many times that was.
    calls: (SolveTime, u8),
    /// The runs of the solver that machines have asked for.
    runs: u32,
    /// The balls that the broad phase does not hold, since they meet no other ball.
    pub unlisted: Vec<usize>,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.due.clear();
        self.call = None;
        self.calls = (SolveTime::FRAME_START, 0);
        self.runs = 0;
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

    /// Whether the solver is moving a ball together with a joint that it lies on, or with its links.
    pub fn is_on_machine(&self, ball: usize) -> bool {
        let support = self.balls.details[ball].support;
        let is_on_joint = support.frame == self.balls.frames
            && self.walls.colliders.get(support.collider as usize).is_some_and(|collider| collider.is_jointed());
        (is_on_joint || self.balls.bodies[ball].is_linked()) && self.solved.island_of(ball).is_some()
    }

    /// The solver's shortest step that `time` lies in. The start of the frame is no time for a sweep to call it.
    fn present_solve_time(&self, time: f64) -> SolveTime {
        SolveTime::before(self.interval.frame_share(time)).max(self.balls.last_solve).max(SolveTime::FRAME_START.next())
    }

    /// The end of the slot that `time` lies in.
    fn slot_end(&self, time: f64) -> SolveTime {
        let doublings = (self.ahead.machines.runs / RUNS_A_DOUBLING).min(MOST_DOUBLINGS);
        self.present_solve_time(time).next_multiple_of(1 << doublings)
    }

    pub fn can_call_solver(&self, time: f64) -> bool {
        let now = self.present_solve_time(time);
        let (slot_end, calls) = self.ahead.machines.calls;
        let has_used_its_calls = now < slot_end && calls == MOST_CALLS;
        now.next() < SolveTime::FRAME_END && !has_used_its_calls
    }

    /// Has the solver take a ball on, with whatever it touches. That is at once if it can be, and else very soon.
    pub fn hand_over(&mut self, ball: usize, time: f64) {
        self.balls.bodies[ball].flags.insert(Flags::HANDED_OVER);
        self.balls.details[ball].constrained = true;
        if !self.can_call_solver(time) {
            return self.ask_for_solver_soon(ball, time);
        }
        let (now, slot_end) = (self.present_solve_time(time), self.slot_end(time));
        self.ask_for_run(ball, now);
        let Agenda { call, calls, .. } = &mut self.ahead.machines;
        if call.replace(time).is_none() {
            *calls = if now < calls.0 { (calls.0, calls.1 + 1) } else { (slot_end, 1) };
        }
    }

    /// Has the solver look at a ball when the slot that `time` lies in ends.
    pub fn ask_for_solver_soon(&mut self, ball: usize, time: f64) {
        self.ask_for_run(ball, self.slot_end(time));
    }

    fn ask_for_run(&mut self, ball: usize, when: SolveTime) {
        self.ahead.machines.runs += u32::from(when < self.balls.next_due);
        self.balls.ask_for_solver(ball, when);
    }
}
