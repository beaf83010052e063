//! The broad phase: finding which things are near each other, by their axis-aligned bounding boxes (AABBs).
//!
//! - Balls move all the time, so their boxes go in a hash [`Grid`], where a box is cheap to remove and to enter again.
//! - Balls whose [`Layers`] ignore their own kind, such as sparks, have a grid for each kind.
//! - Walls change seldom, so their boxes go in a bounding volume hierarchy, the [`Bvh`].
//! - Where there are many balls, the walls' boxes also go in a [`StaticGrid`], which answers small queries faster.
//!
//! Each of these may report a pair that does not overlap, but never misses one that does. That lets them work in `f32`
//! or in single bytes, several boxes at a time, without changing any result.

mod bits;
mod bvh;
mod cell;
mod grid;
mod layers;
mod level;
mod static_grid;
mod wide_aabb;

pub(super) use bits::{ALL_FOUR, LaneMask, lowest, ones, which};
pub(super) use bvh::Bvh;
pub(super) use grid::{BATCH_SIZE, Batch, CandidatePairs, Discs, Grid, PAIR_BATCH, Sizing};
pub use layers::Layers;
pub(super) use static_grid::StaticGrid;
pub(super) use wide_aabb::WideAabb;
