//! The scene file: one TOML format for scenes, levels, sandbox saves and regression tests.
//!
//! The types here mirror the file's tables, which `docs/scenes.md` describes key by key.
//!
//! ```
//! let scene = carom::scene::Scene::parse("[[ball]]\nposition = [1, 2]").unwrap();
//! assert_eq!(scene.balls[0].radius, 10.0);
//! ```

mod ball;
mod barrier;
mod bricks;
mod crowd;
mod cue;
#[cfg(feature = "cli")]
mod file;
mod fixture;
mod handling;
#[cfg(feature = "cli")]
mod idle;
mod inline;
mod level;
mod link;
mod machines;
mod number;
mod origin;
mod read;
#[cfg(feature = "game")]
mod sides;
mod slips;
mod tables;
mod validate;
mod write;

pub use ball::BallTable;
pub use barrier::{Barrier, Form, JointKey, Key, Role};
pub use bricks::{Brick, BrickTable, Grade};
pub use cue::{Action, Cue, Expect};
pub use fixture::{SourceTable, ZoneTable};
pub use handling::{BallMove, Hold, Throw, WallMove};
pub use level::{Feature, Level, Palette};
pub use link::{LinkKey, LinkTable, Winch};
pub use number::{Count, Xy};
pub use origin::Origin;
pub use read::{MOST_BYTES, SceneError};
pub use tables::{Crowd, Scene, WorldTable};
pub use validate::{MOST_BALLS, MOST_BRICKS, MOST_FRAMES, MOST_LINKS, MOST_POINTS, MOST_TARGETS, VERSION};

#[cfg(feature = "cli")]
pub(crate) use file::write_atomically;
#[cfg(feature = "game")]
pub(crate) use file::{WriteError, has_changed};
#[cfg(feature = "game")]
pub(crate) use handling::renumbering;
#[cfg(feature = "cli")]
pub(crate) use read::read_text;
