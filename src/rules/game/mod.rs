//! The game's rules: what a shot does to each piece of a level, and what it scores.

mod level;
mod machines;
mod pacing;
mod pieces;
mod score;
mod shot;
mod speed;

pub use level::{AIM, BALL_RADIUS, Game, Situation, aim_at, nearest_aim};
pub use pacing::Pacing;
pub use pieces::{Goals, Owners};
pub use score::{Award, stars, three_star_shots};
pub use shot::{BOUNCES, Flier, GAIN, Shot, Smash};
pub use speed::{START_SPEED, TOP_SPEED, gauge_speed, whole_speed};
