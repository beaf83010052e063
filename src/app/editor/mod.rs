//! The editor: the open scene at frame 0, with tools to change it.

mod edit;
mod figure;
mod gesture;
mod panel;
mod solving;
mod tools;

pub use edit::{Edit, Item};

use super::desk::Desk;
use super::files::Document;
use super::widgets::{chord, pressed};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{Key, Modifiers, Ui};
use gesture::Gesture;
use std::collections::BTreeSet;
use tools::Tool;

pub struct Editor {
    tool: Tool,
    selection: BTreeSet<Item>,
    gesture: Option<Gesture>,
    /// The corners so far of a chain that is being drawn.
    chain: Vec<DVec2>,
    snap_to_grid: bool,
    snap_to_points: bool,
    /// The grid's spacing at the current zoom, in units.
    grid: f64,
    /// Whether the next change goes on with the last, as one step to undo.
    amending: bool,
    solving: Option<solving::Solving>,
}

impl Default for Editor {
    fn default() -> Self {
        let (selection, chain) = Default::default();
        Self {
            tool: Tool::Select,
            selection,
            gesture: None,
            chain,
            snap_to_grid: true,
            snap_to_points: true,
            grid: 10.0,
            amending: false,
            solving: None,
        }
    }
}

impl Editor {
    fn perform(&mut self, edit: Edit, document: &mut Document, desk: &mut Desk) {
        let mut added = BTreeSet::new();
        self.change(document, desk, |scene| added = edit.apply(scene));
        if !added.is_empty() {
            self.selection = added;
        }
    }

    fn change(&mut self, document: &mut Document, desk: &mut Desk, change: impl FnOnce(&mut crate::scene::Scene)) {
        match document.change(self.amending, change) {
            Ok(()) => self.amending = true,
            Err(error) => desk.warn(format!("That change was not made. {error}")),
        }
    }

    fn duplicate(&mut self, document: &mut Document, desk: &mut Desk) {
        self.perform(Edit::Duplicate(self.selection.clone(), dvec2(2.0, -2.0) * self.grid), document, desk);
    }

    fn delete(&mut self, document: &mut Document, desk: &mut Desk) {
        let selection = std::mem::take(&mut self.selection);
        self.perform(Edit::Delete(selection), document, desk);
    }

    fn step_history(&mut self, document: &mut Document, step: fn(&mut Document)) {
        step(document);
        self.selection.clear();
        (self.gesture, self.amending) = (None, false);
    }

    fn take_keys(&mut self, ui: &Ui, document: &mut Document, desk: &mut Desk) {
        let command = |key| chord(ui, Modifiers::COMMAND, key);
        if chord(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || command(Key::Y) {
            self.step_history(document, Document::redo);
        } else if command(Key::Z) {
            self.step_history(document, Document::undo);
        } else if command(Key::A) {
            self.selection = figure::items(document.scene()).map(|(item, _)| item).collect();
        } else if !self.chain.is_empty() && pressed(ui, Key::Enter) {
            self.end_chain(false, document, desk);
        } else if pressed(ui, Key::Escape) {
            self.end_chain(false, document, desk);
            self.selection.clear();
            self.tool = Tool::Select;
        }
        if self.selection.is_empty() || self.gesture.is_some() {
            return;
        } else if command(Key::D) {
            self.duplicate(document, desk);
        } else if pressed(ui, Key::Delete) || pressed(ui, Key::Backspace) {
            self.delete(document, desk);
        }
        for (key, way) in [
            (Key::ArrowLeft, DVec2::NEG_X),
            (Key::ArrowRight, DVec2::X),
            (Key::ArrowUp, DVec2::Y),
            (Key::ArrowDown, DVec2::NEG_Y),
        ] {
            if pressed(ui, key) {
                self.perform(Edit::Move(self.selection.clone(), way * self.grid), document, desk);
            }
        }
    }
}
