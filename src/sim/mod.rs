//! The Bevy plugin: balls and walls as entities, moved by systems in the fixed schedule.

mod census;
mod components;
mod export;
mod fixtures;
mod home;
mod import;
mod messages;
mod motion;
mod pace;
mod placement;
mod plugin;
mod queries;
mod referee;
mod resources;
mod restore;
mod roster;
mod snapshot;
mod sweep;
mod touches;
mod transforms;
mod waiting;

#[cfg(feature = "debug-draw")]
mod debug_draw;

pub use components::{Ball, Invalid, Wall, ball_bundle, wall_bundle};
#[cfg(feature = "debug-draw")]
pub use debug_draw::{CaromGizmos, DebugDrawPlugin};
pub use fixtures::{BornOf, Source, Zone};
pub use import::import_now;
pub use messages::{Hit, Impact, Sensed, Stalled, Struck};
pub use motion::{Angle, Force, Impulse, MoveTo, Position, Spin, TurnTo, Velocity};
pub use pace::{RealTimeShare, TickBudget, TimeLimit};
pub use placement::ScaleIgnored;
pub use plugin::{CaromPlugin, CaromSystems};
pub use queries::Filter;
pub use resources::{CaromSettings, Physics, between_frames};
pub use restore::restore;
pub use roster::PhysicsId;
pub use snapshot::Snapshot;
pub use sweep::{AfterSweep, tick_now};
pub use touches::{TouchEnded, TouchStarted, Touches};
