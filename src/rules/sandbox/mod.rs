//! What can be done to a running scene outside the game: the sliders, a held ball, and walls that a scene steers.

pub mod hand;
mod joints;
mod machinery;
mod room;
mod scatter;
mod sliders;
mod tethers;

pub use hand::reachable;
pub use machinery::Machinery;
pub use room::{BallStats, Growth, Room};
pub use scatter::Floor;
pub use sliders::{Setting, Sliders};
