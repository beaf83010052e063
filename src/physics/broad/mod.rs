//! Finding what is near: a grid for balls and a tree for walls.
//!
//! Both may report too much but never too little.

mod cell;
mod grid;
mod level;
mod sizing;
mod tree;

pub(super) use grid::{BATCH, Found, Grid, Near, RUN, Spot};
pub(super) use tree::Tree;
