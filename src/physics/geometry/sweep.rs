//! When a moving ball first touches a still shape.
//!
//! Each function takes the path of the ball's centre and a `reach`: the ball's radius plus the shape's own half
//! thickness. The answer's `t` is in units of the path's direction, and has no upper limit. If that direction is a
//! frame's move, a `t` over 1 means a later frame. The engine passes a velocity, and so gets seconds.
//!
//! A ball that already overlaps is a hit at `t = 0` if it is closing and no hit if it is parting, so rounding can never
//! leak a ball through and nothing needs a nudge.

use super::{Arc, Line, Nearest, Segment, cross, direction, line_line};
use crate::physics::tolerance::{ROUNDING, TANGENT};
use bevy::math::DVec2;
use std::f64::consts::TAU;

/// A ball's first touch with a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// How far through the move; never negative.
    pub t: f64,
    /// How far along a segment's flat side; `None` on an end cap, a circle or an arc.
    pub t2: Option<f64>,
    /// The unit vector from the shape towards the ball.
    pub normal: DVec2,
}

impl Touch {
    fn now_if_closing(path: Line, nearest: Nearest) -> Option<Self> {
        (path.direction.dot(nearest.normal) < 0.0).then_some(Self { t: 0.0, t2: nearest.t2, normal: nearest.normal })
    }
}

/// The velocity after a frictionless bounce: the part along `normal` is reversed and scaled.
#[inline]
pub fn reflect(velocity: DVec2, normal: DVec2, restitution: f64) -> DVec2 {
    velocity - normal * ((1.0 + restitution) * velocity.dot(normal))
}

/// Against a circle: a peg, an end cap, or another ball when `path` is the relative motion.
///
/// Solves `|d + t v| = reach`. The textbook discriminant cancels near contact, so this uses
/// `(v·v) reach² - cross(d, v)²` and the root `c / (-b + sqrt(disc))`. A graze no deeper than
/// rounding error is a miss, which lets a ball slide over the seam between two tiles.
#[inline]
pub fn sweep_circle(path: Line, center: DVec2, reach: f64) -> Option<Touch> {
    let (d, v) = (path.anchor - center, path.direction);
    let b = d.dot(v);
    if b >= 0.0 {
        return None;
    }
    let (speed_squared, aside) = (v.length_squared(), cross(d, v));
    let firm = reach - ROUNDING * (center.abs().max_element() + reach);
    if aside * aside >= speed_squared * firm * firm {
        return None;
    }
    let c = d.length_squared() - reach * reach;
    if c <= 0.0 {
        return Touch::now_if_closing(path, Nearest::of_point(d, DVec2::Y));
    }
    let root = (speed_squared * reach * reach - aside * aside).max(0.0).sqrt();
    // `d + t v`, written so that a long approach does not cancel.
    let outward = -(v.perp() * aside + v * root);
    Some(Touch { t: c / (root - b), t2: None, normal: Nearest::of_point(outward, DVec2::Y).normal })
}

/// Against a segment's flat sides alone: the t/t2 test on the wall offset towards the ball.
pub fn sweep_face(path: Line, wall: &Segment, reach: f64) -> Option<Touch> {
    sweep_segment(path, wall, reach).filter(|touch| touch.t2.is_some())
}

/// Against a segment whose ends are closed by circles.
///
/// ```
/// use bevy::math::dvec2;
/// use carom::physics::geometry::{Line, Segment, sweep_segment};
///
/// let path = Line { anchor: dvec2(0.0, 0.0), direction: dvec2(100.0, 0.0) };
/// let wall = Segment::new(dvec2(25.0, -10.0), dvec2(25.0, 90.0));
/// let touch = sweep_segment(path, &wall, 5.0).unwrap();
/// assert_eq!((touch.t, touch.t2, touch.normal), (0.2, Some(0.1), dvec2(-1.0, 0.0)));
/// ```
#[inline]
pub fn sweep_segment(path: Line, wall: &Segment, reach: f64) -> Option<Touch> {
    let (start, run) = (wall.line.anchor, wall.line.direction);
    if run == DVec2::ZERO {
        return sweep_circle(path, start, reach);
    }
    let offset = path.anchor - start;
    let along = if offset.dot(wall.normal).abs() > reach {
        let face = wall.offset_towards(path.anchor, reach);
        if path.direction.dot(face.normal) >= 0.0 {
            return None;
        }
        let crossing = line_line(path, face.line).crossing()?;
        // Rounding can put the start a hair past the offset wall, and the crossing behind it.
        let t2 = if crossing.t < 0.0 { offset.dot(run) / run.length_squared() } else { crossing.t2 };
        if (0.0..=1.0).contains(&t2) {
            return Some(Touch { t: crossing.t.max(0.0), t2: Some(t2), normal: face.normal });
        }
        t2
    } else {
        let along = offset.dot(run) / run.length_squared();
        if along > 0.0 && along < 1.0 {
            return Touch::now_if_closing(path, wall.nearest(path.anchor));
        }
        along
    };
    let (end, inward, t2) = if along < 0.5 { (start, run, 0.0) } else { (start + run, -run, 1.0) };
    sweep_circle(path, end, reach).or_else(|| {
        let (t, side) = past_cap(path, end, inward, wall.normal, reach)?;
        let normal = wall.normal * side;
        (path.direction.dot(normal) < 0.0).then_some(Touch { t, t2: Some(t2), normal })
    })
}

