//! A scene running in real time: pausing, stepping, rewinding, and what there is to see of it.

mod afterglow;
mod draw;
mod picture;

pub use afterglow::Mark;
pub use draw::Style;
pub use picture::Picture;

use crate::physics::{Explanation, Hit, Playback};
use crate::rules::{self, Ghost, Rollout};
use crate::scene::{Action, Scene};
use crate::script::{self, Failure, History, Stage};
use afterglow::Afterglow;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool, block_on};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// CPU time that the simulation may take from one drawn frame. Past it the simulation slows down;
/// and a scene with a single frame that long runs on another thread.
const ALLOWANCE: Duration = Duration::from_millis(12);
/// How long a search for the next hit may take.
const PATIENCE: Duration = Duration::from_millis(250);
/// Seconds that are run again after a rewind, to bring the trails back.
const RUN_UP: f64 = 1.5;
const MOST_FAILURES: usize = 50;

struct Core {
    stage: Stage,
    history: History,
    /// Expectations that have failed so far.
    failures: Vec<Failure>,
    /// The next frame's picture. It is swapped with the shown one, so neither is allocated again.
    spare: Picture,
}

impl Core {
    fn step(&mut self) {
        let began = Instant::now();
        self.stage.step();
        let took = began.elapsed();
        self.history.note(&self.stage);
        self.check();
        self.spare.take(&self.stage, took);
    }

    /// Holds the scene to its expectations, for as long as nobody has interfered with it.
    fn check(&mut self) {
        let (stage, frame) = (&self.stage, self.stage.frame());
        self.failures.retain(|failure| failure.frame < frame);
        let due = stage.scene().expects.iter().filter(|expect| expect.frame == frame && !stage.was_touched());
        self.failures.extend(due.flat_map(|expect| stage.failures(expect)));
        self.failures.truncate(MOST_FAILURES);
    }
}

/// The hit that the inspector shows.
pub struct Inspection {
    pub mark: Mark,
    pub explanation: Option<Explanation>,
    pub ghost: Option<Ghost>,
}

pub struct Runner {
    core: Arc<Mutex<Core>>,
    /// A frame that is running on another thread.
    away: Option<Task<()>>,
    /// Actions that wait for it.
    queued: Vec<Action>,
    pub picture: Picture,
    /// How much of the picture's frame has been shown.
    shown: f64,
    pub paused: bool,
    pub time_scale: f64,
    /// The share of real time that the simulation has lately kept up with.
    pub keeping_up: f64,
    pub frames: std::ops::RangeInclusive<u64>,
    pub failures: Vec<Failure>,
    pub inspection: Option<Inspection>,
    /// The hits that came into view in the last advance.
    pub fresh: Vec<Hit>,
    afterglow: Afterglow,
    playback: Playback,
}

