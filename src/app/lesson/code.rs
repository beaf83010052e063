//! The code that the lesson shows. It is cut from files that are compiled and tested.

use crate::app::theme::{CYAN, MUTED, TEXT, VIOLET};
use crate::app::widgets::{heading, panel_frame};
use bevy_egui::egui::{self, FontId, TextFormat, Ui, text::LayoutJob};

const METHOD: &str = include_str!("../../../examples/method.rs");
const NAIVE: &str = include_str!("../../physics/naive.rs");
const KEYWORDS: [&str; 12] =
    ["fn", "let", "mut", "if", "else", "for", "in", "loop", "match", "return", "pub", "struct"];

/// The functions with these names or, with none, the whole method.
pub fn listing(functions: &[&str]) -> String {
    let function = |name: &&str| {
        let opening = format!("fn {name}(");
        let lines = METHOD.lines().chain(NAIVE.lines()).skip_while(|line| !line.starts_with(&opening));
        lines.take_while(|&line| line != "}").chain(["}"]).collect::<Vec<_>>().join("\n")
    };
    if functions.is_empty() { METHOD.into() } else { functions.iter().map(function).collect::<Vec<_>>().join("\n") }
}

/// Under the picture.
pub fn strip(ui: &mut Ui, functions: &[&str]) {
    egui::Panel::bottom(egui::Id::new(functions)).frame(panel_frame()).resizable(false).show(ui, |ui| {
        heading(ui, "In code");
        ui.add(egui::Label::new(highlighted(&listing(functions))).selectable(true));
    });
}

/// In place of the picture.
pub fn page(ui: &mut Ui) {
    egui::Frame::new().inner_margin(12).show(ui, |ui| {
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            ui.add(egui::Label::new(highlighted(METHOD)).selectable(true).extend());
        });
    });
}

fn highlighted(code: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut add = |text: &str, color| job.append(text, 0.0, TextFormat::simple(FontId::monospace(12.0), color));
    for line in code.split_inclusive('\n') {
        if line.trim_start().starts_with("//") {
            add(line, MUTED);
            continue;
        }
        for piece in line.split_inclusive(|letter| !is_in_word(letter)) {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|letter| !is_in_word(letter)).len());
            let color = match rest {
                _ if KEYWORDS.contains(&word) => VIOLET,
                "(" => CYAN,
                _ => TEXT,
            };
            add(word, color);
            add(rest, TEXT);
        }
    }
    job
}
