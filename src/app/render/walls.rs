//! The zones, sources, links and walls, where they stand at the instant on screen.

use crate::app::board::BoardState;
use crate::app::board::Scenery;
use crate::app::effects::Wave;
use crate::app::theme::{AMBER, Colors};
use crate::app::view::overlays::{self, Overlays};
use crate::app::view::pieces::{self, Look};
use crate::app::view::{Easel, Inked, Pen, bricks, fixtures, machines};
use crate::physics::{LinkEnd, Playback, WallId};
use crate::rules::{BALL_RADIUS, Game};
use bevy::prelude::*;

pub fn draw(mut easel: Easel, board: BoardState, shown: Res<Overlays>, wave: Res<Wave>) {
    let pen = &mut easel.pen();
    let scenery = board.scenery();
    // The inspector shows the board as the physics has it.
    paint(pen, scenery, Some(&*wave).filter(|_| !board.clock.is_paused));
    let radius = if board.game().is_some() { BALL_RADIUS } else { board.readings.stats.radius };
    let overlaid = if shown.offsets || shown.normals { board.play.scene.barriers().count() } else { 0 };
    for wall in (0..overlaid).filter_map(|number| scenery.wall(WallId(number))) {
        if shown.offsets {
            overlays::offset_wall(pen, &wall, radius);
        }
        if shown.normals {
            overlays::wall_normals(pen, &wall);
        }
    }
    if board.game().is_none() {
        draw_stalls(pen, scenery);
    }
}

pub fn paint(pen: &mut Pen, scenery @ Scenery { state, play, .. }: Scenery, wave: Option<&Wave>) {
    if let Some(arena) = play.arena.and_then(|arena| scenery.wall(arena)) {
        pieces::floor(pen, &arena, &play.scene, state.settings().gravity);
    }
    for zone in state.zones() {
        fixtures::zone(pen, zone);
    }
    for source in state.sources() {
        fixtures::source(pen, source);
    }
    if let Some(game) = &play.game {
        draw_breakable(pen, scenery, game, wave);
    }
    draw_links(pen, scenery);
    let colors = Colors::of_scene(&play.scene);
    let barriers = play.scene.barriers().enumerate();
    let walls =
        barriers.filter_map(|(number, (_, barrier))| Some((scenery.wall(WallId(number))?, Look::of(barrier, colors))));
    pieces::pieces(pen, walls, play.scene.barriers().count());
}

fn draw_links(pen: &mut Pen, Scenery { state, clock, .. }: Scenery) {
    if state.links().next().is_none() {
        return;
    }
    let mut playback = Playback::default();
    let positions = playback.at(state, clock.shown);
    let shown = |ball| Some(positions[state.index_of(ball)?]);
    for (_, link) in state.links() {
        let other = match link.to {
            LinkEnd::Ball(other) => shown(other),
            LinkEnd::Anchor(anchor) => Some(anchor),
        };
        if let Some(ends) = shown(link.ball).zip(other) {
            machines::link(pen, link, ends.into(), state.settings().gravity);
        }
    }
}

/// Lights each wall that has stalled, and the ball that stopped it.
fn draw_stalls(pen: &mut Pen, scenery: Scenery) {
    for stall in scenery.state.stalls() {
        if let Some(wall) = scenery.wall(stall.wall) {
            let width = pen.points(2.0 * wall.half_width()).max(2.0);
            pieces::outline(pen, &wall, width, AMBER.glowing(8.0));
        }
        if let Some(ball) = scenery.ball(stall.ball) {
            pen.ring(ball.position, ball.radius + pen.units(3.0), 2.0, AMBER.glowing(6.0));
        }
    }
}

/// The bricks, and the targets that have gone from the physics but not yet from the screen, which is a frame behind.
fn draw_breakable(pen: &mut Pen, Scenery { play, clock, .. }: Scenery, game: &Game, wave: Option<&Wave>) {
    let scene = &play.scene;
    let mut gone = game.situation.broken.clone();
    for smash in game.shot.iter().flat_map(|shot| &shot.smashes).filter(|smash| smash.seconds > clock.now()) {
        gone.remove(smash.wall.0);
        let target = scene.barriers().nth(smash.wall.0);
        if let Some((form, barrier)) = target.filter(|(form, barrier)| !barrier.wall(*form).moves()) {
            pieces::piece(pen, &barrier.wall(form), Look::of(barrier, Colors::of_scene(scene)), 1);
        }
    }
    for (wall, (square, _)) in (scene.barriers().count()..).zip(scene.bricks()) {
        if wave.is_some_and(|wave| wave.has_reached(square.center())) {
            gone.insert(wall);
        }
    }
    bricks::draw(pen, scene, false, |wall| !gone.contains(wall.0));
}
