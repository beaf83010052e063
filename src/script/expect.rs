//! Holding a running scene to its `[[expect]]` tables.

use super::Stage;
use crate::physics::Solids;
use crate::physics::geometry::Bounds;
use crate::scene::{Expect, Scene};
use bevy::math::DVec2;
use std::sync::Arc;

const DEFAULT_TOLERANCE: f64 = 1e-6;

/// An expectation that did not hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("frame {frame}: {subject}: expected {expected}, actual {actual}")]
pub struct Failure {
    /// The frames that had run.
    pub frame: u64,
    /// The key, and the ball if it is about one.
    pub subject: String,
    /// What the file says.
    pub expected: String,
    /// What happened.
    pub actual: String,
    /// For a position: where the ball should have been, where it was, and its radius.
    pub places: Option<(DVec2, DVec2, f64)>,
}

/// Runs a scene as far as its last expectation, and returns those that fail.
pub fn check(scene: impl Into<Arc<Scene>>) -> Vec<Failure> {
    check_watched(scene.into(), |_| {})
}

/// The same, with a watcher as for [`Stage::run_watched`].
pub(crate) fn check_watched(scene: Arc<Scene>, mut watch: impl FnMut(&Stage)) -> Vec<Failure> {
    let mut expects: Vec<_> = scene.expects.iter().collect();
    expects.sort_by_key(|expect| expect.frame);
    let mut stage = Stage::new(scene.clone());
    let failures = expects.into_iter().flat_map(|expect| {
        stage.run_watched(expect.frame, &mut watch);
        stage.failures(expect)
    });
    failures.collect()
}

impl Stage {
    /// The parts of `expect` that do not hold now.
    pub fn failures(&self, expect: &Expect) -> Vec<Failure> {
        let (state, tolerance) = (self.state(), expect.tolerance.unwrap_or(DEFAULT_TOLERANCE));
        let mut failures = Vec::new();
        let mut hold = |holds: bool, subject: &str, expected: String, actual: String| {
            if !holds {
                failures.push(Failure { frame: self.frame(), subject: subject.into(), expected, actual, places: None });
            }
        };
        let pair = |pair: DVec2| format!("[{:?}, {:?}]", pair.x, pair.y);

        let number = expect.ball.unwrap_or(0);
        let ball = (number < state.ball_count()).then(|| state.ball(number));
        if let Some(ball) = ball {
            let of_ball = |key| format!("{key} of ball {number}");
            for (key, expected, actual) in
                [("position", expect.position, ball.position), ("velocity", expect.velocity, ball.velocity)]
            {
                if let Some(expected) = expected {
                    let off = expected.0.distance(actual);
                    hold(
                        off <= tolerance,
                        &of_ball(key),
                        pair(expected.0),
                        format!("{} (off by {off:.3e})", pair(actual)),
                    );
                }
            }
            if let Some(spin) = expect.spin {
                let actual = ball.spin.to_degrees();
                hold((spin - actual).abs() <= tolerance, &of_ball("spin"), format!("{spin:?}"), format!("{actual:?}"));
            }
            if let Some([a, b]) = expect.within {
                let expected = format!("within {} to {}", pair(a.0), pair(b.0));
                hold(
                    Bounds::between(a.0, b.0).contains(ball.position),
                    &of_ball("centre"),
                    expected,
                    pair(ball.position),
                );
            }
        } else {
            hold(!expect.is_about_a_ball(), "ball", format!("ball {number}"), format!("{} balls", state.ball_count()));
        }

        if let Some(number) = expect.inside {
            let wall = state.wall(number);
            let inside = wall.map(|wall| wall.encloses_each(state.balls().map(|ball| ball.position)));
            let escaped = state.ball_count() - inside.into_iter().flatten().filter(|&inside| inside).count();
            let solids = Solids::new(wall.into_iter().cloned());
            let sunk = state.balls().map(|ball| solids.depth(ball.position, ball.radius)).fold(0.0, f64::max);
            let actual = if escaped > 0 {
                format!("{escaped} of {} outside", state.ball_count())
            } else {
                format!("one sunk by {sunk:.3e}")
            };
            hold(escaped == 0 && sunk <= tolerance, "inside", format!("every ball inside wall {number}"), actual);
        }
        if let Some([low, high]) = expect.energy_ratio.map(<[f64; 2]>::from) {
            let scene = self.scene();
            let ratio = state.energy() / scene.all_balls().map(|ball| ball.energy(scene.world.gravity.0)).sum::<f64>();
            hold((low..=high).contains(&ratio), "energy_ratio", format!("{low:?} to {high:?}"), format!("{ratio:?}"));
        }
        let top_speed =
            |most| (most, state.balls().map(|ball| ball.velocity.length()).max_by(f64::total_cmp).unwrap_or(0.0));
        let limits = [
            ("max_speed", expect.max_speed.map(top_speed)),
            ("max_overlap", expect.max_overlap.map(|most| (most, state.worst_overlap()))),
        ];
        for (key, (most, actual)) in limits.into_iter().filter_map(|(key, limit)| Some((key, limit?))) {
            hold(actual <= most, key, format!("at most {most:?}"), format!("{actual:?}"));
        }

        let actual = self.observe(expect);
        for (key, expected, actual) in [
            ("ball_count", expect.ball_count, actual.ball_count),
            ("escaped", expect.escaped, actual.escaped),
            ("sensed", expect.sensed, actual.sensed),
            ("targets_left", expect.targets_left, actual.targets_left),
        ] {
            hold(expected == actual, key, expected.unwrap_or(0).to_string(), actual.unwrap_or(0).to_string());
        }
        hold(
            expect.state == actual.state,
            "state",
            expect.state.clone().unwrap_or_default(),
            actual.state.unwrap_or_default(),
        );

        if let Some(failure) = failures.iter_mut().find(|failure| failure.subject.starts_with("position")) {
            failure.places = expect.position.zip(ball).map(|(expected, ball)| (expected.0, ball.position, ball.radius));
        }
        failures
    }
}
