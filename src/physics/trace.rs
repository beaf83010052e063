//! The true path of every ball through the last frame, for drawing between frames.

use super::ids::BallId;
use bevy::math::DVec2;

/// A corner in a ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Whose path it is in.
    pub ball: BallId,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// The ball's centre.
    pub position: DVec2,
}

/// Each ball went straight from its start through its turns to where it is now.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Where each ball began the frame. Balls added since have no entry.
    pub starts: Vec<DVec2>,
    /// In time order.
    pub turns: Vec<Turn>,
}

/// Replays a [`Trace`]. Keeping one between calls saves allocating.
#[derive(Clone, Debug, Default)]
pub struct Playback {
    positions: Vec<DVec2>,
    /// The one that each ball is on. Only those of balls that turned are kept up.
    legs: Vec<Leg>,
}

/// A straight part of a path, and the shares of the frame at which it begins and ends.
#[derive(Clone, Copy, Debug, Default)]
struct Leg {
    from: DVec2,
    to: DVec2,
    start: f64,
    end: f64,
}

impl Leg {
    fn whole(from: DVec2, to: DVec2) -> Self {
        Self { from, to, start: 0.0, end: 1.0 }
    }

    #[inline]
    fn at(self, t: f64) -> DVec2 {
        let Self { from, to, start, end } = self;
        if t < end { from + (to - from) * ((t - start) / (end - start)) } else { to }
    }
}

impl Playback {
    /// Where each ball was at share `t` of the frame, given where each ended it. It never cuts a corner.
    pub fn at(&mut self, trace: &Trace, ends: impl Iterator<Item = DVec2>, t: f64) -> &[DVec2] {
        let Self { positions, legs } = self;
        positions.clear();
        positions.extend(ends);
        legs.resize(trace.starts.len(), Leg::default());
        for &Turn { ball: BallId(ball), .. } in &trace.turns {
            legs[ball] = Leg::whole(trace.starts[ball], positions[ball]);
        }
        let (passed, ahead) = trace.turns.split_at(trace.turns.partition_point(|turn| turn.t <= t));
        for turn in passed {
            legs[turn.ball.0].from = turn.position;
            legs[turn.ball.0].start = turn.t;
        }
        for turn in ahead.iter().rev() {
            legs[turn.ball.0].to = turn.position;
            legs[turn.ball.0].end = turn.t;
        }
        for (position, &start) in positions.iter_mut().zip(&trace.starts) {
            *position = Leg::whole(start, *position).at(t);
        }
        for &Turn { ball: BallId(ball), .. } in &trace.turns {
            positions[ball] = legs[ball].at(t);
        }
        positions
    }
}
