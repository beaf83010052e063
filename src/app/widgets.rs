//! Small pieces of interface that several screens use.

use super::theme::{AMBER, CYAN, EDGE, MUTED, NIGHT, PANEL, RAISED, TEXT, display};
use bevy_egui::egui::{
    self, Color32, Key, Modifiers, Painter, Pos2, Response, RichText, Shape, Stroke, Ui, Vec2, vec2,
};
use std::f32::consts::TAU;
use std::ops::RangeInclusive;

/// In points.
const SIDE_WIDTH: f32 = 340.0;
pub const COLUMN_MARGIN: egui::Margin = egui::Margin::symmetric(16, 14);

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(1.4).color(CYAN));
}

pub fn title(ui: &mut Ui, text: impl Into<String>, size: f32) {
    ui.label(RichText::new(text).font(display(size)));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(13.0).color(MUTED))
}

/// A wide button for a menu. The first takes the keyboard's focus, so that Enter presses it.
pub fn menu_button(ui: &mut Ui, text: &str, first: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().min(300.0), 40.0), egui::Sense::click());
    name_button(&response, text);
    let is_focus_free = ui.memory(|memory| memory.focused().is_none() && memory.is_above_modal_layer(ui.layer_id()));
    if first && is_focus_free && ui.is_enabled() {
        response.request_focus();
    }
    let (fill, ink) = match (response.has_focus(), response.hovered()) {
        (true, _) => (CYAN, NIGHT),
        (false, true) => (EDGE, TEXT),
        (false, false) => (RAISED, TEXT),
    };
    ui.painter().rect_filled(rect, 9.0, fill);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, text, display(16.0), ink);
    response
}

/// A column of them, and the value of the one that is pressed.
pub fn menu<T: Clone>(ui: &mut Ui, entries: &[(&str, T)]) -> Option<T> {
    let mut chosen = None;
    for (place, (name, value)) in entries.iter().enumerate() {
        if menu_button(ui, name, place == 0).clicked() {
            chosen = Some(value.clone());
        }
    }
    chosen
}

/// Tells AccessKit of a button that is painted by hand.
pub fn name_button(response: &Response, name: &str) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
}

/// A card in the middle of the window, which takes all input. Also returns whether Escape closed it.
pub fn card<T>(context: &egui::Context, name: &str, width: f32, content: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let modal =
        egui::Modal::new(egui::Id::new(name)).frame(card_frame()).backdrop_color(Color32::from_black_alpha(150));
    show_card(context, modal, width, content)
}

/// A card in the top left corner, over a [`column`], so that it hides nothing of the scene.
pub fn side_card<T>(context: &egui::Context, name: &str, width: f32, content: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let area = egui::Modal::default_area(egui::Id::new(name)).anchor(egui::Align2::LEFT_TOP, Vec2::ZERO);
    let frame = egui::Frame::new().inner_margin(COLUMN_MARGIN);
    let modal = egui::Modal::new(egui::Id::new(name)).area(area).frame(frame).backdrop_color(Color32::TRANSPARENT);
    show_card(context, modal, width - COLUMN_MARGIN.sum().x, content)
}

/// A card over the side panel, which leaves the scene undimmed.
pub fn corner_card<T>(context: &egui::Context, name: &str, content: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let area = egui::Modal::default_area(egui::Id::new(name)).anchor(egui::Align2::RIGHT_TOP, vec2(-14.0, 50.0));
    let modal =
        egui::Modal::new(egui::Id::new(name)).area(area).frame(card_frame()).backdrop_color(Color32::TRANSPARENT);
    show_card(context, modal, SIDE_WIDTH - 80.0, content)
}

fn card_frame() -> egui::Frame {
    egui::Frame::new().fill(PANEL).stroke(Stroke::new(1.0, EDGE)).corner_radius(14).inner_margin(24)
}

/// A narrow panel beside a board.
pub fn column(panel: egui::Panel, width: f32) -> egui::Panel {
    panel.frame(panel_frame().inner_margin(COLUMN_MARGIN)).resizable(false).exact_size(width)
}

