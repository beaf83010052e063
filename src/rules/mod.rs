//! What happens around the physics: the game's rules, a scene's machinery and its sliders.
//!
//! The rules edit a simulation through [`Bodies`], so the same code drives the entities of a
//! running scene and the bare copy that the aim preview and the solver run ahead.

mod board;
mod bodies;
mod fairness;
mod game;
mod ghost;
mod hand;
mod machinery;
mod pacing;
mod pieces;
mod play;
mod players;
mod plugin;
mod preview;
mod room;
mod scatter;
mod shot;
mod sliders;
mod solution;
mod solver;
mod speed;

pub mod run;

pub use board::{Board, Fan, cycle};
pub use bodies::Bodies;
pub use fairness::{Fairness, measure, without};
pub use game::{AIM, BALL_RADIUS, Game, Situation, aim_at, stars};
pub use ghost::{Ghost, ghost};
pub use hand::reachable;
pub use pacing::Pacing;
pub use play::{Play, Rollout};
pub use players::{Choice, Hand, STUDIED, steadied};
pub use plugin::{RulesSystems, plugin};
pub use preview::{Preview, Stretch, preview, whole_shot};
pub use room::{Census, Growth, Room};
pub use shot::{BOUNCES, Flier, GAIN, Shot, Smash};
pub use solution::{Solution, StoredShot};
pub use solver::{solve, solve_from};
pub use speed::{START_SPEED, TOP_SPEED, gauge_speed, whole_speed};
