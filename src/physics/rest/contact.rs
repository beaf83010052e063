//! What the resting solver knows of each touch.

use bevy::math::DVec2;

/// Two things that touch or nearly do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub ball: u32,
    /// A ball, or in the list of contacts with walls a piece.
    pub other: u32,
    /// Towards `ball`.
    pub normal: DVec2,
    /// Negative in overlap.
    pub gap: f64,
    /// The changes of normal and sliding speed that it makes, which each side takes its share of.
    pub load: DVec2,
    /// The share of `ball`.
    pub share: f64,
    /// What `ball` takes beyond that in the solver's corrections, of which the upper ball takes more.
    pub lean: f32,
    /// How high it is, for sorting.
    pub height: f32,
    /// The smaller radius.
    pub smaller: f32,
    /// Whether `ball` has it, and so remembers the load.
    pub ball_is_smaller: bool,
    /// Whether it is part of a heap that is pressed against a wall.
    pub heaped: bool,
    /// Whether it is slow enough to rest and, once groups are known, whether it does.
    pub rests: bool,
}

impl Contact {
    /// The overlap, as a share of the smaller radius.
    #[inline]
    pub fn depth(&self) -> f32 {
        -self.gap as f32 / self.smaller
    }

    /// For two balls: which remembers the load, and under what key.
    #[inline]
    pub fn memory(&self) -> (usize, u32) {
        if self.ball_is_smaller { (self.ball as usize, self.other) } else { (self.other as usize, self.ball) }
    }
}
