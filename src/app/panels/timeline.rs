//! Pausing, stepping and rewinding.

use crate::app::runner::Runner;
use crate::app::widgets::{note, panel_frame, pressed};
use bevy_egui::egui::{self, Key, Modifiers, Ui};

pub fn timeline(ui: &mut Ui, runner: &mut Runner) {
    let back_a_hit = crate::app::widgets::chord(ui, Modifiers::SHIFT, Key::H);
    let keys = [Key::Space, Key::Comma, Key::Period, Key::H].map(|key| pressed(ui, key));
    egui::Panel::bottom("timeline").frame(panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            runner.paused ^= keys[0];
            let play =
                egui::Button::new(if runner.paused { "▶ Run" } else { "⏸ Pause" }).min_size(egui::vec2(78.0, 0.0));
            if ui.add(play).on_hover_text("Space").clicked() {
                runner.paused = !runner.paused;
            }
            if ui.button("⏴").on_hover_text("Back a frame (,)").clicked() || keys[1] {
                runner.seek(runner.frame().saturating_sub(1));
            }
            if ui.button("Frame ⏵").on_hover_text("On a frame (.)").clicked() || keys[2] {
                runner.step_frame();
            }
            if ui.button("⏴").on_hover_text("Back a hit (Shift+H)").clicked() || back_a_hit {
                runner.step_hit(false);
            }
            if ui.button("Hit ⏵").on_hover_text("On to the next hit, and inspect it (H)").clicked() || keys[3] {
                runner.step_hit(true);
            }
            let mut frame = runner.frame();
            ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(20.0);
            let slider = egui::Slider::new(&mut frame, runner.frames.clone())
                .show_value(false)
                .smart_aim(false)
                .clamping(egui::SliderClamping::Edits);
            ui.add(slider)
                .on_hover_text("Drag to rewind through the last minute. Running on gives the very same result.");
            if frame != runner.frame() {
                runner.seek(frame);
            }
            note(ui, format!("{:.2} s · frame {}", runner.now().max(0.0), runner.picture.frame));
        });
    });
}
