//! What the resting solver knows of each touch.

use bevy::math::DVec2;

/// Two balls that touch or nearly do.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The smaller of the two.
    pub ball: u32,
    pub other: u32,
    /// Towards `ball`.
    pub normal: DVec2,
    /// Negative in overlap.
    pub gap: f64,
    /// The ball's.
    pub radius: f32,
    /// Whether it is slow enough to rest.
    pub is_slow: bool,
}

impl Pair {
    /// The overlap, as a share of the smaller radius.
    #[inline]
    pub fn depth(&self) -> f32 {
        -self.gap as f32 / self.radius
    }
}

/// A ball that touches a piece of wall, or nearly does.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub ball: u32,
    pub piece: u32,
    /// Towards the ball.
    pub normal: DVec2,
    /// Negative in overlap.
    pub gap: f64,
    /// The changes that it makes to the ball's normal and sliding speed.
    pub load: DVec2,
    /// The ball's.
    pub radius: f32,
    /// Whether it is slow enough to rest and, once groups are known, whether it does.
    pub rests: bool,
}
