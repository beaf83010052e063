//! Holding the scene to its expectations, for as long as nobody has interfered with it.

use crate::Physics;
use crate::rules::Play;
use crate::script::cues::Script;
use crate::script::{Failure, Moment};
use bevy::prelude::*;

const MOST_FAILURES: usize = 50;

#[derive(Resource, Default, Deref)]
pub struct Failures {
    /// The expectations that have failed so far.
    #[deref]
    all: Vec<Failure>,
    /// The scene was tuned before it began, so its expectations are not about it.
    pub is_excused: bool,
    has_paused: bool,
}

pub fn check(mut failures: ResMut<Failures>, physics: Res<Physics>, play: Res<Play>, script: Res<Script>) {
    let Failures { all, is_excused, .. } = &mut *failures;
    let was_touched = || *is_excused || script.done().iter().any(|done| done.is_live);
    all.retain(|failure| failure.frame < play.frame);
    for expect in play.scene.expects.iter().filter(|expect| expect.frame == play.frame && !was_touched()) {
        all.extend(Moment { state: &physics, play: &play }.failures(expect));
    }
    all.truncate(MOST_FAILURES);
}

impl Failures {
    /// The frame of the first failure, the first time that this is asked after it.
    pub(super) fn take_frame_to_pause_at(&mut self) -> Option<u64> {
        let frame = self.all.first().filter(|_| !self.has_paused)?.frame;
        self.has_paused = true;
        Some(frame)
    }
}
