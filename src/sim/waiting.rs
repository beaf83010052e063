//! Edits that a game makes while a frame is paused. The frame's end must not overwrite them.

use super::import::Slot;
use super::{Angle, Position, Spin, Velocity};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::Mutable;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

#[derive(Default)]
pub(super) struct Waiting {
    positions: Edits<Position>,
    angles: Edits<Angle>,
    velocities: Edits<Velocity>,
    spins: Edits<Spin>,
}

impl Waiting {
    /// Notes what has been edited since `written`.
    pub fn note(&mut self, world: &mut World, written: Tick) {
        self.positions.note(world, written);
        self.angles.note(world, written);
        self.velocities.note(world, written);
        self.spins.note(world, written);
    }

    /// Makes those edits again.
    pub fn repeat(&mut self, world: &mut World) {
        self.positions.repeat(world);
        self.angles.repeat(world);
        self.velocities.repeat(world);
        self.spins.repeat(world);
    }
}

#[derive(Default)]
struct Edits<T>(EntityHashMap<T>);

impl<T: Component<Mutability = Mutable> + Copy> Edits<T> {
    fn note(&mut self, world: &mut World, written: Tick) {
        let now = world.change_tick();
        for (entity, value) in world.query_filtered::<(Entity, Ref<T>), With<Slot>>().iter(world) {
            if value.last_changed().is_newer_than(written, now) {
                self.0.insert(entity, *value);
            }
        }
    }

    fn repeat(&mut self, world: &mut World) {
        for (entity, edit) in self.0.drain() {
            if let Some(mut value) = world.get_mut::<T>(entity) {
                *value = edit;
            }
        }
    }
}
