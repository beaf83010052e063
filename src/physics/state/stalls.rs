//! Stalls that have been found, and that the frame has yet to carry out.

use super::balls::Balls;
use crate::physics::model::{Stall, WallId};

/// A stall that the sweep or the contact solver has found, and that the frame has yet to carry out.
#[derive(Clone, Copy, Debug)]
pub struct PendingStall {
    pub stall: Stall,
    /// The share of its speed that the wall keeps. The solver's balls move at their mean velocities for a whole step,
    /// so a wall that stalls partway through one must do so too.
    pub share: f64,
}

impl PendingStall {
    /// `t` is the share of the frame at which the wall stops on this ball.
    pub fn new(wall: usize, balls: &Balls, ball: usize, t: f64, share: f64) -> Self {
        let stall = Stall { wall: WallId(wall), ball: balls.id(ball), t, position: balls.bodies[ball].position };
        Self { stall, share }
    }
}

/// The share of its speed that a wall is about to be left with.
pub fn share_kept(pending: &[PendingStall], wall: u32) -> f64 {
    let of_wall = pending.iter().filter(|pending| pending.stall.wall.0 == wall as usize);
    of_wall.map(|pending| pending.share).fold(1.0, f64::min)
}
