//! Putting a kept or newly made simulation in the place of the running one.

use super::components::{Ball, Wall, ball_bundle, wall_bundle};
use super::motion::{Angle, Position, Spin, Velocity};
use super::resources::{CaromSettings, Entities, Physics};
use super::roster::{PhysicsId, Roster};
use super::waiting::{self, Waiting};
use crate::physics::{self, BallId};
use bevy::prelude::*;

/// Makes the balls, the walls, the settings and the timestep those of `state`, which goes on bit for bit.
/// A frame that is paused is dropped.
///
/// An entity stays if `state` has a ball or wall of its number, and becomes that one. The others are
/// despawned, and those that are lacking are spawned. A clone of [`Physics`] is such a state.
pub fn restore(world: &mut World, state: physics::World) {
    let mut entities = Entities { balls: vec![Entity::PLACEHOLDER; state.ball_count()], walls: Vec::new() };
    restore_balls(world, &state, &mut entities);
    restore_walls(world, &state, &mut entities);
    let mut roster = world.resource_mut::<Roster>();
    roster.departed_balls.clear();
    roster.departed_walls.clear();

    world.insert_resource(Waiting::default());
    if state.is_mid_frame() {
        waiting::begin(world);
    }
    world.insert_resource(CaromSettings(state.settings()));
    if let Some(mut time) = world.get_resource_mut::<Time<Fixed>>() {
        time.set_timestep_hz(state.settings().frame_rate);
    }
    world.insert_resource(Physics { world: state, entities, ..default() });
}

fn restore_balls(world: &mut World, state: &physics::World, entities: &mut Entities) {
    let mut balls =
        world.query::<(Entity, &PhysicsId, &mut Ball, &mut Position, &mut Angle, &mut Velocity, &mut Spin)>();
    let mut surplus = Vec::new();
    for (entity, id, mut ball, mut position, mut angle, mut velocity, mut spin) in balls.iter_mut(world) {
        match id.ball() {
            Some(id) if id.0 < state.ball_count() => {
                (*ball, *position, *velocity, *spin) = ball_bundle(state.ball(id));
                *angle = Angle::default();
                entities.balls[id.0] = entity;
            }
            _ => surplus.push(entity),
        }
    }
    for entity in surplus.into_iter().rev() {
        _ = world.try_despawn(entity);
    }
    let is_lacking = |id: &BallId| entities.balls[id.0] == Entity::PLACEHOLDER;
    let lacking: Vec<BallId> = (0..state.ball_count()).map(BallId).filter(is_lacking).collect();
    let spawned = world.spawn_batch(lacking.iter().map(|&id| (ball_bundle(state.ball(id)), PhysicsId::of(id))));
    for (entity, id) in spawned.zip(&lacking) {
        entities.balls[id.0] = entity;
    }
}

fn restore_walls(world: &mut World, state: &physics::World, entities: &mut Entities) {
    let mut walls = world.query_filtered::<(Entity, &PhysicsId), With<Wall>>();
    let old: Vec<_> = walls.iter(world).map(|(entity, id)| (entity, id.wall())).collect();
    for (entity, id) in old {
        match id {
            Some(id) if state.wall(id).is_some() => entities.set_wall(id, entity),
            _ => _ = world.try_despawn(entity),
        }
    }
    for (id, wall) in state.walls() {
        let components = (wall_bundle(wall.clone()), PhysicsId::of(id));
        match entities.wall(id).and_then(|entity| world.get_entity_mut(entity).ok()) {
            Some(mut kept) => _ = kept.insert(components),
            None => entities.set_wall(id, world.spawn(components).id()),
        }
    }
}
