//! The geometry behind the sweep, drawn over a scene.

use super::{Inked, Pen};
use crate::app::theme::{AMBER, GREEN, VIOLET};
use crate::physics::geometry::{Arc, Segment};
use crate::physics::{Hit, Wall};
use bevy_egui::egui::vec2;

/// In points.
const NORMAL_LENGTH: f64 = 26.0;

#[derive(Clone, Copy, Default)]
pub struct Overlays {
    pub movement: bool,
    pub offsets: bool,
    pub normals: bool,
    pub numbers: bool,
}

/// Where the centre of a ball of this radius is stopped.
pub fn offset_wall(pen: &mut Pen, wall: &Wall, radius: f64) {
    let (reach, ink) = (radius + wall.half_width(), VIOLET.faded(0.6));
    wall.segments().iter().for_each(|segment| pen.capsule(segment, reach, 1.0, ink));
    for arc in wall.arc().into_iter() {
        [reach, -reach]
            .into_iter()
            .for_each(|side| pen.arc(Arc { radius: (arc.radius + side).max(0.0), ..arc }, 1.0, ink));
    }
}

pub fn wall_normals(pen: &mut Pen, wall: &Wall) {
    for Segment { line, normal } in wall.segments() {
        if pen.points(line.direction.length()) > NORMAL_LENGTH as f32 {
            let foot = line.at(0.5) + normal * wall.half_width();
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
