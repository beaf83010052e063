//! Exact swept-ball collision for Bevy: no ball passes through a wall, at any speed.
//!
//! Add [`CaromPlugin`], spawn [`Ball`] and [`Wall`] entities, and read the [`Hit`] messages:
//!
//! ```
//! use bevy::{math::dvec2, prelude::*};
//! use carom::{Ball, CaromPlugin, Hit, Shape, Velocity, Wall};
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, CaromPlugin)).add_systems(Update, |mut hits: MessageReader<Hit>| {
//!     for hit in hits.read() {
//!         println!("{} hit {} at {}", hit.ball, hit.other, hit.position);
//!     }
//! });
//! app.world_mut().spawn(Wall::new(Shape::rectangle(800.0, 600.0)));
//! app.world_mut().spawn((Ball::new(5.0), Velocity(dvec2(90_000.0, 40_000.0))));
//! app.update();
//! ```
//!
//! The plugin's items are at the top level of this crate. The [`physics`] module is the same simulation as a plain
//! value, with no `App`. The manual, in the `docs` folder, has a tutorial and recipes.
//!
//! | Cargo feature | What it adds |
//! | --- | --- |
//! | `debug-draw` | `DebugDrawPlugin`, which outlines every body with gizmos. |
//! | `scenes` | The `scene` module, which reads scene files, and the `script` module, which runs them as tests. |
//! | `cli` | The `carom` program, with the commands that need no display. |
//! | `game` | The program's window. It is on by default, so use `default-features = false` in your own game. |

#![deny(missing_docs)]
#![deny(unsafe_code)]

pub mod physics;
#[cfg(feature = "scenes")]
pub mod scene;
#[cfg(feature = "scenes")]
pub mod script;

mod plugin;

// The binary's insides, public only so that `main` and the tests can reach them.
#[cfg(feature = "game")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "scenes")]
#[doc(hidden)]
pub mod rules;

pub use physics::{Budget, JointKind, Layers, LinkKind, Ruling, Shape};
pub use plugin::{
    AfterSweep, Angle, Ball, BornOf, CaromPlugin, CaromSettings, CaromSystems, DisableOnDrain, Filter, FixedTo, Force,
    Hit, Impact, Impulse, Invalid, Joint, Link, LinkEnd, MotionIgnored, MoveTo, Physics, PhysicsId, Position,
    RealTimeShare, ScaleIgnored, Sensed, Snapshot, Source, Spin, Stalled, Struck, Tension, TickBudget, TimeLimit,
    TouchEnded, TouchStarted, Touches, TurnTo, Velocity, Wall, Zone, ball_bundle, between_frames, import_now, restore,
    tick_now, wall_bundle,
};
#[cfg(feature = "debug-draw")]
pub use plugin::{CaromGizmos, DebugDrawPlugin};
