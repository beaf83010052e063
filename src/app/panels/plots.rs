//! Energy over the last few seconds, and the spread of speeds.

use super::speeds::Speeds;
use crate::app::board::{BoardState, PLOT_SECONDS, Readings, Sample};
use crate::app::theme::{AMBER, CYAN, EDGE, GREEN, MUTED, TEXT};
use crate::app::widgets::{brief, panel_frame, readable};
use bevy_egui::egui::{self, Color32, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot};

/// In points.
const HEIGHT: f32 = 205.0;

type Quantity = (&'static str, Color32, fn(&Sample) -> f64);

const ENERGIES: [Quantity; 3] = [
    ("Kinetic", AMBER, |sample| sample.kinetic),
    ("Potential", GREEN, |sample| sample.potential),
    ("Total", TEXT, |sample| sample.kinetic + sample.potential),
];

pub fn plots(ui: &mut Ui, board: &BoardState) {
    egui::Panel::bottom("plots").frame(panel_frame()).resizable(false).exact_size(HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(16.0, 2.0);
        ui.columns_const(|[left, right]| {
            energy(left, &board.readings);
            speeds(right, &Speeds::of(&board.physics));
        });
    });
}

fn legend(ui: &mut Ui, entries: impl IntoIterator<Item = (String, Color32)>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for (text, color) in entries {
            ui.add(egui::Label::new(RichText::new(text).size(13.0).color(color)).truncate());
        }
    });
}

fn plot<'a>(name: &str, across: &str, up: &str) -> Plot<'a> {
    let axis = |hints: AxisHints<'a>, label: &str| {
        let hints = hints.label(RichText::new(label).size(12.0).color(MUTED)).formatter(|mark, _| brief(mark.value));
        hints.tick_label_font(egui::FontId::proportional(11.5)).tick_label_color(MUTED)
    };
    let plot = Plot::new(name).custom_x_axes(vec![axis(AxisHints::new_x(), across).label_spacing(30.0..=40.0)]);
    let plot = plot.custom_y_axes(vec![axis(AxisHints::new_y(), up).label_spacing(10.0..=14.0).min_thickness(38.0)]);
    let fixed = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let quiet = fixed.allow_axis_zoom_drag(false).sense(egui::Sense::hover()).show_x(false).show_y(false);
    quiet
        .x_grid_spacer(ticks)
        .y_grid_spacer(ticks)
        .grid_color(EDGE)
        .set_margin_fraction(egui::vec2(0.0, 0.06))
        .include_y(0.0)
}

/// Three to eight, at round numbers.
fn ticks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let span = high - low;
    let decade = 10f64.powf((span / 4.0).log10().floor());
    let steps = [5.0, 2.0, 1.0].map(|multiple| multiple * decade);
    let Some(step_size) = steps.into_iter().find(|step| span / step >= 3.0) else { return Vec::new() };
    let values = (0..=8).map(|place| ((low / step_size).ceil() + f64::from(place)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn energy(ui: &mut Ui, readings: &Readings) {
    let latest = &readings.latest;
    legend(ui, ENERGIES.map(|(name, color, of)| (format!("{name} {}", readable(of(latest))), color)));
    let samples = readings.samples.iter().filter(|sample| sample.seconds <= latest.seconds);
    let start = (latest.seconds - PLOT_SECONDS).max(0.0);
    let top = if latest.kinetic == 0.0 { 1.0 } else { 0.0 };
    plot("energy", "time, s", "energy").include_y(top).include_x(start).include_x(start + PLOT_SECONDS).show(
        ui,
        |plot| {
            for (name, color, of) in ENERGIES.into_iter().rev() {
                let points: Vec<[f64; 2]> = samples.clone().map(|sample| [sample.seconds, of(sample)]).collect();
                plot.line(Line::new(name, points).color(color).width(1.6));
            }
        },
    );
}

fn speeds(ui: &mut Ui, speeds: &Speeds) {
    legend(ui, [("Speeds".into(), CYAN), ("Maxwell–Boltzmann, in two dimensions".into(), AMBER)]);
    let bars = (0u32..).zip(&speeds.counts).map(|(place, &count)| {
        Bar::new((f64::from(place) + 0.5) * speeds.width, count as f64).width(0.9 * speeds.width)
    });
    // A steady axis, so that the bars can be seen to change.
    let peak = speeds.curve.iter().map(|&[_, balls]| balls).fold(0.0, f64::max);
    let fastest = speeds.curve.last().map_or(1.0, |&[speed, _]| speed);
    plot("speeds", "speed, units/frame", "balls")
        .include_x(0.0)
        .include_x(fastest)
        .include_y((1.6 * peak).max(1.0))
        .show(ui, |plot| {
            plot.bar_chart(BarChart::new("Speeds", bars.collect()).color(CYAN));
            plot.line(Line::new("Maxwell–Boltzmann", speeds.curve.clone()).color(AMBER).width(1.8));
        });
}
