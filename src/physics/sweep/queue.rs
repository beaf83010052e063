//! An interval's predicted events, in time order.
//!
//! Events wait unsorted in buckets of time. A bucket is sorted just before it is due, without the
//! events that have become void, so the next few are known early enough to fetch their balls. Only
//! an event that falls among those already sorted goes in a binary heap.
//!
//! An interval may have any number of events, so it is taken in rounds. Each starts with only the events
//! that still hold, and its buckets cover about as much simulated time as the last round did.

use super::event::Event;
use crate::physics::state::Body;
use prefetch_index::prefetch_index;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Enough to spread the cost of opening a bucket, and few enough to sort quickly.
const EVENTS_A_BUCKET: usize = 48;
/// Events in a page. Buckets share one store of pages, so a burst leaves none of them swollen.
const PAGE: usize = 16;
/// Events whose handling takes about as long as a fetch from memory.
const AHEAD: usize = 4;
/// Events in a round: at least this many, and this many for each ball or surviving event.
const LEAST_ROUND: usize = 1 << 14;
const ROUND_FOR_EACH: usize = 4;
/// Times as long as a round is expected to take that its buckets cover.
const ROUND_SPARE: f64 = 1.25;
/// The bits of a sort key that give an event's place in its bucket. The others are those of its time.
const PLACE: u64 = u32::MAX as u64;

#[derive(Clone, Default)]
pub struct Queue {
    /// Pages of events. Each bucket owns a chain of them.
    waiting: Vec<Event>,
    /// For each bucket, where the events in its last page end; 0 if it has none.
    ends: Vec<u32>,
    /// For each page in use, the same for the page before it in its chain.
    earlier: Vec<u32>,
    /// Buckets before this one have been sorted into `ready`.
    opened: usize,
    ready: Vec<Event>,
    /// How many of `ready` have been taken.
    taken: usize,
    late: BinaryHeap<Reverse<Event>>,
    buckets_a_second: f64,
    /// When the round began.
    origin: f64,
    /// Events in this round, and how many it may have.
    pushed: usize,
    round: usize,
    /// Events in the interval's earlier rounds. They size the next interval's buckets, which changes no result.
    pushed_before: usize,
    /// The events of the bucket that is being opened, or the events that are passed on to the next round.
    unsorted: Vec<Event>,
    keys: Vec<u64>,
}

impl Queue {
    pub fn reset(&mut self, seconds: f64, balls: usize) {
        let expected = std::mem::take(&mut self.pushed_before) + self.pushed;
        self.round = LEAST_ROUND + ROUND_FOR_EACH * balls;
        let share = (ROUND_SPARE * self.round as f64 / expected as f64).min(1.0);
        self.begin_round(0.0, expected.min(self.round), share * seconds);
    }

    /// Empties the queue, with buckets for this many events in this many seconds from `now`.
    fn begin_round(&mut self, now: f64, events: usize, seconds: f64) {
        let buckets = events / EVENTS_A_BUCKET + 1;
        self.ends.clear();
        self.ends.resize(buckets, 0);
        self.earlier.clear();
        self.ready.clear();
        self.late.clear();
        self.opened = 0;
        self.taken = 0;
        self.pushed = 0;
        self.origin = now;
        self.buckets_a_second = buckets as f64 / seconds;
    }

    #[inline(always)]
    pub fn push(&mut self, event: Event) {
        self.pushed += 1;
        let bucket = (((event.time() - self.origin) * self.buckets_a_second) as u32 as usize).min(self.ends.len() - 1);
        if bucket < self.opened {
            return self.late.push(Reverse(event));
        }
        let end = self.ends[bucket];
        let at = if (end as usize).is_multiple_of(PAGE) { self.add_page(end) } else { end as usize };
        self.waiting[at] = event;
        self.ends[bucket] = at as u32 + 1;
    }

    /// Returns where the new page starts.
    #[inline(never)]
    fn add_page(&mut self, earlier: u32) -> usize {
        let start = self.earlier.len() * PAGE;
        self.earlier.push(earlier);
        self.waiting.resize(self.waiting.len().max(start + PAGE), Event::default());
        start
    }

    /// An event that is likely to be taken soon, and whose balls are worth fetching now.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<&Event> {
        self.ready.get(self.taken + AHEAD - 1)
    }

    /// The earliest event that still holds.
    #[inline(always)]
    pub fn pop(&mut self, bodies: &[Body]) -> Option<Event> {
        loop {
            while self.taken + AHEAD >= self.ready.len() && self.opened < self.ends.len() {
                self.open(bodies);
            }
            let event = match self.ready.get(self.taken) {
                Some(event) if self.late.peek().is_none_or(|Reverse(late)| event < late) => {
                    self.taken += 1;
                    *event
                }
                _ => self.late.pop()?.0,
            };
            if event.holds(bodies) {
                if self.pushed > self.round {
                    self.next_round(event.time(), bodies);
                }
                return Some(event);
            }
        }
    }

    #[cold]
    fn next_round(&mut self, now: f64, bodies: &[Body]) {
        let mut survivors = std::mem::take(&mut self.unsorted);
        let unopened = self.ends[self.opened..].iter().flat_map(|&end| pages(&self.earlier, end));
        let waiting = unopened.flat_map(|page| &self.waiting[page]);
        let late = self.late.iter().map(|Reverse(event)| event);
        survivors.extend(waiting.chain(&self.ready[self.taken..]).chain(late).filter(|event| event.holds(bodies)));
        self.pushed_before += self.pushed;
        self.round = self.round.max(ROUND_FOR_EACH * survivors.len());
        self.begin_round(now, self.round, ROUND_SPARE * (now - self.origin));
        for event in survivors.drain(..) {
            self.push(event);
        }
        self.unsorted = survivors;
    }

    #[inline(never)]
    fn open(&mut self, bodies: &[Body]) {
        self.ready.drain(..std::mem::take(&mut self.taken));
        let events = &mut self.unsorted;
        for page in pages(&self.earlier, self.ends[self.opened]) {
            events.extend_from_slice(&self.waiting[page]);
        }
        self.opened += 1;
        for page in pages(&self.earlier, self.ends.get(self.opened).copied().unwrap_or(0)) {
            for at in page.step_by(64 / size_of::<Event>()) {
                prefetch_index(&self.waiting, at);
            }
        }
        for ball in events.iter().flat_map(Event::balls) {
            prefetch_index(bodies, ball);
        }
        // Without branches, since which events hold is anyone's guess.
        self.keys.resize(events.len(), 0);
        let mut kept = 0;
        for (at, event) in (0..).zip(events.iter()) {
            self.keys[kept] = event.time().to_bits() & !PLACE | at;
            kept += usize::from(event.holds(bodies));
        }
        // Plain numbers sort much faster than events, and leave only near ties out of order.
        self.keys[..kept].sort_unstable();
        let first = self.ready.len();
        self.ready.extend(self.keys[..kept].iter().map(|key| events[(key & PLACE) as usize]));
        self.ready[first..].sort_unstable_by_key(Event::rank);
        events.clear();
    }
}

/// Where the events lie in each page of the chain that has this end.
#[inline(always)]
fn pages(earlier: &[u32], end: u32) -> impl Iterator<Item = Range<usize>> {
    let page = |end: u32| (end > 0).then(|| (end as usize - 1) / PAGE * PAGE..end as usize);
    std::iter::successors(page(end), move |last| page(earlier[last.start / PAGE]))
}

#[cfg(test)]
#[path = "../../../tests/unit/event_queue.rs"]
mod tests;
