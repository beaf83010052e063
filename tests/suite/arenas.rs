//! Random scenes from a seed, over the sliders' whole ranges.

use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::direction;
use carom::scene::{BallTable, Barrier, Form, Scene, Xy};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    /// Evenly on a logarithmic scale.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        libm::exp(self.between(libm::log(low), libm::log(high)))
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize]
    }

    pub fn heading(&mut self) -> DVec2 {
        direction(self.between(0.0, TAU))
    }

    pub fn point(&mut self) -> DVec2 {
        dvec2(self.between(-400.0, 400.0), self.between(-400.0, 400.0))
    }
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub most_balls: f64,
    /// In units a frame.
    pub top_speed: f64,
    /// Whether the container and the obstacles may move, and add speed.
    pub moving: bool,
    /// Whether balls may start in overlap, even with no room for them all.
    pub overfull: bool,
    /// Whether there may be gravity and losses.
    pub forces: bool,
}

/// The container is wall or arc 0, and [`Scene::arena`] finds it.
pub fn arena(seed: u64, kind: Kind) -> Scene {
    let mut dice = Dice::new(seed);
    let mut scene = Scene::default();
    scene.world.frame_rate = dice.pick(&[1.0, 5.0, 24.0, 60.0, 60.0, 60.0, 240.0]);
    if kind.forces {
        scene.world.gravity = Xy(if dice.chance(0.6) { dice.heading() * dice.scale(10.0, 1e4) } else { DVec2::ZERO });
        scene.world.restitution = dice.pick(&[0.0, 0.05, 0.3, 0.7, 0.99, 1.0, 1.0]);
        scene.world.friction = dice.pick(&[0.0, 0.0, 0.3, 2.0]);
        scene.world.drag = dice.pick(&[0.0, 0.0, 0.0, 0.2, 5.0]);
    }
    let (form, mut container) = if dice.chance(0.2) {
        (Form::Arc, Barrier::round(DVec2::ZERO, 400.0))
    } else {
        let (corners, dent) = (dice.pick(&[3, 4, 4, 5, 8, 13, 90]), dice.pick(&[400.0, 400.0, 150.0]));
        let points =
            (0..corners).map(|i| direction(TAU * f64::from(i) / f64::from(corners)) * dice.between(dent, 400.0));
        (Form::Wall, Barrier { closed: true, ..Barrier::chain(points) })
    };
    container.thickness = dice.pick(&[0.0, 0.0, 6.0]);
    if kind.moving && dice.chance(0.5) {
        set_moving(&mut container, &mut dice);
    }
    let inside = container.wall(form);
    scene.barriers_of(form).push(container);
    for _ in 0..dice.pick(&[0, 1, 3, 8]) {
        let (at, size) = (dice.point(), dice.scale(2.0, 250.0));
        let (form, mut obstacle) = match dice.pick(&[0, 0, 1, 2]) {
            0 => (Form::Wall, Barrier::chain([at, at + dice.heading() * size, at + dice.heading() * size])),
            1 => (Form::Peg, Barrier::round(at, size / 4.0)),
            _ => (Form::Arc, Barrier { angles: Some(Xy(dice.point().abs() * 0.8)), ..Barrier::round(at, size) }),
        };
        obstacle.thickness = dice.pick(&[0.0, 4.0]);
        if kind.moving && dice.chance(0.4) {
            set_moving(&mut obstacle, &mut dice);
        } else if kind.moving && dice.chance(0.2) {
            obstacle.restitution = Some(dice.pick(&[0.0, 1.5]));
        }
        scene.barriers_of(form).push(obstacle);
    }

    let walls: Vec<_> = scene.barriers().map(|(form, barrier)| barrier.wall(form)).collect();
    let radius = if dice.chance(0.08) { 0.0 } else { dice.scale(0.5, 40.0) };
    let (spread, weights) = (dice.pick(&[1.0, 1.0, 1.5, 8.0]), dice.pick(&[1.0, 1.0, 1000.0]));
    let speed = if dice.chance(0.1) { 0.0 } else { dice.scale(0.01, kind.top_speed) * scene.world.frame_rate };
    let (count, overfull) = (dice.scale(1.0, kind.most_balls) as usize, kind.overfull && dice.chance(0.4));
    for _ in 0..20 * count + 200 {
        let (at, radius) = (dice.point(), radius / dice.scale(1.0, spread));
        let clear = || {
            walls.iter().all(|wall| wall.distance(at) > radius)
                && scene.balls.iter().all(|other| other.position.0.distance(at) > other.radius + radius)
        };
        if scene.balls.len() < count && inside.encloses(at) && (overfull || clear()) {
            let ball = BallTable::new(at, dice.heading() * speed * dice.between(0.2, 1.0), radius);
            scene.balls.push(BallTable { mass: (weights > 1.0).then(|| dice.scale(1.0, weights)), ..ball });
        }
    }
    scene
}

fn set_moving(barrier: &mut Barrier, dice: &mut Dice) {
    if dice.chance(0.7) {
        barrier.spin = dice.scale(5.0, 3600.0) * dice.pick(&[-1.0, 1.0]);
    }
    if dice.chance(0.5) {
        barrier.velocity = Xy(dice.heading() * dice.scale(5.0, 3000.0));
        barrier.travel = dice.chance(0.5).then(|| dice.scale(10.0, 600.0));
    }
}
