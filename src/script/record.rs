//! Recordings: what happened, saved as a file that is a test.

use super::{Failure, Stage};
use crate::scene::{Cue, Expect, Scene, VERSION, Xy};

/// Balls whose state a recording spells out, for a reader and for the screen. A hash covers all.
const SPELLED_OUT: usize = 12;

impl Stage {
    /// `expect`, with each exact value that it gives replaced by what is true now.
    pub(super) fn observe(&self, expect: &Expect) -> Expect {
        let (state, play) = (self.state(), self.play());
        let ball = Some(expect.ball.unwrap_or(0))
            .filter(|&number| number < state.ball_count())
            .map(|number| state.ball(number));
        Expect {
            position: expect.position.map(|old| ball.map_or(old, |ball| Xy(ball.position))),
            velocity: expect.velocity.map(|old| ball.map_or(old, |ball| Xy(ball.velocity))),
            spin: expect.spin.map(|old| ball.map_or(old, |ball| ball.spin.to_degrees())),
            ball_count: expect.ball_count.map(|_| state.ball_count()),
            escaped: expect.escaped.map(|_| play.escaped(state)),
            sensed: expect.sensed.map(|_| play.sensed),
            targets_left: expect.targets_left.and(play.game.as_ref()).map(|game| game.targets_left()),
            state: expect.state.as_ref().map(|_| self.state_hash()),
            ..expect.clone()
        }
    }
}

/// The scene that `stage` began from, with everything done to it since, and what is true now as
/// its expectations. Expectations come before their frame's actions, so if one has just been
/// taken, a frame is run first.
pub fn record(stage: &mut Stage) -> Scene {
    if stage.acted_since_frame() || stage.state().is_mid_frame() {
        stage.step();
    }
    let (frame, count) = (stage.frame(), stage.state().ball_count());
    let blank = Expect { frame, recorded: true, ..Expect::default() };
    let whole = Expect {
        ball_count: Some(0),
        escaped: stage.play().arena.and(Some(0)),
        targets_left: Some(0),
        state: Some(String::new()),
        ..blank.clone()
    };
    // The first balls, and the latest, which a user has most likely just slung.
    let balls = (0..count).filter(|&ball| ball < SPELLED_OUT / 2 || ball + SPELLED_OUT / 2 >= count).map(|ball| {
        let pair = Some(Xy::default());
        Expect { ball: Some(ball), position: pair, velocity: pair, tolerance: Some(0.0), ..blank.clone() }
    });
    Scene {
        version: Some(VERSION),
        cues: stage.script[..stage.cursor].iter().map(|done| Cue::new(done.frame, done.action.clone())).collect(),
        expects: std::iter::once(whole).chain(balls).map(|expect| stage.observe(&expect)).collect(),
        ..Scene::clone(stage.scene())
    }
}

/// Brings a scene's recorded expectations up to date, and returns those that changed.
pub fn update(scene: &mut Scene) -> Vec<Failure> {
    update_watched(scene, |_| {})
}

/// The same, with a watcher as for [`Stage::run_watched`].
pub(crate) fn update_watched(scene: &mut Scene, mut watch: impl FnMut(&Stage)) -> Vec<Failure> {
    let mut stage = Stage::new(scene.clone());
    let mut recorded: Vec<_> = scene.expects.iter_mut().filter(|expect| expect.recorded).collect();
    recorded.sort_by_key(|expect| expect.frame);
    let changes = recorded.into_iter().flat_map(|expect| {
        stage.run_watched(expect.frame, &mut watch);
        let mut changes = stage.failures(expect);
        if !changes.is_empty() {
            *expect = stage.observe(expect);
            let left = stage.failures(expect);
            changes.retain(|change| !left.contains(change));
        }
        changes
    });
    changes.collect()
}
