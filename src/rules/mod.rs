//! What happens around the physics in a running scene.
//!
//! - `game` has the rules of a level: shots, bricks, gates and scores. `run` is the twelve-round mode built on
//!   them.
//! - `sandbox` has what a user can do to any scene: the sliders, a held ball, and the walls that a scene steers.
//! - `lookahead` runs copies of a level ahead, for the aim preview, hints, the level solver and simulated players.
//! - `play` joins these into the state of one scene, and `plugin` applies that to entities.
//!
//! All of them edit a simulation through the [`Bodies`] trait. So the same code drives the entities of the running
//! scene and a bare copy of it.

mod bodies;
mod game;
mod lookahead;
mod play;
mod plugin;
mod sandbox;

pub mod run;

pub use bodies::Bodies;
pub use game::{
    AIM, Award, BALL_RADIUS, BOUNCES, Flier, GAIN, Game, Pacing, START_SPEED, Shot, Situation, Smash, TOP_SPEED,
    aim_at, gauge_speed, nearest_aim, stars, three_star_shots, whole_speed,
};
pub use lookahead::{
    Choice, Explorer, Fairness, Fan, Ghost, Player, Preview, SimulatedPlayer, Solution, StoredShot, Stretch,
    TIMING_ERROR, cycle, ghost, is_needed, measure, preview, solve, solve_from, whole_shot, win_rate, without,
};
pub use play::{Play, Rollout};
pub use plugin::{RulesSystems, plugin};
pub use sandbox::{BallStats, Growth, Machinery, Room, reachable};
