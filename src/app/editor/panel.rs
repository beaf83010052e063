//! The editor's panel: tools, and the properties of the selection or of the scene.

use super::commands::EditorCommand;
use super::edit::{Edit, Header, Item};
use super::fields;
use super::state::Editor;
use super::tools::TOOLS;
use crate::app::files::Document;
use crate::app::gui::Gui;
use crate::app::widgets::{heading, note, side_panel};
use crate::scene::Scene;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

pub fn show(
    mut gui: ResMut<Gui>,
    mut editor: ResMut<Editor>,
    document: Res<Document>,
    mut commands: MessageWriter<EditorCommand>,
) {
    gui.lay_out("editor", |ui| {
        side_panel(ui, |ui| {
            heading(ui, "Tools");
            ui.horizontal_wrapped(|ui| tools(ui, &editor, &mut commands));
            ui.horizontal(|ui| {
                let name = format!("Snap to {}", editor.grid);
                ui.checkbox(&mut editor.snap_to_grid, name).on_hover_text("The grid follows the zoom");
                ui.checkbox(&mut editor.snap_to_points, "Snap to points");
            });
            ui.horizontal(|ui| history(ui, &editor, &document, &mut commands));
            if let Some(level) = &document.scene().level {
                heading(ui, &format!("Level, par {}", level.par));
                ui.add_enabled_ui(document.scene().is_playable(), |ui| {
                    ui.horizontal(|ui| play_or_solve(ui, &editor, &mut commands))
                });
            }
            commands.write_batch(properties(ui, &editor, document.scene()).map(EditorCommand::from));
        });
    });
}

fn tools(ui: &mut Ui, editor: &Editor, commands: &mut MessageWriter<EditorCommand>) {
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    ui.spacing_mut().button_padding.x = 2.0;
    for (tool, name, _) in TOOLS {
        let button = egui::Button::new(name).selected(editor.tool == tool).min_size(egui::vec2(72.0, 23.0));
        if ui.add(button).clicked() {
            commands.write(EditorCommand::Choose(tool));
        }
    }
}

fn history(ui: &mut Ui, editor: &Editor, document: &Document, commands: &mut MessageWriter<EditorCommand>) {
    let has_selection = !editor.selection.is_empty();
    for (name, is_enabled, command) in [
        ("Undo", document.can_undo(), EditorCommand::Undo),
        ("Redo", document.can_redo(), EditorCommand::Redo),
        ("Duplicate", has_selection, EditorCommand::Duplicate),
        ("Delete", has_selection, EditorCommand::Delete),
    ] {
        if ui.add_enabled(is_enabled, egui::Button::new(name)).clicked() {
            commands.write(command);
        }
    }
}

fn play_or_solve(ui: &mut Ui, editor: &Editor, commands: &mut MessageWriter<EditorCommand>) {
    if ui.button("Play it").clicked() {
        commands.write(EditorCommand::Play);
    }
    if let Some(solving) = &editor.solving {
        ui.spinner();
        note(ui, format!("{} positions", solving.positions()));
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

fn properties(ui: &mut Ui, editor: &Editor, scene: &Scene) -> Option<Edit> {
    match editor.only_item() {
        Some(Item::Barrier(form, index)) => {
            let title = format!("{} {index}", form.table());
            let edited = fields::edit(ui, &title, scene.barrier(form, index)?, |ui, barrier| {
                fields::barrier(ui, form, barrier)
            })?;
            Some(Edit::SetBarrier(form, index, edited))
        }
        Some(Item::Ball(index)) => {
            let edited = fields::edit(ui, &format!("Ball {index}"), scene.balls.get(index)?, fields::ball)?;
            Some(Edit::SetBall(index, edited))
        }
        Some(Item::Crowd(index)) => {
            let edited = fields::edit(ui, &format!("Crowd {index}"), scene.crowds.get(index)?, fields::crowd)?;
            Some(Edit::SetCrowd(index, edited))
        }
        Some(Item::Picture(index)) => {
            let edited = fields::edit(ui, &format!("Bricks {index}"), scene.pictures.get(index)?, fields::picture)?;
            Some(Edit::SetPicture(index, edited))
        }
        Some(Item::Zone(index)) => {
            let edited = fields::edit(ui, &format!("Zone {index}"), scene.zones.get(index)?, fields::zone)?;
            Some(Edit::SetZone(index, edited))
        }
        Some(Item::Source(index)) => {
            let edited = fields::edit(ui, &format!("Source {index}"), scene.sources.get(index)?, fields::source)?;
            Some(Edit::SetSource(index, edited))
        }
        None if editor.selection.len() > 1 => {
            heading(ui, &format!("{} items", editor.selection.len()));
            None
        }
        Some(Item::Launcher) | None => whole_scene(ui, scene),
    }
}

fn whole_scene(ui: &mut Ui, scene: &Scene) -> Option<Edit> {
    let edited = fields::edit(ui, "Scene", &Header::of(scene), fields::header);
    let (cues, expects) = (scene.cues.len(), scene.expects.len());
    if cues + expects > 0 && ui.button(format!("Remove cues ({cues}) and expectations ({expects})")).clicked() {
        return Some(Edit::RemoveScript);
    }
    edited.map(Edit::SetHeader)
}
