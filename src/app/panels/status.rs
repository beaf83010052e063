//! One line on how the scene is running. It is always there, so that the sliders never shift under the pointer.

use crate::app::board::BoardState;
use crate::app::theme::AMBER;
use crate::app::widgets::{note, short};
use crate::scene::Action;
use bevy_egui::egui::{RichText, Ui};
use std::time::Duration;

/// The share of real time below which the scene is said to run slow.
const SLOW: f64 = 0.9;
/// A frame that has taken this long shows its progress.
const LONG_FRAME: Duration = Duration::from_millis(700);
const SLOW_HELP: &str = "There is more work than this machine can do in real time. No hit is skipped.";
const HARD_HELP: &str =
    "No hit is skipped, and changes wait for its end. To get out of it, lower Speed or Count and press Reset.";

/// `can_reset` is whether any slider has been moved.
pub fn show(ui: &mut Ui, board: &BoardState, can_reset: bool) {
    if let Some((text, help)) = warning(board, can_reset) {
        ui.label(RichText::new(text).size(13.0).color(AMBER)).on_hover_text(help);
    } else if !board.twins.is_empty() {
        note(ui, "The readings and plots are those of the sweep.");
    } else if board.readings.is_still && board.readings.stats.count > 0 {
        note(ui, "Everything is at rest, so the clock waits.");
    } else if board.physics.settings().method.is_naive() {
        note(ui, format!("Only ends of moves are tested. Tunnelled: {}", board.play.tunnelled));
    } else if board.play.sensed > 0 {
        note(ui, format!("Sensors have counted {} crossings.", board.play.sensed));
    } else {
        note(ui, "Every hit is found, in time order.");
    }
}

/// The most pressing, with its help.
fn warning(board: &BoardState, can_reset: bool) -> Option<(String, &'static str)> {
    let BoardState { physics, pending, readings, clock, .. } = board;
    let changes_wait = !pending.actions.is_empty();
    let is_working = !clock.is_paused || changes_wait || pending.wants_recording || board.is_travelling();
    let is_long = physics.time_spent() >= LONG_FRAME;
    let is_slow = board.keeping_up.0 < SLOW && !clock.is_paused && !readings.is_still;
    let lightens = |action: &Action| match *action {
        Action::Speed(speed) => speed < readings.stats.speed,
        Action::FitCount(count) => count < readings.stats.count,
        _ => false,
    };
    if let Some(done) = physics.frame_share().filter(|_| is_working && is_long) {
        let then = if pending.wants_recording {
            "Record waits for its end."
        } else if pending.actions.iter().any(lightens) {
            "Reset to apply changes."
        } else if can_reset {
            "Try Reset sliders."
        } else {
            "Try a lower Speed."
        };
        Some((format!("Hard frame: {:.1}% done. {then}", 100.0 * done), HARD_HELP))
    } else if board.is_travelling() {
        Some((format!("Running on to frame {}.", board.frame()), "Frames between snapshots are run again."))
    } else if pending.growth.is_some() {
        Some((format!("The radius has grown to {}.", short(readings.stats.radius)), "Balls grow as they make way."))
    } else if is_slow {
        let percent = 100.0 * board.keeping_up.0;
        let share = if percent < 1.0 { "under 1%".into() } else { format!("{percent:.0}%") };
        Some((format!("Running at {share} of real time."), SLOW_HELP))
    } else if readings.has_stalled_lately() {
        Some(("A wall has stalled on a ball.".into(), "The ball had no way out. The wall goes on as soon as it can."))
    } else {
        None
    }
}
