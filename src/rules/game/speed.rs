//! Speed, as the game counts it: in units per sixtieth of a second.

use bevy::math::DVec2;

pub const START_SPEED: f64 = 12.0;
pub const TOP_SPEED: f64 = 300.0;
/// Sixtieths in a second.
pub const GAUGE_RATE: f64 = 60.0;
/// The share of a speed that rounding may have taken from it, as a ball's velocity was turned.
const ROUNDING: f64 = 1e-9;

pub fn gauge_speed(velocity: DVec2) -> f64 {
    velocity.length() / GAUGE_RATE
}

/// Whether a speed is at or above a mark, so that 12 less ten glass bricks is 8 at every angle.
pub fn reaches(speed: f64, mark: f64) -> bool {
    speed >= mark * (1.0 - ROUNDING)
}

/// The whole number that the gauge shows, and that carries over.
pub fn whole_speed(speed: f64) -> u32 {
    (speed * (1.0 + ROUNDING)) as u32
}
