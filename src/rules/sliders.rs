//! The sliders that act on every ball at once.

use super::bodies::Bodies;
use crate::physics::geometry::direction;
use crate::physics::{self, Ball, BallId, Solids, Wall, WallId, limits};
use crate::scene::Scene;
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

/// Tries at finding a new ball a free place, after which it starts where another ball is.
const TRIES: usize = 64;

pub(super) fn within_limits(velocity: DVec2) -> DVec2 {
    velocity.clamp_length_max(limits::VELOCITY.end() / 2.0)
}

/// In units a frame.
pub fn rms_speed(state: &physics::World) -> f64 {
    let total: f64 = state.balls().map(|ball| ball.velocity.length_squared()).sum();
    (total / state.ball_count().max(1) as f64).sqrt() / state.settings().frame_rate
}

/// While there are no balls, it is that of the sources' balls.
pub fn mean_radius(state: &physics::World) -> f64 {
    if state.ball_count() == 0 {
        let total: f64 = state.sources().iter().map(|source| source.ball.radius).sum();
        return total / state.sources().len().max(1) as f64;
    }
    state.balls().map(|ball| ball.radius).sum::<f64>() / state.ball_count().max(1) as f64
}

fn edit_all(bodies: &mut impl Bodies, mut edit: impl FnMut(Ball) -> Ball) {
    for id in (0..bodies.state().ball_count()).map(BallId) {
        let ball = edit(bodies.state().ball(id));
        if ball.check().is_ok() {
            bodies.set_ball(id, ball);
        }
    }
}

/// Balls that are all still are sent off in random directions.
pub(super) fn set_speed(bodies: &mut impl Bodies, speed: f64) {
    let factor = speed / rms_speed(bodies.state());
    let frame_rate = bodies.state().settings().frame_rate;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    edit_all(bodies, |ball| {
        let fresh = |heading: f64| direction(TAU * heading) * speed * frame_rate;
        let velocity = if factor.is_finite() { ball.velocity * factor } else { fresh(random.random()) };
        Ball { velocity: within_limits(velocity), ..ball }
    });
}

/// Density and the speed of each rim are kept. The balls that sources have yet to add change alike.
pub(super) fn set_radius(bodies: &mut impl Bodies, radius: f64) {
    let factor = radius / mean_radius(bodies.state());
    let resized = |ball: Ball| {
        if factor.is_normal() && ball.radius > 0.0 {
            let mass = (ball.mass * factor * factor).clamp(*limits::MASS.start(), *limits::MASS.end());
            Ball { radius: ball.radius * factor, mass, spin: ball.spin / factor, ..ball }
        } else if factor.is_normal() {
            ball
        } else {
            Ball { radius, mass: Ball::default_mass(radius), spin: 0.0, ..ball }
        }
    };
    edit_all(bodies, resized);
    for place in 0..bodies.state().sources().len() {
        let ball = resized(bodies.state().sources()[place].ball);
        if ball.check().is_ok() {
            bodies.resize_source(place, ball.radius, ball.mass);
        }
    }
}

/// New balls like those there are, scattered over the arena or the view. The frame seeds them.
pub(super) fn more_balls(
    state: &physics::World,
    scene: &Scene,
    arena_id: Option<WallId>,
    frame: u64,
    more: usize,
) -> Vec<Ball> {
    let count = state.ball_count();
    let arena = arena_id.and_then(|id| state.wall(id));
    let bounds = arena.map_or_else(|| scene.bounds(), Wall::bounds);
    let closed = state
        .walls()
        .filter(|&(id, wall)| wall.is_solid() && Some(id) != arena_id && (wall.is_loop() || wall.half_width() > 0.0));
    // With no arena, a chain that only ends where it starts may be the room itself.
    let is_room = |wall: &Wall| arena.is_none() && wall.is_loop();
    let holes = Solids::new(closed.map(|(_, wall)| wall.clone()).filter(|wall| !is_room(wall)));
    let room = Solids::new(arena.into_iter().cloned());
    let free = |point| (arena.is_none() || room.enclose(point)) && !holes.block(point, 0.0);
    let span = bounds.size().max_element();
    let speed = if count == 0 { span / 4.0 } else { rms_speed(state) * state.settings().frame_rate };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(frame << 32 | count as u64);
    let mut balls: Vec<Ball> = (0..more)
        .map(|_| {
            let like = if count == 0 {
                Ball::new(bounds.center(), DVec2::ZERO, span / 100.0)
            } else {
                state.ball(random.random_range(0..count as u32) as usize)
            };
            let mut places = (0..TRIES).map(|_| bounds.min + bounds.size() * dvec2(random.random(), random.random()));
            let position = places.find(|&place| free(place)).unwrap_or(like.position);
            let velocity = within_limits(direction(TAU * random.random::<f64>()) * speed);
            Ball { position, velocity, spin: 0.0, ..like }
        })
        .filter(|ball| ball.check().is_ok())
        .collect();
    // Neighbours in space are then neighbours in memory.
    let row = |ball: &Ball| (ball.position.y / span * (more as f64).sqrt() / 2.0).floor();
    balls.sort_by(|a, b| row(a).total_cmp(&row(b)).then(a.position.x.total_cmp(&b.position.x)));
    balls
}
