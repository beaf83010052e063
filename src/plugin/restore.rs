//! Replacing the running simulation with a saved one, or with a new one.

use super::components::{Ball, Invalid, Wall, ball_bundle, wall_bundle};
use super::host_schedule::HostSchedule;
use super::membership::{Membership, PhysicsId};
use super::messages::drop_old_messages;
use super::motion::{Angle, Force, Impulse, MoveTo, Position, Removed, Spin, TurnTo, Velocity};
use super::parts::{Source, Zone};
use super::placement::forget_placements;
use super::resources::{CaromSettings, Entities, Physics};
use super::waiting::{self, Waiting};
use crate::physics::Obstacle;
use crate::physics::{self, BallId, Swing};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::math::DVec2;
use bevy::prelude::*;

/// The entities that are part of the simulation, or would be if they were valid.
pub(super) type IsBody = Or<(With<Ball>, With<Wall>, With<Zone>, With<Source>)>;

/// Replaces the running simulation with `state`, and makes the entities, the settings and the timestep match it. A
/// frame that is paused is dropped.
///
/// An entity is kept if `state` has a body with its kind and id, and it becomes that body. Other entities are
/// despawned, and missing ones are spawned. To go back to an earlier moment of the same game, use a
/// [`Snapshot`](super::Snapshot), which also remembers which entity was which.
pub fn restore(world: &mut World, state: physics::World) {
    let mut wanted = world.resource::<Physics>().entities.clone();
    // One that has been disabled or has lost its component is no longer the simulation's to use.
    let mut bodies = world.query_filtered::<(), IsBody>();
    let balls = wanted.balls.iter_mut().map(|(_, entity)| entity);
    for entity in balls.chain(&mut wanted.walls).chain(&mut wanted.zones).chain(&mut wanted.sources) {
        if bodies.get(world, *entity).is_err() {
            *entity = Entity::PLACEHOLDER;
        }
    }
    restore_into(world, state, wanted, &EntityHashSet::new());
}

/// Does what [`restore`] does, and uses these entities as far as they still exist. Bodies that are `spared` are left
/// alone.
pub(super) fn restore_into(world: &mut World, state: physics::World, mut entities: Entities, spared: &EntityHashSet) {
    let unfinished_births = if state.is_mid_frame() { state.births() } else { &[] };
    let ids = state.ball_ids().iter().copied().chain(unfinished_births.iter().map(|birth| birth.id));
    entities.balls = ids.map(|id| (id, entities.of(Obstacle::Ball(id)))).collect();
    entities.zones.resize(state.zones().len(), Entity::PLACEHOLDER);
    entities.sources.resize(state.sources().len(), Entity::PLACEHOLDER);
    for (number, entity) in entities.walls.iter_mut().enumerate() {
        if state.wall(number).is_none() {
            *entity = Entity::PLACEHOLDER;
        }
    }
    despawn_surplus(world, &entities, spared);

    restore_balls(world, &state, &mut entities.balls[..state.ball_count()]);
    for ((_, entity), birth) in entities.balls[state.ball_count()..].iter_mut().zip(unfinished_births) {
        *entity = fill(world, *entity, (ball_bundle(birth.ball), Angle::default(), PhysicsId::default())).id();
    }
    restore_walls(world, &state, &mut entities);
    restore_zones_and_sources(world, &state, &mut entities);
    let mut invalid = world.query_filtered::<(Entity, &PhysicsId), With<Invalid>>();
    let mended: Vec<Entity> =
        invalid.iter(world).filter(|(_, id)| id.member.is_some()).map(|(entity, _)| entity).collect();
    for entity in mended {
        world.entity_mut(entity).remove::<Invalid>();
    }
    world.resource_mut::<Membership>().clear();
    forget_placements(world);
    // They tell of a future that has been dropped. Bevy keeps messages for two ticks.
    drop_old_messages(world);
    drop_old_messages(world);
    world.resource_mut::<Removed<MoveTo>>().clear();
    world.resource_mut::<Removed<TurnTo>>().clear();

    world.insert_resource(Waiting::default());
    if state.is_mid_frame() {
        waiting::begin(world);
    }
    world.insert_resource(CaromSettings(state.settings()));
    if world.resource::<HostSchedule>().is_fixed()
        && let Some(mut time) = world.get_resource_mut::<Time<Fixed>>()
    {
        time.set_timestep_hz(state.settings().frame_rate);
    }
    world.insert_resource(Physics { world: state, entities, ..default() });
}

