//! Finding what is near: a grid for balls and a tree for walls.
//!
//! Both may report too much but never too little, and no result depends on their layout.

mod grid;
mod tree;

pub(super) use grid::Grid;
pub(super) use tree::Tree;
