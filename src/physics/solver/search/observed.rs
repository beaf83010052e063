//! A ball as the search for contacts sees it.

use super::approach::absorbs;
use crate::physics::model::Layers;
use crate::physics::state::{Balls, Flags, Interval, Material, Motion, SolveTime};
use crate::physics::tolerance::{
    CONTACT_MARGIN, HEAP_OVERLAP, OVERLAP, RESTING_OVERLAP, ROUNDING, SETTLED_AFTER, SETTLED_OVERLAP,
};
use bevy::math::DVec2;
use wide::f32x4;

/// Share of its radius that a ball may move before its neighbours are looked for again.
const LIST_MARGIN: f64 = 0.06;

/// The overlap that is left alone, in radii. The four values are for a weightless ball, a lone ball, a ball in a
/// settled heap, and a ball in any other heap. Some overlap must be allowed, because lifting a ball out of one that it
/// bounces on would give it energy.
const ALLOWED_OVERLAPS: [f32; 4] = [0.0, RESTING_OVERLAP as f32, SETTLED_OVERLAP as f32, HEAP_OVERLAP as f32];

#[derive(Clone, Copy, Default)]
pub struct BallView {
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    /// Its radius, its [resting speed](crate::physics::state::timestep::Timestep::rest_speed), the gap that it closes
    /// in a step at that speed, and one of [`ALLOWED_OVERLAPS`]. Two balls go by the lesser of theirs.
    pub(super) limits: f32x4,
    /// Its restitution, its friction, and 1 if it is an ordinary ball that is awake in a heap. Two balls go by the
    /// lesser of these too.
    pub(super) traits: f32x4,
    pub(super) layers: Layers,
    pub(super) ignores_own_kind: bool,
    /// Whether other balls lean on it.
    pub is_pressed: bool,
    pub(super) was_constrained: bool,
    /// Whether drag, braking, a wall that it lies on or a heap that it is in takes energy from it.
    pub is_damped: bool,
    pub is_asleep: bool,
    /// Whether it has asked for the solver by now.
    pub is_due: bool,
    /// Whether it is due or asleep, or will be due later. A ball in plain flight is left out of the search.
    pub takes_part: bool,
}

impl BallView {
    /// `motion` gives its position and its true velocity.
    #[inline(always)]
    pub fn new(
        balls: &Balls,
        ball: usize,
        interval: &Interval,
        now: SolveTime,
        motion: impl FnOnce() -> (DVec2, DVec2),
    ) -> Self {
        let (body, detail) = (&balls.bodies[ball], &balls.details[ball]);
        let is_asleep = body.motion == Motion::Asleep;
        if detail.due == SolveTime::NEVER && !is_asleep || body.motion == Motion::Parked {
            return Self::default();
        }
        let (position, velocity) = motion();
        let timestep = interval.timestep_of(balls, ball, body.radius);
        let rest_speed = timestep.rest_speed();
        let in_heap = usize::from(detail.pressed) * (1 + usize::from(detail.calm < SETTLED_AFTER));
        let allowed = ALLOWED_OVERLAPS[usize::from(timestep.fall_speed > 0.0) * (1 + in_heap)];
        let Material { restitution, friction } = interval.ball_material(balls, ball);
        let is_in_heap = detail.pressed & !is_asleep & !body.flags.intersects(Flags::SENSOR | Flags::LINKED);
        Self {
            position,
            velocity,
            radius: body.radius,
            limits: f32x4::from_array([
                body.radius as f32,
                rest_speed as f32,
                (rest_speed * timestep.seconds) as f32,
                allowed,
            ]),
            traits: f32x4::from_array([restitution as f32, friction as f32, is_in_heap.into(), 0.0]),
            layers: detail.layers,
            ignores_own_kind: body.ignores_own_kind(),
            is_pressed: detail.pressed,
            was_constrained: detail.constrained,
            is_damped: interval.is_damped(balls, ball),
            is_asleep,
            is_due: detail.due.has_come(now),
            takes_part: true,
        }
    }

    #[inline(always)]
    pub(super) fn rest_speed(&self) -> f64 {
        self.limits.as_array()[1].into()
    }

    /// How far from its centre it looks for contacts.
    #[inline(always)]
    pub(super) fn range(&self) -> f64 {
        self.radius + f64::from(self.limits.as_array()[2]) * CONTACT_MARGIN
    }

    /// The range plus a margin. The ball may move within that margin and keep its list of
    /// [neighbours](super::neighbours).
    #[inline(always)]
    pub(super) fn listed_range(&self) -> f64 {
        self.range() + LIST_MARGIN * self.radius
    }

    /// Whether a heap takes this hit on it with no bounce.
    pub(super) fn absorbs(&self, closing: f64, restitution: f64) -> bool {
        absorbs(f32x4::splat((closing / self.rest_speed()) as f32), f32x4::splat(restitution as f32)) != 0
    }

    /// It is negative in overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        self.position.distance(other.position) - self.radius - other.radius
    }

    /// How far it may overlap another ball, without being moved out.
    pub fn allowed_overlap(&self, other: &Self) -> f64 {
        let [smaller, _, _, share] = self.limits.fast_min(other.limits).to_array();
        (share * smaller).into()
    }

    /// The overlap that is only rounding error.
    #[inline(always)]
    pub fn rounding(&self) -> f64 {
        OVERLAP * self.radius / 2.0 + ROUNDING * self.position.abs().max_element()
    }
}
