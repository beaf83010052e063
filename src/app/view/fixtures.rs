//! How zones and sources look. A zone's pattern says what it does: grains brake, waves drag, arrows pull.

use super::{Ink, Inked, Pen};
use crate::app::theme::{AMBER, CYAN, GREEN, NIGHT, VIOLET};
use crate::physics::{Source, Wall, Zone};
use bevy::math::{DVec2, dvec2};

/// In points, between the marks of a pattern.
const SPACING: f64 = 20.0;

pub fn zone(pen: &mut Pen, zone: &Zone) {
    let outline = zone.outline();
    let color = match zone {
        Zone { gravity: Some(_), .. } => VIOLET,
        Zone { drag: Some(_), .. } => CYAN,
        _ => AMBER,
    };
    pen.tint(&outline, color.faded(0.1));
    for side in outline.curves() {
        pen.curve(side, 1.2, color.faded(0.45));
    }
    let ink = color.faded(0.55);
    let size = pen.units(4.0);
    for at in marks(pen, &outline, SPACING) {
        if let Some(way) = zone.gravity.and_then(DVec2::try_normalize) {
            chevron(pen, at, way * size, ink);
        } else if zone.drag.is_some() {
            for wave in [dvec2(-1.5, -0.3), dvec2(-0.5, 0.3), dvec2(0.5, -0.3), dvec2(1.5, 0.3)].windows(2) {
                pen.line(at + wave[0] * size, at + wave[1] * size, 1.3, ink);
            }
        } else {
            pen.dot(at, 1.3, ink);
        }
    }
}

/// Wide, faint arrows over all that is inside the outline.
pub fn pull(pen: &mut Pen, outline: &Wall, gravity: DVec2, ink: Ink) {
    let Some(way) = gravity.try_normalize() else { return };
    let way = way * pen.units(9.0);
    for at in marks(pen, outline, 4.0 * SPACING) {
        chevron(pen, at, way, ink);
        chevron(pen, at - way, way, ink);
    }
}

fn chevron(pen: &mut Pen, at: DVec2, way: DVec2, ink: Ink) {
    for side in [way.perp(), -way.perp()] {
        pen.line(at + side - way / 2.0, at + way / 2.0, 1.4, ink);
    }
}

/// The points of a staggered grid that are on screen and inside the outline.
fn marks(pen: &Pen, outline: &Wall, points: f64) -> Vec<DVec2> {
    let spacing = pen.units(points);
    let shown = outline.bounds().grown(-spacing / 3.0).intersection(pen.view.bounds());
    let first = (shown.min / spacing).ceil();
    let counts = ((shown.max / spacing).floor() - first + 1.0).min(DVec2::splat(500.0)).as_uvec2();
    let cells = (0..counts.y).flat_map(|row| (0..counts.x).map(move |column| first + dvec2(column.into(), row.into())));
    let grid: Vec<DVec2> =
        cells.map(|cell| (cell + dvec2(cell.y.rem_euclid(2.0) / 2.0 - 0.25, 0.0)) * spacing).collect();
    let inside = outline.encloses_each(grid.iter().copied());
    grid.into_iter().zip(inside).filter(|&(_, inside)| inside).map(|(at, _)| at).collect()
}

/// A spout that points the way its balls go.
pub fn source(pen: &mut Pen, Source { ball, .. }: &Source) {
    let radius = pen.points(ball.radius).max(3.0) + 2.0;
    let mouth = ball.position + ball.velocity.normalize_or_zero() * pen.units(f64::from(radius) + 6.0);
    pen.line(ball.position, mouth, radius + 4.0, GREEN);
    pen.dot(ball.position, radius + 2.0, GREEN.glowing(12.0));
    pen.line(ball.position, mouth, radius, NIGHT);
    pen.dot(ball.position, radius, NIGHT);
}
