//! A quick test of many pairs of balls, four at a time. It may pass a pair that cannot hit, but drops none that can.
//!
//! It reads only their [sketches](Sketch), and allows for all that those get wrong.

use super::sketch::Sketch;
use crate::physics::ballistic::Forces;
use crate::physics::broad::ALL_FOUR;
use crate::physics::tolerance::SKETCH_ERROR;
use bevy::math::Vec2;
use prefetch_index::prefetch_index;
use std::array::from_fn;
use wide::f32x4;

pub const LANES: usize = 4;
/// The most pairs that are sifted at once.
pub const SIEVEFUL: usize = u64::BITS as usize;

/// A bit for each pair.
#[derive(Default)]
pub struct Sifted {
    pub may_hit: u64,
    pub may_overlap: u64,
}

impl Sifted {
    /// With no pair ruled out.
    pub const ALL: Self = Self { may_hit: u64::MAX, may_overlap: u64::MAX };
}

#[derive(Clone, Default)]
pub struct Sieve {
    /// For each ball, at the step's start, so that any two are of the same instant.
    sketches: Vec<Sketch>,
    gravity: Vec2,
    seconds: f64,
    /// The speed that gravity gives in the step.
    kick: f32x4,
    /// The share of a ball's speed that drag and rounding may change in the step.
    drift: f32x4,
}

impl Sieve {
    /// Begins a step of this length. Each ball must be sketched before it is sifted.
    pub fn reset(&mut self, forces: Forces, seconds: f64) {
        self.gravity = forces.gravity.as_vec2();
        self.seconds = seconds;
        self.kick = splat(forces.gravity.length() * seconds);
        self.drift = splat(forces.drag * seconds) + SKETCH_ERROR;
    }

    pub fn make_room(&mut self, balls: usize) {
        self.sketches.resize(balls.next_multiple_of(LANES), Sketch::default());
    }

    /// The sketches from this ball's on. They come in whole fours.
    #[inline(always)]
    pub fn sketches_from(&mut self, first: usize) -> &mut [Sketch] {
        &mut self.sketches[first..]
    }

    /// Keeps the sketch of a ball at `time`.
    #[inline(always)]
    pub fn keep(&mut self, ball: usize, sketch: Sketch, time: f64) {
        self.sketches[ball] = sketch.traced_back(time as f32, self.gravity);
    }

    #[inline(always)]
    pub fn prefetch(&self, ball: usize) {
        prefetch_index(&self.sketches, ball);
    }

    /// Judges up to [`SIEVEFUL`] pairs, from `now` to the step's end.
    #[inline(always)]
    pub fn sift(&self, fours: &[[[u32; 2]; LANES]], now: f64) -> Sifted {
        if self.gravity == Vec2::ZERO { self.sift_all::<false>(fours, now) } else { self.sift_all::<true>(fours, now) }
    }

    #[inline(always)]
    fn sift_all<const FALLS: bool>(&self, fours: &[[[u32; 2]; LANES]], now: f64) -> Sifted {
        let mut sifted = Sifted::default();
        for four in fours.iter().rev() {
            let side = |side: usize| from_fn(|lane| &self.sketches[four[lane][side] as usize]);
            let [cannot_hit, cannot_overlap] = self.relate::<FALLS>(side(0), side(1), now).rule_out();
            sifted.may_hit = sifted.may_hit << LANES | u64::from(cannot_hit.to_bitmask() ^ ALL_FOUR);
            sifted.may_overlap = sifted.may_overlap << LANES | u64::from(cannot_overlap.to_bitmask() ^ ALL_FOUR);
        }
        sifted
    }

    #[inline(always)]
    fn relate<const FALLS: bool>(&self, a: [&Sketch; LANES], b: [&Sketch; LANES], now: f64) -> Relative {
        let [a_x, a_y, a_vx, a_vy] = f32x4::transpose(from_fn(|lane| a[lane].motion));
        let [x, y, vx, vy] = f32x4::transpose(from_fn(|lane| a[lane].motion - b[lane].motion));
        let [reach, _, falling, stray] = f32x4::transpose(from_fn(|lane| a[lane].traits + b[lane].traits));
        let [_, slack, ..] = f32x4::transpose(from_fn(|lane| a[lane].traits.fast_min(b[lane].traits)));
        let [now, left, seconds] = [now, self.seconds - now, self.seconds].map(splat);
        let mut position = [x + vx * now, y + vy * now];
        let mut velocity = [vx, vy];
        let mut speed = vx.abs() + vy.abs();
        let mut own_speed = a_vx.abs() + a_vy.abs();
        // Where only one falls, it gains speed on the other, and bows from its chord.
        let mut gain = f32x4::ZERO;
        if FALLS {
            let [_, _, a_falls, _] = f32x4::transpose(from_fn(|lane| a[lane].traits));
            let falls = a_falls + a_falls - falling;
            gain = falls.abs() * self.kick;
            speed += gain;
            own_speed += self.kick;
            for axis in 0..2 {
                position[axis] += falls * (self.gravity[axis] * (now * now * 0.5));
                velocity[axis] += falls * (self.gravity[axis] * (now + left * 0.5));
            }
        }
        let speed_error = (own_speed + own_speed + speed) * self.drift + stray * seconds;
        let error = (a_x.abs() + a_y.abs() + reach) * SKETCH_ERROR + speed_error * seconds;
        let (range, speed_error) = if FALLS {
            (reach + error + gain * (left * 0.125), speed_error + gain)
        } else {
            (reach + error, speed_error)
        };
        Relative {
            position,
            velocity,
            left,
            range,
            has_slack: slack.simd_gt(f32x4::ZERO),
            least_approach: slack * reach - error * speed - range * speed_error,
        }
    }
}

