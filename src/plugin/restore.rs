//! Replacing the running simulation with a saved one, or with a new one.

use super::components::{Ball, Invalid, Wall, ball_bundle, wall_bundle};
use super::disabling::Disablers;
use super::host_schedule::HostSchedule;
use super::joints::{FixedTo, Joint};
use super::links::{Link, LinkEnd, LinkEntry, Tension, cut};
use super::membership::{Membership, PhysicsId};
use super::messages::drop_old_messages;
use super::motion::{Angle, Force, Impulse, MoveTo, Position, Removed, Spin, TurnTo, Velocity};
use super::parts::{Source, Zone};
use super::placement::forget_placements;
use super::resources::{CaromSettings, Entities, Physics};
use super::waiting::{self, Waiting};
use crate::physics::Obstacle;
use crate::physics::{self, Swing};
use bevy::ecs::entity::EntityHashSet;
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
    let mut bodies = world.query_filtered::<(), Or<(IsBody, With<Link>)>>();
    for entity in wanted.all_mut() {
        if bodies.get(world, *entity).is_err() {
            *entity = Entity::PLACEHOLDER;
        }
    }
    restore_into(world, state, wanted, &[], &EntityHashSet::new());
}

/// Does what [`restore`] does, and uses these entities as far as they still exist. The balls get these `angles`, or
/// else 0. Bodies and links that are `spared` are left alone.
pub(super) fn restore_into(
    world: &mut World,
    state: physics::World,
    mut entities: Entities,
    angles: &[Angle],
    spared: &EntityHashSet,
) {
    let unfinished_births = if state.is_mid_frame() { state.births() } else { &[] };
    let ids = state.ball_ids().iter().copied().chain(unfinished_births.iter().map(|birth| birth.id));
    if !ids.clone().eq(entities.balls.iter().map(|&(id, _)| id)) {
        entities.balls = ids.map(|id| (id, entities.of(Obstacle::Ball(id)))).collect();
    }
    entities.zones.resize(state.zones().len(), Entity::PLACEHOLDER);
    entities.sources.resize(state.sources().len(), Entity::PLACEHOLDER);
    for (number, entity) in entities.walls.iter_mut().enumerate() {
        if state.wall(number).is_none() {
            *entity = Entity::PLACEHOLDER;
        }
    }
    let written = world.change_tick();
    let Overwritten { missing, mut strangers } = overwrite_balls(world, &state, &entities, angles);
    strangers.retain(|&entity| entities.balls[state.ball_count()..].iter().all(|&(_, born)| born != entity));
    // What changes from here on is taken in as an edit.
    world.increment_change_tick();
    despawn_surplus(world, &entities, &missing, strangers, spared);
    add_missing_balls(world, &state, &mut entities, angles, &missing);
    restore_pushes(world, &state, &entities);
    for ((_, entity), birth) in entities.balls[state.ball_count()..].iter_mut().zip(unfinished_births) {
        *entity = fill(world, *entity, (ball_bundle(birth.ball), Angle::default(), PhysicsId::default())).id();
    }
    restore_walls(world, &state, &mut entities);
    restore_zones_and_sources(world, &state, &mut entities);
    restore_links(world, &state, &mut entities, spared);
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
    world.resource_mut::<Removed<Joint>>().clear();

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
    let mut physics = world.resource_mut::<Physics>();
    let mut running = std::mem::take(&mut physics.world);
    running.replace_with(state);
    *physics = Physics { world: running, entities, written: Some(written), ..default() };
}

/// What is left to do for the balls, once those that kept their entities and their ids have been put back.
struct Overwritten {
    /// The places of the other balls in the simulation.
    missing: Vec<usize>,
    /// The other entities that are balls.
    strangers: Vec<Entity>,
}

/// Most balls are still the entities that they were, and one pass over the tables puts those back.
fn overwrite_balls(world: &mut World, state: &physics::World, entities: &Entities, angles: &[Angle]) -> Overwritten {
    let mut is_done = vec![false; state.ball_count()];
    let mut strangers = Vec::new();
    let mut balls =
        world.query::<(Entity, &PhysicsId, &mut Ball, &mut Position, &mut Angle, &mut Velocity, &mut Spin)>();
    for (entity, id, mut ball, mut position, mut angle, mut velocity, mut spin) in balls.iter_mut(world) {
        let index = id.ball().and_then(|id| state.index_of(id)).filter(|&index| entities.balls[index].1 == entity);
        let Some(index) = index else {
            strangers.push(entity);
            continue;
        };
        let wanted = ball_bundle(state.ball(entities.balls[index].0));
        ball.set_if_neq(wanted.0);
        position.set_if_neq(wanted.1);
        velocity.set_if_neq(wanted.2);
        spin.set_if_neq(wanted.3);
        angle.set_if_neq(angles.get(index).copied().unwrap_or_default());
        is_done[index] = true;
    }
    Overwritten { missing: (0..is_done.len()).filter(|&index| !is_done[index]).collect(), strangers }
}

