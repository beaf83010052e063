//! Balls that are added in the middle of a sweep.

use super::Flight;
use super::event::Event;
use crate::physics::ball::Ball;
use crate::physics::balls::Motion;
use crate::physics::budget;
use crate::physics::geometry::Bounds;
use crate::physics::limits::MOST_BALLS;
use crate::physics::source::Parent;

/// More balls than this on a source are a crush, even if none leans on another.
const MOST_ON_A_SOURCE: usize = 6;

impl Flight<'_> {
    /// Seconds into the step at which a source's next ball is due. It is infinite if none is in this sweep.
    pub(super) fn next_birth(&self) -> f64 {
        let end = self.step.frame_share(self.step.seconds);
        let due = self.sources.next_due().filter(|&t| t < end);
        due.map_or(f64::INFINITY, |t| {
            ((t - self.step.frame_start) / self.step.settings.frame_rate).clamp(0.0, self.step.seconds)
        })
    }

    /// Adds that ball. `later` was taken from the queue too soon.
    #[cold]
    pub(super) fn emit(&mut self, time: f64, later: Option<Event>) {
        if let Some(event) = later {
            self.scratch.queue.push(event);
        }
        self.budget.spent += budget::HIT;
        let Some((ball, parent)) = self.sources.take() else { return };
        if !self.is_covered(&ball, time)
            && let Some(index) = self.add_ball(ball, parent, time)
        {
            self.plan(index, time);
            self.plan_pairs(time);
        }
    }

    /// Whether a heap lies where this ball would be. A source that ran on would burst a closed room.
    fn is_covered(&mut self, ball: &Ball, time: f64) -> bool {
        let mut found = std::mem::take(&mut self.scratch.found);
        self.budget.spent += self.grid.find(0, Bounds::around(ball.position, ball.radius), &mut found);
        found.sort_unstable();
        found.dedup();
        let mut covering = 0;
        let mut is_heap = false;
        for other in found.drain(..).map(|[_, other]| other as usize) {
            let (body, detail) = (&self.balls.bodies[other], &self.balls.details[other]);
            let overlaps = self.path(other).at(time).position.distance(ball.position) < ball.radius + body.radius;
            if overlaps && ball.radius > 0.0 && ball.layers.meet(detail.layers) {
                covering += 1;
                is_heap |= detail.pressed || body.motion == Motion::Asleep;
            }
        }
        self.scratch.found = found;
        is_heap || covering > MOST_ON_A_SOURCE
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
