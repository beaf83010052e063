//! The true path of every ball through the last frame, for drawing between frames.

use bevy::math::DVec2;

/// A corner in a ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The ball's number.
    pub ball: usize,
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
    /// For each ball, the start of the straight stretch it is on, and that stretch's two times.
    legs: Vec<(DVec2, f64, f64)>,
}

impl Playback {
    /// Where each ball was at share `t` of the frame, given where each ended it. It never cuts a corner.
    pub fn at(&mut self, trace: &Trace, ends: impl Iterator<Item = DVec2>, t: f64) -> &[DVec2] {
        let Self { positions, legs } = self;
        positions.clear();
        positions.extend(ends);
        legs.clear();
        legs.extend(trace.starts.iter().map(|&start| (start, 0.0, 1.0)));
        let (passed, ahead) = trace.turns.split_at(trace.turns.partition_point(|turn| turn.t <= t));
        for turn in passed {
            legs[turn.ball] = (turn.position, turn.t, 1.0);
        }
        for turn in ahead.iter().rev() {
            (positions[turn.ball], legs[turn.ball].2) = (turn.position, turn.t);
        }
        for (position, &(from, start, end)) in positions.iter_mut().zip(legs.iter()) {
            if t < end {
                *position = from + (*position - from) * ((t - start) / (end - start));
            }
        }
        positions
    }
}