/// A ball that only grazes an end cap may go on into the wall's side, as one does that slides from
/// a floor onto a ramp. Gives the `t` at which the ball draws level with `end` on its way `inward`,
/// if it touches the wall there, and the sign of the side it is on.
#[inline]
fn past_cap(path: Line, end: DVec2, inward: DVec2, normal: DVec2, reach: f64) -> Option<(f64, f64)> {
    let behind = (end - path.anchor).dot(inward);
    let approach = path.direction.dot(inward);
    if behind < 0.0 || approach <= 0.0 {
        return None;
    }
    let side = (path.at(behind / approach) - end).dot(normal);
    let error = ROUNDING * (end.abs() + path.anchor.abs()).max_element();
    (side.abs() <= reach + error).then_some((behind / approach, side.signum()))
}

/// Against the curved sides of an arc, which may turn about its centre by `turn` radians for each
/// unit of `t`. Its ends are circles, to be swept with [`sweep_circle`].
pub fn sweep_arc(path: Line, arc: &Arc, turn: f64, reach: f64) -> Option<Touch> {
    let touch = sweep_arc_sides(path, arc, turn, reach);
    if arc.span >= TAU || turn != 0.0 {
        return touch;
    }
    let entries = [(arc.start, 1.0), (arc.start + arc.span, -1.0)].into_iter().filter_map(|(angle, way)| {
        let outward = direction(angle);
        let (t, side) = past_cap(path, arc.center + outward * arc.radius, outward.perp() * way, outward, reach)?;
        let normal = outward * side;
        // On the inside, even the tangent leads into the wall.
        let leaving = path.direction.dot(normal) > if side < 0.0 { TANGENT * path.direction.length() } else { 0.0 };
        (!leaving).then_some(Touch { t, t2: None, normal })
    });
    touch.into_iter().chain(entries).min_by(|a, b| a.t.total_cmp(&b.t))
}

fn sweep_arc_sides(path: Line, arc: &Arc, turn: f64, reach: f64) -> Option<Touch> {
    let covers = |outward: DVec2, t: f64| Arc { start: arc.start + turn * t, ..*arc }.covers(outward);
    let d = path.anchor - arc.center;
    let v = path.direction;
    let distance = d.length();
    let outside = distance > arc.radius;
    if outside {
        let touch = sweep_circle(path, arc.center, arc.radius + reach)?;
        if covers(touch.normal, touch.t) {
            return Some(touch);
        }
    }
    let b = d.dot(v);
    let speed_squared = v.length_squared();
    let aside = cross(d, v);
    let mut inner = (arc.radius - reach).max(0.0);
    let enters = b < 0.0 && speed_squared * inner * inner > aside * aside;
    if distance >= inner && !enters {
        // It never gets clear of the inner side, so it may go no deeper than it is.
        if outside || distance == 0.0 {
            return None;
        } else if b >= 0.0 {
            return (speed_squared > 0.0 && covers(d, 0.0)).then(|| Touch { t: 0.0, t2: None, normal: -d / distance });
        }
        inner = distance;
    }
    // From inside, this form of the discriminant is a sum, which cannot cancel even on a tangent.
    let room = (inner - distance) * (inner + distance);
    let root =
        if room >= 0.0 { b * b + speed_squared * room } else { speed_squared * inner * inner - aside * aside }.sqrt();
    let t = if b > 0.0 { room / (root + b) } else { (root - b) / speed_squared };
    let outward = Nearest::of_point(d + v * t, DVec2::Y).normal;
    (t.is_finite() && covers(outward, t)).then_some(Touch { t, t2: None, normal: -outward })
}
