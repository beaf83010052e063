//! Drawing the world: one batch of smooth shapes, and what is drawn with it.

mod batch;
mod camera;
mod canvas;
mod pen;
mod specks;

pub mod overlays;
pub mod pieces;

pub use batch::{Batch, plugin};
pub use camera::{Camera, View};
pub use canvas::{Canvas, Ink, Inked};
pub use pen::Pen;
