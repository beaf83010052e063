//! The fields of each kind of item.

use super::edit::Header;
use super::tools::{FLIPPER_SPIN, FLIPPER_SWING, SAND_BRAKING};
use crate::app::theme::CORAL;
use crate::app::widgets::heading;
use crate::physics::{Ball, limits};
use crate::rules::TOP_SPEED;
use crate::scene::{
    BallTable, Barrier, BrickTable, Crowd, Feature, Form, Key, Level, MOST_BALLS, Role, SourceTable, Xy, ZoneTable,
};
use bevy::math::dvec2;
use bevy_egui::egui::{self, DragValue, Ui, Widget};
use std::ops::RangeInclusive;
use strum::VariantArray;

/// Shows a copy for editing, and returns it if it has changed.
pub fn edit<T: Clone + PartialEq>(
    ui: &mut Ui,
    title: &str,
    value: &T,
    show: impl FnOnce(&mut Ui, &mut T),
) -> Option<T> {
    let mut edited = value.clone();
    heading(ui, title);
    egui::Grid::new(title).min_col_width(84.0).show(ui, |ui| show(ui, &mut edited));
    (edited != *value).then_some(edited)
}

/// `content` is given the id of the row's label.
pub fn row(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui, egui::Id)) {
    let label = ui.label(name).id;
    ui.horizontal(|ui| content(ui, label));
    ui.end_row();
}

fn widgets(ui: &mut Ui, name: &str, widgets: impl IntoIterator<Item = impl Widget>) {
    row(ui, name, |ui, label| {
        for widget in widgets {
            ui.add(widget).labelled_by(label);
        }
    });
}

fn field(value: &mut f64, range: RangeInclusive<f64>) -> DragValue<'_> {
    let speed = (range.end() / 200.0).min(0.5);
    DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed).max_decimals(4)
}

pub fn number(ui: &mut Ui, name: &str, value: &mut f64, range: RangeInclusive<f64>, unit: &str) {
    widgets(ui, name, [field(value, range).suffix(unit)]);
}

pub fn pair(ui: &mut Ui, name: &str, Xy(value): &mut Xy, range: RangeInclusive<f64>) {
    widgets(ui, name, [field(&mut value.x, range.clone()), field(&mut value.y, range)]);
}

/// A number that may be left out.
pub fn optional(ui: &mut Ui, name: &str, value: &mut Option<f64>, default: f64, range: RangeInclusive<f64>) {
    row(ui, name, |ui, label| {
        if let Some(value) = switch(ui, label, value, default) {
            ui.add(field(value, range)).labelled_by(label);
        }
    });
}

/// A check box that gives the value or leaves it out.
fn switch<'a, T: Copy>(ui: &mut Ui, label: egui::Id, value: &'a mut Option<T>, default: T) -> Option<&'a mut T> {
    let mut is_given = value.is_some();
    ui.checkbox(&mut is_given, "").labelled_by(label);
    *value = is_given.then(|| value.unwrap_or(default));
    value.as_mut()
}

pub fn optional_pair(ui: &mut Ui, name: &str, value: &mut Option<Xy>, default: Xy, range: RangeInclusive<f64>) {
    row(ui, name, |ui, label| {
        if let Some(Xy(value)) = switch(ui, label, value, default) {
            ui.add(field(&mut value.x, range.clone())).labelled_by(label);
            ui.add(field(&mut value.y, range)).labelled_by(label);
        }
    });
}

fn text(ui: &mut Ui, name: &str, text: &mut String) {
    row(ui, name, |ui, label| _ = ui.add_sized([210.0, 22.0], egui::TextEdit::singleline(text)).labelled_by(label));
}

pub fn list<T: Copy + PartialEq + VariantArray + Into<&'static str>>(ui: &mut Ui, label: egui::Id, value: &mut T) {
    let name: &str = (*value).into();
    let list = egui::ComboBox::from_id_salt(label).selected_text(name).height(400.0).show_ui(ui, |ui| {
        for &choice in T::VARIANTS {
            ui.selectable_value(value, choice, choice.into());
        }
    });
    list.response.labelled_by(label);
}

