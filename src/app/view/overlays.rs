//! The geometry behind the sweep, drawn over a scene.

use super::{Inked, Pen};
use crate::app::theme::{AMBER, GREEN, VIOLET};
use crate::physics::geometry::{Arc, Curve};
use crate::physics::{Hit, Wall};
use bevy::prelude::Resource;
use bevy_egui::egui::vec2;

/// In points.
const NORMAL_LENGTH: f64 = 26.0;

/// Which are switched on.
#[derive(Resource, Clone, Copy, Default)]
pub struct Overlays {
    pub movement: bool,
    pub offsets: bool,
    pub normals: bool,
    pub numbers: bool,
}

/// Where the centre of a ball of this radius is stopped.
pub fn offset_wall(pen: &mut Pen, wall: &Wall, radius: f64) {
    let reach = radius + wall.half_width();
    let ink = VIOLET.faded(0.6);
    for curve in wall.curves() {
        match curve {
            Curve::Straight(segment) => pen.capsule(&segment, reach, 1.0, ink),
            Curve::Round(arc) => {
                pen.arc(Arc { radius: arc.radius + reach, ..arc }, 1.0, ink);
                pen.arc(Arc { radius: (arc.radius - reach).max(0.0), ..arc }, 1.0, ink);
            }
        }
    }
}

/// One at the middle of each curve that has room for it.
pub fn wall_normals(pen: &mut Pen, wall: &Wall) {
    for curve in wall.curves() {
        let middle = curve.at(0.5);
        let (normal, length) = match curve {
            Curve::Straight(segment) => (segment.normal, segment.line.direction.length()),
            Curve::Round(arc) => ((arc.center - middle).normalize_or_zero(), arc.radius * arc.span),
        };
        if length > pen.units(NORMAL_LENGTH) {
            let foot = middle + normal * wall.half_width();
            pen.arrow(foot, foot + normal * pen.units(NORMAL_LENGTH * 0.7), 1.2, GREEN.faded(0.5));
        }
    }
}

pub fn hit_normal(pen: &mut Pen, hit: &Hit) {
    pen.arrow(hit.position, hit.position + hit.normal * pen.units(NORMAL_LENGTH), 1.6, GREEN);
}

pub fn hit_numbers(pen: &mut Pen, hit: &Hit) {
    let text = hit.t2.map_or(format!("t {:.2}", hit.t), |t2| format!("t {:.2}  t2 {t2:.2}", hit.t));
    pen.dot(hit.position, 2.5, AMBER);
    pen.label(hit.position, vec2(hit.normal.x as f32 * 62.0, hit.normal.y as f32 * -38.0), text, 12.5, AMBER);
}
