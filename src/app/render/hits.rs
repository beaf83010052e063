//! The recent hits: a flash while running, and a ring to click while paused.

use super::trails::{self, PAUSED_SPAN};
use crate::app::board::{BoardState, Control, Mark};
use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, TEXT};
use crate::app::view::overlays::{self, Overlays};
use crate::app::view::{Easel, Inked, Viewport};
use crate::physics::Obstacle;
use bevy::prelude::*;
use bevy_egui::egui::{self, vec2};

const FLASH_SECONDS: f64 = 0.3;
const MOST_FLASHES: usize = 40;
const MOST_LABELS: usize = 12;
const MOST_CLICKABLE: usize = 300;
/// In points.
const CLICK_RANGE: f32 = 16.0;

pub fn flash(mut easel: Easel, board: BoardState) {
    if board.clock.is_paused {
        return;
    }
    let mut pen = easel.pen();
    let now = board.clock.now();
    // A crowd's flashes are dimmed, and a gentle touch has next to none, so nothing strobes.
    let crowding = 1.0 + board.marks.last_count as f32 / 6.0;
    let unbroken = board.marks.recent(now, FLASH_SECONDS).filter(|mark| !mark.hit.broke);
    for Mark { hit, seconds, .. } in unbroken.take(MOST_FLASHES) {
        let (color, force) = match hit.obstacle {
            Obstacle::Sensor(_) => (GREEN, 0.6 / crowding),
            Obstacle::Ball(_) | Obstacle::Wall(_) => {
                (TEXT, (pen.points((hit.after - hit.before).length()) / 500.0).min(1.0) / crowding)
            }
        };
        let age = (now - seconds) / FLASH_SECONDS;
        let fade = force * (1.0 - age as f32).powi(2);
        let touch = hit.position - hit.normal * trails::radius_of(hit.ball, board.scenery());
        pen.ring(touch, pen.units(3.0 + 17.0 * age.sqrt()), 1.4, color.faded(0.7 * fade));
        pen.dot(touch, 2.5, color.faded(fade).glowing(16.0));
    }
}

pub fn annotate(mut easel: Easel, board: BoardState, shown: Res<Overlays>) {
    if board.inspection().is_some() {
        return;
    }
    let pen = &mut easel.pen();
    let span = trails::span(PAUSED_SPAN, &board.clock);
    for mark in board.marks.recent(board.clock.now(), span).take(MOST_LABELS) {
        if shown.normals {
            overlays::hit_normal(pen, &mark.hit);
        }
        if shown.numbers {
            overlays::hit_numbers(pen, &mark.hit);
        }
    }
}

/// While paused: the hits on the trails, which in a level are those of the whole shot.
fn clickable<'a>(board: &'a BoardState) -> impl Iterator<Item = &'a Mark> + use<'a> {
    let now = board.clock.now();
    let fired_at = board.game().and_then(|game| Some(game.shot.as_ref()?.fliers[0].born));
    let span = fired_at.map_or(0.6 * trails::span(PAUSED_SPAN, &board.clock), |fired_at| now - fired_at);
    board.marks.recent(now, span).take(if board.clock.is_paused { MOST_CLICKABLE } else { 0 })
}

pub fn under_pointer(viewport: &Viewport, board: &BoardState) -> Option<Mark> {
    let pointer = viewport.area.as_ref()?.hover_pos()?;
    let distance = |mark: &Mark| viewport.view.to_screen(mark.hit.position).distance(pointer);
    let near = clickable(board).filter(|mark| distance(mark) < CLICK_RANGE);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
}

pub fn pick(viewport: Res<Viewport>, board: BoardState, mut controls: MessageWriter<Control>) {
    if viewport.area.as_ref().is_some_and(egui::Response::clicked)
        && let Some(mark) = under_pointer(&viewport, &board)
    {
        controls.write(Control::Inspect(mark));
    }
}

pub fn offer(mut easel: Easel, board: BoardState) {
    let hovered = under_pointer(&easel.viewport, &board);
    let mut pen = easel.pen();
    let opacity = if board.inspection().is_some() { 0.3 } else { 1.0 };
    for Mark { hit, .. } in clickable(&board) {
        let color = if hit.passed { CYAN } else { AMBER };
        pen.ring(hit.position, pen.units(4.0), 1.5, color.faded(opacity));
    }
    if let Some(Mark { hit, .. }) = hovered {
        pen.ring(hit.position, pen.units(9.0), 2.0, TEXT.glowing(8.0));
        easel.gui.context.set_cursor_icon(egui::CursorIcon::PointingHand);
    }
}

/// Where a ball should have been, and where it was.
pub fn draw_failures(mut easel: Easel, board: BoardState) {
    let mut pen = easel.pen();
    for (expected, actual, radius) in board.failures.iter().filter_map(|failure| failure.places) {
        pen.dashes(expected, actual, 1.5, TEXT);
        for (at, name, color, side) in [(expected, "expected", GREEN, -1.0), (actual, "actual", CORAL, 1.0)] {
            pen.ring(at, radius + pen.units(3.0), 2.0, color);
            pen.label(at, vec2(0.0, side * (pen.points(radius) + 16.0)), name, 13.0, color);
        }
    }
}