fn despawn_surplus(world: &mut World, kept: &Entities, spared: &EntityHashSet) {
    let kept: EntityHashSet = kept.all().collect();
    let mut bodies = world.query_filtered::<Entity, IsBody>();
    let surplus: Vec<Entity> =
        bodies.iter(world).filter(|entity| !kept.contains(entity) && !spared.contains(entity)).collect();
    for entity in surplus.into_iter().rev() {
        _ = world.try_despawn(entity);
    }
}

/// Gives the components to this entity, or to a new one if it is gone.
fn fill(world: &mut World, entity: Entity, components: impl Bundle) -> EntityWorldMut<'_> {
    if world.get_entity(entity).is_err() {
        return world.spawn(components);
    }
    let mut kept = world.entity_mut(entity);
    kept.remove::<Disabled>().insert(components);
    kept
}

fn restore_balls(world: &mut World, state: &physics::World, entities: &mut [(BallId, Entity)]) {
    let mut balls = world.query::<(&mut PhysicsId, &mut Ball, &mut Position, &mut Angle, &mut Velocity, &mut Spin)>();
    let components = |id: BallId| (ball_bundle(state.ball(id)), Angle::default(), PhysicsId::of(id));
    let mut lacking = Vec::new();
    for &mut (id, ref mut entity) in entities.iter_mut() {
        if let Ok((mut own, mut ball, mut position, mut angle, mut velocity, mut spin)) = balls.get_mut(world, *entity)
        {
            ((*ball, *position, *velocity, *spin), *angle, *own) = components(id);
        } else if world.get_entity(*entity).is_ok() {
            fill(world, *entity, components(id));
        } else {
            lacking.push((id, entity));
        }
    }
    let spawned: Vec<Entity> = world.spawn_batch(lacking.iter().map(|&(id, _)| components(id))).collect();
    for ((_, entity), new) in lacking.into_iter().zip(spawned) {
        *entity = new;
    }

    for (id, mut force) in world.query::<(&PhysicsId, &mut Force)>().iter_mut(world) {
        if let Some(ball) = id.ball().and_then(|id| state.get_ball(id)) {
            force.0 = ball.force;
        }
    }
    for (ball, &(_, entity)) in state.balls().zip(entities.iter()).filter(|(ball, _)| ball.force != DVec2::ZERO) {
        fill(world, entity, Force(ball.force));
    }
    for mut impulse in world.query::<&mut Impulse>().iter_mut(world) {
        impulse.0 = DVec2::ZERO;
    }
}

fn restore_walls(world: &mut World, state: &physics::World, entities: &mut Entities) {
    for (id, wall) in state.walls() {
        let kept = entities.wall(id).unwrap_or(Entity::PLACEHOLDER);
        let mut entity = fill(world, kept, (wall_bundle(wall.clone()), PhysicsId::of(id)));
        match wall.swing {
            Some(Swing { angle, rate }) => entity.insert(TurnTo { angle, rate }),
            None => entity.remove::<TurnTo>(),
        };
        entities.set_wall(id, entity.id());
    }
}

fn restore_zones_and_sources(world: &mut World, state: &physics::World, entities: &mut Entities) {
    for (entity, zone) in entities.zones.iter_mut().zip(state.zones()) {
        *entity = fill(world, *entity, Zone::bundle(zone.clone())).id();
    }
    for (entity, &source) in entities.sources.iter_mut().zip(state.sources()) {
        *entity = fill(world, *entity, Source::bundle(source)).id();
    }
    // Importing lists them in order of spawning, and a kept entity may come after a new one.
    for &entity in entities.zones.iter().chain(&entities.sources) {
        let order = world.resource_mut::<Membership>().next_spawn();
        world.entity_mut(entity).insert(order);
    }
}
