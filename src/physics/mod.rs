//! The simulation in plain Rust, with no `App` needed.
//!
//! A [`World`] holds balls and walls, and each call of [`World::step`] runs one frame:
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
//!
//! Two methods share the work of a frame. The *sweep* is event-driven continuous collision detection: it finds the
//! exact time of impact of every hit, and takes the hits in time order. The *contact solver* moves the slow balls that
//! lean on each other, with soft constraints and substeps. The sweep then tests those moves too, so no ball can pass
//! through a wall.
//!
//! Only [`geometry`] is a public module. To read the source, follow this list, in which each module uses only those
//! above it:
//!
//! | Module | What it does |
//! | --- | --- |
//! | `tolerance` | Names the shared thresholds, each with its unit and its reason. |
//! | `geometry` | Tests one straight move against one shape, by the t/t2 method. |
//! | `broad_phase` | Finds the boxes that overlap, with a hash grid and a BVH. |
//! | `model` | Defines the plain values that callers use, such as [`Ball`], [`Wall`] and [`Hit`]. |
//! | `state` | Stores the balls and walls in the form that a frame works on. |
//! | `rolling` | Moves a lone ball that rolls or slides along a wall. |
//! | `linkage` | Finds the forces in the ropes, rods and springs that tie some balls together. |
//! | `time_of_impact` | Finds when a ball on any path first touches a wall or a ball. |
//! | `solver` | Solves the resting contacts, island by island. |
//! | `sweep` | Takes every hit in time order. |
//! | `naive` | Runs the test that tunnels, for the lesson to compare with the sweep. |
//! | `frame` | Runs the solver and the sweep in turn. Start here to follow one frame. |
//! | `world` | Offers the public API: stepping, editing and queries. |

pub mod geometry;

mod broad_phase;
mod frame;
mod linkage;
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
    Ball, BallId, Birth, Budget, Candidate, Explanation, Hit, Joint, JointKind, Layers, Link, LinkEnd, LinkId,
    LinkKind, Method, Obstacle, Parent, Progress, Referee, Ruling, Settings, Shape, Solids, Source, Stall, Swing,
    Trace, Turn, Wall, WallId, Zone, limits,
};
pub use state::{Drained, Report, Tunnel};
pub use world::{Cast, Overlap, Playback, World};
pub(crate) use world::{Nearness, PairSearch, Viewer};
