//! Drawing in world coordinates. Widths are in points, so they look the same at any zoom.

use super::camera::View;
use super::canvas::{Canvas, Ink};
use crate::app::theme;
use crate::physics::Wall;
use crate::physics::geometry::{Arc, Curve, Line, Segment, cross};
use bevy::math::DVec2;
use bevy_egui::egui::{Align2, Color32, Context, FontId, LayerId, Painter, Vec2, vec2};
use std::f64::consts::TAU;

/// In points: a dash and its gap, and an arrow's head for each point of its width.
const DASH: f64 = 10.0;
const ARROW_HEAD: f64 = 6.5;

pub struct Pen<'a> {
    pub canvas: &'a mut Canvas,
    pub view: View,
    painter: Painter,
}

impl<'a> Pen<'a> {
    pub fn new(context: &Context, canvas: &'a mut Canvas, view: View) -> Self {
        Self { canvas, view, painter: Painter::new(context.clone(), LayerId::background(), view.rect) }
    }

    pub fn points(&self, length: f64) -> f32 {
        self.view.points(length)
    }

    pub fn units(&self, points: f64) -> f64 {
        self.view.units(points)
    }

    /// The part of a segment that is within `margin` points of the view.
    pub fn visible(&self, from: DVec2, to: DVec2, margin: f32) -> Option<(DVec2, DVec2)> {
        let bounds = self.view.bounds().grown(self.units(f64::from(margin) + 20.0));
        let line = Line::through(from, to);
        if bounds.contains(from) && bounds.contains(to) {
            return Some((from, to));
        }
        let a = (bounds.min - from) / line.direction;
        let b = (bounds.max - from) / line.direction;
        let enter = a.min(b).max_element().max(0.0);
        let leave = a.max(b).min_element().min(1.0);
        (enter <= leave).then(|| (line.at(enter), line.at(leave)))
    }

    pub fn line(&mut self, from: DVec2, to: DVec2, width: f32, ink: impl Into<Ink>) {
        if let Some((from, to)) = self.visible(from, to, width) {
            self.canvas.stroke(self.view.to_screen(from), self.view.to_screen(to), width / 2.0, ink.into());
        }
    }

    /// Added light; see [`Canvas::beam`].
    pub fn beam(&mut self, from: DVec2, to: DVec2, width: f32, start_share: f32, ink: Ink) {
        if let Some((from, to)) = self.visible(from, to, width) {
            self.canvas.beam(self.view.to_screen(from), self.view.to_screen(to), width / 2.0, start_share, ink);
        }
    }

    /// Evenly spread places on the visible part of a segment, about `spacing` points apart.
    pub fn along(&self, from: DVec2, to: DVec2, spacing: f64) -> impl Iterator<Item = Line> + use<> {
        let (from, to) = self.visible(from, to, 0.0).unwrap_or((from, from));
        let count = (from.distance(to) / self.units(spacing)).ceil().min(1000.0);
        (0..count as u32)
            .map(move |i| Line { anchor: from.lerp(to, f64::from(i) / count), direction: (to - from) / count })
    }

    pub fn dashes(&mut self, from: DVec2, to: DVec2, width: f32, ink: impl Into<Ink> + Copy) {
        for dash in self.along(from, to, DASH) {
            self.line(dash.at(0.25), dash.at(0.75), width, ink);
        }
    }

    /// A line without ends.
    pub fn endless(&mut self, line: Line, ink: impl Into<Ink> + Copy) {
        let along = line.direction.normalize_or_zero();
        let nearest = line.anchor + along * along.dot(self.view.center - line.anchor);
        let reach = self.view.bounds().size().length();
        self.dashes(nearest - along * reach, nearest + along * reach, 1.0, ink);
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, width: f32, ink: impl Into<Ink> + Copy) {
        let back =
            (from - to).normalize_or_zero() * self.units(ARROW_HEAD * f64::from(width)).min(from.distance(to) / 2.0);
        for tail in [from, to + back + back.perp() * 0.4, to + back - back.perp() * 0.4] {
            self.line(tail, to, width, ink);
        }
    }

