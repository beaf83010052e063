//! Shards of broken targets and bricks, and the jolt that comes with them.

use crate::app::board::{BoardReplaced, Bounce, Clock, Tempo};
use crate::app::gui::Gui;
use crate::app::theme::{AMBER, Colors, TEXT};
use crate::app::view::pieces::Look;
use crate::app::view::{Easel, Inked, Layer};
use crate::physics::geometry::{Line, direction};
use crate::physics::{Hit, WallId};
use crate::rules::Play;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::Color32;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

const SHARDS: u32 = 22;
const BRICK_SHARDS: u32 = 4;
const MOST_SHARDS: usize = 600;
const SHARD_SECONDS: f64 = 0.9;
const BURST_SECONDS: f64 = 0.45;
/// In points.
const JOLT: f64 = 5.0;

struct Shard {
    position: DVec2,
    velocity: DVec2,
    angle: f64,
    spin: f64,
    color: Color32,
    age: f64,
}

/// The ring that spreads from a break.
struct Burst {
    position: DVec2,
    color: Color32,
    age: f64,
}

#[derive(Resource, Default)]
pub struct Sparks {
    shards: Vec<Shard>,
    bursts: Vec<Burst>,
}

impl Sparks {
    /// How far the view is jolted, in points.
    pub fn jolt(&self) -> DVec2 {
        let Some(&Burst { age, .. }) = self.bursts.last() else { return DVec2::ZERO };
        dvec2((70.0 * age).sin(), (55.0 * age).sin()) * JOLT * (-14.0 * age).exp()
    }

    /// Shards from all along a line.
    fn scatter(&mut self, along: Line, count: u32, color: Color32, hit: &Hit) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(hit.t.to_bits());
        for number in 0..count {
            let [heading, speed, push, spin]: [f64; 4] = std::array::from_fn(|_| random.random());
            self.shards.push(Shard {
                position: along.at(f64::from(number) / f64::from(count - 1)),
                velocity: direction(TAU * heading) * 150.0 * speed + hit.before.normalize_or_zero() * 260.0 * push,
                angle: along.direction.to_angle(),
                spin: 24.0 * (spin - 0.5),
                color,
                age: 0.3 * SHARD_SECONDS * speed,
            });
        }
        self.shards.drain(..self.shards.len().saturating_sub(MOST_SHARDS));
    }

    /// Throws sparks from along a line, and adds a ring and a jolt.
    fn shatter(&mut self, along: Line, color: Color32, hit: &Hit) {
        self.scatter(along, SHARDS, color, hit);
        self.bursts.push(Burst { position: hit.position, color, age: 0.0 });
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Sparks>();
    let is_running = |clock: Res<Clock>| !clock.is_paused;
    app.add_systems(Update, (shatter, fly, draw).chain().in_set(Layer::Front).run_if(is_running));
    app.add_observer(|_: On<BoardReplaced>, mut sparks: ResMut<Sparks>| *sparks = Sparks::default());
}

fn shatter(mut bounces: MessageReader<Bounce>, play: Res<Play>, mut sparks: ResMut<Sparks>) {
    let scene = &play.scene;
    let colors = Colors::of_scene(scene);
    for (hit, WallId(wall)) in
        bounces.read().filter(|hit| hit.broke).filter_map(|hit| Some((hit, hit.obstacle.wall()?)))
    {
        if let Some((form, barrier)) = scene.barriers().nth(wall) {
            // The target may have moved from where its file has it, so only its run is taken from there.
            let side = barrier.wall(form).curves().first().and_then(|curve| curve.segment());
            let run = side.map_or(DVec2::ZERO, |side| side.line.direction);
            let along = Line { anchor: hit.position - run * hit.t2.unwrap_or(0.5), direction: run };
            sparks.shatter(along, Look::of(barrier, colors).color(), hit);
        } else if let Some((square, brick)) = scene.bricks().nth(wall - scene.barriers().count()) {
            let along = Line::through(square.min, square.max);
            sparks.scatter(along, BRICK_SHARDS, colors.brick(brick.grade), hit);
            if brick.is_gem {
                sparks.shatter(along, AMBER, hit);
            }
        }
    }
}

fn fly(mut sparks: ResMut<Sparks>, gui: Res<Gui>, tempo: Res<Tempo>) {
    let seconds = gui.seconds * tempo.min(1.0);
    for shard in &mut sparks.shards {
        shard.velocity *= (-3.0 * seconds).exp();
        shard.position += shard.velocity * seconds;
        shard.angle += shard.spin * seconds;
        shard.age += seconds;
    }
    for burst in &mut sparks.bursts {
        burst.age += seconds;
    }
    sparks.shards.retain(|shard| shard.age < SHARD_SECONDS);
    sparks.bursts.retain(|burst| burst.age < BURST_SECONDS);
    if seconds > 0.0 && !sparks.shards.is_empty() {
        gui.context.request_repaint();
    }
}

fn draw(mut easel: Easel, sparks: Res<Sparks>) {
    let mut pen = easel.pen();
    for burst in &sparks.bursts {
        let share = burst.age / BURST_SECONDS;
        let ink = burst.color.faded((1.0 - share as f32).powi(2)).glowing(12.0);
        pen.ring(burst.position, 60.0 * share.sqrt(), 2.5, ink);
    }
    for shard in &sparks.shards {
        let left = 1.0 - shard.age / SHARD_SECONDS;
        let half = direction(shard.angle) * (1.0 + 4.0 * left);
        let color = shard.color.lerp_to_gamma(TEXT, left.powi(4) as f32);
        pen.line(shard.position - half, shard.position + half, 2.4, color.faded(left as f32).glowing(6.0));
    }
}
