//! What the editor's keys, buttons and gestures ask for, and the one system that changes the document.

use super::edit::Edit;
use super::figure;
use super::item;
use super::state::Editor;
use super::tools::{self, Tool};
use super::turn::Reorientation;
use crate::app::files::Document;
use crate::app::gui::Gui;
use crate::app::input::{bind, ctrl, ctrl_shift, key, shift};
use crate::app::job::Job;

use crate::app::notices::Notices;
use crate::app::view::Viewport;
use crate::rules::solve;
use crate::scene::{Barrier, Form, Scene, Xy};
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::{ScheduleSystem, SystemParam};
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::Key;
use std::collections::BTreeSet;
use std::sync::Arc;

/// In grid steps, from an item to its copy.
const COPY_OFFSET: DVec2 = dvec2(2.0, -2.0);
/// Degrees for a press of Rotate.
pub const ROTATION: f64 = 15.0;

#[derive(Message, Clone)]
pub enum EditorCommand {
    Choose(Tool),
    Perform(Box<Edit>),
    AddCorner(DVec2),
    EndChain {
        closed: bool,
    },
    Undo,
    Redo,
    SelectAll,
    Duplicate,
    Copy,
    Cut,
    Paste,
    Turn(Reorientation),
    Delete,
    /// Moves the selection by this many grid steps.
    Nudge(DVec2),
    /// Ends the chain, and goes back to selecting.
    Back,
    Solve,
    StopSolving,
}

impl From<Edit> for EditorCommand {
    fn from(edit: Edit) -> Self {
        Self::Perform(Box::new(edit))
    }
}

pub fn keys() -> ScheduleConfigs<ScheduleSystem> {
    use EditorCommand::*;
    let always = bind([
        (ctrl(Key::Z), Undo),
        (ctrl(Key::Y), Redo),
        (ctrl_shift(Key::Z), Redo),
        (ctrl(Key::A), SelectAll),
        (ctrl(Key::V), Paste),
        (key(Key::Escape), Back),
    ]);
    let in_chain = bind([(key(Key::Enter), EndChain { closed: false })]);
    let on_selection = bind([
        (ctrl(Key::D), Duplicate),
        (ctrl(Key::C), Copy),
        (ctrl(Key::X), Cut),
        (key(Key::R), Turn(Reorientation::By(ROTATION))),
        (shift(Key::R), Turn(Reorientation::By(-ROTATION))),
        (key(Key::M), Turn(Reorientation::LeftToRight)),
        (shift(Key::M), Turn(Reorientation::TopToBottom)),
        (key(Key::Delete), Delete),
        (key(Key::Backspace), Delete),
        (key(Key::ArrowLeft), Nudge(DVec2::NEG_X)),
        (key(Key::ArrowRight), Nudge(DVec2::X)),
        (key(Key::ArrowUp), Nudge(DVec2::Y)),
        (key(Key::ArrowDown), Nudge(DVec2::NEG_Y)),
    ]);
    let has_chain = |editor: Res<Editor>| !editor.chain.is_empty();
    let has_selection = |editor: Res<Editor>| !editor.selection.is_empty() && editor.drag.is_none();
    (always, in_chain.run_if(has_chain), on_selection.run_if(has_selection)).into_configs()
}

#[derive(SystemParam)]
pub struct Editing<'w> {
    editor: ResMut<'w, Editor>,
    document: ResMut<'w, Document>,
    notices: ResMut<'w, Notices>,
}

pub fn obey(
    mut editing: Editing,
    mut commands: MessageReader<EditorCommand>,
    (gui, viewport): (Res<Gui>, Res<Viewport>),
) {
    for command in commands.read() {
        let Editor { selection, grid, .. } = &*editing.editor;
        let (selection, grid) = (selection.clone(), *grid);
        match command {
            EditorCommand::Choose(tool) => editing.choose(*tool),
            EditorCommand::Perform(edit) => editing.perform(Edit::clone(edit)),
            EditorCommand::AddCorner(at) => editing.add_corner(*at),
            EditorCommand::EndChain { closed } => editing.end_chain(*closed),
            EditorCommand::Undo => editing.undo(),
            EditorCommand::Redo => editing.step_history(Document::redo),
            EditorCommand::SelectAll => {
                editing.editor.selection = figure::items(editing.document.scene()).map(|(item, _)| item).collect();
            }
            EditorCommand::Duplicate => editing.perform_alone(Edit::Duplicate(selection, COPY_OFFSET * grid)),
            EditorCommand::Nudge(steps) => editing.perform_alone(Edit::Move(selection, steps * grid)),
            EditorCommand::Copy => editing.copy(),
            EditorCommand::Cut => {
                editing.copy();
                editing.delete();
            }
            EditorCommand::Paste => editing.paste(viewport.hovered()),
            EditorCommand::Turn(turn) => editing.turn(*turn),
            EditorCommand::Delete => editing.delete(),
            EditorCommand::Back => {
                editing.choose(Tool::Select);
                editing.editor.selection.clear();
            }
            EditorCommand::Solve => {
                let level = editing.document.scene().clone();
                editing.editor.solving = Some((level.clone(), Job::start(move |job| solve(&level, |_| job.step()))));
            }
            EditorCommand::StopSolving => editing.editor.solving = None,
        }
    }
    // A drag, or a spell in one field of the panel, is one step to undo.
    let (is_down, went_down) = gui.context.input(|input| (input.pointer.any_down(), input.pointer.any_pressed()));
    editing.editor.is_amending &= (is_down || gui.context.text_edit_focused()) && !went_down;
}

