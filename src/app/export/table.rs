//! The last minute's paths or hits, run again on another thread.

use crate::TickBudget;
use crate::app::board::BoardState;
use crate::app::files::Exported;
use crate::rules::Rollout;
use crate::script::cues::Script;
use crate::script::{Moment, Rows, Table};
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use std::io;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// A table takes no more frames once it has about this many rows, which a spreadsheet can still open.
const MOST_ROWS: usize = 500_000;

/// Dropping it stops the work.
pub struct Tabling {
    task: Option<Task<io::Result<Exported>>>,
    frames: RangeInclusive<u64>,
    reached: Arc<AtomicU64>,
}

impl Tabling {
    pub fn start(table: Table, only: Option<u64>, board: &BoardState, script: &Script) -> Self {
        let (earliest, last) = (*board.frames().start(), board.frame());
        let rows_a_frame = match (table, only) {
            (_, Some(_)) => 1,
            (Table::Paths, None) => board.physics.ball_count(),
            (Table::Hits, None) => board.marks.last_count,
        };
        let frames_that_fit = (MOST_ROWS / rows_a_frame.max(1)).max(1) as u64;
        let frames = earliest.max((last + 1).saturating_sub(frames_that_fit))..=last;
        let (rollout, script) = board.replay_from_before(*frames.start(), script);
        let reached = Arc::new(AtomicU64::new(0));
        let replay = Replay { rollout, script, frames: frames.clone(), reached: Arc::downgrade(&reached) };
        let task = AsyncComputeTaskPool::get().spawn(async move { replay.tabulate(table, only) });
        Self { task: Some(task), frames, reached }
    }

    pub fn share(&self) -> f32 {
        let done = self.reached.load(Ordering::Relaxed).saturating_sub(*self.frames.start());
        done as f32 / self.frames.clone().count() as f32
    }

    pub fn take_result(&mut self) -> Option<io::Result<Exported>> {
        self.task.take_if(|task| task.is_finished()).map(block_on)
    }
}

struct Replay {
    rollout: Rollout,
    script: Script,
    frames: RangeInclusive<u64>,
    reached: Weak<AtomicU64>,
}

impl Replay {
    fn tabulate(mut self, table: Table, only: Option<u64>) -> io::Result<Exported> {
        let mut rows = Rows::new(table, only, Vec::new())?;
        loop {
            let Rollout { state, play } = &self.rollout;
            let frame = play.frame + u64::from(state.is_mid_frame());
            if self.frames.contains(&frame) && (table == Table::Hits || !state.is_mid_frame()) {
                rows.add(Moment { state, play })?;
            }
            if play.frame >= *self.frames.end() || rows.count >= MOST_ROWS {
                break;
            }
            let reached = self.reached.upgrade().ok_or(io::ErrorKind::Interrupted)?;
            reached.store(play.frame, Ordering::Relaxed);
            self.advance();
        }
        let remark = format!(": {} rows, of frames {} to {}", rows.count, self.frames.start(), self.rollout.play.frame);
        let label = if table == Table::Paths { "-paths" } else { "-hits" };
        Ok(Exported { label, ending: "csv", bytes: rows.finish()?.into(), remark })
    }

    fn advance(&mut self) {
        while let Some(action) = self.script.take_due(self.rollout.play.frame) {
            self.rollout.act(&action);
        }
        self.rollout.advance(&mut TickBudget::default().0, |_| {});
    }
}
