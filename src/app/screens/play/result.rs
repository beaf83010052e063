//! The result card. It takes the briefing's place, so that the board stays in view.

use super::commands::PlayCommand;
use super::hud::BRIEFING_WIDTH;
use super::pause::{Choices, choose};
use super::round::{Ending, Mode, Round};
use crate::app::board::BoardState;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, TEXT, speed_color};
use crate::app::widgets::{self, figure, heading, note, points, side_card};
use crate::rules::run::{ROUNDS, Run};
use crate::rules::{self, Game, whole_speed};
use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, show.in_set(InterfaceSystems::Cards).run_if(in_state(Screen::Play)));
}

fn show(
    (gui, saved): (Res<Gui>, Res<ProgressFile>),
    (round, board): (Res<Round>, BoardState),
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some((game, ending)) = board.game().zip(round.ending).filter(|_| round.shows_result()) else { return };
    let (chosen, escaped) = side_card(&gui.context, "result", BRIEFING_WIDTH, |ui| {
        match round.run() {
            Some(run) => of_run(ui, &round, run, game, saved.progress.run_best),
            None => of_level(ui, &round, game, &saved),
        }
        ui.add_space(6.0);
        choose(ui, &choices(&round, ending))
    });
    commands.write_batch(chosen.or(escaped.then_some(PlayCommand::Leave)));
}

fn choices(round: &Round, ending: Ending) -> Choices {
    let retry = ("Retry (R)", PlayCommand::Retry);
    let mut choices = match ending {
        Ending::RunWon | Ending::RunLost => vec![("Same seed again", PlayCommand::SameSeed)],
        Ending::QuotaMet => vec![("Choose a piece", PlayCommand::Next)],
        Ending::Cleared if round.is_watching => {
            vec![("Try it yourself (R)", PlayCommand::Retry), ("Watch again", PlayCommand::Watch)]
        }
        Ending::Cleared if round.has_next_level() => vec![("Next level", PlayCommand::Next), retry],
        Ending::Cleared if matches!(round.mode, Mode::Campaign(_)) => vec![("Finish", PlayCommand::Next), retry],
        Ending::Cleared => vec![retry],
    };
    choices.extend([("Inspect the last shot", PlayCommand::ToggleInspector), (round.way_out(), PlayCommand::Leave)]);
    choices
}

fn of_level(ui: &mut Ui, round: &Round, game: &Game, saved: &ProgressFile) {
    let (shots, par) = (game.shots, round.par());
    let stars = rules::stars(shots, par);
    let title =
        if round.is_watching { "That is one way" } else { ["Cleared", "On par", "Under par!"][usize::from(stars) - 1] };
    heading(ui, &round.scene.title.chars().take(40).collect::<String>());
    ui.label(RichText::new(title).size(28.0));
    let earned = if round.is_practice || round.is_watching { 0 } else { stars };
    widgets::stars(ui, 26.0, earned);
    note(ui, format!("{shots} shot{} · par {par}", if shots == 1 { "" } else { "s" }));
    if (1..3).contains(&earned) {
        note(ui, format!("Three stars take {}.", par.saturating_sub(1).max(1)));
    }
    figure(ui, "Score", points(game.score()), 32.0, AMBER);
    let best = if let Mode::Campaign(number) = round.mode { saved.progress.score_of(LEVELS[number].name) } else { 0 };
    records(ui, round, best, whole_speed(game.peak_speed));
    if round.is_practice {
        note(ui, "This was practice, so nothing is saved.");
    }
}

fn of_run(ui: &mut Ui, round: &Round, run: &Run, game: &Game, best: u64) {
    let after = run.advance(game.score(), game.peak_speed);
    let title = match round.ending {
        Some(Ending::RunWon) => "You beat the run!",
        Some(Ending::RunLost) => "Short of the quota",
        _ => "Quota met",
    };
    heading(ui, &format!("Round {} of {ROUNDS} · seed {}", run.round, run.seed));
    ui.label(RichText::new(title).size(24.0));
    figure(ui, "Total", points(after.banked), 32.0, AMBER);
    ui.columns_const(|[left, right]| {
        figure(left, "This round", points(game.score()), 17.0, TEXT);
        figure(right, "Quota", points(run.quota()), 17.0, TEXT);
    });
    records(ui, round, best, after.peak_speed);
}

fn records(ui: &mut Ui, round: &Round, best: u64, peak_speed: u32) {
    ui.columns_const(|[left, right]| {
        figure(left, "Peak speed", peak_speed, 17.0, speed_color(peak_speed.into()));
        if best > 0 {
            let (name, color) = if round.is_new_best { ("New best!", AMBER) } else { ("Best", TEXT) };
            figure(right, name, points(best), 17.0, color);
        }
    });
}
