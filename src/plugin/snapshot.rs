//! A moment to go back to.

use super::components::Invalid;
use super::disabling::{DisableOnDrain, Disablers};
use super::import::import_now;
use super::links::LinkEntry;
use super::membership::{Membership, PhysicsId};
use super::motion::{Angle, MoveTo, Position, Removed, Spin, Velocity};
use super::parts::Source;
use super::placement::Placement;
use super::resources::{Entities, Physics};
use super::restore::{IsBody, restore_into};
use super::sweep::tick_now;
use super::touches::Touches;
use crate::physics;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

/// A copy of the whole simulation, and of which entity was which body, for rollback or undo. Each time that it is
/// restored, the simulation goes on to the same results, bit for bit. It holds none of your game's own components, so
/// if one of those had disabled a body, put it back yourself.
///
/// Take it and restore it between ticks, for example from an exclusive system in `Update`.
///
/// ```
/// use bevy::prelude::*;
/// use carom::Snapshot;
///
/// #[derive(Resource)]
/// struct BeforeShot(Snapshot);
///
/// fn remember(world: &mut World) {
///     let snapshot = Snapshot::take(world);
///     world.insert_resource(BeforeShot(snapshot));
/// }
///
/// fn undo(world: &mut World) {
///     if let Some(BeforeShot(snapshot)) = world.remove_resource() {
///         snapshot.restore(world);
///     }
/// }
/// ```
#[derive(Clone)]
pub struct Snapshot {
    state: physics::World,
    entities: Entities,
    /// The angle of each ball, which the physics does not store.
    angles: Vec<Angle>,
    paddles: Vec<(Entity, MoveTo)>,
    touches: Vec<(Entity, Touches)>,
    sources: Vec<(Entity, (Source, Angle))>,
    disabled: Vec<(Entity, (Position, Angle, Velocity, Spin))>,
    /// The bodies that have a parent, their places within it, and that parent.
    children: Vec<(Entity, (Transform, Placement), Entity)>,
    /// The bodies that sat out: for this fault, or else for being disabled.
    absent: Vec<(Entity, Option<Invalid>)>,
    /// The bodies that had any disabling component, whether Bevy's or the game's own.
    all_disabled: Vec<Entity>,
    kept_when_drained: Vec<Entity>,
    /// The links that sat out, as one does whose ball is disabled.
    idle_links: Vec<Entity>,
}

/// Marks an entity that a snapshot has spawned in place of this one, which had been despawned.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct StandsFor(Entity);

impl Snapshot {
    /// Takes a snapshot. It first finishes any frame that is paused, and takes in any spawns and edits.
    pub fn take(world: &mut World) -> Self {
        while world.resource::<Physics>().is_mid_frame() {
            tick_now(world);
        }
        import_now(world);
        let mut absent =
            world.query_filtered::<(Entity, Option<&Invalid>), (IsBody, Or<(With<Disabled>, With<Invalid>)>)>();
        let absent = absent.iter(world).map(|(entity, fault)| (entity, fault.cloned())).collect();
        let paddles = world.query::<(Entity, &MoveTo)>().iter(world).map(|(entity, &to)| (entity, to)).collect();
        let all_disabled = disabled_bodies(world);
        let mut touches: Vec<_> =
            world.query::<(Entity, &Touches)>().iter(world).map(|(entity, all)| (entity, all.clone())).collect();
        touches.extend(all_disabled.iter().filter_map(|&entity| Some((entity, world.get::<Touches>(entity)?.clone()))));
        let mut sources = world.query::<(Entity, &Source, &Angle)>();
        let sources = sources.iter(world).map(|(entity, &source, &angle)| (entity, (source, angle))).collect();
        let mut children = world.query::<(Entity, &Transform, &Placement, &ChildOf)>();
        let children = children
            .iter(world)
            .map(|(entity, &transform, &placement, parent)| (entity, (transform, placement), parent.parent()))
            .collect();
        let motion_of = |&entity: &Entity| {
            let (&at, &angle, &velocity, &spin) =
                world.entity(entity).get_components::<(&Position, &Angle, &Velocity, &Spin)>().ok()?;
            Some((entity, (at, angle, velocity, spin)))
        };
        let disabled = all_disabled.iter().filter_map(motion_of).collect();
        let mut kept_when_drained = world.query_filtered::<Entity, With<DisableOnDrain>>();
        let kept_when_drained = kept_when_drained.iter(world).collect();
        let mut balls = world.query::<(&PhysicsId, &Angle)>();
        let mut links = world.query::<(Entity, &LinkEntry)>();
        let physics = world.resource::<Physics>();
        let is_idle = |entry: &LinkEntry| entry.id.is_none_or(|id| physics.link(id).is_none());
        let idle_links = links.iter(world).filter(|(_, entry)| is_idle(entry)).map(|(entity, _)| entity).collect();
        let mut angles = vec![Angle::default(); physics.ball_count()];
        for (id, &angle) in balls.iter(world) {
            if let Some(index) = id.ball().and_then(|id| physics.index_of(id)) {
                angles[index] = angle;
            }
        }
        Self {
            state: physics.world.clone(),
            entities: physics.entities.clone(),
            angles,
            paddles,
            touches,
            sources,
            disabled,
            children,
            absent,
            all_disabled,
            kept_when_drained,
            idle_links,
        }
    }

