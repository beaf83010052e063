//! The board's twins, each in a pane of its own.

use super::{balls, trails};
use crate::app::board::{BoardState, Scenery};
use crate::app::effects::TwinTrails;
use crate::app::view::{Easel, Inked, View};
use bevy::prelude::*;

/// A view for each twin.
#[derive(Resource, Default)]
pub struct Panes(pub Vec<View>);

pub fn draw(mut easel: Easel, panes: Res<Panes>, board: BoardState, of_twins: Res<TwinTrails>) {
    for (place, (twin, &view)) in board.twins.iter().zip(&panes.0).enumerate() {
        let scenery =
            Scenery { state: &twin.replay.rollout.state, play: &twin.replay.rollout.play, clock: &board.clock };
        let pen = &mut easel.pen_for(view);
        super::walls::paint(pen, scenery, None);
        if let Some(trails) = of_twins.get(place) {
            trails::paint(pen, trails, scenery, 1.0);
            trails::paint_tunnels(pen, trails, &board.clock);
        }
        for (id, ball) in scenery.balls() {
            if view.bounds().contains(ball.position) {
                pen.ball(ball.position, ball.radius, balls::color(scenery, id, ball.velocity).glowing(7.0));
            }
        }
    }
}
