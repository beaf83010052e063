//! A straight move against a collider that stands still or slides, in closed form.

use super::SweptBall;
use crate::physics::geometry::{Arc, Curve, Line, Segment, Touch, sweep_arc, sweep_segment};
use crate::physics::state::{Ballistic, Collider};
use bevy::math::DVec2;

#[inline]
pub fn sweep(swept: &SweptBall, start: f64, flight: &Ballistic, collider: &Collider) -> Option<Touch> {
    let velocity = flight.velocity - collider.drive.velocity;
    let path = Line { anchor: flight.position - collider.drive.velocity * start, direction: velocity };
    let error = collider.rounding(path.anchor, flight.velocity, swept.duration);
    let reach = collider.reach(swept.radius).max(2.0 * error);
    let touch = match &collider.curve {
        Curve::Straight(segment) if reach > swept.radius + collider.half_width => {
            square_end(sweep_segment(path, segment, reach)?, path, segment, error)
        }
        Curve::Straight(segment) => sweep_segment(path, segment, reach)?,
        Curve::Round(arc) => {
            let arc = Arc { start: arc.start + collider.drive.spin * start, ..*arc };
            let touch = sweep_arc(path, &arc, collider.drive.spin, reach)?;
            // Inside an arc, even a move along the tangent leads into the wall.
            let inside = touch.normal.dot(path.at(touch.t) - arc.center) < 0.0;
            let sag = (velocity * swept.duration).length_squared() / (2.0 * (arc.radius - reach).max(error));
            if inside && sag > error {
                return Some(Touch { t: start + touch.t, ..touch });
            }
            touch
        }
    };
    (-velocity.dot(touch.normal) * swept.duration > error).then_some(Touch { t: start + touch.t, ..touch })
}

/// For a point, an end cap is only as large as rounding error, and its normal means nothing. The
/// side's normal is used instead, unless the point comes end-on.
fn square_end(touch: Touch, path: Line, segment: &Segment, error: f64) -> Touch {
    let side = |t: f64| (path.at(t) - segment.line.anchor).dot(segment.normal);
    match [side(touch.t), side(0.0)].into_iter().find(|side| side.abs() > error) {
        Some(side) if touch.t2.is_none() && segment.line.direction != DVec2::ZERO => {
            Touch { normal: segment.normal * side.signum(), ..touch }
        }
        _ => touch,
    }
}
