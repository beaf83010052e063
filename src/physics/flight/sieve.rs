//! A quick test of many pairs of balls, two at a time. It has no branches on whether a pair passes,
//! since that is anyone's guess.

use crate::physics::balls::Body;
use crate::physics::tolerance::OVERLAP;
use wide::f64x2;

/// Moves to the front the pairs that may hit within the step, and returns how many they are. It
/// tells `overlap` of each pair that overlaps.
#[inline(always)]
pub fn sieve(bodies: &[Body], pairs: &mut [[u32; 2]], seconds: f64, mut overlap: impl FnMut([u32; 2])) -> usize {
    let mut passed = 0;
    for at in (0..pairs.len()).step_by(2) {
        // An odd last pair fills both lanes, and counts once.
        let next = (at + 1).min(pairs.len() - 1);
        let (one, two) = (pairs[at], pairs[next]);
        let side = |side: usize| Lanes::new(&bodies[one[side] as usize], &bodies[two[side] as usize]);
        let (may_hit, overlapping) = test(side(0), side(1), seconds);
        if overlapping & 1 != 0 {
            overlap(one);
        }
        if overlapping & 2 != 0 {
            overlap(two);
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
fn test(a: Lanes, b: Lanes, seconds: f64) -> (usize, u32) {
    let start = a.clock.fast_max(b.clock);
    let ([ax, ay], [bx, by]) = (a.at(start), b.at(start));
    let dx = ax - bx;
    let dy = ay - by;
    let vx = a.vx - b.vx;
    let vy = a.vy - b.vy;
    let reach = a.radius + b.radius;
    let apart = dx * dx + dy * dy - reach * reach;
    let approach = -(dx * vx + dy * vy);
    let aside = dx * vy - dy * vx;
    let closing = approach.simd_gt(a.slack.fast_min(b.slack) * reach);
    // The squared distance never shrinks faster than it does now.
    let in_time = (2.0 * approach * (seconds - start)).simd_ge(apart);
    let on_course = (aside * aside).simd_lt((vx * vx + vy * vy) * reach * reach);
    ((closing & in_time & on_course).to_bitmask() as usize, apart.simd_lt(-OVERLAP * reach * reach).to_bitmask())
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
}

impl Lanes {
    #[inline(always)]
    fn new(one: &Body, two: &Body) -> Self {
        let both = |field: fn(&Body) -> f64| f64x2::from_array([field(one), field(two)]);
        Self {
            x: both(|body| body.position.x),
            y: both(|body| body.position.y),
            vx: both(|body| body.velocity.x),
            vy: both(|body| body.velocity.y),
            clock: both(|body| body.clock),
            radius: both(|body| body.radius),
            slack: both(|body| body.slack.into()),
        }
    }

    #[inline(always)]
    fn at(&self, time: f64x2) -> [f64x2; 2] {
        [self.x + self.vx * (time - self.clock), self.y + self.vy * (time - self.clock)]
    }
}
