//! The zones, sources and walls, where they stand at the instant on screen.

use crate::PhysicsId;
use crate::app::board::BoardState;
use crate::app::theme::{AMBER, Colors};
use crate::app::view::overlays::{self, Overlays};
use crate::app::view::pieces::{self, Look};
use crate::app::view::{Easel, Inked, Pen, bricks, fixtures};
use crate::rules::{BALL_RADIUS, Game};
use bevy::prelude::*;

pub fn draw(mut easel: Easel, walls: Query<(&PhysicsId, &Look)>, board: BoardState, shown: Res<Overlays>) {
    let pen = &mut easel.pen();
    let on_screen = |id| board.physics.wall_before(id?, board.clock.behind());
    if let Some(arena) = on_screen(board.play.arena) {
        pieces::floor(pen, &arena, &board.play.scene, board.physics.settings().gravity);
    }
    for zone in board.physics.zones() {
        fixtures::zone(pen, zone);
    }
    for source in board.physics.sources() {
        fixtures::source(pen, source);
    }
    if let Some(game) = board.game() {
        draw_breakable(pen, &board, game);
    }
    let radius = if board.game().is_some() { BALL_RADIUS } else { board.readings.census.radius };
    let count = walls.count();
    for (id, &look) in &walls {
        let Some(wall) = on_screen(id.wall()) else { continue };
        pieces::piece(pen, &wall, look, count);
        if shown.offsets {
            overlays::offset_wall(pen, &wall, radius);
        }
        if shown.normals {
            overlays::wall_normals(pen, &wall);
        }
    }
    if board.game().is_none() {
        draw_stalls(pen, &board);
    }
}

/// Lights each wall that has stalled, and the ball that stopped it.
fn draw_stalls(pen: &mut Pen, board: &BoardState) {
    for stall in board.physics.stalls() {
        if let Some(wall) = board.physics.wall_before(stall.wall, board.clock.behind()) {
            let width = pen.points(2.0 * wall.half_width()).max(2.0);
            pieces::outline(pen, &wall, width, AMBER.glowing(8.0));
        }
        if stall.ball.0 < board.physics.ball_count() {
            let radius = board.physics.ball(stall.ball).radius + pen.units(3.0);
            pen.ring(board.scenery().position(stall.ball), radius, 2.0, AMBER.glowing(6.0));
        }
    }
}

/// The bricks, and the targets that have gone from the physics but not yet from the screen, which is a frame behind.
fn draw_breakable(pen: &mut Pen, board: &BoardState, game: &Game) {
    let scene = &board.play.scene;
    let mut gone = game.situation.broken.clone();
    for smash in game.shot.iter().flat_map(|shot| &shot.smashes).filter(|smash| smash.seconds > board.clock.now()) {
        gone.remove(smash.wall.0);
        let target = scene.barriers().nth(smash.wall.0);
        if let Some((form, barrier)) = target.filter(|(form, barrier)| !barrier.wall(*form).moves()) {
            pieces::piece(pen, &barrier.wall(form), Look::of(barrier, Colors::of_scene(scene)), 1);
        }
    }
    bricks::draw(pen, scene, false, |wall| !gone.contains(wall.0));
}
