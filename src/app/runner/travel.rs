//! Moving about in time: by a frame, by a hit, or to any moment that the history holds.

use super::afterglow::Afterglow;
use super::{ALLOWANCE, Mark, Runner, lock};
use crate::physics::Explanation;
use crate::rules::{self, Ghost, Rollout};
use std::time::{Duration, Instant};

/// How long the window may wait for a rewind or a search. A longer rewind goes on as it draws.
const PATIENCE: Duration = Duration::from_millis(200);
/// Seconds that are run again before the goal to bring the trails back, and the most frames.
const RUN_UP: f64 = 1.5;
const MOST_RUN_UP: f64 = 400.0;
/// Frames ahead in which the next hit is looked for.
const LOOK_AHEAD: u64 = 1200;

/// The end of a frame, or one of its hits.
#[derive(Clone, Copy)]
pub struct Goal {
    frame: u64,
    hit: Option<usize>,
    ghost: bool,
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
        self.goal.map_or(self.picture.frame, |goal| goal.frame)
    }

    /// Pauses at the end of the frame on screen, or of the next if that has been reached.
    pub fn step_frame(&mut self) {
        (self.paused, self.inspection) = (true, None);
        if self.shown == 1.0 {
            self.goal = Some(Goal { frame: self.frame() + 1, hit: None, ghost: false });
            self.pursue(PATIENCE);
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

    fn set_out(&mut self, frame: u64, hit: Option<usize>) {
        self.come_back();
        let ghost = self.inspection.take().is_some_and(|inspection| inspection.ghost.is_some());
        let quick = self.picture.took < ALLOWANCE / 32;
        let run_up = if quick { (RUN_UP * self.picture.settings.frame_rate).min(MOST_RUN_UP) as u64 } else { 0 };
        let mut core = lock(&self.core);
        // In a level, the trail is that of the whole shot.
        let from =
            core.stage.last_shot().filter(|&shot| shot < frame).unwrap_or(frame).min(frame.saturating_sub(run_up));
        core.stage = core.history.restore(&core.stage, from);
        core.check();
        let super::Core { stage, spare, .. } = &mut *core;
        spare.take(stage, self.picture.took);
        drop(core);
        (self.paused, self.afterglow, self.goal) = (true, Afterglow::default(), Some(Goal { frame, hit, ghost }));
        self.take_frame();
        self.pursue(PATIENCE);
    }

    /// Runs towards the goal, for no longer than `patience`.
    pub(super) fn pursue(&mut self, patience: Duration) {
        let began = Instant::now();
        while let Some(goal) = self.goal.filter(|_| self.away.is_none() && began.elapsed() < patience) {
            if self.picture.frame + u64::from(goal.hit.is_some()) < goal.frame {
                self.start_frame();
            } else {
                self.goal = None;
                goal.hit.into_iter().for_each(|number| self.open(number, goal.ghost));
            }
        }
    }

    /// Runs the next frame, and stops at its hit with this number.
    fn open(&mut self, number: usize, ghost: bool) {
        let mut core = lock(&self.core);
        core.stage.catch_up();
        core.stage.ask_about(number);
        let before = core.stage.snapshot();
        drop(core);
        self.run_frame();
        let explanation = lock(&self.core).stage.state().explanation().cloned();
        if let Some(&hit) = self.picture.hits.get(number) {
            let mark = Mark { frame: self.picture.frame, number, seconds: self.picture.seconds_at(hit.t), hit };
            (self.inspection, self.shown) = (Some(Inspection { mark, explanation, ghost: None, before }), hit.t);
            self.set_ghost(ghost);
        }
    }

    /// Inspects the hit after the instant on screen, or the one before it.
    pub fn step_hit(&mut self, forwards: bool) {
        self.come_back();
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
                None if forwards && self.picture.frame < start + LOOK_AHEAD => self.run_frame(),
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
            let core = lock(&self.core);
            let at_shot = core.stage.last_shot().map(|frame| {
                let mut stage = core.history.replay(&core.stage, frame);
                stage.catch_up();
                stage.snapshot()
            });
            rules::ghost(at_shot.unwrap_or_else(|| before.clone()), mark.hit.ball)
        });
    }
}
