//! Every ball's path through the sweep: where it is at any time, and how it is moved on to there.

pub mod constrained;
mod force_fields;
pub mod machines;
mod motion;

use super::queue::Queue;
use crate::physics::linkage::LinkSolver;
use crate::physics::model::{Ball, Budget};
use crate::physics::rolling::Roll;
use crate::physics::state::{Balls, Forces, Interval, Motion, SolveTime, SolvedMotions, Timestep, Walls, Zones};
use crate::physics::time_of_impact::path::Path;

/// What has been worked out ahead of the balls.
#[derive(Clone, Default)]
pub struct Predictions {
    pub queue: Queue,
    /// Each ball that has rolled in this interval, and its latest roll.
    rolls: Vec<(usize, Roll)>,
    /// For each ball, in an interval that `is_varied`.
    spans: Vec<force_fields::PlannedSpan>,
    pub machines: machines::Agenda,
    pub links: LinkSolver,
}

pub struct SweepState<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub zones: &'a Zones,
    pub solved: &'a mut SolvedMotions,
    pub ahead: &'a mut Predictions,
    pub interval: Interval,
    pub budget: &'a mut Budget,
}

impl SweepState<'_> {
    /// Forgets the last sweep's predictions.
    pub fn begin(&mut self) {
        self.ahead.queue.reset(self.interval.seconds, self.balls.len());
        self.ahead.rolls.clear();
        self.ahead.spans.clear();
        self.ahead.machines.clear();
        self.make_room_for_balls();
    }
    /// The ball's path since its last change of course. Starting there, and not at a leg's start,
    /// makes every prediction independent of how the path was cut into legs.
    #[inline(always)]
    pub fn path(&self, index: usize) -> Path<'_> {
        let body = &self.balls.bodies[index];
        let forces = match body.motion {
            Motion::Rolling => return Path::Rolling(self.roll(index)),
            Motion::Free => self.forces(index),
            Motion::Constrained | Motion::Parked | Motion::Asleep => Forces::NONE,
        };
        Path::flying(body, forces)
    }

    pub fn roll(&self, index: usize) -> &Roll {
        &self.ahead.rolls[self.balls.details[index].roll as usize].1
    }

    pub fn ball_at(&self, index: usize, time: f64) -> Ball {
        let state = self.path(index).at(time);
        Ball { position: state.position, velocity: state.velocity, ..self.balls.get(index) }
    }

    /// The solver's step for a ball of this size.
    #[inline]
    pub fn timestep(&self, ball: usize, size: f64) -> Timestep {
        self.interval.timestep_of(self.balls, ball, size)
    }

    /// Has the solver look at a ball when the step that it is in at `time` ends.
    #[inline]
    pub fn ask_for_solver(&mut self, ball: usize, timestep: Timestep, time: f64) {
        let now = SolveTime::before(self.interval.frame_share(time)).max(self.balls.last_solve);
        self.balls.ask_for_solver(ball, timestep.end_after(now));
    }

    /// The seconds from `time` until then.
    pub fn until_solved(&self, ball: usize, time: f64) -> f64 {
        self.interval.time_of(self.balls.details[ball].due.min(SolveTime::FRAME_END).share()) - time
    }

    /// Seconds into the interval up to which a ball's path can last. The solver gives a constrained one a new path when
    /// it is due.
    #[inline(always)]
    pub fn horizon(&self, ball: usize) -> f64 {
        let is_constrained = self.balls.next_due < SolveTime::FRAME_END && self.solved.island_of(ball).is_some();
        if is_constrained { self.until_solved(ball, 0.0).min(self.interval.seconds) } else { self.interval.seconds }
    }

    /// Whether anything but a hit's own material takes energy from a ball, so that its slow hits end in rest.
    #[inline]
    pub fn is_damped(&self, ball: usize) -> bool {
        let lies_on_a_wall = matches!(self.balls.bodies[ball].motion, Motion::Rolling | Motion::Asleep);
        let support = || {
            let collider = self.walls.colliders.get(self.balls.details[ball].support.collider as usize)?;
            Some(self.interval.wall_material(self.balls, ball, self.walls.solid(collider)?))
        };
        self.interval.is_damped(self.balls, ball) || lies_on_a_wall && support().is_some_and(|wall| wall.is_lossy())
    }

    /// Notes that a wall gives the ball this acceleration, which may call for shorter steps.
    pub fn add_pull(&mut self, index: usize, pull: f64) {
        let known = &mut self.balls.details[index].added_pull;
        *known = known.max(pull as f32);
    }
}

/// Puts a ball's item in place of its last one. `number` is where that is, if the ball has had one.
#[inline]
pub fn keep_latest<T>(items: &mut Vec<(usize, T)>, number: &mut u32, ball: usize, item: T) {
    match items.get_mut(*number as usize) {
        Some((owner, last)) if *owner == ball => *last = item,
        _ => {
            *number = items.len() as u32;
            items.push((ball, item));
        }
    }
}
