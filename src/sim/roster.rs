//! Which entity is which ball or wall of the simulation, and which have come and gone.

use super::motion::angle_of;
use super::motion::{Angle, Position};
use crate::physics::{BallId, WallId};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::prelude::*;

/// What [`Physics`](super::Physics) knows an entity by. It is added for you, and is empty until the
/// entity has been taken in.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub struct PhysicsId {
    pub(super) member: Option<Member>,
    /// Entities are numbered in the order they were spawned, whatever their archetypes.
    pub(super) arrival: u64,
}

/// Narrow numbers keep the component small, and each frame reads it for every ball.
#[derive(Clone, Copy, Debug)]
pub(super) enum Member {
    Ball(u32),
    Wall(u32),
}

impl PhysicsId {
    pub(super) fn of(member: impl Into<Member>) -> Self {
        Self { member: Some(member.into()), arrival: 0 }
    }

    /// Its number, if it is a ball.
    #[inline]
    pub fn ball(&self) -> Option<BallId> {
        match self.member? {
            Member::Ball(number) => Some(BallId(number as usize)),
            Member::Wall(_) => None,
        }
    }

    /// Its number, if it is a wall.
    #[inline]
    pub fn wall(&self) -> Option<WallId> {
        match self.member? {
            Member::Wall(number) => Some(WallId(number as usize)),
            Member::Ball(_) => None,
        }
    }
}

impl From<BallId> for Member {
    fn from(ball: BallId) -> Self {
        Self::Ball(ball.0 as u32)
    }
}

impl From<WallId> for Member {
    fn from(wall: WallId) -> Self {
        Self::Wall(wall.0 as u32)
    }
}

#[derive(Resource, Default)]
pub(super) struct Roster {
    /// Those that have left since the last import. A ball's number may change meanwhile, and a wall's cannot.
    pub departed_balls: EntityHashSet,
    pub departed_walls: Vec<WallId>,
    /// Those that the next import must look at, though nothing of theirs may show as changed.
    pub returned: Vec<Entity>,
    arrivals: u64,
}

impl Roster {
    pub fn strike_off(&mut self, entity: Entity, id: &mut PhysicsId) {
        self.departed_balls.extend(id.ball().map(|_| entity));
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
    let arrival = world.get_resource_mut::<Roster>().map_or(0, |mut roster| roster.next_arrival());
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
    if let Some(mut roster) = world.get_resource_mut::<Roster>() {
        // One that was both a ball and a wall has no number, and may now be valid.
        roster.returned.extend(departed.member.is_none().then_some(entity));
        roster.strike_off(entity, &mut departed);
    }
}

pub(super) fn disable(
    event: On<Add, Disabled>,
    mut ids: Query<&mut PhysicsId, Allow<Disabled>>,
    mut roster: ResMut<Roster>,
) {
    if let Ok(mut id) = ids.get_mut(event.entity) {
        roster.strike_off(event.entity, &mut id);
    }
}

pub(super) fn enable(
    event: On<Remove, Disabled>,
    ids: Query<(), (With<PhysicsId>, Allow<Disabled>)>,
    mut roster: ResMut<Roster>,
) {
    if ids.contains(event.entity) {
        roster.returned.push(event.entity);
    }
}
