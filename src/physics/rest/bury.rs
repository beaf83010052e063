//! Balls that are still inside others after they have been moved apart, as in a crowd on one spot.
//!
//! Their hits would mean nothing and have no end. Such a ball is *buried*: for this step it meets
//! only walls, and the ball that it is in stands for both.

use super::{RestPhase, RestScratch, Resting};
use crate::physics::balls::Body;
use crate::physics::broad::Grid;
use crate::physics::geometry::Bounds;

impl Resting<'_> {
    /// Looks at each ball from `first` on, as far as the budget allows.
    #[cold]
    pub(super) fn bury(
        &mut self,
        first: usize,
        grid: &mut Grid,
        RestScratch { found, .. }: &mut RestScratch,
    ) -> RestPhase {
        if first == 0 {
            grid.reset(&self.balls.bodies, 0.0, false);
        }
        for index in first..self.balls.len() {
            if index > first && self.budget.is_spent() {
                return RestPhase::Bury(index);
            }
            let Body { position, radius, .. } = self.balls.bodies[index];
            if radius == 0.0 {
                continue;
            }
            self.budget.spent += grid.find(index, Bounds::around(position, 0.0), found) + found.len() as u64;
            let is_buried = found.drain(..).any(|[_, other]| {
                let body = &self.balls.bodies[other as usize];
                let is_inside = position.distance(body.position) < body.radius && radius < 2.0 * body.radius;
                is_inside && self.balls.meet(index, other as usize)
            });
            self.balls.bodies[index].buried = is_buried;
            if !is_buried {
                grid.insert(index, Bounds::around(position, radius), grid.level_for(2.0 * radius, 0).0);
            }
        }
        RestPhase::WarmStart
    }
}
