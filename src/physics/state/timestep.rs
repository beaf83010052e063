//! How long the contact solver's steps are, and the speeds that count as slow in one.
//!
//! A step is a frame, or a half of one, or a quarter, and so on. Each island chooses the length of its own steps, and
//! so does a ball that is about to join one. So nothing far away can change it.

use crate::physics::tolerance::{FALL_PER_STEP, MOST_STEPS, REST_FALL_SPEEDS, REST_SPEED_RANGE, SLOP};

/// When a ball next needs the contact solver, in the shortest steps from the frame's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SolveTime(u16);

impl Default for SolveTime {
    fn default() -> Self {
        Self::NEVER
    }
}

impl SolveTime {
    pub const FRAME_START: Self = Self(0);
    /// The solver meets this at the start of the next frame.
    pub const FRAME_END: Self = Self(MOST_STEPS);
    pub const NEVER: Self = Self(u16::MAX);

    /// The last at or before this share of the frame.
    pub fn before(share: f64) -> Self {
        Self((share * f64::from(MOST_STEPS)) as u16)
    }

    /// The end of the shortest step from this.
    pub fn next(self) -> Self {
        self.next_multiple_of(1)
    }

    /// The first end after this of a step that is `length` shortest steps long, which is a power of two.
    #[inline]
    pub fn next_multiple_of(self, length: u16) -> Self {
        Self((self.0 | (length - 1)) + 1).min(Self::FRAME_END)
    }

    /// As a share of the frame.
    pub fn share(self) -> f64 {
        f64::from(self.0) / f64::from(MOST_STEPS)
    }

    /// Whether a run of the solver at `now` must meet it.
    #[inline]
    pub fn has_come(self, now: Self) -> bool {
        self <= if now == Self::FRAME_START { Self::FRAME_END } else { now }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timestep {
    pub seconds: f64,
    /// The speed that gravity, and the acceleration of the walls, give a ball in one step. Most thresholds of the
    /// solver are multiples of it.
    pub fall_speed: f64,
    /// The speed of a ball that goes its radius in that time.
    radius_a_step: f64,
    /// Its length in the shortest steps.
    length: u16,
}

impl Timestep {
    /// The longest step in which this acceleration moves a ball by only a small share of this radius.
    #[inline]
    pub fn new(frame_seconds: f64, pull: f64, radius: f64) -> Self {
        let mut seconds = frame_seconds;
        let mut length = MOST_STEPS;
        while pull * seconds * seconds > FALL_PER_STEP * radius && length > 1 {
            seconds /= 2.0;
            length /= 2;
        }
        Self { seconds, fall_speed: pull * seconds, radius_a_step: radius / seconds, length }
    }

    /// The first end of such a step after `now`.
    #[inline]
    pub fn end_after(&self, now: SolveTime) -> SolveTime {
        now.next_multiple_of(self.length)
    }

    /// A hit that loses energy ends in rest if it closes more slowly than this. `pressing` is the acceleration that
    /// would bring the two together again.
    #[inline]
    pub fn landing_speed(&self, pressing: f64) -> f64 {
        (REST_FALL_SPEEDS * pressing * self.seconds).clamp(0.0, self.top_landing_speed())
    }

    /// The most that [`Self::landing_speed`] can be.
    #[inline]
    pub fn top_landing_speed(&self) -> f64 {
        REST_FALL_SPEEDS * self.fall_speed
    }

    /// A ball in a heap comes to rest on anything that it meets more slowly than this, in any direction.
    #[inline]
    pub fn rest_speed(&self) -> f64 {
        let [least, most] = [REST_SPEED_RANGE.0, REST_SPEED_RANGE.1].map(|radii| self.speed_of(radii));
        let speed = if self.top_landing_speed() > least { self.top_landing_speed() } else { least };
        if speed < most { speed } else { most }
    }

    /// The closing speed that the sweep leaves to the solver, between two balls of a heap.
    #[inline]
    pub fn slop(&self) -> f64 {
        (SLOP.0 * self.rest_speed()).min(self.speed_of(SLOP.1))
    }

    /// The speed of a ball that goes this many radii in the step.
    #[inline]
    pub fn speed_of(&self, radii: f64) -> f64 {
        radii * self.radius_a_step
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/timestep.rs"]
mod tests;
