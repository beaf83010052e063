//! The editor's panel: tools, and the properties of the selection or of the scene.

use super::solving::Solving;
use super::tools::TOOLS;
use super::{Edit, Editor, Item};
use crate::app::desk::{Desk, Route};
use crate::app::files::Document;
use crate::app::widgets::{heading, note};
use crate::physics::{Ball, limits};
use crate::scene::{BallTable, Barrier, Form, MOST_BALLS, Role, Scene, Xy};
use bevy_egui::egui::{self, DragValue, Ui};
use std::ops::RangeInclusive;
use std::sync::Arc;

impl Editor {
    pub fn panel(&mut self, ui: &mut Ui, document: &mut Document, desk: &mut Desk) {
        heading(ui, "Tools");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            ui.spacing_mut().button_padding.x = 2.0;
            for (tool, name, _) in TOOLS {
                if ui
                    .add(egui::Button::new(name).selected(self.tool == tool).min_size(egui::vec2(72.0, 25.0)))
                    .clicked()
                {
                    self.end_chain(false, document, desk);
                    self.tool = tool;
                }
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.snap_to_grid, format!("Snap to {}", self.grid))
                .on_hover_text("The grid follows the zoom");
            ui.checkbox(&mut self.snap_to_points, "Snap to points");
        });
        ui.horizontal(|ui| {
            let selected = !self.selection.is_empty();
            let buttons = [
                ("Undo", document.can_undo()),
                ("Redo", document.can_redo()),
                ("Duplicate", selected),
                ("Delete", selected),
            ];
            match buttons.map(|(name, enabled)| ui.add_enabled(enabled, egui::Button::new(name)).clicked()) {
                [true, ..] => self.step_history(document, Document::undo),
                [_, true, ..] => self.step_history(document, Document::redo),
                [.., true, _] => self.duplicate(document, desk),
                [.., true] => self.delete(document, desk),
                _ => {}
            }
        });
        self.level(ui, document, desk);
        self.properties(ui, document, desk);
    }

    /// How the current tool is used.
    pub fn hint(&self) -> &'static str {
        TOOLS.iter().find(|(tool, ..)| *tool == self.tool).map_or("", |(.., hint)| hint)
    }

    fn level(&mut self, ui: &mut Ui, document: &mut Document, desk: &mut Desk) {
        self.solving.take_if(|solving| !Arc::ptr_eq(&solving.scene, document.scene()));
        match self.solving.take_if(|solving| solving.is_finished()).map(Solving::solution) {
            Some(Some(solution)) => {
                self.change(document, desk, |scene| solution.store_in(scene));
                let (shots, window) = (solution.shots.len(), solution.window());
                desk.tell(format!("Solved in {shots}, with an aim window of {window:.1}°. Par is now {}.", shots + 1));
            }
            Some(None) => desk.warn("No solution was found in which every shot has an aim window of 1°."),
            None => {}
        }
        let Some(level) = &document.scene().level else { return };
        heading(ui, &format!("Level, par {}", level.par));
        ui.add_enabled_ui(document.scene().is_playable(), |ui| {
            ui.horizontal(|ui| {
                if ui.button("Play it").clicked() {
                    desk.go(Route::Custom(document.scene().clone()));
                }
                if let Some(solving) = &self.solving {
                    ui.spinner();
                    note(ui, format!("{} positions", solving.positions()));
                    self.solving.take_if(|_| ui.button("Stop").clicked());
                } else if ui
                    .button("Solve for par")
                    .on_hover_text("Stores the shortest solution that a person could play")
                    .clicked()
                {
                    self.solving = Some(Solving::start(document.scene().clone()));
                }
            });
        });
    }

    fn properties(&mut self, ui: &mut Ui, document: &mut Document, desk: &mut Desk) {
        let scene = document.scene().clone();
        match self.selection.first().filter(|_| self.selection.len() == 1) {
            Some(&Item::Barrier(form, index)) => {
                let edited =
                    fields(ui, &format!("{} {index}", form.table()), scene.barrier(form, index), |ui, edited| {
                        barrier(ui, form, edited)
                    });
                edited
                    .into_iter()
                    .for_each(|edited| self.perform(Edit::SetBarrier(form, index, edited), document, desk));
            }
            Some(&Item::Ball(index)) => {
                let edited = fields(ui, &format!("Ball {index}"), scene.balls.get(index), ball);
                edited.into_iter().for_each(|edited| self.perform(Edit::SetBall(index, edited), document, desk));
            }
            Some(&Item::Crowd(index)) => {
                let edited = fields(ui, &format!("Crowd {index}"), scene.crowds.get(index), |ui, crowd| {
                    row(ui, "Count", |ui| ui.add(DragValue::new(&mut crowd.count).range(0..=MOST_BALLS)));
                    pair(ui, "Radii", &mut crowd.radius, limits::SIZE);
                    number(ui, "Speed", &mut crowd.speed, limits::SIZE, " /s");
                    crowd.within.iter_mut().for_each(|corner| pair(ui, "Corner", corner, limits::COORDINATE));
                });
                edited.into_iter().for_each(|edited| self.change(document, desk, |scene| scene.crowds[index] = edited));
            }
            _ if self.selection.len() > 1 => heading(ui, &format!("{} items", self.selection.len())),
            _ => {
                let Scene { title, about, world, level, .. } = &*scene;
                let head = Scene {
                    title: title.clone(),
                    about: about.clone(),
                    world: *world,
                    level: level.clone(),
                    ..Scene::default()
                };
                if let Some(Scene { title, about, world, level, .. }) = fields(ui, "Scene", Some(&head), whole_scene) {
                    self.change(document, desk, |scene| {
                        (scene.title, scene.about, scene.world, scene.level) = (title, about, world, level)
                    });
                }
                let (cues, expects) = (scene.cues.len(), scene.expects.len());
                if cues + expects > 0
                    && ui.button(format!("Remove cues ({cues}) and expectations ({expects})")).clicked()
                {
                    self.change(document, desk, |scene| (scene.cues, scene.expects) = Default::default());
                }
            }
        }
    }
}

