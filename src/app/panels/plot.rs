//! Energy and momentum over the last few seconds.

use crate::app::board::{PLOT_SECONDS, Readings, Sample};
use crate::app::theme::{AMBER, CYAN};
use bevy_egui::egui::{self, RichText, Ui};
use egui_plot::{Line, Plot};

pub fn show(ui: &mut Ui, readings: &Readings) {
    let Sample { seconds, energy, momentum } = readings.latest;
    ui.horizontal(|ui| {
        let energy = RichText::new(format!("Energy {:.6e}", energy + 0.0)).size(13.0).color(AMBER);
        let momentum = RichText::new(format!("Momentum {momentum:.2e}")).size(13.0).color(CYAN);
        ui.label(energy).on_hover_text("Motion, spin and height");
        ui.label(momentum).on_hover_text("Its size; walls change it");
    });
    let bare = Plot::new("conserved").height(62.0).show_axes(false).show_grid(false).show_x(false).show_y(false);
    let fixed = bare.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = fixed.sense(egui::Sense::hover()).set_margin_fraction(egui::vec2(0.0, 0.06));
    plot.include_y(0.0).include_y(1.1).include_x(seconds - PLOT_SECONDS).show(ui, |plot| {
        plot.line(Line::new("Momentum", points(readings, 0.8, |sample| sample.momentum)).color(CYAN).width(1.5));
        plot.line(Line::new("Energy", points(readings, 1.0, |sample| sample.energy)).color(AMBER).width(1.5));
    });
}

/// Their units differ, so each quantity is scaled for its largest value to be at `height`.
fn points(readings: &Readings, height: f64, quantity: fn(&Sample) -> f64) -> Vec<[f64; 2]> {
    let samples = readings.samples.iter().filter(|sample| sample.seconds <= readings.latest.seconds);
    let largest = samples.clone().map(|sample| quantity(sample).abs()).fold(f64::MIN_POSITIVE, f64::max);
    samples.map(|sample| [sample.seconds, height * quantity(sample) / largest]).collect()
}
