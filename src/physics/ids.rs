//! What balls and walls are known by. Both count from 0, so each has a type of its own.

use std::fmt;

/// A ball's number. Balls are numbered in the order they were added, and close up when one is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct BallId(pub usize);

/// A wall's number. It stays the same until that wall is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct WallId(pub usize);

impl From<usize> for BallId {
    fn from(number: usize) -> Self {
        Self(number)
    }
}

impl From<usize> for WallId {
    fn from(number: usize) -> Self {
        Self(number)
    }
}

impl fmt::Display for BallId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Display for WallId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
