//! Which entity is which ball or wall of the simulation, and which have come and gone.

use super::motion::angle_of;
use super::motion::{Angle, Position};
use crate::physics::{BallId, WallId};
use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::prelude::*;
use derive_more::From;
use std::collections::BTreeSet;

/// The id by which [`Physics`](super::Physics) knows this entity. The plugin adds it for you, and it is empty until the
/// first tick has taken the entity in.
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Physics, PhysicsId};
///
/// fn print_energies(balls: Query<&PhysicsId>, physics: Res<Physics>) {
///     for ball in balls.iter().filter_map(|id| physics.get_ball(id.ball()?)) {
///         println!("{}", ball.energy(physics.settings().gravity));
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
#[require(SpawnOrder)]
pub struct PhysicsId {
    pub(super) member: Option<Member>,
}

/// Numbers the entities in the order in which they were spawned, whatever their archetypes. It is apart from
/// [`PhysicsId`] to keep that small, since each frame reads it for every ball.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[component(clone_behavior = Ignore)]
pub(super) struct SpawnOrder(u64);

#[derive(Clone, Copy, Debug, From)]
pub(super) enum Member {
    Ball(BallId),
    Wall(WallId),
}

impl PhysicsId {
    pub(super) fn of(member: impl Into<Member>) -> Self {
        Self { member: Some(member.into()) }
    }

    /// The entity's id, if it is a ball.
    #[inline]
    pub fn ball(&self) -> Option<BallId> {
        match self.member? {
            Member::Ball(id) => Some(id),
            Member::Wall(_) => None,
        }
    }

    /// The entity's id, if it is a wall.
    #[inline]
    pub fn wall(&self) -> Option<WallId> {
        match self.member? {
            Member::Wall(id) => Some(id),
            Member::Ball(_) => None,
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Membership {
    /// The balls and walls that have left since the last import.
    pub departed_balls: BTreeSet<BallId>,
    pub departed_walls: Vec<WallId>,
    /// The entities that the next import must look at, even if none of their components shows as changed.
    pub returned: Vec<Entity>,
    spawns: u64,
}

impl Membership {
    pub fn remove(&mut self, id: &mut PhysicsId) {
        self.departed_balls.extend(id.ball());
        self.departed_walls.extend(id.wall());
        id.member = None;
    }

    pub fn next_spawn(&mut self) -> SpawnOrder {
        self.spawns += 1;
        SpawnOrder(self.spawns)
    }

    pub fn clear(&mut self) {
        *self = Self { spawns: self.spawns, ..default() };
    }
}

pub(super) fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let next = world.get_resource_mut::<Membership>().map(|mut membership| membership.next_spawn());
    if let Some(mut order) = world.get_mut::<SpawnOrder>(entity) {
        *order = next.unwrap_or_default();
    }
    let Some(&Transform { translation, rotation, .. }) = world.get(entity) else { return };
    if let Some(mut position) = world.get_mut::<Position>(entity)
        && *position == Position::default()
    {
        position.0 = translation.truncate().as_dvec2();
    }
    if let Some(mut angle) = world.get_mut::<Angle>(entity)
        && angle.0 == 0.0
    {
        angle.0 = angle_of(rotation);
    }
}

pub(super) fn depart(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut id) = world.get_mut::<PhysicsId>(entity) else { return };
    let mut departed = *id;
    id.member = None;
    if let Some(mut membership) = world.get_resource_mut::<Membership>() {
        // One that was both a ball and a wall has no number, and may now be valid.
        membership.returned.extend(departed.member.is_none().then_some(entity));
        membership.remove(&mut departed);
    }
}
