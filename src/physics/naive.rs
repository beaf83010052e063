//! The method that Carom replaces: move, then look for overlap. A ball that is past a wall at the
//! end of a frame was never seen to touch it.

use super::ball::{Balls, Motion};
use super::broad::Grid;
use super::geometry::{Bounds, Nearest, reflect};
use super::hit::{Hit, Obstacle};
use super::kick::Step;
use super::walls::Walls;
use super::world::Record;
use bevy::math::DVec2;

/// Neighbours that one ball is tested against, so that a heap on one spot cannot stall the frame.
const MOST_NEIGHBOURS: usize = 16;

pub(super) fn step(balls: &mut Balls, walls: &Walls, grid: &mut Grid, step: &Step, record: &mut Record) {
    grid.reset(&balls.bodies, 0.0, false);
    let mut neighbours = Vec::new();
    for index in 0..balls.len() {
        let body = &mut balls.bodies[index];
        let mean = step.mean_velocity(body.velocity);
        body.position += mean * step.seconds;
        (body.velocity, body.motion) = (step.end_velocity(mean), Motion::Free);
        if body.radius > 0.0 {
            let bounds = Bounds::around(body.position, body.radius);
            grid.enter(index, bounds, grid.level_for(2.0 * body.radius, 0).0, 2, &mut neighbours);
            neighbours
                .drain(..)
                .take(MOST_NEIGHBOURS)
                .for_each(|[_, other]| part(balls, other as usize, index, step, record));
        }
    }
    for (index, (body, detail)) in balls.bodies.iter_mut().zip(&balls.details).enumerate() {
        walls.around(body.position, body.radius, step.seconds, |_, piece, _| {
            let Some(near) = piece.curve_at(step.seconds).nearest(body.position) else { return };
            let depth = body.radius + piece.half_width - near.distance;
            if depth > 0.0 && piece.layers.meet(detail.layers) {
                body.position += near.normal * depth;
                let (before, surface) = (body.velocity, piece.drive.velocity_at(body.position, step.seconds));
                if (before - surface).dot(near.normal) < 0.0 {
                    let own = walls.solid(piece).and_then(|wall| wall.restitution);
                    let restitution = own.unwrap_or(step.settings.restitution).min(1.0);
                    body.velocity = surface + reflect(before - surface, near.normal, restitution);
                    let obstacle = Obstacle::Wall(piece.wall as usize);
                    record.hits.push(hit(index, obstacle, body.position, near, before, body.velocity));
                }
            }
        });
    }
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
            balls.bodies[index].velocity +=
                near.normal * ((1.0 + step.settings.restitution) * closing * share);
        }
        if closing > 0.0 {
            record.hits.push(hit(
                a,
                Obstacle::Ball(b),
                first.position,
                near,
                first.velocity,
                balls.bodies[a].velocity,
            ));
        }
    }
}

fn hit(ball: usize, obstacle: Obstacle, position: DVec2, near: Nearest, before: DVec2, after: DVec2) -> Hit {
    Hit {
        ball,
        obstacle,
        t: 1.0,
        t2: None,
        position,
        normal: near.normal,
        before,
        after,
        passed: false,
        broke: false,
    }
}
