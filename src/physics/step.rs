//! One step of a frame: its length, and the speeds that count as slow in it.

use super::ballistic::Forces;
use super::settings::Settings;
use super::tolerance::{
    CONTACTS_A_SLACK, ELASTIC_REST_KICKS, FALL_PER_STEP, HEAP_SLACK, MOST_STEPS, REST_KICKS, REST_SPEED_RANGE,
    STEP_MISFIT,
};
use bevy::math::DVec2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The time to sweep: the whole period, unless a wall turns back within it.
    pub seconds: f64,
    /// What is left of the period after that.
    pub later: f64,
    /// The seconds for which resting contacts are solved at a time, and how many such make a second.
    pub period: f64,
    pub rate: f64,
    pub settings: Settings,
    pub forces: Forces,
    /// Whether there is gravity or drag.
    pub forced: bool,
    /// Whether anything takes energy, so that slow hits end in rest.
    pub lossy: bool,
    /// The speed that gravity and the walls' own acceleration press into a heap in one period.
    pub kick: f64,
    /// The walls' part of that.
    wall_kick: f64,
    /// The share of the frame that went before.
    pub frame_start: f64,
}

impl Step {
    /// `wall_pull` is the greatest acceleration that a wall gives a heap.
    pub fn new(settings: Settings, lossy_walls: bool, wall_pull: f64, frame_start: f64, period: f64) -> Self {
        let forces = Forces { gravity: settings.gravity, drag: settings.drag };
        Self {
            seconds: period,
            later: 0.0,
            period,
            rate: period.recip(),
            settings,
            forces,
            forced: forces != Forces::NONE,
            lossy: lossy_walls || settings.restitution < 1.0 || settings.friction > 0.0 || settings.drag > 0.0,
            kick: (settings.gravity.length() + wall_pull) * period,
            wall_kick: wall_pull * period,
            frame_start,
        }
    }

    /// Steps a second that keep balls of this radius from sinking into a heap under this acceleration.
    pub fn rate_for(pull: f64, radius: f64) -> f64 {
        (pull / (FALL_PER_STEP * radius)).sqrt()
    }

    /// Whether such a heap needs much shorter steps, and can have them.
    pub fn is_too_long_for(&self, pull: f64, radius: f64) -> bool {
        let wanted = Self::rate_for(pull, radius).min(MOST_STEPS * self.settings.frame_rate);
        wanted > STEP_MISFIT * self.rate
    }

    /// The part of a whole step that lies between these times.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self { seconds: to - from, later: self.period - to, frame_start: self.frame_share(from), ..*self }
    }

    /// A time in the step, as a share of the frame.
    #[inline]
    pub fn frame_share(&self, time: f64) -> f64 {
        (self.frame_start + time * self.settings.frame_rate).min(1.0)
    }

    /// What is left of the period at `time`.
    #[inline]
    pub fn left(&self, time: f64) -> f64 {
        self.seconds - time + self.later
    }

    /// The closing speed below which a hit ends in rest, where this acceleration would bring the two
    /// together again. Only where something dissipates energy is there such a speed.
    #[inline]
    pub fn landing_speed(&self, pressing: f64) -> f64 {
        (REST_KICKS * pressing * self.period).clamp(0.0, self.top_landing_speed())
    }

    /// The most that [`Self::landing_speed`] can be.
    pub fn top_landing_speed(&self) -> f64 {
        if self.lossy { REST_KICKS * self.kick } else { 0.0 }
    }

    /// The closing speed along `normal` below which a ball joins a heap.
    #[inline]
    pub fn joining_speed(&self, normal: DVec2) -> f64 {
        let pressing = self.settings.gravity.dot(normal).abs() * self.period + self.wall_kick;
        ELASTIC_REST_KICKS * self.kick + if self.lossy { REST_KICKS * pressing } else { 0.0 }
    }

    /// The same for a ball that is in a heap, in any direction.
    #[inline]
    pub fn rest_speed(&self, radius: f64) -> f64 {
        let (least, most) = REST_SPEED_RANGE;
        let wanted = REST_KICKS * self.kick;
        let least = least * self.rate * radius;
        let most = most * self.rate * radius;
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
