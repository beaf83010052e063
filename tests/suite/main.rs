//! The tests that need scene files or the game. They are in one binary, so that Bevy links once.

#[path = "../common/mod.rs"]
mod common;

mod allocation;
mod arenas;
mod bricks;
mod campaign;
mod commands;
mod contact;
mod crossings;
mod crowding;
mod determinism;
mod game;
mod heaps;
mod machines;
mod mechanisms;
mod naive;
mod parts;
mod pausing;
mod properties;
mod queries;
mod reading;
mod rulings;
mod run;
mod run_players;
mod saving;
mod sliders;
mod smooth;
mod stalls;
mod symmetry;
mod tables;
mod vessels;

#[cfg(feature = "game")]
mod app;
#[cfg(feature = "game")]
mod interface;

use common::{assert_near, seeded};

fn scene(text: &str) -> carom::scene::Scene {
    carom::scene::Scene::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn scenes_in(folder: &str) -> Vec<(String, std::sync::Arc<carom::scene::Scene>)> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| (file.display().to_string(), carom::scene::Scene::load(file).unwrap().into())).collect()
}

fn rollout_of(stage: &carom::script::Stage) -> carom::rules::Rollout {
    let world = stage.world();
    carom::rules::Rollout::of(world.resource(), world.resource())
}

/// The result of the work on each item, in order, using every core.
fn in_parallel<T, R: Send>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let waiting = std::sync::Mutex::new(items.enumerate());
    let next = || waiting.lock().unwrap().next();
    let results = std::sync::Mutex::new(std::collections::BTreeMap::new());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some((place, item)) = next() {
                    let result = work(item);
                    results.lock().unwrap().insert(place, result);
                }
            });
        }
    });
    results.into_inner().unwrap().into_values().collect()
}
