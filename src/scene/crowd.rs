//! Where a `[[crowd]]` puts its balls.

use super::{Crowd, Form, Scene};
use crate::physics::geometry::{Bounds, direction};
use crate::physics::{Ball, Solids};
use bevy::math::{DVec2, dvec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::{PI, TAU};

/// A closed wall whose own box covers this share of a crowd's box is there to hold that crowd.
const CONTAINER_SHARE: f64 = 0.9;
/// How much finer than its estimate each new grid is, so that few are tried.
const SPARE_CELLS: f64 = 1.05;
/// The most cells that are tried for each ball, and for any crowd.
const MOST_CELLS_A_BALL: usize = 16;
const MOST_SPARE_CELLS: usize = 10_000;

impl Crowd {
    /// One ball in each cell of a grid over the box. If that would put any inside a peg or an inner
    /// closed shape, the grid is made finer until enough of its cells are clear of them.
    pub fn balls(&self, scene: &Scene) -> Vec<Ball> {
        let obstacles = self.obstacles(scene);
        let plain: Vec<Ball> = self.grid(self.count).collect();
        if !plain.iter().any(|ball| obstacles.block(ball.position, 0.0)) {
            return plain;
        }
        let most_cells = MOST_CELLS_A_BALL * self.count + MOST_SPARE_CELLS;
        let mut cells = self.count;
        loop {
            let clear: Vec<Ball> =
                self.grid(cells).filter(|ball| !obstacles.block(ball.position, ball.radius)).collect();
            if clear.is_empty() && cells == most_cells {
                return plain;
            }
            if clear.len() >= self.count || cells == most_cells {
                let pick = |index: usize| (index as u64 * clear.len() as u64 / self.count as u64) as usize;
                return (0..self.count).map(|index| clear[pick(index)]).collect();
            }
            let growth = SPARE_CELLS * self.count as f64 / clear.len() as f64;
            cells = ((cells as f64 * growth).ceil() as usize).min(most_cells);
        }
    }

    /// The balls' area, over that of the box with room for a ball at its edge.
    pub(super) fn cover(&self) -> f64 {
        let (least, most) = self.radius.0.into();
        let ball = PI * (least * least + least * most + most * most) / 3.0;
        let room = self.bounds().grown(self.radius.0.max_element()).size().element_product();
        if ball > 0.0 { self.count as f64 * ball / room } else { 0.0 }
    }

    fn bounds(&self) -> Bounds {
        Bounds::between(self.within[0].0, self.within[1].0)
    }

    fn obstacles(&self, scene: &Scene) -> Solids {
        let (bounds, arena) = (self.bounds(), scene.arena());
        let area = |bounds: Bounds| bounds.size().max(DVec2::ZERO).element_product();
        Solids::new(scene.barriers().enumerate().filter_map(|(number, (form, barrier))| {
            let wall = barrier.wall(form);
            let own = wall.bounds();
            let covers =
                own.contains(bounds.center()) && area(own.intersection(bounds)) >= CONTAINER_SHARE * area(bounds);
            let is_inner = wall.is_loop() && Some(number) != arena && !covers;
            let is_solid = barrier.role.is_solid() && (form == Form::Peg || is_inner);
            (is_solid && own.overlaps(bounds.grown(self.radius.0.max_element()))).then_some(wall)
        }))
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
