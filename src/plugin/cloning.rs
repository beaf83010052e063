//! Copying a ball's entity when a ruling splits the ball.

use bevy::ecs::component::{ComponentId, component_clone_via_reflect};
use bevy::ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

/// The components that a copy has had to do without, and that a warning has named.
#[derive(Resource, Default)]
struct Uncopied(HashSet<ComponentId>);

/// Spawns a copy of an entity, with its children and its observers.
pub(super) fn spawn_copy(world: &mut World, original: Entity) -> Entity {
    world.entity_mut(original).clone_and_spawn_with_opt_out(|cloner| {
        cloner.linked_cloning(true).add_observers(true).with_default_clone_fn(copy_without_clone);
    })
}

/// Copies a component that is not `Clone`, if it is reflected or is a plain marker. Any other earns a warning.
fn copy_without_clone(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let info = context.component_info();
    if info.layout().size() == 0 && info.drop().is_none() {
        #[allow(unsafe_code)]
        // SAFETY: the pointer is to a component of this very type. That type holds no data and has no destructor, so
        // its copy shares nothing with the original.
        unsafe {
            context.write_target_component_ptr(source.ptr());
        }
        return;
    }
    component_clone_via_reflect(source, context);
    if !context.target_component_written() {
        let (id, name) = (context.component_id(), context.component_info().name());
        context.queue_deferred(move |world, _| {
            if world.get_resource_or_init::<Uncopied>().0.insert(id) {
                log::warn!("a split ball's copy lacks the component {name}, since that is not `Clone`");
            }
        });
    }
}
