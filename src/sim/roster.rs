//! Which entity is which ball or wall of the simulation, and which have come and gone.

use super::motion::{Angle, Position};
use crate::physics::{BallId, WallId};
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
    /// Those that have left since the last import.
    pub departed_balls: Vec<BallId>,
    pub departed_walls: Vec<WallId>,
    arrivals: u64,
}

impl Roster {
    pub fn strike_off(&mut self, id: &mut PhysicsId) {
        self.departed_balls.extend(id.ball());
        self.departed_walls.extend(id.wall());
        id.member = None;
    }
}

pub(super) fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let mut arrival = 0;
    if let Some(mut roster) = world.get_resource_mut::<Roster>() {
        roster.arrivals += 1;
        arrival = roster.arrivals;
    }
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
        angle.0 = 2.0 * libm::atan2(rotation.z.into(), rotation.w.into());
    }
}

pub(super) fn depart(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut id) = world.get_mut::<PhysicsId>(entity) else { return };
    let mut departed = *id;
    id.member = None;
    if let Some(mut roster) = world.get_resource_mut::<Roster>() {
        roster.strike_off(&mut departed);
    }
}
