//! The ids of balls, walls and links. Each has its own type, so that one cannot be passed in place of another.

use derive_more::{Display, From};
use serde::Serialize;

/// Names a ball for its whole life. It is the count of the balls that were added to its world before it.
///
/// No other ball ever gets the same id. Methods that take one also take the bare number.
#[derive(Clone, Copy, Debug, Default, Display, From, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BallId(pub usize);

/// Names a wall until that is removed. A later wall may then get the same id.
#[derive(Clone, Copy, Debug, Display, From, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct WallId(pub usize);

/// Names a link until that is removed. No other link ever gets the same id.
#[derive(Clone, Copy, Debug, Default, Display, From, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct LinkId(pub usize);
