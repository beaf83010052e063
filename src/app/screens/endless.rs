//! Choosing the seed of an endless run.

use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::theme::{AMBER, CORAL};
use crate::app::view::{Easel, Layer, View, Viewport, pieces};
use crate::app::widgets::{card, menu_button, note};
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use rand::TryRng;

const RULES: &str = "Board after board, each harder than the last. A board gives you its par in shots, and those you save carry over. The run ends when they are gone.";
/// The level that stands behind the card.
const SCENERY: usize = 6;

#[derive(Resource)]
struct TypedSeed(String);

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Endless), offer_seed);
    app.add_systems(Interface, (frame, show).in_set(InterfaceSystems::Cards).run_if(in_state(Screen::Endless)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Endless)));
}

fn offer_seed(mut commands: Commands) {
    let six_digits = rand::rngs::SysRng.try_next_u32().unwrap_or_default() % 900_000 + 100_000;
    commands.insert_resource(TypedSeed(six_digits.to_string()));
}

fn frame(gui: Res<Gui>, mut viewport: ResMut<Viewport>) {
    viewport.view = View::fit(LEVELS[SCENERY].scene.bounds(), gui.free, 30.0);
}

fn draw(mut easel: Easel) {
    pieces::still_life(&mut easel.pen(), &LEVELS[SCENERY].scene);
}

fn show(gui: Res<Gui>, mut seed: ResMut<TypedSeed>, saved: Res<ProgressFile>, mut go: MessageWriter<Go>) {
    let (is_back, escaped) = card(&gui.context, "endless", 300.0, |ui| {
        ui.heading("Endless");
        note(ui, RULES);
        ui.label(RichText::new(format!("Best score: {}", saved.progress.endless_best)).size(17.0).color(AMBER));
        ui.horizontal(|ui| {
            let label = ui.label("Seed");
            ui.add(egui::TextEdit::singleline(&mut seed.0).desired_width(170.0)).labelled_by(label.id);
            if ui.button("Copy").on_hover_text("The same seed gives a friend the same boards").clicked() {
                ui.ctx().copy_text(seed.0.clone());
            }
        });
        if let Ok(seed) = seed.0.trim().parse() {
            if menu_button(ui, "Start", true).clicked() {
                go.write(Go::Play(Challenge::Endless { seed }));
            }
        } else {
            ui.label(RichText::new("A seed is a whole number of up to nine digits.").color(CORAL));
        }
        menu_button(ui, "Back", false).clicked()
    });
    if is_back || escaped {
        go.write(Go::To(Screen::Title));
    }
}
