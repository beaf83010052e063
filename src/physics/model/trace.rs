//! The true path of every ball through the last frame, for drawing between frames.

use super::ids::BallId;
use bevy::math::DVec2;

/// A corner in a ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// Whose path it is in.
    pub ball: BallId,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// The ball's centre.
    pub position: DVec2,
}

/// Each ball went straight from its start through its turns to where it is now.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Where each ball began the frame, in the order of [`World::balls`](crate::physics::World::balls). Balls that have
    /// been added since have no entry.
    pub starts: Vec<DVec2>,
    /// In time order.
    pub turns: Vec<Turn>,
}
