//! Gravity and drag over one step.
//!
//! A ball flies straight at its true mean velocity and then takes the rest of the change, so the
//! ends of steps lie exactly on the true curve.

use super::ball::{Balls, Motion};
use super::settings::Settings;
use super::tolerance::{CONTACTS_A_SLACK, ELASTIC_REST_KICKS, HEAP_SLACK, REST_KICKS, REST_SPEED_RANGE};
use bevy::math::DVec2;

/// Below this `drag × seconds` the closed forms cancel, and two terms of their series are exact.
const WEAK_DRAG: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub seconds: f64,
    /// Steps a second.
    pub rate: f64,
    pub settings: Settings,
    /// Whether anything takes energy, so that slow hits end in rest.
    pub lossy: bool,
    /// The speed that gravity adds in the step.
    pub fall: f64,
    /// What drag leaves of a speed at the step's end, and on average.
    pub decay: f64,
    mean_decay: f64,
    late_decay: f64,
    early_kick: DVec2,
    pub late_kick: DVec2,
    /// The share of the frame that went before this step.
    pub frame_start: f64,
}

impl Step {
    pub fn new(settings: Settings, lossy_walls: bool, frame_start: f64, seconds: f64) -> Self {
        let x = settings.drag * seconds;
        let (decay, mean_decay, early) = if x == 0.0 {
            (1.0, 1.0, 0.5)
        } else {
            let mean = -libm::expm1(-x) / x;
            (libm::exp(-x), mean, if x < WEAK_DRAG { 0.5 - x / 6.0 } else { (1.0 - mean) / x })
        };
        let kick = settings.gravity * seconds;
        Self {
            seconds,
            rate: seconds.recip(),
            late_decay: decay / mean_decay,
            settings,
            lossy: lossy_walls || settings.restitution < 1.0 || settings.friction > 0.0 || settings.drag > 0.0,
            fall: kick.length(),
            decay,
            mean_decay,
            early_kick: kick * early,
            late_kick: kick * (mean_decay - early * decay / mean_decay),
            frame_start,
        }
    }

    /// A time in the step, as a share of the frame.
    #[inline]
    pub fn frame_share(&self, time: f64) -> f64 {
        (self.frame_start + time * self.settings.frame_rate).min(1.0)
    }

    /// From a free ball's velocity at the start to its mean over the step.
    #[inline]
    pub fn mean_velocity(&self, start: DVec2) -> DVec2 {
        start * self.mean_decay + self.early_kick
    }

    /// From that mean to its velocity at the end.
    #[inline]
    pub fn end_velocity(&self, mean: DVec2) -> DVec2 {
        mean * self.late_decay + self.late_kick
    }

    /// What a ball's true velocity at `time` has over its mean. Bouncing the true one keeps energy.
    #[inline]
    pub fn lag(&self, balls: &Balls, index: usize, time: f64) -> DVec2 {
        let late_kick = match balls.bodies[index].motion {
            Motion::Free => self.late_kick,
            Motion::Held => balls.details[index].late_kick,
            Motion::Parked | Motion::Asleep => DVec2::ZERO,
        };
        if late_kick == DVec2::ZERO { late_kick } else { late_kick * (2.0 * time / self.seconds - 1.0) }
    }

    /// The closing speed along `normal` below which a lone ball rests instead of bouncing.
    #[inline]
    pub fn landing_speed(&self, normal: DVec2) -> f64 {
        let pressing = (-self.settings.gravity.dot(normal) * self.seconds).max(0.0);
        ELASTIC_REST_KICKS * self.fall + if self.lossy { REST_KICKS * pressing } else { 0.0 }
    }

    /// The same for a ball in a heap, in any direction.
    #[inline]
    pub fn rest_speed(&self, radius: f64) -> f64 {
        let (least, most) = REST_SPEED_RANGE;
        let (wanted, least, most) = (REST_KICKS * self.fall, least * self.rate * radius, most * self.rate * radius);
        let speed = if wanted > least { wanted } else { least };
        if speed < most { speed } else { most }
    }

    /// The closing speed that the sweep ignores between two pressed balls, among this many contacts.
    #[inline]
    pub fn heap_slack(&self, radius: f64, contacts: usize) -> f64 {
        let factor = (contacts as f64 / CONTACTS_A_SLACK).clamp(HEAP_SLACK.0, HEAP_SLACK.1);
        (factor * self.rest_speed(radius)).min(REST_SPEED_RANGE.1 * self.rate * radius)
    }
}
