//! What the resting solver knows of each touch.

use bevy::math::DVec2;
use std::hint::select_unpredictable;

/// Two balls that touch or nearly do.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub ball: u32,
    pub other: u32,
    /// Towards `ball`.
    pub normal: DVec2,
    /// Negative in overlap.
    pub gap: f64,
    /// The smaller radius.
    pub smaller: f32,
    /// Whether `ball` has it.
    pub ball_is_smaller: bool,
    /// Whether it is slow enough to rest.
    pub is_slow: bool,
}

impl Pair {
    /// The overlap, as a share of the smaller radius.
    #[inline]
    pub fn depth(&self) -> f32 {
        -self.gap as f32 / self.smaller
    }

    /// The same pair, as its smaller ball sees it.
    #[inline(always)]
    pub fn smaller_first(&self) -> Self {
        let ball = select_unpredictable(self.ball_is_smaller, self.ball, self.other);
        let other = select_unpredictable(self.ball_is_smaller, self.other, self.ball);
        let normal = self.normal * [-1.0, 1.0][usize::from(self.ball_is_smaller)];
        Self { ball, other, normal, ball_is_smaller: true, ..*self }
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
