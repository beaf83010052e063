//! What stands beside the board: the briefing, and the gauge or the side panel.

use super::aim::Aim;
use super::commands::PlayCommand;
use super::gauge;
use super::help::{self, Audience};
use super::hint::Hint;
use super::round::{Mode, Round};
use crate::app::board::{BoardState, Clock};
use crate::app::export::Exporting;
use crate::app::files::ProgressFile;
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::{CHAPTERS, LEVELS_A_CHAPTER};
use crate::app::navigation::Screen;
use crate::app::panels::{self, BoardPanel};
use crate::app::theme::{AMBER, GREEN, MUTED, TEXT};
use crate::app::widgets::{self, column, figure, heading, key_hints, note, side_panel};
use crate::rules::run::{Run, SHOTS_A_ROUND};
use crate::rules::{self, Game, three_star_shots};
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

/// In points.
pub const BRIEFING_WIDTH: f32 = 232.0;
const GAUGE_WIDTH: f32 = 122.0;
/// In characters, past which the briefing has no room.
const LONGEST_TITLE: usize = 40;
const LONGEST_ABOUT: usize = 140;

pub fn plugin(app: &mut App) {
    let is_paused = |clock: Res<Clock>| clock.is_paused;
    let panels = (side, panels::timeline.run_if(is_paused), briefing.run_if(not(is_paused))).chain();
    app.add_systems(Interface, panels.in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Play)));
}

/// The inspector while paused, and otherwise the gauge, beside the sliders if they are open.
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
        } else {
            if round.is_tuning_open {
                side_panel(ui, |ui| tuning(ui, &round, &mut panel, &mut commands));
            }
            if let Some(game) = panel.board.game() {
                let gauge = |ui: &mut Ui| gauge::show(ui, &panel.board, game, round.ending.is_some());
                column(egui::Panel::right("gauge"), GAUGE_WIDTH).show(ui, gauge);
            }
        }
    });
}

fn tuning(ui: &mut Ui, round: &Round, panel: &mut BoardPanel, commands: &mut MessageWriter<PlayCommand>) {
    ui.horizontal(|ui| {
        if ui.button("Close (T)").clicked() {
            commands.write(PlayCommand::ToggleTuning);
        }
        note(ui, "A tuned game counts as practice.");
    });
    commands.write_batch(panel.tuning(ui, round.is_practice, |_| {}).then_some(PlayCommand::Restore));
}

fn briefing(
    mut gui: ResMut<Gui>,
    (round, board, hint, aim): (Res<Round>, BoardState, Option<Res<Hint>>, Res<Aim>),
    (saved, pad, exporting): (Res<ProgressFile>, Res<Pad>, Option<Res<Exporting>>),
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some(game) = board.game() else { return };
    let now = board.clock.now();
    let audience = Audience { has_gamepad: pad.is_connected, is_in_run: round.run().is_some() };
    gui.lay_out("play briefing", |ui| {
        column(egui::Panel::left("briefing"), BRIEFING_WIDTH).show(ui, |ui| {
            if round.shows_result() || exporting.is_some() {
                return;
            }
            introduce(ui, &round);
            ui.add_space(8.0);
            match round.run() {
                Some(run) => quota(ui, run, game, now, round.is_between_shots(game).then(|| aim.foreseen_points())),
                None => tally(ui, &round, game, now),
            }
            if round.is_replaying {
                ui.label(RichText::new("This is a replay.").color(AMBER));
            } else if round.is_watching {
                ui.label(RichText::new("Watching the solution.").color(AMBER));
            } else if round.is_practice {
                ui.label(RichText::new("Practice: nothing is earned.").color(AMBER));
                if !round.is_tuning_open && ui.button("End practice").on_hover_text("Retry with no tuning").clicked() {
                    commands.write(PlayCommand::Restore);
                }
            }
            if let Some(hint) = &hint {
                ui.label(RichText::new(hint.describe()).color(GREEN));
            }
            ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.horizontal(|ui| buttons(ui, audience.is_in_run, &mut commands));
                ui.add_space(6.0);
                help::fading_hints(ui, audience, matches!(round.mode, Mode::Campaign(0)), &saved);
            });
        });
    });
}

