//! A sheet's picture, and its handles.

use super::sheet::{Figure, WALL};
use crate::app::theme::{NIGHT, TEXT};
use crate::app::view::{Inked, Pen};
use bevy::math::DVec2;
use bevy_egui::egui::{self, Color32, vec2};

pub fn draw(pen: &mut Pen, mark: &Figure, color: Color32) {
    match *mark {
        Figure::Arrow(line) => pen.arrow(line.anchor, line.at(1.0), 2.6, color.glowing(5.0)),
        Figure::Solid(line) => pen.line(line.anchor, line.at(1.0), 4.0, color.glowing(10.0)),
        Figure::Dashed(line) => pen.dashes(line.anchor, line.at(1.0), 1.8, color),
        Figure::Endless(line) => pen.endless(line, color.faded(0.4)),
        Figure::Ruler(line) => {
            let across = line.direction.perp().normalize_or_zero();
            for tenth in 0..=10 {
                let at = line.at(f64::from(tenth) / 10.0);
                let reach = pen.units(if tenth % 5 == 0 { 9.0 } else { 5.0 });
                pen.line(at, at - across * reach, 1.3, color);
                if tenth % 5 == 0 && pen.points(line.direction.length()) > 70.0 {
                    pen.label(at - across * pen.units(23.0), egui::Vec2::ZERO, f64::from(tenth) / 10.0, 13.0, color);
                }
            }
        }
        Figure::Area(corner, a, b) => {
            let [first, second, third, fourth] =
                [corner, corner + a, corner + a + b, corner + b].map(|point| pen.view.to_screen(point));
            pen.canvas.triangle([first, second, third], color.faded(0.03));
            pen.canvas.triangle([first, third, fourth], color.faded(0.03));
            pen.dashes(corner, corner + b, 1.5, WALL.faded(0.7));
        }
        Figure::Ball(center, radius) => pen.ball(center, radius, color.faded(0.55).glowing(12.0)),
        Figure::Ring(center, radius) => pen.ring(center, radius, 1.6, color.faded(0.8)),
        Figure::Capsule(ref segment, reach) => pen.capsule(segment, reach, 1.8, color),
        Figure::Dot(at) => pen.dot(at, 5.5, color.glowing(10.0)),
        Figure::Label(at, side, ref text) => {
            let reach = vec2(18.0 + 3.8 * text.len() as f32, 23.0);
            pen.label(at, vec2(side.x as f32, -side.y as f32) * reach, text, 16.0, color);
        }
    }
}

pub fn handle(pen: &mut Pen, at: DVec2, is_held: bool) {
    let radius = pen.units(if is_held { 8.0 } else { 6.5 });
    pen.ring(at, radius, 4.0, NIGHT.faded(0.7));
    pen.ring(at, radius, 2.2, TEXT.glowing(6.0));
}
