//! A level's jointed walls and tied balls. They move only during a shot, so that every shot finds them alike.

use crate::physics::{Ball, BallId, LinkEnd, Wall, WallId, World};
use crate::rules::bodies::Bodies;

/// Each as it stands at the start.
pub struct Machines {
    walls: Vec<(WallId, Wall)>,
    balls: Vec<(BallId, Ball)>,
}

impl Machines {
    pub fn of(start: &World) -> Self {
        let jointed = start.walls().filter(|(_, wall)| wall.joint.is_some());
        let mut tied = Vec::new();
        for (_, link) in start.links() {
            tied.push(link.ball);
            if let LinkEnd::Ball(other) = link.to {
                tied.push(other);
            }
        }
        Self {
            walls: jointed.map(|(id, wall)| (id, wall.clone())).collect(),
            balls: tied.into_iter().map(|id| (id, start.ball(id))).collect(),
        }
    }

    /// Returns whether any had moved.
    pub fn put_back(&self, bodies: &mut impl Bodies) -> bool {
        let mut has_moved = false;
        for (id, start) in &self.walls {
            if bodies.state().wall(*id).is_some_and(|wall| wall != start) {
                bodies.set_wall(*id, start.clone());
                has_moved = true;
            }
        }
        for &(id, start) in &self.balls {
            if bodies.state().get_ball(id).is_some_and(|ball| ball != start) {
                bodies.set_ball(id, start);
                has_moved = true;
            }
        }
        has_moved
    }
}
