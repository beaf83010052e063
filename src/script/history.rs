//! Going back in time. Snapshots are kept now and then; any frame between them is run again, which
//! gives the same bits.

use super::Stage;
use crate::rules::Rollout;
use std::collections::VecDeque;

/// Simulated seconds that can always be returned to.
const KEPT_SECONDS: f64 = 60.0;
/// Bytes of snapshots. Past this they are thinned out, so seeking slows and memory does not grow.
const MOST_BYTES: usize = 192 << 20;
const MOST_SNAPSHOTS: usize = 256;
const LEAST_SNAPSHOTS: usize = 4;

struct Snapshot {
    rollout: Rollout,
    cursor: usize,
}

/// The last minute of a [`Stage`], in bounded memory.
pub struct History {
    /// In frame order, each taken before its frame's actions. Never empty.
    snapshots: VecDeque<Snapshot>,
    /// The furthest frame that has been reached.
    latest: u64,
}

impl History {
    /// Starts with the stage as it now is.
    pub fn new(stage: &Stage) -> Self {
        Self { snapshots: [Snapshot { rollout: stage.snapshot(), cursor: stage.cursor }].into(), latest: stage.frame() }
    }

    /// The frames that can be returned to.
    pub fn frames(&self) -> std::ops::RangeInclusive<u64> {
        self.snapshots[0].rollout.play.frame..=self.latest
    }

    /// To be called after each frame.
    pub fn note(&mut self, stage: &Stage) {
        self.latest = self.latest.max(stage.frame());
        let room = (MOST_BYTES / stage.state().clone_size().max(1)).clamp(LEAST_SNAPSHOTS, MOST_SNAPSHOTS);
        let now = stage.play().seconds;
        if self.snapshots.back().is_some_and(|last| now < last.rollout.play.seconds + KEPT_SECONDS / (room - 2) as f64)
        {
            return;
        }
        self.snapshots.push_back(Snapshot { rollout: stage.snapshot(), cursor: stage.cursor });
        while self.snapshots.get(1).is_some_and(|second| second.rollout.play.seconds <= now - KEPT_SECONDS) {
            self.snapshots.pop_front();
        }
    }

    /// To be called when something new is done, which ends the future that was rewound from.
    pub fn branch(&mut self, frame: u64) {
        self.snapshots.truncate(self.snapshots.partition_point(|kept| kept.rollout.play.frame <= frame).max(1));
        self.latest = frame;
    }

    /// A second stage with the script of `stage`, at the last snapshot before `frame`, if there is one.
    pub fn restore(&self, stage: &Stage, frame: u64) -> Stage {
        // Starting before the frame, and not at it, leaves its hits and paths to look at.
        let before = self.snapshots.partition_point(|kept| kept.rollout.play.frame < frame);
        let Snapshot { rollout, cursor } = &self.snapshots[before.max(1) - 1];
        Stage::resume(rollout.clone(), stage.script.clone(), *cursor)
    }

    /// The same, run on until just after `frame` frames.
    pub fn replay(&self, stage: &Stage, frame: u64) -> Stage {
        let mut replay = self.restore(stage, frame);
        replay.run_to(frame.min(self.latest));
        replay
    }
}
