//! A plugin for each screen. The editor and the lesson have folders of their own.

mod endless;
mod levels;
mod play;
mod sandbox;
mod settings;
mod title;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((title::plugin, levels::plugin, endless::plugin, play::plugin, sandbox::plugin, settings::plugin));
}
