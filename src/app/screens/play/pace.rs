//! The pace of a shot on screen, and holding to fast-forward.

use super::commands::PlayCommand;
use super::round::{Round, is_live};
use crate::app::board::{BoardState, Tempo};
use crate::app::export::Exporting;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::is_held;
use crate::app::navigation::Screen;
use crate::app::screens::forecast::{Pace, PaceSystems};
use crate::app::view::{Setting, Viewport};
use bevy::prelude::*;
use bevy_egui::egui::Key;

const FAST_FORWARD: f64 = 4.0;
/// Seconds for which the key that fired must be held before it fast-forwards.
const HOLD: f64 = 0.3;

/// Seconds for which Space or the pointer has been down.
#[derive(Resource, Default)]
pub struct HeldFor(f64);

impl HeldFor {
    pub fn is_long(&self) -> bool {
        self.0 > HOLD
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<HeldFor>();
    app.add_systems(Interface, press.in_set(InterfaceSystems::Pointer).run_if(is_live));
    app.add_systems(Interface, (set_tempo, set_scene).in_set(PaceSystems).run_if(in_state(Screen::Play)));
}

/// A press fires, and goes on to be a hold.
fn press(
    gui: Res<Gui>,
    viewport: Res<Viewport>,
    mut held_for: ResMut<HeldFor>,
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some(area) = &viewport.area else { return };
    let is_down = area.is_pointer_button_down_on();
    let went_down = is_down && gui.context.input(|input| input.pointer.primary_pressed());
    let went_down_and_up = area.clicked() && held_for.0 == 0.0;
    if went_down || went_down_and_up {
        commands.write(PlayCommand::Fire);
    }
    held_for.0 = if is_down || is_held(&gui, Key::Space) { held_for.0 + gui.seconds } else { 0.0 };
}

fn set_tempo(
    (gui, held_for, pace): (Res<Gui>, Res<HeldFor>, Pace),
    (round, board): (Res<Round>, BoardState),
    mut tempo: ResMut<Tempo>,
) {
    let is_flying = board.game().is_some_and(|game| game.flight.is_some());
    let is_asked_to_hurry = held_for.is_long() || is_held(&gui, Key::F) || round.skips_finish;
    let hurry = if (is_flying || round.is_watching) && is_asked_to_hurry { FAST_FORWARD } else { 1.0 };
    tempo.0 *= if round.shows_card() { 0.0 } else { pace.tempo(&board, hurry) };
}

/// The scenery stands still for a film, which would otherwise be many times as large.
fn set_scene(round: Res<Round>, board: BoardState, exporting: Option<Res<Exporting>>, mut setting: Setting) {
    setting.show(&round.scene, !round.shows_card() && !board.clock.is_paused && exporting.is_none());
}
