//! Balls that are added in the middle of a sweep.

use super::Flight;
use crate::physics::ball::Ball;
use crate::physics::budget;
use crate::physics::geometry::Bounds;
use crate::physics::limits::MOST_BALLS;
use crate::physics::source::{Parent, time_to_make_room};
use bevy::math::DVec2;

impl Flight<'_> {
    /// Seconds into the step at which a source's next ball is due. It is infinite if none is in this sweep.
    pub(super) fn next_birth(&self) -> f64 {
        let end = self.step.frame_share(self.step.seconds);
        let due = self.sources.next_due().filter(|&t| t < end);
        due.map_or(f64::INFINITY, |t| self.step.time_of(t).clamp(0.0, self.step.seconds))
    }

    /// Adds that ball, or has it wait for room.
    #[cold]
    pub(super) fn emit(&mut self, time: f64) {
        self.budget.spent += budget::HIT;
        let Some(ball) = self.sources.next_ball() else { return };
        let moved_out = self.out_of_walls(ball, time);
        let wait = self.wait_for_room(&ball, time).or_else(|| self.wait_for_room(&moved_out?, time));
        if let Some(wait) = wait {
            return self.sources.postpone(wait);
        }
        if let Some(index) = self.sources.take().and_then(|parent| self.add_ball(ball, parent, time)) {
            self.plan(index, time);
            self.plan_pairs(time);
        }
    }

    /// A new ball as it will be once it has been moved out of the walls that it starts in, if there are any.
    fn out_of_walls(&self, ball: Ball, time: f64) -> Option<Ball> {
        let mut shift = DVec2::ZERO;
        self.walls.around(ball.position, ball.radius, time, |_, piece, near| {
            let depth = piece.reach(ball.radius) - near.distance - shift.dot(near.normal);
            if depth > 0.0 && piece.layers.meet(ball.layers) {
                shift += near.normal * depth;
            }
        });
        (shift != DVec2::ZERO).then(|| Ball { position: ball.position + shift, ..ball })
    }

    /// About how many seconds a new ball must wait, if any is in its way.
    fn wait_for_room(&mut self, ball: &Ball, time: f64) -> Option<f64> {
        let mut found = std::mem::take(&mut self.scratch.found);
        self.budget.spent += self.grid.find(0, Bounds::around(ball.position, ball.radius), &mut found);
        let waits =
            found.drain(..).filter_map(|[_, other]| time_to_make_room(ball, &self.ball_at(other as usize, time)));
        let wait = waits.reduce(f64::max);
        self.scratch.found = found;
        wait
    }

    /// Returns its number, unless the world is full. It has yet to be planned.
    pub(super) fn add_ball(&mut self, ball: Ball, parent: Parent, time: f64) -> Option<usize> {
        if self.balls.len() >= MOST_BALLS {
            return None;
        }
        let index = self.balls.add(ball);
        self.balls.bodies[index].clock = time;
        self.grid.add_slot();
        self.make_room_for_balls();
        let birth = self.record.note_birth(self.balls, parent, self.step.frame_share(time));
        self.referee.welcome(&birth);
        Some(index)
    }
}
