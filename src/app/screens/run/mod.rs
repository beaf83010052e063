//! The screens of a run, apart from its rounds, which are played as any board is.

mod menu;
mod offer;
mod table;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((menu::plugin, table::plugin, offer::plugin));
}
