//! Drawing tools: one batch of smooth shapes, a pen to fill it, and a camera.

mod backdrop;
mod camera;
mod canvas;
mod pen;
mod specks;
mod viewport;

pub mod batch;
pub mod bricks;
pub mod fixtures;
pub mod gates;
pub mod machines;
pub mod overlays;
pub mod pieces;
pub mod preview;

use backdrop::Backdrop;
pub use camera::{Camera, View};
pub use canvas::{Canvas, Ink, Inked};
pub use pen::Pen;
pub use viewport::{Easel, Layer, Setting, Viewport, plugin};
