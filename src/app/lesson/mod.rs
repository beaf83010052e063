//! Learn: the sweep in eight pictures with handles to drag, and then as code. Every number comes from the physics.

mod code;
mod lines;
mod panel;
mod picture;
mod radius;
mod screen;
mod sheet;
mod steps;

pub use code::listing;
pub(super) use screen::plugin;
pub use sheet::{Knobs, Sheet, Test};
pub use steps::STEPS;
