//! The working behind one bounce, as numbers in the panel and as a drawing in the scene.

use crate::app::runner::{Inspection, Runner};
use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, MUTED, TEXT, VIOLET};
use crate::app::view::{Inked, Pen, overlays};
use crate::app::widgets::{heading, note};
use crate::physics::{Candidate, Explanation, Hit, Obstacle};
use crate::rules::Ghost;
use bevy::math::DVec2;
use bevy_egui::egui::{self, Color32, Response, RichText, Ui, vec2};

/// In points.
const VELOCITY_LENGTH: f64 = 70.0;
/// The ghost's frames that are shown in a second.
const GHOST_PACE: f64 = 30.0;

fn name(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Ball(number) => format!("ball {number}"),
        Obstacle::Wall(number) => format!("wall {number}"),
        Obstacle::Sensor(number) => format!("sensor {number}"),
    }
}

/// Each quantity's name, its value as shown, and its colour in the drawing.
pub fn rows(hit: &Hit, explanation: Option<&Explanation>) -> Vec<(&'static str, String, Color32)> {
    let pair = |pair: DVec2, places: usize| format!("({:.places$}, {:.places$})", pair.x + 0.0, pair.y + 0.0);
    let mut rows = vec![("Through the frame", format!("{:.4}", hit.t), TEXT)];
    if let Some(Explanation { movement, winner, .. }) = explanation {
        rows.push(("Start P", pair(movement.anchor, 1), CYAN));
        rows.push(("Movement A", pair(movement.direction, 1), CYAN));
        rows.push(("Offset by", format!("{:.2}", winner.reach), VIOLET));
        rows.extend(winner.t.map(|t| ("t, along A", format!("{t:.4}"), CYAN)));
    }
    rows.push(("t2, along the wall", hit.t2.map_or("none: it is round".into(), |t2| format!("{t2:.4}")), AMBER));
    rows.push(("Centre at the hit", pair(hit.position, 1), TEXT));
    rows.push(("Normal", pair(hit.normal, 3), GREEN));
    rows.push(("Velocity before", pair(hit.before, 1), CYAN));
    rows.push(("Velocity after", pair(hit.after, 1), CORAL));
    rows
}

/// Why a candidate lost.
fn verdict(rival: &Candidate) -> String {
    match (rival.touches, rival.t, rival.t2) {
        (true, Some(t), _) if t <= 1.0 => format!("t {t:.3}: not first"),
        (true, Some(t), _) => format!("t {t:.2}: a later frame"),
        (_, Some(t), _) if t <= 0.0 => format!("t {:.2}: already behind", t + 0.0),
        (_, _, Some(t2)) if !(0.0..=1.0).contains(&t2) => format!("t2 {t2:.2}: past its end"),
        _ => "not on the path".into(),
    }
}

pub fn inspector(ui: &mut Ui, runner: &mut Runner) {
    let Some(Inspection { mark, explanation, ghost, .. }) = &runner.inspection else { return };
    heading(ui, "Inspector");
    ui.label(RichText::new(format!("Ball {} meets {}", mark.hit.ball, name(mark.hit.obstacle))).size(20.0));
    note(ui, format!("Hit {} of {} in frame {}", mark.number + 1, runner.picture.hit_count, mark.frame));
    egui::Grid::new("working").spacing([12.0, 4.0]).show(ui, |ui| {
        for (name, value, color) in rows(&mark.hit, explanation.as_ref()) {
            ui.label(RichText::new(name).color(color));
            ui.label(RichText::new(value).monospace().color(color));
            ui.end_row();
        }
    });
    heading(ui, "Candidates that lost");
    let rivals = explanation.as_ref().map_or(&[][..], |explanation| &explanation.rivals);
    egui::Grid::new("rivals").spacing([12.0, 2.0]).show(ui, |ui| {
        for (rival, letter) in rivals.iter().zip('a'..) {
            note(ui, format!("{letter}   {}", name(rival.obstacle)));
            ui.label(RichText::new(verdict(rival)).monospace().color(MUTED));
            ui.end_row();
        }
    });
    if rivals.is_empty() {
        note(
            ui,
            if explanation.is_some() {
                "There were none."
            } else {
                "The naive test has none: it only looks for overlap."
            },
        );
    }
    heading(ui, "Ghost");
    let mut wanted = ghost.is_some();
    let toggled = ui.checkbox(&mut wanted, "Fly it again with the naive test").changed();
    if let Some(ghost) = ghost {
        let (text, color) = match ghost.tunnels.len() {
            0 => ("At this speed it tunnels nowhere.".into(), MUTED),
            count => (format!("It tunnels {count} time{}, at ×.", if count == 1 { "" } else { "s" }), CORAL),
        };
        ui.label(RichText::new(text).color(color));
    }
    if toggled {
        runner.set_ghost(wanted);
    }
    ui.add_space(6.0);
    if ui.button("Close the inspector").clicked() {
        runner.inspection = None;
    }
}

