//! Finding what touches or nearly does, and which of that is slow enough to rest.

mod observed;
mod pairs;
mod walls;

pub use observed::Observed;

use super::Solver;
use super::contact::Contacts;
use super::warm_start::Key;
use crate::physics::broad::{Discs, Found, Grid, RUN, Run, ones};
use crate::physics::settings::Method;
use bevy::math::DVec2;
use wide::f32x4;

/// Full cells that one ball looks through, so that a crowd on one spot costs little more than a heap.
/// They hold 192 balls. Fewer would lose contacts, since packed balls whose range misses the finest level share a cell.
const MOST_CELLS_DEEP: usize = 12;

#[derive(Clone, Default)]
pub struct Scratch {
    pub found: Found,
    run: Box<Run>,
    /// The near pairs of a run, in order.
    near: Vec<Key>,
}

impl Solver<'_> {
    /// Looks around each ball from `first` on, as far as the budget allows. Returns the next ball's number.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        first: usize,
        grid: &mut Grid,
        observed: &mut [Observed],
        contacts: &mut Contacts,
        scratch: &mut Scratch,
    ) -> usize {
        if first == 0 {
            contacts.clear();
            self.file_sleepers(grid, observed);
        }
        for start in (first..observed.len()).step_by(RUN) {
            if start > first && self.budget.is_spent() {
                return start;
            }
            self.look_around(start, grid, observed, contacts, scratch);
            self.budget.spent += scratch.found.len() as u64;
            pairs::list_near(observed, &mut scratch.found, &mut scratch.near);
            self.judge_pairs(observed, &scratch.near, contacts);
        }
        observed.len()
    }

    fn file_sleepers(&self, grid: &mut Grid, observed: &[Observed]) {
        grid.reset(&self.balls.bodies, 0.0, self.step.settings.method == Method::BruteForce);
        if self.balls.asleep == 0 {
            return;
        }
        for (index, ball) in observed.iter().enumerate().filter(|(_, ball)| ball.is_asleep && ball.radius > 0.0) {
            grid.insert(index, ball.bounds(), grid.level_for(2.0 * ball.range(), 0).0);
        }
    }

    /// Finds the walls around a run of balls, and enters those in the grid.
    #[inline(never)]
    fn look_around(
        &mut self,
        first: usize,
        grid: &mut Grid,
        observed: &mut [Observed],
        contacts: &mut Contacts,
        Scratch { found, run, .. }: &mut Scratch,
    ) {
        let end = observed.len().min(first + RUN);
        let mut discs = Discs::default();
        let mut awake = 0;
        for (at, ball) in observed[first..end].iter().enumerate() {
            discs.set(at, ball.position, ball.range());
            awake |= u64::from(ball.takes_part & !ball.is_asleep) << at;
        }
        let solid = run.begin_around(first, awake, &discs, |_| f32x4::ZERO);
        for at in ones(self.walls.any_near_run(run, awake)) {
            self.find_walls(first + at, &mut observed[first + at], &mut contacts.on_walls);
        }
        let unusual = solid & !run.place(solid, grid);
        for index in ones(unusual).map(|at| first + at) {
            let ball = &observed[index];
            let level = grid.level_for(2.0 * ball.range(), 0).0;
            self.budget.spent += 1 + grid.enter(index, ball.bounds(), level, MOST_CELLS_DEEP, found);
        }
        self.budget.spent += 2 * run.len() as u64;
        loop {
            grid.enter_run(run, found);
            let Some(crowded) = run.pop() else { break };
            self.budget.spent += 1 + grid.enter_at(crowded, MOST_CELLS_DEEP, found);
        }
    }

    /// The closing speed along `normal` below which a ball of this size comes to rest at a lossy contact, and its kick.
    #[inline]
    fn joining_speed(&self, ball: usize, size: f64, normal: DVec2) -> (f64, f64) {
        let timestep = self.step.timestep(self.step.pull(self.balls, ball), size);
        let gravity = self.step.field(self.balls, ball).forces.gravity;
        let pressing = gravity.dot(normal).abs() + f64::from(self.balls.details[ball].wall_pull);
        (timestep.landing_speed(pressing), timestep.kick)
    }
}
