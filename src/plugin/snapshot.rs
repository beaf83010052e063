//! A moment to go back to.

use super::components::Invalid;
use super::import::import_now;
use super::membership::PhysicsId;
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
/// restored, the simulation goes on to the same results, bit for bit. It holds none of your game's own components.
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
    /// The bodies that have a parent, and their places within it.
    children: Vec<(Entity, (Transform, Placement))>,
    /// The bodies that sat out: for this fault, or else for being disabled.
    absent: Vec<(Entity, Option<Invalid>)>,
}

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
        let touches =
            world.query::<(Entity, &Touches)>().iter(world).map(|(entity, all)| (entity, all.clone())).collect();
        let mut sources = world.query::<(Entity, &Source, &Angle)>();
        let sources = sources.iter(world).map(|(entity, &source, &angle)| (entity, (source, angle))).collect();
        let mut children = world.query_filtered::<(Entity, &Transform, &Placement), With<ChildOf>>();
        let children =
            children.iter(world).map(|(entity, &transform, &placement)| (entity, (transform, placement))).collect();
        let mut disabled = world.query_filtered::<(Entity, &Position, &Angle, &Velocity, &Spin), With<Disabled>>();
        let disabled = disabled
            .iter(world)
            .map(|(entity, &at, &angle, &velocity, &spin)| (entity, (at, angle, velocity, spin)))
            .collect();
        let physics = world.resource::<Physics>();
        let angles =
            physics.entities.balls.iter().map(|&(_, ball)| world.get(ball).copied().unwrap_or_default()).collect();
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
        }
    }

    /// Goes back to this snapshot. Bodies that were spawned since are despawned, and the others are put back.
    ///
    /// A body that was despawned since is spawned again, with only Carom's components. The map that is returned gives
    /// each such body's new entity by its old one. To keep all of a body's components, disable it instead of despawning
    /// it.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        let spared: EntityHashSet = self.absent.iter().map(|&(entity, _)| entity).collect();
        for (entity, fault) in &self.absent {
            let Ok(mut body) = world.get_entity_mut(*entity) else { continue };
            match fault {
                Some(fault) => body.insert((fault.clone(), PhysicsId::default())),
                None => body.insert(Disabled),
            };
        }
        restore_into(world, self.state.clone(), self.entities.clone(), &spared);
        let now = world.resource::<Physics>().entities.clone();
        let pairs = self.entities.all().zip(now.all());
        let mut respawned = pairs.filter(|&(old, new)| old != new && new != Entity::PLACEHOLDER).collect();
        for (&(_, entity), &angle) in now.balls.iter().zip(&self.angles) {
            if let Some(mut own) = world.get_mut::<Angle>(entity) {
                *own = angle;
            }
        }
        self.restore_extras(world, &mut respawned);
        respawned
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
        // One that has been spawned anew has no parent.
        put_back(world, &self.children, &EntityHashMap::new());
    }
}

fn put_back<B: Bundle + Clone>(world: &mut World, kept: &[(Entity, B)], respawned: &EntityHashMap<Entity>) {
    for (entity, components) in kept {
        if let Ok(mut entity) = world.get_entity_mut(*respawned.get(entity).unwrap_or(entity)) {
            entity.insert(components.clone());
        }
    }
}
