//! Balls that are added in the middle of a sweep.

use super::Sweep;
use super::state::SweepState;
use crate::physics::model::{Ball, budget};
use bevy::math::DVec2;

impl Sweep<'_> {
    /// Seconds into the interval at which a source's next ball is due. It is infinite if none is in this sweep.
    pub(super) fn next_birth(&self) -> f64 {
        let end = self.state.interval.frame_share(self.state.interval.seconds);
        let due = self.sources.next_due().filter(|&t| t < end);
        due.map_or(f64::INFINITY, |t| self.state.interval.time_of(t).clamp(0.0, self.state.interval.seconds))
    }

    /// Adds that ball, or has it wait for room.
    #[cold]
    pub(super) fn emit(&mut self, time: f64) {
        self.state.budget.spent += budget::HIT;
        let Some(ball) = self.sources.next_ball() else { return };
        let moved_out = out_of_walls(&self.state, ball, time);
        let wait = self
            .planner
            .wait_for_room(&mut self.state, &ball, time)
            .or_else(|| self.planner.wait_for_room(&mut self.state, &moved_out?, time));
        if let Some(wait) = wait {
            return self.sources.postpone(wait);
        }
        if let Some(index) =
            self.sources.take().and_then(|parent| self.response.add_ball(&mut self.state, ball, parent, time))
        {
            self.planner.admit(&mut self.state, index, time);
            self.planner.plan_pairs(&mut self.state, time);
        }
    }
}

/// A new ball as it will be once it has been moved out of the walls that it starts in, if there are any.
fn out_of_walls(state: &SweepState, ball: Ball, time: f64) -> Option<Ball> {
    let mut shift = DVec2::ZERO;
    state.walls.around(ball.position, ball.radius, time, |_, collider, near| {
        let depth = collider.reach(ball.radius) - near.distance - shift.dot(near.normal);
        if depth > 0.0 && collider.layers.meet(ball.layers) {
            shift += near.normal * depth;
        }
    });
    (shift != DVec2::ZERO).then(|| Ball { position: ball.position + shift, ..ball })
}
