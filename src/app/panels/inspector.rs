//! The working behind one bounce, in numbers.

use crate::app::board::{BoardState, Control, Inspection};
use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, MUTED, TEXT, VIOLET};
use crate::app::widgets::{heading, note};
use crate::physics::{Ball, Candidate, Explanation, Hit, Obstacle, Shape};
use bevy::math::DVec2;
use bevy::prelude::MessageWriter;
use bevy_egui::egui::{self, Color32, RichText, Ui};

/// With the number of its segment, if it is a wall that has several.
fn name(obstacle: Obstacle, part: Option<u32>, board: &BoardState) -> String {
    let whole = match obstacle {
        Obstacle::Ball(number) => format!("ball {number}"),
        Obstacle::Wall(number) => format!("wall {number}"),
        Obstacle::Sensor(number) => format!("sensor {number}"),
    };
    let shape = obstacle.wall().and_then(|wall| board.physics.wall(wall)).map(|wall| &wall.shape);
    match (shape, part) {
        (Some(Shape::Chain { points, .. }), Some(part)) if points.len() > 2 => format!("{whole}, segment {part}"),
        (Some(Shape::Smooth { .. }), Some(part)) => format!("{whole}, piece {part}"),
        (Some(Shape::Arc { .. }), Some(end @ 1..)) => format!("{whole}, end {}", end - 1),
        _ => whole,
    }
}

fn pair(pair: DVec2, places: usize) -> String {
    format!("({:.places$}, {:.places$})", pair.x + 0.0, pair.y + 0.0)
}

fn rows_of_other((other, after): (Ball, DVec2)) -> [(&'static str, String, Color32); 3] {
    [
        ("Other's centre", pair(other.position, 1), AMBER),
        ("Other's before", pair(other.velocity, 1), AMBER),
        ("Other's after", pair(after, 1), AMBER),
    ]
}

/// Each quantity's name, its value as shown, and its colour in the drawing.
pub fn rows(hit: &Hit, explanation: Option<&Explanation>) -> Vec<(&'static str, String, Color32)> {
    let mut rows = vec![("Through the frame", format!("{:.4}", hit.t), TEXT)];
    if let Some(Explanation { movement, winner, .. }) = explanation {
        rows.push(("Start P", pair(movement.anchor, 1), CYAN));
        rows.push(("Movement A", pair(movement.direction, 1), CYAN));
        rows.push(("Offset by", format!("{:.2}", winner.reach), VIOLET));
        rows.extend(winner.t.map(|t| ("t, along A", format!("{t:.4}"), CYAN)));
    }
    if hit.obstacle.wall().is_some() {
        let t2 = hit.t2.map_or("none: it is round".into(), |t2| format!("{t2:.4}"));
        rows.push(("t2, along the wall", t2, AMBER));
    }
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

pub fn inspector(ui: &mut Ui, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let Some(inspection @ Inspection { mark, explanation, ghost, .. }) = board.inspection() else { return };
    let winner = name(mark.hit.obstacle, explanation.as_ref().map(|explanation| explanation.winner.part), board);
    heading(ui, "Inspector");
    ui.label(RichText::new(format!("Ball {} meets {winner}", mark.hit.ball)).size(18.0));
    note(ui, format!("Hit {} of {} in frame {}", mark.number + 1, board.marks.last_count, mark.frame));
    egui::Grid::new("working").spacing([12.0, 0.0]).show(ui, |ui| {
        let of_other = inspection.other_ball().into_iter().flat_map(rows_of_other);
        for (name, value, color) in rows(&mark.hit, explanation.as_ref()).into_iter().chain(of_other) {
            ui.label(RichText::new(name).color(color));
            ui.label(RichText::new(value).monospace().color(color));
            ui.end_row();
        }
    });
    heading(ui, "Candidates that lost");
    let rivals = explanation.as_ref().map_or(&[][..], |explanation| &explanation.rivals);
    egui::Grid::new("rivals").spacing([8.0, 0.0]).show(ui, |ui| {
        for (rival, letter) in rivals.iter().zip('a'..) {
            note(ui, format!("{letter}   {}", name(rival.obstacle, Some(rival.part), board)));
            ui.label(RichText::new(verdict(rival)).monospace().color(MUTED));
            ui.end_row();
        }
    });
    if board.physics.settings().method.is_naive() {
        note(ui, "The naive test has none: it only looks for overlap.");
    } else if rivals.is_empty() {
        note(ui, "There were none.");
    }
    heading(ui, "Ghost");
    let mut wanted = ghost.is_some();
    if ui.checkbox(&mut wanted, "Fly it again with the naive test").changed() {
        controls.write(Control::Ghost(wanted));
    }
    if let Some(ghost) = ghost {
        let (text, color) = match ghost.tunnels.len() {
            0 => ("At this speed it tunnels nowhere.".into(), MUTED),
            count => (format!("It tunnels {count} time{}, at ×.", if count == 1 { "" } else { "s" }), CORAL),
        };
        ui.label(RichText::new(text).color(color));
    }
    ui.add_space(6.0);
    if ui.button("Close the inspector").clicked() {
        controls.write(Control::CloseInspector);
    }
}
