//! The panels that the sandbox and the game share.

mod inspector;
mod timeline;
mod tuning;

pub use inspector::{inspect_in_view, inspector, rows as inspector_rows};
pub use timeline::timeline;
pub use tuning::Tuning;

/// In points.
pub const WIDTH: f32 = 340.0;
