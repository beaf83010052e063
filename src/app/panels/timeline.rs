//! Pausing, stepping and rewinding.

use crate::app::board::{BoardState, Control, Way};
use crate::app::gui::Gui;
use crate::app::input::{bind, key, shift};
use crate::app::widgets::{note, panel_frame};
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};

pub fn timeline_keys() -> ScheduleConfigs<ScheduleSystem> {
    bind([
        (key(Key::Space), Control::TogglePause),
        (key(Key::Comma), Control::StepFrame(Way::Back)),
        (key(Key::Period), Control::StepFrame(Way::On)),
        (shift(Key::H), Control::StepHit(Way::Back)),
        (key(Key::H), Control::StepHit(Way::On)),
    ])
}

pub fn timeline(mut gui: ResMut<Gui>, board: BoardState, mut controls: MessageWriter<Control>) {
    gui.lay_out("timeline", |ui| {
        egui::Panel::bottom("timeline panel").frame(panel_frame()).resizable(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                buttons(ui, &board, &mut controls);
                scrubber(ui, &board, &mut controls);
            });
        });
    });
}

fn buttons(ui: &mut Ui, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let name = if board.clock.is_paused { "▶ Run" } else { "⏸ Pause" };
    if ui.add(egui::Button::new(name).min_size(egui::vec2(78.0, 0.0))).on_hover_text("Space").clicked() {
        controls.write(Control::TogglePause);
    }
    for (name, help, control) in [
        ("⏴", "Back a frame (,)", Control::StepFrame(Way::Back)),
        ("Frame ⏵", "On a frame (.)", Control::StepFrame(Way::On)),
        ("⏴", "Back a hit (Shift+H)", Control::StepHit(Way::Back)),
        ("Hit ⏵", "On to the next hit, and inspect it (H)", Control::StepHit(Way::On)),
    ] {
        if ui.button(name).on_hover_text(help).clicked() {
            controls.write(control);
        }
    }
}

fn scrubber(ui: &mut Ui, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let mut frame = board.frame();
    ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(20.0);
    let slider = egui::Slider::new(&mut frame, board.frames()).show_value(false).smart_aim(false);
    let rail = ui.add(slider.clamping(egui::SliderClamping::Edits));
    let rail = rail.on_hover_text("Drag to rewind through the last minute. Running on gives the very same result.");
    rail.widget_info(|| egui::WidgetInfo::slider(true, frame as f64, "Timeline"));
    if frame != board.frame() {
        controls.write(Control::Seek(frame));
    }
    note(ui, format!("{:.2} s · frame {}", board.clock.now().max(0.0), board.play.frame));
}
