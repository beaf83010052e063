//! Where balls come from within a frame.

use super::ball::Ball;
use super::ids::BallId;
use super::settings::limits::{self, OutOfRange};

/// Adds balls at a steady rate, each at its true instant. While another ball is in the way, it waits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// What it adds.
    pub ball: Ball,
    /// Balls a second. With 0 it adds none.
    pub rate: f64,
    /// Seconds from the next frame's start until its next ball.
    pub wait: f64,
}

impl Source {
    /// A source whose first ball comes at once.
    pub fn new(ball: Ball, rate: f64) -> Self {
        Self { ball, rate, wait: 0.0 }
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        self.ball.check()?;
        limits::require("rate", limits::RATE, &[self.rate])?;
        limits::require("wait", 0.0..=f64::INFINITY, &[self.wait])
    }
}

/// A ball that a frame added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Birth {
    /// As it began.
    pub ball: Ball,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// The id that it was given.
    pub id: BallId,
    /// What it came from.
    pub parent: Parent,
}

/// What a new ball came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    /// The source at this place in [`World::sources`](crate::physics::World::sources).
    Source(usize),
    /// A ball that a [`Ruling`](crate::physics::Ruling) split.
    Ball(BallId),
}
