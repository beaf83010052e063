//! The gaps and the closing speeds of neighbouring balls, measured four pairs at a time.

use super::BallView;
use crate::physics::broad_phase::{LaneMask, which};
use crate::physics::solver::warm_start::Key;
use crate::physics::tolerance::{ABSORBED_REBOUND, CONTACT_MARGIN, F32_ERROR, HEAP_SHOCK};
use std::array::from_fn;
use wide::f32x4;

pub const LANES: usize = 4;
/// Share of the resting speed by which a pair's closing may grow within a step.
const CLOSING_MARGIN: f32 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct Approaches {
    /// For each pair: the later ball's centre as the other sees it, and their friction.
    pub offsets: [[f32; 2]; LANES],
    pub frictions: [f32; LANES],
    /// The pairs that are near enough to be contacts.
    pub in_range: LaneMask,
    /// The pairs whose gap might close within the step.
    pub can_close: LaneMask,
    /// The pairs whose hit would be absorbed with no bounce, if both balls were in a heap.
    pub absorbed: LaneMask,
    /// The pairs that need no further check: both are awake in a heap, their layers meet, and they surely overlap by no
    /// more than is allowed.
    pub usual: LaneMask,
}

impl Approaches {
    #[inline(always)]
    pub fn of(keys: [Key; LANES], observed: &[BallView]) -> Self {
        let pairs: [[&BallView; 2]; LANES] = from_fn(|lane| keys[lane].balls().map(|ball| &observed[ball as usize]));
        let motions: [f32x4; LANES] = from_fn(|lane| {
            let [a, b] = pairs[lane];
            let (offset, velocity) = ((a.position - b.position).as_vec2(), (b.velocity - a.velocity).as_vec2());
            f32x4::from_array([offset.x, offset.y, velocity.x, velocity.y])
        });
        let [x, y, vx, vy] = f32x4::transpose(motions);
        let limits = |lane: usize| pairs[lane].map(|ball| ball.limits);
        let [reach, _, rest_gaps, _] = f32x4::transpose(from_fn(|lane| limits(lane)[0] + limits(lane)[1]));
        let [smaller, rest_speed, rest_gap, allowed] =
            f32x4::transpose(from_fn(|lane| limits(lane)[0].fast_min(limits(lane)[1])));
        // The gap and the closing speed are exact where the two touch, and need no root.
        let per_reach = f32x4::ONE / reach;
        let distance_squared = x * x + y * y;
        let gap = (distance_squared * per_reach - reach) * 0.5;
        let closing = ((vx * x + vy * y) * per_reach / rest_speed).fast_max(f32x4::ZERO);
        let range = reach + rest_gaps * CONTACT_MARGIN as f32;
        let [restitution, friction, are_in_heap, _] =
            f32x4::transpose(from_fn(|lane| pairs[lane][0].traits.fast_min(pairs[lane][1].traits)));
        let keep_apart = (reach * F32_ERROR - gap).simd_le(allowed * smaller);
        let layers_meet = which(&pairs, |[a, b]| a.layers.meet(b.layers)) as LaneMask;
        Self {
            offsets: from_fn(|lane| [motions[lane].as_array()[0], motions[lane].as_array()[1]]),
            frictions: friction.to_array(),
            in_range: distance_squared.simd_le(range * range).to_bitmask(),
            can_close: gap.simd_le((closing + CLOSING_MARGIN) * rest_gap).to_bitmask(),
            // Each of the two has others behind it, which take half of the rebound.
            absorbed: absorbs(closing, restitution * 0.5),
            usual: (are_in_heap.simd_gt(f32x4::ZERO) & keep_apart).to_bitmask() & layers_meet,
        }
    }
}

/// Which hits a heap takes with no bounce, since that would be too low to see. `closing` is in resting speeds.
#[inline(always)]
pub fn absorbs(closing: f32x4, restitution: f32x4) -> LaneMask {
    let is_low = (restitution * closing).simd_le(f32x4::splat(ABSORBED_REBOUND as f32));
    (is_low & closing.simd_le(f32x4::splat(HEAP_SHOCK as f32))).to_bitmask()
}
