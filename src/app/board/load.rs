//! Putting a scene on the board.

use super::clock::Clock;
use super::failures::{self, Failures};
use super::history::History;
use super::inspection::Inspector;
use super::marks::Marks;
use super::readings::{self, Readings};
use super::travel::Travel;
use super::twins::Twins;
use super::waiting::Pending;
use crate::RealTimeShare;
use crate::rules::Rollout;
use crate::scene::Scene;
use crate::script::cues::Script;
use bevy::prelude::*;
use std::sync::Arc;

/// The board has jumped to another scene or another moment, so what was left behind on it is stale.
#[derive(Event)]
pub struct BoardReplaced;

/// Starts a scene, with its cues.
pub fn load(world: &mut World, scene: Arc<Scene>) {
    let script = Script::of(&scene);
    start(world, Rollout::new(scene), script);
}

/// Gives twins to a scene that has just been loaded.
pub fn compare(world: &mut World) {
    let start = Rollout::of(world.resource(), world.resource());
    let twins = Twins::of(&start);
    world.insert_resource(History::new(start, twins.clone()));
    world.insert_resource(twins);
}

/// Carries on from a snapshot, with no past and no cues.
pub fn resume(world: &mut World, snapshot: Rollout) {
    start(world, snapshot, Script::default());
}

/// Despawns every ball and wall.
pub fn clear(world: &mut World) {
    load(world, Arc::default());
}

fn start(world: &mut World, rollout: Rollout, script: Script) {
    SuspendedBoard {
        history: History::new(rollout.clone(), Twins::default()),
        clock: Clock::new(rollout.play.seconds, rollout.state.settings().frame_rate),
        rollout,
        script,
        pending: Pending::default(),
        failures: Failures::default(),
        twins: Twins::default(),
    }
    .put_on(world);
}

/// A board that has been put aside, with its past.
pub struct SuspendedBoard {
    rollout: Rollout,
    script: Script,
    history: History,
    clock: Clock,
    pending: Pending,
    failures: Failures,
    twins: Twins,
}

impl SuspendedBoard {
    /// It leaves the board clear.
    pub fn take_from(world: &mut World) -> Self {
        fn take<R: Resource>(world: &mut World) -> R {
            world.remove_resource().expect("the board always has a scene")
        }
        let suspended = Self {
            rollout: Rollout::of(world.resource(), world.resource()),
            script: take(world),
            history: take(world),
            clock: Clock { shown: 1.0, is_new: true, ..take(world) },
            pending: take(world),
            failures: take(world),
            twins: take(world),
        };
        clear(world);
        suspended
    }

    pub fn put_on(self, world: &mut World) {
        world.resource_mut::<Readings>().start_afresh(&self.rollout.play.scene);
        world.insert_resource(self.script);
        world.insert_resource(self.history);
        world.insert_resource(self.clock);
        world.insert_resource(self.pending);
        world.insert_resource(self.failures);
        world.insert_resource(self.twins);
        world.insert_resource(Travel::default());
        world.insert_resource(RealTimeShare::default());
        replace(world, self.rollout);
    }
}

/// Makes the entities those of `rollout`. The script must already be at the same moment.
pub(super) fn replace(world: &mut World, rollout: Rollout) {
    world.insert_resource(Marks::after(rollout.play.frame));
    world.insert_resource(Inspector::default());
    rollout.put_in(world);

    world.run_system_cached(failures::check).expect("the board has its resources");
    readings::retake(world);
    world.trigger(BoardReplaced);
}
