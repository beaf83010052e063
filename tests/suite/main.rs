//! One test binary, so that Bevy links once.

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
mod geometry;
mod habits;
mod heaps;
mod method;
mod naive;
mod parts;
mod pausing;
mod plugin;
mod properties;
mod queries;
mod reading;
mod rollback;
mod rulings;
mod run;
mod saving;
mod sliders;
mod smooth;
mod stalls;
mod symmetry;
mod tables;
mod touches;
mod vessels;

#[cfg(feature = "game")]
mod app;
#[cfg(feature = "game")]
mod interface;

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

fn scene(text: &str) -> carom::scene::Scene {
    carom::scene::Scene::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn scenes_in(folder: &str) -> Vec<(String, std::sync::Arc<carom::scene::Scene>)> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| (file.display().to_string(), carom::scene::Scene::load(file).unwrap().into())).collect()
}

#[track_caller]
fn assert_near(actual: bevy::math::DVec2, expected: [f64; 2]) {
    assert!(actual.distance(expected.into()) < 1e-9, "expected {expected:?}, actual {actual}");
}