fn show_card<T>(
    context: &egui::Context,
    modal: egui::Modal,
    width: f32,
    content: impl FnOnce(&mut Ui) -> T,
) -> (T, bool) {
    let shown = modal.show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 9.0;
        content(ui)
    });
    let escaped = shown.is_top_modal && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    (shown.inner, escaped)
}

pub fn panel_frame() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(14, 8))
}

/// The panel on the right, which scrolls.
pub fn side_panel(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::Panel::right("side").frame(panel_frame()).resizable(false).exact_size(SIDE_WIDTH).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, content);
    });
}

/// The row of buttons across the top.
pub fn bar(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::Panel::top("bar").frame(panel_frame()).resizable(false).show(ui, |ui| ui.horizontal(content));
}

/// Three stars in a row, `earned` of them lit.
pub fn paint_stars(painter: &Painter, center: Pos2, radius: f32, earned: u8) {
    for star in 0..3u8 {
        paint_star(painter, center + vec2((f32::from(star) - 1.0) * 2.25 * radius, 0.0), radius, star < earned);
    }
}

pub fn paint_star(painter: &Painter, middle: Pos2, radius: f32, is_lit: bool) {
    let corner = |i: u8| {
        let reach = if i.is_multiple_of(2) { radius } else { 0.48 * radius };
        middle + Vec2::angled(TAU * (f32::from(i) / 10.0 - 0.25)) * reach
    };
    if is_lit {
        let mut mesh = egui::Mesh::default();
        for i in 0..10 {
            mesh.colored_vertex(corner(i), AMBER);
            mesh.add_triangle(10, i.into(), ((i + 1) % 10).into());
        }
        mesh.colored_vertex(middle, AMBER.lerp_to_gamma(TEXT, 0.6));
        painter.add(mesh);
    }
    let edge = Stroke::new((radius / 14.0).max(1.2), if is_lit { AMBER } else { EDGE });
    painter.add(Shape::closed_line((0..10).map(corner).collect(), edge));
}

/// Centred text in the display face, with a dark edge so that it reads over anything.
pub fn paint_banner(painter: &Painter, center: Pos2, text: &str, size: f32, color: Color32) {
    let galley = painter.layout_no_wrap(text.into(), display(size), Color32::PLACEHOLDER);
    let corner = center - galley.size() / 2.0;
    for side in 0..8u8 {
        let offset = Vec2::angled(TAU * f32::from(side) / 8.0) * (1.0 + size / 24.0);
        painter.galley(corner + offset, galley.clone(), NIGHT);
    }
    painter.galley(corner, galley, color);
}

pub fn stars(ui: &mut Ui, radius: f32, earned: u8) {
    let (rect, response) = ui.allocate_exact_size(vec2(6.6, 2.1) * radius, egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{earned} of 3 stars")));
    paint_stars(ui.painter(), rect.center(), radius, earned);
}

/// Keys, each beside what it does.
pub fn key_hints(ui: &mut Ui, hints: &[(&str, &str)]) {
    for (key, meaning) in hints {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let frame = egui::Frame::new().fill(RAISED).corner_radius(4).inner_margin(egui::Margin::symmetric(5, 1));
            frame.show(ui, |ui| ui.label(RichText::new(*key).size(12.0)));
            note(ui, *meaning);
        });
    }
}

/// A large number under its name.
pub fn figure(ui: &mut Ui, name: &str, value: impl ToString, size: f32, color: Color32) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let label = note(ui, name);
        ui.label(RichText::new(value.to_string()).font(display(size)).color(color)).labelled_by(label.id);
    });
}

/// With commas between the thousands.
pub fn points(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", points(number / 1000), number % 1000) }
}

/// Any number as people write it: whole and with commas if it is large.
pub fn readable(number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    match number.abs() {
        1e12.. => brief(number),
        size @ 1e3.. => format!("{sign}{}", points(size.round() as u64)),
        ..0.005 => "0".into(),
        _ => short(number),
    }
}

