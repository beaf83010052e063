//! The method that Carom replaces: move, then look for overlap. A ball that is past a wall at the
//! end of a frame was never seen to touch it.

use super::ball::{Balls, Motion};
use super::ballistic::Ballistic;
use super::broad::Grid;
use super::geometry::{Bounds, Nearest, reflect};
use super::hit::{Hit, Obstacle, Referee, Ruling};
use super::ids::{BallId, WallId};
use super::piece::Piece;
use super::record::Record;
use super::step::Step;
use super::walls::Walls;
use bevy::math::DVec2;

/// Neighbours that one ball is tested against, so that a heap on one spot cannot stall the frame.
const MOST_NEIGHBOURS: usize = 16;

pub(super) fn step(
    balls: &mut Balls,
    walls: &mut Walls,
    grid: &mut Grid,
    step: &Step,
    record: &mut Record,
    referee: Referee,
) {
    grid.reset(&balls.bodies, 0.0, false);
    let mut neighbours = Vec::new();
    for index in 0..balls.len() {
        let body = &mut balls.bodies[index];
        let moved =
            Ballistic { position: body.position, velocity: body.velocity, forces: step.forces }.after(step.seconds);
        body.position = moved.position;
        body.velocity = moved.velocity;
        body.motion = Motion::Free;
        if body.radius > 0.0 {
            let bounds = Bounds::around(body.position, body.radius);
            grid.enter(index, bounds, grid.level_for(2.0 * body.radius, 0).0, 2, &mut neighbours);
            for [_, other] in neighbours.drain(..).take(MOST_NEIGHBOURS) {
                part(balls, other as usize, index, step, record);
            }
        }
    }
    let mut pieces = Vec::new();
    for index in 0..balls.len() {
        walls.around(balls.bodies[index].position, balls.bodies[index].radius, step.seconds, |_, piece, _| {
            pieces.push(*piece)
        });
        for piece in pieces.drain(..) {
            record.hits.extend(bounce(balls, index, walls, &piece, step, referee));
        }
    }
}

fn bounce(
    balls: &mut Balls,
    index: usize,
    walls: &mut Walls,
    piece: &Piece,
    step: &Step,
    referee: Referee,
) -> Option<Hit> {
    let (ball, wall) = (balls.get(index), walls.solid(piece)?);
    let near = piece.curve_at(step.seconds).nearest(ball.position)?;
    let depth = ball.radius + piece.half_width - near.distance;
    let surface = piece.drive.velocity_at(ball.position, step.seconds);
    if depth <= 0.0 || !piece.layers.meet(ball.layers) {
        return None;
    }
    let position = ball.position + near.normal * depth;
    let closing = (ball.velocity - surface).dot(near.normal) < 0.0;
    let restitution = wall.restitution.unwrap_or(step.settings.restitution).min(1.0);
    let after =
        if closing { surface + reflect(ball.velocity - surface, near.normal, restitution) } else { ball.velocity };
    let mut hit = hit(index, Obstacle::Wall(WallId(piece.wall as usize)), position, near, ball.velocity, after);
    let ruling = if closing && (wall.refereed || ball.refereed) { referee(&hit) } else { Ruling::default() };
    if ruling.break_wall {
        walls.remove(piece.wall as usize);
    }
    (hit.passed, hit.broke) = (ruling.pass, ruling.break_wall);
    if ruling.pass {
        (hit.position, hit.after) = (ball.position, ball.velocity);
    }
    hit.after = ruling.steer(hit.after).unwrap_or(hit.after);
    (balls.bodies[index].position, balls.bodies[index].velocity) = (hit.position, hit.after);
    closing.then_some(hit)
}

fn part(balls: &mut Balls, a: usize, b: usize, step: &Step, record: &mut Record) {
    let (first, second) = (balls.get(a), balls.get(b));
    let near = Nearest::of_point(first.position - second.position, DVec2::Y);
    let depth = first.radius + second.radius - near.distance;
    if depth > 0.0 && first.layers.meet(second.layers) {
        let share = second.mass / (first.mass + second.mass);
        let closing = (second.velocity - first.velocity).dot(near.normal).max(0.0);
        for (index, share) in [(a, share), (b, share - 1.0)] {
            balls.bodies[index].position += near.normal * (depth * share);
            balls.bodies[index].velocity += near.normal * ((1.0 + step.settings.restitution) * closing * share);
        }
        if closing > 0.0 {
            record.hits.push(hit(
                a,
                Obstacle::Ball(BallId(b)),
                first.position,
                near,
                first.velocity,
                balls.bodies[a].velocity,
            ));
        }
    }
}

fn hit(ball: usize, obstacle: Obstacle, position: DVec2, near: Nearest, before: DVec2, after: DVec2) -> Hit {
    let ball = BallId(ball);
    Hit { ball, obstacle, t: 1.0, t2: None, position, normal: near.normal, before, after, passed: false, broke: false }
}