/// With others, it shows only what they can share. `joint` shows the fields of its joint.
pub fn barrier(
    ui: &mut Ui,
    form: Form,
    barrier: &mut Barrier,
    is_alone: bool,
    joint: impl FnOnce(&mut Ui, &mut Barrier),
) {
    row(ui, "Role", |ui, label| list(ui, label, &mut barrier.role));
    if barrier.role == Role::Target {
        number(ui, "Armour", &mut barrier.armour, 0.0..=TOP_SPEED, "");
    } else {
        barrier.armour = 0.0;
    }
    if is_alone {
        outline(ui, form, barrier);
    } else if let Some(radius) = &mut barrier.radius {
        number(ui, "Radius", radius, limits::SIZE, "");
    }
    number(ui, "Thickness", &mut barrier.thickness, limits::SIZE, "");
    joint(ui, barrier);
    if !barrier.is_jointed() {
        drive(ui, form, barrier, is_alone);
    }
    if barrier.role.is_solid() {
        optional(ui, "Restitution", &mut barrier.restitution, 1.0, limits::WALL_RESTITUTION);
        optional(ui, "Friction", &mut barrier.friction, 0.5, 0.0..=2.0);
    }
    if form != Form::Peg && !barrier.smooth {
        widgets(ui, "One-way", [egui::Checkbox::without_text(&mut barrier.one_way)]);
    }
}

/// How a wall without a joint is driven.
fn drive(ui: &mut Ui, form: Form, barrier: &mut Barrier, is_alone: bool) {
    pair(ui, "Velocity", &mut barrier.velocity, limits::VELOCITY);
    optional(ui, "To and fro", &mut barrier.travel, 100.0, 1e-3..=*limits::SIZE.end());
    if !barrier.smooth {
        number(ui, "Spin", &mut barrier.spin, limits::WALL_SPIN, " °/s");
        if is_alone && form == Form::Wall && barrier.spin != 0.0 {
            let middle = Xy(barrier.middle());
            optional_pair(ui, "Pivot", &mut barrier.pivot, middle, limits::COORDINATE);
        }
        flipper(ui, barrier);
    }
}

fn outline(ui: &mut Ui, form: Form, barrier: &mut Barrier) {
    if form == Form::Wall && barrier.points.len() > 2 {
        row(ui, "Line", |ui, _| {
            ui.add_enabled(!barrier.smooth, egui::Checkbox::new(&mut barrier.closed, "Closed"));
            ui.add_enabled(!barrier.closed, egui::Checkbox::new(&mut barrier.smooth, "Smooth"));
        });
    }
    if let [start, end] = &mut barrier.points[..] {
        let is_hinged = barrier.pivot == Some(*start);
        pair(ui, "From", start, limits::COORDINATE);
        if is_hinged {
            barrier.pivot = Some(*start);
        }
        pair(ui, "To", end, limits::COORDINATE);
    }
    if let Some(center) = &mut barrier.center {
        pair(ui, "Centre", center, limits::COORDINATE);
    }
    if let Some(radius) = &mut barrier.radius {
        number(ui, "Radius", radius, limits::SIZE, "");
    }
    if let Some(angles) = &mut barrier.angles {
        pair(ui, "Angles", angles, -720.0..=720.0);
    }
}

fn flipper(ui: &mut Ui, barrier: &mut Barrier) {
    row(ui, "Flipper", |ui, label| {
        let Some(swing) = switch(ui, label, &mut barrier.swing, FLIPPER_SWING) else {
            if barrier.key.take().is_some() {
                barrier.spin = 0.0;
            }
            return;
        };
        ui.add(field(swing, -360.0..=360.0).prefix("swing ").suffix("°")).labelled_by(label);
        if barrier.spin == 0.0 && barrier.key.is_none() {
            barrier.spin = FLIPPER_SPIN;
        }
        barrier.key.get_or_insert(Key::Left);
    });
    key(ui, barrier);
}

pub fn key(ui: &mut Ui, barrier: &mut Barrier) {
    if let Some(key) = &mut barrier.key {
        row(ui, "Key", |ui, _| {
            ui.selectable_value(key, Key::Left, "Left");
            ui.selectable_value(key, Key::Right, "Right");
            ui.selectable_value(key, Key::Down, "Down");
        });
    }
}

