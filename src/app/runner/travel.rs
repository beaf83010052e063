//! Moving about in time: by a frame, by a hit, or to any moment that the history holds.

use super::afterglow::Afterglow;
use super::picture::Tally;
use super::{ALLOWANCE, Mark, Runner};
use crate::physics::{Explanation, Progress};
use crate::rules::{self, Ghost, Rollout};
use std::time::{Duration, Instant};

/// How long the window may wait for a rewind or a search. A longer rewind goes on as it draws.
const PATIENCE: Duration = Duration::from_millis(100);
/// Seconds that are run again before the goal to bring the trails back, and the most frames.
const RUN_UP: f64 = 1.5;
const MOST_RUN_UP: f64 = 400.0;
/// Frames ahead in which the next hit is looked for.
const LOOK_AHEAD: u64 = 1200;

/// The end of a frame, or one of its hits.
pub struct Goal {
    frame: u64,
    hit: Option<usize>,
    ghost: bool,
    /// The start of that frame, once it has been reached.
    before: Option<Box<Rollout>>,
}

/// The hit that the inspector shows.
pub struct Inspection {
    pub mark: Mark,
    pub explanation: Option<Explanation>,
    pub ghost: Option<Ghost>,
    /// The start of its frame.
    before: Rollout,
}

impl Runner {
    /// The frame that is on screen, or soon will be.
    pub fn frame(&self) -> u64 {
        self.goal.as_ref().map_or(self.picture.frame, |goal| goal.frame)
    }

    /// Whether a step or a rewind is still on its way.
    pub fn is_travelling(&self) -> bool {
        self.goal.is_some()
    }

    /// Pauses at the end of the frame on screen, or of the next if that has been reached.
    pub fn step_frame(&mut self) {
        (self.paused, self.inspection) = (true, None);
        if self.shown == 1.0 {
            self.goal = Some(Goal { frame: self.frame() + 1, hit: None, ghost: false, before: None });
            self.pursue(Instant::now() + PATIENCE);
        }
        self.shown = 1.0;
    }

    /// Pauses at the end of a frame that the history holds.
    pub fn seek(&mut self, frame: u64) {
        self.set_out(frame.clamp(*self.frames.start(), *self.frames.end()), None);
    }

    /// Pauses at the instant of a hit, and works out why it happened.
    pub fn inspect(&mut self, mark: Mark) {
        if mark.frame > *self.frames.start() {
            self.set_out(mark.frame, Some(mark.number));
        }
    }

    /// Drops the frame that is under way, and all that waits for it.
    fn set_out(&mut self, frame: u64, hit: Option<usize>) {
        let ghost = self.inspection.take().is_some_and(|inspection| inspection.ghost.is_some());
        let quick = self.picture.took < ALLOWANCE.0 / 32;
        let run_up = if quick { (RUN_UP * self.picture.settings.frame_rate).min(MOST_RUN_UP) as u64 } else { 0 };
        // In a level, the trail is that of the whole shot.
        let from =
            self.stage.last_shot().filter(|&shot| shot < frame).unwrap_or(frame).min(frame.saturating_sub(run_up));
        self.stage = self.history.restore(&self.stage, from);
        self.tally = Tally::default();
        self.tally.took = self.picture.took;
        self.queued.clear();
        self.growth = None;
        self.paused = true;
        self.afterglow = Afterglow::default();
        self.goal = Some(Goal { frame, hit, ghost, before: None });
        self.take_frame();
        self.pursue(Instant::now() + PATIENCE);
    }

    /// Runs towards the goal, until the time is up.
    pub(super) fn pursue(&mut self, deadline: Instant) {
        while let Some(goal) = self.goal.as_mut().filter(|goal| self.picture.frame < goal.frame) {
            let is_next = self.picture.frame + 1 == goal.frame && goal.before.is_none();
            if let Some(number) = goal.hit.filter(|_| is_next) {
                self.stage.catch_up();
                self.stage.ask_about(number);
                goal.before = Some(Box::new(self.stage.snapshot()));
            }
            if self.work_until(deadline) == Progress::Paused {
                return;
            }
        }
        if let Some(Goal { hit: Some(number), ghost, before: Some(before), .. }) = self.goal.take() {
            self.open(number, *before);
            self.set_ghost(ghost);
        }
    }

    /// Stops at the hit with this number in the frame on screen.
    fn open(&mut self, number: usize, before: Rollout) {
        let Some(&hit) = self.picture.hits.get(number) else { return };
        let mark = Mark { frame: self.picture.frame, number, seconds: self.picture.seconds_at(hit.t), hit };
        let explanation = self.stage.state().explanation().cloned();
        self.inspection = Some(Inspection { mark, explanation, ghost: None, before });
        self.shown = hit.t;
    }

    /// Inspects the hit after the instant on screen, or the one before it.
    pub fn step_hit(&mut self, forwards: bool) {
        let (current, now) = (self.inspection.as_ref().map(|open| (open.mark.frame, open.mark.number)), self.now());
        let (began, start) = (Instant::now(), self.picture.frame);
        let is_later = |mark: &Mark| current.map_or(mark.seconds > now, |current| (mark.frame, mark.number) > current);
        self.paused = true;
        loop {
            let mut marks = self.afterglow.marks.iter().filter(|mark| Some((mark.frame, mark.number)) != current);
            let found = if forwards { marks.find(|mark| is_later(mark)) } else { marks.rfind(|mark| !is_later(mark)) };
            match found {
                Some(&mark) => return self.inspect(mark),
                None if began.elapsed() > PATIENCE || self.goal.is_some() => break,
                None if forwards && self.picture.frame < start + LOOK_AHEAD => {
                    if self.work_until(began + PATIENCE) == Progress::Paused && self.picture.frame == start {
                        // A frame that slow is all but sure to have hits.
                        return self.set_out(start + 1, Some(0));
                    }
                }
                None if !forwards && self.afterglow.first_frame > *self.frames.start() => {
                    self.seek(self.afterglow.first_frame)
                }
                None => break,
            }
        }
        self.seek(start);
    }

    /// Flies the inspected ball again with the naive test: in a level, from the start of its shot.
    pub fn set_ghost(&mut self, wanted: bool) {
        let Some(Inspection { mark, ghost, before, .. }) = &mut self.inspection else { return };
        *ghost = wanted.then(|| {
            let at_shot = self.stage.last_shot().map(|frame| {
                let mut stage = self.history.replay(&self.stage, frame);
                stage.catch_up();
                stage.snapshot()
            });
            rules::ghost(at_shot.unwrap_or_else(|| before.clone()), mark.hit.ball)
        });
    }
}
