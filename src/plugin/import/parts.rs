//! Taking in zones and sources. They are few, so any change replaces the whole list.

use super::Admission;
use crate::physics;
use crate::plugin::membership::SpawnOrder;
use crate::plugin::motion::{Angle, Position};
use crate::plugin::parts::{Source, Zone};
use crate::plugin::resources::Physics;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

type Parts<'w, 's, T> =
    Query<'w, 's, (Entity, &'static SpawnOrder, Ref<'static, T>, Ref<'static, Position>, Ref<'static, Angle>)>;

#[derive(SystemParam)]
pub struct PartImport<'w, 's> {
    zones: Parts<'w, 's, Zone>,
    sources: Parts<'w, 's, Source>,
}

impl PartImport<'_, '_> {
    pub fn run(
        &mut self,
        Physics { world, entities, .. }: &mut Physics,
        admission: &mut Admission,
        returned: &[Entity],
    ) {
        if has_changed(&self.zones, &entities.zones, returned) {
            let zones = in_order(&self.zones, &entities.zones).filter_map(|(entity, _)| {
                let (_, _, zone, position, angle) = self.zones.get(entity).ok()?;
                let zone = zone.plain(position.0, angle.0);
                admission.admit(entity, zone.check()).then_some((entity, zone))
            });
            let plain;
            (entities.zones, plain) = zones.unzip();
            world.set_zones(plain);
        }
        if has_changed(&self.sources, &entities.sources, returned) {
            let sources = in_order(&self.sources, &entities.sources).filter_map(|(entity, place)| {
                let (_, _, source, position, angle) = self.sources.get(entity).ok()?;
                let source = keeping_time(source.plain(position.0, angle.0), place.map(|place| world.sources()[place]));
                admission.admit(entity, source.check()).then_some((entity, source))
            });
            let plain;
            (entities.sources, plain) = sources.unzip();
            world.set_sources(plain);
        }
    }
}

/// An edited source keeps its rhythm, unless its new rate makes its next ball due sooner.
fn keeping_time(source: physics::Source, before: Option<physics::Source>) -> physics::Source {
    let Some(before) = before else { return source };
    let wait = if source.rate > before.rate { before.wait.min(source.rate.recip()) } else { before.wait };
    physics::Source { wait, ..source }
}

fn has_changed<T: Component>(parts: &Parts<T>, known: &[Entity], returned: &[Entity]) -> bool {
    let is_edited = parts
        .iter()
        .any(|(_, _, own, position, angle)| own.is_changed() || position.is_changed() || angle.is_changed());
    let has_left = known.iter().any(|&entity| !parts.contains(entity));
    is_edited || has_left || returned.iter().any(|&entity| parts.contains(entity))
}

/// In the order of spawning, each with its place among the known ones.
fn in_order<T: Component>(
    parts: &Parts<T>,
    known: &[Entity],
) -> impl Iterator<Item = (Entity, Option<usize>)> + use<T> {
    let places: EntityHashMap<usize> = known.iter().copied().zip(0..).collect();
    let mut entities: Vec<_> = parts.iter().map(|(entity, &order, ..)| (order, entity)).collect();
    entities.sort_unstable();
    entities.into_iter().map(move |(_, entity)| (entity, places.get(&entity).copied()))
}
