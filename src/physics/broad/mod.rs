//! Finding what is near: a grid for balls, and a tree and a chart for walls.
//!
//! All may report too much but never too little.

mod bits;
mod cell;
mod chart;
mod grid;
mod level;
mod outline;
mod sizing;
mod tree;

pub(super) use bits::{ALL_FOUR, Which, lowest, ones, which};
pub(super) use chart::Chart;
pub(super) use grid::{BATCH, Discs, Found, Grid, RUN, Run};
pub(super) use outline::Outlines;
pub(super) use sizing::{best_room, common_radius};
pub(super) use tree::Tree;
