//! Systems that draw the board, a layer each.

mod balls;
mod hits;
mod inspection;
mod trails;
mod twins;
mod walls;

pub use hits::under_pointer as hit_under_pointer;
pub use twins::Panes;

use super::gui::{Interface, InterfaceSystems};
use super::view::Layer;
use super::view::overlays::Overlays;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<Overlays>().init_resource::<Panes>();
    app.add_systems(Interface, hits::pick.in_set(InterfaceSystems::Pointer));
    app.add_systems(
        Update,
        (
            walls::draw.in_set(Layer::Walls),
            trails::draw.in_set(Layer::Trails),
            balls::draw.in_set(Layer::Balls),
            twins::draw.in_set(Layer::Balls),
            (trails::draw_tunnels, hits::flash, hits::annotate, hits::offer, hits::draw_failures)
                .chain()
                .in_set(Layer::Hits),
            inspection::draw.in_set(Layer::Front),
        ),
    );
}
