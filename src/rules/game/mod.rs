//! The game's rules: what a shot does to each piece of a level, and what it scores.

mod level;
mod pacing;
mod pieces;
mod shot;
mod speed;

pub use level::{AIM, BALL_RADIUS, Game, Situation, aim_at, stars};
pub use pacing::Pacing;
pub use pieces::Goals;
pub use shot::{BOUNCES, Flier, GAIN, Shot, Smash};
pub use speed::{START_SPEED, TOP_SPEED, gauge_speed, whole_speed};
