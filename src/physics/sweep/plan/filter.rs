//! A quick test of many pairs of balls, four at a time. It may pass a pair that cannot hit, but drops none that can.
//!
//! It reads only their [coarse paths](CoarsePath), and allows for all that those get wrong.

use super::coarse_path::CoarsePath;
use crate::physics::broad_phase::ALL_FOUR;
use crate::physics::state::Forces;
use crate::physics::tolerance::F32_ERROR;
use bevy::math::Vec2;
use prefetch_index::prefetch_index;
use std::array::from_fn;
use wide::f32x4;

pub const LANES: usize = 4;
/// The most pairs that are filtered at once.
pub const MOST_FILTERED: usize = u64::BITS as usize;

/// A bit for each pair.
#[derive(Default)]
pub struct Survivors {
    pub may_hit: u64,
    pub may_overlap: u64,
}

impl Survivors {
    /// With no pair ruled out.
    pub const ALL: Self = Self { may_hit: u64::MAX, may_overlap: u64::MAX };
}

#[derive(Clone, Default)]
pub struct PairFilter {
    /// For each ball, at the interval's start, so that any two are of the same instant.
    coarse_paths: Vec<CoarsePath>,
    gravity: Vec2,
    seconds: f64,
    /// The speed that gravity gives in the interval.
    fall_speed: f32x4,
    /// The share of a ball's speed that drag and rounding may change in the interval.
    drift: f32x4,
    /// The rounding of the balls' true coordinates, which the coarse ones do not show.
    blur: f32x4,
}

impl PairFilter {
    /// Begins an interval of this length. Each ball must be given a coarse path before it is filtered.
    pub fn reset(&mut self, forces: Forces, seconds: f64, blur: f64) {
        self.blur = splat(blur);
        self.gravity = forces.gravity.as_vec2();
        self.seconds = seconds;
        self.fall_speed = splat(forces.gravity.length() * seconds);
        self.drift = splat(forces.drag * seconds) + F32_ERROR;
    }

    pub fn make_room(&mut self, balls: usize) {
        self.coarse_paths.resize(balls.next_multiple_of(LANES), CoarsePath::default());
    }

    /// The coarse paths from this ball's on. They come in whole fours.
    #[inline(always)]
    pub fn coarse_paths_from(&mut self, first: usize) -> &mut [CoarsePath] {
        &mut self.coarse_paths[first..]
    }

    /// Keeps the coarse path of a ball at `time`.
    #[inline(always)]
    pub fn keep(&mut self, ball: usize, coarse_path: CoarsePath, time: f64) {
        self.coarse_paths[ball] = coarse_path.traced_back(time as f32, self.gravity);
    }

    #[inline(always)]
    pub fn prefetch(&self, ball: usize) {
        prefetch_index(&self.coarse_paths, ball);
    }

    /// Judges up to [`MOST_FILTERED`] pairs, from `now` to the interval's end.
    #[inline(always)]
    pub fn survivors(&self, fours: &[[[u32; 2]; LANES]], now: f64) -> Survivors {
        if self.gravity == Vec2::ZERO {
            self.survivors_among::<false>(fours, now)
        } else {
            self.survivors_among::<true>(fours, now)
        }
    }

    #[inline(always)]
    fn survivors_among<const FALLS: bool>(&self, fours: &[[[u32; 2]; LANES]], now: f64) -> Survivors {
        let mut survivors = Survivors::default();
        for four in fours.iter().rev() {
            let side = |side: usize| from_fn(|lane| &self.coarse_paths[four[lane][side] as usize]);
            let [cannot_hit, cannot_overlap] = self.relate::<FALLS>(side(0), side(1), now).rule_out();
            survivors.may_hit = survivors.may_hit << LANES | u64::from(cannot_hit.to_bitmask() ^ ALL_FOUR);
            survivors.may_overlap = survivors.may_overlap << LANES | u64::from(cannot_overlap.to_bitmask() ^ ALL_FOUR);
        }
        survivors
    }

    #[inline(always)]
    fn relate<const FALLS: bool>(&self, a: [&CoarsePath; LANES], b: [&CoarsePath; LANES], now: f64) -> Relative {
        let [a_x, a_y, a_vx, a_vy] = f32x4::transpose(from_fn(|lane| a[lane].motion));
        let [x, y, vx, vy] = f32x4::transpose(from_fn(|lane| a[lane].motion - b[lane].motion));
        let [reach, _, falling, stray] = f32x4::transpose(from_fn(|lane| a[lane].traits + b[lane].traits));
        let [_, slop, ..] = f32x4::transpose(from_fn(|lane| a[lane].traits.fast_min(b[lane].traits)));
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
            gain = falls.abs() * self.fall_speed;
            speed += gain;
            own_speed += self.fall_speed;
            for axis in 0..2 {
                position[axis] += falls * (self.gravity[axis] * (now * now * 0.5));
                velocity[axis] += falls * (self.gravity[axis] * (now + left * 0.5));
            }
        }
        let speed_error = (own_speed + own_speed + speed) * self.drift + stray * seconds;
        let error = (a_x.abs() + a_y.abs() + reach) * F32_ERROR + speed_error * seconds + self.blur;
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
            has_slop: slop.simd_gt(f32x4::ZERO),
            least_approach: slop * reach - error * speed - range * speed_error,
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
    /// The closing speed times the distance that it must have, for the true ones to be over their slop.
    least_approach: f32x4,
    /// Set where both have slop. The contact solver is watching those, so their overlap needs no notice.
    has_slop: f32x4,
}

impl Relative {
    /// The pairs that cannot hit, and the pairs that cannot overlap unnoticed. A pair whose numbers are too large for
    /// `f32` is in neither.
    #[inline(always)]
    fn rule_out(&self) -> [f32x4; 2] {
        let Self { position: [x, y], velocity: [vx, vy], left, range, least_approach, has_slop } = *self;
        let approach = -(x * vx + y * vy);
        let nearest = (approach / (vx * vx + vy * vy + f32::MIN_POSITIVE)).fast_max(f32x4::ZERO).fast_min(left);
        let is_beyond = |x: f32x4, y: f32x4| (x * x + y * y).simd_gt(range * range);
        let misses = is_beyond(x + vx * nearest, y + vy * nearest);
        [misses | approach.simd_lt(least_approach), has_slop | is_beyond(x, y)]
    }
}

#[inline(always)]
fn splat(number: f64) -> f32x4 {
    f32x4::splat(number as f32)
}

#[cfg(test)]
#[path = "../../../../tests/unit/pair_filter.rs"]
mod tests;
