//! The panels that the sandbox and the game share. They read the board, and write [`Control`](super::board::Control)s.

mod inspector;
mod plots;
mod sliders;
mod speeds;
mod status;
mod timeline;
mod tuning;

pub use inspector::{inspector, rows as inspector_rows};
pub use plots::plots;
pub use speeds::Speeds;
pub use timeline::{timeline, timeline_keys};
pub use tuning::BoardPanel;
