//! The Bevy plugin. It keeps a [`physics::World`](crate::physics::World) in the [`Physics`] resource, and mirrors it in
//! components.
//!
//! In each tick, [`import`] copies new and edited components into that world, [`sweep`] runs one frame, and [`export`]
//! writes the results back to components and messages. [`schedule`] adds those systems to an app.

mod births;
mod cloning;
mod components;
mod disabling;
mod export;
mod host_schedule;
mod ignored;
mod import;
mod joints;
mod links;
mod membership;
mod messages;
mod motion;
mod pace;
mod parts;
mod placement;
mod queries;
mod referee;
mod resources;
mod restore;
mod schedule;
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
pub use disabling::DisableOnDrain;
pub use ignored::MotionIgnored;
pub use import::import_now;
pub use joints::{FixedTo, Joint};
pub use links::{Link, LinkEnd, Tension};
pub use membership::PhysicsId;
pub use messages::{Hit, Impact, Sensed, Stalled, Struck};
pub use motion::{Angle, Force, Impulse, MoveTo, Position, Spin, TurnTo, Velocity};
pub use pace::{RealTimeShare, TickBudget, TimeLimit};
pub use parts::{BornOf, Source, Zone};
pub use placement::ScaleIgnored;
pub use queries::Filter;
pub use resources::{CaromSettings, Physics, between_frames};
pub use restore::restore;
pub use schedule::{CaromPlugin, CaromSystems};
pub use snapshot::Snapshot;
pub use sweep::{AfterSweep, tick_now};
pub use touches::{TouchEnded, TouchStarted, Touches};
