//! Going back in time. Keyframes are kept now and then; any frame between them is run again, which
//! gives the same bits.

use super::twins::Twins;
use crate::Physics;
use crate::rules::{Play, Rollout};
use crate::script::cues::Replay;
use crate::script::cues::Script;
use bevy::prelude::*;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// Simulated seconds that can always be returned to.
const KEPT_SECONDS: f64 = 60.0;
/// Bytes of keyframes. Past this they are thinned out, so seeking slows and memory does not grow.
const MOST_BYTES: usize = 192 << 20;
const MOST_KEYFRAMES: usize = 256;
const LEAST_KEYFRAMES: usize = 4;

#[derive(Clone)]
pub struct Keyframe {
    pub replay: Replay,
    pub twins: Twins,
}

impl Keyframe {
    fn play(&self) -> &Play {
        &self.replay.rollout.play
    }
}

/// The board's last minute, in bounded memory.
#[derive(Resource)]
pub struct History {
    /// In frame order, each taken before its frame's actions. Never empty.
    keyframes: VecDeque<Keyframe>,
    /// The furthest frame that has been reached.
    latest: u64,
}

impl History {
    pub fn new(rollout: Rollout, twins: Twins) -> Self {
        Self {
            latest: rollout.play.frame,
            keyframes: [Keyframe { replay: Replay { rollout, cursor: 0 }, twins }].into(),
        }
    }

    /// The frames that can be returned to.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.keyframes[0].play().frame..=self.latest
    }

    pub fn earliest_seconds(&self) -> f64 {
        self.keyframes[0].play().seconds
    }

    /// The frame of the last keyframe before this simulated time, or else of the first keyframe.
    pub fn frame_before(&self, seconds: f64) -> u64 {
        let earlier = self.keyframes.partition_point(|keyframe| keyframe.play().seconds < seconds);
        self.keyframes[earlier.saturating_sub(1)].play().frame
    }

    pub fn forget_twins(&mut self) {
        for keyframe in &mut self.keyframes {
            keyframe.twins = Twins::default();
        }
    }

    /// To be called when something new is done, which ends the future that was rewound from.
    pub fn branch(&mut self, frame: u64) {
        let kept = self.keyframes.partition_point(|keyframe| keyframe.play().frame <= frame);
        self.keyframes.truncate(kept.max(1));
        self.latest = frame;
    }

    /// The last keyframe before `frame`, or else the first. Running on from it leaves that frame's
    /// hits and paths to look at.
    pub fn before(&self, frame: u64) -> Keyframe {
        let earlier = self.keyframes.partition_point(|keyframe| keyframe.play().frame < frame);
        self.keyframes[earlier.saturating_sub(1)].clone()
    }

    /// A copy of the scene after this many frames and the actions that followed them.
    pub fn replay(&self, script: &Script, frame: u64) -> Rollout {
        let mut replay = self.before(frame).replay;
        loop {
            replay.take_cues(script, |_| true);
            if replay.rollout.play.frame >= frame {
                return replay.rollout;
            }
            replay.rollout.step();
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
    let History { keyframes, latest } = &mut *history;
    *latest = play.frame.max(*latest);
    let room = (MOST_BYTES / (physics.clone_size() * (1 + twins.len())).max(1)).clamp(LEAST_KEYFRAMES, MOST_KEYFRAMES);
    let interval = KEPT_SECONDS / (room - 2) as f64;
    if keyframes.back().is_some_and(|last| play.seconds < last.play().seconds + interval) {
        return;
    }
    let replay = Replay { rollout: Rollout::of(&physics, &play), cursor: script.cursor };
    keyframes.push_back(Keyframe { replay, twins: twins.clone() });
    while keyframes.get(1).is_some_and(|second| second.play().seconds <= play.seconds - KEPT_SECONDS) {
        keyframes.pop_front();
    }
}
