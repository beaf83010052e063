//! Where a `[[crowd]]` puts its balls.

mod scatter;

use super::{Crowd, Form, Scene};
use crate::physics::geometry::{Bounds, direction};
use crate::physics::{Ball, Shape, Solids, Wall};
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use scatter::scatter;
use std::f64::consts::{PI, TAU};

/// A closed wall whose own box covers this share of a crowd's box is there to hold that crowd.
const CONTAINER_SHARE: f64 = 0.9;
/// Share of a radius. Less overlap than this is the rounding of a ball that only touches.
const TOUCHING: f64 = 1e-9;
/// How much finer than its estimate each new grid is, so that few are tried.
const SPARE_CELLS: f64 = 1.05;
/// The most cells that are tried for each ball, and for any crowd.
const MOST_CELLS_A_BALL: usize = 16;
const MOST_SPARE_CELLS: usize = 10_000;

/// What is already there, where a crowd starts.
struct Site {
    /// The closed wall that holds it.
    room: Option<Solids>,
    /// Pegs and inner closed shapes.
    obstacles: Solids,
    balls: Solids,
}

impl Site {
    /// Whether a ball here would be in the room, and out of every obstacle.
    fn has_inside(&self, center: DVec2, radius: f64) -> bool {
        self.room.as_ref().is_none_or(|room| room.enclose(center)) && !self.obstacles.block(center, radius)
    }

    /// Whether a ball overlaps neither the room's wall nor an earlier ball. A point meets no ball.
    fn leaves_clear(&self, &Ball { position, radius, .. }: &Ball) -> bool {
        let is_clear_of = |solids: &Solids| solids.depth(position, radius) <= TOUCHING * radius;
        self.room.as_ref().is_none_or(is_clear_of) && (radius == 0.0 || is_clear_of(&self.balls))
    }
}

impl Crowd {
    /// One ball in each cell of a grid over the box. If any would start in a wall or on one of the `earlier` balls,
    /// the grid is made finer until enough of its cells are clear. Failing that, the balls are scattered into the gaps.
    pub(super) fn balls(&self, scene: &Scene, earlier: impl Iterator<Item = Ball>) -> Vec<Ball> {
        let site = self.site(scene, earlier);
        let plain: Vec<Ball> = self.grid(self.count).collect();
        let is_misplaced = plain.iter().any(|ball| !site.has_inside(ball.position, 0.0));
        if !is_misplaced && plain.iter().all(|ball| site.leaves_clear(ball)) {
            return plain;
        }
        let in_room = |ball: &Ball| site.has_inside(ball.position, ball.radius);
        let is_clear = |ball: &Ball| in_room(ball) && site.leaves_clear(ball);
        let roomy = self.refined(self.roomy_cells(), is_clear);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(!self.seed);
        if roomy.len() < self.count
            && let Some(scattered) = scatter(plain.clone(), self.bounds(), &mut random, is_clear)
        {
            return scattered;
        }
        // Where there is no such room, balls on each other are better than balls in a wall.
        let clear = if roomy.len() >= self.count || !is_misplaced { roomy } else { self.refined(usize::MAX, in_room) };
        if clear.is_empty() || clear.len() < self.count && !is_misplaced {
            return plain;
        }
        let pick = |index: usize| (index as u64 * clear.len() as u64 / self.count as u64) as usize;
        (0..self.count).map(|index| clear[pick(index)]).collect()
    }

    /// The clear balls of the first grid that has enough, or else of the finest that is tried.
    fn refined(&self, most_cells: usize, is_clear: impl Fn(&Ball) -> bool) -> Vec<Ball> {
        let most_cells = most_cells.min(MOST_CELLS_A_BALL * self.count + MOST_SPARE_CELLS);
        let mut cells = self.count;
        loop {
            let clear: Vec<Ball> = self.grid(cells).filter(&is_clear).collect();
            if clear.len() >= self.count || cells >= most_cells {
                return clear;
            }
            let growth = SPARE_CELLS * self.count as f64 / clear.len() as f64;
            cells = ((cells as f64 * growth).ceil() as usize).min(most_cells);
        }
    }

    /// About the most cells in which its own balls do not overlap.
    fn roomy_cells(&self) -> usize {
        let across = (self.bounds().size() / (2.0 * self.radius.0.max_element())).floor().max(DVec2::ONE);
        across.element_product() as usize
    }

    /// The balls' area, over that of the box with room for a ball at its edge.
    pub(super) fn cover(&self) -> f64 {
        let (least, most) = self.radius.0.into();
        let ball = PI * (least * least + least * most + most * most) / 3.0;
        let room = self.bounds().grown(self.radius.0.max_element()).size().element_product();
        if ball > 0.0 { self.count as f64 * ball / room } else { 0.0 }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::between(self.within[0].0, self.within[1].0)
    }

    fn site(&self, scene: &Scene, earlier: impl Iterator<Item = Ball>) -> Site {
        let (bounds, arena) = (self.bounds(), scene.arena());
        let reach = bounds.grown(self.radius.0.max_element());
        let (mut rooms, mut obstacles) = (Vec::new(), Vec::new());
        for (number, (form, barrier)) in
            scene.barriers().enumerate().filter(|(_, (_, barrier))| barrier.role.is_solid())
        {
            let wall = barrier.wall(form);
            let own = wall.bounds();
            let covers =
                own.contains(bounds.center()) && own.intersection(bounds).area() >= CONTAINER_SHARE * bounds.area();
            let is_container = form != Form::Peg && (covers || Some(number) == arena);
            if !own.overlaps(reach) || form != Form::Peg && !wall.is_loop() {
                continue;
            } else if !is_container {
                obstacles.push(wall);
            } else if covers || wall.encloses(bounds.center()) {
                rooms.push(wall);
            }
        }
        // Of rooms within rooms, a crowd belongs to the smallest.
        let room = rooms.into_iter().min_by(|a, b| a.bounds().area().total_cmp(&b.bounds().area()));
        let is_in_reach = |ball: &Ball| ball.radius > 0.0 && Bounds::around(ball.position, ball.radius).overlaps(reach);
        let as_peg = |Ball { position, radius, .. }| Wall { position, ..Wall::new(Shape::Peg { radius }) };
        Site {
            room: room.map(|room| Solids::new(std::iter::once(room))),
            obstacles: Solids::new(obstacles.into_iter()),
            balls: Solids::new(earlier.filter(is_in_reach).map(as_peg)),
        }
    }

    /// A ball in each cell, placed at random in what room the cell has.
    fn grid(&self, cells: usize) -> impl Iterator<Item = Ball> {
        let (bounds, count) = (self.bounds(), cells as f64);
        let columns = (count * bounds.size().x / bounds.size().y).sqrt().ceil().min(count).max(1.0);
        let cell = bounds.size() / dvec2(columns, (count / columns).ceil());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        (0..cells).map(move |index| {
            let [size, x, y, heading]: [f64; 4] = std::array::from_fn(|_| random.random());
            let radius = self.radius.0.x + (self.radius.0.y - self.radius.0.x) * size;
            let place = dvec2(index as f64 % columns, (index as f64 / columns).floor()) + 0.5;
            let jitter = (cell - 2.0 * radius).max(DVec2::ZERO) * (dvec2(x, y) - 0.5);
            Ball::new(bounds.min + cell * place + jitter, direction(TAU * heading) * self.speed, radius)
        })
    }
}
