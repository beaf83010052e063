//! How gates and tanks look. Each gate has a sign as well as a colour.

use super::{Inked, Pen};
use crate::app::theme::NIGHT;
use crate::physics::Wall;
use crate::physics::geometry::direction;
use crate::scene::Role;
use bevy_egui::egui::{Color32, Vec2};
use std::f64::consts::TAU;

/// A veil between two posts. A thumbnail has no room for its sign.
pub fn gate(pen: &mut Pen, wall: &Wall, role: Role, color: Color32, is_thumbnail: bool) {
    let curves = wall.curves();
    let Some(first) = curves.first() else { return };
    for &curve in &curves {
        pen.curve(curve, if is_thumbnail { 1.4 } else { 7.0 }, color.faded(if is_thumbnail { 1.0 } else { 0.14 }));
    }
    if is_thumbnail {
        return;
    }
    for &curve in &curves {
        pen.curve(curve, 1.2, color.glowing(10.0));
        for end in [0.0, 1.0] {
            pen.dot(curve.at(end), 4.0, color.glowing(10.0));
        }
    }
    let sign = match role {
        Role::Splitter => "1→3",
        Role::Booster => "»",
        Role::Multiplier => "×",
        _ => "+4",
    };
    pen.label(first.at(0.5), Vec2::ZERO, sign, if sign.chars().count() == 1 { 17.0 } else { 12.0 }, color);
}

/// A round vessel, full of sparks.
pub fn tank(pen: &mut Pen, wall: &Wall, color: Color32) {
    const SPARKS: u32 = 8;
    let bounds = wall.bounds();
    let (center, radius) = (bounds.center(), bounds.size().max_element() / 2.0);
    pen.dot(center, pen.points(radius), NIGHT);
    pen.ring(center, radius, pen.points(0.12 * radius).max(1.2), color.glowing(pen.points(0.7 * radius).min(20.0)));
    for spark in 0..SPARKS {
        let way = direction(TAU * f64::from(spark) / f64::from(SPARKS)) * radius;
        pen.line(center + 0.3 * way, center + 0.68 * way, pen.points(0.13 * radius), color);
    }
}