fn introduce(ui: &mut Ui, round: &Round) {
    match &round.mode {
        Mode::Campaign(number) => heading(ui, &format!("{} · {}", number + 1, CHAPTERS[number / LEVELS_A_CHAPTER])),
        Mode::Custom(_) => heading(ui, "Your level"),
        Mode::Run(run) => heading(ui, &format!("Seed {} · stake {}", run.seed, run.stake)),
    }
    let clipped = |text: &str, most| text.chars().take(most).collect::<String>();
    let title = if round.scene.title.is_empty() { "Untitled" } else { &round.scene.title };
    widgets::title(ui, clipped(title, LONGEST_TITLE), 24.0);
    ui.label(RichText::new(clipped(&round.scene.about, LONGEST_ABOUT)).color(MUTED));
}

/// Such as "2 shots".
pub fn shots_text(shots: u32) -> String {
    format!("{shots} shot{}", if shots == 1 { "" } else { "s" })
}

/// It tells of nothing that comes after the simulated time `now`, which is on screen.
fn tally(ui: &mut Ui, round: &Round, game: &Game, now: f64) {
    let par = round.par();
    let has_targets = round.scene.barriers().any(|(_, barrier)| barrier.role.is_goal());
    let has_gems = round.scene.bricks().any(|(_, brick)| brick.is_gem);
    let goals = match (has_gems, has_targets) {
        (true, true) => "To smash",
        (true, false) => "Gems",
        (false, _) => "Targets",
    };
    ui.columns_const(|[left, right]| {
        figure(left, "Shots", game.shots, 30.0, TEXT);
        figure(right, goals, game.targets_left_at(now), 30.0, AMBER);
    });
    let needs_another = game.flight.is_none() && game.standing != 0;
    let in_reach = rules::stars(game.shots + u32::from(needs_another), par);
    for (stars, shots) in [(3, three_star_shots(par)), (2, par)] {
        ui.horizontal(|ui| {
            ui.multiply_opacity(if in_reach >= stars && !round.earns_nothing() { 1.0 } else { 0.3 });
            let (rect, _) = ui.allocate_exact_size(egui::vec2(60.0, 19.0), egui::Sense::hover());
            widgets::paint_stars(ui.painter(), rect.center(), 9.0, stars);
            ui.label(format!("in {}{}", shots_text(shots), if stars == 2 { " (par)" } else { "" }));
        });
    }
    figure(ui, "Points", widgets::points(game.score_at(now)), 22.0, TEXT);
}

fn quota(ui: &mut Ui, run: &Run, game: &Game, now: f64, foreseen: Option<u64>) {
    let score = game.score_at(now);
    let color = if score >= run.quota() { GREEN } else { AMBER };
    figure(ui, "This round", widgets::points(score), 28.0, color);
    ui.add(egui::ProgressBar::new(score as f32 / run.quota() as f32).desired_height(8.0).fill(color));
    figure(ui, "Quota", widgets::points(run.quota()), 20.0, TEXT);
    figure(ui, "Shots left", SHOTS_A_ROUND.saturating_sub(game.shots), 28.0, TEXT);
    figure(ui, "This aim scores at least", foreseen.map_or("–".into(), widgets::points), 20.0, AMBER);
    if let Some(twist) = run.coming_twist() {
        heading(ui, "Next round");
        ui.label(twist.describe());
    }
}

fn buttons(ui: &mut Ui, is_in_run: bool, commands: &mut MessageWriter<PlayCommand>) {
    use PlayCommand::{Back, Hint, Retry, Undo};
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = 6.0;
    for (name, command) in [("Menu", Back), ("Hint", Hint), ("Retry", Retry), ("Undo", Undo)] {
        if (command == Back || !is_in_run) && ui.button(name).clicked() {
            commands.write(command);
        }
    }
}
