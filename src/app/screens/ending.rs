//! Once every level is cleared: the last one plays beside the player's tally, and the way on is the run.

use super::showcase;
use crate::app::board::BoardState;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::{Go, Screen};
use crate::app::theme::{AMBER, TEXT};
use crate::app::view::{View, Viewport};
use crate::app::widgets::{self, column, figure, menu, note, side_card};
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};

/// In points.
const WIDTH: f32 = 330.0;

const ONWARD: &str = "Now build a table of your own. The run is twelve rounds, with a new piece to place after each.";

pub fn plugin(app: &mut App) {
    let last_level = || LEVELS[LEVELS.len() - 1].scene.clone();
    app.add_systems(OnEnter(Screen::Ending), move |world: &mut World| showcase::begin(world, last_level()));
    app.add_systems(OnExit(Screen::Ending), showcase::end);
    app.add_systems(Interface, (frame, show).chain().in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Ending)));
}

fn frame(mut gui: ResMut<Gui>, board: BoardState, mut viewport: ResMut<Viewport>) {
    gui.lay_out("ending", |ui| column(egui::Panel::left("ending column"), WIDTH).show(ui, |_| {}));
    viewport.view = View::fit(board.readings.bounds, gui.free, 30.0);
}

fn show(gui: Res<Gui>, saved: Res<ProgressFile>, mut go: MessageWriter<Go>) {
    let progress = &saved.progress;
    let cleared = LEVELS.iter().filter(|level| progress.stars_of(level.name) > 0).count();
    let total = LEVELS.iter().map(|level| progress.score_of(level.name)).fold(0, u64::saturating_add);
    let (chosen, escaped) = side_card(&gui.context, "ending", WIDTH, |ui| {
        ui.add_space(70.0);
        widgets::title(ui, "The crown is yours.", 30.0);
        ui.label(RichText::new(progress.star_count()).size(20.0).color(AMBER));
        figure(ui, "Levels cleared", format!("{cleared} of {}", LEVELS.len()), 26.0, TEXT);
        figure(ui, "Best scores together", widgets::points(total), 26.0, TEXT);
        ui.add_space(10.0);
        note(ui, ONWARD);
        menu(ui, &[("On to the run", Screen::Run), ("All levels", Screen::Levels)])
    });
    if let Some(screen) = chosen.or(escaped.then_some(Screen::Levels)) {
        go.write(Go::To(screen));
    }
}
