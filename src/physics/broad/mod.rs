//! Finding what is near: a grid for balls and a tree for walls.
//!
//! Both may report too much but never too little.

mod grid;
mod sizing;
mod tree;

pub(super) use grid::{BATCH, Found, Grid};
pub(super) use tree::Tree;
