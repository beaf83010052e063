//! From the simulation back to components and messages.

use super::components::{Ball, Wall};
use super::messages::{Hit, Sensed};
use super::motion::{Angle, Position, Spin, Velocity};
use super::resources::Entities;
use super::roster::PhysicsId;
use crate::physics::{self, Obstacle};
use bevy::prelude::*;
use std::f64::consts::TAU;

/// Hits name balls at random, so their entities are fetched from memory this many hits early.
const HITS_AHEAD: usize = 16;

type Written =
    (&'static PhysicsId, &'static mut Position, &'static mut Angle, &'static mut Velocity, &'static mut Spin);
pub(super) type BallColumns = QueryState<Written, (With<Ball>, Without<Wall>)>;
pub(super) type WallColumns = QueryState<Written, (With<Wall>, Without<Ball>)>;

pub(super) fn write_balls(world: &mut World, balls: &mut BallColumns, state: &physics::World) {
    let seconds = state.settings().frame_rate.recip();
    let ball = |id: &PhysicsId| id.ball().map(|id| state.ball(id));
    for (ids, mut positions, mut angles, mut velocities, mut spins) in
        balls.contiguous_iter_mut(world).into_iter().flatten()
    {
        for ((id, position), velocity) in ids.iter().zip(&mut positions[..]).zip(&mut velocities[..]) {
            if let Some(ball) = ball(id) {
                position.0 = ball.position;
                velocity.0 = ball.velocity;
            }
        }
        if state.may_spin() {
            for ((id, angle), spin) in ids.iter().zip(&mut angles[..]).zip(&mut spins[..]) {
                let Some(ball) = ball(id) else { continue };
                let turned = angle.0 + ball.spin * seconds;
                angle.0 = if turned.abs() > TAU { turned % TAU } else { turned };
                spin.0 = ball.spin;
            }
        }
    }
}

pub(super) fn write_walls(world: &mut World, walls: &mut WallColumns, state: &physics::World, entities: &Entities) {
    for (id, wall) in state.mobile_walls() {
        if let Ok((_, mut position, mut angle, mut velocity, _)) = walls.get_mut(world, entities.walls[id.0]) {
            position.set_if_neq(Position(wall.position));
            angle.set_if_neq(Angle(wall.angle));
            velocity.set_if_neq(Velocity(wall.velocity));
        }
    }
}

/// Writes the frame's messages, and despawns the walls that it broke.
pub(super) fn announce(world: &mut World, entities: &Entities, hits: &[physics::Hit]) {
    let is_sensed = |hit: &physics::Hit| matches!(hit.obstacle, Obstacle::Sensor(_));
    let bounces = hits.iter().enumerate().filter_map(|(at, hit)| {
        if let Some(later) = hits.get(at + HITS_AHEAD) {
            entities.prefetch(later);
        }
        (!is_sensed(hit)).then(|| message(entities, hit))
    });
    world.write_message_batch(bounces);
    world.write_message_batch(hits.iter().filter(|hit| is_sensed(hit)).map(|hit| Sensed(message(entities, hit))));
    for hit in hits.iter().filter(|hit| hit.broke) {
        world.commands().entity(entities.of(hit.obstacle)).try_despawn();
    }
}

#[inline]
pub(super) fn message(entities: &Entities, record: &physics::Hit) -> Hit {
    let physics::Hit { ball, obstacle, t, t2, position, normal, before, after, .. } = *record;
    Hit { ball: entities.balls[ball.0], other: entities.of(obstacle), t, t2, position, normal, before, after }
}
