//! What a shot leads to: its notes, the end of the board, and what that earns.

use super::round::{Ending, Mode, Round, is_live};
use crate::app::board::{BoardState, Bounce};
use crate::app::effects::Sound;
use crate::app::files::ProgressFile;
use crate::app::gui::Gui;
use crate::app::library::LEVELS;
use crate::app::notices::Notices;
use crate::physics::Obstacle;
use crate::rules::{self, Game};
use bevy::prelude::*;

/// The bounces and the breaks of the shot so far. Each is a note higher than the last.
#[derive(Default)]
struct Chain {
    shot: u32,
    bounces: u32,
    breaks: u32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (play_notes, judge).run_if(is_live));
}

fn play_notes(
    mut bounces: MessageReader<Bounce>,
    board: BoardState,
    mut sounds: MessageWriter<Sound>,
    mut chain: Local<Chain>,
) {
    let shot = board.game().map_or(0, |game| game.shots);
    if shot != chain.shot {
        *chain = Chain { shot, ..default() };
    }
    for hit in bounces.read() {
        if hit.broke {
            sounds.write(Sound::Shatter(chain.breaks));
            chain.breaks += 1;
        } else if !matches!(hit.obstacle, Obstacle::Sensor(_)) {
            sounds.write(Sound::Bounce(chain.bounces));
            chain.bounces += 1;
        }
    }
}

fn ending_of(round: &Round, game: &Game) -> Option<Ending> {
    match round.mode {
        _ if game.standing == 0 => Some(Ending::Cleared { shots: game.shots }),
        Mode::Endless(run) if game.flight.is_none() && run.shots_left(round.par(), game.shots) == 0 => {
            Some(Ending::OutOfShots)
        }
        _ => None,
    }
}

/// Notices the end of the board, and saves what it earned.
fn judge(
    (board, gui): (BoardState, Res<Gui>),
    mut round: ResMut<Round>,
    (mut saved, mut notices): (ResMut<ProgressFile>, ResMut<Notices>),
    mut sounds: MessageWriter<Sound>,
) {
    let Some(game) = board.game() else { return };
    let had_ended = round.ending.is_some();
    round.ending = ending_of(&round, game);
    let Some(ending) = round.ending else { return };
    gui.context.request_repaint();
    if had_ended {
        round.ended_for += gui.seconds;
        return;
    }
    round.ended_for = 0.0;
    if ending != Ending::OutOfShots {
        sounds.write(Sound::Win);
    }
    if round.is_practice || round.is_watching {
        return;
    }
    match (round.mode, ending) {
        (Mode::Campaign(number), Ending::Cleared { shots }) => {
            saved.progress.award(LEVELS[number].name, rules::stars(shots, round.par()))
        }
        (Mode::Endless(_), _) => saved.progress.endless_best = saved.progress.endless_best.max(round.score(game)),
        (Mode::Campaign(_) | Mode::Custom(_), _) => return,
    }
    saved.save_or_warn(&mut notices);
}
