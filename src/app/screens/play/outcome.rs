//! The end of a board, and what that earns.

use super::round::{Ending, Mode, Round, is_live};
use crate::app::board::BoardState;
use crate::app::files::{PlayerProgress, ProgressFile};
use crate::app::gui::Gui;
use crate::app::library::LEVELS;
use crate::app::notices::Notices;
use crate::app::view::Layer;
use crate::rules::run::Verdict;
use crate::rules::{Award, Game};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, judge.before(Layer::Backdrop).run_if(is_live));
}

/// Stars are saved at the winning hit, and the score again once its shot is over.
pub fn judge(
    (board, gui): (BoardState, Res<Gui>),
    mut round: ResMut<Round>,
    (mut saved, mut notices): (ResMut<ProgressFile>, ResMut<Notices>),
) {
    let Some(game) = board.game() else { return };
    let Some(ending) = round.ending_of(game) else { return round.forget_ending() };
    gui.context.request_repaint();
    let is_new = round.ending.replace(ending).is_none();
    let is_flying = game.flight.is_some();
    let has_landed = !is_flying && round.ended_for == 0.0;
    round.has_tried = true;
    round.is_replaying = false;
    round.ended_for = if is_flying { 0.0 } else { round.ended_for + gui.seconds };
    let counts = !round.earns_nothing() && !matches!(round.mode, Mode::Custom(_));
    if counts && (is_new || has_landed) {
        round.is_new_best |= record(&round, game, &mut saved.progress);
        round.first_uncleared = saved.progress.first_uncleared();
        saved.save_or_warn(&mut notices);
    }
}

/// Returns whether the score is the best yet.
fn record(round: &Round, game: &Game, progress: &mut PlayerProgress) -> bool {
    match (&round.mode, round.ending) {
        (&Mode::Campaign(number), _) => {
            let name = LEVELS[number].name;
            let award = Award::of(game, round.par());
            progress.award(name, award.stars);
            if game.flight.is_some() {
                return false;
            }
            let is_best = award.score() > progress.score_of(name);
            progress.note_score(name, award.score());
            is_best
        }
        (Mode::Run(run), Some(Ending::OfRun(verdict))) => {
            let next = run.advance(game);
            let is_best = next.banked > progress.run_best;
            progress.run_best = progress.run_best.max(next.banked);
            if verdict == Verdict::Won {
                progress.stake_won = progress.stake_won.max(run.stake);
            }
            progress.run = (verdict == Verdict::Survived).then_some(next);
            is_best
        }
        _ => false,
    }
}
