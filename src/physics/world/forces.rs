//! The forces that resting contacts bear.

use super::World;
use crate::physics::model::{BallId, Obstacle, WallId};
use crate::physics::rolling::Track;
use crate::physics::state::{Collider, Motion};
use crate::physics::tolerance::PARTED;

impl World {
    /// The force with which a ball and an obstacle press on each other at the end of the last frame, along their
    /// normal. It is in units of mass times acceleration, so a ball that lies on a level floor presses on it with its
    /// weight.
    ///
    /// It is 0 if they do not rest on each other, and while a frame is running. A [`Hit`](crate::physics::Hit) has an
    /// impulse instead.
    pub fn contact_force(&self, ball: impl Into<BallId>, obstacle: Obstacle) -> f64 {
        let Some(index) = self.index_of(ball).filter(|_| !self.is_mid_frame()) else { return 0.0 };
        let force = match obstacle {
            Obstacle::Ball(other) => self.index_of(other).map(|other| self.force_between(index, other)),
            Obstacle::Wall(wall) => self.force_on_wall(index, wall),
            Obstacle::Sensor(_) => None,
        };
        force.unwrap_or(0.0)
    }

    fn force_between(&self, a: usize, b: usize) -> f64 {
        let [first, second] = [a, b].map(|index| self.balls.get(index));
        let reduced_mass = first.mass * second.mass / (first.mass + second.mass);
        if self.leans(a) && self.leans(b) { reduced_mass * self.warm_start.push_between(a, b) } else { 0.0 }
    }

    fn force_on_wall(&self, index: usize, id: WallId) -> Option<f64> {
        let ball = self.balls.get(index);
        let forces = self.zones.field(&self.settings, self.balls.own(index), ball.mass, ball.position).forces;
        let support = self.walls.colliders.get(self.balls.details[index].support.collider as usize);
        let motion = self.balls.bodies[index].motion;
        let mut push = 0.0;
        Collider::cut(self.wall(id)?, id.0, |collider| {
            let gap = collider.curve.distance(ball.position) - collider.reach(ball.radius);
            if gap > PARTED * collider.size(ball.radius) {
                return;
            }
            let is_support =
                support.is_some_and(|support| (support.wall, support.part) == (collider.wall, collider.part));
            let is_solved = motion != Motion::Rolling && self.leans(index);
            let solved = if is_solved { self.warm_start.push_on_wall(index, &collider) } else { 0.0 };
            // The solver keeps no load for a ball that lies alone on one wall.
            let lies_alone = is_support && solved == 0.0 && matches!(motion, Motion::Rolling | Motion::Asleep);
            push += match Track::under(&collider, ball.position, ball.radius, 0.0).filter(|_| lies_alone) {
                Some(track) => track.here().load(track.here().speed(ball.velocity), &forces).max(0.0),
                None => solved,
            };
        });
        Some(ball.mass * push)
    }

    /// Whether the loads that the solver last found for a ball still hold.
    fn leans(&self, index: usize) -> bool {
        let detail = &self.balls.details[index];
        detail.constrained || detail.pressed || self.balls.bodies[index].motion == Motion::Asleep
    }
}