pub fn picture(ui: &mut Ui, picture: &mut BrickTable, is_alone: bool) {
    if is_alone {
        pair(ui, "Corner", &mut picture.corner, -1e6..=1e6);
    }
    number(ui, "Brick size", &mut picture.size, 1.0..=100.0, "");
}

pub fn zone(ui: &mut Ui, zone: &mut ZoneTable, _is_alone: bool) {
    optional(ui, "Braking", &mut zone.braking, SAND_BRAKING, limits::BRAKING);
    optional(ui, "Drag", &mut zone.drag, 3.0, limits::DRAG);
    optional_pair(ui, "Gravity", &mut zone.gravity, Xy(dvec2(0.0, -200.0)), limits::GRAVITY);
}

pub fn source(ui: &mut Ui, source: &mut SourceTable, is_alone: bool) {
    if is_alone {
        pair(ui, "Position", &mut source.position, limits::COORDINATE);
    }
    pair(ui, "Velocity", &mut source.velocity, limits::VELOCITY);
    number(ui, "Radius", &mut source.radius, limits::SIZE, "");
    number(ui, "Rate", &mut source.rate, limits::RATE, " /s");
}

pub fn ball(ui: &mut Ui, ball: &mut BallTable, is_alone: bool) {
    if is_alone {
        pair(ui, "Position", &mut ball.position, limits::COORDINATE);
    }
    pair(ui, "Velocity", &mut ball.velocity, limits::VELOCITY);
    number(ui, "Spin", &mut ball.spin, limits::BALL_SPIN, " °/s");
    number(ui, "Radius", &mut ball.radius, limits::SIZE, "");
    optional(ui, "Own mass", &mut ball.mass, Ball::default_mass(ball.radius), 1e-3..=1e9);
    optional(ui, "Restitution", &mut ball.restitution, 0.5, limits::RESTITUTION);
    optional(ui, "Friction", &mut ball.friction, 0.5, 0.0..=2.0);
    optional(ui, "Drag", &mut ball.drag, 1.0, 0.0..=10.0);
    row(ui, "Colour", |ui, label| {
        let (old, mut new) = (ball.rgb(), ball.rgb());
        if let Some(rgb) = switch(ui, label, &mut new, [CORAL.r(), CORAL.g(), CORAL.b()]) {
            ui.color_edit_button_srgb(rgb).labelled_by(label);
        }
        if new != old {
            ball.color = new.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
        }
    });
}

pub fn crowd(ui: &mut Ui, crowd: &mut Crowd, is_alone: bool) {
    widgets(ui, "Count", [DragValue::new(&mut crowd.count).range(0..=MOST_BALLS)]);
    pair(ui, "Radii", &mut crowd.radius, limits::SIZE);
    number(ui, "Speed", &mut crowd.speed, limits::SIZE, " /s");
    for corner in crowd.within.iter_mut().filter(|_| is_alone) {
        pair(ui, "Corner", corner, limits::COORDINATE);
    }
}

pub fn header(ui: &mut Ui, Header { title, about, world, level }: &mut Header) {
    text(ui, "Title", title);
    text(ui, "About", about);
    if let Some(level) = level {
        level_fields(ui, level);
    }
    pair(ui, "Gravity", &mut world.gravity, limits::GRAVITY);
    number(ui, "Restitution", &mut world.restitution, limits::RESTITUTION, "");
    number(ui, "Friction", &mut world.friction, 0.0..=2.0, "");
    number(ui, "Drag", &mut world.drag, 0.0..=10.0, " /s");
    number(ui, "Rolling", &mut world.rolling, 0.0..=1.0, "");
    number(ui, "Braking", &mut world.braking, limits::BRAKING, " units/s²");
    number(ui, "Frame rate", &mut world.frame_rate, 1.0..=240.0, " /s");
}

fn level_fields(ui: &mut Ui, level: &mut Level) {
    widgets(ui, "Par", [DragValue::new(&mut level.par).range(1..=99).clamp_existing_to_range(false)]);
    widgets(ui, "Carry speed", [egui::Checkbox::without_text(&mut level.carry)]);
    row(ui, "Palette", |ui, label| list(ui, label, &mut level.palette));
    row(ui, "Feature", |ui, label| {
        if let Some(feature) = switch(ui, label, &mut level.feature, Feature::Carry) {
            list(ui, label, feature);
        }
    });
}
