//! The panels that the sandbox and the game share. They read the board, and write [`Control`](super::board::Control)s.

mod inspector;
mod plot;
mod sliders;
mod status;
mod timeline;
mod tuning;

pub use inspector::{inspector, rows as inspector_rows};
pub use timeline::{timeline, timeline_keys};
pub use tuning::BoardPanel;
