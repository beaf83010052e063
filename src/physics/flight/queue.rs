//! A step's predicted events, in time order.
//!
//! Events wait unsorted in buckets of time. Only the current bucket is a heap, so the usual event
//! costs a constant and a burst at one instant costs a logarithm.

use prefetch_index::prefetch_index;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// Listed in the order in which ties are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The end of the stretch of path that a ball has looked along.
    LegEnd,
    /// Time to see whether a ball is clear of a wall that it passes through.
    Passage,
    Wall,
    Pair,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub time: f64,
    pub kind: Kind,
    pub ball: u32,
    /// The other ball, or the number of the planned wall touch.
    pub other: u32,
    /// The balls' stamps when this was predicted.
    pub stamps: [u32; 2],
}

impl Event {
    /// Its two balls, or its one ball twice.
    #[inline(always)]
    pub fn balls(&self) -> [usize; 2] {
        [self.ball as usize, if self.kind == Kind::Pair { self.other } else { self.ball } as usize]
    }
}

impl Ord for Event {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Times are never negative, so their bits sort as they do.
        let key = |event: &Self| (event.time.to_bits(), event.kind, event.ball, event.other);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Event {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Event {}

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Queue {
    current: BinaryHeap<Reverse<Event>>,
    /// Each waiting event, and the next in its bucket.
    waiting: Vec<(Event, u32)>,
    heads: Vec<u32>,
    /// Buckets before this one have been opened.
    opened: usize,
    buckets_a_second: f64,
}

impl Queue {
    pub fn reset(&mut self, balls: usize, seconds: f64) {
        let buckets = balls / 8 + 1;
        self.current.clear();
        self.waiting.clear();
        self.heads.clear();
        self.heads.resize(buckets, NONE);
        (self.opened, self.buckets_a_second) = (0, buckets as f64 / seconds);
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        let bucket = ((event.time * self.buckets_a_second) as u32 as usize).min(self.heads.len() - 1);
        if bucket < self.opened {
            self.current.push(Reverse(event));
        } else {
            let next = std::mem::replace(&mut self.heads[bucket], self.waiting.len() as u32);
            self.waiting.push((event, next));
        }
    }

    /// The events in the bucket this far ahead of the one that is about to be opened. It starts to
    /// fetch those twice as far ahead.
    #[inline(always)]
    pub fn ahead(&self, buckets: usize) -> impl Iterator<Item = &Event> {
        if let Some(&head) = self.heads.get(self.opened + 2 * buckets).filter(|&&head| head != NONE) {
            prefetch_index(&self.waiting, head as usize);
        }
        let first = self.heads.get(self.opened + buckets).and_then(|&head| self.waiting.get(head as usize));
        std::iter::successors(first, |(_, next)| self.waiting.get(*next as usize)).map(|(event, _)| event)
    }

    /// The earliest event for which `valid` holds. It calls `opening` before it opens each bucket.
    #[inline]
    pub fn pop(&mut self, valid: impl Fn(&Event) -> bool, opening: impl Fn(&Self)) -> Option<Event> {
        loop {
            while let Some(Reverse(event)) = self.current.pop() {
                if valid(&event) {
                    return Some(event);
                }
            }
            opening(self);
            let mut link = *self.heads.get(self.opened)?;
            self.opened += 1;
            while let Some(&(event, next)) = self.waiting.get(link as usize) {
                if valid(&event) {
                    self.current.push(Reverse(event));
                }
                link = next;
            }
        }
    }
}
