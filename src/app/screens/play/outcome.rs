//! The end of a board, and what that earns.

use super::round::{Ending, Mode, Round, is_live};
use crate::app::board::BoardState;
use crate::app::effects::{Sound, Sounds};
use crate::app::files::{PlayerProgress, ProgressFile};
use crate::app::gui::Gui;
use crate::app::library::LEVELS;
use crate::app::notices::Notices;
use crate::rules::{self, Game};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, judge.run_if(is_live));
}

/// Stars are saved at the winning hit, and the score again once its shot is over.
fn judge(
    (board, gui): (BoardState, Res<Gui>),
    mut round: ResMut<Round>,
    (mut saved, mut notices): (ResMut<ProgressFile>, ResMut<Notices>),
    mut sounds: Sounds,
) {
    let Some(game) = board.game() else { return };
    let is_new = round.ending.is_none();
    round.ending = round.ending_of(game);
    let Some(ending) = round.ending else { return };
    gui.context.request_repaint();
    round.has_tried = true;
    let is_flying = game.flight.is_some();
    let has_landed = !is_flying && (is_new || round.ended_for == 0.0);
    round.ended_for = if is_new || is_flying { 0.0 } else { round.ended_for + gui.seconds };
    if is_new && matches!(ending, Ending::QuotaMet | Ending::RunWon) {
        sounds.play(Sound::Win);
    }
    let counts = !round.is_practice && !round.is_watching && !matches!(round.mode, Mode::Custom(_));
    if counts && (is_new || has_landed) {
        round.is_new_best |= record(&round, game, ending, &mut saved.progress);
        saved.save_or_warn(&mut notices);
    }
}

/// Returns whether the score is the best yet.
fn record(round: &Round, game: &Game, ending: Ending, progress: &mut PlayerProgress) -> bool {
    match &round.mode {
        Mode::Campaign(number) => {
            let name = LEVELS[*number].name;
            let is_best = game.score() > progress.score_of(name);
            progress.award(name, rules::stars(game.shots, round.par()));
            progress.note_score(name, game.score());
            is_best
        }
        Mode::Run(run) => {
            let next = run.advance(game.score(), game.peak_speed);
            let is_best = next.banked > progress.run_best;
            progress.run_best = progress.run_best.max(next.banked);
            progress.run = (ending == Ending::QuotaMet).then_some(next);
            is_best
        }
        Mode::Custom(_) => false,
    }
}
