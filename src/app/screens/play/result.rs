//! The result card. It takes the briefing's place, so that the finish stays in view.

use super::commands::PlayCommand;
use super::finish;
use super::hud::{BRIEFING_WIDTH, shots_text};
use super::pause::{Choices, choose};
use super::round::{Ending, Mode, Round};
use crate::app::board::BoardState;
use crate::app::export::Exporting;
use crate::app::files::{PlayerProgress, ProgressFile};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, TEXT, speed_color};
use crate::app::widgets::{self, figure, heading, note, points, side_card};
use crate::rules::run::{self, ROUNDS, Run, STAKES, Verdict};
use crate::rules::{Award, Game, whole_speed};
use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, show.in_set(InterfaceSystems::Cards).run_if(in_state(Screen::Play)));
}

fn show(
    (gui, saved): (Res<Gui>, Res<ProgressFile>),
    (round, board): (Res<Round>, BoardState),
    exporting: Option<ResMut<Exporting>>,
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some((game, ending)) = board.game().zip(round.ending).filter(|_| round.shows_result()) else { return };
    if let Some(mut exporting) = exporting {
        return exporting.cut();
    }
    let (chosen, escaped) = side_card(&gui.context, "result", BRIEFING_WIDTH, |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        heading(ui, &round.scene.title.chars().take(40).collect::<String>());
        widgets::title(ui, finish::title(&round, game, ending), 21.0);
        match round.run() {
            Some(run) => of_run(ui, &round, run, game, &saved.progress),
            None => of_level(ui, &round, game, &saved.progress),
        }
        ui.add_space(4.0);
        choose(ui, &choices(&round, ending))
    });
    commands.write_batch(chosen.or(escaped.then_some(PlayCommand::Leave)));
}

fn choices(round: &Round, ending: Ending) -> Choices {
    let retry = ("Retry (R)", PlayCommand::Retry);
    let leave = (round.way_out(), PlayCommand::Leave);
    let mut choices = match ending {
        Ending::OfRun(Verdict::Won | Verdict::Lost) => vec![leave, ("Same seed again", PlayCommand::SameSeed)],
        Ending::OfRun(Verdict::Survived) => vec![("Choose a piece", PlayCommand::Next)],
        Ending::Cleared if round.is_watching => {
            vec![("Try it yourself (R)", PlayCommand::Retry), ("Watch again", PlayCommand::Watch)]
        }
        Ending::Cleared if round.leads_to_ending() => vec![("Finish", PlayCommand::Next), retry],
        Ending::Cleared if round.next_level().is_some() => vec![("Next level", PlayCommand::Next), retry],
        Ending::Cleared => vec![retry],
    };
    choices.extend([
        ("Replay", PlayCommand::Replay),
        ("Save GIF", PlayCommand::SaveGif),
        ("Inspect the last shot", PlayCommand::ToggleInspector),
    ]);
    if !choices.contains(&leave) {
        choices.push(leave);
    }
    choices
}

fn of_level(ui: &mut Ui, round: &Round, game: &Game, progress: &PlayerProgress) {
    let award = Award::of(game, round.par());
    widgets::stars(ui, 13.0, if round.earns_nothing() { 0 } else { award.stars });
    note(ui, format!("You took {}, and par is {}.", shots_text(game.shots), round.par()));
    figure(ui, "Score", points(award.score()), 24.0, AMBER);
    let of_bricks = Award { stars: 0, ..award }.score();
    note(
        ui,
        format!("{} for stars, and {} for all that you smashed.", points(award.score() - of_bricks), points(of_bricks)),
    );
    if let Mode::Campaign(number) = round.mode {
        let name = LEVELS[number].name;
        records(ui, round, progress.score_of(name), whole_speed(game.peak_speed));
        if let Some(&old) = progress.old_scores.get(name) {
            note(ui, format!("Best under the old rules: {}", points(old)));
        }
    }
    if round.is_practice {
        note(ui, "This was practice, so nothing is saved.");
    }
}

fn of_run(ui: &mut Ui, round: &Round, run: &Run, game: &Game, progress: &PlayerProgress) {
    let after = run.advance(game);
    figure(ui, "This round", points(game.score()), 17.0, TEXT);
    if run::bonuses(game) > 0 {
        let cause = if game.is_bare() { "The clear board" } else { "Not needing every shot" };
        note(ui, format!("{cause} pays {} more.", points(run.earnings(game) - game.score())));
        if run.round < ROUNDS {
            note(ui, format!("The next round starts at a speed of {}.", after.first_speed()));
        }
    }
    figure(ui, "Total", points(after.banked), 24.0, AMBER);
    if round.ending == Some(Ending::OfRun(Verdict::Lost)) {
        note(
            ui,
            format!(
                "You were {} short, and survived {} of {ROUNDS} rounds.",
                points(run.quota() - game.score()),
                run.round - 1
            ),
        );
    }
    records(ui, round, progress.run_best, after.peak_speed);
    if round.ending == Some(Ending::OfRun(Verdict::Won)) && run.stake < STAKES {
        note(ui, format!("Stake {} is open.", run.stake + 1));
    }
}

fn records(ui: &mut Ui, round: &Round, best: u64, peak_speed: u32) {
    ui.horizontal(|ui| {
        ui.vertical(|ui| figure(ui, "Peak speed", peak_speed, 15.0, speed_color(peak_speed.into())));
        if best > 0 {
            let (name, color) = if round.is_new_best { ("New best!", AMBER) } else { ("Best", TEXT) };
            ui.add_space(12.0);
            ui.vertical(|ui| figure(ui, name, points(best), 15.0, color));
        }
    });
}
