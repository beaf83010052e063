//! A ball as the search for contacts sees it.

use crate::physics::ball::Layers;
use crate::physics::balls::{Balls, Motion};
use crate::physics::geometry::Bounds;
use crate::physics::step::Step;
use crate::physics::timestep::Due;
use crate::physics::tolerance::{CONTACT_MARGIN, HEAP_OVERLAP, RESTING_OVERLAP, SETTLED_AFTER, SETTLED_OVERLAP};
use bevy::math::DVec2;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Observed {
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    /// See [`Timestep::rest_speed`](crate::physics::timestep::Timestep::rest_speed).
    pub(super) rest_speed: f32,
    /// The gap that it closes in a step at that speed.
    pub(super) rest_gap: f32,
    pub(super) layers: Layers,
    /// How far it may overlap another ball without being moved out, as an index into [`ALLOWED_OVERLAPS`].
    leeway: u8,
    /// Whether other balls lean on it.
    pub(in super::super) is_pressed: bool,
    pub(super) was_held: bool,
    /// Whether drag, braking, a wall that it lies on or a heap that it is in takes energy from it.
    pub(in super::super) is_damped: bool,
    pub(in super::super) is_asleep: bool,
    /// Whether it has asked for the solver by now.
    pub(in super::super) is_due: bool,
    /// Whether it is due or asleep, or will be due later. A ball in plain flight is left out of the search.
    pub(super) takes_part: bool,
}

/// In radii: for a weightless ball, for a lone one, in a heap that has settled, and in any other heap. To lift a ball
/// out of one that it bounces on would give it energy, and a heap's contacts undo most overlap by themselves.
const ALLOWED_OVERLAPS: [f64; 4] = [0.0, RESTING_OVERLAP, SETTLED_OVERLAP, HEAP_OVERLAP];

impl Observed {
    /// `motion` gives its position and its true velocity.
    #[inline(always)]
    pub fn new(balls: &Balls, ball: usize, step: &Step, now: Due, motion: impl FnOnce() -> (DVec2, DVec2)) -> Self {
        let (body, detail) = (&balls.bodies[ball], &balls.details[ball]);
        let is_asleep = body.motion == Motion::Asleep;
        if detail.due == Due::NEVER && !is_asleep || body.motion == Motion::Parked {
            return Self::default();
        }
        let (position, velocity) = motion();
        let pull = step.pull(balls, ball);
        let timestep = step.timestep(pull, body.radius);
        let rest_speed = timestep.rest_speed();
        let in_heap = u8::from(detail.pressed) * (1 + u8::from(detail.calm < SETTLED_AFTER));
        Self {
            position,
            velocity,
            radius: body.radius,
            rest_speed: rest_speed as f32,
            rest_gap: (rest_speed * timestep.seconds) as f32,
            layers: detail.layers,
            leeway: u8::from(pull > 0.0) * (1 + in_heap),
            is_pressed: detail.pressed,
            was_held: detail.held,
            is_damped: step.is_damped(balls, ball),
            is_asleep,
            is_due: detail.due.has_come(now),
            takes_part: true,
        }
    }

    /// How far from its centre it looks for contacts.
    #[inline(always)]
    pub(super) fn range(&self) -> f64 {
        self.radius + f64::from(self.rest_gap) * CONTACT_MARGIN
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(self.position, self.range())
    }

    /// How far it may overlap a ball that is no smaller, without being moved out.
    #[inline(always)]
    pub(in super::super) fn allowed_overlap(&self, other: &Self) -> f64 {
        ALLOWED_OVERLAPS[usize::from(self.leeway.min(other.leeway)) % ALLOWED_OVERLAPS.len()] * self.radius
    }
}
