//! What each screen asks of the music.

use crate::app::board::BoardState;
use crate::app::effects::Mood;
use crate::app::files::ProgressFile;
use crate::app::gui::Gui;
use crate::app::navigation::Screen;
use crate::rules::{START_SPEED, TOP_SPEED};
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow);
}

/// It plays in the game, while the window is in front, and follows the fastest ball or the charge in hand.
fn follow(
    (screen, gui, saved): (Res<State<Screen>>, Res<Gui>, Res<ProgressFile>),
    board: BoardState,
    mut mood: ResMut<Mood>,
) {
    let is_at_work = matches!(screen.get(), Screen::Sandbox | Screen::Editor | Screen::Lesson);
    let is_heard = !is_at_work && gui.context.input(|input| input.focused);
    let game = board.game().filter(|_| *screen == Screen::Play);
    let speed = game.map_or(START_SPEED, |game| match game.shot.as_ref().filter(|_| game.flight.is_some()) {
        Some(shot) => shot.peak_speed,
        None => game.situation.speed.into(),
    });
    *mood = Mood {
        volume: if is_heard { saved.progress.options.music.powi(2) } else { 0.0 },
        intensity: (speed / START_SPEED).log(TOP_SPEED / START_SPEED).clamp(0.0, 1.0) as f32,
    };
}
