//! The launcher, and the line that shows what its shot will do.

use super::{Inked, Pen, bricks, pieces};
use crate::app::theme::{MUTED, TEXT, VIOLET, speed_color};
use crate::physics::geometry::direction;
use crate::physics::{BallId, Wall, WallId};
use crate::rules::{BALL_RADIUS, Game, Preview, gauge_speed};
use crate::scene::Scene;
use bevy::math::DVec2;
use bevy_egui::egui::vec2;
use std::collections::{BTreeMap, BTreeSet};

/// In points.
const DOT_SPACING: f64 = 9.0;
const LAUNCHER_ROOM: f32 = 110.0;
const MOST_STRETCHES: usize = 4000;
const MOST_DOTS_A_STRETCH: f64 = 400.0;

/// `wall` finds one where it now stands.
pub fn draw<'a>(
    pen: &mut Pen,
    (scene, game): (&Scene, &Game),
    (preview, degrees): (&Preview, f64),
    wall: impl Fn(WallId) -> Option<&'a Wall>,
) {
    let bricks: BTreeSet<WallId> =
        preview.smashes.iter().filter(|smash| smash.is_brick).map(|smash| smash.wall).collect();
    bricks::draw(pen, scene, true, |wall| bricks.contains(&wall));
    for target in preview.smashes.iter().filter(|smash| !smash.is_brick).filter_map(|smash| wall(smash.wall)) {
        pieces::outline(pen, target, 3.0, TEXT.glowing(20.0));
    }
    for ghost in &preview.walls_met {
        pieces::outline(pen, ghost, pen.points(2.0 * ghost.half_width()).max(2.0), TEXT.faded(0.16));
    }
    line(pen, preview, preview.fired);
    pieces::launcher(pen, game.launcher, direction(degrees.to_radians()));
    pen.ball(game.launcher, BALL_RADIUS, speed_color(game.situation.speed.into()).glowing(10.0));
    let behind_barrel = vec2(if degrees < 90.0 { -50.0 } else { 50.0 }, 4.0);
    pen.label(game.launcher, behind_barrel, format!("{degrees:.1}°"), 13.0, MUTED);
    if let Some(end) = preview.path.iter().rfind(|stretch| stretch.ball == preview.fired).filter(|_| game.carries) {
        let (text, color) = match preview.next_speed {
            _ if preview.bursts => ("Burst!".into(), TEXT),
            Some(speed) => (format!("Carries over {speed}"), speed_color(speed.into())),
            None => return,
        };
        let crowds_launcher = pen.points(end.to.distance(game.launcher)) < LAUNCHER_ROOM;
        let (at, rise) = if crowds_launcher { (game.launcher, 48.0) } else { (end.to, 20.0) };
        pen.label(at, vec2(0.0, -rise), text, 14.0, color);
    }
}

fn line(pen: &mut Pen, preview: &Preview, fired: BallId) {
    let spacing = pen.units(DOT_SPACING);
    // Each ball's dots are spaced along its whole path, however short its stretches are.
    let mut to_next_dot: BTreeMap<BallId, f64> = BTreeMap::new();
    for stretch in preview.path.iter().take(MOST_STRETCHES) {
        let color = if stretch.ball < fired { VIOLET } else { speed_color(gauge_speed(DVec2::X * stretch.speed)) };
        let (radius, opacity) = if stretch.ball > fired { (1.3, 0.65) } else { (1.8, 0.95) };
        let length = stretch.from.distance(stretch.to).min(MOST_DOTS_A_STRETCH * spacing);
        let along = to_next_dot.entry(stretch.ball).or_default();
        while *along < length {
            pen.dot(stretch.from.move_towards(stretch.to, *along), radius, color.faded(opacity));
            *along += spacing;
        }
        *along -= length;
    }
    for hit in preview.hits.iter().filter(|hit| !hit.passed && hit.ball == fired) {
        pen.ring(hit.position, BALL_RADIUS, 1.2, speed_color(gauge_speed(hit.before)).faded(0.8));
    }
}
