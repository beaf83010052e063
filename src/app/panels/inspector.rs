//! The working behind one bounce, in numbers.

use crate::app::board::{BoardState, Control, Inspection};
use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, MUTED, TEXT, VIOLET};
use crate::app::widgets::{heading, note};
use crate::physics::{Candidate, Explanation, Hit, Obstacle};
use bevy::math::DVec2;
use bevy::prelude::MessageWriter;
use bevy_egui::egui::{self, Color32, RichText, Ui};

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

pub fn inspector(ui: &mut Ui, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let Some(Inspection { mark, explanation, ghost, .. }) = board.inspection() else { return };
    heading(ui, "Inspector");
    ui.label(RichText::new(format!("Ball {} meets {}", mark.hit.ball, name(mark.hit.obstacle))).size(20.0));
    note(ui, format!("Hit {} of {} in frame {}", mark.number + 1, board.marks.last_count, mark.frame));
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
    if explanation.is_none() {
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
