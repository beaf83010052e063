//! What happens around the physics: the game's rules, a scene's machinery and its sliders.
//!
//! The rules edit a simulation through [`Bodies`], so the same code drives the entities of a
//! running scene and the bare copy that the aim preview and the solver run ahead.

mod board;
mod bodies;
mod endless;
mod game;
mod ghost;
mod machinery;
mod play;
mod players;
mod plugin;
mod preview;
mod room;
mod sliders;
mod solver;

pub use bodies::Bodies;
pub use endless::{Run, generate};
pub use game::{AIM, BALL_RADIUS, BOUNCES, Game, START_SPEED, TOP_SPEED, gauge_speed, stars};
pub use ghost::{Ghost, ghost};
pub use play::{Play, Rollout};
pub use players::{Fairness, measure};
pub use plugin::{RulesSystems, plugin};
pub use preview::{Preview, clearing_time, preview};
pub use room::{Census, Growth, Room};
pub use solver::{Solution, solve};
