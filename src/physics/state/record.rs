//! What a frame leaves for the caller to read, in bounded memory.

use super::balls::{Balls, Motion, close_up};
use crate::physics::model::{Ball, BallId, Birth, Explanation, Hit, Parent, Stall, Trace, Turn};
use bevy::math::DVec2;

/// Hits that a paused frame holds back for its end: about 60 MB. More are handed over at the pause.
const MOST_HELD_HITS: usize = 1 << 19;
/// Corners past which a frame's paths are not kept, since they could only be drawn as a haze.
const MOST_TURNS: usize = 1 << 20;

static NO_PATHS: Trace = Trace { starts: Vec::new(), turns: Vec::new() };

/// How a frame went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// Its steps: one, and one more each time that a heap had to be solved again within it.
    pub steps: u32,
    /// Times that pinned balls kept only the motion that their walls and neighbours allow.
    pub jams: u32,
    /// The walls that [stalled](crate::physics::World::stalls), since they would have crushed a ball.
    pub crushes: u32,
}

/// A ball that a drain or a [`Ruling`](crate::physics::Ruling) removed at the end of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drained {
    /// Which ball it was.
    pub id: BallId,
    /// As it was when it was drained.
    pub ball: Ball,
}

/// Under the naive test: a ball's centre has gone through a solid wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tunnel {
    /// The ball that went through.
    pub ball: BallId,
    /// The share of the frame by which it was through.
    pub t: f64,
    /// Where it crossed.
    pub position: DVec2,
}

#[derive(Clone, Default)]
pub struct Record {
    pub births: Vec<Birth>,
    /// The balls that the frame removed, in order of id.
    pub drained: Vec<Drained>,
    pub hits: Vec<Hit>,
    pub tunnels: Vec<Tunnel>,
    pub stalls: Vec<Stall>,
    /// The frame's hits before those, which were handed over at a pause.
    earlier_hits: usize,
    pub trace: Trace,
    pub report: Report,
    /// The number of the hit to explain.
    pub asked: Option<usize>,
    pub explanation: Option<Explanation>,
}

impl Record {
    /// All but the trace's starts, which are the world's to set.
    pub fn clear(&mut self) {
        self.births.clear();
        self.drained.clear();
        self.hits.clear();
        self.tunnels.clear();
        self.stalls.clear();
        self.earlier_hits = 0;
        self.trace.turns.clear();
        self.report = Report::default();
        self.explanation = None;
    }

    /// The hits that a paused frame hands over.
    pub fn early_hits(&self) -> &[Hit] {
        if self.hits.len() < MOST_HELD_HITS { &[] } else { &self.hits }
    }

    pub fn forget_early_hits(&mut self) {
        if !self.early_hits().is_empty() {
            self.earlier_hits += self.hits.len();
            self.hits.clear();
        }
    }

    /// Whether the next hit is the one to explain.
    #[inline]
    pub fn is_asked(&self) -> bool {
        self.asked == Some(self.earlier_hits + self.hits.len())
    }

    /// The paths, if the frame has finished and they were all kept.
    pub fn paths(&self, is_finished: bool) -> &Trace {
        if is_finished && self.trace.turns.len() < MOST_TURNS { &self.trace } else { &NO_PATHS }
    }

    /// Notes where every ball is at the end of an interval.
    pub fn turn_all(&mut self, balls: &Balls, t: f64) {
        for ball in (0..balls.len()).filter(|&ball| balls.bodies[ball].motion != Motion::Asleep) {
            self.turn(balls, ball, t);
        }
    }

    /// Notes a corner where the ball now is, at share `t` of the frame.
    #[inline]
    pub fn turn(&mut self, balls: &Balls, ball: usize, t: f64) {
        if self.trace.turns.len() < MOST_TURNS {
            self.trace.turns.push(Turn { ball: balls.id(ball), t, position: balls.bodies[ball].position });
        }
    }

    /// Notes that the last ball came at share `t` of the frame. Until then its path stands still.
    pub fn note_birth(&mut self, balls: &Balls, parent: Parent, t: f64) -> Birth {
        let index = balls.len() - 1;
        let birth = Birth { ball: balls.get(index), t, id: balls.id(index), parent };
        self.births.push(birth);
        self.trace.starts.push(birth.ball.position);
        self.turn(balls, index, t);
        birth
    }

    /// A wall that slows and then stops has stalled only once.
    pub fn note_stall(&mut self, stall: Stall) {
        if self.stalls.iter().all(|earlier| earlier.wall != stall.wall) {
            self.stalls.push(stall);
            self.report.crushes += 1;
        }
    }

    /// Drops the paths of the balls that have been removed, which have no new index. `balls` are those that are left.
    pub fn drop_paths(&mut self, numbers: &[Option<usize>], balls: &Balls) {
        if self.trace.turns.len() >= MOST_TURNS {
            self.trace = Trace::default();
        }
        close_up(&mut self.trace.starts, numbers);
        self.trace.turns.retain(|turn| balls.index_of(turn.ball).is_some());
    }
}
