//! Drawing a running scene.

use super::{Mark, Runner};
use crate::app::theme::{self, AMBER, CORAL, CYAN, GREEN, TEXT, VIOLET};
use crate::app::view::overlays::{self, Overlays};
use crate::app::view::{Inked, Pen, pieces};
use crate::physics::Obstacle;
use crate::rules::gauge_speed;
use bevy::math::DVec2;
use bevy_egui::egui::{Color32, Pos2, Vec2, vec2};
use std::time::Instant;

/// Seconds of trail while running, and while paused, when it is there to be clicked.
const TRAIL: f64 = 0.45;
const PAUSED_TRAIL: f64 = 1.4;
/// Widths of the view that all trails together may cover, so that fast balls make no glare.
const MOST_TRAIL_LENGTH: f64 = 24.0;
const FLASH: f64 = 0.3;
const MOST_FLASHES: usize = 40;
const MOST_LABELS: usize = 12;
const MOST_ARROWS: usize = 2000;
const MOST_CLICKABLE: usize = 300;
const MOST_GLOWING: usize = 600;
/// Without a graphics card and with more balls than this, those under this radius in points are specks.
const MOST_SHADED: usize = 20_000;
const SPECK_RADIUS: f32 = 2.5;
/// In points.
const CLICK_RANGE: f32 = 16.0;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub overlays: Overlays,
    /// Whether bounces are shown as dots to click.
    pub clickable: bool,
}

impl Runner {
    pub fn draw(&mut self, pen: &mut Pen, style: Style) {
        let began = Instant::now();
        self.draw_walls(pen, style.overlays);
        self.draw_trails(pen, style.clickable);
        self.draw_balls(pen, style.overlays);
        self.draw_hits(pen, style);
        for (expected, actual, radius) in self.failures.iter().filter_map(|failure| failure.places) {
            pen.dashes(expected, actual, 1.5, TEXT);
            for (at, name, color, side) in [(expected, "expected", GREEN, -1.0), (actual, "actual", CORAL, 1.0)] {
                pen.ring(at, radius + pen.units(3.0), 2.0, color);
                pen.label(at, vec2(0.0, side * (pen.points(radius) + 16.0)), name, 13.0, color);
            }
        }
        pen.canvas.spent += began.elapsed();
    }

    fn draw_walls(&self, pen: &mut Pen, shown: Overlays) {
        let (picture, early) = (&self.picture, self.now() - self.picture.seconds);
        let barriers: Vec<_> = picture.scene.barriers().map(|(_, barrier)| barrier).collect();
        let walls = || picture.walls.iter().map(|(number, wall)| (*number, wall.after(early)));
        walls().filter(|(number, _)| Some(*number) == picture.arena).for_each(|(_, arena)| pieces::floor(pen, &arena));
        for (number, wall) in walls() {
            pieces::piece(pen, &wall, barriers[number], barriers.len());
            if shown.offsets {
                overlays::offset_wall(
                    pen,
                    &wall,
                    if picture.game.is_some() { crate::rules::BALL_RADIUS } else { picture.census.radius },
                );
            }
            if shown.normals {
                overlays::wall_normals(pen, &wall);
            }
        }
    }

    fn color(&self, ball: usize, speed: f64) -> Color32 {
        match (&self.picture.game, self.picture.scene.balls.get(ball).and_then(|ball| ball.rgb())) {
            (_, Some([red, green, blue])) => Color32::from_rgb(red, green, blue),
            (Some(game), _) if ball == game.shot() => theme::speed_color(speed),
            (Some(_), _) => VIOLET,
            (None, _) => theme::ball_color(ball),
        }
    }

    fn trail_seconds(&self, clickable: bool) -> f64 {
        (if clickable { PAUSED_TRAIL } else { TRAIL }).max(1.2 * self.picture.length)
    }

    fn draw_trails(&self, pen: &mut Pen, clickable: bool) {
        let (now, trails, span) = (self.now(), &self.afterglow.trails, self.trail_seconds(clickable));
        let in_level = self.picture.game.is_some();
        let longest = pen.view.bounds().size().max_element() * (MOST_TRAIL_LENGTH / trails.len().max(8) as f64);
        let dimming = if self.inspection.is_some() { 0.3 } else { 1.0 };
        for (ball, trail) in trails.iter().enumerate() {
            let radius = self.picture.balls.get(ball).map_or(crate::rules::BALL_RADIUS, |disc| disc.radius.into());
            let (width, mut covered) = (pen.points(radius).clamp(1.6, 9.0), 0.0);
            let strength =
                |time: f64, covered: f64| (1.0 - ((now - time) / span).max(covered / longest)).max(0.0) as f32;
            for (&(end, to), &(start, from)) in trail.iter().rev().zip(trail.iter().rev().skip(1)) {
                if start >= now || from == to || end == start {
                    continue;
                }
                let speed = gauge_speed((to - from) / (end - start));
                let (end, to) = if end > now { (now, from.lerp(to, (now - start) / (end - start))) } else { (end, to) };
                let (head, color) = (strength(end, covered), self.color(ball, speed));
                covered += from.distance(to);
                if in_level {
                    pen.beam(from, to, 1.4, 1.0, color.faded(if clickable { 0.4 } else { 0.07 }));
                } else if head == 0.0 {
                    break;
                }
                if head > 0.0 {
                    let ink = color
                        .faded(dimming * head * head * if in_level { 0.9 } else { 0.3 })
                        .glowing(if in_level { 12.0 } else { 0.0 });
                    pen.beam(from, to, width * (0.35 + 0.65 * head), (strength(start, covered) / head).powi(2), ink);
                }
            }
        }
    }

