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

mod ball;
mod ballistic;
mod balls;
mod broad;
mod budget;
mod explanation;
mod field;
mod flight;
mod frame;
mod hit;
mod holds;
mod ids;
mod naive;
mod overlap;
mod passage;
mod path;
mod piece;
mod record;
mod ride;
mod settings;
mod shape;
mod solids;
mod solver;
mod source;
mod stall;
mod step;
mod survey;
mod sweep;
mod timestep;
mod tolerance;
mod trace;
mod wake;
mod wall;
mod walls;
mod world;
mod zone;

pub use ball::{Ball, Layers};
pub use budget::{Budget, Progress};
pub use explanation::{Candidate, Explanation};
pub use hit::{Hit, Obstacle, Referee, Ruling};
pub use ids::{BallId, WallId};
pub use record::{Drained, Report, Tunnel};
pub use settings::{Method, Settings, limits};
pub use shape::Shape;
pub use solids::Solids;
pub use source::{Birth, Parent, Source};
pub use stall::Stall;
pub(crate) use tolerance::NEAR_TOUCH;
pub use trace::{Trace, Turn};
pub use wall::{Swing, Wall};
pub use world::{Cast, Overlap, Playback, World};
pub use zone::Zone;
