//! The settings card, which opens over any screen.

use crate::app::files::{Options, ProgressFile};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::notices::Notices;
use crate::app::widgets::{card, menu_button, note};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Ui};
use std::ops::RangeInclusive;

/// The card is open while this exists.
#[derive(Resource, Default)]
pub struct SettingsCard;

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, toggle_full_screen.in_set(InterfaceSystems::Keys));
    app.add_systems(Interface, show.in_set(InterfaceSystems::Cards).run_if(resource_exists::<SettingsCard>));
}

/// Unlike other shortcuts, it works under a card too.
fn toggle_full_screen(gui: Res<Gui>, mut saved: ResMut<ProgressFile>, mut notices: ResMut<Notices>) {
    if gui.context.input(|input| input.key_pressed(Key::F11)) {
        saved.progress.options.full_screen ^= true;
        saved.save_or_warn(&mut notices);
    }
}

fn show(gui: Res<Gui>, mut saved: ResMut<ProgressFile>, mut notices: ResMut<Notices>, mut commands: Commands) {
    let options = &mut saved.progress.options;
    let (is_done, escaped) = card(&gui.context, "settings", 300.0, |ui| {
        ui.heading("Settings");
        ui.spacing_mut().slider_width = 235.0;
        percent(ui, "Sounds", &mut options.volume, 0.0..=1.0);
        percent(ui, "Music", &mut options.music, 0.0..=1.0);
        percent(ui, "Interface scale", &mut options.interface_scale, Options::SCALES);
        note(ui, "The interface grows only as far as the window has room.");
        ui.checkbox(&mut options.full_screen, "Full screen (F11)");
        ui.checkbox(&mut options.shake, "Shake and zoom the screen");
        menu_button(ui, "Done", true).clicked()
    });
    if is_done || escaped {
        commands.remove_resource::<SettingsCard>();
        saved.save_or_warn(&mut notices);
    }
}

fn percent(ui: &mut Ui, name: &str, share: &mut f32, range: RangeInclusive<f32>) {
    let label = ui.label(name);
    let slider = egui::Slider::new(share, range).step_by(0.05);
    let slider = slider.custom_formatter(|share, _| format!("{:.0}%", 100.0 * share));
    let slider =
        slider.custom_parser(|text| Some(text.trim().trim_end_matches('%').trim().parse::<f64>().ok()? / 100.0));
    ui.add(slider).labelled_by(label.id);
}
