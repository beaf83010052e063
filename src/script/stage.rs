//! A scene running without a window.

use super::cues::{self, Script};
use super::expect::Failure;
use super::moment::Moment;
use crate::physics::{self, Budget, Progress};
use crate::rules::{self, Bodies, Rollout};
use crate::scene::{Action, Expect, Scene};
use bevy::ecs::message::message_update_system;

use crate::{CaromPlugin, TickBudget, tick_now};
use bevy::app::MainSchedulePlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use std::sync::Arc;

/// A scene that is stepped by hand. It has a Bevy world of its own, with the plugins that the window has.
pub struct Stage {
    world: World,
}

impl Stage {
    /// The scene at frame 0. It must be valid, as [`Scene::parse`] and [`Scene::check`] ensure.
    pub fn new(scene: impl Into<Arc<Scene>>) -> Self {
        let mut app = App::empty();
        app.add_plugins((MainSchedulePlugin, CaromPlugin, rules::plugin, cues::plugin));
        let mut world = std::mem::take(app.world_mut());
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let scene = scene.into();
        world.insert_resource(Script::of(&scene));
        Rollout::new(scene).put_in(&mut world);
        Self { world }
    }

    /// The scene that it started from.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.moment().play.scene
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.moment().play.frame
    }

    /// The balls and walls as they now are, and the last frame's hits.
    pub fn state(&self) -> &physics::World {
        self.world.state()
    }

    /// The Bevy world that it runs in.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The Bevy world, for a test to spawn into or edit between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// A hash of every ball's bits, as 16 hexadecimal digits.
    pub fn state_hash(&self) -> String {
        self.moment().state_hash()
    }

    /// The parts of `expect` that do not hold now.
    pub fn failures(&self, expect: &Expect) -> Vec<Failure> {
        self.moment().failures(expect)
    }

    /// Takes the script's actions for this frame, then runs it. A paused frame is finished instead.
    pub fn step(&mut self) {
        self.advance(Budget::UNLIMITED);
    }

    /// Runs a frame, but pauses if `budget` runs out: see [`physics::World::advance`].
    pub fn advance(&mut self, budget: Budget) -> Progress {
        self.world.resource_mut::<TickBudget>().0 = budget;
        // An `App` does these in each update. Without them, messages and removals pile up for ever.
        self.world.run_system_cached(message_update_system).expect("it needs no resource");
        self.world.clear_trackers();
        tick_now(&mut self.world)
    }

    /// Runs until `frame` frames have.
    pub fn run_to(&mut self, frame: u64) {
        while self.frame() < frame {
            self.step();
        }
    }

    /// Runs up to this frame in bounded memory, however many hits a frame has. `watch` is called after each frame, and
    /// at each pause in a hard frame.
    pub fn run_watched(&mut self, frame: u64, mut watch: impl FnMut(&Self)) {
        while self.frame() < frame {
            self.advance(TickBudget::default().0);
            watch(self);
        }
    }

    /// Takes an action now, as a slider or a click does, and keeps it for [`record`](super::record).
    /// A paused frame is finished first.
    pub fn act(&mut self, action: Action) {
        if self.state().is_mid_frame() {
            self.step();
        }
        cues::act(&mut self.world, action);
    }

    pub(crate) fn moment(&self) -> Moment<'_> {
        Moment::of(&self.world)
    }

    pub(super) fn script(&self) -> &Script {
        self.world.resource()
    }
}
