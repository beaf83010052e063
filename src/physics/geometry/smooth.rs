//! A smooth line through points, made of arcs that meet on a common tangent: two from each point to the next.

use super::{Arc, Curve, Segment, cross};
use bevy::math::DVec2;

/// In radians. An arc that turns less is made straight, since its centre would be too far off to be precise.
const LEAST_TURN: f64 = 1e-3;

/// Visits each arc or straight stretch, and after an arc the points that cap it.
pub(crate) fn smooth_through(points: &[DVec2], mut visit: impl FnMut(Curve)) {
    let mut points = points.to_vec();
    points.dedup();
    if let [only] = points[..] {
        return visit(Curve::Straight(Segment::new(only, only)));
    }
    let tangents = tangents(&points);
    for (ends, ways) in points.windows(2).zip(tangents.windows(2)) {
        let joint = joint([ends[0], ends[1]], [ways[0], ways[1]]);
        for curve in [bend(ends[0], ways[0], joint), bend(ends[1], -ways[1], joint)] {
            visit(curve);
            if let Curve::Round(arc) = curve {
                for end in arc.ends() {
                    visit(Curve::Straight(Segment::new(end, end)));
                }
            }
        }
    }
}

/// At each point, that of the circle through it and its neighbours. So points on a circle give that circle.
fn tangents(points: &[DVec2]) -> Vec<DVec2> {
    let chords: Vec<DVec2> = points.windows(2).map(|ends| ends[1] - ends[0]).collect();
    let (Some(&first), Some(&last)) = (chords.first(), chords.last()) else { return Vec::new() };
    let between = chords.windows(2).map(|pair| {
        let [before, after] = [pair[0], pair[1]];
        let blend = before / before.length_squared() + after / after.length_squared();
        blend.try_normalize().unwrap_or(after.perp().normalize_or(DVec2::X))
    });
    let between: Vec<DVec2> = between.collect();
    let at_end = |chord: DVec2, neighbour: Option<&DVec2>| {
        let along = chord.normalize_or(DVec2::X);
        neighbour.map_or(along, |&way| 2.0 * way.dot(along) * along - way)
    };
    [&[at_end(first, between.first())], &between[..], &[at_end(last, between.last())]].concat()
}

/// Where the two arcs meet, such that the lines along their tangents are equally long.
fn joint([start, end]: [DVec2; 2], [leaving, arriving]: [DVec2; 2]) -> DVec2 {
    let chord = end - start;
    let along = chord.dot(leaving + arriving);
    let spread = (leaving - arriving).length_squared();
    let reach = chord.length_squared() / (along + (along * along + spread * chord.length_squared()).sqrt());
    let joint = start.midpoint(end) + (leaving - arriving) * reach / 2.0;
    if joint.is_finite() { joint } else { start.midpoint(end) }
}

/// The arc that leaves `start` along `way`, and gets to `end`.
fn bend(start: DVec2, way: DVec2, end: DVec2) -> Curve {
    let chord = end - start;
    let turn = 2.0 * libm::atan2(cross(way, chord), way.dot(chord));
    let to_left = chord.length_squared() / (2.0 * cross(way, chord));
    if turn.abs() < LEAST_TURN || !to_left.is_finite() {
        return Curve::Straight(Segment::new(start, end));
    }
    let center = start + way.perp() * to_left;
    let arm = if turn > 0.0 { start - center } else { end - center };
    Curve::Round(Arc { center, radius: to_left.abs(), start: libm::atan2(arm.y, arm.x), span: turn.abs() })
}
