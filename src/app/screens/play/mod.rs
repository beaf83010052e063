//! Playing a board: aiming, firing, and what follows.

mod aim;
mod cards;
mod commands;
mod gauge;
mod hud;
mod outcome;
mod pace;
mod round;

use crate::app::board::{self, BoardState};
use crate::app::effects::Sparks;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::{Challenge, Screen};
use crate::app::view::overlays::Overlays;
use crate::app::view::{Camera, View, Viewport};
use bevy::prelude::*;
use round::Round;

pub fn plugin(app: &mut App) {
    app.add_plugins((commands::plugin, aim::plugin, pace::plugin, outcome::plugin, hud::plugin, cards::plugin));
    app.add_systems(OnEnter(Screen::Play), enter).add_systems(OnExit(Screen::Play), exit);
    app.add_systems(Interface, frame.in_set(InterfaceSystems::View).run_if(in_state(Screen::Play)));
}

fn enter(world: &mut World) {
    Round::of(world.resource::<Challenge>()).begin(world);
}

fn exit(world: &mut World) {
    world.remove_resource::<Round>();
    world.insert_resource(Overlays::default());
    board::clear(world);
}

/// The camera is the player's only while a shot is inspected.
fn frame(
    mut gui: ResMut<Gui>,
    (board, sparks, saved): (BoardState, Res<Sparks>, Res<ProgressFile>),
    mut viewport: ResMut<Viewport>,
    mut camera: Local<Camera>,
) {
    let area = Viewport::listen(&mut gui);
    let mut view = View::fit(board.readings.bounds, area.rect, 16.0);
    if board.clock.is_paused {
        view = camera.steer(view, &area);
    } else {
        *camera = Camera::default();
        if saved.progress.options.shake {
            view.center += sparks.jolt() / view.scale;
        }
    }
    viewport.view = view;
    viewport.area = Some(area);
}
