//! How much work is done before a frame pauses. It decides nothing else.

/// What a hit costs, beyond the tests that follow it.
pub const HIT: u64 = 12;

/// Work that [`World::advance`](crate::physics::World::advance) may do. No result depends on it.
///
/// A test of a ball against a wall or a ball is about one unit, and a hit about 20. Work is counted
/// and not timed, so a frame pauses at the same places on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub(in crate::physics) spent: u64,
    allowed: u64,
}

impl Budget {
    /// No frame pauses.
    pub const UNLIMITED: Self = Self::new(u64::MAX);

    /// This many units of work. Even with none, a frame gets a little further.
    pub const fn new(units: u64) -> Self {
        Self { spent: 0, allowed: units }
    }

    /// The units that have been used, which may be somewhat more than it had.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The units that remain.
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    /// Whether it is used up.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent >= self.allowed
    }
}

/// How far some work got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The budget ran out, and the next call carries on.
    Paused,
    /// It is done.
    Finished,
}
