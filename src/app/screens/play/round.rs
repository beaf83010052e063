//! One board being played: what it is part of, and how it stands.

use super::tuning::Tuning;
use crate::app::board;
use crate::app::files::PlayerProgress;
use crate::app::library::LEVELS;
use crate::app::navigation::{Challenge, Screen};
use crate::rules::run::{Run, Verdict};
use crate::rules::{Choice, Game, Rollout};
use crate::scene::{Action, Scene};
use bevy::prelude::*;
use std::sync::Arc;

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
    OfRun(Verdict),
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
    /// The last shot is being shown again.
    pub is_replaying: bool,
    /// The shots that the last hint had in mind.
    pub hinted: Vec<Choice>,
    /// The solution is offered only after a hint or a win.
    pub has_tried: bool,
    pub is_tuning_open: bool,
    pub is_menu_open: bool,
    pub ending: Option<Ending>,
    /// Real seconds since the end of the shot that brought it.
    pub ended_for: f64,
    /// The finish is to be passed over, and it has come to its end.
    pub skips_finish: bool,
    pub is_finished: bool,
    pub is_new_best: bool,
    /// Whether every level had been cleared before this one was begun.
    pub was_campaign_over: bool,
    /// The first level that has not been cleared.
    pub first_uncleared: Option<usize>,
}

/// A round has begun, on a new board.
#[derive(Event)]
pub struct RoundBegan;

impl Round {
    pub fn of(challenge: &Challenge, progress: &PlayerProgress) -> Self {
        let (mode, scene) = match *challenge {
            Challenge::Level(number) => (Mode::Campaign(number), LEVELS[number].scene.clone()),
            Challenge::Custom(ref scene, from) => (Mode::Custom(from), scene.clone()),
            Challenge::Run(ref run) => (Mode::Run(run.clone()), Arc::new(run.board())),
        };
        Self {
            has_tried: matches!(mode, Mode::Custom(_)),
            mode,
            scene,
            undo: Vec::new(),
            is_practice: false,
            tuning: Tuning::default(),
            is_watching: false,
            is_replaying: false,
            hinted: Vec::new(),
            is_tuning_open: false,
            is_menu_open: false,
            ending: None,
            ended_for: 0.0,
            skips_finish: false,
            is_finished: false,
            is_new_best: false,
            was_campaign_over: progress.first_uncleared().is_none(),
            first_uncleared: progress.first_uncleared(),
        }
    }

    pub fn begin(self, world: &mut World) {
        match self.run() {
            Some(run) => resume(world, run),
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
        self.is_replaying = false;
        self.forget_ending();
    }

    pub fn forget_ending(&mut self) {
        self.ending = None;
        self.ended_for = 0.0;
        self.skips_finish = false;
        self.is_finished = false;
    }

    pub fn par(&self) -> u32 {
        self.scene.level.as_ref().map_or(1, |level| level.par)
    }

    pub fn run(&self) -> Option<&Run> {
        if let Mode::Run(run) = &self.mode { Some(run) } else { None }
    }

    /// The level after this one, or after the last, the first that is still to be cleared.
    pub fn next_level(&self) -> Option<usize> {
        let Mode::Campaign(number) = self.mode else { return None };
        let unfinished = self.first_uncleared.filter(|&other| other != number);
        if number + 1 < LEVELS.len() { Some(number + 1) } else { unfinished }
    }

    /// The ending follows the level that completes the campaign, and from then on the last level.
    pub fn leads_to_ending(&self) -> bool {
        let is_campaign_over = matches!(self.mode, Mode::Campaign(_)) && self.first_uncleared.is_none();
        is_campaign_over && (!self.was_campaign_over || self.next_level().is_none())
    }

    /// Whether a win counts for nothing.
    pub fn earns_nothing(&self) -> bool {
        self.is_practice || self.is_watching
    }

    pub fn can_watch(&self) -> bool {
        self.has_tried && self.scene.cues.iter().any(|cue| cue.shoot.is_some())
    }

    /// A shot of a run is for good: after a rewind, it must be flown again before the next.
    pub fn is_between_shots(&self, game: &Game) -> bool {
        let is_up_to_date = self.run().is_none_or(|run| run.shots.len() == game.shots as usize);
        game.flight.is_none() && self.ending_of(game).is_none() && is_up_to_date && !self.is_replaying
    }

    pub fn ending_of(&self, game: &Game) -> Option<Ending> {
        match self.run() {
            Some(run) => run.verdict(game).map(Ending::OfRun),
            None => (game.standing == 0).then_some(Ending::Cleared),
        }
    }

    pub fn shows_result(&self) -> bool {
        !self.is_menu_open && self.ending.is_some() && self.is_finished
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
            Mode::Run(_) if matches!(self.ending, Some(Ending::OfRun(Verdict::Won | Verdict::Lost))) => "Another run",
            Mode::Run(_) => "Leave for now",
        }
    }
}

/// A shot that ends the round is flown on screen, so that it can be replayed as any other can.
fn resume(world: &mut World, run: &Run) {
    let rollout = run.resume();
    let is_over = rollout.play.game.as_ref().is_some_and(|game| run.verdict(game).is_some());
    let Some((&last, earlier)) = run.shots.split_last().filter(|_| is_over) else {
        return board::resume(world, rollout);
    };
    board::resume(world, Run { shots: earlier.to_vec(), ..run.clone() }.resume());
    board::act(world, Action::Shoot(last));
}

/// A run condition: whether a board is being played, and is neither being inspected nor under a card.
pub fn is_live(round: Option<Res<Round>>, clock: Res<board::Clock>) -> bool {
    round.is_some_and(|round| !round.shows_card()) && !clock.is_paused
}
