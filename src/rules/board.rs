//! A level as the solver and the simulated players see it: positions, and what each shot does there.

use super::game::{AIM, BALL_RADIUS, BOUNCES, Goals, gauge_speed};
use super::{Game, Rollout};
use crate::physics::{Obstacle, Settings};
use crate::scene::{Action, Scene};
use bevy::math::DVec2;
use std::collections::HashMap;
use std::sync::Arc;

/// Degrees between the aims that are tried.
pub const AIM_STEP: f64 = 0.2;
pub const AIMS: usize = 801;
/// Moments in a cycle of the moving walls at which shots are tried.
const MOMENTS: usize = 8;
/// Walls that repeat in no fewer frames than this are taken to repeat in this many.
const LONGEST_CYCLE: usize = 1440;
/// Frames a second for trying shots where the path does not depend on the frame rate.
const QUICK_FRAME_RATE: f64 = 4.0;

pub fn aim(index: usize) -> f64 {
    (AIM.start() * 10.0 + index as f64 * (AIM_STEP * 10.0).round()) / 10.0
}

/// What a shot did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub broke: Goals,
    /// What it had broken by each counted bounce, and the kicker bounces it had made.
    pub by_bounce: [(Goals, u32); BOUNCES as usize],
    pub seconds: f64,
    /// Whether it made a bounce that a test for overlap at the frame's end would have missed.
    pub needs_sweep: bool,
}

pub struct Board {
    pub scene: Arc<Scene>,
    pub game: Game,
    /// The untouched level at each frame of its cycle.
    frames: Vec<Rollout>,
    quick: bool,
    surveys: HashMap<(Goals, usize), Arc<[Outcome]>>,
}

impl Board {
    pub fn new(scene: Arc<Scene>) -> Option<Self> {
        let mut rollout = Rollout::new(scene.clone());
        let game = rollout.play.game.clone()?;
        let frames = (0..cycle(&scene)).map(|_| {
            let before = rollout.clone();
            rollout.step();
            before
        });
        let frames = frames.collect();
        let shuttles = scene.barriers().any(|(_, barrier)| barrier.travel.is_some());
        let flies_straight = scene.world.gravity.0 == DVec2::ZERO && scene.world.drag == 0.0;
        let has_loose_balls = game.shot().0 > 0;
        let quick = flies_straight && !shuttles && !has_loose_balls;
        Some(Self { scene, game, frames, quick, surveys: HashMap::new() })
    }

    pub fn cycle(&self) -> usize {
        self.frames.len()
    }

    /// The frames of the cycle at which shots are tried.
    pub fn moments(&self) -> impl Iterator<Item = usize> + use<> {
        let cycle = self.cycle();
        (0..cycle).step_by(cycle.div_ceil(MOMENTS))
    }

    pub fn armoured(&self) -> Goals {
        self.game.pieces.iter().filter(|piece| piece.armour > 0.0).fold(0, |all, piece| all | piece.goal)
    }

    fn position(&self, standing: Goals, frame: usize) -> Rollout {
        let mut rollout = self.frames[frame % self.cycle()].clone();
        for (wall, piece) in self.game.pieces.iter().enumerate() {
            let has_fallen = piece.goal & !standing != 0;
            if has_fallen {
                rollout.state.remove_wall(wall);
            }
        }
        if let Some(game) = &mut rollout.play.game {
            game.standing = standing;
        }
        rollout
    }

    /// A shot at the level's own frame rate.
    pub fn shoot(&self, standing: Goals, frame: usize, degrees: f64) -> Outcome {
        fly(&mut self.position(standing, frame), degrees)
    }

    /// The outcome of every aim from this position.
    pub fn survey(&mut self, standing: Goals, frame: usize) -> Arc<[Outcome]> {
        if let Some(known) = self.surveys.get(&(standing, frame)) {
            return known.clone();
        }
        let mut start = self.position(standing, frame);
        if self.quick {
            start.state.set_settings(Settings { frame_rate: QUICK_FRAME_RATE, ..start.state.settings() });
        }
        let survey: Arc<[Outcome]> = (0..AIMS).map(|index| fly(&mut start.clone(), aim(index))).collect();
        self.surveys.insert((standing, frame), survey.clone());
        survey
    }
}

/// Fires, and runs until the shot is over.
pub fn fly(rollout: &mut Rollout, degrees: f64) -> Outcome {
    rollout.act(&Action::Shoot(degrees));
    let mut outcome = Outcome::default();
    let mut seen = 0;
    while rollout.in_flight() {
        let Rollout { state, play } = rollout;
        play.before_frame(state);
        let frame_rate = state.settings().frame_rate;
        state.step_with(|hit| {
            let ruling = play.judge(hit);
            if let Some(game) = &play.game
                && let Some(flight) = &game.flight
            {
                outcome.broke = flight.broke;
                outcome.by_bounce[seen.min(flight.counted as usize)..].fill((flight.broke, flight.kicks));
                seen = flight.counted.min(BOUNCES) as usize;
                // Left to fly on, the ball would have ended the frame clear of the wall's far side.
                let beyond = -hit.before.dot(hit.normal) * (1.0 - hit.t) / frame_rate;
                let bounced =
                    matches!(hit.obstacle, Obstacle::Wall(_)) && !ruling.pass && gauge_speed(hit.before) > 0.0;
                outcome.needs_sweep |= bounced && beyond > 2.0 * BALL_RADIUS + PIECE_THICKNESS;
            }
            ruling
        });
        play.after_frame(state);
        outcome.seconds += frame_rate.recip();
    }
    outcome
}

/// The usual thickness of a level's walls.
pub const PIECE_THICKNESS: f64 = 4.0;

/// The frames after which every moving wall is back where it began.
fn cycle(scene: &Scene) -> usize {
    let periods: Vec<f64> = scene
        .barriers()
        .flat_map(|(_, barrier)| {
            let speed = barrier.velocity.0.length();
            let slide = (speed > 0.0).then(|| barrier.travel.map_or(f64::MAX, |travel| 2.0 * travel / speed));
            slide.into_iter().chain((barrier.spin != 0.0).then(|| 360.0 / barrier.spin.abs()))
        })
        .collect();
    let whole = |turns: f64| turns > 0.5 && (turns - turns.round()).abs() < 1e-9;
    let repeats = |&frames: &usize| periods.iter().all(|period| whole(frames as f64 / scene.world.frame_rate / period));
    (1..LONGEST_CYCLE).find(repeats).unwrap_or(LONGEST_CYCLE)
}
