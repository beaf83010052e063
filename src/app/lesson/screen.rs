//! The lesson on screen: a sheet's picture with its handles, beside its words and working.

use super::sheet::{ALARM, MOVE, Mark, NORMAL, WALL};
use super::{Control, Knobs, STEPS, Sheet, Test};
use crate::app::desk::{Desk, Route};
use crate::app::theme::{EDGE, NIGHT, RAISED, TEXT};
use crate::app::view::{Inked, Pen, View};
use crate::app::widgets::{Slider, heading, note, panel_frame, pressed};
use crate::physics::geometry::Bounds;
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{self, Align2, Color32, FontId, Key, Rect, RichText, Ui, pos2, vec2};

const PICTURE: Bounds = Bounds { min: DVec2::ZERO, max: dvec2(640.0, 440.0) };
/// Handles snap to this many units, so that parallel and zero length can be reached exactly.
const SNAP: f64 = 10.0;
const PANEL_WIDTH: f32 = 410.0;
/// The plot shows t and t2 from this far below 0 to this far above 1.
const PLOT_MARGIN: f32 = 0.75;

pub struct Lesson {
    step: usize,
    knobs: Vec<Knobs>,
}

impl Default for Lesson {
    fn default() -> Self {
        Self { step: 0, knobs: STEPS.iter().map(Knobs::of).collect() }
    }
}

impl Lesson {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        egui::Panel::top("steps")
            .frame(panel_frame())
            .resizable(false)
            .show(ui, |ui| ui.horizontal(|ui| self.navigate(ui, desk)));
        let (step, knobs) = (&STEPS[self.step], &mut self.knobs[self.step]);
        let sheet = (step.draw)(knobs);
        let frame = panel_frame().inner_margin(egui::Margin::symmetric(20, 12));
        egui::Panel::right("words").frame(frame).resizable(false).exact_size(PANEL_WIDTH).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                heading(ui, &format!("Step {} of {}", self.step + 1, STEPS.len()));
                ui.heading(step.title);
                ui.label(RichText::new(step.text).size(15.5).line_height(Some(22.0)));
                ui.add_space(6.0);
                step.controls.iter().for_each(|&control| show_control(ui, control, knobs, &sheet));
                ui.add_space(6.0);
                working(ui, &sheet);
                if step.controls.contains(&Control::Test) {
                    plot(ui, knobs.test, sheet.plotted);
                }
            });
        });
        let rect = ui.available_rect_before_wrap();
        let pen = &mut Pen::new(ui, &mut desk.canvas, View::fit(PICTURE, rect, 24.0));
        pen.backdrop();
        sheet.marks.iter().for_each(|(mark, color)| draw(pen, mark, *color));
        for (number, handle) in knobs.handles.iter_mut().enumerate() {
            drag(ui, pen, number, handle);
        }
        ui.painter().text(
            rect.center_bottom() - vec2(0.0, 10.0),
            Align2::CENTER_BOTTOM,
            "Drag the white handles",
            FontId::proportional(13.5),
            crate::app::theme::MUTED,
        );
    }

    fn navigate(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if ui.button("Menu").on_hover_text("Esc").clicked() || pressed(ui, Key::Escape) {
            desk.go(Route::Title);
        }
        ui.separator();
        if ui.add_enabled(self.step > 0, egui::Button::new("Back")).on_hover_text("Page Up").clicked()
            || pressed(ui, Key::PageUp)
        {
            self.step = self.step.saturating_sub(1);
        }
        for (number, step) in STEPS.iter().enumerate() {
            let button =
                egui::Button::new((number + 1).to_string()).selected(number == self.step).min_size(vec2(30.0, 0.0));
            self.step = if ui.add(button).on_hover_text(step.title).clicked() { number } else { self.step };
        }
        let last = self.step + 1 == STEPS.len();
        if ui.button(if last { "Try it in the sandbox" } else { "Next" }).on_hover_text("Page Down").clicked()
            || pressed(ui, Key::PageDown)
        {
            if last { desk.go(Route::Sandbox) } else { self.step += 1 }
        }
        ui.separator();
        if ui.button("Reset this step").clicked() {
            self.knobs[self.step] = Knobs::of(&STEPS[self.step]);
        }
    }
}

