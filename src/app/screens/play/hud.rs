//! What stands beside the board: the briefing, and the gauge or the side panel.

use super::commands::PlayCommand;
use super::gauge;
use super::round::{Mode, Round};
use crate::app::board::Clock;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::{CHAPTERS, LEVELS_A_CHAPTER};
use crate::app::navigation::Screen;
use crate::app::panels::{self, BoardPanel};
use crate::app::theme::{AMBER, MUTED};
use crate::app::widgets::{self, heading, key_hints, note, side_panel};
use crate::rules::{self, Game, Play};
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// In points.
const BRIEFING_WIDTH: f32 = 216.0;
const GAUGE_WIDTH: f32 = 122.0;
/// In characters, past which the briefing has no room.
const LONGEST_TITLE: usize = 40;
const LONGEST_ABOUT: usize = 140;
/// From the foot of the panel upwards.
const HINTS: [(&str, &str); 8] = [
    ("I", "inspect a bounce"),
    ("T", "tune the physics"),
    ("Esc", "menu and help"),
    ("R · Z", "retry · undo"),
    ("Hold", "fast-forward"),
    ("Click · Space", "fire"),
    ("Wheel · ↑ ↓", "fine aim"),
    ("Mouse · ← →", "aim"),
];

pub fn plugin(app: &mut App) {
    let is_paused = |clock: Res<Clock>| clock.is_paused;
    let panels = (side, panels::timeline.run_if(is_paused), briefing.run_if(not(is_paused))).chain();
    app.add_systems(Interface, panels.in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Play)));
}

fn column(panel: egui::Panel, width: f32) -> egui::Panel {
    panel.frame(widgets::panel_frame().inner_margin(egui::Margin::symmetric(16, 14))).resizable(false).exact_size(width)
}

/// The inspector while paused, the sliders if they are open, and otherwise the gauge.
fn side(mut gui: ResMut<Gui>, round: Res<Round>, mut panel: BoardPanel, mut commands: MessageWriter<PlayCommand>) {
    gui.lay_out("play side", |ui| {
        if panel.board.inspection().is_some() {
            side_panel(ui, |ui| panels::inspector(ui, &panel.board, &mut panel.controls));
        } else if panel.board.clock.is_paused {
            side_panel(ui, |ui| {
                heading(ui, "Inspector");
                ui.label("Click a ring on the trail of your last shot to see the working behind that bounce.");
                key_hints(ui, &[("H · Shift+H", "next and last hit"), ("Wheel", "zoom"), ("Right-drag", "pan")]);
                if ui.button("Back to the game (I)").clicked() {
                    commands.write(PlayCommand::ToggleInspector);
                }
            });
        } else if round.is_tuning_open {
            side_panel(ui, |ui| {
                if ui.button("Close (T)").clicked() {
                    commands.write(PlayCommand::ToggleTuning);
                }
                note(ui, "A run with changed physics counts as practice.");
                panel.tuning(ui);
            });
        } else if let Some(game) = panel.board.game() {
            column(egui::Panel::right("gauge"), GAUGE_WIDTH).show(ui, |ui| gauge::show(ui, &panel.board, game));
        }
    });
}

fn briefing(mut gui: ResMut<Gui>, round: Res<Round>, play: Res<Play>, mut commands: MessageWriter<PlayCommand>) {
    let Some(game) = &play.game else { return };
    gui.lay_out("play briefing", |ui| {
        column(egui::Panel::left("briefing"), BRIEFING_WIDTH).show(ui, |ui| {
            introduce(ui, &round);
            ui.add_space(8.0);
            tally(ui, &round, game);
            if round.is_watching {
                ui.label(RichText::new("Watching the solution.").color(AMBER));
            } else if round.is_practice {
                ui.label(RichText::new("Practice: nothing is earned.").color(AMBER));
            }
            ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.horizontal(|ui| buttons(ui, &mut commands));
                ui.add_space(6.0);
                key_hints(ui, &HINTS);
            });
        });
    });
}

fn introduce(ui: &mut Ui, round: &Round) {
    match round.mode {
        Mode::Campaign(number) => heading(ui, &format!("{} · {}", number + 1, CHAPTERS[number / LEVELS_A_CHAPTER])),
        Mode::Custom(_) => heading(ui, "Your level"),
        Mode::Endless(run) => heading(ui, &format!("Seed {}", run.seed)),
    }
    let clipped = |text: &str, most| text.chars().take(most).collect::<String>();
    let title = if round.scene.title.is_empty() { "Untitled" } else { &round.scene.title };
    ui.label(RichText::new(clipped(title, LONGEST_TITLE)).size(25.0));
    ui.label(RichText::new(clipped(&round.scene.about, LONGEST_ABOUT)).color(MUTED));
}

fn tally(ui: &mut Ui, round: &Round, game: &Game) {
    let par = round.par();
    let figures = match round.mode {
        Mode::Endless(run) => [("Shots left", run.shots_left(par, game.shots)), ("Score", round.score(game))],
        Mode::Campaign(_) | Mode::Custom(_) => [("Shots", game.shots), ("Par", par)],
    };
    ui.columns(2, |columns| {
        for (ui, (name, figure)) in columns.iter_mut().zip(figures) {
            let label = note(ui, name);
            ui.label(RichText::new(figure.to_string()).size(30.0)).labelled_by(label.id);
        }
    });
    if !round.is_endless() {
        let needs_another = game.flight.is_none() && game.standing != 0;
        widgets::stars(ui, 12.0, rules::stars(game.shots + u32::from(needs_another), par));
    }
    note(ui, format!("Targets left: {}", game.targets_left()));
}

fn buttons(ui: &mut Ui, commands: &mut MessageWriter<PlayCommand>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for (name, command) in [("Menu", PlayCommand::Back), ("Retry", PlayCommand::Retry), ("Undo", PlayCommand::Undo)] {
        if ui.button(name).clicked() {
            commands.write(command);
        }
    }
}
