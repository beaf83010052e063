//! Going on with a run, or choosing the seed of a new one.

use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::notices::Notices;
use crate::app::theme::{AMBER, CORAL};
use crate::app::view::{Easel, Layer, View, Viewport, pieces};
use crate::app::widgets::{self, column, figure, menu, note, side_card};
use crate::rules::run::{ROUNDS, Run};
use crate::scene::Scene;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use rand::TryRng;
use std::time::{SystemTime, UNIX_EPOCH};

const RULES: &str =
    "Twelve rounds of three shots, against a rising quota. After each round you add a piece to a table that stays.";
/// In points.
const WIDTH: f32 = 330.0;
const SECONDS_A_DAY: u64 = 86_400;

#[derive(Resource)]
struct RunMenu {
    typed_seed: String,
    /// The seed of a new run that waits for leave to replace the saved one.
    asked: Option<u32>,
    /// What lies behind the menu, once that has been shown.
    scenery: Option<Scene>,
}

#[derive(Clone, Copy)]
enum RunItem {
    Continue,
    Start(u32),
    Replace(u32),
    Keep,
    Back,
}

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Run), offer_seed);
    app.add_systems(Interface, show.in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Run)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Run)));
}

fn offer_seed(mut commands: Commands) {
    let six_digits = rand::rngs::SysRng.try_next_u32().unwrap_or_default() % 900_000 + 100_000;
    commands.insert_resource(RunMenu { typed_seed: six_digits.to_string(), asked: None, scenery: None });
}

/// The days since 1970, which are the same all over the world.
fn daily_seed() -> u32 {
    (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / SECONDS_A_DAY) as u32
}

/// The saved run's board, or else the first of the seed that is typed.
fn scenery(state: &RunMenu, saved: &ProgressFile) -> Scene {
    let typed = Run::new(state.typed_seed.trim().parse().unwrap_or_default());
    saved.progress.run.as_ref().unwrap_or(&typed).board(None)
}

fn draw(mut easel: Easel, state: Res<RunMenu>) {
    if let Some(scenery) = &state.scenery {
        pieces::still_life(&mut easel.pen(), scenery);
    }
}

fn show(
    (mut gui, mut viewport): (ResMut<Gui>, ResMut<Viewport>),
    mut state: ResMut<RunMenu>,
    (mut saved, mut notices): (ResMut<ProgressFile>, ResMut<Notices>),
    mut go: MessageWriter<Go>,
) {
    gui.lay_out("run menu", |ui| column(egui::Panel::left("run column"), WIDTH).show(ui, |_| {}));
    let scenery = scenery(&state, &saved);
    viewport.view = View::fit(scenery.bounds(), gui.free, 30.0);
    state.scenery = Some(scenery);
    let name = if state.asked.is_some() { "replace the run" } else { "run" };
    let (chosen, escaped) = side_card(&gui.context, name, WIDTH, |ui| {
        ui.add_space(40.0);
        ui.label(RichText::new("The run").size(32.0));
        match (state.asked, &saved.progress.run) {
            (Some(seed), Some(run)) => {
                ui.label(format!("A new run would end the one that you have in round {}.", run.round));
                menu(ui, &[("Keep that run", RunItem::Keep), ("End it, and start anew", RunItem::Replace(seed))])
            }
            _ => choices(ui, &mut state.typed_seed, &saved),
        }
    });
    let way_out = if state.asked.is_some() { RunItem::Keep } else { RunItem::Back };
    match chosen.or(escaped.then_some(way_out)) {
        Some(RunItem::Start(seed)) if saved.progress.run.is_some() => state.asked = Some(seed),
        Some(RunItem::Start(seed) | RunItem::Replace(seed)) => {
            saved.progress.run = Some(Run::new(seed));
            saved.save_or_warn(&mut notices);
            go.write(Go::Play(Challenge::Run(Run::new(seed))));
        }
        Some(RunItem::Continue) => _ = go.write_batch(saved.progress.run.clone().map(Challenge::Run).map(Go::Play)),
        Some(RunItem::Keep) => state.asked = None,
        Some(RunItem::Back) => _ = go.write(Go::To(Screen::Title)),
        None => {}
    }
}

fn choices(ui: &mut Ui, typed_seed: &mut String, saved: &ProgressFile) -> Option<RunItem> {
    let progress = &saved.progress;
    note(ui, RULES);
    figure(ui, "Best run", widgets::points(progress.run_best), 26.0, AMBER);
    if progress.endless_best > 0 {
        note(ui, format!("Best in the old endless mode: {}", widgets::points(progress.endless_best.into())));
    }
    let go_on = progress.run.as_ref().map(|run| format!("Continue round {} of {ROUNDS}", run.round));
    let typed = typed_seed.trim().parse().ok();
    let mut items = Vec::new();
    items.extend(go_on.as_deref().map(|name| (name, RunItem::Continue)));
    items.extend(typed.map(|seed| ("New run", RunItem::Start(seed))));
    items.extend([("Today's run", RunItem::Start(daily_seed())), ("Back", RunItem::Back)]);
    if let Some(run) = &progress.run {
        note(ui, format!("Your run has seed {}. This one is for a new run:", run.seed));
    }
    ui.horizontal(|ui| {
        let label = ui.label("Seed");
        ui.add(egui::TextEdit::singleline(typed_seed).desired_width(170.0)).labelled_by(label.id);
        if ui.button("Copy").on_hover_text("The same seed gives a friend the same boards").clicked() {
            ui.ctx().copy_text(typed_seed.clone());
        }
    });
    if typed.is_none() {
        ui.label(RichText::new("A seed is a whole number of up to nine digits.").color(CORAL));
    }
    menu(ui, &items)
}
