//! A copy of what there is to show of one frame, so that the next can run meanwhile.

use crate::physics::geometry::Bounds;
use crate::physics::{Hit, Report, Settings, Trace, Wall};
use crate::rules::{Game, mean_radius, rms_speed};
use crate::scene::Scene;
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
    pub speed: f64,
    pub radius: f64,
    pub energy: f64,
    pub momentum: f64,
    pub escaped: usize,
    pub sensed: usize,
    /// Whether running on would change nothing.
    pub is_still: bool,
}

impl Picture {
    pub(super) fn of(stage: &Stage) -> Self {
        Self { scene: stage.scene().clone(), bounds: stage.scene().bounds(), ..Self::default() }
    }

    pub fn seconds_at(&self, share: f64) -> f64 {
        self.seconds - (1.0 - share) * self.length
    }

    /// After a frame.
    pub(super) fn take(&mut self, stage: &Stage, took: Duration) {
        let state = stage.state();
        (self.frame, self.seconds, self.took) = (stage.frame(), stage.play().seconds, took);
        (self.length, self.report, self.hit_count) =
            (state.settings().frame_rate.recip(), state.report(), state.hits().len());
        self.hits.clear();
        self.hits.extend(state.hits().iter().take(MOST_HITS));
        self.retake(stage);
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
        (self.speed, self.radius, self.energy, self.momentum) =
            (rms_speed(state), mean_radius(state), state.energy(), state.momentum().length());
        (self.escaped, self.sensed) = (play.escaped(state), play.sensed);
        let idle = self.settings.gravity == DVec2::ZERO
            && state.balls().all(|ball| ball.velocity == DVec2::ZERO && ball.spin == 0.0);
        let unmoved = self.trace.starts.iter().eq(self.balls.iter().map(|ball| &ball.position));
        self.is_still = (state.is_at_rest() || idle && unmoved && state.walls().all(|(_, wall)| !wall.moves()))
            && !stage.awaits_anything();
    }
}
