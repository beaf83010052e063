//! When each source's next ball is due.

use crate::physics::model::{Ball, Parent, Source};
use crate::physics::tolerance::{DUE_ROUNDING, OVERLAP};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Share of a frame. A source that has no room looks again no sooner.
const LEAST_WAIT: f64 = 1.0 / 16.0;

#[derive(Clone, Default)]
pub struct Sources {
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

    /// The ball that is due next.
    pub fn next_ball(&self) -> Option<Ball> {
        self.due.peek().map(|&Reverse((_, number))| self.all[number].ball)
    }

    /// Counts the next ball as added, and returns its source.
    pub fn take(&mut self) -> Option<Parent> {
        let Reverse((_, number)) = self.due.pop()?;
        self.waits[number] += self.all[number].rate.recip();
        self.queue(number);
        Some(Parent::Source(number))
    }

    /// Makes the next ball wait about this long for room.
    pub fn postpone(&mut self, seconds: f64) {
        let Some(Reverse((_, number))) = self.due.pop() else { return };
        self.waits[number] += seconds.max(LEAST_WAIT * self.frame_seconds).min(self.frame_seconds);
        self.queue(number);
    }

    pub fn end_frame(&mut self) {
        self.due.clear();
        for (source, wait) in self.all.iter_mut().zip(&self.waits) {
            source.wait = (wait - self.frame_seconds).max(0.0);
        }
    }
}

/// The seconds in which `other`, going straight, would make room for a new ball, if it is in the way.
pub fn time_to_make_room(new: &Ball, other: &Ball) -> Option<f64> {
    let (offset, reach) = (other.position - new.position, new.radius + other.radius);
    let meet = new.radius > 0.0 && other.radius > 0.0 && new.layers.meet(other.layers);
    if !meet || new.sensor || other.sensor || offset.length() >= (1.0 - OVERLAP) * reach {
        return None;
    }
    let Some(heading) = other.velocity.try_normalize() else { return Some(f64::INFINITY) };
    let way_out = (reach * reach - offset.perp_dot(heading).powi(2)).sqrt() - offset.dot(heading);
    Some(way_out / other.velocity.length())
}
