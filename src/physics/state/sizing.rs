//! How large the grid's finest cells should be.

use super::balls::Body;
use crate::physics::broad_phase::Sizing;
use bevy::math::{DVec2, dvec2};

const SAMPLES: usize = 32;
/// In widths of a box. Nearer the world's origin than this, `f32` is precise enough without an origin of the grid's
/// own.
const FAR_OUT: f64 = 5000.0;

/// One number for each of a few balls from all over the list, in order.
fn sorted_sample(count: usize, value: impl Fn(usize) -> f64) -> [f64; SAMPLES] {
    let scattered = |i: usize| (((i as u64 * 0x9e37_79b9) & 0xffff_ffff) * count as u64) >> 32;
    let mut sample = std::array::from_fn(|i| value(scattered(i) as usize));
    sample.sort_unstable_by(f64::total_cmp);
    sample
}

/// The greatest radius among the common balls. Points and rare large ones do not count.
pub fn common_radius(count: usize, radius: impl Fn(usize) -> f64) -> f64 {
    let radii = sorted_sample(count, radius);
    let solid = &radii[radii.partition_point(|&radius| radius == 0.0).min(SAMPLES - 1)..];
    let common = solid[solid.len() / 4];
    solid.iter().copied().rfind(|&radius| radius <= 2.0 * common).unwrap_or(common)
}

/// The box width that suits the common ball: room for most of an interval's travel, but no more than
/// would crowd the cells. Quartiles of a sample keep one huge, fast or distant ball from counting.
pub fn grid_sizing(bodies: &[Body], seconds: f64) -> Sizing {
    let sorted = |value: fn(&Body) -> f64| sorted_sample(bodies.len(), |ball| value(&bodies[ball]));
    let radius = common_radius(bodies.len(), |ball| bodies[ball].radius);
    let speeds = sorted(|body| body.velocity.abs().max_element());
    let travel = speeds[SAMPLES * 3 / 4] * seconds;
    let xs = sorted(|body| body.position.x);
    let ys = sorted(|body| body.position.y);
    let [width, height] = [xs, ys].map(|sample| 2.0 * (sample[SAMPLES * 3 / 4] - sample[SAMPLES / 4]));
    let count = bodies.len() as f64;
    let spacing = (width * height / count).sqrt().max(width.max(height) / count);
    // Even in a crush, the fast balls need some room to fly in.
    let least = (2.0 * radius + speeds[SAMPLES - 2] * seconds).max(2.5 * radius).min(4.0 * radius);
    let room = (2.0 * radius + 2.2 * travel).min(spacing).max(least);
    // Far below this, a quantum would be lost in the coordinates' rounding.
    let middle = dvec2(xs[SAMPLES / 2], ys[SAMPLES / 2]);
    let distance = middle.abs().element_sum();
    let room = room.max(1e-12 * distance).max(1e-12);
    Sizing { room, origin: if distance > FAR_OUT * room { middle } else { DVec2::ZERO } }
}
