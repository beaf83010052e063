//! One step of a frame: its length, what acts in it, and the speeds that count as slow.

use super::ballistic::Forces;
use super::balls::Balls;
use super::field::Field;
use super::settings::Settings;
use super::tolerance::{
    CONTACTS_A_SLACK, CROWD_FALL_PER_STEP, ELASTIC_REST_KICKS, FALL_PER_STEP, HEAP_SLACK, MOST_SLACK, MOST_STEPS,
    REST_KICKS, REST_SPEED_RANGE, STEP_MISFIT,
};
use super::wall::Wall;
use bevy::math::DVec2;
use wide::f32x4;

/// How zones, braking and the balls' own values make a step differ from the world's settings.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// Whether the forces may differ from ball to ball, or from moment to moment.
    pub is_varied: bool,
    /// Whether any of those things takes energy.
    pub lossy: bool,
    /// The most that any ball's acceleration, before drag and braking, differs from gravity.
    pub extra_pull: f64,
}

/// How two things that touch act on each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    pub restitution: f64,
    pub friction: f64,
}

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
    /// Whether a free ball's path may be curved.
    pub forced: bool,
    /// Whether each ball has forces of its own, in place of those above.
    pub is_varied: bool,
    /// Whether nothing acts on a free ball but the world's gravity.
    pub only_falls: bool,
    /// Whether anything takes energy, so that slow hits end in rest.
    pub lossy: bool,
    /// The speed that gravity and the walls' own acceleration press into a heap in one period.
    pub kick: f64,
    /// The part of that which is not the world's gravity, and so may come from any side.
    wall_kick: f64,
    /// The share of the frame that went before.
    pub frame_start: f64,
}

impl Step {
    /// `wall_pull` is the greatest acceleration that a wall gives a heap.
    pub fn new(settings: Settings, survey: Survey, wall_pull: f64, frame_start: f64, period: f64) -> Self {
        let wall_pull = wall_pull + survey.extra_pull;
        let forces = Forces { gravity: settings.gravity, drag: settings.drag };
        Self {
            seconds: period,
            later: 0.0,
            period,
            rate: period.recip(),
            settings,
            forces,
            forced: forces != Forces::NONE || survey.is_varied,
            is_varied: survey.is_varied,
            only_falls: !survey.is_varied && settings.drag == 0.0,
            lossy: survey.lossy || settings.restitution < 1.0 || settings.friction > 0.0 || settings.drag > 0.0,
            kick: (settings.gravity.length() + wall_pull) * period,
            wall_kick: wall_pull * period,
            frame_start,
        }
    }

    /// What acts on a ball where it was last looked at.
    #[inline(always)]
    pub fn field(&self, balls: &Balls, ball: usize) -> Field {
        if self.is_varied { balls.fields[ball] } else { Field { forces: self.forces, braking: 0.0 } }
    }

    /// Of a ball against a wall.
    #[inline]
    pub fn wall_material(&self, balls: &Balls, ball: usize, wall: &Wall) -> Material {
        let own = self.ball_material(balls, ball);
        Material {
            restitution: wall.restitution.unwrap_or(own.restitution),
            friction: wall.friction.unwrap_or(own.friction),
        }
    }

    /// Of two balls.
    #[inline(always)]
    pub fn pair_material(&self, balls: &Balls, a: usize, b: usize) -> Material {
        if balls.own.is_empty() {
            return Material { restitution: self.settings.restitution, friction: self.settings.friction };
        }
        let [first, second] = [a, b].map(|ball| self.ball_material(balls, ball));
        Material {
            restitution: first.restitution.min(second.restitution),
            friction: first.friction.min(second.friction),
        }
    }

    #[inline]
    fn ball_material(&self, balls: &Balls, ball: usize) -> Material {
        let own = balls.own(ball);
        Material {
            restitution: own.restitution.unwrap_or(self.settings.restitution),
            friction: own.friction.unwrap_or(self.settings.friction),
        }
    }

    /// Steps a second that keep balls of this radius from sinking into a heap under this acceleration.
    pub fn rate_for(pull: f64, radius: f64, balls: &Balls) -> f64 {
        let most_fall = if balls.is_easy_crowd() { CROWD_FALL_PER_STEP } else { FALL_PER_STEP };
        (pull / (most_fall * radius)).sqrt()
    }

    /// Whether such a heap needs much shorter steps, and can have them.
    pub fn is_too_long_for(&self, pull: f64, radius: f64, balls: &Balls) -> bool {
        let wanted = Self::rate_for(pull, radius, balls).min(MOST_STEPS * self.settings.frame_rate);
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
        self.in_rest_range(REST_KICKS * self.kick, radius)
    }

    /// The gap that two balls in a heap can close within the step, unswept.
    #[inline]
    pub fn heap_margin(&self, radius: f64) -> f64 {
        self.in_rest_range(HEAP_SLACK.1 * REST_KICKS * self.kick, radius) * self.seconds
    }

    /// For balls of these radii, the gap that each can close on a wall at its resting speed, and its half of
    /// [`Self::heap_margin`] if that is more.
    #[inline(always)]
    pub fn search_margins(&self, radii: f32x4) -> f32x4 {
        let (least, most) = REST_SPEED_RANGE;
        let wanted = (HEAP_SLACK.1 / 2.0).max(1.0) * REST_KICKS * self.kick * self.period;
        f32x4::splat(wanted as f32).fast_max(radii * least as f32).fast_min(radii * most as f32)
    }

    #[inline]
    fn in_rest_range(&self, wanted: f64, radius: f64) -> f64 {
        let (least, most) = REST_SPEED_RANGE;
        let least = least * self.rate * radius;
        let most = most * self.rate * radius;
        let speed = if wanted > least { wanted } else { least };
        if speed < most { speed } else { most }
    }

    /// The closing speed that the sweep ignores between two pressed balls, among this many contacts.
    #[inline]
    pub fn heap_slack(&self, radius: f64, contacts: usize) -> f64 {
        let factor = (contacts as f64 / CONTACTS_A_SLACK).clamp(HEAP_SLACK.0, HEAP_SLACK.1);
        (factor * self.rest_speed(radius)).min(MOST_SLACK * self.rate * radius)
    }
}
