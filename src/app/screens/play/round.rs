//! One board being played: what it is part of, and how it stands.

use super::tuning::Tuning;
use crate::app::board;
use crate::app::library::LEVELS;
use crate::app::navigation::{Challenge, Screen};
use crate::rules::run::{ROUNDS, Run, SHOTS_A_ROUND};
use crate::rules::{Game, Rollout};
use crate::scene::Scene;
use bevy::prelude::*;
use std::sync::Arc;

/// Real seconds between the end of a board's last shot and its card.
const CARD_DELAY: f64 = 0.6;

#[derive(Clone)]
pub enum Mode {
    Campaign(usize),
    /// With the screen to go back to.
    Custom(Screen),
    Run(Run),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Cleared,
    QuotaMet,
    RunWon,
    RunLost,
}

#[derive(Resource)]
pub struct Round {
    pub mode: Mode,
    /// With its stored solution, which the running copy lacks.
    pub scene: Arc<Scene>,
    /// The board before each shot.
    pub undo: Vec<Rollout>,
    /// The physics was changed, so nothing is earned.
    pub is_practice: bool,
    pub tuning: Tuning,
    pub is_watching: bool,
    /// The solution is offered only after a hint or a win.
    pub has_tried: bool,
    pub is_tuning_open: bool,
    pub is_menu_open: bool,
    pub ending: Option<Ending>,
    /// Real seconds since the end of the shot that brought it.
    pub ended_for: f64,
    pub is_new_best: bool,
}

/// A round has begun, on a new board.
#[derive(Event)]
pub struct RoundBegan;

impl Round {
    pub fn of(challenge: &Challenge) -> Self {
        let (mode, scene) = match *challenge {
            Challenge::Level(number) => (Mode::Campaign(number), LEVELS[number].scene.clone()),
            Challenge::Custom(ref scene, from) => (Mode::Custom(from), scene.clone()),
            Challenge::Run(ref run) => (Mode::Run(run.clone()), Arc::new(run.board(None))),
        };
        Self {
            has_tried: matches!(mode, Mode::Custom(_)),
            mode,
            scene,
            undo: Vec::new(),
            is_practice: false,
            tuning: Tuning::default(),
            is_watching: false,
            is_tuning_open: false,
            is_menu_open: false,
            ending: None,
            ended_for: 0.0,
            is_new_best: false,
        }
    }

    pub fn begin(self, world: &mut World) {
        match self.run() {
            Some(run) => board::resume(world, run.resume()),
            None => board::load(world, self.unsolved()),
        }
        world.insert_resource(self);
        world.trigger(RoundBegan);
    }

    /// The scene without its stored shots.
    pub fn unsolved(&self) -> Arc<Scene> {
        Arc::new(Scene { cues: Vec::new(), expects: Vec::new(), ..Scene::clone(&self.scene) })
    }

    /// To be called before the board is put back.
    pub fn go_back(&mut self) {
        self.is_watching = false;
        self.is_menu_open = false;
        self.is_new_best = false;
        self.ending = None;
    }

    pub fn par(&self) -> u32 {
        self.scene.level.as_ref().map_or(1, |level| level.par)
    }

    pub fn run(&self) -> Option<&Run> {
        if let Mode::Run(run) = &self.mode { Some(run) } else { None }
    }

    pub fn has_next_level(&self) -> bool {
        matches!(self.mode, Mode::Campaign(number) if number + 1 < LEVELS.len())
    }

    pub fn can_watch(&self) -> bool {
        self.has_tried && self.scene.cues.iter().any(|cue| cue.shoot.is_some())
    }

    /// A shot of a run is for good: after a rewind, it must be flown again before the next.
    pub fn is_between_shots(&self, game: &Game) -> bool {
        let is_up_to_date = self.run().is_none_or(|run| run.shots.len() == game.shots as usize);
        game.flight.is_none() && self.ending_of(game).is_none() && is_up_to_date
    }

    pub fn ending_of(&self, game: &Game) -> Option<Ending> {
        let Some(run) = self.run() else { return (game.standing == 0).then_some(Ending::Cleared) };
        let is_over = game.flight.is_none() && (game.shots >= SHOTS_A_ROUND || game.is_bare());
        is_over.then(|| match run.round {
            _ if run.banked + game.score() < run.quota() => Ending::RunLost,
            ROUNDS => Ending::RunWon,
            _ => Ending::QuotaMet,
        })
    }

    pub fn shows_result(&self) -> bool {
        !self.is_menu_open && self.ending.is_some() && self.ended_for > CARD_DELAY
    }

    pub fn shows_card(&self) -> bool {
        self.is_menu_open || self.shows_result()
    }

    /// The name of the button that leaves it.
    pub fn way_out(&self) -> &'static str {
        match self.mode {
            Mode::Campaign(_) => "All levels",
            Mode::Custom(Screen::Editor) => "Back to the editor",
            Mode::Custom(_) => "Back to the sandbox",
            Mode::Run(_) if matches!(self.ending, Some(Ending::RunWon | Ending::RunLost)) => "Another run",
            Mode::Run(_) => "Leave for now",
        }
    }
}

/// A run condition: whether a board is being played, and is neither being inspected nor under a card.
pub fn is_live(round: Option<Res<Round>>, clock: Res<board::Clock>) -> bool {
    round.is_some_and(|round| !round.shows_card()) && !clock.is_paused
}