fn despawn_surplus(
    world: &mut World,
    wanted: &Entities,
    missing: &[usize],
    strangers: Vec<Entity>,
    spared: &EntityHashSet,
) {
    let balls = missing.iter().map(|&index| wanted.balls[index].1);
    let kept: EntityHashSet = balls.chain(wanted.all_but_balls()).collect();
    let mut surplus = strangers;
    surplus.extend(world.query_filtered::<Entity, (IsBody, Without<Ball>)>().iter(world));
    surplus.retain(|entity| !kept.contains(entity) && !spared.contains(entity));
    for entity in surplus.into_iter().rev() {
        _ = world.try_despawn(entity);
    }
}

/// Gives the components to this entity, or to a new one if it is gone.
fn fill(world: &mut World, entity: Entity, components: impl Bundle) -> EntityWorldMut<'_> {
    if world.get_entity(entity).is_err() {
        return world.spawn(components);
    }
    let disablers = world.resource::<Disablers>().to_vec();
    let mut kept = world.entity_mut(entity);
    kept.remove_by_ids(&disablers).insert(components);
    kept
}

fn add_missing_balls(
    world: &mut World,
    state: &physics::World,
    entities: &mut Entities,
    angles: &[Angle],
    missing: &[usize],
) {
    let components = |index: usize| {
        let id = state.ball_ids()[index];
        (ball_bundle(state.ball(id)), angles.get(index).copied().unwrap_or_default(), PhysicsId::of(id))
    };
    let (kept, gone): (Vec<usize>, Vec<usize>) =
        missing.iter().partition(|&&index| world.get_entity(entities.balls[index].1).is_ok());
    for index in kept {
        fill(world, entities.balls[index].1, components(index));
    }
    let spawned: Vec<Entity> = world.spawn_batch(gone.iter().map(|&index| components(index))).collect();
    for (index, entity) in gone.into_iter().zip(spawned) {
        entities.balls[index].1 = entity;
    }
}

fn restore_pushes(world: &mut World, state: &physics::World, entities: &Entities) {
    for (id, mut force) in world.query::<(&PhysicsId, &mut Force)>().iter_mut(world) {
        if let Some(ball) = id.ball().and_then(|id| state.get_ball(id)) {
            force.set_if_neq(Force(ball.force));
        }
    }
    for (ball, &(_, entity)) in state.balls().zip(&entities.balls).filter(|(ball, _)| ball.force != DVec2::ZERO) {
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && !entity.contains::<Force>()
        {
            entity.insert(Force(ball.force));
        }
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
        match wall.joint {
            Some(joint) => entity.insert(Joint::of(joint, wall.mass)),
            None => entity.remove::<Joint>(),
        };
        entities.set_wall(id, entity.id());
    }
    for (id, wall) in state.walls() {
        let mut entity = world.entity_mut(entities.walls[id.0]);
        match wall.fixed_to.and_then(|carrier| entities.wall(carrier)) {
            Some(carrier) => entity.insert(FixedTo { wall: carrier, mass: wall.mass }),
            None => entity.remove::<FixedTo>(),
        };
    }
}

fn restore_links(world: &mut World, state: &physics::World, entities: &mut Entities, spared: &EntityHashSet) {
    let kept = std::mem::take(&mut entities.links);
    for (id, &physics::Link { kind, ball, to, length }) in state.links() {
        let to = match to {
            physics::LinkEnd::Ball(other) => LinkEnd::Ball(entities.of(Obstacle::Ball(other))),
            physics::LinkEnd::Anchor(anchor) => LinkEnd::Anchor(anchor),
        };
        let link = Link { kind, ball: entities.of(Obstacle::Ball(ball)), to, length };
        let entity = kept.get(&id).copied().unwrap_or(Entity::PLACEHOLDER);
        let components = (link, Tension(state.tension(id)), LinkEntry { id: Some(id), ..default() });
        entities.links.insert(id, fill(world, entity, components).id());
    }
    let wanted: EntityHashSet = entities.links.values().copied().collect();
    let mut all = world.query_filtered::<Entity, With<Link>>();
    let surplus: Vec<Entity> =
        all.iter(world).filter(|link| !wanted.contains(link) && !spared.contains(link)).collect();
    for link in surplus {
        world.get_entity_mut(link).into_iter().for_each(cut);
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
