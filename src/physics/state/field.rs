//! What acts on one ball in one place, and the stretch of flight that follows from it.
//!
//! Braking acts against the velocity, so it has no closed form under gravity. But while a ball keeps
//! its heading, braking is one more steady pull. A flight is therefore cut into [`ForceSpan`]s.

use super::ballistic::Forces;
use crate::physics::geometry::cross;
use crate::physics::tolerance::{BRAKED_TURN, LEAST_SPAN};
use bevy::math::{DVec2, FloatExt};

/// For each unit of the ball's mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Field {
    /// Gravity, with the ball's own force, and drag.
    pub forces: Forces,
    pub braking: f64,
}

/// A stretch of flight under steady forces.
#[derive(Clone, Copy, Debug, Default)]
pub struct ForceSpan {
    pub forces: Forces,
    /// Seconds into the interval at which it ends, which may be infinite.
    pub end: f64,
    /// Whether the ball then stands still.
    pub stops: bool,
}

impl Field {
    /// Whether it sets a still ball moving.
    pub fn moves_a_still_ball(&self) -> bool {
        self.forces.gravity.length() > self.braking
    }

    /// What acts on a ball that spends this share of its time in the other.
    pub fn blended(self, other: Self, share: f64) -> Self {
        let gravity = self.forces.gravity.lerp(other.forces.gravity, share);
        let drag = self.forces.drag.lerp(other.forces.drag, share);
        Self { forces: Forces { gravity, drag }, braking: self.braking.lerp(other.braking, share) }
    }

    /// The forces on a ball that heads this way, braking included.
    pub fn forces_heading(&self, heading: DVec2) -> Forces {
        if self.braking == 0.0 {
            return self.forces;
        }
        Forces { gravity: self.forces.gravity - heading * self.braking, ..self.forces }
    }

    /// The forces on a ball that a moving wall carries, braking included, and the seconds for which they hold. In that
    /// time, braking never reverses the ball's motion along the wall.
    pub fn on_moving_wall(&self, velocity: DVec2, normal: DVec2, period: f64) -> (Forces, f64) {
        let turning_time = BRAKED_TURN * velocity.length() / (self.braking + self.forces.gravity.length());
        let seconds = turning_time.max(LEAST_SPAN * period);
        let along = velocity.reject_from_normalized(normal);
        let against = velocity.normalize_or_zero() * self.braking;
        let against_along = against.reject_from_normalized(normal).clamp_length_max(along.length() / seconds);
        let gravity = self.forces.gravity - against.project_onto_normalized(normal) - against_along;
        (Forces { gravity, ..self.forces }, seconds)
    }

    /// The span of flight of a ball that sets off at `start`, with `left` seconds remaining of an interval that is
    /// `period` long.
    #[inline(always)]
    pub fn span(&self, velocity: DVec2, start: f64, left: f64, period: f64) -> ForceSpan {
        let Self { forces: Forces { gravity, drag }, braking } = *self;
        let endless = |forces| ForceSpan { forces, end: f64::INFINITY, stops: false };
        let lasting = |gravity, seconds: f64, stops| ForceSpan {
            forces: Forces { gravity, drag },
            end: (start + seconds).max(start.next_up()),
            stops,
        };
        if braking == 0.0 {
            return endless(self.forces);
        }
        let Some(heading) = velocity.try_normalize() else {
            let pull = gravity - gravity.clamp_length_max(braking);
            return endless(if pull == DVec2::ZERO { Forces::NONE } else { Forces { gravity: pull, drag } });
        };
        let speed = velocity.length();
        if gravity == DVec2::ZERO {
            // Nothing turns the ball, as on a level table.
            let halting_time = self.time_to_halt(speed, braking);
            return lasting(gravity - heading * braking, halting_time.min(left), halting_time <= left);
        }
        let along = gravity.dot(heading);
        let across = cross(heading, gravity).abs();
        let turning_time = BRAKED_TURN * speed / across;
        let longest = turning_time.max(LEAST_SPAN * period).min(left);

        // With this slowing the ball goes straight to a stop, and braking has its full strength.
        let stops = !self.moves_a_still_ball();
        let slowing = (braking * braking - across * across).max(0.0).sqrt() - along;
        let halting_time = if slowing > 0.0 { self.time_to_halt(speed, slowing) } else { f64::INFINITY };
        if halting_time <= if stops { longest } else { turning_time.min(left) } {
            return lasting(-heading * slowing, halting_time, stops);
        }

        // Braking acts against the velocity that the ball has halfway, and never turns it back.
        let halfway = velocity + gravity * (longest / 2.0);
        let keeps_heading = across == 0.0 || longest <= 0.0;
        let against =
            if keeps_heading { heading * braking } else { (halfway * (2.0 / longest)).clamp_length_max(braking) };
        lasting(gravity - against, longest, false)
    }

    #[inline(always)]
    fn time_to_halt(&self, speed: f64, slowing: f64) -> f64 {
        let drag = self.forces.drag;
        if drag == 0.0 { speed / slowing } else { libm::log1p(drag * speed / slowing) / drag }
    }
}

/// A signed speed after it has been braked by `loss`, which stops at zero.
pub fn braked(speed: f64, loss: f64) -> f64 {
    speed - speed.clamp(-loss, loss)
}
