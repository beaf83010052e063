//! Which entity is which ball or wall of the simulation, and which have come and gone.

use super::motion::angle_of;
use super::motion::{Angle, Position};
use crate::physics::{BallId, WallId};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::prelude::*;
use derive_more::From;
use std::collections::BTreeSet;

/// What [`Physics`](super::Physics) knows an entity by. It is added for you, and is empty until the
/// entity has been taken in.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub struct PhysicsId {
    pub(super) member: Option<Member>,
    /// Entities are numbered in the order they were spawned, whatever their archetypes.
    pub(super) arrival: u64,
}

#[derive(Clone, Copy, Debug, From)]
pub(super) enum Member {
    Ball(BallId),
    Wall(WallId),
}

impl PhysicsId {
    pub(super) fn of(member: impl Into<Member>) -> Self {
        Self { member: Some(member.into()), arrival: 0 }
    }

    /// Its id, if it is a ball.
    #[inline]
    pub fn ball(&self) -> Option<BallId> {
        match self.member? {
            Member::Ball(id) => Some(id),
            Member::Wall(_) => None,
        }
    }

    /// Its id, if it is a wall.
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
    /// Those that have left since the last import.
    pub departed_balls: BTreeSet<BallId>,
    pub departed_walls: Vec<WallId>,
    /// Those that the next import must look at, though nothing of theirs may show as changed.
    pub returned: Vec<Entity>,
    arrivals: u64,
}

impl Membership {
    pub fn remove(&mut self, id: &mut PhysicsId) {
        self.departed_balls.extend(id.ball());
        self.departed_walls.extend(id.wall());
        id.member = None;
    }

    pub fn next_arrival(&mut self) -> u64 {
        self.arrivals += 1;
        self.arrivals
    }

    pub fn clear(&mut self) {
        *self = Self { arrivals: self.arrivals, ..default() };
    }
}

pub(super) fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let arrival = world.get_resource_mut::<Membership>().map_or(0, |mut membership| membership.next_arrival());
    if let Some(mut id) = world.get_mut::<PhysicsId>(entity) {
        id.arrival = arrival;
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

pub(super) fn disable(
    event: On<Add, Disabled>,
    mut ids: Query<&mut PhysicsId, Allow<Disabled>>,
    mut membership: ResMut<Membership>,
) {
    if let Ok(mut id) = ids.get_mut(event.entity) {
        membership.remove(&mut id);
    }
}

pub(super) fn enable(
    event: On<Remove, Disabled>,
    ids: Query<(), (With<PhysicsId>, Allow<Disabled>)>,
    mut membership: ResMut<Membership>,
) {
    if ids.contains(event.entity) {
        membership.returned.push(event.entity);
    }
}
