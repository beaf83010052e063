//! Learn: the sweep in eight pictures with handles to drag. Every number comes from the physics.

mod lines;
mod panel;
mod picture;
mod radius;
mod screen;
mod sheet;
mod steps;

pub(super) use screen::plugin;
pub use sheet::{Knobs, Sheet, Test};
pub use steps::STEPS;
