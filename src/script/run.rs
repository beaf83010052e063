//! Running a whole scene: to check it, to record it, or to bring a recording up to date.

use super::expect::Failure;
use super::stage::Stage;
use crate::scene::Scene;
use std::sync::Arc;

/// Runs a scene as far as its last expectation, and returns those that fail.
pub fn check(scene: impl Into<Arc<Scene>>) -> Vec<Failure> {
    check_watched(scene.into(), |_| {})
}

/// Does what [`check`] does, and calls `watch` as [`Stage::run_watched`] does.
pub(crate) fn check_watched(scene: Arc<Scene>, mut watch: impl FnMut(&Stage)) -> Vec<Failure> {
    let mut expects: Vec<_> = scene.expects.iter().collect();
    expects.sort_by_key(|expect| expect.frame);
    let mut stage = Stage::new(scene.clone());
    let mut failures = Vec::new();
    for expect in expects {
        stage.run_watched(expect.frame, &mut watch);
        failures.extend(stage.failures(expect));
    }
    failures
}

/// The scene that `stage` began from, with everything done to it since, and what is true now as
/// its expectations. Expectations come before their frame's actions, so if one has just been
/// taken, a frame is run first.
pub fn record(stage: &mut Stage) -> Scene {
    if !stage.moment().can_record(stage.script()) {
        stage.step();
    }
    stage.moment().recording(stage.script())
}

/// Brings a scene's recorded expectations up to date, and returns those that changed.
pub fn update(scene: &mut Scene) -> Vec<Failure> {
    update_watched(scene, |_| {})
}

/// Does what [`update`] does, and calls `watch` as [`Stage::run_watched`] does.
pub(crate) fn update_watched(scene: &mut Scene, mut watch: impl FnMut(&Stage)) -> Vec<Failure> {
    let mut stage = Stage::new(scene.clone());
    let mut recorded: Vec<_> = scene.expects.iter_mut().filter(|expect| expect.recorded).collect();
    recorded.sort_by_key(|expect| expect.frame);
    let mut changes = Vec::new();
    for expect in recorded {
        stage.run_watched(expect.frame, &mut watch);
        let failed = stage.failures(expect);
        if !failed.is_empty() {
            *expect = stage.moment().observe(expect);
            let still_failing = stage.failures(expect);
            changes.extend(failed.into_iter().filter(|failure| !still_failing.contains(failure)));
        }
    }
    changes
}
