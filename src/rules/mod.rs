//! What happens around the physics: the game's rules, a scene's machinery and its sliders.
//!
//! The rules edit a simulation through [`Bodies`], so the same code drives the entities of a
//! running scene and the bare copy that the aim preview and the solver run ahead.

mod bodies;
mod game;
mod lookahead;
mod play;
mod plugin;
mod sandbox;

pub mod run;

pub use bodies::Bodies;
pub use game::{
    AIM, BALL_RADIUS, BOUNCES, Flier, GAIN, Game, Pacing, START_SPEED, Shot, Situation, Smash, TOP_SPEED, aim_at,
    gauge_speed, stars, whole_speed,
};
pub use lookahead::{
    Choice, Explorer, Fairness, Fan, Ghost, Preview, STUDIED, SimulatedPlayer, Solution, StoredShot, Stretch, cycle,
    ghost, measure, preview, solve, solve_from, steadied, whole_shot, without,
};
pub use play::{Play, Rollout};
pub use plugin::{RulesSystems, plugin};
pub use sandbox::{BallStats, Growth, Room, reachable};
