//! A scene running in real time: pausing, stepping, rewinding, and what there is to see of it.

mod afterglow;
mod draw;
mod picture;
mod travel;

pub use afterglow::Mark;
pub use draw::Style;
pub use picture::Picture;
pub use travel::Inspection;

use crate::app::sync::lock;
use crate::physics::{Hit, Playback};
use crate::rules::Rollout;
use crate::scene::{Action, Scene};
use crate::script::{self, Failure, History, Stage};
use afterglow::Afterglow;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool, block_on};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// CPU time that the simulation may take from one drawn frame. Past it the simulation slows down;
/// and a scene with a single frame that long runs on another thread.
const ALLOWANCE: Duration = Duration::from_millis(12);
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

pub struct Runner {
    core: Arc<Mutex<Core>>,
    /// A frame that is running on another thread.
    away: Option<Task<()>>,
    /// Actions that wait for it.
    queued: Vec<Action>,
    /// Where a rewind is still on its way to.
    goal: Option<travel::Goal>,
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
            goal: None,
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
        if self.goal.is_some() {
            self.pursue(ALLOWANCE);
            return true;
        } else if self.paused || self.away.is_none() && self.picture.is_still && self.afterglow.has_faded(self.now()) {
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
            }
            self.start_frame();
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

    /// Runs the next frame: here if it is likely to be quick, and otherwise on another thread.
    fn start_frame(&mut self) {
        if self.picture.took > ALLOWANCE {
            let core = self.core.clone();
            self.away = Some(AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move { lock(&core).step() }));
        } else {
            self.run_frame();
        }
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
        (self.inspection, self.goal) = (None, None);
    }

    pub fn snapshot(&mut self) -> Rollout {
        self.come_back();
        lock(&self.core).stage.snapshot()
    }

    /// Everything up to the frame on screen, as a file that is a test.
    pub fn recording(&mut self) -> Scene {
        self.come_back();
        if lock(&self.core).stage.acted_since_frame() {
            self.run_frame();
        }
        script::record(&mut lock(&self.core).stage)
    }
}
