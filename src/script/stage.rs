//! A running scene: a Bevy world of its own, with the plugin, the rules and a script.

use crate::physics::{self, Ball, Budget, Progress, Settings};
use crate::rules::{Bodies, Play, Rollout};
use crate::scene::{Action, Scene};
use crate::sim::{self, CaromPlugin, CaromSettings, Hit, Impact, Physics, Sensed, Spin, TickBudget, Velocity};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::hash::Hasher;
use std::sync::Arc;

/// An action at a frame.
#[derive(Clone)]
pub(crate) struct Scripted {
    pub frame: u64,
    pub action: Action,
    /// Whether it came from [`Stage::act`] and not from the file.
    pub live: bool,
}

/// A scene that is running. The window, the commands and the tests all use one.
pub struct Stage {
    world: World,
    /// In frame order.
    pub(super) script: Vec<Scripted>,
    /// How much of the script has happened.
    pub(super) cursor: usize,
}

impl Stage {
    /// The scene at frame 0. It must be valid, as [`Scene::parse`] and [`Scene::check`] ensure.
    pub fn new(scene: impl Into<Arc<Scene>>) -> Self {
        let scene = scene.into();
        let actions = scene
            .cues
            .iter()
            .flat_map(|cue| cue.actions().map(|action| Scripted { frame: cue.frame, action, live: false }));
        let mut script: Vec<_> = actions.collect();
        script.sort_by_key(|scripted| scripted.frame);
        Self::resume(Rollout::new(scene), script, 0)
    }

    pub(crate) fn resume(Rollout { state, play }: Rollout, script: Vec<Scripted>, cursor: usize) -> Self {
        let mut app = App::empty();
        app.add_plugins(CaromPlugin).insert_resource(play).add_observer(referee);
        app.edit_schedule(FixedPostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        let mut world = std::mem::take(app.world_mut());
        sim::adopt(&mut world, state);
        Self { world, script, cursor }
    }

    /// The scene that it started from.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.play().scene
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.play().frame
    }

    /// The balls and walls as they now are, and the last frame's hits.
    pub fn state(&self) -> &physics::World {
        self.world.state()
    }

