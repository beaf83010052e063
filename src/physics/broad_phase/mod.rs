//! Finding what is near: a grid for balls, and a BVH and a static grid for walls.
//!
//! All may report too much but never too little.

mod bits;
mod bvh;
mod cell;
mod grid;
mod level;
mod static_grid;
mod wide_aabb;

pub(super) use bits::{ALL_FOUR, LaneMask, lowest, ones, which};
pub(super) use bvh::Bvh;
pub(super) use grid::{BATCH_SIZE, Batch, CandidatePairs, Discs, Grid, PAIR_BATCH};
pub(super) use static_grid::StaticGrid;
pub(super) use wide_aabb::WideAabb;
