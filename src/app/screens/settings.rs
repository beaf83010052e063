//! The settings card, which opens over any screen.

use crate::app::desk::Desk;
use crate::app::widgets::{card, menu_button, note};
use bevy_egui::egui::{self, Key, Ui};

pub fn show(ui: &Ui, desk: &mut Desk) {
    let options = &mut desk.saved.progress.options;
    options.full_screen ^= ui.input(|input| input.key_pressed(Key::F11));
    if !desk.settings_open {
        return;
    }
    let (done, escaped) = card(ui, "settings", 300.0, |ui| {
        ui.heading("Settings");
        ui.spacing_mut().slider_width = 235.0;
        for (name, value, range) in [
            ("Volume", &mut options.volume, 0.0..=1.0),
            ("Interface scale", &mut options.interface_scale, crate::app::files::Options::SCALES),
        ] {
            ui.label(name);
            ui.add(
                egui::Slider::new(value, range)
                    .step_by(0.05)
                    .custom_formatter(|share, _| format!("{:.0}%", 100.0 * share)),
            );
        }
        note(ui, "The interface grows only as far as the window has room.");
        ui.checkbox(&mut options.full_screen, "Full screen (F11)");
        ui.checkbox(&mut options.shake, "Shake the screen when a target breaks");
        menu_button(ui, "Done", true).clicked()
    });
    if done || escaped {
        desk.settings_open = false;
        desk.save_progress();
    }
}
