//! Finding what touches or nearly does, and which of that is slow enough to rest.

mod approach;
mod neighbours;
mod observed;
mod pairs;
mod walls;

pub use observed::BallView;

use super::Solver;
use super::contact::Contacts;
use crate::physics::broad_phase::{BATCH_SIZE, Batch, Discs, ones};
use crate::physics::state::grid_sizing;
use approach::Approaches;
use bevy::math::DVec2;
use neighbours::Neighbours;

#[derive(Clone, Default)]
pub struct Scratch {
    neighbours: Neighbours,
    batch: Box<Batch>,
    /// For each four of a batch's near pairs.
    approaches: Vec<Approaches>,
}

impl Solver<'_> {
    /// Looks around each ball from `first` on, as far as the budget allows. Returns the next ball's number.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        first: usize,
        observed: &mut [BallView],
        contacts: &mut Contacts,
        Scratch { neighbours, batch, approaches }: &mut Scratch,
    ) -> usize {
        if first == 0 {
            contacts.clear();
            neighbours.begin(observed, self.interval.is_exhaustive(), || grid_sizing(&self.balls.bodies, 0.0));
        }
        for start in (first..observed.len()).step_by(BATCH_SIZE) {
            if start > first && self.budget.is_spent() {
                return start;
            }
            let awake = self.look_for_walls(start, batch, neighbours.origin(), observed, contacts);
            let near = neighbours.of_batch(observed, start, batch, awake, &mut self.budget.spent);
            pairs::measure(observed, near, approaches);
            self.judge_pairs(observed, near, approaches, contacts);
        }
        neighbours.end();
        observed.len()
    }

    /// Finds the walls around the batch of balls that begins with `first`. Returns those that are awake and not points.
    #[inline(never)]
    fn look_for_walls(
        &mut self,
        first: usize,
        batch: &mut Batch,
        origin: DVec2,
        observed: &mut [BallView],
        contacts: &mut Contacts,
    ) -> u64 {
        let end = observed.len().min(first + BATCH_SIZE);
        let mut discs = Discs::default();
        let mut awake = 0;
        for (at, ball) in observed[first..end].iter().enumerate() {
            discs.set(at, ball.position - origin, ball.listed_range());
            awake |= u64::from(ball.takes_part & !ball.is_asleep) << at;
        }
        let solid = batch.begin_around(first, awake, &discs);
        for at in ones(self.walls.any_near_batch(batch, origin, awake)) {
            self.find_walls(first + at, &mut observed[first + at], &mut contacts.on_walls);
        }
        solid
    }

    /// The closing speed along `normal` below which a ball of this size comes to rest at a lossy contact, and its fall
    /// speed.
    #[inline]
    fn joining_speed(&self, ball: usize, size: f64, normal: DVec2) -> (f64, f64) {
        let timestep = self.interval.timestep_of(self.balls, ball, size);
        let gravity = self.interval.field(self.balls, ball).forces.gravity;
        let pressing = gravity.dot(normal).abs() + f64::from(self.balls.details[ball].added_pull);
        (timestep.landing_speed(pressing), timestep.fall_speed)
    }
}
