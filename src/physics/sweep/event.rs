//! Something that a ball is predicted to meet.

use crate::physics::state::Body;

/// Listed in the order in which ties are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventKind {
    /// The end of the stretch of path that a ball has looked along.
    LegEnd,
    /// A roll ends, or it is time to see whether a ball is clear of a wall that it passes through.
    Review,
    Wall,
    Pair,
}

/// Three whole words, which are quick to copy and sort in the order that events are taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// Times are never negative, so their bits sort as they do.
    time: u64,
    /// The kind, the ball and the other, from the top bit down.
    who: u64,
    versions: u64,
}

const NUMBER_BITS: u32 = 31;
const NUMBER_MASK: u64 = (1 << NUMBER_BITS) - 1;

impl Event {
    /// `other` is the other ball of a pair, or a wall's collider. `versions` are those that [`Self::balls`] have now.
    #[inline(always)]
    pub fn new(time: f64, kind: EventKind, ball: usize, other: usize, versions: [u32; 2]) -> Self {
        let who = ((kind as u64) << NUMBER_BITS | ball as u64) << NUMBER_BITS | other as u64;
        Self { time: time.to_bits(), who, versions: u64::from(versions[0]) | u64::from(versions[1]) << 32 }
    }

    #[inline(always)]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }

    #[inline(always)]
    pub fn kind(&self) -> EventKind {
        match self.who >> (2 * NUMBER_BITS) {
            0 => EventKind::LegEnd,
            1 => EventKind::Review,
            2 => EventKind::Wall,
            _ => EventKind::Pair,
        }
    }

    #[inline(always)]
    pub fn ball(&self) -> usize {
        (self.who >> NUMBER_BITS & NUMBER_MASK) as usize
    }

    #[inline(always)]
    pub fn other(&self) -> usize {
        (self.who & NUMBER_MASK) as usize
    }

    /// Its two balls, or its one ball twice.
    #[inline(always)]
    pub fn balls(&self) -> [usize; 2] {
        [self.ball(), if self.kind() == EventKind::Pair { self.other() } else { self.ball() }]
    }

    /// Sorts as the event does, apart from its versions, with one comparison.
    #[inline(always)]
    pub fn rank(&self) -> u128 {
        u128::from(self.time) << 64 | u128::from(self.who)
    }

    /// Whether neither ball has changed course since it was predicted.
    #[inline(always)]
    pub fn holds(&self, bodies: &[Body]) -> bool {
        let [ball, other] = self.balls();
        self.versions == u64::from(bodies[ball].version) | u64::from(bodies[other].version) << 32
    }
}

/// What came of a hit between two balls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PairResult {
    Bounced,
    /// Neither ball has changed course.
    Unchanged,
    /// Both balls have hit many times, and got nowhere.
    Jammed,
}