/// For an axis: in thousands, millions and so on, without trailing zeros.
pub fn brief(number: f64) -> String {
    let prefixes = [(1e18, "E"), (1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, prefix) = prefixes.into_iter().find(|&(unit, _)| number.abs() >= unit).unwrap_or((1.0, ""));
    match (number / unit) as f32 + 0.0 {
        rest if rest.abs() >= 1e3 || rest.abs() < 1e-4 && rest != 0.0 => short(number),
        rest => format!("{}{prefix}", (rest * 1e4).round() / 1e4),
    }
}

/// A number in few characters, whatever its size.
pub fn short(number: f64) -> String {
    match number.abs() {
        size if size >= 1e6 || size < 1e-3 && size != 0.0 => format!("{number:.1e}"),
        100.0.. => format!("{number:.0}"),
        10.0.. => format!("{number:.1}"),
        _ => format!("{:.2}", number + 0.0),
    }
}

/// A labelled slider with a unit and hover help.
pub struct Slider<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub range: RangeInclusive<f64>,
    /// For a logarithmic slider, its least step above zero.
    pub least: Option<f64>,
    pub whole: bool,
    pub help: &'a str,
}

impl<'a> Slider<'a> {
    pub fn new(name: &'a str, unit: &'a str, range: RangeInclusive<f64>, help: &'a str) -> Self {
        Self { name, unit, range, least: None, whole: false, help }
    }

    pub fn logarithmic(self, least: f64) -> Self {
        Self { least: Some(least), ..self }
    }

    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// The new value, if the user has changed it. One that is out of range is shown, and left alone.
    pub fn show(self, ui: &mut Ui, value: f64) -> Option<f64> {
        // A value that drifts, such as speed, is held while its field is typed in, or it would replace the text.
        let held_id = ui.id().with(self.name);
        let value = ui.data_mut(|data| data.remove_temp(held_id)).unwrap_or(value);
        let mut edited = value;
        ui.horizontal(|ui| {
            let label = vec2(72.0, 20.0);
            let number = vec2(52.0, 20.0);
            let unit = 60.0;
            ui.spacing_mut().interact_size.y = 20.0;
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.spacing_mut().slider_width = ui.available_width() - label.x - number.x - unit - 18.0;
            let left = egui::Layout::left_to_right(egui::Align::Center);
            let name = ui.allocate_ui_with_layout(label, left, |ui| {
                ui.set_min_size(label);
                ui.label(self.name).on_hover_text(self.help).id
            });
            let slider = egui::Slider::new(&mut edited, self.range.clone())
                .show_value(false)
                .clamping(egui::SliderClamping::Edits);
            let slider = slider.logarithmic(self.least.is_some()).smallest_positive(self.least.unwrap_or(1.0));
            // A slider that is held still must not keep resetting a value that drifts, such as speed.
            let rail = ui.add(slider).labelled_by(name.inner).on_hover_text(self.help);
            let has_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != Vec2::ZERO);
            if rail.is_pointer_button_down_on() && !has_moved {
                edited = value;
            }
            let format = |number: f64, _| if self.whole { format!("{number:.0}") } else { short(number) };
            let field = egui::DragValue::new(&mut edited).custom_formatter(format).update_while_editing(false);
            let field = field.speed(value.abs().max(self.range.end() / 1e3).min(*self.range.end()) / 100.0);
            ui.spacing_mut().button_padding = vec2(2.0, 1.0);
            if ui.add_sized(number, field).labelled_by(name.inner).on_hover_text(self.help).has_focus() {
                ui.data_mut(|data| data.insert_temp(held_id, value));
            }
            ui.label(RichText::new(self.unit).size(11.0).color(MUTED));
        });
        if edited == value || !edited.is_finite() {
            return None;
        }
        let edited = edited.clamp(*self.range.start(), *self.range.end());
        Some(if self.whole { edited.round() } else { edited }).filter(|&edited| edited != value)
    }
}
