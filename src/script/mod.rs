//! Scripted frames: a scene file run through the plugin's own schedule, with no window.
//!
//! ```
//! use carom::scene::Scene;
//!
//! let scene = Scene::parse(
//!     "[[ball]]
//!      position = [0, 0]
//!      velocity = [60, 0]
//!
//!      [[expect]]
//!      frame = 30
//!      position = [30, 0]",
//! )
//! .unwrap();
//! assert!(carom::script::check(scene).is_empty());
//! ```

mod checkpoints;
mod expect;
mod moment;
#[cfg(feature = "cli")]
mod rows;
mod run;
mod stage;

pub(crate) mod cues;

pub use expect::Failure;
pub use run::{check, record, update};
pub use stage::Stage;

#[cfg(feature = "game")]
pub(crate) use moment::Moment;
#[cfg(feature = "cli")]
pub(crate) use rows::{Rows, Table};
#[cfg(feature = "cli")]
pub(crate) use run::{check_watched, update_watched};
