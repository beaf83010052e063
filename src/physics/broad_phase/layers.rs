//! Collision layers, which decide what may collide with what.

use bevy::reflect::Reflect;

/// Collision layers. Two things collide when each is a member of a layer that the other meets.
///
/// ```
/// use carom::Layers;
///
/// const WALLS: u32 = 1;
/// const SPARKS: u32 = 2;
///
/// let spark = Layers { member: SPARKS, meets: WALLS };
/// assert!(spark.meet(Layers::default()));
/// assert!(!spark.meet(spark));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct Layers {
    /// A bit for each layer this is in.
    pub member: u32,
    /// A bit for each layer this collides with.
    pub meets: u32,
}

impl Default for Layers {
    /// In the first layer, and meeting all.
    fn default() -> Self {
        Self { member: 1, meets: u32::MAX }
    }
}

impl Layers {
    /// In every layer, and meeting all: for a query that should find everything.
    pub const ALL: Self = Self { member: u32::MAX, meets: u32::MAX };
    /// Meeting nothing.
    pub const NONE: Self = Self { member: 0, meets: 0 };

    /// Whether the two collide.
    #[inline]
    pub fn meet(self, other: Self) -> bool {
        (self.member & other.meets != 0) & (other.member & self.meets != 0)
    }

    /// Whether two things that both have these layers pass through each other, as sparks do.
    #[inline]
    pub(in crate::physics) fn ignores_own_kind(self) -> bool {
        !self.meet(self)
    }
}
