//! Questions about a world as it stands.

use super::ball::{Ball, Layers};
use super::budget::Budget;
use super::geometry::{Line, Touch, sweep_circle};
use super::hit::Obstacle;
use super::ids::BallId;
use super::overlap;
use super::path::Path;
use super::piece::{Drive, Piece};
use super::sweep::Probe;
use super::world::World;
use bevy::math::DVec2;
use std::hash::Hasher;

/// The first thing on a path: see [`World::cast`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    /// What is in the way.
    pub obstacle: Obstacle,
    /// How far along the path, and the normal there.
    pub touch: Touch,
}

impl World {
    /// The first solid wall or ball that a ball of this radius would touch on `path`, with
    /// everything held where it now stands. A ball that the path starts inside is ignored.
    pub fn cast(&self, path: Line, radius: f64, layers: Layers) -> Option<Cast> {
        let mut first: Option<Cast> = None;
        let mut offer = |obstacle, touch: Option<Touch>| {
            if let Some(touch) = touch.filter(|touch| touch.t <= first.map_or(1.0, |first| first.touch.t)) {
                first = Some(Cast { obstacle, touch });
            }
        };
        let probe = Probe { path: Path::along(path), radius, end: 1.0, step: 1.0 };
        for (id, wall) in self.walls().filter(|(_, wall)| !wall.sensor && wall.layers.meet(layers)) {
            wall.for_each_curve(|curve| {
                let piece = Piece::new(curve, wall.half_width(), id.0, layers, Drive::default());
                offer(Obstacle::Wall(id), probe.sweep(&piece, &mut Budget::new(0)));
            });
        }
        for (index, ball) in self.balls().enumerate() {
            if ball.layers.meet(layers) && ball.position.distance(path.anchor) > ball.radius && ball.radius > 0.0 {
                offer(Obstacle::Ball(BallId(index)), sweep_circle(path, ball.position, ball.radius + radius));
            }
        }
        first
    }

    /// Motion, spin, and height from the origin, over all balls.
    pub fn energy(&self) -> f64 {
        self.balls().map(|ball| ball.energy(self.settings().gravity)).sum()
    }

    /// Over all balls.
    pub fn momentum(&self) -> DVec2 {
        self.balls().map(|ball| ball.velocity * ball.mass).sum()
    }

    /// The deepest overlap of two balls, as a share of the smaller radius.
    pub fn worst_overlap(&self) -> f64 {
        overlap::worst(self.balls())
    }

    /// Feeds `hasher` the bits of every ball's position, velocity and spin.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        for Ball { position, velocity, spin, .. } in self.balls() {
            for number in [position.x, position.y, velocity.x, velocity.y, spin] {
                hasher.write(&number.to_le_bytes());
            }
        }
    }
}
