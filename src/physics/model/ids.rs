//! What balls and walls are known by. Both count from 0, so each has a type of its own.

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
