//! The record of a moving wall that stopped, because the balls in its way had nowhere to go.

use super::ids::{BallId, WallId};
use bevy::math::DVec2;

/// A moving wall was stopped by a ball that it would have crushed. It tries again in the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stall {
    /// The wall that stopped.
    pub wall: WallId,
    /// The ball that it was pressing on. Others may be behind that one.
    pub ball: BallId,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// The ball's centre.
    pub position: DVec2,
}
