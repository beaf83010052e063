//! A plugin for each screen. The editor and the lesson have folders of their own.

mod ending;
mod forecast;
mod levels;
mod mood;
mod play;
mod run;
mod sandbox;
mod settings;
mod showcase;
mod title;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((title::plugin, levels::plugin, play::plugin, run::plugin, ending::plugin));
    app.add_plugins((sandbox::plugin, settings::plugin, forecast::plugin, showcase::plugin, mood::plugin));
}
