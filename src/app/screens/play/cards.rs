//! The pause card and the result card.

use super::commands::PlayCommand;
use super::round::{Ending, Mode, Round};
use crate::app::board::BoardState;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::Screen;
use crate::app::screens::settings::SettingsCard;
use crate::app::theme::AMBER;
use crate::app::widgets::{self, card, menu, note};
use crate::rules::{self, Game};
use bevy::prelude::*;
use bevy_egui::egui::{Key, RichText, Ui};

type Choices = Vec<(&'static str, PlayCommand)>;

pub fn plugin(app: &mut App) {
    let is_in_front = in_state(Screen::Play).and_then(not(resource_exists::<SettingsCard>));
    app.add_systems(Interface, show.in_set(InterfaceSystems::Cards).run_if(is_in_front));
}

fn show(
    (gui, saved): (Res<Gui>, Res<ProgressFile>),
    (round, board): (Res<Round>, BoardState),
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some(game) = board.game().filter(|_| round.shows_card()) else { return };
    let ending = round.ending.filter(|_| !round.is_menu_open);
    let (name, choices, on_escape) = match ending {
        Some(ending) => ("result", result_choices(&round, ending), PlayCommand::Leave),
        None => ("pause", pause_choices(&round), PlayCommand::Resume),
    };
    let (chosen, escaped) = card(&gui.context, name, 300.0, |ui| {
        ui.vertical_centered(|ui| match ending {
            Some(ending) => result(ui, &round, game, ending, saved.progress.endless_best),
            None => _ = ui.heading("Paused"),
        });
        let is_in_front = ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id()));
        let is_asked_for = |&(key, command): &(Key, PlayCommand)| {
            let is_offered = choices.iter().any(|&(_, choice)| choice == command);
            is_offered && is_in_front && ui.input(|input| input.key_pressed(key))
        };
        let by_key =
            [(Key::R, PlayCommand::Retry), (Key::I, PlayCommand::ToggleInspector)].into_iter().find(is_asked_for);
        menu(ui, &choices).or(by_key.map(|(_, command)| command))
    });
    if let Some(command) = chosen.or(escaped.then_some(on_escape)) {
        commands.write(command);
    }
}

fn has_next_level(round: &Round) -> bool {
    matches!(round.mode, Mode::Campaign(number) if number + 1 < LEVELS.len())
}

fn way_out(round: &Round) -> (&'static str, PlayCommand) {
    let name = match round.mode {
        Mode::Campaign(_) => "All levels",
        Mode::Custom(Screen::Editor) => "Back to the editor",
        Mode::Custom(_) => "Back to the sandbox",
        Mode::Endless(_) => "End the run",
    };
    (name, PlayCommand::Leave)
}

fn pause_choices(round: &Round) -> Choices {
    let mut choices = vec![("Resume", PlayCommand::Resume), ("Retry (R)", PlayCommand::Retry)];
    if round.can_watch() {
        choices.push(("Watch the solution", PlayCommand::Watch));
    }
    if has_next_level(round) {
        choices.push(("Skip this level", PlayCommand::NextLevel));
    }
    choices.extend([("Settings", PlayCommand::Settings), way_out(round)]);
    choices
}

fn result_choices(round: &Round, ending: Ending) -> Choices {
    let mut choices = match ending {
        Ending::OutOfShots => vec![("Same seed again", PlayCommand::SameSeed)],
        _ if round.is_endless() => vec![("Next board", PlayCommand::NextBoard)],
        _ if round.is_watching => {
            vec![("Try it yourself (R)", PlayCommand::Retry), ("Watch again", PlayCommand::Watch)]
        }
        _ if has_next_level(round) => vec![("Next level", PlayCommand::NextLevel), ("Retry (R)", PlayCommand::Retry)],
        _ => vec![("Retry (R)", PlayCommand::Retry)],
    };
    choices.extend([("Inspect the last shot", PlayCommand::ToggleInspector), way_out(round)]);
    choices
}

fn result(ui: &mut Ui, round: &Round, game: &Game, ending: Ending, best: u32) {
    let par = round.par();
    let title = match ending {
        _ if round.is_watching => "That is one way",
        Ending::OutOfShots => "Out of shots",
        Ending::Cleared { shots } => ["Cleared", "On par", "Under par!"][usize::from(rules::stars(shots, par)) - 1],
    };
    ui.label(RichText::new(title).size(30.0));
    if let Mode::Endless(run) = round.mode {
        ui.label(RichText::new(round.score(game).to_string()).size(44.0).color(AMBER));
        note(ui, format!("Board {} of seed {} · best {best}", run.board, run.seed));
    } else if let Ending::Cleared { shots } = ending {
        let earned = if round.is_practice || round.is_watching { 0 } else { rules::stars(shots, par) };
        widgets::stars(ui, 26.0, earned);
        let mut summary = format!("{shots} shot{} · par {par}", if shots == 1 { "" } else { "s" });
        if (1..3).contains(&earned) {
            summary += &format!(" · three stars take {}", par.saturating_sub(1).max(1));
        }
        note(ui, summary);
    }
    if round.is_practice {
        note(ui, "This was practice, so nothing is saved.");
    }
}
