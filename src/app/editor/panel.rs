//! The editor's panel: tools, and the properties of the selection or of the scene.

use super::commands::{EditorCommand, ROTATION};
use super::properties::properties;
use super::state::Editor;
use super::tools::{SCENE_TOOLS, TOOLS};
use super::turn::Reorientation;
use crate::app::files::Document;
use crate::app::gui::Gui;
use crate::app::widgets::{heading, note, side_panel};
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

/// In points: four to a row.
const BUTTON: egui::Vec2 = egui::vec2(72.0, 23.0);

pub fn show(
    mut gui: ResMut<Gui>,
    mut editor: ResMut<Editor>,
    document: Res<Document>,
    mut commands: MessageWriter<EditorCommand>,
) {
    gui.lay_out("editor", |ui| {
        side_panel(ui, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut editor.shows_game_tools, false, "Scene tools");
                ui.selectable_value(&mut editor.shows_game_tools, true, "Game pieces");
            });
            in_rows(ui, |ui| tools(ui, &editor, &mut commands));
            ui.horizontal(|ui| {
                let name = format!("Snap to {}", editor.grid);
                ui.checkbox(&mut editor.snap_to_grid, name).on_hover_text("The grid follows the zoom");
                ui.checkbox(&mut editor.snap_to_points, "Snap to points");
            });
            in_rows(ui, |ui| buttons(ui, &editor, &document, &mut commands));
            if let Some(level) = &document.scene().level {
                heading(ui, &format!("Level, par {}", level.par));
                ui.add_enabled_ui(document.scene().is_playable(), |ui| {
                    ui.horizontal(|ui| solve(ui, &editor, &mut commands))
                });
            }
            commands.write_batch(properties(ui, &editor.selection, document.scene()).map(EditorCommand::from));
        });
    });
}

fn in_rows(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        ui.spacing_mut().button_padding.x = 2.0;
        content(ui);
    });
}

/// Select is on both pages.
fn tools(ui: &mut Ui, editor: &Editor, commands: &mut MessageWriter<EditorCommand>) {
    let page = if editor.shows_game_tools { &TOOLS[SCENE_TOOLS..] } else { &TOOLS[1..SCENE_TOOLS] };
    for &(tool, name, _) in TOOLS[..1].iter().chain(page) {
        let button = egui::Button::new(name).selected(editor.tool == tool).min_size(BUTTON);
        if ui.add(button).clicked() {
            commands.write(EditorCommand::Choose(tool));
        }
    }
}

fn buttons(ui: &mut Ui, editor: &Editor, document: &Document, commands: &mut MessageWriter<EditorCommand>) {
    let has_selection = !editor.selection.is_empty();
    let turn = EditorCommand::Turn;
    for (name, keys, is_enabled, command) in [
        ("Undo", "Ctrl+Z", document.can_undo(), EditorCommand::Undo),
        ("Redo", "Ctrl+Y", document.can_redo(), EditorCommand::Redo),
        ("Copy", "Ctrl+C", has_selection, EditorCommand::Copy),
        ("Paste", "Ctrl+V pastes under the pointer", editor.clipboard.is_some(), EditorCommand::Paste),
        ("Duplicate", "Ctrl+D", has_selection, EditorCommand::Duplicate),
        ("Rotate", "R turns 15° left, and Shift+R right", has_selection, turn(Reorientation::By(ROTATION))),
        ("Mirror", "M, or Shift+M for top to bottom", has_selection, turn(Reorientation::LeftToRight)),
        ("Delete", "Delete", has_selection, EditorCommand::Delete),
    ] {
        if ui.add_enabled(is_enabled, egui::Button::new(name).min_size(BUTTON)).on_hover_text(keys).clicked() {
            commands.write(command);
        }
    }
}

fn solve(ui: &mut Ui, editor: &Editor, commands: &mut MessageWriter<EditorCommand>) {
    if let Some((_, job)) = &editor.solving {
        ui.spinner();
        note(ui, format!("{} positions", job.steps()));
        if ui.button("Stop").clicked() {
            commands.write(EditorCommand::StopSolving);
        }
    } else if ui
        .button("Solve for par")
        .on_hover_text("Stores the shortest solution that a person could play")
        .clicked()
    {
        commands.write(EditorCommand::Solve);
    }
}
