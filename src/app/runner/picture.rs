//! What there is to show of the last finished frame.

use crate::physics::geometry::Bounds;
use crate::physics::{Hit, Report, Settings, Trace, Wall};
use crate::rules::{Census, Game, Room};
use crate::scene::{Action, Scene};
use crate::script::Stage;
use bevy::math::{DVec2, Vec2};
use std::sync::Arc;
use std::time::Duration;

/// Hits of one frame that are kept for flashes, sounds and the inspector.
const MOST_HITS: usize = 2000;

#[derive(Clone, Copy)]
pub struct Disc {
    /// At the frame's end.
    pub position: DVec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub spin: f32,
}

/// What is gathered from a frame while it is under way.
#[derive(Default)]
pub struct Tally {
    pub took: Duration,
    hits: Vec<Hit>,
    hit_count: usize,
}

impl Tally {
    pub fn add(&mut self, hits: &[Hit], took: Duration) {
        self.took += took;
        self.hit_count += hits.len();
        self.hits.extend(hits.iter().take(MOST_HITS - self.hits.len()));
    }
}

#[derive(Default)]
pub struct Picture {
    pub scene: Arc<Scene>,
    /// What the camera fits.
    pub bounds: Bounds,
    pub frame: u64,
    /// When the frame ended, and how long it was.
    pub seconds: f64,
    pub length: f64,
    /// The CPU time of its physics.
    pub took: Duration,
    pub balls: Vec<Disc>,
    pub trace: Trace,
    pub hits: Vec<Hit>,
    pub hit_count: usize,
    pub walls: Vec<(usize, Wall)>,
    pub arena: Option<usize>,
    pub settings: Settings,
    pub report: Report,
    pub game: Option<Game>,
    pub wall_pace: f64,
    pub room: Room,
    pub census: Census,
    pub energy: f64,
    pub momentum: f64,
    pub escaped: usize,
    pub sensed: usize,
    /// Whether running on would change nothing.
    pub is_still: bool,
}

impl Picture {
    pub(super) fn of(stage: &Stage) -> Self {
        let scene = stage.scene();
        let mut picture =
            Self { scene: scene.clone(), bounds: scene.bounds(), room: Room::of(scene), ..Self::default() };
        picture.take(stage, &mut Tally::default());
        picture
    }

    pub fn seconds_at(&self, share: f64) -> f64 {
        self.seconds - (1.0 - share) * self.length
    }

    /// After a frame. It leaves the tally empty.
    pub(super) fn take(&mut self, stage: &Stage, tally: &mut Tally) {
        self.frame = stage.frame();
        self.seconds = stage.play().seconds;
        self.length = stage.state().settings().frame_rate.recip();
        self.report = stage.state().report();
        self.took = std::mem::take(&mut tally.took);
        self.hit_count = std::mem::take(&mut tally.hit_count);
        self.hits.clear();
        self.hits.append(&mut tally.hits);
        self.retake(stage);
    }

    /// Shows the value of an action that has to wait, so that its slider stays where it was put.
    pub(super) fn promise(&mut self, action: &Action) {
        match *action {
            Action::FrameRate(rate) => self.settings.frame_rate = rate,
            Action::Gravity(gravity) => self.settings.gravity = gravity.0,
            Action::Restitution(restitution) => self.settings.restitution = restitution,
            Action::Friction(friction) => self.settings.friction = friction,
            Action::Drag(drag) => self.settings.drag = drag,
            Action::Method(method) => self.settings.method = method,
            Action::Radius(radius) => self.census.radius = radius,
            Action::Speed(speed) => self.census.speed = speed,
            Action::BallCount(count) => self.census.count = count,
            Action::WallPace(pace) => self.wall_pace = pace,
            Action::Paddle(_) | Action::Shoot(_) | Action::Spawn(_) => {}
        }
    }

    /// After an action between frames.
    pub(super) fn retake(&mut self, stage: &Stage) {
        let (state, play) = (stage.state(), stage.play());
        self.balls.clear();
        self.balls.extend(state.balls().map(|ball| Disc {
            position: ball.position,
            velocity: ball.velocity.as_vec2(),
            radius: ball.radius as f32,
            spin: ball.spin as f32,
        }));
        self.trace.starts.clone_from(&state.trace().starts);
        self.trace.turns.clone_from(&state.trace().turns);
        self.walls.clear();
        self.walls.extend(state.walls().map(|(number, wall)| (number, wall.clone())));
        (self.arena, self.settings, self.game, self.wall_pace) =
            (play.arena, state.settings(), play.game.clone(), play.machinery.pace);
        self.census = Census::of(state);
        self.energy = state.energy();
        self.momentum = state.momentum().length();
        (self.escaped, self.sensed) = (play.escaped(state), play.sensed);
        let idle = self.settings.gravity == DVec2::ZERO
            && state.balls().all(|ball| ball.velocity == DVec2::ZERO && ball.spin == 0.0);
        let unmoved = self.trace.starts.iter().eq(self.balls.iter().map(|ball| &ball.position));
        self.is_still = (state.is_at_rest() || idle && unmoved && state.walls().all(|(_, wall)| !wall.moves()))
            && !stage.awaits_anything();
    }
}