    pub fn dot(&mut self, at: DVec2, radius: f32, ink: impl Into<Ink>) {
        self.line(at, at, 2.0 * radius, ink);
    }

    pub fn cross(&mut self, at: DVec2, radius: f64, ink: impl Into<Ink> + Copy) {
        let arm = DVec2::splat(self.units(radius));
        for arm in [arm, arm.perp()] {
            self.line(at - arm, at + arm, 2.5, ink);
        }
    }

    pub fn arc(&mut self, arc: Arc, width: f32, ink: impl Into<Ink>) {
        let angles = vec2(arc.start as f32, if arc.span >= TAU { 7.0 } else { arc.span as f32 });
        self.canvas.arc(self.view.to_screen(arc.center), self.points(arc.radius), angles, width / 2.0, ink.into());
    }

    pub fn curve(&mut self, curve: Curve, width: f32, ink: impl Into<Ink>) {
        match curve {
            Curve::Straight(Segment { line, .. }) => self.line(line.anchor, line.at(1.0), width, ink),
            Curve::Round(arc) => self.arc(arc, width, ink),
        }
    }

    pub fn ring(&mut self, center: DVec2, radius: f64, width: f32, ink: impl Into<Ink>) {
        self.arc(Arc { center, radius, start: 0.0, span: TAU }, width, ink);
    }

    pub fn ball(&mut self, center: DVec2, radius: f64, ink: impl Into<Ink>) {
        self.canvas.ball(self.view.to_screen(center), self.points(radius).max(2.0), Vec2::ZERO, ink.into());
    }

    /// Where a ball's centre cannot go: the segment offset to both sides, closed by two caps.
    pub fn capsule(&mut self, segment: &Segment, reach: f64, width: f32, ink: impl Into<Ink> + Copy) {
        let Line { anchor, direction } = segment.line;
        if direction == DVec2::ZERO {
            return self.ring(anchor, reach, width, ink);
        }
        for (side, end, outward) in [(reach, anchor, -direction), (-reach, anchor + direction, direction)] {
            self.line(anchor + segment.normal * side, anchor + direction + segment.normal * side, width, ink);
            self.arc(
                Arc { center: end, radius: reach, start: outward.to_angle() - TAU / 4.0, span: TAU / 2.0 },
                width,
                ink,
            );
        }
    }

    /// Tints the inside of a closed wall, if all of it can be seen from its middle.
    pub fn tint(&mut self, outline: &Wall, ink: Ink) {
        let mut sides = Vec::new();
        for curve in outline.curves() {
            match curve {
                Curve::Straight(side) => sides.push(side.line),
                Curve::Round(circle) => return self.dot(circle.center, self.points(circle.radius), ink),
            }
        }
        let middle = sides.iter().map(|side| side.anchor).sum::<DVec2>() / sides.len() as f64;
        let turns = || sides.iter().map(|side| cross(side.anchor - middle, side.direction));
        if turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0) {
            for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
                self.canvas.triangle([middle, side.anchor, next.anchor].map(|corner| self.view.to_screen(corner)), ink);
            }
        }
    }

    /// Text on a dark plate, centred `offset` points from a place.
    pub fn label(&self, at: DVec2, offset: Vec2, text: impl ToString, size: f32, color: Color32) {
        let galley = self.painter.layout_no_wrap(text.to_string(), FontId::proportional(size), color);
        let rect = Align2::CENTER_CENTER.anchor_size(self.view.to_screen(at) + offset, galley.size());
        if self.view.rect.contains(self.view.to_screen(at)) {
            let room = self.view.rect.shrink(6.0);
            let rect = rect.translate((room.min - rect.min).max(Vec2::ZERO) + (room.max - rect.max).min(Vec2::ZERO));
            self.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 5.0, theme::NIGHT.gamma_multiply(0.96));
            self.painter.galley(rect.min, galley, color);
        }
    }
}
