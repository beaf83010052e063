//! Holding the scene to its expectations, for as long as nobody has interfered with it.

use crate::Physics;
use crate::rules::Play;
use crate::script::cues::Script;
use crate::script::{Failure, Moment};
use bevy::prelude::*;

const MOST_FAILURES: usize = 50;

/// The expectations that have failed so far.
#[derive(Resource, Default, Deref)]
pub struct Failures(Vec<Failure>);

pub fn check(mut failures: ResMut<Failures>, physics: Res<Physics>, play: Res<Play>, script: Res<Script>) {
    let was_touched = || script.done().iter().any(|done| done.is_live);
    failures.0.retain(|failure| failure.frame < play.frame);
    for expect in play.scene.expects.iter().filter(|expect| expect.frame == play.frame && !was_touched()) {
        failures.0.extend(Moment { state: &physics, play: &play }.failures(expect));
    }
    failures.0.truncate(MOST_FAILURES);
}