fn show_control(ui: &mut Ui, control: Control, knobs: &mut Knobs, sheet: &Sheet) {
    let slide = |ui: &mut Ui, slider: Slider, value: &mut f64| *value = slider.show(ui, *value).unwrap_or(*value);
    match control {
        Control::Speed => slide(
            ui,
            Slider::new("Speed", "units/s", 300.0..=15_000.0, "How fast the ball flies").whole(),
            &mut knobs.speed,
        ),
        Control::FrameRate => slide(
            ui,
            Slider::new("Frame rate", "frames/s", 15.0..=240.0, "More frames make shorter moves").whole(),
            &mut knobs.frame_rate,
        ),
        Control::Scalar => slide(
            ui,
            Slider::new("Scalar", "×", -1.0..=2.5, "0 is the anchor, and 1 the arrow's tip"),
            &mut knobs.scalar,
        ),
        Control::Radius => {
            slide(ui, Slider::new("Radius", "units", 5.0..=90.0, "The moving ball's radius").whole(), &mut knobs.radius)
        }
        Control::ShiftBall => _ = ui.checkbox(&mut knobs.shift_ball, "Shift the ball, not the wall"),
        Control::Caps => _ = ui.checkbox(&mut knobs.caps, "End caps"),
        Control::Test => {
            let tests = [
                (Test::LineLine, "line–line"),
                (Test::SegmentLine, "segment–line"),
                (Test::SegmentSegment, "segment–segment"),
            ];
            ui.horizontal(|ui| tests.map(|(test, name)| ui.selectable_value(&mut knobs.test, test, name)));
        }
        Control::Hit => {
            let shown = knobs.hits.min(sheet.hits);
            ui.horizontal(|ui| {
                if ui.add_enabled(shown > 0, egui::Button::new("Last hit")).clicked() {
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
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(8).inner_margin(12).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        for row in &sheet.rows {
            let mut line = egui::text::LayoutJob::default();
            row.iter().for_each(|(span, color)| {
                line.append(span, 0.0, egui::TextFormat::simple(FontId::monospace(13.5), *color))
            });
            ui.label(line);
        }
    });
    ui.label(RichText::new(&sheet.verdict.0).size(16.0).color(sheet.verdict.1));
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
    let (square, painter, font) =
        (Rect::from_two_pos(place(0.0, 0.0), place(1.0, 1.0)), ui.painter_at(rect), FontId::proportional(13.0));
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

fn draw(pen: &mut Pen, mark: &Mark, color: Color32) {
    match *mark {
        Mark::Arrow(line) => pen.arrow(line.anchor, line.at(1.0), 2.6, color.glowing(5.0)),
        Mark::Solid(line) => pen.line(line.anchor, line.at(1.0), 4.0, color.glowing(10.0)),
        Mark::Dashed(line) => pen.dashes(line.anchor, line.at(1.0), 1.8, color),
        Mark::Endless(line) => pen.endless(line, color.faded(0.4)),
        Mark::Ruler(line) => {
            let across = line.direction.perp().normalize_or_zero();
            for tenth in 0..=10 {
                let (at, reach) = (line.at(f64::from(tenth) / 10.0), pen.units(if tenth % 5 == 0 { 9.0 } else { 5.0 }));
                pen.line(at, at - across * reach, 1.3, color);
                if tenth % 5 == 0 && pen.points(line.direction.length()) > 70.0 {
                    pen.label(at - across * pen.units(23.0), egui::Vec2::ZERO, f64::from(tenth) / 10.0, 13.0, color);
                }
            }
        }
        Mark::Area(corner, a, b) => {
            let [first, second, third, fourth] =
                [corner, corner + a, corner + a + b, corner + b].map(|point| pen.view.to_screen(point));
            [[first, second, third], [first, third, fourth]]
                .into_iter()
                .for_each(|half| pen.canvas.triangle(half, color.faded(0.03)));
            pen.dashes(corner, corner + b, 1.5, WALL.faded(0.7));
        }
        Mark::Ball(center, radius) => pen.ball(center, radius, color.faded(0.55).glowing(12.0)),
        Mark::Ring(center, radius) => pen.ring(center, radius, 1.6, color.faded(0.8)),
        Mark::Capsule(ref segment, reach) => pen.capsule(segment, reach, 1.8, color),
        Mark::Dot(at) => pen.dot(at, 5.5, color.glowing(10.0)),
        Mark::Label(at, side, ref text) => {
            let reach = vec2(18.0 + 3.8 * text.len() as f32, 23.0);
            pen.label(at, vec2(side.x as f32, -side.y as f32) * reach, text, 16.0, color);
        }
    }
}

fn drag(ui: &Ui, pen: &mut Pen, number: usize, handle: &mut DVec2) {
    let grip = Rect::from_center_size(pen.view.to_screen(*handle), vec2(26.0, 26.0));
    let response =
        ui.interact(grip, egui::Id::new(("handle", number)), egui::Sense::DRAG).on_hover_cursor(egui::CursorIcon::Grab);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        *handle = ((pen.view.to_world(pointer) / SNAP).round() * SNAP).clamp(PICTURE.min, PICTURE.max);
    }
    let radius = if response.hovered() || response.dragged() { 8.0 } else { 6.5 };
    pen.ring(*handle, pen.units(radius), 4.0, NIGHT.faded(0.7));
    pen.ring(*handle, pen.units(radius), 2.2, TEXT.glowing(6.0));
}
