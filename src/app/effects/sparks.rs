//! Shards of broken targets and bricks, and the jolt that comes with them.

use crate::app::board::{BoardReplaced, Bounce, Clock, Tempo};
use crate::app::gui::Gui;
use crate::app::theme::{AMBER, Colors, TEXT};
use crate::app::view::pieces::Look;
use crate::app::view::{Easel, Inked, Layer};
use crate::physics::geometry::{Bounds, Line, direction};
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
const BLAST_SHARDS: u32 = 90;
const MOST_SHARDS: usize = 1500;
const SHARD_SECONDS: f64 = 0.9;
/// For a ring of strength 1: the seconds that it lasts, the units that it spreads, and its jolt in points.
const RING_SECONDS: f64 = 0.45;
const RING_REACH: f64 = 60.0;
const JOLT: f64 = 5.0;
/// The strength of the ring when a ball bursts.
const BLAST: f64 = 4.0;

/// The least share of their speed at which sparks fly, however slowly the board runs.
const SLOWEST: f64 = 0.6;

struct Shard {
    position: DVec2,
    velocity: DVec2,
    angle: f64,
    spin: f64,
    color: Color32,
    age: f64,
}

/// The ring that spreads from a break.
struct Ring {
    position: DVec2,
    color: Color32,
    strength: f64,
    age: f64,
}

impl Ring {
    /// How much of its life has passed.
    fn share(&self) -> f64 {
        self.age / (RING_SECONDS * self.strength.sqrt())
    }

    fn jolt(&self) -> DVec2 {
        let size = JOLT * self.strength * (-6.0 * self.share()).exp();
        dvec2((70.0 * self.age).sin(), (55.0 * self.age).sin()) * size
    }
}

#[derive(Resource, Default)]
pub struct Sparks {
    shards: Vec<Shard>,
    rings: Vec<Ring>,
}

impl Sparks {
    /// How far the view is jolted, in points.
    pub fn jolt(&self) -> DVec2 {
        let jolts = self.rings.iter().map(Ring::jolt);
        jolts.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// A brick goes off, and its shards fly mostly this way.
    pub(super) fn pop(&mut self, square: Bounds, color: Color32, way: DVec2) {
        self.scatter(Line::through(square.min, square.max), BRICK_SHARDS, color, way);
    }

    /// Shards from all along a line.
    fn scatter(&mut self, along: Line, count: u32, color: Color32, way: DVec2) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(along.anchor.dot(way).to_bits());
        for number in 0..count {
            let [heading, speed, push, spin]: [f64; 4] = std::array::from_fn(|_| random.random());
            self.shards.push(Shard {
                position: along.at(f64::from(number) / f64::from(count - 1)),
                velocity: direction(TAU * heading) * 150.0 * speed + way.normalize_or_zero() * 260.0 * push,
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
        self.scatter(along, SHARDS, color, hit.before);
        self.rings.push(Ring { position: hit.position, color, strength: 1.0, age: 0.0 });
    }

    /// A ball bursts here.
    fn blast(&mut self, position: DVec2) {
        for number in 0..BLAST_SHARDS {
            let angle = TAU * f64::from(number) / f64::from(BLAST_SHARDS);
            let velocity = direction(angle) * (300.0 + 220.0 * f64::from(number % 4));
            let color = if number.is_multiple_of(3) { TEXT } else { AMBER };
            self.shards.push(Shard { position, velocity, angle, spin: 0.0, color, age: 0.0 });
        }
        self.rings.push(Ring { position, color: AMBER, strength: BLAST / 2.0, age: 0.0 });
        self.rings.push(Ring { position, color: TEXT, strength: BLAST, age: 0.0 });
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
            sparks.pop(square, colors.brick(brick.grade), hit.before);
            let mut smashes = play.game.iter().flat_map(|game| &game.shot).flat_map(|shot| &shot.smashes);
            if smashes.any(|smash| smash.is_burst && smash.wall.0 == wall) {
                sparks.blast(hit.position);
            }
            if brick.is_gem {
                sparks.shatter(along, AMBER, hit);
            }
        }
    }
}

fn fly(mut sparks: ResMut<Sparks>, gui: Res<Gui>, tempo: Res<Tempo>) {
    let seconds = gui.seconds * tempo.clamp(SLOWEST, 1.0);
    for shard in &mut sparks.shards {
        shard.velocity *= (-3.0 * seconds).exp();
        shard.position += shard.velocity * seconds;
        shard.angle += shard.spin * seconds;
        shard.age += seconds;
    }
    for ring in &mut sparks.rings {
        ring.age += seconds;
    }
    sparks.shards.retain(|shard| shard.age < SHARD_SECONDS);
    sparks.rings.retain(|ring| ring.share() < 1.0);
    if !sparks.shards.is_empty() || !sparks.rings.is_empty() {
        gui.context.request_repaint();
    }
}

fn draw(mut easel: Easel, sparks: Res<Sparks>) {
    let mut pen = easel.pen();
    for ring in &sparks.rings {
        let (share, strength) = (ring.share(), ring.strength as f32);
        let ink = ring.color.faded((1.0 - share as f32).powi(2)).glowing(12.0 * strength);
        let radius = RING_REACH * ring.strength * share.sqrt();
        pen.ring(ring.position, radius, 2.5 * strength, ink);
        if ring.strength == BLAST {
            pen.dot(ring.position, pen.points(radius), AMBER.faded(0.5 * (1.0 - share as f32).powi(8)));
        }
    }
    for shard in &sparks.shards {
        let left = 1.0 - shard.age / SHARD_SECONDS;
        let half = direction(shard.angle) * (1.0 + 4.0 * left);
        let color = shard.color.lerp_to_gamma(TEXT, left.powi(4) as f32);
        pen.line(shard.position - half, shard.position + half, 2.4, color.faded(left as f32).glowing(6.0));
    }
}