    fn draw_balls(&mut self, pen: &mut Pen, shown: Overlays) {
        let mut playback = std::mem::take(&mut self.playback);
        let (picture, view, early) = (&self.picture, pen.view, (self.now() - self.picture.seconds) as f32);
        let positions = playback.at(&picture.trace, picture.balls.iter().map(|ball| ball.position), self.shown);
        let (glowing, scale) = (picture.balls.len() <= MOST_GLOWING, view.scale as f32);
        let (least, spotted) =
            (if glowing { 2.0 } else { 0.6 }, picture.settings.friction > 0.0 || !self.afterglow.angles.is_empty());
        let has_specks = pen.canvas.is_software && picture.balls.len() > MOST_SHADED;
        for (index, (ball, &position)) in picture.balls.iter().zip(positions).enumerate() {
            let (center, radius) = (view.to_screen(position), (ball.radius * scale).max(least));
            if !view.rect.expand(radius).contains(center) {
                continue;
            }
            if has_specks && radius < SPECK_RADIUS {
                pen.canvas.speck(center, radius, self.color(index, 0.0));
            } else {
                let angle = || self.afterglow.angles.get(index).map_or(0.0, |angle| angle + ball.spin * early);
                let facing = if spotted && radius > 3.5 { Vec2::angled(angle()) } else { Vec2::ZERO };
                let color =
                    self.color(index, if picture.game.is_some() { gauge_speed(ball.velocity.as_dvec2()) } else { 0.0 });
                pen.canvas.ball(
                    center,
                    radius,
                    facing,
                    color.glowing(if glowing { radius.clamp(7.0, 14.0) } else { 0.0 }),
                );
            }
        }
        for (ball, &position) in picture.balls.iter().zip(positions).take(if shown.movement { MOST_ARROWS } else { 0 })
        {
            pen.arrow(
                position,
                position + ball.velocity.as_dvec2() / picture.settings.frame_rate,
                1.4,
                TEXT.faded(0.85),
            );
        }
        self.playback = playback;
    }

    /// The hits of the last `seconds`, latest first.
    fn recent(&self, seconds: f64) -> impl Iterator<Item = &Mark> {
        let now = self.now();
        self.afterglow
            .marks
            .iter()
            .rev()
            .skip_while(move |mark| mark.seconds > now)
            .take_while(move |mark| now - mark.seconds < seconds)
    }

    fn clickable(&self) -> impl Iterator<Item = &Mark> {
        let on_trail =
            |trails: &Vec<std::collections::VecDeque<(f64, DVec2)>>| Some(self.now() - trails.last()?.front()?.0);
        let whole_shot = on_trail(&self.afterglow.trails).filter(|_| self.picture.game.is_some());
        self.recent(whole_shot.unwrap_or(0.6 * self.trail_seconds(true))).take(MOST_CLICKABLE)
    }

    fn draw_hits(&self, pen: &mut Pen, style: Style) {
        let now = self.now();
        for mark in self.recent(FLASH).take(if style.clickable { 0 } else { MOST_FLASHES }) {
            let (hit, age) = (&mark.hit, (now - mark.seconds) / FLASH);
            let radius = self.picture.balls.get(hit.ball).map_or(0.0, |ball| f64::from(ball.radius));
            // A crowd's flashes are dimmed, and a gentle touch has next to none, so nothing strobes.
            let force = (pen.points((hit.after - hit.before).length()) / 500.0).min(1.0)
                / (1.0 + self.picture.hit_count as f32 / 6.0);
            let (color, force) = if matches!(hit.obstacle, Obstacle::Sensor(_)) { (GREEN, 0.6) } else { (TEXT, force) };
            let (at, fade) = (hit.position - hit.normal * radius, force * (1.0 - age as f32).powi(2));
            pen.ring(at, pen.units(3.0 + 17.0 * age.sqrt()), 1.4, color.faded(0.7 * fade));
            pen.dot(at, 2.5, color.faded(fade).glowing(16.0));
        }
        for mark in self.recent(self.trail_seconds(true)).take(if self.inspection.is_some() { 0 } else { MOST_LABELS })
        {
            if style.overlays.normals {
                overlays::hit_normal(pen, &mark.hit);
            }
            if style.overlays.numbers {
                overlays::hit_numbers(pen, &mark.hit);
            }
        }
        for mark in self.clickable().filter(|_| style.clickable) {
            pen.ring(
                mark.hit.position,
                pen.units(4.0),
                1.5,
                if mark.hit.passed { CYAN } else { AMBER }.faded(if self.inspection.is_some() { 0.3 } else { 1.0 }),
            );
        }
    }

    /// The bounce under the pointer.
    pub fn mark_at(&self, pen: &Pen, pointer: Pos2) -> Option<Mark> {
        let distance = |mark: &Mark| pen.view.to_screen(mark.hit.position).distance(pointer);
        self.clickable()
            .copied()
            .filter(|mark| distance(mark) < CLICK_RANGE)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
