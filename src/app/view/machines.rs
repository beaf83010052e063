//! How joints and links look.

use super::{Inked, Pen};
use crate::app::theme::{BRASS, MUTED, NIGHT, TEXT};
use crate::physics::geometry::{Line, direction};
use crate::physics::{JointKind, Link, LinkEnd, LinkKind, Wall};
use bevy::math::DVec2;

/// Straight lines in a slack rope.
const ROPE_PARTS: u32 = 16;
/// In points: half a spring's width, the length of one turn of it at rest, and of a slider's rail that has no limit.
const COIL_WIDTH: f64 = 5.0;
const COIL_PITCH: f64 = 12.0;
const ENDLESS_RAIL: f64 = 40.0;
const MOST_COILS: f64 = 30.0;
/// In points, and in radians: the radius of the spiral that stands for a hinge's spring, and how far it winds.
const SPIRAL: (f64, f64) = (15.0, 14.0);

/// A link between these places. A slack rope sags towards `gravity`, for the eye only.
pub fn link(pen: &mut Pen, link: &Link, [from, to]: [DVec2; 2], gravity: DVec2) {
    match link.kind {
        LinkKind::Rope => rope(pen, Line::through(from, to), link.length, gravity),
        LinkKind::Rod => pen.line(from, to, 3.5, MUTED),
        LinkKind::Spring { .. } => coil(pen, Line::through(from, to), link.length),
    }
    if let LinkEnd::Anchor(anchor) = link.to {
        pin(pen, anchor, 4.5);
    }
}

fn pin(pen: &mut Pen, at: DVec2, radius: f32) {
    pen.dot(at, radius, TEXT);
    pen.dot(at, radius - 2.0, NIGHT);
}

fn rope(pen: &mut Pen, line: Line, length: f64, gravity: DVec2) {
    let distance = line.direction.length();
    // A parabola of this depth is about as long as the rope.
    let depth = (3.0 / 16.0 * (length * length - distance * distance)).max(0.0).sqrt();
    if pen.points(depth) < 1.0 {
        return pen.line(line.anchor, line.at(1.0), 1.6, TEXT.faded(0.8));
    }
    let sag = gravity.try_normalize().unwrap_or(line.direction.perp().normalize_or(DVec2::NEG_Y)) * depth;
    let point = |part: u32| {
        let share = f64::from(part) / f64::from(ROPE_PARTS);
        line.at(share) + sag * (4.0 * share * (1.0 - share))
    };
    for part in 0..ROPE_PARTS {
        pen.line(point(part), point(part + 1), 1.6, TEXT.faded(0.8));
    }
}

/// A zigzag that has as many turns as suit its length at rest.
fn coil(pen: &mut Pen, line: Line, rest_length: f64) {
    let corners = 2 * (rest_length / pen.units(COIL_PITCH)).round().clamp(4.0, MOST_COILS) as u32;
    let side = line.direction.perp().normalize_or_zero() * pen.units(COIL_WIDTH);
    let corner = |number: u32| {
        let way = if number.is_multiple_of(2) { side } else { -side };
        line.at(0.1 + 0.8 * (f64::from(number) + 0.5) / f64::from(corners)) + way
    };
    let points =
        [line.anchor, line.at(0.1)].into_iter().chain((0..corners).map(corner)).chain([line.at(0.9), line.at(1.0)]);
    for &[from, to] in points.collect::<Vec<_>>().array_windows() {
        pen.line(from, to, 1.6, BRASS);
    }
}

/// What lies behind a wall with a joint: a slider's rail, and a spring.
pub fn mounting(pen: &mut Pen, wall: &Wall) {
    let Some((joint, (place, _))) = wall.joint.zip(wall.joint_motion()) else { return };
    let JointKind::Slider { axis, .. } = joint.kind else {
        let spiral = |share: f64| {
            wall.position + direction(SPIRAL.1 * share + place * (1.0 - share)) * pen.units(SPIRAL.0 * share)
        };
        let points: Vec<_> =
            (0..=48).filter(|_| joint.stiffness > 0.0).map(|part| spiral(f64::from(part) / 48.0)).collect();
        return points.array_windows().for_each(|&[from, to]| pen.line(from, to, 1.3, BRASS.faded(0.7)));
    };
    let along = axis.normalize_or_zero();
    let at = |other_place: f64| wall.middle() + along * (other_place - place);
    let room = pen.units(ENDLESS_RAIL);
    let [back, ahead] = joint.limits.map(|limit| if limit.is_finite() { limit } else { place + room.copysign(limit) });
    pen.dashes(at(back), at(ahead), 1.2, MUTED.faded(0.6));
    let side = along.perp() * pen.units(COIL_WIDTH);
    for limit in joint.limits.into_iter().filter(|limit| limit.is_finite()) {
        pen.line(at(limit) - side, at(limit) + side, 1.6, MUTED.faded(0.6));
    }
    if joint.stiffness > 0.0 {
        let base = if joint.limits[0].is_finite() { back - room / 4.0 } else { joint.rest.min(0.0).min(place) - room };
        coil(pen, Line::through(at(base), at(place)), joint.rest.max(0.0) - base);
    }
}

/// What lies in front of it: the pin of a hinge.
pub fn hinge(pen: &mut Pen, wall: &Wall) {
    if wall.joint.is_some_and(|joint| joint.kind == JointKind::Hinge) {
        // A peg that swings about a point beside it, or an arc, would otherwise seem to float.
        if wall.distance(wall.position) > 0.0 {
            let nearest = wall
                .curves()
                .into_iter()
                .map(|curve| curve.at(0.5))
                .min_by(|a, b| a.distance(wall.position).total_cmp(&b.distance(wall.position)));
            nearest.into_iter().for_each(|end| pen.dashes(wall.position, end, 1.2, BRASS.faded(0.6)));
        }
        pin(pen, wall.position, 5.0);
    }
}
