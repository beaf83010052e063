//! Where the balls go that Count adds.

use super::room::BallStats;
use crate::physics::geometry::{Bounds, direction};
use crate::physics::{self, Ball, Solids, Wall, WallId};
use crate::rules::bodies::within_limits;
use crate::scene::Scene;
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

/// Tries at finding a new ball a free place, after which it starts where another ball is.
const TRIES: usize = 64;

/// The arena or the view, less the solid things in it.
pub struct Floor {
    bounds: Bounds,
    arena: Option<Solids>,
    holes: Solids,
    frame_rate: f64,
}

impl Floor {
    pub fn of(state: &physics::World, scene: &Scene, arena_id: Option<WallId>) -> Self {
        let arena = arena_id.and_then(|id| state.wall(id));
        let inner = state.walls().filter(|&(id, wall)| wall.is_solid() && Some(id) != arena_id).map(|(_, wall)| wall);
        // With no arena, a chain that only ends where it starts may be the room itself.
        let is_hole = |wall: &&Wall| if wall.is_loop() { arena.is_some() } else { wall.half_width() > 0.0 };
        Self {
            bounds: arena.map_or_else(|| scene.bounds(), Wall::bounds),
            arena: arena.map(|arena| Solids::new(std::iter::once(arena.clone()))),
            holes: Solids::new(inner.filter(is_hole).cloned()),
            frame_rate: state.settings().frame_rate,
        }
    }

    pub fn is_free(&self, point: DVec2) -> bool {
        self.arena.as_ref().is_none_or(|arena| arena.enclose(point)) && !self.holes.block(point, 0.0)
    }

    /// New balls like these. The frame seeds them.
    pub fn scatter(&self, others: &[Ball], frame: u64, more: usize) -> Vec<Ball> {
        let (bounds, count) = (self.bounds, others.len());
        let span = bounds.size().max_element();
        let speed = if count == 0 { span / 4.0 } else { rms_speed(others, self.frame_rate) * self.frame_rate };
        let mut random = Xoshiro256PlusPlus::seed_from_u64(frame << 32 | count as u64);
        let mut balls = Vec::new();
        for _ in 0..more {
            let like = if count == 0 {
                Ball::new(bounds.center(), DVec2::ZERO, span / 100.0)
            } else {
                others[random.random_range(0..count as u32) as usize]
            };
            let mut places = (0..TRIES).map(|_| bounds.min + bounds.size() * dvec2(random.random(), random.random()));
            let position = places.find(|&place| self.is_free(place)).unwrap_or(like.position);
            let velocity = within_limits(direction(TAU * random.random::<f64>()) * speed);
            balls.push(Ball { position, velocity, spin: 0.0, ..like });
        }
        balls.retain(|ball| ball.check().is_ok());
        // Neighbours in space are then neighbours in memory.
        let row = |ball: &Ball| (ball.position.y / span * (more as f64).sqrt() / 2.0).floor();
        balls.sort_by(|a, b| row(a).total_cmp(&row(b)).then(a.position.x.total_cmp(&b.position.x)));
        balls
    }
}

fn rms_speed(balls: &[Ball], frame_rate: f64) -> f64 {
    BallStats::of_balls(balls.iter().copied(), frame_rate).speed
}
