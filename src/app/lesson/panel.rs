//! A step's words, knobs and working.

use super::code;
use super::sheet::{ALARM, Knob, Knobs, MOVE, NORMAL, Sheet, Test, WALL};
use super::steps::STEPS;
use crate::app::theme::{EDGE, RAISED, TEXT};
use crate::app::widgets::{Slider, heading, note, panel_frame};
use bevy::math::DVec2;
use bevy_egui::egui::{self, Align2, FontId, Rect, RichText, Ui, pos2, vec2};

const WIDTH: f32 = 410.0;
/// The plot shows t and t2 from this far below 0 to this far above 1.
const PLOT_MARGIN: f32 = 0.75;

pub fn show(ui: &mut Ui, number: usize, knobs: &mut Knobs, sheet: &Sheet) {
    let step = &STEPS[number];
    let frame = panel_frame().inner_margin(egui::Margin::symmetric(20, 12));
    egui::Panel::right("words").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            heading(ui, &format!("Step {} of {}", number + 1, STEPS.len()));
            ui.heading(step.title);
            ui.label(RichText::new(step.text).size(15.5).line_height(Some(22.0)));
            ui.add_space(6.0);
            for &knob in step.controls {
                show_knob(ui, knob, knobs, sheet);
            }
            ui.add_space(6.0);
            working(ui, sheet);
            if step.controls.contains(&Knob::Test) {
                plot(ui, knobs.test, sheet.plotted);
            }
        });
    });
}

fn show_knob(ui: &mut Ui, knob: Knob, knobs: &mut Knobs, sheet: &Sheet) {
    let slide = |ui: &mut Ui, slider: Slider, value: &mut f64| *value = slider.show(ui, *value).unwrap_or(*value);
    match knob {
        Knob::Speed => slide(
            ui,
            Slider::new("Speed", "units/s", 300.0..=15_000.0, "How fast the ball flies").whole(),
            &mut knobs.speed,
        ),
        Knob::FrameRate => slide(
            ui,
            Slider::new("Frame rate", "frames/s", 15.0..=240.0, "More frames make shorter moves").whole(),
            &mut knobs.frame_rate,
        ),
        Knob::Scalar => slide(
            ui,
            Slider::new("Scalar", "×", -1.0..=2.5, "0 is the anchor, and 1 the arrow's tip"),
            &mut knobs.scalar,
        ),
        Knob::Radius => {
            slide(ui, Slider::new("Radius", "units", 5.0..=90.0, "The moving ball's radius").whole(), &mut knobs.radius)
        }
        Knob::ShiftBall => _ = ui.checkbox(&mut knobs.shift_ball, "Shift the ball, not the wall"),
        Knob::Caps => _ = ui.checkbox(&mut knobs.caps, "End caps"),
        Knob::Copy => {
            if ui.button("Copy the code").clicked() {
                ui.ctx().copy_text(code::listing(&[]));
            }
        }
        Knob::Test => {
            let tests = [
                (Test::LineLine, "line–line"),
                (Test::SegmentLine, "segment–line"),
                (Test::SegmentSegment, "segment–segment"),
            ];
            ui.horizontal(|ui| tests.map(|(test, name)| ui.selectable_value(&mut knobs.test, test, name)));
        }
        Knob::Hit => {
            let shown = knobs.hits.min(sheet.hits);
            ui.horizontal(|ui| {
                if ui.add_enabled(shown > 0, egui::Button::new("Previous hit")).clicked() {
                    knobs.hits = shown - 1;
                }
                if ui.add_enabled(shown < sheet.hits, egui::Button::new("Next hit")).clicked() {
                    knobs.hits = shown + 1;
                }
                note(ui, format!("{shown} of {}", sheet.hits));
            });
        }
    }
}

fn working(ui: &mut Ui, sheet: &Sheet) {
    if !sheet.rows.is_empty() {
        rows(ui, sheet);
    }
    ui.label(RichText::new(&sheet.verdict.0).size(16.0).color(sheet.verdict.1));
}

fn rows(ui: &mut Ui, sheet: &Sheet) {
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(8).inner_margin(12).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        for row in &sheet.rows {
            let mut line = egui::text::LayoutJob::default();
            for (span, color) in row {
                line.append(span, 0.0, egui::TextFormat::simple(FontId::monospace(13.5), *color));
            }
            ui.label(line);
        }
    });
}

/// t across and t2 up, with the region in which the chosen test finds a hit shaded.
fn plot(ui: &mut Ui, test: Test, point: Option<DVec2>) {
    let (rect, _) = ui.allocate_exact_size(
        vec2(ui.available_width(), (ui.available_height() - 4.0).clamp(110.0, 210.0)),
        egui::Sense::hover(),
    );
    let place = |t: f32, t2: f32| {
        let share = |value: f32| ((value + PLOT_MARGIN) / (1.0 + 2.0 * PLOT_MARGIN)).clamp(0.02, 0.98);
        rect.lerp_inside(vec2(share(t), 1.0 - share(t2)))
    };
    let square = Rect::from_two_pos(place(0.0, 0.0), place(1.0, 1.0));
    let painter = ui.painter_at(rect);
    let font = FontId::proportional(13.0);
    let shaded = match test {
        Test::LineLine => rect,
        Test::SegmentLine => Rect::from_x_y_ranges(square.x_range(), rect.y_range()),
        Test::SegmentSegment => square,
    };
    painter.rect_filled(rect, 8.0, RAISED.gamma_multiply(0.5));
    painter.rect_filled(shaded, 2.0, NORMAL.gamma_multiply(0.16));
    painter.rect_stroke(square, 0.0, (1.0, EDGE), egui::StrokeKind::Middle);
    painter.hline(rect.x_range(), square.max.y, (1.2, MOVE));
    painter.vline(square.min.x, rect.y_range(), (1.2, WALL));
    painter.text(pos2(rect.max.x - 8.0, square.max.y + 2.0), Align2::RIGHT_TOP, "t", font.clone(), MOVE);
    painter.text(pos2(square.min.x - 6.0, rect.min.y + 4.0), Align2::RIGHT_TOP, "t2", font.clone(), WALL);
    for (at, anchor, text, color) in [
        (square.left_bottom() + vec2(-5.0, 2.0), Align2::RIGHT_TOP, "0", TEXT),
        (square.right_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, "1", MOVE),
        (square.left_top() - vec2(6.0, 0.0), Align2::RIGHT_CENTER, "1", WALL),
    ] {
        painter.text(at, anchor, text, font.clone(), color);
    }
    if let Some(at) = point.map(|point| place(point.x as f32, point.y as f32)) {
        painter.circle_filled(at, 5.0, if shaded.expand(0.01).contains(at) { NORMAL } else { ALARM });
    }
}