impl Runner {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self::on(Stage::new(scene))
    }

    pub fn resume(snapshot: Rollout) -> Self {
        Self::on(Stage::resume(snapshot, Vec::new(), 0))
    }

    fn on(stage: Stage) -> Self {
        let mut picture = Picture::of(&stage);
        picture.take(&stage, Duration::ZERO);
        let mut core = Core { history: History::new(&stage), failures: Vec::new(), spare: Picture::of(&stage), stage };
        core.check();
        Self {
            frames: core.history.frames(),
            failures: core.failures.clone(),
            core: Arc::new(Mutex::new(core)),
            away: None,
            queued: Vec::new(),
            picture,
            shown: 1.0,
            paused: false,
            time_scale: 1.0,
            keeping_up: 1.0,
            inspection: None,
            fresh: Vec::new(),
            afterglow: Afterglow::default(),
            playback: Playback::default(),
        }
    }

    /// The simulated time that is on screen.
    pub fn now(&self) -> f64 {
        self.picture.seconds_at(self.shown)
    }

    /// Lets `seconds` of real time pass. Returns whether anything is moving.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.fresh.clear();
        if self.away.as_ref().is_some_and(Task::is_finished) {
            self.come_back();
        }
        if self.paused || self.away.is_none() && self.picture.is_still && self.afterglow.has_faded(self.now()) {
            return self.away.is_some();
        }
        self.inspection = None;
        let (began, wanted) = (Instant::now(), seconds * self.time_scale);
        let mut left = wanted;
        loop {
            let rest = (1.0 - self.shown) * self.picture.length;
            self.show_until(if left < rest { self.shown + left / self.picture.length } else { 1.0 });
            left = (left - rest).max(0.0);
            if left == 0.0 || self.away.is_some() || began.elapsed() > ALLOWANCE {
                break;
            } else if self.picture.took > ALLOWANCE {
                let core = self.core.clone();
                self.away =
                    Some(AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move { lock(&core).step() }));
            } else {
                self.run_frame();
            }
        }
        self.keeping_up += (1.0 - left / wanted.max(f64::MIN_POSITIVE) - self.keeping_up) / 20.0;
        true
    }

    fn show_until(&mut self, share: f64) {
        let (hits, shown) = (self.picture.hits.iter(), self.shown);
        self.fresh
            .extend(hits.filter(|hit| shown < 1.0 && hit.t >= shown && (hit.t < share || share == 1.0)).take(256));
        self.shown = share;
    }

    fn run_frame(&mut self) {
        lock(&self.core).step();
        self.take_frame();
    }

    fn take_frame(&mut self) {
        let mut core = lock(&self.core);
        std::mem::swap(&mut self.picture, &mut core.spare);
        self.frames = core.history.frames();
        self.failures.clone_from(&core.failures);
        self.afterglow.absorb(&self.picture);
        self.shown = if self.paused { 1.0 } else { 0.0 };
    }

    /// Waits for a frame that is away, and takes the actions that waited for it.
    fn come_back(&mut self) {
        if let Some(task) = self.away.take() {
            block_on(task);
            self.take_frame();
            std::mem::take(&mut self.queued).into_iter().for_each(|action| self.act(action));
        }
    }

    pub fn act(&mut self, action: Action) {
        if self.away.is_some() {
            // Of a slider's moves only the last matters.
            self.queued.pop_if(|last| {
                std::mem::discriminant(last) == std::mem::discriminant(&action) && !matches!(action, Action::Spawn(_))
            });
            return self.queued.push(action);
        }
        let Core { stage, history, .. } = &mut *lock(&self.core);
        history.branch(stage.frame());
        stage.act(action);
        self.picture.retake(stage);
        self.frames = history.frames();
        self.inspection = None;
    }

    /// Pauses at the end of the frame on screen, or of the next if that has been reached.
    pub fn step_frame(&mut self) {
        self.come_back();
        (self.paused, self.inspection) = (true, None);
        if self.shown == 1.0 {
            self.run_frame();
        }
        self.shown = 1.0;
    }

    /// Pauses at the end of a frame that the history holds.
    pub fn seek(&mut self, frame: u64) {
        self.come_back();
        (self.paused, self.inspection) = (true, None);
        let frame = frame.clamp(*self.frames.start(), *self.frames.end());
        let run_up = if self.picture.took < ALLOWANCE / 32 {
            (RUN_UP * self.picture.settings.frame_rate).min(400.0) as u64
        } else {
            0
        };
        let mut core = lock(&self.core);
        core.stage = core.history.replay(&core.stage, frame.saturating_sub(run_up));
        core.check();
        let Core { stage, spare, .. } = &mut *core;
        spare.take(stage, self.picture.took);
        drop(core);
        self.afterglow = Afterglow::default();
        self.take_frame();
        (self.picture.frame..frame).for_each(|_| self.run_frame());
    }

    /// Pauses at the instant of a hit, and works out why it happened.
    pub fn inspect(&mut self, frame: u64, number: usize) {
        if frame <= *self.frames.start() {
            return;
        }
        let had_ghost = self.inspection.as_ref().is_some_and(|inspection| inspection.ghost.is_some());
        self.seek(frame - 1);
        lock(&self.core).stage.ask_about(number);
        self.run_frame();
        let core = lock(&self.core);
        let Some(&hit) = core.stage.state().hits().get(number) else { return };
        let mark = Mark { frame, number, seconds: self.picture.seconds_at(hit.t), hit };
        self.inspection =
            Some(Inspection { mark, explanation: core.stage.state().explanation().cloned(), ghost: None });
        self.shown = hit.t;
        drop(core);
        self.set_ghost(had_ghost);
    }

    /// Inspects the hit after the instant on screen, or the one before it.
    pub fn step_hit(&mut self, forwards: bool) {
        self.come_back();
        let (current, now) = (self.inspection.as_ref().map(|open| (open.mark.frame, open.mark.number)), self.now());
        let (began, start) = (Instant::now(), self.picture.frame);
        let is_later = |mark: &Mark| current.map_or(mark.seconds > now, |current| (mark.frame, mark.number) > current);
        self.paused = true;
        while began.elapsed() < PATIENCE {
            let mut marks = self.afterglow.marks.iter().filter(|mark| Some((mark.frame, mark.number)) != current);
            let found = if forwards { marks.find(|mark| is_later(mark)) } else { marks.rfind(|mark| !is_later(mark)) };
            match found {
                Some(mark) => return self.inspect(mark.frame, mark.number),
                None if forwards && self.picture.frame < start + 1200 => self.run_frame(),
                None if !forwards && self.picture.frame > *self.frames.start() => {
                    self.seek(self.afterglow.first_frame.saturating_sub(1))
                }
                None => break,
            }
        }
        self.seek(start);
    }

    /// Flies the inspected ball again with the naive test: in a level, from the start of its shot.
    pub fn set_ghost(&mut self, wanted: bool) {
        let Some(Inspection { mark, ghost, .. }) = &mut self.inspection else { return };
        *ghost = wanted.then(|| {
            let core = lock(&self.core);
            let mut stage = core.history.replay(&core.stage, core.stage.last_shot().unwrap_or(mark.frame - 1));
            stage.catch_up();
            rules::ghost(stage.snapshot(), mark.hit.ball)
        });
    }

    pub fn snapshot(&mut self) -> Rollout {
        self.come_back();
        lock(&self.core).stage.snapshot()
    }

    /// Everything up to the frame on screen, as a file that is a test.
    pub fn recording(&mut self) -> Scene {
        self.come_back();
        let core = lock(&self.core);
        script::record(&core.history.replay(&core.stage, core.stage.frame()))
    }
}

fn lock(core: &Mutex<Core>) -> MutexGuard<'_, Core> {
    core.lock().unwrap_or_else(PoisonError::into_inner)
}