/// For four pairs, the chord of one ball's path as the other sees it.
struct Relative {
    position: [f32x4; 2],
    velocity: [f32x4; 2],
    /// The seconds that it lasts.
    left: f32x4,
    /// How near the other it must come, for the true path to touch.
    range: f32x4,
    /// The closing speed times the distance that it must have, for the true ones to be over their slack.
    least_approach: f32x4,
    /// Set where both have slack. The contact solver is watching those, so their overlap needs no notice.
    has_slack: f32x4,
}

impl Relative {
    /// Those that cannot hit, and those that cannot overlap unnoticed. Numbers too large for `f32` compare as neither.
    #[inline(always)]
    fn rule_out(&self) -> [f32x4; 2] {
        let Self { position: [x, y], velocity: [vx, vy], left, range, least_approach, has_slack } = *self;
        let approach = -(x * vx + y * vy);
        let nearest = (approach / (vx * vx + vy * vy + f32::MIN_POSITIVE)).fast_max(f32x4::ZERO).fast_min(left);
        let is_beyond = |x: f32x4, y: f32x4| (x * x + y * y).simd_gt(range * range);
        let misses = is_beyond(x + vx * nearest, y + vy * nearest);
        [misses | approach.simd_lt(least_approach), has_slack | is_beyond(x, y)]
    }
}

#[inline(always)]
fn splat(number: f64) -> f32x4 {
    f32x4::splat(number as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::balls::{Body, Motion};
    use bevy::math::{DVec2, dvec2};
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    const SECONDS: f64 = 1.0 / 60.0;

    /// A ball that has this position and velocity at `time`, as it was at `clock`.
    fn traced(at_time: Body, time: f64, clock: f64, gravity: DVec2, drag: f64) -> Body {
        let back = clock - time;
        let (velocity, position) = if drag == 0.0 {
            (at_time.velocity + gravity * back, at_time.velocity * back + gravity * (back * back / 2.0))
        } else {
            let excess = at_time.velocity - gravity / drag;
            let decay = libm::exp(-drag * back);
            (gravity / drag + excess * decay, gravity / drag * back + excess * ((1.0 - decay) / drag))
        };
        Body { position: at_time.position + position, velocity, clock, ..at_time }
    }

    /// Each pair is made at the instant of its hit, and then traced back, so the hit is known without a sweep.
    #[test]
    fn passes_every_hit_however_slight_and_few_clear_misses() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut sieve = Sieve::default();
        sieve.make_room(2);
        // Origin, size, gravity, drag, and a pull that the sieve is told only the size of.
        let worlds = [
            (0.0, 5.0, 0.0, 0.0, 0.0),
            (3e3, 5.0, 900.0, 0.0, 0.0),
            (3e3, 5.0, 900.0, 2.0, 0.0),
            (3e3, 5.0, 900.0, 0.0, 500.0),
            (-1e7, 5.0, 900.0, 0.0, 0.0),
            (1e-3, 1e-6, 1e-4, 0.0, 0.0),
            (1e9, 1e8, 0.0, 0.0, 0.0),
        ];
        for (origin, size, gravity, drag, stray) in worlds {
            let gravity = dvec2(0.0, -gravity);
            sieve.reset(Forces { gravity, drag }, SECONDS);
            let mut misses_passed = 0;
            for round in 0..8000 {
                let is_miss = round % 4 == 0;
                let mut share = || random.random::<f64>();
                let time = SECONDS * share();
                let now = time * share();
                let normal = DVec2::from_angle(7.0 * share());
                let slack = if share() < 0.5 { 0.0 } else { size * 8.0 * share() } as f32;
                let closing = f64::from(slack) + size * 100.0 * share().powi(12);
                let common = DVec2::from_angle(7.0 * share()) * size * 300.0 * share().powi(3);
                let radii = [size, size * (1.0 + share())];
                let distance = radii[0] + radii[1] + if is_miss { 4.0 * size } else { 0.0 };
                let velocities = [common, common - normal * closing + normal.perp() * size * 200.0 * share().powi(3)];
                for (ball, position) in [DVec2::splat(origin), origin + normal * distance].into_iter().enumerate() {
                    let is_free = share() < 0.6;
                    let motion = if is_free { Motion::Free } else { Motion::Held };
                    let body = Body {
                        position,
                        velocity: velocities[ball],
                        radius: radii[ball],
                        slack,
                        motion,
                        ..Body::default()
                    };
                    let (gravity, drag) = if is_free { (gravity, drag) } else { (DVec2::ZERO, 0.0) };
                    let body =
                        traced(body, time, now * share(), gravity + DVec2::from_angle(7.0 * share()) * stray, drag);
                    sieve.keep(ball, Sketch::new(&body, stray), body.clock);
                }
                let passes = sieve.sift(&[[[0, 1], [1, 0], [0, 1], [1, 0]]], now).may_hit;
                assert!(is_miss || passes == 0b1111, "round {round} at {origin} was dropped");
                misses_passed += usize::from(is_miss && passes != 0);
            }
            let is_too_far_out = origin == -1e7;
            assert!(misses_passed < 20 || is_too_far_out, "{misses_passed} misses at {origin} were passed");
        }
    }
}
