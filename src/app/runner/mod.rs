//! A scene running in real time: pausing, stepping, rewinding, and what there is to see of it.

mod afterglow;
mod draw;
mod picture;
mod travel;

pub use afterglow::Mark;
pub use draw::Style;
pub use picture::Picture;
pub use travel::Inspection;

use crate::RealTimeShare;
use crate::physics::{Budget, Hit, Playback, Progress};
use crate::rules::{Growth, Rollout};
use crate::scene::{Action, Scene};
use crate::script::{self, Failure, History, Stage};
use afterglow::Afterglow;
use picture::Tally;
use std::mem::discriminant;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The time that the simulation may take from one drawn frame: as much as the rest of that frame
/// took, within this range. Past it the simulation runs slow.
const ALLOWANCE: (Duration, Duration) = (Duration::from_millis(12), Duration::from_millis(30));
/// The work between looks at the clock: a few milliseconds.
const SLICE: Budget = Budget::new(50_000);
/// Seconds. A longer drawn frame is a sleep or a stall, and its time is not made up.
pub const LONGEST_FRAME: f64 = 0.1;
const MOST_FAILURES: usize = 50;

pub struct Runner {
    stage: Stage,
    history: History,
    /// The frame that is under way.
    tally: Tally,
    /// Actions that wait for its end.
    queued: Vec<Action>,
    pub growth: Option<Growth>,
    /// A recording has been asked for, and also waits. Nothing else runs meanwhile.
    pub wants_recording: bool,
    /// Where a rewind is still on its way to.
    goal: Option<travel::Goal>,
    /// The last finished frame.
    pub picture: Picture,
    /// How much of it has been shown.
    shown: f64,
    /// Whether it has yet to be drawn.
    is_new: bool,
    pub paused: bool,
    pub time_scale: f64,
    pub keeping_up: RealTimeShare,
    /// When the last advance began and ended, if the scene was running then.
    last_advance: Option<(Instant, Instant)>,
    pub frames: std::ops::RangeInclusive<u64>,
    /// Expectations that have failed so far.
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
        let history = History::new(&stage);
        let mut runner = Self {
            frames: history.frames(),
            picture: Picture::of(&stage),
            stage,
            history,
            tally: Tally::default(),
            queued: Vec::new(),
            growth: None,
            wants_recording: false,
            goal: None,
            shown: 1.0,
            is_new: true,
            paused: false,
            time_scale: 1.0,
            keeping_up: RealTimeShare::default(),
            last_advance: None,
            failures: Vec::new(),
            inspection: None,
            fresh: Vec::new(),
            afterglow: Afterglow::default(),
            playback: Playback::default(),
        };
        runner.check();
        runner
    }

    /// The simulated time that is on screen.
    pub fn now(&self) -> f64 {
        self.picture.seconds_at(self.shown)
    }

    /// How much of the next frame is done, if that has been under way for this long.
    pub fn slow_frame(&self, at_least: Duration) -> Option<f64> {
        self.stage.state().frame_share().filter(|_| self.tally.took >= at_least)
    }

    /// Whether an action waits for the end of a frame.
    pub fn has_queued(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Lets `seconds` of real time pass. Returns whether anything is moving.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.fresh.clear();
        // Setting up a great crowd has used this drawn frame's time already.
        if std::mem::take(&mut self.is_new) {
            return true;
        }
        let (began, last) = (Instant::now(), self.last_advance.take());
        let drawing = last.map_or(Duration::ZERO, |(_, ended)| began - ended);
        let deadline = began + drawing.clamp(ALLOWANCE.0, ALLOWANCE.1);
        if self.goal.is_some() {
            self.pursue(deadline);
            return true;
        }
        if self.wants_recording {
            if !self.can_record() {
                self.work_until(deadline);
            }
            return true;
        }
        let has_grown = self.grow();
        if self.paused && self.has_queued() {
            self.work_until(deadline);
            return true;
        }
        let is_still = self.picture.is_still && self.afterglow.has_faded(self.now());
        if self.paused || is_still && self.growth.is_none() && !self.stage.state().is_mid_frame() {
            return has_grown;
        }
        self.inspection = None;
        let wanted = seconds * self.time_scale;
        let played = self.play(wanted, deadline);
        if let Some((last_began, _)) = last {
            // A caller counts a slow drawn frame as shorter than it was.
            let real = (began - last_began).as_secs_f64();
            let asked = wanted * (real / LONGEST_FRAME).max(1.0);
            self.keeping_up.note(asked - played, asked, real);
        }
        self.last_advance = Some((began, Instant::now()));
        true
    }

    /// Shows up to this many simulated seconds, and returns how many there was time for.
    fn play(&mut self, wanted: f64, deadline: Instant) -> f64 {
        let mut left = wanted;
        loop {
            let rest = (1.0 - self.shown) * self.picture.length;
            self.show_until(if left < rest { self.shown + left / self.picture.length } else { 1.0 });
            left = (left - rest).max(0.0);
            if left == 0.0 || self.work_until(deadline) == Progress::Paused {
                return wanted - left;
            }
        }
    }

    fn show_until(&mut self, share: f64) {
        let (hits, shown) = (self.picture.hits.iter(), self.shown);
        self.fresh
            .extend(hits.filter(|hit| shown < 1.0 && hit.t >= shown && (hit.t < share || share == 1.0)).take(256));
        self.shown = share;
    }

    /// Works on the next frame until it ends or the time is up.
    fn work_until(&mut self, deadline: Instant) -> Progress {
        let mut now = Instant::now();
        while now < deadline {
            let progress = self.stage.advance(SLICE);
            let before = std::mem::replace(&mut now, Instant::now());
            self.tally.add(self.stage.state().hits(), now - before);
            if progress == Progress::Finished {
                self.history.note(&self.stage);
                self.take_frame();
                return progress;
            }
        }
        Progress::Paused
    }

    /// Shows the frame that has just ended, and takes the actions that waited for it.
    fn take_frame(&mut self) {
        self.check();
        self.picture.take(&self.stage, &mut self.tally);
        self.frames = self.history.frames();
        self.afterglow.absorb(&self.picture);
        self.shown = if self.paused { 1.0 } else { 0.0 };
        for action in std::mem::take(&mut self.queued) {
            self.act(action);
        }
        if self.picture.took > ALLOWANCE.0 && self.goal.is_none() && !self.wants_recording {
            self.grow();
        }
    }

    /// Holds the scene to its expectations, for as long as nobody has interfered with it.
    fn check(&mut self) {
        let (stage, frame) = (&self.stage, self.stage.frame());
        self.failures.retain(|failure| failure.frame < frame);
        let due = stage.scene().expects.iter().filter(|expect| expect.frame == frame && !stage.was_touched());
        self.failures.extend(due.flat_map(|expect| stage.failures(expect)));
        self.failures.truncate(MOST_FAILURES);
    }

    /// Takes an action now, or at the end of the frame that is under way.
    pub fn act(&mut self, action: Action) {
        if self.stage.state().is_mid_frame() {
            // Of a slider's moves only the last matters.
            let is_replaced = |earlier: &Action| discriminant(earlier) == discriminant(&action);
            self.queued.retain(|earlier| matches!(earlier, Action::Spawn(_)) || !is_replaced(earlier));
            self.picture.promise(&action);
            self.queued.push(action);
            return;
        }
        self.history.branch(self.stage.frame());
        self.stage.act(action);
        self.picture.retake(&self.stage);
        self.frames = self.history.frames();
        self.inspection = None;
        self.goal = None;
    }

    /// Starts the balls on their way to this mean radius.
    pub fn resize_balls(&mut self, radius: f64) {
        self.growth = Some(Growth::new(radius, self.picture.seconds));
    }

    /// Returns whether the balls changed size.
    fn grow(&mut self) -> bool {
        let (state, now) = (self.stage.state(), self.picture.seconds);
        let Some(growth) = self.growth.as_mut().filter(|_| !state.is_mid_frame()) else { return false };
        let action = growth.next(state, now);
        self.growth.take_if(|growth| growth.is_over(now));
        let Some(action) = action else { return false };
        self.act(action);
        true
    }

    pub fn snapshot(&self) -> Rollout {
        self.stage.snapshot()
    }

    /// Expectations come before their frame's actions, so a frame must end after the last of those.
    fn can_record(&self) -> bool {
        !self.stage.acted_since_frame() && !self.stage.state().is_mid_frame()
    }

    /// The recording that was asked for, once it is ready: everything so far, as a file that is a test.
    pub fn take_recording(&mut self) -> Option<Scene> {
        let is_ready = self.wants_recording && self.can_record();
        self.wants_recording &= !is_ready;
        is_ready.then(|| script::record(&mut self.stage))
    }
}
