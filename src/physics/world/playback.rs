//! Where the balls were partway through the last frame, for drawing between frames.

use super::World;
use crate::physics::model::{BallId, Turn};
use bevy::math::DVec2;

/// Finds where every ball was partway through the last frame. Keep one between calls, and it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Playback {
    positions: Vec<DVec2>,
    /// The chord that each ball is on. It is kept up to date only for balls that turned in the frame.
    chords: Vec<Chord>,
}

/// A straight part of a path, and the shares of the frame at which it begins and ends.
#[derive(Clone, Copy, Debug, Default)]
struct Chord {
    from: DVec2,
    to: DVec2,
    start: f64,
    end: f64,
}

impl Chord {
    fn whole(from: DVec2, to: DVec2) -> Self {
        Self { from, to, start: 0.0, end: 1.0 }
    }

    /// Narrows it to the part on which share `t` of the frame lies. Turns must come in time order.
    fn cut_at(&mut self, turn: &Turn, t: f64) {
        if turn.t <= t {
            self.from = turn.position;
            self.start = turn.t;
        } else if turn.t < self.end {
            self.to = turn.position;
            self.end = turn.t;
        }
    }

    #[inline]
    fn at(self, t: f64) -> DVec2 {
        let Self { from, to, start, end } = self;
        if t < end { from + (to - from) * ((t - start) / (end - start)) } else { to }
    }
}

impl Playback {
    /// Where each ball was at share `t` of the last frame, in the order of [`World::balls`]. It never cuts a corner.
    pub fn at(&mut self, world: &World, t: f64) -> &[DVec2] {
        let Self { positions, chords } = self;
        let trace = world.trace();
        let turns = trace.turns.iter().filter_map(|turn| Some((world.index_of(turn.ball)?, turn)));
        positions.clear();
        positions.extend((0..world.ball_count()).map(|index| world.position_of(index)));
        chords.resize(trace.starts.len(), Chord::default());
        for (index, _) in turns.clone() {
            chords[index] = Chord::whole(trace.starts[index], positions[index]);
        }
        for (index, turn) in turns.clone() {
            chords[index].cut_at(turn, t);
        }
        for (position, &start) in positions.iter_mut().zip(&trace.starts) {
            *position = Chord::whole(start, *position).at(t);
        }
        for (index, _) in turns {
            positions[index] = chords[index].at(t);
        }
        positions
    }
}

impl World {
    /// Where one ball was at share `t` of the last frame, unless it has been removed. For many balls, a [`Playback`] is
    /// quicker.
    pub fn position_at(&self, id: impl Into<BallId>, t: f64) -> Option<DVec2> {
        let id = id.into();
        let index = self.index_of(id)?;
        let end = self.ball_at(index).position;
        let mut chord = Chord::whole(self.trace().starts.get(index).copied().unwrap_or(end), end);
        for turn in self.trace().turns.iter().filter(|turn| turn.ball == id) {
            chord.cut_at(turn, t);
        }
        Some(chord.at(t))
    }
}
