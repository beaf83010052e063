//! The work that one frame may do. It is counted, never timed, so results stay repeatable.

/// Units of work in a frame before ball-to-ball exactness is given up; a unit is about one test.
const PER_FRAME: u64 = 3_000_000;
const PER_BALL: u64 = 200;
/// What a hit costs, beyond the tests that follow it.
pub(super) const HIT: u64 = 12;

/// How far a frame went past its work budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Overload {
    /// Within the budget: the frame is exact.
    #[default]
    None,
    /// Balls ignored each other for the rest of the frame. Walls were still swept.
    BallsIgnored,
    /// At twice the budget, balls also waited at their next wall, or rode their moving container.
    BallsWaited,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub spent: u64,
    allowed: u64,
}

impl Budget {
    pub fn new(balls: usize) -> Self {
        Self { spent: 0, allowed: PER_FRAME + PER_BALL * balls as u64 }
    }

    #[inline]
    pub fn overload(&self) -> Overload {
        if self.spent <= self.allowed {
            Overload::None
        } else if self.spent <= 2 * self.allowed {
            Overload::BallsIgnored
        } else {
            Overload::BallsWaited
        }
    }

    #[inline]
    pub fn can_afford(&self, work: u64) -> bool {
        self.spent + work <= self.allowed
    }

    /// At three times the budget each ball stops at its next event, whatever that is, so that no
    /// frame can fail to end.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.spent > 3 * self.allowed
    }

    /// The most steps that a frame may be split into, leaving most of the budget for hits.
    pub fn most_steps(&self, balls: usize, moving_pieces: usize) -> f64 {
        (self.allowed / (100 * (balls + moving_pieces) as u64 + 500)).clamp(1, 1024) as f64
    }
}
