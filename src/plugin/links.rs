//! Ropes, rods and springs.

use super::membership::{Membership, PhysicsId, SpawnOrder};
use crate::physics::{LinkId, LinkKind};
use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use bevy::math::DVec2;
use bevy::prelude::*;
use derive_more::From;

/// A rope, a rod or a spring, from a ball's centre to another ball's or to a fixed point. It has no mass, and meets
/// nothing.
///
/// Spawn it as an entity of its own. Change its `length` to winch it, and despawn it to cut it. It is despawned with
/// either of its balls, and does nothing while one is disabled.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Ball, Link, Position};
///
/// fn setup(mut commands: Commands) {
///     let upper = commands.spawn((Ball::new(10.0), Position(dvec2(100.0, 0.0)))).id();
///     let lower = commands.spawn((Ball::new(10.0), Position(dvec2(180.0, 0.0)))).id();
///     commands.spawn(Link::rope(upper, dvec2(0.0, 0.0), 100.0));
///     commands.spawn(Link::rod(lower, upper, 80.0));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Tension, LinkEntry)]
#[component(on_add = arrive)]
pub struct Link {
    /// Whether it is a rope, a rod or a spring.
    pub kind: LinkKind,
    /// The ball at one end.
    #[entities]
    pub ball: Entity,
    /// What is at the other end.
    #[entities]
    pub to: LinkEnd,
    /// A rope or a rod that does not have this length is winched to it, by up to a quarter of its length in a frame.
    pub length: f64,
}

/// What a [`Link`] ties its ball to. Both an `Entity` and a `DVec2` convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, From)]
pub enum LinkEnd {
    /// The centre of another ball.
    Ball(Entity),
    /// A fixed point, in world coordinates.
    Anchor(DVec2),
}

impl MapEntities for LinkEnd {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Ball(ball) = self {
            ball.map_entities(mapper);
        }
    }
}

impl Link {
    /// A rope, which only pulls. When it snaps taut, its ends rebound with the balls' restitution.
    pub fn rope(ball: Entity, to: impl Into<LinkEnd>, length: f64) -> Self {
        Self { kind: LinkKind::Rope, ball, to: to.into(), length }
    }

    /// A rod, which keeps its length.
    pub fn rod(ball: Entity, to: impl Into<LinkEnd>, length: f64) -> Self {
        Self { kind: LinkKind::Rod, ..Self::rope(ball, to, length) }
    }

    /// A spring with this force for each unit of stretch, and no damping. To damp it, set its `kind`.
    pub fn spring(ball: Entity, to: impl Into<LinkEnd>, length: f64, stiffness: f64) -> Self {
        Self { kind: LinkKind::Spring { stiffness, damping: 0.0 }, ..Self::rope(ball, to, length) }
    }

    pub(super) fn balls(&self) -> impl Iterator<Item = Entity> {
        let other = if let LinkEnd::Ball(other) = self.to { Some(other) } else { None };
        std::iter::once(self.ball).chain(other)
    }
}

/// The force with which a [`Link`] pulled at the end of the last frame. The plugin adds it and writes it. It is negative
/// if the link pushed, and it leaves out the jerk of a hit or a snap.
///
/// ```
/// use bevy::prelude::*;
/// use carom::Tension;
///
/// fn break_overloaded(links: Query<(Entity, &Tension)>, mut commands: Commands) {
///     for (link, _) in links.iter().filter(|(_, tension)| tension.0 > 50_000.0) {
///         commands.entity(link).despawn();
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, Reflect)]
#[reflect(Component, Default)]
pub struct Tension(pub f64);

/// A link's id in the simulation, and its turn to be taken in. It is apart from [`PhysicsId`], since a link may be put on
/// a ball's own entity.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct LinkEntry {
    pub id: Option<LinkId>,
    pub order: SpawnOrder,
}

fn arrive(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let next = world.get_resource_mut::<Membership>().map(|mut membership| membership.next_spawn());
    if let Some(mut entry) = world.get_mut::<LinkEntry>(entity) {
        entry.order = next.unwrap_or_default();
    }
}

/// Despawns a link. If its entity is also a body, that stays.
pub(super) fn cut(mut entity: EntityWorldMut) {
    if entity.contains::<PhysicsId>() {
        entity.remove::<(Link, Tension, LinkEntry)>();
    } else {
        entity.despawn();
    }
}