    /// Goes back to this snapshot. Bodies that were spawned since are despawned, and the others are put back.
    ///
    /// A body that was despawned since is spawned again, with only Carom's components and its place under its parent,
    /// unless it was disabled in the snapshot. The map that is returned gives each such body's new entity by its old
    /// one. Restoring again uses that same new entity.
    ///
    /// To keep all of a body's components, disable it instead of despawning it. For a ball that may be drained, use
    /// [`DisableOnDrain`].
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        let absent = self.absent.iter().map(|(entity, _)| entity);
        let spared: EntityHashSet = absent.chain(&self.all_disabled).chain(&self.idle_links).copied().collect();
        for (entity, fault) in &self.absent {
            let Ok(mut body) = world.get_entity_mut(*entity) else { continue };
            match fault {
                Some(fault) => body.insert((fault.clone(), PhysicsId::default())),
                None => body.insert(Disabled),
            };
        }
        let entities = self.entities_now(world);
        restore_into(world, self.state.clone(), entities, &self.angles, &spared);
        world.resource_mut::<Membership>().returned.extend(&self.all_disabled);
        let pairs = self.entities.all().zip(world.resource::<Physics>().entities.all());
        let mut respawned: EntityHashMap<Entity> =
            pairs.filter(|&(old, new)| old != new && new != Entity::PLACEHOLDER).collect();
        for (&old, &new) in &respawned {
            world.entity_mut(new).insert(StandsFor(old));
        }
        self.restore_extras(world, &mut respawned);
        respawned
    }

    /// The snapshot's entities, or those that an earlier restoring has spawned in their place.
    fn entities_now(&self, world: &mut World) -> Entities {
        let mut stand_ins = world.query_filtered::<(&StandsFor, Entity), Allow<Disabled>>();
        let stand_ins: EntityHashMap<Entity> = stand_ins.iter(world).map(|(old, new)| (old.0, new)).collect();
        let mut entities = self.entities.clone();
        if !stand_ins.is_empty() {
            for entity in entities.all_mut() {
                *entity = stand_ins.get(entity).copied().unwrap_or(*entity);
            }
        }
        entities
    }

    fn restore_extras(&self, world: &mut World, respawned: &mut EntityHashMap<Entity>) {
        let paddles: Vec<Entity> = world.query_filtered::<Entity, With<MoveTo>>().iter(world).collect();
        for paddle in paddles {
            world.entity_mut(paddle).remove::<MoveTo>();
        }
        world.resource_mut::<Removed<MoveTo>>().clear();
        let mut touches = self.touches.clone();
        for (_, touches) in &mut touches {
            Component::map_entities(touches, respawned);
        }
        put_back(world, &self.paddles, respawned);
        put_back(world, &touches, respawned);
        put_back(world, &self.sources, respawned);
        put_back(world, &self.disabled, respawned);
        for entity in self.kept_when_drained.iter().filter_map(|entity| respawned.get(entity)) {
            world.entity_mut(*entity).insert(DisableOnDrain);
        }
        let now = |entity: &Entity| *respawned.get(entity).unwrap_or(entity);
        for (child, place, parent) in &self.children {
            let has_parent = world.get_entity(now(parent)).is_ok();
            let Ok(mut body) = world.get_entity_mut(now(child)) else { continue };
            if !respawned.contains_key(child) {
                body.insert(*place);
            } else if has_parent {
                body.insert((*place, ChildOf(now(parent))));
            }
        }
    }
}

fn disabled_bodies(world: &World) -> Vec<Entity> {
    let mut disabled = Vec::new();
    for &id in world.resource::<Disablers>().iter() {
        let archetypes = world.archetypes().iter().filter(|archetype| archetype.contains(id));
        let entities = archetypes.flat_map(|archetype| archetype.entities().iter().map(|entity| entity.id()));
        disabled.extend(entities.filter(|&entity| world.get::<PhysicsId>(entity).is_some()));
    }
    disabled
}

fn put_back<B: Bundle + Clone>(world: &mut World, kept: &[(Entity, B)], respawned: &EntityHashMap<Entity>) {
    for (entity, components) in kept {
        if let Ok(mut entity) = world.get_entity_mut(*respawned.get(entity).unwrap_or(entity)) {
            entity.insert(components.clone());
        }
    }
}
