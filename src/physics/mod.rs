//! Exact swept-ball physics in plain Rust, with no `App` needed.
//!
//! [`geometry`] holds the pure tests of one ball against one shape. A [`World`] runs them for many
//! balls and walls, in time order, one frame for each call of [`World::step`].
//!
//! ```
//! use bevy::math::dvec2;
//! use carom::physics::{Ball, Shape, Wall, World};
//!
//! let mut world = World::default();
//! world.add_wall(Wall::new(Shape::segment(dvec2(25.0, -10.0), dvec2(25.0, 90.0))));
//! world.add_ball(Ball::new(dvec2(0.0, 0.0), dvec2(6000.0, 0.0), 5.0));
//! world.step();
//! assert!((world.hits()[0].t - 0.2).abs() < 1e-12);
//! ```

pub mod geometry;

mod broad_phase;
mod frame;
mod model;
mod naive;
mod rolling;
mod solver;
mod state;
mod sweep;
mod time_of_impact;
mod tolerance;
mod world;

pub use model::{
    Ball, BallId, Birth, Budget, Candidate, Explanation, Hit, Layers, Method, Obstacle, Parent, Progress, Referee,
    Ruling, Settings, Shape, Solids, Source, Stall, Swing, Trace, Turn, Wall, WallId, Zone, limits,
};
pub use state::{Drained, Report, Tunnel};
pub(crate) use tolerance::NEAR_TOUCH;
pub use world::{Cast, Overlap, Playback, World};
