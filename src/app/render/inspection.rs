//! The working behind the inspected hit, drawn in the scene.

use crate::app::board::{BoardState, Inspection};
use crate::app::theme::{AMBER, CORAL, CYAN, MUTED, TEXT, VIOLET};
use crate::app::view::{Easel, Inked, Pen, overlays};
use crate::physics::{Explanation, Hit, Obstacle};
use crate::rules::Ghost;
use bevy::math::DVec2;
use bevy_egui::egui::Vec2;

/// In points.
const VELOCITY_LENGTH: f64 = 70.0;
/// The ghost's frames that are shown in a second.
const GHOST_PACE: f64 = 30.0;

pub fn draw(mut easel: Easel, board: BoardState) {
    let Some(Inspection { mark, explanation, ghost, .. }) = board.inspection() else { return };
    if let Some(ghost) = ghost {
        let seconds = easel.gui.context.input(|input| input.time);
        draw_ghost(&mut easel.pen(), ghost, seconds);
        easel.gui.context.request_repaint();
    }
    let pen = &mut easel.pen();
    let hit = &mark.hit;
    if let Some(explanation) = explanation {
        draw_candidates(pen, explanation, hit, &board);
    }
    let other = board.inspection().and_then(Inspection::other_ball);
    let velocities =
        other.into_iter().flat_map(|(other, after)| [other.velocity, after]).chain([hit.before, hit.after]);
    let scale = pen.units(VELOCITY_LENGTH) / velocities.map(DVec2::length).fold(f64::MIN_POSITIVE, f64::max);
    pen.dashes(hit.position - hit.before * scale, hit.position, 1.5, CYAN);
    pen.arrow(hit.position, hit.position + hit.after * scale, 2.0, CORAL);
    overlays::hit_normal(pen, hit);
    if let Some((other, after)) = other {
        pen.dashes(other.position - other.velocity * scale, other.position, 1.5, AMBER);
        pen.arrow(other.position, other.position + after * scale, 2.0, AMBER);
    }
}

fn draw_candidates(pen: &mut Pen, explanation: &Explanation, hit: &Hit, board: &BoardState) {
    let Explanation { movement, radius, winner, rivals, other } = explanation;
    for (rival, letter) in rivals.iter().zip('a'..) {
        let Some(segment) = rival.segment else { continue };
        let near = segment.nearest(hit.position);
        pen.capsule(&segment, rival.reach, 1.0, MUTED.faded(0.35));
        pen.label(hit.position - near.normal * near.distance, Vec2::ZERO, letter, 13.0, MUTED);
    }
    if let Some(segment) = winner.segment {
        pen.line(segment.line.anchor, segment.line.at(1.0), 3.0, AMBER);
        pen.capsule(&segment, winner.reach, 1.8, VIOLET);
    } else if let Obstacle::Wall(id) | Obstacle::Sensor(id) = winner.obstacle
        && let Some(wall) = board.physics.wall_before(id, board.clock.behind())
    {
        overlays::offset_wall(pen, &wall, *radius);
    }
    if let Some(other) = other {
        pen.ring(other.position, other.radius, 2.0, AMBER);
    }
    pen.ring(movement.anchor, *radius, 1.2, CYAN);
    pen.ring(hit.position, *radius, 2.0, TEXT);
    pen.arrow(movement.anchor, movement.at(1.0), 2.5, CYAN);
}

fn draw_ghost(pen: &mut Pen, ghost: &Ghost, seconds: f64) {
    for pair in ghost.frames.windows(2) {
        pen.dashes(pair[0], pair[1], 1.0, TEXT.faded(0.3));
        pen.ring(pair[1], ghost.radius, 1.0, TEXT.faded(0.3));
    }
    if let Some(&at) = ghost.frames.get((seconds * GHOST_PACE) as usize % ghost.frames.len().max(1)) {
        pen.ball(at, ghost.radius, TEXT.faded(0.6).glowing(12.0));
    }
    for &tunnel in &ghost.tunnels {
        pen.cross(tunnel, 8.0, CORAL.glowing(8.0));
    }
}
