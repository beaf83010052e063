//! The board's twins, each in a pane of its own.

use super::{balls, trails};
use crate::app::board::{BoardState, Scenery};
use crate::app::effects::TwinTrails;
use crate::app::theme::Colors;
use crate::app::view::pieces::{self, Look};
use crate::app::view::{Easel, Inked, Pen, View, fixtures};
use crate::physics::BallId;
use bevy::prelude::*;

/// A view for each twin.
#[derive(Resource, Default)]
pub struct Panes(pub Vec<View>);

pub fn draw(mut easel: Easel, panes: Res<Panes>, board: BoardState, of_twins: Res<TwinTrails>) {
    for (place, (twin, &view)) in board.twins.iter().zip(&panes.0).enumerate() {
        let scenery = Scenery { state: &twin.rollout.state, play: &twin.rollout.play, clock: &board.clock };
        let pen = &mut easel.pen_for(view);
        draw_walls(pen, scenery);
        if let Some(trails) = of_twins.get(place) {
            trails::paint(pen, trails, scenery, 1.0);
            trails::paint_tunnels(pen, trails, &board.clock);
        }
        for (number, (ball, position)) in scenery.state.balls().zip(scenery.positions()).enumerate() {
            if view.bounds().contains(position) {
                pen.ball(position, ball.radius, balls::color(scenery, BallId(number), ball.velocity).glowing(7.0));
            }
        }
    }
}

fn draw_walls(pen: &mut Pen, Scenery { state, play, clock }: Scenery) {
    let on_screen = |number: usize| state.wall_before(number, clock.behind());
    if let Some(arena) = play.arena.and_then(|arena| on_screen(arena.0)) {
        pieces::floor(pen, &arena, &play.scene, state.settings().gravity);
    }
    for zone in state.zones() {
        fixtures::zone(pen, zone);
    }
    for source in state.sources() {
        fixtures::source(pen, source);
    }
    let count = play.scene.barriers().count();
    for (number, (_, barrier)) in play.scene.barriers().enumerate() {
        if let Some(wall) = on_screen(number) {
            pieces::piece(pen, &wall, Look::of(barrier, Colors::of_scene(&play.scene)), count);
        }
    }
}
