//! Bodies that sit out. Bevy's `Disabled` does that, and so does any disabling component that a game registers.

use super::membership::{Membership, PhysicsId};
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

/// Has a drain disable this ball instead of despawning it. The same goes for a ruling's `remove_ball`.
///
/// The entity then keeps all its components, so a [`Snapshot`](super::Snapshot) can bring it back whole. To use the
/// ball again, give it a new `Position` and remove its `Disabled`.
///
/// ```
/// use bevy::prelude::*;
/// use carom::{Ball, DisableOnDrain};
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Ball::new(10.0), DisableOnDrain, Name::new("cue ball")));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct DisableOnDrain;

/// The disabling components that are being observed.
#[derive(Resource, Default, Deref)]
pub(super) struct Disablers(Vec<ComponentId>);

/// Starts to observe each disabling component that has been registered since the last call.
pub(super) fn observe_new_disablers(
    filters: Res<DefaultQueryFilters>,
    mut known: ResMut<Disablers>,
    mut commands: Commands,
) {
    for id in filters.disabling_ids().skip(known.len()) {
        known.0.push(id);
        commands.spawn(Observer::new(disable).with_component(id));
        commands.spawn(Observer::new(enable).with_component(id));
    }
}

/// It takes the world, because a query cannot see a disabled entity.
fn disable(event: On<Add>, mut world: DeferredWorld) {
    let Some(mut id) = world.get_mut::<PhysicsId>(event.entity) else { return };
    let mut departed = std::mem::take(&mut *id);
    world.resource_mut::<Membership>().remove(&mut departed);
}

fn enable(event: On<Remove>, mut world: DeferredWorld) {
    if world.get::<PhysicsId>(event.entity).is_some() {
        world.resource_mut::<Membership>().returned.push(event.entity);
    }
}

/// Whether the entity has any disabling component.
pub(super) fn is_disabled(world: &World, entity: Entity) -> bool {
    let has = |entity: EntityRef| world.resource::<Disablers>().iter().any(|&id| entity.contains_id(id));
    world.get_entity(entity).is_ok_and(has)
}
