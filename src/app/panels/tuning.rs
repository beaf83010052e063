//! The side panel: the collision test, the sliders, the overlays' switches and the live figures.

use super::sliders::{self, SliderValues};
use super::status;
use crate::app::board::{BoardState, Control, Sample};
use crate::app::theme::{CORAL, GREEN, MUTED};
use crate::app::view::Canvas;
use crate::app::view::overlays::Overlays;
use crate::app::widgets::{heading, note, points, readable, short};
use crate::physics::Method;
use crate::scene::Action;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

#[derive(SystemParam)]
pub struct BoardPanel<'w> {
    pub board: BoardState<'w>,
    pub controls: MessageWriter<'w, Control>,
    overlays: ResMut<'w, Overlays>,
    canvas: Res<'w, Canvas>,
}

impl BoardPanel<'_> {
    /// `can_reset` is whether any slider has been moved. Returns whether the user asks to reset them. `more_buttons`
    /// go beside that button.
    pub fn tuning(&mut self, ui: &mut Ui, can_reset: bool, more_buttons: impl FnOnce(&mut Ui)) -> bool {
        let values = SliderValues::of(&self.board);
        let is_compared = !self.board.twins.is_empty();
        heading(ui, "Collision test");
        if !is_compared {
            self.method(ui, values.settings.method);
        }
        if is_compared || values.settings.method == Method::Substeps {
            sliders::substeps(ui, &values, &mut self.controls);
        }
        status::show(ui, &self.board, can_reset);
        match self.board.game() {
            Some(game) => sliders::game(ui, game, &mut self.controls),
            None => sliders::balls(ui, &values, &self.board, &mut self.controls),
        }
        sliders::world(ui, &values, &self.board, &mut self.controls);
        let buttons = ui.horizontal(|ui| {
            let reset = ui.add_enabled(can_reset, egui::Button::new("Reset sliders"));
            more_buttons(ui);
            reset.on_hover_text("Start again, with the scene's own values on the sliders").clicked()
        });
        self.overlays(ui);
        self.figures(ui);
        buttons.inner
    }

    fn figures(&self, ui: &mut Ui) {
        let readings = &self.board.readings;
        let Sample { kinetic, potential, momentum, .. } = readings.latest;
        let [tests, hits] = [readings.tests.0.unwrap_or(0.0), readings.hits_a_second].map(f64::round);
        let [physics, drawing] = [readings.physics_ms, self.canvas.drawing_ms].map(short);
        ui.spacing_mut().item_spacing.y = 2.0;
        note(ui, format!("Energy {} · momentum {}", readable(kinetic + potential), readable(momentum)));
        note(ui, format!("{} tests a frame · {} hits/s", points(tests as u64), points(hits as u64)));
        note(ui, format!("Physics {physics} ms · drawing {drawing} ms"));
    }

    fn method(&mut self, ui: &mut Ui, current: Method) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (method, name, help) in [
                (Method::Sweep, "Sweep", "Test each ball's whole path against the walls"),
                (Method::Naive, "Naive", "Move, then look for overlap. Raise the speed and watch balls tunnel"),
                (Method::Substeps, "Substeps", "The naive test, several times a frame"),
            ] {
                // Brute force is the sweep without its shortcuts.
                let is_chosen = current == method || current == Method::BruteForce && method == Method::Sweep;
                let button = egui::Button::new(name).selected(is_chosen);
                if ui.add(button).on_hover_text(help).clicked() && !is_chosen {
                    self.controls.write(Control::Act(Action::Method(method)));
                }
            }
            let (text, color) = match (self.board.play.arena, self.board.readings.escaped) {
                (None, _) => ("open world".into(), MUTED),
                (_, 0) => ("0 escaped".into(), GREEN),
                (_, escaped) => (format!("{escaped} escaped"), CORAL),
            };
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let count = ui.label(RichText::new(text).size(16.0).color(color));
                count.on_hover_text("Balls that began inside the outer wall and are now outside it");
            });
        });
    }

    fn overlays(&mut self, ui: &mut Ui) {
        let Overlays { movement, offsets, normals, numbers } = &mut *self.overlays;
        heading(ui, "Overlays");
        ui.columns_const(|[left, right]| {
            left.checkbox(movement, "Movement").on_hover_text("Each ball's movement vector for one frame");
            left.checkbox(offsets, "Offset walls")
                .on_hover_text("Walls moved out by the mean radius, with caps: where centres stop");
            right.checkbox(normals, "Normals").on_hover_text("Of the walls, and at each recent hit");
            right
                .checkbox(numbers, "t and t2")
                .on_hover_text("At each recent hit: how far through the frame, and along the wall");
        });
    }
}
