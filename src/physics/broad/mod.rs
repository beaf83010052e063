//! Finding what is near: a grid for balls, and a tree and a chart for walls.
//!
//! All may report too much but never too little.

mod cell;
mod chart;
mod grid;
mod level;
mod sizing;
mod tree;

pub(super) use chart::Chart;
pub(super) use grid::{BATCH, Found, Grid, RUN, Run};
pub(super) use tree::Tree;
