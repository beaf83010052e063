//! Figures about the board, worked out once for each frame or edit.

use super::marks::Marks;
use crate::Physics;
use crate::physics::geometry::Bounds;
use crate::physics::{self, Obstacle};
use crate::rules::{BallStats, Play, Room};
use crate::scene::Scene;
use crate::script::cues::Script;
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::VecDeque;

pub const PLOT_SECONDS: f64 = 10.0;
const MOST_SAMPLES: f64 = 1200.0;
/// Simulated seconds for which a warning stays after its cause.
const WARNING_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub seconds: f64,
    /// The energy of motion and spin, and the energy of springs and of height above the scene's lowest corner.
    pub kinetic: f64,
    pub potential: f64,
    pub momentum: f64,
}

impl Sample {
    fn of(state: &physics::World, seconds: f64, bounds: Bounds) -> Self {
        let gravity = state.settings().gravity;
        let lowest = DVec2::select(gravity.cmpgt(DVec2::ZERO), bounds.max, bounds.min);
        let mut sample = Self { seconds, ..default() };
        let mut momentum = DVec2::ZERO;
        for ball in state.balls() {
            sample.kinetic += ball.energy(DVec2::ZERO);
            sample.potential += ball.mass * gravity.dot(lowest - ball.position);
            momentum += ball.mass * ball.velocity;
        }
        for wall in state.jointed_walls() {
            sample.kinetic += wall.energy(DVec2::ZERO);
            sample.potential += wall.mass * gravity.dot(lowest - wall.position - wall.moments_about(wall.position).0);
        }
        sample.potential += state.spring_energy();
        Self { momentum: momentum.length(), ..sample }
    }
}

/// Tests a frame, on average over the last few. A test is one ball's move or place against all that is near it:
/// one in each step, and for the sweep one more each time that a hit turns the ball.
#[derive(Clone, Copy, Default)]
pub struct Tests(pub Option<f64>);

impl Tests {
    pub(super) fn note(&mut self, state: &physics::World) {
        let turned = state.hits().iter().map(|hit| if let Obstacle::Ball(_) = hit.obstacle { 2 } else { 1 });
        let again: usize = if state.settings().method.is_naive() { 0 } else { turned.sum() };
        let tests = (state.report().steps as usize * state.ball_count() + again) as f64;
        self.0 = Some(self.0.map_or(tests, |mean| mean + (tests - mean) / 8.0));
    }
}

#[derive(Resource, Default)]
pub struct Readings {
    /// It goes up whenever the board changes.
    pub revision: u64,
    /// What the camera fits.
    pub bounds: Bounds,
    pub room: Room,
    pub stats: BallStats,
    pub escaped: usize,
    /// Whether running on would change nothing.
    pub is_still: bool,
    pub latest: Sample,
    /// The samples of the last [`PLOT_SECONDS`].
    pub samples: VecDeque<Sample>,
    /// Averages over the last few frames.
    pub physics_ms: f64,
    pub hits_a_second: f64,
    pub tests: Tests,
    stalled_at: Option<f64>,
}

impl Readings {
    pub(super) fn start_afresh(&mut self, scene: &Scene) {
        *self = Self { revision: self.revision, bounds: scene.bounds(), room: Room::of(scene), ..default() };
    }

    pub fn has_stalled_lately(&self) -> bool {
        self.stalled_at.is_some_and(|when| (when..when + WARNING_SECONDS).contains(&self.latest.seconds))
    }

    fn take(&mut self, physics: &Physics, play: &Play, script: &Script) {
        self.revision += 1;
        self.stats = BallStats::of(physics);
        self.escaped = play.escaped(physics);
        self.latest = Sample::of(physics, play.seconds, self.bounds);
        self.is_still = is_still(physics) && !awaits_anything(play, script);
    }

    fn plot_latest(&mut self) {
        let now = self.latest.seconds;
        while self.samples.pop_back_if(|last| last.seconds >= now).is_some() {}
        while self.samples.pop_front_if(|first| first.seconds < now - PLOT_SECONDS).is_some() {}
        if self.samples.back().is_none_or(|last| now - last.seconds >= PLOT_SECONDS / MOST_SAMPLES) {
            self.samples.push_back(self.latest);
        }
    }
}

fn is_still(physics: &Physics) -> bool {
    let is_weightless = physics.settings().gravity == DVec2::ZERO;
    let balls_stand = || physics.balls().all(|ball| ball.velocity == DVec2::ZERO && ball.spin == 0.0);
    let balls_stood = || physics.balls().map(|ball| ball.position).eq(physics.trace().starts.iter().copied());
    let walls_stand = || physics.walls().all(|(_, wall)| !wall.moves());
    let has_source = physics.sources().iter().any(|source| source.rate > 0.0);
    let has_machine = physics.links().next().is_some() || physics.jointed_walls().next().is_some();
    let is_unforced = is_weightless && !has_source && !has_machine;
    physics.is_at_rest() || is_unforced && balls_stand() && balls_stood() && walls_stand()
}

/// Whether an action has yet to take effect, or an expectation to come due.
fn awaits_anything(play: &Play, script: &Script) -> bool {
    let awaits_action = script.entries.last().is_some_and(|last| last.frame >= play.frame);
    let is_being_worked = play.held.is_some() || play.machinery.is_pulling();
    awaits_action || is_being_worked || play.scene.expects.iter().any(|expect| expect.frame > play.frame)
}

/// To be called after an edit between frames.
pub fn retake(world: &mut World) {
    world.resource_scope(|world, mut readings: Mut<Readings>| {
        readings.take(world.resource(), world.resource(), world.resource());
    });
}

pub fn note_frame(
    mut readings: ResMut<Readings>,
    physics: Res<Physics>,
    play: Res<Play>,
    script: Res<Script>,
    marks: Res<Marks>,
) {
    readings.take(&physics, &play, &script);
    readings.plot_latest();
    readings.tests.note(&physics);
    let physics_ms = 1e3 * physics.time_spent().as_secs_f64();
    let hits_a_second = marks.last_count as f64 * physics.settings().frame_rate;
    readings.physics_ms += (physics_ms - readings.physics_ms) / 10.0;
    readings.hits_a_second += (hits_a_second - readings.hits_a_second) / 20.0;
    if !physics.stalls().is_empty() {
        readings.stalled_at = Some(play.seconds);
    }
}
