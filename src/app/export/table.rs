//! The last minute's paths or hits, run again on another thread.

use crate::TickBudget;
use crate::app::board::BoardState;
use crate::app::files::Exported;
use crate::app::job::{Job, Reporter};
use crate::physics::BallId;
use crate::rules::Rollout;
use crate::script::cues::Replay;
use crate::script::cues::Script;
use crate::script::{Moment, Rows, Table};
use std::io;
use std::ops::RangeInclusive;

/// A table takes no more frames once it has about this many rows, which a spreadsheet can still open.
const MOST_ROWS: usize = 500_000;

/// Dropping it stops the work.
pub struct Tabling {
    pub job: Job<io::Result<Exported>>,
    /// How many frames it must run.
    length: u64,
}

impl Tabling {
    pub fn start(table: Table, only: Option<BallId>, board: &BoardState, script: &Script) -> Self {
        let (earliest, last) = (*board.frames().start(), board.frame());
        let rows_a_frame = match (table, only) {
            (_, Some(_)) => 1,
            (Table::Paths, None) => board.physics.ball_count(),
            (Table::Hits, None) => board.marks.last_count,
        };
        let frames_that_fit = (MOST_ROWS / rows_a_frame.max(1)).max(1) as u64;
        let frames = earliest.max((last + 1).saturating_sub(frames_that_fit))..=last;
        let (replay, script) = (board.replay_from_before(*frames.start()), script.clone());
        let length = last - replay.rollout.play.frame;
        Self { job: Job::start(move |job| tabulate(replay, &script, frames, (table, only), &job)), length }
    }

    pub fn share(&self) -> f32 {
        self.job.steps() as f32 / self.length.max(1) as f32
    }
}

fn tabulate(
    mut replay: Replay,
    script: &Script,
    frames: RangeInclusive<u64>,
    (table, only): (Table, Option<BallId>),
    job: &Reporter,
) -> io::Result<Exported> {
    let mut rows = Rows::new(table, only, Vec::new())?;
    loop {
        let Rollout { state, play } = &replay.rollout;
        let frame = play.frame + u64::from(state.is_mid_frame());
        if frames.contains(&frame) && (table == Table::Hits || !state.is_mid_frame()) {
            rows.add(Moment { state, play })?;
        }
        if play.frame >= *frames.end() || rows.count >= MOST_ROWS || !job.step() {
            break;
        }
        replay.take_cues(script, |_| true);
        replay.rollout.advance(&mut TickBudget::default().0, |_| {});
    }
    let remark = format!(": {} rows, of frames {} to {}", rows.count, frames.start(), replay.rollout.play.frame);
    let label = if table == Table::Paths { "-paths" } else { "-hits" };
    Ok(Exported { subject: None, label, ending: "csv", bytes: rows.finish()?.into(), remark })
}
