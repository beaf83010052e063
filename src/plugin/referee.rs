//! What a game hears while a frame is being swept.

use super::components::ball_bundle;
use super::export;
use super::messages::{Impact, Struck};
use super::parts::BornOf;
use super::resources::Entities;
use super::touches::Touches;
use super::waiting;
use crate::physics::Obstacle;
use crate::physics::{self, Birth, Parent, Referee, Ruling};
use bevy::prelude::*;

pub(super) struct Observers<'a> {
    pub world: &'a mut World,
    pub entities: &'a mut Entities,
}

impl Referee for Observers<'_> {
    fn rule(&mut self, &record: &physics::Hit) -> Ruling {
        let hit = export::message(self.entities, &record);
        let mut impact = Impact { hit, ruling: Ruling::default(), record };
        self.world.trigger_ref(&mut impact);
        let mut struck = Struck { entity: hit.ball, hit, ruling: impact.ruling };
        self.world.trigger_ref(&mut struck);
        if record.obstacle.wall().is_some() {
            struck.entity = hit.other;
            self.world.trigger_ref(&mut struck);
        }
        struck.ruling
    }

    fn rule_for_other(&mut self, record: &physics::Hit, pass: bool) -> Ruling {
        let hit = export::message(self.entities, record);
        let mut struck = Struck { entity: hit.ball, hit, ruling: Ruling { pass, ..default() } };
        self.world.trigger_ref(&mut struck);
        struck.ruling
    }

    fn welcome(&mut self, &Birth { id, ball, parent, .. }: &Birth) {
        let entity = match parent {
            Parent::Source(number) => {
                self.world.commands().spawn((ball_bundle(ball), BornOf(self.entities.sources[number]))).id()
            }
            Parent::Ball(parent) => self.copy(self.entities.of(Obstacle::Ball(parent)), ball),
        };
        self.entities.balls.push((id, entity));
    }
}

impl Observers<'_> {
    /// A copy may hit something in this very frame, and observers must then know it by its components.
    fn copy(&mut self, parent: Entity, ball: physics::Ball) -> Entity {
        // Spawning applies the observers' commands early, and the frame's end must not undo them.
        waiting::begin(self.world);
        self.world.flush();
        let own = (ball_bundle(ball), BornOf(parent));
        let Ok(mut parent) = self.world.get_entity_mut(parent) else { return self.world.spawn(own).id() };
        let copy = parent.clone_and_spawn_with_opt_out(|cloner| _ = cloner.linked_cloning(true).add_observers(true));
        if let Ok(mut copy) = self.world.get_entity_mut(copy) {
            if let Some(mut touches) = copy.get_mut::<Touches>() {
                *touches = default();
            }
            copy.insert(own);
        }
        copy
    }
}
