//! Going on with a run, or choosing the seed of a new one.

use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::notices::Notices;
use crate::app::theme::{AMBER, CORAL};
use crate::app::view::{Easel, Layer, Setting, View, Viewport, pieces};
use crate::app::widgets::{self, column, figure, menu, note, side_card};
use crate::rules::run::{ROUNDS, Run, STAKES};
use crate::scene::Scene;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use rand::TryRng;
use std::time::{SystemTime, UNIX_EPOCH};

const RULES: &str = "Meet each of twelve quotas within three shots. After each round you add a piece to a table that \
    stays, and every third round changes a rule.";
/// In points.
const WIDTH: f32 = 330.0;
const SECONDS_A_DAY: u64 = 86_400;

#[derive(Resource)]
struct RunMenu {
    typed_seed: String,
    stake: u32,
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
    app.add_systems(
        Interface,
        (show, set_scene).chain().in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Run)),
    );
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Run)));
}

fn offer_seed(saved: Res<ProgressFile>, mut commands: Commands) {
    let six_digits = rand::rngs::SysRng.try_next_u32().unwrap_or_default() % 900_000 + 100_000;
    commands.insert_resource(RunMenu {
        typed_seed: six_digits.to_string(),
        stake: highest_stake(&saved),
        asked: None,
        scenery: None,
    });
}

/// A win opens the next stake.
fn highest_stake(saved: &ProgressFile) -> u32 {
    saved.progress.stake_won.saturating_add(1).min(STAKES)
}

/// The days since 1970, which are the same all over the world.
fn daily_seed() -> u32 {
    (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / SECONDS_A_DAY) as u32
}

/// The saved run's board, or else the first of the seed that is typed.
fn scenery(state: &RunMenu, saved: &ProgressFile) -> Scene {
    let typed = Run::new(state.typed_seed.trim().parse().unwrap_or_default(), 1);
    saved.progress.run.as_ref().unwrap_or(&typed).board()
}

fn set_scene(state: Res<RunMenu>, mut setting: Setting) {
    if let Some(scenery) = &state.scenery {
        setting.show(scenery, true);
    }
}

fn draw(mut easel: Easel, state: Res<RunMenu>) {
    if let Some(scenery) = &state.scenery {
        pieces::level_at_rest(&mut easel.pen(), scenery);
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
        widgets::title(ui, "The run", 32.0);
        match (state.asked, &saved.progress.run) {
            (Some(seed), Some(run)) => {
                ui.label(format!("A new run would end the one that you have in round {}.", run.round));
                menu(ui, &[("Keep that run", RunItem::Keep), ("End it, and start anew", RunItem::Replace(seed))])
            }
            _ => choices(ui, &mut state, &saved),
        }
    });
    let way_out = if state.asked.is_some() { RunItem::Keep } else { RunItem::Back };
    match chosen.or(escaped.then_some(way_out)) {
        Some(RunItem::Start(seed)) if saved.progress.run.is_some() => state.asked = Some(seed),
        Some(RunItem::Start(seed) | RunItem::Replace(seed)) => {
            saved.progress.run = Some(Run::new(seed, state.stake));
            saved.save_or_warn(&mut notices);
            go.write(Go::Play(Challenge::Run(Run::new(seed, state.stake))));
        }
        Some(RunItem::Continue) => _ = go.write_batch(saved.progress.run.clone().map(Challenge::Run).map(Go::Play)),
        Some(RunItem::Keep) => state.asked = None,
        Some(RunItem::Back) => _ = go.write(Go::To(Screen::Title)),
        None => {}
    }
}

fn choices(ui: &mut Ui, RunMenu { typed_seed, stake, .. }: &mut RunMenu, saved: &ProgressFile) -> Option<RunItem> {
    let progress = &saved.progress;
    note(ui, RULES);
    figure(ui, "Best run", widgets::points(progress.run_best), 26.0, AMBER);
    let old_scores = [
        ("Best under the old rules", progress.old_run_best),
        ("Your run under the old rules", progress.run.as_ref().map_or(0, |run| run.old_banked)),
        ("Best in the old endless mode", progress.endless_best.into()),
    ];
    for (name, score) in old_scores.into_iter().filter(|&(_, score)| score > 0) {
        note(ui, format!("{name}: {}", widgets::points(score)));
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
    stakes(ui, stake, highest_stake(saved));
    menu(ui, &items)
}

fn stakes(ui: &mut Ui, chosen: &mut u32, highest: u32) {
    ui.horizontal(|ui| {
        for stake in 1..=STAKES {
            let button = egui::Button::new(format!("Stake {stake}")).selected(stake == *chosen);
            let locked = format!("Win a run at stake {} to open this one", stake - 1);
            if ui.add_enabled(stake <= highest, button).on_disabled_hover_text(locked).clicked() {
                *chosen = stake;
            }
        }
    });
    let last_quota = |stake| Run { round: ROUNDS, ..Run::new(0, stake) }.quota() as f64;
    match *chosen {
        1 => note(ui, "Each win opens a harder stake."),
        _ => note(ui, format!("From round 3, quotas are {} times as high.", last_quota(*chosen) / last_quota(1))),
    };
}
