//! Holding a running scene to its `[[expect]]` tables.

use super::moment::Moment;
use crate::physics::geometry::Bounds;
use crate::physics::{Ball, Solids};
use crate::scene::{Count, Expect};
use bevy::math::DVec2;

/// In units, or units a second: far above rounding, and far below anything that can be seen.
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

impl Moment<'_> {
    /// The parts of `expect` that do not hold now.
    pub fn failures(self, expect: &Expect) -> Vec<Failure> {
        let tolerance = expect.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        let mut check = Check { moment: self, expect, tolerance, failures: Vec::new() };
        match expect.wall {
            Some(number) => check.wall(number),
            None => check.ball(),
        }
        check.inside();
        check.limits();
        check.counts();
        check.failures
    }
}

struct Check<'a> {
    moment: Moment<'a>,
    expect: &'a Expect,
    tolerance: f64,
    failures: Vec<Failure>,
}

fn pair(pair: DVec2) -> String {
    format!("[{:?}, {:?}]", pair.x, pair.y)
}

impl Check<'_> {
    /// Returns the failure, if it is one.
    fn hold(&mut self, holds: bool, subject: &str, expected: String, actual: String) -> Option<&mut Failure> {
        let failure =
            Failure { frame: self.moment.play.frame, subject: subject.into(), expected, actual, places: None };
        (!holds).then(|| self.failures.push_mut(failure))
    }

    fn hold_near(&mut self, subject: &str, expected: DVec2, actual: DVec2) -> Option<&mut Failure> {
        let off = expected.distance(actual);
        self.hold(off <= self.tolerance, subject, pair(expected), format!("{} (off by {off:.3e})", pair(actual)))
    }

    fn hold_degrees(&mut self, subject: &str, expected: f64, actual: f64) {
        self.hold((expected - actual).abs() <= self.tolerance, subject, format!("{expected:?}"), format!("{actual:?}"));
    }

    fn wall(&mut self, number: usize) {
        let Some(wall) = self.moment.wall_motion(number) else {
            self.hold(false, "wall", format!("wall {number}"), "it has been removed".into());
            return;
        };
        let of_wall = |key| format!("{key} of wall {number}");
        let Expect { shift, angle, velocity, spin, .. } = *self.expect;
        for (key, expected, actual) in [("shift", shift, wall.shift), ("velocity", velocity, wall.velocity)] {
            if let Some(expected) = expected {
                self.hold_near(&of_wall(key), expected.0, actual);
            }
        }
        for (key, expected, actual) in [("angle", angle, wall.angle), ("spin", spin, wall.spin)] {
            if let Some(expected) = expected {
                self.hold_degrees(&of_wall(key), expected, actual);
            }
        }
    }

    fn ball(&mut self) {
        let Self { moment, expect, .. } = *self;
        let number = expect.ball.unwrap_or(0);
        let Some(Ball { position, velocity, spin, radius, .. }) = moment.ball(expect) else {
            let actual = format!("it is not among the {} balls", moment.state.ball_count());
            self.hold(!expect.is_about_a_ball(), "ball", format!("ball {number}"), actual);
            return;
        };
        let of_ball = |key| format!("{key} of ball {number}");
        if let Some(expected) = expect.position
            && let Some(failure) = self.hold_near(&of_ball("position"), expected.0, position)
        {
            failure.places = Some((expected.0, position, radius));
        }
        if let Some(expected) = expect.velocity {
            self.hold_near(&of_ball("velocity"), expected.0, velocity);
        }
        if let Some(expected) = expect.spin {
            self.hold_degrees(&of_ball("spin"), expected, spin.to_degrees());
        }
        if let Some([a, b]) = expect.within {
            let is_within = Bounds::between(a.0, b.0).contains(position);
            self.hold(is_within, &of_ball("centre"), format!("within {} to {}", pair(a.0), pair(b.0)), pair(position));
        }
    }

    fn inside(&mut self) {
        let Some(number) = self.expect.inside else { return };
        let state = self.moment.state;
        let wall = state.wall(number);
        let inside = wall.map(|wall| wall.encloses_each(state.balls().map(|ball| ball.position))).unwrap_or_default();
        let escaped = state.ball_count() - inside.into_iter().filter(|&inside| inside).count();
        let solids = Solids::new(wall.into_iter().cloned());
        let sunk = state.balls().map(|ball| solids.depth(ball.position, ball.radius)).fold(0.0, f64::max);
        let actual = if escaped > 0 {
            format!("{escaped} of {} outside", state.ball_count())
        } else {
            format!("one sunk by {sunk:.3e}")
        };
        self.hold(escaped == 0 && sunk <= self.tolerance, "inside", format!("every ball inside wall {number}"), actual);
    }

    fn limits(&mut self) {
        let Moment { state, play } = self.moment;
        if let Some([low, high]) = self.expect.energy_ratio.map(<[f64; 2]>::from) {
            let ratio = state.energy() / play.scene.world_at_start().energy();
            self.hold(
                (low..=high).contains(&ratio),
                "energy_ratio",
                format!("{low:?} to {high:?}"),
                format!("{ratio:?}"),
            );
        }
        if let Some(expected) = self.expect.momentum {
            self.hold_near("momentum", expected.0, state.momentum());
        }
        if let Some(most) = self.expect.max_speed {
            let top_speed = state.balls().map(|ball| ball.velocity.length()).max_by(f64::total_cmp).unwrap_or(0.0);
            self.hold(top_speed <= most, "max_speed", format!("at most {most:?}"), format!("{top_speed:?}"));
        }
        if let Some(most) = self.expect.max_overlap {
            let overlap = state.worst_overlap();
            self.hold(overlap <= most, "max_overlap", format!("at most {most:?}"), format!("{overlap:?}"));
        }
    }

    fn counts(&mut self) {
        let expect = self.expect;
        let actual = self.moment.observe(expect);
        for (key, expected, actual) in [
            ("ball_count", expect.ball_count, actual.ball_count),
            ("escaped", expect.escaped.map(Count::from), actual.escaped.map(Count::from)),
            ("sensed", expect.sensed, actual.sensed),
            ("targets_left", expect.targets_left.map(Count::from), actual.targets_left.map(Count::from)),
        ] {
            let text = |count: Option<Count>| count.unwrap_or(0.into()).to_string();
            self.hold(expected == actual, key, text(expected), text(actual));
        }
        let is_same = expect.state == actual.state;
        self.hold(is_same, "state", expect.state.clone().unwrap_or_default(), actual.state.unwrap_or_default());
    }
}
