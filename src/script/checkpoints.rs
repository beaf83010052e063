//! A hash of the state about once a second, so that a recording can say when two runs part.

use crate::physics;
use std::hash::Hasher;

/// Past this many, every second one is dropped, and they are taken half as often.
const MOST: usize = 1024;

#[derive(Clone)]
pub(crate) struct Checkpoints {
    /// Frames and their hashes, in order.
    taken: Vec<(u64, u64)>,
    seconds_apart: f64,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self { taken: Vec::with_capacity(MOST), seconds_apart: 1.0 }
    }
}

pub(super) fn hash_of(state: &physics::World) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    state.hash_state(&mut hasher);
    hasher.finish()
}

impl Checkpoints {
    /// To be called at the end of each frame, before its actions. Those that a rewind has undone are dropped.
    pub fn note(&mut self, frame: u64, state: &physics::World) {
        self.taken.truncate(self.before(frame).len());
        let last = self.taken.last().map_or(0, |&(frame, _)| frame);
        if ((frame - last) as f64) < self.seconds_apart * state.settings().frame_rate {
            return;
        }
        self.taken.push((frame, hash_of(state)));
        if self.taken.len() == MOST {
            let mut place = 0..;
            self.taken.retain(|_| place.next().is_some_and(|place| place % 2 == 1));
            self.seconds_apart *= 2.0;
        }
    }

    pub fn before(&self, frame: u64) -> &[(u64, u64)] {
        &self.taken[..self.taken.partition_point(|&(taken, _)| taken < frame)]
    }
}
