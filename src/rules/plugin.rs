//! The rules, applied to the entities of a running scene.

use super::play::{Play, Rollout};
use crate::physics::Referee;
use crate::{AfterSweep, BornOf, Impact, Physics, between_frames, import_now, restore};
use bevy::prelude::*;

/// In `FixedUpdate` the rules steer walls, and in [`AfterSweep`] they count the frame and end shots.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RulesSystems;

/// It needs `CaromPlugin`, and a scene from [`Rollout::put_in`].
pub fn plugin(app: &mut App) {
    app.add_observer(referee).add_observer(welcome);
    app.add_systems(FixedUpdate, before_frame.in_set(RulesSystems));
    app.add_systems(AfterSweep, (count_crossings, after_frame.run_if(between_frames)).chain().in_set(RulesSystems));
}

fn before_frame(world: &mut World) {
    world.resource_scope(|world, mut play: Mut<Play>| play.before_frame(world));
}

fn referee(mut impact: On<Impact>, mut play: ResMut<Play>) {
    impact.ruling = play.rule(&impact.record);
}

fn welcome(_: On<Add, BornOf>, play: Option<ResMut<Play>>) {
    if let Some(mut play) = play {
        play.welcome_copy();
    }
}

fn count_crossings(physics: Res<Physics>, mut play: ResMut<Play>) {
    play.count_crossings(&physics);
}

fn after_frame(world: &mut World) {
    let has_edited = world.resource_scope(|world, mut play: Mut<Play>| play.after_frame(world));
    if has_edited {
        import_now(world);
    }
}

impl Rollout {
    /// A copy of the scene that is running.
    pub fn of(physics: &Physics, play: &Play) -> Self {
        Self { state: (**physics).clone(), play: play.clone() }
    }

    /// Makes this the scene that is running.
    pub fn put_in(self, world: &mut World) {
        restore(world, self.state);
        world.insert_resource(self.play);
    }
}
