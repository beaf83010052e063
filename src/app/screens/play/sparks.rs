//! Shards of broken targets, and the jolt that comes with them. They are only for show.

use crate::app::theme::TEXT;
use crate::app::view::{Inked, Pen};
use crate::physics::geometry::direction;
use crate::physics::{Hit, Wall};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::Color32;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

const SHARDS: u32 = 22;
const MOST_SHARDS: usize = 600;
const SECONDS: f64 = 0.9;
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

#[derive(Default)]
pub struct Sparks {
    shards: Vec<Shard>,
    /// Where each recent break was, its colour and its age.
    bursts: Vec<(DVec2, Color32, f64)>,
}

impl Sparks {
    pub fn shatter(&mut self, wall: &Wall, color: Color32, hit: &Hit) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(hit.t.to_bits());
        // The target may have moved from where its file has it, so only its run is taken from there.
        let run = wall.segments().first().map_or(DVec2::ZERO, |side| side.line.direction);
        let start = hit.position - run * hit.t2.unwrap_or(0.5);
        self.shards.extend((0..SHARDS).map(|number| {
            let [heading, speed, push, spin]: [f64; 4] = std::array::from_fn(|_| random.random());
            let velocity = direction(TAU * heading) * 150.0 * speed + hit.before.normalize_or_zero() * 260.0 * push;
            let position = start + run * f64::from(number) / f64::from(SHARDS - 1);
            Shard {
                position,
                velocity,
                angle: run.to_angle(),
                spin: 24.0 * (spin - 0.5),
                color,
                age: 0.3 * SECONDS * speed,
            }
        }));
        self.shards.drain(..self.shards.len().saturating_sub(MOST_SHARDS));
        self.bursts.push((hit.position, color, 0.0));
    }

    /// Returns whether any is left.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.shards.retain_mut(|shard| {
            shard.velocity *= (-3.0 * seconds).exp();
            shard.position += shard.velocity * seconds;
            (shard.angle, shard.age) = (shard.angle + shard.spin * seconds, shard.age + seconds);
            shard.age < SECONDS
        });
        self.bursts.iter_mut().for_each(|(.., age)| *age += seconds);
        self.bursts.retain(|(.., age)| *age < SECONDS / 2.0);
        !self.shards.is_empty()
    }

    /// How far the view is jolted, in points.
    pub fn shake(&self) -> DVec2 {
        self.bursts.last().map_or(DVec2::ZERO, |&(.., age)| {
            dvec2((70.0 * age).sin(), (55.0 * age).sin()) * JOLT * (-14.0 * age).exp()
        })
    }

    pub fn draw(&self, pen: &mut Pen) {
        for &(at, color, age) in &self.bursts {
            let share = 2.0 * age / SECONDS;
            pen.ring(at, 60.0 * share.sqrt(), 2.5, color.faded((1.0 - share as f32).powi(2)).glowing(12.0));
        }
        for shard in &self.shards {
            let left = 1.0 - shard.age / SECONDS;
            let (half, color) =
                (direction(shard.angle) * (1.0 + 4.0 * left), shard.color.lerp_to_gamma(TEXT, left.powi(4) as f32));
            pen.line(shard.position - half, shard.position + half, 2.4, color.faded(left as f32).glowing(6.0));
        }
    }
}
