//! Hits on balls that the contact solver moves: which of them the sweep must take, and which it leaves to the solver.

use super::SweepState;
use crate::physics::geometry::Nearest;
use bevy::math::DVec2;

/// Times its slop. A free ball that closes on a constrained one more slowly has as good as stopped.
const STOPPED_SLOPS: f64 = 0.01;

/// Two balls that touch, of which one at least is constrained.
pub struct Approach {
    depth: f64,
    /// How fast their paths close, and how fast the balls truly do.
    pub mean_closing: f64,
    pub true_closing: f64,
}

impl SweepState<'_> {
    /// Whether a ball's neighbours go on bearing it after a hit.
    #[inline]
    pub fn stays_in_heap(&self, ball: usize) -> bool {
        self.solved.island_of(ball).is_some() && self.balls.details[ball].pressed
    }

    /// Whether two balls that touch at `time` are for the solver to stop, and not a hit.
    #[inline(never)]
    pub fn is_left_to_solver(&self, a: usize, b: usize, time: f64) -> bool {
        if !self.stays_in_heap(a) && !self.stays_in_heap(b) {
            return false;
        }
        let (first, second) = (&self.balls.bodies[a], &self.balls.bodies[b]);
        let Approach { depth, mean_closing, true_closing } = self.approach(a, b, time);
        let slop = f64::from(first.slop.min(second.slop));
        let most_slop = f64::from(first.slop.max(second.slop));
        if true_closing <= slop.max(STOPPED_SLOPS * most_slop) && mean_closing <= most_slop {
            return true;
        }
        // Late in a step, they have no time to sink farther than their slop would take them in a whole one.
        let left = self.until_solved(a, time).max(self.until_solved(b, time));
        depth + mean_closing * left <= slop * self.timestep(a, first.radius.min(second.radius)).seconds
    }

    #[inline(always)]
    pub fn approach(&self, a: usize, b: usize, time: f64) -> Approach {
        let apart = self.path(a).at(time).seen_from(&self.path(b).at(time));
        let Nearest { normal, distance, .. } = Nearest::of_point(apart.position, DVec2::Y);
        let mean_closing = -apart.velocity.dot(normal);
        let depth = self.balls.bodies[a].radius + self.balls.bodies[b].radius - distance;
        Approach { depth, mean_closing, true_closing: mean_closing - self.lead_over(a, b, time).dot(normal) }
    }

    /// How much faster one ball truly moves beside another than their paths show.
    #[inline]
    pub fn lead_over(&self, a: usize, b: usize, time: f64) -> DVec2 {
        self.solved.lead_over(a, b, self.interval.frame_time(time))
    }
}
