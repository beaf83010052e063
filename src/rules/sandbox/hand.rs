//! A ball that is held. It is led by its velocity, so it is swept like any other, and knocks what is in its way.

use super::tethers::within_tethers;
use crate::physics::BallId;
use crate::physics::geometry::Line;
use crate::physics::{self, Ball, Obstacle};
use crate::rules::bodies::{Bodies, within_limits};
use crate::scene::Hold;
use bevy::math::DVec2;

/// Seconds in which a held ball goes two thirds of the way to the hand. At once, it would hit others like a bullet.
const LAG: f64 = 0.04;
/// Walls that a held ball slides along in one frame: the two of a corner.
const MOST_SLIDES: usize = 2;
/// The share of the way to a wall that a held ball goes, so that it stops short and does not bounce.
const APPROACH: f64 = 0.99;

pub fn set_velocity(bodies: &mut impl Bodies, id: BallId, velocity: DVec2) {
    if let Some(ball) = bodies.state().get_ball(id) {
        bodies.set_ball(id, Ball { velocity: within_limits(velocity), ..ball });
    }
}

pub fn set_position(bodies: &mut impl Bodies, id: BallId, position: DVec2) {
    if let Some(ball) = bodies.state().get_ball(id) {
        bodies.set_ball(id, Ball { position, ..ball });
    }
}

/// Gives the ball the velocity that takes it towards the hand.
pub fn lead(bodies: &mut impl Bodies, hold: Hold) {
    let state = bodies.state();
    let Some(goal) = reachable(state, BallId(hold.ball), hold.at.0) else { return };
    let way = goal - state.ball(hold.ball).position;
    let frame_rate = state.settings().frame_rate;
    let share = 1.0 - libm::exp(-1.0 / (LAG * frame_rate));
    set_velocity(bodies, BallId(hold.ball), way * share * frame_rate);
}

/// How near to `target` the walls and its links let a ball go.
pub fn reachable(state: &physics::World, id: BallId, target: DVec2) -> Option<DVec2> {
    let ball = state.get_ball(id)?;
    let mut path = Line::through(ball.position, within_tethers(state, id, target));
    for _ in 0..=MOST_SLIDES {
        let is_wall = |obstacle| matches!(obstacle, Obstacle::Wall(_));
        let Some(cast) = state.cast_where(path, ball.radius, ball.layers, is_wall) else { return Some(path.at(1.0)) };
        let rest = path.direction * (1.0 - cast.touch.t);
        path = Line { anchor: path.at(APPROACH * cast.touch.t), direction: rest.reject_from(cast.touch.normal) };
    }
    Some(path.anchor)
}
