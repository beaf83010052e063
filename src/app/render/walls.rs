//! The zones, sources and walls, where they stand at the instant on screen.

use crate::PhysicsId;
use crate::app::board::BoardState;
use crate::app::view::overlays::{self, Overlays};
use crate::app::view::pieces::{self, Look};
use crate::app::view::{Easel, fixtures};
use crate::rules::BALL_RADIUS;
use bevy::prelude::*;

pub fn draw(mut easel: Easel, walls: Query<(&PhysicsId, &Look)>, board: BoardState, shown: Res<Overlays>) {
    let pen = &mut easel.pen();
    let on_screen = |id| Some(board.physics.wall(id?)?.after(-board.clock.behind()));
    if let Some(arena) = on_screen(board.play.arena) {
        pieces::floor(pen, &arena);
    }
    for zone in board.physics.zones() {
        fixtures::zone(pen, zone);
    }
    for source in board.physics.sources() {
        fixtures::source(pen, source);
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
}
