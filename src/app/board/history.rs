//! Going back in time. Snapshots are kept now and then; any frame between them is run again, which
//! gives the same bits.

use super::twins::Twins;
use crate::Physics;
use crate::rules::{Play, Rollout};
use crate::script::cues::Script;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// Simulated seconds that can always be returned to.
const KEPT_SECONDS: f64 = 60.0;
/// Bytes of snapshots. Past this they are thinned out, so seeking slows and memory does not grow.
const MOST_BYTES: usize = 192 << 20;
const MOST_SNAPSHOTS: usize = 256;
const LEAST_SNAPSHOTS: usize = 4;

#[derive(Clone)]
pub struct Snapshot {
    pub rollout: Rollout,
    /// How much of the script had been taken.
    pub cursor: usize,
    pub twins: Twins,
}

/// The board's last minute, in bounded memory.
#[derive(Resource)]
pub struct History {
    /// In frame order, each taken before its frame's actions. Never empty.
    snapshots: VecDeque<Snapshot>,
    /// The furthest frame that has been reached.
    latest: u64,
}

impl History {
    pub fn new(rollout: Rollout, twins: Twins) -> Self {
        Self { latest: rollout.play.frame, snapshots: [Snapshot { rollout, cursor: 0, twins }].into() }
    }

    /// The frames that can be returned to.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.snapshots[0].rollout.play.frame..=self.latest
    }

    pub fn earliest_seconds(&self) -> f64 {
        self.snapshots[0].rollout.play.seconds
    }

    /// That of the last snapshot before this simulated time, or else of the first.
    pub fn frame_before(&self, seconds: f64) -> u64 {
        let earlier = self.snapshots.partition_point(|snapshot| snapshot.rollout.play.seconds < seconds);
        self.snapshots[earlier.saturating_sub(1)].rollout.play.frame
    }

    pub fn forget_twins(&mut self) {
        for snapshot in &mut self.snapshots {
            snapshot.twins = Twins::default();
        }
    }

    /// To be called when something new is done, which ends the future that was rewound from.
    pub fn branch(&mut self, frame: u64) {
        let kept = self.snapshots.partition_point(|snapshot| snapshot.rollout.play.frame <= frame);
        self.snapshots.truncate(kept.max(1));
        self.latest = frame;
    }

    /// The last snapshot before `frame`, or else the first. Running on from it leaves that frame's
    /// hits and paths to look at.
    pub fn before(&self, frame: u64) -> Snapshot {
        let earlier = self.snapshots.partition_point(|snapshot| snapshot.rollout.play.frame < frame);
        self.snapshots[earlier.saturating_sub(1)].clone()
    }

    /// The last snapshot before `frame`, and the script that runs it on.
    pub fn start_before(&self, script: &Script, frame: u64) -> (Rollout, Script) {
        let Snapshot { rollout, cursor, .. } = self.before(frame);
        (rollout, Script { cursor, ..script.clone() })
    }

    /// A copy of the scene after this many frames and the actions that followed them.
    pub fn replay(&self, script: &Script, frame: u64) -> Rollout {
        let (mut rollout, mut script) = self.start_before(script, frame);
        loop {
            while let Some(action) = script.take_due(rollout.play.frame) {
                rollout.act(&action);
            }
            if rollout.play.frame >= frame {
                return rollout;
            }
            rollout.step();
        }
    }
}

pub fn note(
    mut history: ResMut<History>,
    physics: Res<Physics>,
    play: Res<Play>,
    script: Res<Script>,
    twins: Res<Twins>,
) {
    let History { snapshots, latest } = &mut *history;
    *latest = play.frame.max(*latest);
    let room = (MOST_BYTES / (physics.clone_size() * (1 + twins.len())).max(1)).clamp(LEAST_SNAPSHOTS, MOST_SNAPSHOTS);
    let interval = KEPT_SECONDS / (room - 2) as f64;
    if snapshots.back().is_some_and(|last| play.seconds < last.rollout.play.seconds + interval) {
        return;
    }
    snapshots.push_back(Snapshot {
        rollout: Rollout::of(&physics, &play),
        cursor: script.cursor,
        twins: twins.clone(),
    });
    while snapshots.get(1).is_some_and(|second| second.rollout.play.seconds <= play.seconds - KEPT_SECONDS) {
        snapshots.pop_front();
    }
}
