//! Choosing the seed of an endless run.

use crate::app::desk::{Desk, Route};
use crate::app::library::LEVELS;
use crate::app::theme::{AMBER, CORAL};
use crate::app::view::{Pen, View, pieces};
use crate::app::widgets::{card, menu_button, note};
use bevy_egui::egui::{self, RichText, Ui};
use rand::TryRng;

pub struct EndlessMenu {
    seed: String,
}

impl Default for EndlessMenu {
    fn default() -> Self {
        Self { seed: (rand::rngs::SysRng.try_next_u32().unwrap_or_default() % 900_000 + 100_000).to_string() }
    }
}

impl EndlessMenu {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scenery = &LEVELS[6].scene;
        let pen = &mut Pen::new(ui, &mut desk.canvas, View::fit(scenery.bounds(), ui.max_rect(), 30.0));
        pen.backdrop();
        pieces::still_life(pen, scenery);
        let (back, escaped) = card(ui, "endless", 300.0, |ui| {
            ui.heading("Endless");
            note(
                ui,
                "Board after board, each harder than the last. A board gives you its par in shots, and those you save carry over. The run ends when they are gone.",
            );
            ui.label(
                RichText::new(format!("Best score: {}", desk.saved.progress.endless_best)).size(17.0).color(AMBER),
            );
            ui.horizontal(|ui| {
                ui.label("Seed");
                ui.add(egui::TextEdit::singleline(&mut self.seed).desired_width(170.0));
                if ui.button("Copy").on_hover_text("The same seed gives a friend the same boards").clicked() {
                    ui.ctx().copy_text(self.seed.clone());
                }
            });
            match self.seed.trim().parse() {
                Ok(seed) if menu_button(ui, "Start", true).clicked() => desk.go(Route::Endless(seed)),
                Ok(_) => {}
                Err(_) => _ = ui.label(RichText::new("A seed is a whole number of up to nine digits.").color(CORAL)),
            }
            menu_button(ui, "Back", false).clicked()
        });
        if back || escaped {
            desk.go(Route::Title);
        }
    }
}
