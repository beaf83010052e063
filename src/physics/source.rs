//! Where balls come from within a frame.

use super::ball::Ball;
use super::ids::BallId;
use super::settings::limits::{self, OutOfRange};
use super::tolerance::DUE_ROUNDING;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Adds balls at a steady rate, each at its true instant. It skips those that are due while a heap covers it.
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
    /// See [`World::serial`](super::World::serial).
    pub serial: u64,
    /// What it came from.
    pub parent: Parent,
}

/// What a new ball came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    /// The source at this place in [`World::sources`](super::World::sources).
    Source(usize),
    /// A ball that a [`Ruling`](super::Ruling) split.
    Ball(BallId),
}

#[derive(Clone, Default)]
pub(super) struct Sources {
    /// As they were at the frame's start.
    pub all: Vec<Source>,
    /// For each, the seconds from the frame's start until its next ball.
    waits: Vec<f64>,
    /// The sources that are due in this frame, by the bits of those waits, which sort as they do.
    due: BinaryHeap<Reverse<(u64, usize)>>,
    frame_seconds: f64,
}

impl Sources {
    pub fn any_runs(&self) -> bool {
        self.all.iter().any(|source| source.rate > 0.0)
    }

    pub fn begin_frame(&mut self, seconds: f64) {
        self.frame_seconds = seconds;
        self.waits.clear();
        self.waits.extend(self.all.iter().map(|source| source.wait.abs()));
        for number in 0..self.all.len() {
            self.queue(number);
        }
    }

    fn queue(&mut self, number: usize) {
        let wait = self.waits[number];
        if self.all[number].rate > 0.0 && wait < (1.0 - DUE_ROUNDING) * self.frame_seconds {
            self.due.push(Reverse((wait.to_bits(), number)));
        }
    }

    /// The share of the frame at which the next ball is due, if any is.
    pub fn next_due(&self) -> Option<f64> {
        self.due.peek().map(|&Reverse((wait, _))| f64::from_bits(wait) / self.frame_seconds)
    }

    /// That ball, and its source.
    pub fn take(&mut self) -> Option<(Ball, Parent)> {
        let Reverse((_, number)) = self.due.pop()?;
        self.waits[number] += self.all[number].rate.recip();
        self.queue(number);
        Some((self.all[number].ball, Parent::Source(number)))
    }

    pub fn end_frame(&mut self) {
        self.due.clear();
        for (source, wait) in self.all.iter_mut().zip(&self.waits) {
            source.wait = (wait - self.frame_seconds).max(0.0);
        }
    }
}
