//! The side panel: the collision test, the sliders, the overlays' switches and the live figures.

use super::sliders::{self, Dials};
use super::{plot, status};
use crate::app::board::{BoardState, Control};
use crate::app::theme::{CORAL, GREEN, MUTED};
use crate::app::view::Canvas;
use crate::app::view::overlays::Overlays;
use crate::app::widgets::{heading, note, short};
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
    pub fn tuning(&mut self, ui: &mut Ui) {
        let dials = Dials::of(&self.board);
        self.method(ui, dials.settings.method);
        status::show(ui, &self.board);
        if self.board.game().is_none() {
            sliders::balls(ui, &dials, &self.board, &mut self.controls);
        }
        sliders::world(ui, &dials, &self.board, &mut self.controls);
        self.overlays(ui);
        let readings = &self.board.readings;
        plot::show(ui, readings);
        let [physics, drawing, hits] =
            [readings.physics_ms, self.canvas.drawing_ms, readings.hits_a_second.round()].map(short);
        note(ui, format!("Physics {physics} ms · drawing {drawing} ms · {hits} hits/s"));
    }

    fn method(&mut self, ui: &mut Ui, current: Method) {
        heading(ui, "Collision test");
        ui.horizontal(|ui| {
            for (method, name, help) in [
                (Method::Sweep, "Sweep", "Test each ball's whole path against the walls"),
                (Method::Naive, "Naive", "Move, then look for overlap. Raise the speed and watch balls tunnel"),
            ] {
                // Brute force is the sweep without its shortcuts.
                let is_chosen = (current == Method::Naive) == (method == Method::Naive);
                let button = egui::Button::new(name).selected(is_chosen).min_size(egui::vec2(72.0, 24.0));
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
                let count = ui.label(RichText::new(text).size(17.0).color(color));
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
