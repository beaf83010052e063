//! When a ball's centre crosses the edge of a zone.

use crate::physics::geometry::Bounds;
use crate::physics::model::Budget;
use crate::physics::state::Kinematics;
use crate::physics::sweep::state::SweepState;
use crate::physics::time_of_impact::SweptBall;
use crate::physics::tolerance::{DITHERS_AFTER, EDGE_SKINS, LEAST_SPAN};
use bevy::math::DVec2;

/// When the ball's centre is just across the first edge of a zone that it reaches on this leg.
#[inline(never)]
pub fn crossing(
    state: &SweepState,
    index: usize,
    swept: &SweptBall,
    bounds: Bounds,
    budget: &mut Budget,
) -> Option<f64> {
    let start = swept.path.start();
    let origin = swept.path.at(start);
    let mut first = None::<f64>;
    state.zones.each_edge(bounds, |edge| {
        budget.spent += 1;
        let skin = edge.skin() + 2.0 * edge.rounding(origin.position, origin.velocity, swept.duration);
        // A ball that starts on the edge has no sure side yet, whichever way it goes.
        let touch = match edge.curve.nearest(origin.position).filter(|near| near.distance <= skin) {
            Some(near) => Some((start, near.normal)),
            None => swept.sweep(&edge, budget).map(|touch| (touch.t, touch.normal)),
        };
        if let Some((time, normal)) = touch
            && let Some(lag) = lag(state, index, swept.path.at(time), normal, skin)
        {
            let across = (time + lag).next_up();
            first = Some(first.map_or(across, |first| first.min(across)));
        }
    });
    first
}

/// The seconds in which a ball on an edge is surely off it, unless it keeps to the edge.
pub fn lag(state: &SweepState, index: usize, ball: Kinematics, normal: DVec2, skin: f64) -> Option<f64> {
    let speed = ball.velocity.dot(normal).abs();
    let pull = ball.acceleration.dot(normal).abs();
    let longest = LEAST_SPAN * state.interval.period;
    // Between two zones that both push it back, a ball would cross ever more often.
    let is_slow = speed < state.balls.fields[index].forces.gravity.length() * longest;
    let dithers = is_slow && state.span_count(index) > DITHERS_AFTER;
    let lag = (EDGE_SKINS * skin / speed).min((2.0 * EDGE_SKINS * skin / pull).sqrt());
    lag.is_finite().then_some(if dithers { longest } else { lag.min(longest) })
}
