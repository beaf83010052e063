//! Compare: copies of the scene that take the board's script, but find their hits by the naive test.

use super::readings::Tests;
use crate::Physics;
use crate::app::notices::Notices;
use crate::physics::Method;
use crate::rules::Rollout;
use crate::scene::Action;
use crate::script::cues::Replay;
use crate::script::cues::Script;
use bevy::prelude::*;

/// A twin's frame cannot pause, so it must be short.
pub const MOST_COMPARED: usize = 1000;

/// There are none unless the methods are being compared.
#[derive(Resource, Clone, Default, Deref)]
pub struct Twins(Vec<Twin>);

#[derive(Clone)]
pub struct Twin {
    pub replay: Replay,
    pub tests: Tests,
}

impl Twins {
    /// Makes the twins of a board that has not yet taken any cue.
    pub(super) fn of(start: &Rollout) -> Self {
        let twin = |method| {
            let mut rollout = start.clone();
            rollout.act(&Action::Method(method));
            Twin { replay: Replay { rollout, cursor: 0 }, tests: Tests::default() }
        };
        Self([Method::Naive, Method::Substeps].map(twin).into())
    }

    /// Takes the actions that the board has taken.
    pub(super) fn catch_up(&mut self, script: &Script) {
        for twin in &mut self.0 {
            twin.replay.take_cues(script, |action| !matches!(action, Action::Method(_)));
        }
    }
}

/// To be run when the board has swept a frame.
pub fn step_twins(mut twins: ResMut<Twins>, script: Res<Script>, physics: Res<Physics>, mut notices: ResMut<Notices>) {
    let counts = twins.iter().map(|twin| twin.replay.rollout.state.ball_count());
    if counts.map(|count| count.max(physics.ball_count())).any(|count| count > MOST_COMPARED) {
        twins.0.clear();
        notices.tell(format!("Compare has ended: it takes at most {MOST_COMPARED} balls."));
    }
    twins.catch_up(&script);
    for Twin { replay: Replay { rollout, .. }, tests } in &mut twins.0 {
        rollout.step();
        tests.note(&rollout.state);
    }
}
