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

mod expect;
mod history;
mod record;
mod stage;

pub use expect::{Failure, check};
pub use history::History;
pub use record::{record, update};
pub use stage::Stage;

pub(crate) use expect::check_watched;
pub(crate) use record::update_watched;
