//! One board being played: what it is part of, and how it stands.

use crate::app::board;
use crate::app::library::LEVELS;
use crate::app::navigation::{Challenge, Screen};
use crate::rules::{self, Game, Rollout, Run};
use crate::scene::Scene;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use std::sync::Arc;

/// Real seconds between the end of a board and its card.
const CARD_DELAY: f64 = 1.0;

#[derive(Clone, Copy)]
pub enum Mode {
    Campaign(usize),
    /// With the screen to go back to.
    Custom(Screen),
    Endless(Run),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Cleared { shots: u32 },
    OutOfShots,
}

#[derive(Resource)]
pub struct Round {
    pub mode: Mode,
    /// With its stored solution, which the running copy lacks.
    pub scene: Arc<Scene>,
    /// In an endless run, it is made while this one is played.
    next_board: Option<Task<Scene>>,
    /// The board before each shot.
    pub undo: Vec<Rollout>,
    /// The physics was changed, so nothing is earned.
    pub is_practice: bool,
    pub is_watching: bool,
    pub is_tuning_open: bool,
    pub is_menu_open: bool,
    /// When the shot in flight will clear the board, in simulated seconds.
    pub clears_at: Option<f64>,
    pub ending: Option<Ending>,
    /// Real seconds since then.
    pub ended_for: f64,
}

/// A round has begun, on a new board.
#[derive(Event)]
pub struct RoundBegan;

impl Round {
    pub fn of(challenge: &Challenge) -> Self {
        match *challenge {
            Challenge::Level(number) => Self::new(Mode::Campaign(number), LEVELS[number].scene.clone()),
            Challenge::Custom(ref scene, from) => Self::new(Mode::Custom(from), scene.clone()),
            Challenge::Endless { seed } => Self::endless(Run::new(seed), rules::generate(seed, 1)),
        }
    }

    fn endless(run: Run, scene: Scene) -> Self {
        let next = AsyncComputeTaskPool::get().spawn(async move { rules::generate(run.seed, run.board + 1) });
        Self { next_board: Some(next), ..Self::new(Mode::Endless(run), Arc::new(scene)) }
    }

    fn new(mode: Mode, scene: Arc<Scene>) -> Self {
        Self {
            mode,
            scene,
            next_board: None,
            undo: Vec::new(),
            is_practice: false,
            is_watching: false,
            is_tuning_open: false,
            is_menu_open: false,
            clears_at: None,
            ending: None,
            ended_for: 0.0,
        }
    }

    /// The round that follows this cleared one in an endless run.
    pub fn next_in_run(&mut self, game: &Game) -> Option<Self> {
        let Mode::Endless(run) = self.mode else { return None };
        let run = run.advance(self.scene.goal_count(), self.par(), game.shots);
        Some(Self { is_practice: self.is_practice, ..Self::endless(run, block_on(self.next_board.take()?)) })
    }

    pub fn begin(self, world: &mut World) {
        board::load(world, self.unsolved());
        world.insert_resource(self);
        world.trigger(RoundBegan);
    }

    /// The scene without its stored shots.
    pub fn unsolved(&self) -> Arc<Scene> {
        Arc::new(Scene { cues: Vec::new(), expects: Vec::new(), ..Scene::clone(&self.scene) })
    }

    /// To be called before the board is put back. In an endless run, that makes the rest of it practice.
    pub fn go_back(&mut self, game: &Game) {
        self.is_practice |= self.is_endless() && game.shots > 0;
        self.is_watching = false;
        self.is_menu_open = false;
        self.clears_at = None;
        self.ending = None;
    }

    pub fn par(&self) -> u32 {
        self.scene.level.as_ref().map_or(1, |level| level.par)
    }

    pub fn is_endless(&self) -> bool {
        matches!(self.mode, Mode::Endless(_))
    }

    pub fn can_watch(&self) -> bool {
        !self.is_endless() && self.scene.cues.iter().any(|cue| cue.shoot.is_some())
    }

    pub fn is_between_shots(&self, game: &Game) -> bool {
        game.flight.is_none() && self.ending.is_none()
    }

    pub fn shows_card(&self) -> bool {
        self.is_menu_open || self.ending.is_some() && self.ended_for > CARD_DELAY
    }

    /// In an endless run.
    pub fn score(&self, game: &Game) -> u32 {
        let Mode::Endless(run) = self.mode else { return 0 };
        let targets = self.scene.goal_count();
        if game.standing == 0 {
            run.advance(targets, self.par(), game.shots).banked
        } else {
            run.score(targets - game.targets_left())
        }
    }
}

/// A run condition: whether a board is being played, and is neither being inspected nor under a card.
pub fn is_live(round: Option<Res<Round>>, clock: Res<board::Clock>) -> bool {
    round.is_some_and(|round| !round.shows_card()) && !clock.is_paused
}
