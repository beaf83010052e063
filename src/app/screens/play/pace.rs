//! Holding to fast-forward, and slow motion for the last break.

use super::commands::PlayCommand;
use super::round::{Round, is_live};
use crate::app::board::{BoardState, Tempo};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::is_held;
use crate::app::navigation::Screen;
use crate::app::view::Viewport;
use bevy::prelude::*;
use bevy_egui::egui::Key;
use std::ops::Range;

const FAST_FORWARD: f64 = 4.0;
/// Seconds for which the key that fired must be held before it fast-forwards.
const HOLD: f64 = 0.3;
/// The pace of slow motion, and the simulated seconds before and after the last break that it lasts.
const SLOW_MOTION: f64 = 0.15;
const SLOW_SPAN: Range<f64> = -0.13..0.05;

/// Seconds for which Space or the pointer has been down.
#[derive(Resource, Default)]
struct HeldFor(f64);

pub fn plugin(app: &mut App) {
    app.init_resource::<HeldFor>();
    app.add_systems(Interface, press.in_set(InterfaceSystems::Pointer).run_if(is_live));
    app.add_systems(
        Interface,
        set_tempo.after(InterfaceSystems::Obey).before(InterfaceSystems::Board).run_if(in_state(Screen::Play)),
    );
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

fn set_tempo(gui: Res<Gui>, round: Res<Round>, board: BoardState, held_for: Res<HeldFor>, mut tempo: ResMut<Tempo>) {
    let is_flying = round.is_watching || board.game().is_some_and(|game| game.flight.is_some());
    let is_hurried = held_for.0 > HOLD || is_held(&gui, Key::F);
    if round.shows_card() {
        tempo.0 = 0.0;
    } else if round.clears_at.is_some_and(|time| SLOW_SPAN.contains(&(board.clock.now() - time))) {
        tempo.0 *= SLOW_MOTION;
    } else if is_flying && is_hurried {
        tempo.0 *= FAST_FORWARD;
    }
}
