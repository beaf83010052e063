//! What a game hears while a frame is being swept.

use super::cloning;
use super::components::ball_bundle;
use super::export;
use super::messages::{Hit, Impact, Struck};
use super::parts::BornOf;
use super::resources::Physics;
use super::touches::Touches;
use super::waiting;
use crate::physics::Obstacle;
use crate::physics::{self, Birth, Parent, Referee, Ruling, Viewer};
use bevy::prelude::*;

pub(super) struct Observers<'a> {
    pub world: &'a mut World,
}

impl Observers<'_> {
    fn message(&self, record: &physics::Hit) -> Hit {
        let physics = self.world.resource::<Physics>();
        export::message(record, |body| physics.entity_of(body))
    }

    fn physics(&mut self) -> &mut Physics {
        self.world.resource_mut::<Physics>().into_inner()
    }
}

impl Viewer for Observers<'_> {
    fn view(&mut self) -> &mut physics::World {
        &mut self.physics().world
    }
}

impl Referee for Observers<'_> {
    fn rule(&mut self, &record: &physics::Hit) -> Ruling {
        let hit = self.message(&record);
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
        let hit = self.message(record);
        let mut struck = Struck { entity: hit.ball, hit, ruling: Ruling { pass, ..default() } };
        self.world.trigger_ref(&mut struck);
        struck.ruling
    }

    fn welcome(&mut self, &Birth { id, ball, parent, .. }: &Birth) {
        let entity = match parent {
            Parent::Source(number) => {
                let source = self.physics().entities.sources[number];
                self.world.commands().spawn((ball_bundle(ball), BornOf(source))).id()
            }
            Parent::Ball(parent) => {
                let parent = self.physics().entity_of(Obstacle::Ball(parent));
                self.copy(parent, ball)
            }
        };
        self.physics().entities.balls.push((id, entity));
    }
}

impl Observers<'_> {
    /// A copy may hit something in this very frame, and observers must then know it by its components.
    fn copy(&mut self, parent: Entity, ball: physics::Ball) -> Entity {
        // Spawning applies the observers' commands early, and the frame's end must not undo them.
        waiting::begin(self.world);
        self.world.flush();
        let own = (ball_bundle(ball), BornOf(parent));
        if self.world.get_entity(parent).is_err() {
            return self.world.spawn(own).id();
        }
        let copy = cloning::spawn_copy(self.world, parent);
        if let Ok(mut copy) = self.world.get_entity_mut(copy) {
            if let Some(mut touches) = copy.get_mut::<Touches>() {
                *touches = default();
            }
            copy.insert(own);
        }
        copy
    }
}
