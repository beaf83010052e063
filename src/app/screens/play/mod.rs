//! Playing a board: aiming, firing, and what follows.

mod aim;
mod camera;
mod chain;
mod commands;
mod finish;
mod gauge;
mod help;
mod hint;
mod hud;
mod outcome;
mod pace;
mod pause;
mod replay;
mod result;
mod round;
mod tuning;

use crate::app::board;
use crate::app::files::ProgressFile;
use crate::app::navigation::{Challenge, Screen};
use crate::app::view::overlays::Overlays;
use bevy::prelude::*;
use round::Round;

pub fn plugin(app: &mut App) {
    app.add_plugins((commands::plugin, aim::plugin, pace::plugin, camera::plugin, chain::plugin, outcome::plugin));
    app.add_plugins((hint::plugin, help::plugin, hud::plugin, pause::plugin, result::plugin, finish::plugin));
    app.add_systems(OnEnter(Screen::Play), enter).add_systems(OnExit(Screen::Play), exit);
}

fn enter(world: &mut World) {
    Round::of(world.resource::<Challenge>(), &world.resource::<ProgressFile>().progress).begin(world);
}

fn exit(world: &mut World) {
    world.remove_resource::<Round>();
    world.insert_resource(Overlays::default());
    board::clear(world);
}
