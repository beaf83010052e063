//! The method that Carom replaces: move, then look for overlap. A ball that is past a wall at the
//! end of a frame was never seen to touch it.

use super::ballistic::Ballistic;
use super::balls::{Balls, Motion};
use super::broad::Grid;
use super::geometry::{Bounds, Nearest, reflect};
use super::hit::{Hit, Obstacle, Referee, Ruling};
use super::ids::{BallId, WallId};
use super::limits::MOST_BALLS;
use super::piece::Piece;
use super::record::Record;
use super::source::Sources;
use super::step::Step;
use super::walls::Walls;
use bevy::math::DVec2;

/// Neighbours that one ball is tested against, so that a heap on one spot cannot stall the frame.
const MOST_NEIGHBOURS: usize = 16;

pub(super) struct Naive<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub step: &'a Step,
    pub record: &'a mut Record,
    pub referee: &'a mut dyn Referee,
}

impl Naive<'_> {
    pub fn run(mut self, sources: &mut Sources, grid: &mut Grid) {
        self.move_balls(grid);
        let mut pieces = Vec::new();
        for index in 0..self.balls.len() {
            let body = &self.balls.bodies[index];
            self.walls
                .near(Bounds::around(body.position, body.radius), |number| pieces.push(self.walls.pieces[number]));
            for piece in pieces.drain(..) {
                let hit = self.bounce(index, &piece);
                self.record.hits.extend(hit);
            }
        }
        let is_frame_end = self.step.later == 0.0;
        while is_frame_end && let Some((ball, parent)) = sources.take() {
            if self.balls.len() < MOST_BALLS {
                self.balls.add(ball);
                self.referee.welcome(&self.record.note_birth(self.balls, parent, 1.0));
            }
        }
    }

    fn move_balls(&mut self, grid: &mut Grid) {
        grid.reset(&self.balls.bodies, 0.0, false);
        let mut neighbours = Vec::new();
        for index in 0..self.balls.len() {
            let field = self.step.field(self.balls, index);
            let body = &mut self.balls.bodies[index];
            let moved = Ballistic { position: body.position, velocity: body.velocity, forces: field.forces }
                .after(self.step.seconds);
            body.position = moved.position;
            body.velocity = moved.velocity;
            if field.braking > 0.0 {
                let lost = moved.velocity.clamp_length_max(field.braking * self.step.seconds);
                body.position -= lost * self.step.seconds / 2.0;
                body.velocity -= lost;
            }
            body.motion = Motion::Free;
            if body.radius > 0.0 {
                let bounds = Bounds::around(body.position, body.radius);
                grid.enter(index, bounds, grid.level_for(2.0 * body.radius, 0).0, 2, &mut neighbours);
                for [_, other] in neighbours.drain(..).take(MOST_NEIGHBOURS) {
                    self.part(other as usize, index);
                }
            }
        }
    }

    fn bounce(&mut self, index: usize, piece: &Piece) -> Option<Hit> {
        let time = self.step.seconds;
        let id = WallId(piece.wall as usize);
        let (ball, wall) = (self.balls.get(index), self.walls.get(id.0)?);
        let near = piece.curve_at(time).nearest(ball.position)?;
        let depth = ball.radius + piece.half_width - near.distance;
        if depth <= 0.0 || !piece.layers.meet(ball.layers) {
            return None;
        }
        if wall.drain {
            self.balls.drain(index);
            let hit = hit(index, Obstacle::Sensor(id), ball.position, near, ball.velocity, ball.velocity);
            return Some(Hit { passed: true, ..hit });
        }
        if !self.walls.stops(piece, ball.position, time) {
            return None;
        }
        let surface = piece.drive.velocity_at(ball.position, time);
        let position = ball.position + near.normal * depth;
        let closing = (ball.velocity - surface).dot(near.normal) < 0.0;
        let restitution = self.step.wall_material(self.balls, index, wall).restitution.min(1.0);
        let after =
            if closing { surface + reflect(ball.velocity - surface, near.normal, restitution) } else { ball.velocity };
        let mut hit = hit(index, Obstacle::Wall(id), position, near, ball.velocity, after);
        let ruling =
            if closing && (wall.refereed || ball.refereed) { self.referee.rule(&hit) } else { Ruling::default() };
        if ruling.break_wall {
            self.walls.remove(id.0);
        }
        hit.passed = ruling.pass;
        hit.broke = ruling.break_wall;
        if ruling.pass {
            hit.position = ball.position;
            hit.after = ball.velocity;
        }
        hit.after = ruling.steer(hit.after).unwrap_or(hit.after);
        self.balls.bodies[index].position = ruling.destination().unwrap_or(hit.position);
        self.balls.bodies[index].velocity = hit.after;
        if ruling.remove_ball {
            self.balls.drain(index);
        }
        closing.then_some(hit)
    }

    fn part(&mut self, a: usize, b: usize) {
        let (first, second) = (self.balls.get(a), self.balls.get(b));
        let near = Nearest::of_point(first.position - second.position, DVec2::Y);
        let depth = first.radius + second.radius - near.distance;
        if depth <= 0.0 || !first.layers.meet(second.layers) {
            return;
        }
        let share = second.mass / (first.mass + second.mass);
        let closing = (second.velocity - first.velocity).dot(near.normal).max(0.0);
        let restitution = self.step.pair_material(self.balls, a, b).restitution;
        for (index, share) in [(a, share), (b, share - 1.0)] {
            self.balls.bodies[index].position += near.normal * (depth * share);
            self.balls.bodies[index].velocity += near.normal * ((1.0 + restitution) * closing * share);
        }
        if closing > 0.0 {
            let after = self.balls.bodies[a].velocity;
            self.record.hits.push(hit(a, Obstacle::Ball(BallId(b)), first.position, near, first.velocity, after));
        }
    }
}

fn hit(ball: usize, obstacle: Obstacle, position: DVec2, near: Nearest, before: DVec2, after: DVec2) -> Hit {
    let ball = BallId(ball);
    Hit { ball, obstacle, t: 1.0, t2: None, position, normal: near.normal, before, after, passed: false, broke: false }
}