/// Stores what the solver has found, unless the level has changed meanwhile.
pub fn take_solution(mut editing: Editing) {
    let Editing { editor, document, .. } = &mut editing;
    editor.solving.take_if(|(level, _)| !Arc::ptr_eq(level, document.scene()));
    // A drag works on the scene as it was when that began.
    let is_dragging = editor.drag.is_some();
    let Some(found) = editor.solving.as_mut().filter(|_| !is_dragging).and_then(|(_, job)| job.take_result()) else {
        return;
    };
    editor.solving = None;
    let Some(solution) = found else {
        return editing.notices.warn("No solution was found in which every shot has an aim window of 1°.");
    };
    let (shots, window) = (solution.shots.len(), solution.window());
    editing.notices.tell(format!("Solved in {shots}, with an aim window of {window:.1}°. Par is now {}.", shots + 1));
    editing.perform_alone(Edit::StoreSolution(solution));
}

impl Editing<'_> {
    fn perform(&mut self, edit: Edit) {
        self.editor.chain.clear();
        let mut added = BTreeSet::new();
        match self.document.change(self.editor.is_amending, |scene| added = edit.apply(scene)) {
            Ok(()) => self.editor.is_amending = true,
            Err(error) => return self.notices.warn(format!("That change was not made. {error}")),
        }
        if !added.is_empty() {
            self.editor.selection = added;
        }
    }

    /// As a step of its own to undo.
    fn perform_alone(&mut self, edit: Edit) {
        self.editor.is_amending = false;
        self.perform(edit);
        self.editor.is_amending = false;
    }

    fn copy(&mut self) {
        let copy = item::copy(self.document.scene(), &self.editor.selection);
        if copy != Scene::default() {
            self.editor.clipboard = Some(copy);
        }
    }

    /// Under the pointer if that is over the scene, and else beside the originals.
    fn paste(&mut self, pointer: Option<DVec2>) {
        let Some(copy) = self.editor.clipboard.clone().filter(|_| self.editor.drag.is_none()) else { return };
        let (middle, step) = (figure::middle(&copy, |_| true), self.editor.step());
        let by = pointer.map_or(COPY_OFFSET * self.editor.grid, |at| ((at - middle) / step).round() * step);
        self.choose(Tool::Select);
        self.perform_alone(Edit::Paste(copy.into(), by));
    }

    fn delete(&mut self) {
        let selection = std::mem::take(&mut self.editor.selection);
        self.perform_alone(Edit::Delete(selection));
    }

    /// Turns in a row are about one point, so that they can be taken back.
    fn turn(&mut self, turn: Reorientation) {
        let (selection, scene) = (self.editor.selection.clone(), self.document.scene());
        let last = self.editor.turned.take().filter(|(left, _, items)| Arc::ptr_eq(left, scene) && *items == selection);
        // On half steps, so that what was on the grid is mirrored onto it.
        let half_step = self.editor.step() / 2.0;
        let middle = || (figure::middle(scene, |item| selection.contains(&item)) / half_step).round() * half_step;
        let center = last.map_or_else(middle, |(_, center, _)| center);
        self.perform_alone(Edit::Turn(selection.clone(), turn, center));
        self.editor.turned = Some((self.document.scene().clone(), center, selection));
    }

    fn choose(&mut self, tool: Tool) {
        self.end_chain(false);
        self.editor.tool = tool;
    }

    /// A chain is in the document from its second corner on, so nothing can lose it.
    fn add_corner(&mut self, at: DVec2) {
        let corners = [&self.editor.chain[..], &[at]].concat();
        let before = self.document.scene().clone();
        match corners.len() {
            1 => {}
            2 => {
                let line = Barrier { smooth: self.editor.tool == Tool::Curve, ..tools::chain(corners.clone(), false) };
                self.perform_alone(Edit::AddBarrier(Form::Wall, line));
            }
            _ => self.change_chain(|chain| chain.points.push(Xy(at))),
        }
        let was_refused = corners.len() > 1 && Arc::ptr_eq(&before, self.document.scene());
        if !was_refused {
            self.editor.chain = corners;
        }
    }

    /// Changes the chain that is being drawn, which is always the last wall.
    fn change_chain(&mut self, change: impl FnOnce(&mut Barrier)) {
        let walls = &self.document.scene().walls;
        if let Some(mut chain) = walls.last().cloned() {
            change(&mut chain);
            self.perform_alone(Edit::SetBarrier(Form::Wall, walls.len() - 1, chain));
        }
    }

    fn end_chain(&mut self, closed: bool) {
        if closed && self.editor.chain.len() > 2 {
            self.change_chain(|chain| chain.closed = true);
        }
        self.editor.chain.clear();
    }

    /// In a chain it takes back the last corner.
    fn undo(&mut self) {
        let mut corners = std::mem::take(&mut self.editor.chain);
        let is_only_a_corner = corners.len() == 1;
        if !is_only_a_corner {
            self.step_history(Document::undo);
        }
        corners.pop();
        self.editor.chain = corners;
    }

    fn step_history(&mut self, step: fn(&mut Document)) {
        step(&mut self.document);
        self.editor.chain.clear();
        self.editor.selection.clear();
        self.editor.drag = None;
        self.editor.is_amending = false;
    }
}
