//! The File menu and its shortcuts.

use super::progress::ProgressFile;
use super::question::Intent;
use super::workspace::FileCommand;
use crate::app::input::{bind_while_typing, ctrl, ctrl_shift};
use crate::app::widgets::note;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::MessageWriter;
use bevy_egui::egui::{self, Key, KeyboardShortcut, Ui};

const ENTRIES: [(&str, KeyboardShortcut, FileCommand); 5] = [
    ("New", ctrl(Key::N), FileCommand::Request(Intent::New)),
    ("Open…", ctrl(Key::O), FileCommand::Browse),
    ("Open a typed path…", ctrl_shift(Key::O), FileCommand::TypePath),
    ("Save", ctrl(Key::S), FileCommand::Save),
    ("Save As…", ctrl_shift(Key::S), FileCommand::SaveAs),
];

pub(super) fn shortcuts() -> ScheduleConfigs<ScheduleSystem> {
    bind_while_typing(ENTRIES.map(|(_, shortcut, command)| (shortcut, command)))
}

pub fn menu(ui: &mut Ui, saved: &ProgressFile, files: &mut MessageWriter<FileCommand>) {
    ui.menu_button("File", |ui| {
        for (name, shortcut, command) in ENTRIES {
            let button = egui::Button::new(name).shortcut_text(ui.ctx().format_shortcut(&shortcut));
            if ui.add(button).clicked() {
                files.write(command);
            }
        }
        ui.separator();
        let recent = &saved.progress.recent;
        note(ui, if recent.is_empty() { "No recent files" } else { "Recent" });
        for path in recent {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
                files.write(FileCommand::Request(Intent::Open(path.clone())));
            }
        }
    });
}
