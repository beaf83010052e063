//! The stretch of a frame that one sweep covers: its length, and what acts on each ball in it.

use super::ballistic::Forces;
use super::balls::{Balls, Body};
use super::field::Field;
use super::timestep::Timestep;
use crate::physics::model::{Method, Settings, Wall};

/// How two things that touch act on each other.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    /// Whether it takes energy, so that a slow hit ends in rest.
    #[inline]
    pub fn is_lossy(&self) -> bool {
        self.restitution < 1.0 || self.friction > 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Interval {
    /// The interval's length. That is the whole period, unless a wall reverses or stalls within it.
    pub seconds: f64,
    /// What is left of the period after that.
    pub later: f64,
    /// The frame's length in seconds, or one substep's length under the naive test.
    pub period: f64,
    pub settings: Settings,
    pub forces: Forces,
    /// Whether some ball may feel other forces than those.
    pub is_varied: bool,
    /// Whether nothing acts on any free ball but the world's gravity.
    pub only_falls: bool,
    /// The strength of the world's gravity.
    gravity: f64,
    /// The share of the frame that went before.
    pub frame_start: f64,
}

impl Interval {
    pub fn new(settings: Settings, is_varied: bool, frame_start: f64, period: f64) -> Self {
        let forces = Forces { gravity: settings.gravity, drag: settings.drag };
        Self {
            seconds: period,
            later: 0.0,
            period,
            settings,
            forces,
            is_varied,
            only_falls: !is_varied && settings.drag == 0.0,
            gravity: settings.gravity.length(),
            frame_start,
        }
    }

    /// Whether every broad phase and filter is bypassed.
    #[inline(always)]
    pub fn is_exhaustive(&self) -> bool {
        self.settings.method == Method::BruteForce
    }

    /// What acts on a ball where it was last looked at.
    #[inline(always)]
    pub fn field(&self, balls: &Balls, ball: usize) -> Field {
        if self.is_varied { balls.fields[ball] } else { Field { forces: self.forces, braking: 0.0 } }
    }

    /// Whether any force acts on a ball there.
    #[inline(always)]
    pub fn is_forced(&self, balls: &Balls, ball: usize) -> bool {
        self.field(balls, ball) != Field::default()
    }

    /// Whether nothing acts on this ball in flight but the world's gravity.
    #[inline(always)]
    pub fn just_falls(&self, body: &Body) -> bool {
        self.only_falls || self.forces.drag == 0.0 && !body.is_varied()
    }

    /// The strength of gravity on a ball there, with its own force.
    #[inline(always)]
    pub fn gravity(&self, balls: &Balls, ball: usize) -> f64 {
        if self.is_varied { balls.fields[ball].forces.gravity.length() } else { self.gravity }
    }

    /// The most acceleration that presses a ball against what it leans on.
    #[inline(always)]
    pub fn pull(&self, balls: &Balls, ball: usize) -> f64 {
        self.gravity(balls, ball) + f64::from(balls.details[ball].added_pull)
    }

    /// Whether drag, braking or a heap that it is in takes energy from a ball.
    #[inline(always)]
    pub fn is_damped(&self, balls: &Balls, ball: usize) -> bool {
        let Field { forces, braking } = self.field(balls, ball);
        balls.details[ball].pressed | (forces.drag > 0.0) | (braking > 0.0)
    }

    /// The solver's step for a ball of this radius under this acceleration.
    #[inline(always)]
    pub fn timestep(&self, pull: f64, radius: f64) -> Timestep {
        Timestep::new(self.period, pull, radius)
    }

    /// The solver's step for one ball, as if it had this radius.
    #[inline(always)]
    pub fn timestep_of(&self, balls: &Balls, ball: usize, size: f64) -> Timestep {
        self.timestep(self.pull(balls, ball), size)
    }

    /// The restitution and friction between a ball and a wall.
    #[inline]
    pub fn wall_material(&self, balls: &Balls, ball: usize, wall: &Wall) -> Material {
        let own = self.ball_material(balls, ball);
        Material {
            restitution: wall.restitution.unwrap_or(own.restitution),
            friction: wall.friction.unwrap_or(own.friction),
        }
    }

    /// The restitution and friction between two balls.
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

    #[inline(always)]
    pub fn ball_material(&self, balls: &Balls, ball: usize) -> Material {
        let own = balls.own(ball);
        Material {
            restitution: own.restitution.unwrap_or(self.settings.restitution),
            friction: own.friction.unwrap_or(self.settings.friction),
        }
    }

    /// The part of a whole period that lies between these times.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self { seconds: to - from, later: self.period - to, frame_start: self.frame_share(from), ..*self }
    }

    /// A time in the interval, as a share of the frame.
    #[inline]
    pub fn frame_share(&self, time: f64) -> f64 {
        (self.frame_start + time * self.settings.frame_rate).min(1.0)
    }

    /// The time in the interval at this share of the frame.
    #[inline]
    pub fn time_of(&self, share: f64) -> f64 {
        (share - self.frame_start) / self.settings.frame_rate
    }

    /// The seconds from the frame's start to a time in the interval, even where the naive test has cut the frame up.
    pub fn since_frame_start(&self, time: f64) -> f64 {
        self.frame_start / self.settings.frame_rate + time
    }

    /// A time in the interval, in seconds from the frame's start.
    #[inline]
    pub fn frame_time(&self, time: f64) -> f64 {
        self.frame_start * self.period + time
    }
}
