//! Taking in links. Each is compared with the simulation's, since it also changes when one of its balls comes or goes.

use super::Admission;
use crate::physics::{self, BallId, limits};
use crate::plugin::links::{Link, LinkEnd, LinkEntry, Tension, cut};
use crate::plugin::membership::PhysicsId;
use crate::plugin::resources::Physics;
use bevy::ecs::entity::Entities;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(SystemParam)]
pub struct LinkImport<'w, 's> {
    links: Query<'w, 's, (Entity, &'static Link, &'static mut LinkEntry)>,
    /// A link that is disabled or has been removed may still have one.
    tensions: Query<'w, 's, &'static mut Tension, Allow<Disabled>>,
    ids: Query<'w, 's, &'static PhysicsId>,
    all: &'w Entities,
}

impl LinkImport<'_, '_> {
    pub fn run(&mut self, Physics { world, entities, .. }: &mut Physics, admission: &mut Admission) {
        entities.links.retain(|&id, &mut entity| {
            let is_kept =
                self.links.get(entity).is_ok_and(|(_, _, entry)| entry.id == Some(id)) && world.link(id).is_some();
            if !is_kept {
                world.remove_link(id);
                self.tensions.get_mut(entity).into_iter().for_each(|mut tension| _ = tension.set_if_neq(Tension(0.0)));
            }
            is_kept
        });
        let mut arrivals = Vec::new();
        for (entity, link, entry) in &self.links {
            if !link.balls().all(|ball| self.all.contains_spawned(ball)) {
                admission.commands.entity(entity).queue_silenced(cut);
            }
            if self.has_wall_at_an_end(link) {
                admission.admit(entity, limits::require("number of walls that a link ties", 0.0..=0.0, &[1.0]));
            }
            let wanted = self.plain(link).filter(|plain| admission.admit(entity, plain.check()));
            match (entry.id.filter(|id| entities.links.get(id) == Some(&entity)), wanted) {
                (Some(id), Some(wanted)) if world.link(id) != Some(&wanted) => world.set_link(id, wanted),
                (Some(id), None) => world.remove_link(id),
                (None, Some(wanted)) => arrivals.push((entry.order, entity, wanted)),
                _ => {}
            }
        }
        arrivals.sort_unstable_by_key(|&(order, entity, _)| (order, entity));
        for (_, entity, link) in arrivals {
            let id = world.add_link(link);
            entities.links.insert(id, entity);
            if let Ok((_, _, mut entry)) = self.links.get_mut(entity) {
                entry.id = Some(id);
            }
        }
    }

    /// It is `None` unless the link ties a ball of the simulation to something else.
    fn plain(&self, &Link { kind, ball, to, length }: &Link) -> Option<physics::Link> {
        let to = match to {
            LinkEnd::Ball(other) if other == ball => return None,
            LinkEnd::Ball(other) => physics::LinkEnd::Ball(self.id_of(other)?),
            LinkEnd::Anchor(anchor) => physics::LinkEnd::Anchor(anchor),
        };
        Some(physics::Link { kind, ball: self.id_of(ball)?, to, length })
    }

    fn has_wall_at_an_end(&self, link: &Link) -> bool {
        link.balls().any(|end| self.ids.get(end).is_ok_and(|id| id.wall().is_some()))
    }

    fn id_of(&self, ball: Entity) -> Option<BallId> {
        self.ids.get(ball).ok()?.ball()
    }
}