/// Shows a copy for editing, and returns it if it has changed.
fn fields<T: Clone + PartialEq>(
    ui: &mut Ui,
    title: &str,
    value: Option<&T>,
    show: impl FnOnce(&mut Ui, &mut T),
) -> Option<T> {
    let mut edited = value?.clone();
    heading(ui, title);
    egui::Grid::new(title).min_col_width(84.0).show(ui, |ui| show(ui, &mut edited));
    Some(edited).filter(|edited| Some(edited) != value)
}

fn row<T>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> T) {
    ui.label(name);
    ui.horizontal(content);
    ui.end_row();
}

fn field(value: &mut f64, range: RangeInclusive<f64>) -> DragValue<'_> {
    let speed = (range.end() / 200.0).min(0.5);
    DragValue::new(value).range(range).clamp_existing_to_range(false).speed(speed).max_decimals(4)
}

fn number(ui: &mut Ui, name: &str, value: &mut f64, range: RangeInclusive<f64>, unit: &str) {
    row(ui, name, |ui| ui.add(field(value, range).suffix(unit)));
}

fn pair(ui: &mut Ui, name: &str, Xy(value): &mut Xy, range: RangeInclusive<f64>) {
    row(ui, name, |ui| [&mut value.x, &mut value.y].map(|value| ui.add(field(value, range.clone()))));
}

/// A number that may be left out.
fn optional(ui: &mut Ui, name: &str, value: &mut Option<f64>, default: f64, range: RangeInclusive<f64>) {
    row(ui, name, |ui| {
        let mut given = value.is_some();
        ui.checkbox(&mut given, "");
        *value = given.then(|| value.unwrap_or(default));
        value.as_mut().map(|value| ui.add(field(value, range)))
    });
}

fn barrier(ui: &mut Ui, form: Form, barrier: &mut Barrier) {
    row(ui, "Role", |ui| {
        let name = Role::ALL.iter().find(|(role, _)| *role == barrier.role).map_or("", |(_, name)| name);
        egui::ComboBox::from_id_salt("role")
            .selected_text(name)
            .show_ui(ui, |ui| Role::ALL.map(|(role, name)| ui.selectable_value(&mut barrier.role, role, name)));
        if form == Form::Wall {
            ui.checkbox(&mut barrier.closed, "Closed");
        }
    });
    if barrier.role == Role::Target {
        number(ui, "Armour", &mut barrier.armour, 0.0..=crate::rules::TOP_SPEED, "");
    } else {
        barrier.armour = 0.0;
    }
    if let [start, end] = &mut barrier.points[..] {
        pair(ui, "From", start, limits::COORDINATE);
        pair(ui, "To", end, limits::COORDINATE);
    }
    barrier.center.iter_mut().for_each(|center| pair(ui, "Centre", center, limits::COORDINATE));
    barrier.radius.iter_mut().for_each(|radius| number(ui, "Radius", radius, limits::SIZE, ""));
    barrier.angles.iter_mut().for_each(|angles| pair(ui, "Angles", angles, -720.0..=720.0));
    number(ui, "Thickness", &mut barrier.thickness, limits::SIZE, "");
    pair(ui, "Velocity", &mut barrier.velocity, limits::VELOCITY);
    optional(ui, "To and fro", &mut barrier.travel, 100.0, 1e-3..=*limits::SIZE.end());
    number(ui, "Spin", &mut barrier.spin, limits::WALL_SPIN, " °/s");
    optional(ui, "Restitution", &mut barrier.restitution, 1.0, limits::WALL_RESTITUTION);
}

fn ball(ui: &mut Ui, ball: &mut BallTable) {
    pair(ui, "Position", &mut ball.position, limits::COORDINATE);
    pair(ui, "Velocity", &mut ball.velocity, limits::VELOCITY);
    number(ui, "Spin", &mut ball.spin, limits::BALL_SPIN, " °/s");
    number(ui, "Radius", &mut ball.radius, limits::SIZE, "");
    optional(ui, "Own mass", &mut ball.mass, Ball::default_mass(ball.radius), 1e-3..=1e9);
}

fn whole_scene(ui: &mut Ui, scene: &mut Scene) {
    row(ui, "Title", |ui| ui.add_sized([210.0, 22.0], egui::TextEdit::singleline(&mut scene.title)));
    row(ui, "About", |ui| ui.add_sized([210.0, 22.0], egui::TextEdit::singleline(&mut scene.about)));
    pair(ui, "Gravity", &mut scene.world.gravity, limits::GRAVITY);
    number(ui, "Restitution", &mut scene.world.restitution, limits::RESTITUTION, "");
    number(ui, "Friction", &mut scene.world.friction, 0.0..=2.0, "");
    number(ui, "Drag", &mut scene.world.drag, 0.0..=10.0, " /s");
    number(ui, "Frame rate", &mut scene.world.frame_rate, 1.0..=240.0, " /s");
    scene.level.iter_mut().for_each(|level| row(ui, "Par", |ui| ui.add(DragValue::new(&mut level.par).range(1..=99))));
}
