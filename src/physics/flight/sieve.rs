//! A quick test of many pairs of balls, two at a time. It has no branches on whether a pair passes,
//! since that is anyone's guess.

use crate::physics::balls::{Body, Motion};
use crate::physics::tolerance::OVERLAP;
use bevy::math::DVec2;
use wide::f64x2;

pub struct Sieve<'a> {
    pub bodies: &'a [Body],
    /// Whether every ball's clock is still at the step's start.
    pub is_fresh: bool,
    /// The length of the step.
    pub seconds: f64,
    /// What pulls the free balls, if the sieve is told that they fall.
    pub gravity: DVec2,
}

impl Sieve<'_> {
    /// Moves to the front the pairs that may hit within the step, and returns how many they are. Any
    /// `overlap` is told of each pair that overlaps.
    ///
    /// With `FALLS`, free balls fall and a riding one always passes. Without, each pair must be in line.
    #[inline(always)]
    pub fn sift<const FALLS: bool>(&self, pairs: &mut [[u32; 2]], mut overlap: Option<impl FnMut([u32; 2])>) -> usize {
        let mut passed = 0;
        let pull = self.gravity.length();
        for at in (0..pairs.len()).step_by(2) {
            // An odd last pair fills both lanes, and counts once.
            let next = (at + 1).min(pairs.len() - 1);
            let (one, two) = (pairs[at], pairs[next]);
            let side = |side: usize| Lanes::new(&self.bodies[one[side] as usize], &self.bodies[two[side] as usize]);
            let (may_hit, overlapping) = self.test::<FALLS>(side(0), side(1), pull);
            if let Some(overlap) = &mut overlap {
                if overlapping & 1 != 0 {
                    overlap(one);
                }
                if overlapping & 2 != 0 {
                    overlap(two);
                }
            }
            pairs[passed] = one;
            passed += may_hit & 1;
            pairs[passed.min(next)] = two;
            passed += (may_hit >> 1) & (next - at);
        }
        passed
    }

    /// A bit for each lane whose balls may hit within the step, and the same for those that overlap.
    #[inline(always)]
    fn test<const FALLS: bool>(&self, mut a: Lanes, mut b: Lanes, pull: f64) -> (usize, u32) {
        let mut left = f64x2::splat(self.seconds);
        if !self.is_fresh {
            let start = a.clock.fast_max(b.clock);
            a.advance::<FALLS>(start, self.gravity);
            b.advance::<FALLS>(start, self.gravity);
            left -= start;
        }
        let dx = a.x - b.x;
        let dy = a.y - b.y;
        let vx = a.vx - b.vx;
        let vy = a.vy - b.vy;
        let distance_squared = dx * dx + dy * dy;
        let approach = -(dx * vx + dy * vy);
        let aside = dx * vy - dy * vx;
        let mut reach = a.radius + b.radius;
        let mut ignored = a.slack.fast_min(b.slack) * reach;
        let overlaps = (distance_squared - reach * reach).simd_lt(-OVERLAP * reach * reach);
        if FALLS {
            // Where only one falls, it gains this speed on the other, and bows from its line.
            let gain = (a.falls - b.falls).abs() * pull * left;
            reach += gain * left * 0.5;
            ignored -= gain * reach;
        }
        let apart = distance_squared - reach * reach;
        let closing = approach.simd_gt(ignored);
        // The squared distance never shrinks faster than it does now.
        let in_time = (2.0 * approach * left).simd_ge(apart);
        let on_course = (aside * aside).simd_lt((vx * vx + vy * vy) * reach * reach);
        if !FALLS {
            return ((closing & in_time & on_course).to_bitmask() as usize, overlaps.to_bitmask());
        }
        let comes_within_reach = apart.simd_le(f64x2::ZERO) | in_time & on_course;
        let rides = a.rides | b.rides;
        (((closing & comes_within_reach).to_bitmask() | rides) as usize, overlaps.to_bitmask() & !rides)
    }
}

/// Two balls side by side.
struct Lanes {
    x: f64x2,
    y: f64x2,
    vx: f64x2,
    vy: f64x2,
    clock: f64x2,
    radius: f64x2,
    slack: f64x2,
    /// 1 for a free ball, and else 0.
    falls: f64x2,
    /// A bit for each.
    rides: u32,
}

impl Lanes {
    #[inline(always)]
    fn new(one: &Body, two: &Body) -> Self {
        let both = |field: fn(&Body) -> f64| f64x2::from_array([field(one), field(two)]);
        let rides = |body: &Body| u32::from(body.motion == Motion::Riding);
        Self {
            x: both(|body| body.position.x),
            y: both(|body| body.position.y),
            vx: both(|body| body.velocity.x),
            vy: both(|body| body.velocity.y),
            clock: both(|body| body.clock),
            radius: both(|body| body.radius),
            slack: both(|body| body.slack.into()),
            falls: both(|body| [0.0, 1.0][usize::from(body.motion == Motion::Free)]),
            rides: rides(one) | rides(two) << 1,
        }
    }

    #[inline(always)]
    fn advance<const FALLS: bool>(&mut self, time: f64x2, gravity: DVec2) {
        let elapsed = time - self.clock;
        self.x += self.vx * elapsed;
        self.y += self.vy * elapsed;
        if FALLS {
            let falling = self.falls * elapsed;
            let fallen = falling * elapsed * 0.5;
            self.x += fallen * gravity.x;
            self.y += fallen * gravity.y;
            self.vx += falling * gravity.x;
            self.vy += falling * gravity.y;
        }
    }
}