/// While paused: lets a bounce be clicked, and draws the one that is open.
pub fn inspect_in_view(pen: &mut Pen, area: &Response, runner: &mut Runner) {
    if let Some(mark) = area.hover_pos().filter(|_| runner.paused).and_then(|pointer| runner.mark_at(pen, pointer)) {
        pen.ring(mark.hit.position, pen.units(9.0), 2.0, TEXT.glowing(8.0));
        area.ctx.set_cursor_icon(egui::CursorIcon::PointingHand);
        if area.clicked() {
            runner.inspect(mark);
        }
    }
    let Some(Inspection { mark, explanation, ghost, .. }) = &runner.inspection else { return };
    let (hit, at) = (&mark.hit, mark.hit.position);
    if let Some(ghost) = ghost {
        draw_ghost(pen, ghost, area.ctx.input(|input| input.time));
        area.ctx.request_repaint();
    }
    if let Some(Explanation { movement, radius, winner, rivals }) = explanation {
        for (rival, letter) in rivals.iter().zip('a'..) {
            let Some(segment) = rival.segment else { continue };
            let near = segment.nearest(at);
            pen.capsule(&segment, rival.reach, 1.0, MUTED.faded(0.35));
            pen.label(at - near.normal * near.distance, vec2(0.0, 0.0), letter, 13.0, MUTED);
        }
        match (winner.segment, winner.obstacle) {
            (Some(segment), _) => {
                pen.line(segment.line.anchor, segment.line.at(1.0), 3.0, AMBER);
                pen.capsule(&segment, winner.reach, 1.8, VIOLET);
            }
            (None, Obstacle::Wall(number) | Obstacle::Sensor(number)) => {
                let wall = runner.picture.walls.iter().find(|(other, _)| *other == number);
                wall.inspect(|(_, wall)| {
                    overlays::offset_wall(pen, &wall.after(runner.now() - runner.picture.seconds), *radius)
                });
            }
            (None, Obstacle::Ball(_)) => {}
        }
        pen.ring(movement.anchor, *radius, 1.2, CYAN);
        pen.ring(at, *radius, 2.0, TEXT);
        pen.arrow(movement.anchor, movement.at(1.0), 2.5, CYAN);
    }
    let scale = pen.units(VELOCITY_LENGTH) / hit.before.length().max(hit.after.length()).max(f64::MIN_POSITIVE);
    pen.dashes(at - hit.before * scale, at, 1.5, CYAN);
    pen.arrow(at, at + hit.after * scale, 2.0, CORAL);
    overlays::hit_normal(pen, hit);
}

fn draw_ghost(pen: &mut Pen, ghost: &Ghost, seconds: f64) {
    for pair in ghost.frames.windows(2) {
        pen.dashes(pair[0], pair[1], 1.0, TEXT.faded(0.3));
        pen.ring(pair[1], ghost.radius, 1.0, TEXT.faded(0.3));
    }
    if let Some(&at) = ghost.frames.get((seconds * GHOST_PACE) as usize % ghost.frames.len().max(1)) {
        pen.ball(at, ghost.radius, TEXT.faded(0.6).glowing(12.0));
    }
    ghost.tunnels.iter().for_each(|&at| pen.cross(at, 8.0, CORAL.glowing(8.0)));
}