    /// The Bevy world, for a test to spawn into or edit between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// A hash of every ball's bits, as 16 hexadecimal digits.
    pub fn state_hash(&self) -> String {
        let mut hasher = fnv::FnvHasher::default();
        self.state().hash_state(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    /// Takes the script's actions for this frame, then runs it. A paused frame is finished instead.
    pub fn step(&mut self) {
        self.advance(Budget::UNLIMITED);
    }

    /// The same, but pausing if `budget` runs out: see [`physics::World::advance`].
    pub fn advance(&mut self, budget: Budget) -> Progress {
        if !self.state().is_mid_frame() {
            self.catch_up();
            self.edit(|play, world| play.before_frame(world));
        }
        self.world.resource_mut::<Messages<Hit>>().update();
        self.world.resource_mut::<Messages<Sensed>>().update();
        self.world.resource_mut::<TickBudget>().0 = budget;
        self.world.run_schedule(FixedPostUpdate);
        // An `App` does this in each update. Without it, the list of removed components grows for ever.
        self.world.clear_trackers();
        self.edit(|play, world| play.count_crossings(world.state().hits()));
        if self.state().is_mid_frame() {
            return Progress::Paused;
        }
        if self.edit(|play, world| play.after_frame(world)) {
            sim::import_now(&mut self.world);
        }
        Progress::Finished
    }

    /// Runs until `frame` frames have.
    pub fn run_to(&mut self, frame: u64) {
        (self.frame()..frame).for_each(|_| self.step());
    }

    /// The same in bounded memory, however many hits a frame has. `watch` is called after each frame,
    /// and at each pause in a hard one.
    pub fn run_watched(&mut self, frame: u64, mut watch: impl FnMut(&Self)) {
        while self.frame() < frame {
            self.advance(TickBudget::default().0);
            watch(self);
        }
    }

    /// Takes an action now and adds it to the script, so that a replay takes it too. After a
    /// rewind, it replaces whatever was done from here on before. A paused frame is finished first.
    pub fn act(&mut self, action: Action) {
        if self.state().is_mid_frame() {
            self.step();
        }
        let (frame, future) = (self.frame(), self.script.split_off(self.cursor));
        self.script.extend(future.into_iter().filter(|scripted| !scripted.live));
        self.catch_up();
        self.script.insert(self.cursor, Scripted { frame, action, live: true });
        self.catch_up();
    }

    /// Takes the actions that are due before the next frame.
    pub(crate) fn catch_up(&mut self) {
        while let Some(next) = self.script.get(self.cursor).filter(|next| next.frame <= self.frame()).cloned() {
            self.cursor += 1;
            self.edit(|play, world| play.act(&next.action, world));
            // A paddle's action comes every frame, and edits nothing until that frame runs.
            if !matches!(next.action, Action::Paddle(_)) {
                sim::import_now(&mut self.world);
            }
        }
    }

    fn edit<T>(&mut self, edit: impl FnOnce(&mut Play, &mut World) -> T) -> T {
        self.world.resource_scope(|world, mut play: Mut<Play>| edit(&mut play, world))
    }

    pub(crate) fn play(&self) -> &Play {
        self.world.resource()
    }

    #[doc(hidden)]
    pub fn snapshot(&self) -> Rollout {
        Rollout { state: self.state().clone(), play: self.play().clone() }
    }

    /// Has the next frame leave the working behind its hit with this number in [`Self::state`].
    pub fn ask_about(&mut self, hit: usize) {
        self.world.resource_mut::<Physics>().world.ask_about(hit);
    }

    /// Whether anything has been done to it that its file does not say.
    pub fn was_touched(&self) -> bool {
        self.script[..self.cursor].iter().any(|done| done.live)
    }

    /// Whether an action has yet to take effect, or an expectation to come due.
    pub fn awaits_anything(&self) -> bool {
        let frame = self.frame();
        self.script.last().is_some_and(|last| last.frame >= frame)
            || self.scene().expects.iter().any(|expect| expect.frame > frame)
    }

    /// Whether an action has been taken since the last frame ran.
    pub(crate) fn acted_since_frame(&self) -> bool {
        self.script[..self.cursor].last().is_some_and(|last| last.frame == self.frame())
    }

    /// The frame after which the latest shot was fired.
    pub fn last_shot(&self) -> Option<u64> {
        self.script[..self.cursor].iter().rfind(|done| matches!(done.action, Action::Shoot(_))).map(|done| done.frame)
    }
}

fn referee(mut impact: On<Impact>, mut play: ResMut<Play>) {
    impact.ruling = play.judge(&impact.record);
}

/// The rules edit a running scene as any game would: through its components.
impl Bodies for World {
    fn state(&self) -> &physics::World {
        self.resource::<Physics>()
    }

    fn set_settings(&mut self, settings: Settings) {
        self.insert_resource(CaromSettings(settings));
    }

    fn add_balls(&mut self, balls: Vec<Ball>) {
        self.spawn_batch(balls.into_iter().map(sim::ball_bundle));
    }

    fn set_ball(&mut self, index: usize, ball: Ball) {
        let entity = self.resource::<Physics>().entities.balls[index];
        self.entity_mut(entity).insert(sim::ball_bundle(ball));
    }

    fn keep_balls(&mut self, count: usize) {
        let surplus: Vec<Entity> = self.resource::<Physics>().entities.balls.iter().copied().skip(count).collect();
        surplus.into_iter().rev().for_each(|entity| _ = self.despawn(entity));
    }

    fn steer_wall(&mut self, index: usize, velocity: DVec2, spin: f64) {
        let entity = self.resource::<Physics>().entities.walls.get(index).copied();
        if let Some(mut wall) = entity.and_then(|entity| self.get_entity_mut(entity).ok()) {
            wall.insert((Velocity(velocity), Spin(spin)));
        }
    }

    fn reverse_wall(&mut self, index: usize, t: f64, velocity: DVec2) {
        self.resource_mut::<Physics>().world.reverse_wall(index, t, velocity);
    }
}
