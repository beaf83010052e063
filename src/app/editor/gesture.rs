//! The pointer in the editor's view: drawing, selecting, moving and reshaping.

use super::tools::{self, Tool};
use super::{Edit, Editor, Item, figure};
use crate::app::desk::Desk;
use crate::app::files::Document;
use crate::app::theme::{CYAN, NIGHT, TEXT};
use crate::app::view::{Inked, Pen, pieces};
use crate::physics::geometry::Bounds;
use crate::scene::{Form, Scene};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{PointerButton, Response, Ui};
use std::sync::Arc;

/// In points: how near the pointer must be to pick something or snap to it, and the least grid.
const PICK: f64 = 9.0;
const LEAST_GRID: f64 = 5.0;
const MOST_OUTLINED: usize = 5000;

enum Kind {
    Draw,
    Move,
    Reshape(Item, usize),
    Marquee,
}

pub struct Gesture {
    kind: Kind,
    from: DVec2,
    /// The scene before it, whose points it snaps to.
    before: Arc<Scene>,
}

impl Editor {
    pub fn show(&mut self, ui: &Ui, pen: &mut Pen, area: &Response, document: &mut Document, desk: &mut Desk) {
        self.grid = 10f64.powf(pen.units(LEAST_GRID).log10().ceil());
        self.take_keys(ui, document, desk);
        let (pointer, origin, adding) =
            ui.input(|input| (input.pointer.latest_pos(), input.pointer.press_origin(), input.modifiers.shift));
        let (range, scene) = (pen.units(PICK), document.scene().clone());
        let raw = pointer.map(|pointer| pen.view.to_world(pointer));
        if let Some(origin) = origin.filter(|_| area.drag_started_by(PointerButton::Primary)) {
            self.begin(pen.view.to_world(origin), range, adding, &scene);
        }
        match (raw, self.gesture.take()) {
            (Some(raw), Some(gesture)) => {
                self.drag(&gesture, raw, pen, document, desk);
                self.gesture = Some(gesture);
            }
            (Some(raw), None) if area.clicked() => self.click(raw, range, adding, document, desk),
            _ => {}
        }
        if let (Some(raw), false) = (raw, area.dragged_by(PointerButton::Primary))
            && let Some(Gesture { kind: Kind::Marquee, from, .. }) = self.gesture.take()
        {
            let within = |bounds: Bounds| {
                [bounds.min, bounds.max].into_iter().all(|corner| Bounds::between(from, raw).contains(corner))
            };
            self.selection
                .extend(figure::items(&scene).filter(|(_, shape)| within(shape.bounds())).map(|(item, _)| item));
        }
        // A drag, or a spell in one field of the panel, is one step to undo.
        self.amending &= ui.input(|input| input.pointer.any_down() && !input.pointer.any_pressed())
            || ui.ctx().text_edit_focused() && !ui.input(|input| input.pointer.any_pressed());

        self.draw(pen, document.scene());
        if let Some(at) =
            raw.filter(|_| self.tool != Tool::Select && area.hovered()).map(|raw| self.snap(raw, range, &scene))
        {
            let corners: Vec<DVec2> = self.chain.iter().copied().chain([at]).collect();
            corners.windows(2).for_each(|side| pen.line(side[0], side[1], 2.5, CYAN));
            corners.into_iter().for_each(|corner| pen.ring(corner, pen.units(4.0), 1.5, TEXT));
        }
    }

    fn snap(&self, point: DVec2, range: f64, scene: &Scene) -> DVec2 {
        let corners = scene
            .barriers()
            .flat_map(|(_, barrier)| barrier.points.iter().chain(&barrier.center))
            .map(|corner| corner.0);
        let near = corners
            .chain(self.chain.iter().copied())
            .filter(|corner| self.snap_to_points && corner.distance(point) < range);
        let step = if self.snap_to_grid { self.grid } else { self.grid / 10.0 };
        near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .unwrap_or(point.map(|n| (n / step).round() * step + 0.0))
    }

    fn pick(point: DVec2, range: f64, scene: &Scene) -> Option<Item> {
        let near = figure::items(scene)
            .map(|(item, shape)| (item, shape.distance(point).max(0.0)))
            .filter(|&(_, distance)| distance < range);
        near.reduce(|best, next| if next.1 <= best.1 { next } else { best }).map(|(item, _)| item)
    }

    fn handles(&self, scene: &Scene) -> Vec<(Item, usize, DVec2)> {
        let only =
            self.selection.first().filter(|_| self.selection.len() == 1 && self.tool == Tool::Select).into_iter();
        only.flat_map(|&item| {
            figure::handles(scene, item, self.grid).into_iter().enumerate().map(move |(number, at)| (item, number, at))
        })
        .collect()
    }

    fn begin(&mut self, from: DVec2, range: f64, adding: bool, scene: &Arc<Scene>) {
        let handle = self.handles(scene).into_iter().find(|(.., at)| at.distance(from) < range);
        let kind = if self.tool != Tool::Select {
            Kind::Draw
        } else if let Some((item, number, _)) = handle {
            Kind::Reshape(item, number)
        } else {
            let picked = Self::pick(from, range, scene);
            if !adding && picked.is_none_or(|item| !self.selection.contains(&item)) {
                self.selection.clear();
            }
            self.selection.extend(picked);
            if picked.is_some() { Kind::Move } else { Kind::Marquee }
        };
        (self.gesture, self.amending) = (Some(Gesture { kind, from, before: scene.clone() }), false);
    }

    fn drag(&mut self, gesture: &Gesture, raw: DVec2, pen: &mut Pen, document: &mut Document, desk: &mut Desk) {
        let snap = |point| self.snap(point, pen.units(PICK), &gesture.before);
        let edit = match gesture.kind {
            Kind::Draw => self.tool.make(snap(gesture.from), snap(raw), self.grid),
            Kind::Reshape(item, number) => figure::reshape(&gesture.before, item, number, snap(raw), self.grid),
            Kind::Move => {
                let step = if self.snap_to_grid { self.grid } else { self.grid / 10.0 };
                Some(Edit::Move(self.selection.clone(), ((raw - gesture.from) / step).round() * step))
            }
            Kind::Marquee => {
                let (a, b) = (gesture.from, raw);
                [a, dvec2(b.x, a.y), b, dvec2(a.x, b.y), a]
                    .windows(2)
                    .for_each(|side| pen.dashes(side[0], side[1], 1.2, TEXT));
                None
            }
        };
        edit.into_iter().for_each(|edit| self.perform(edit, document, desk));
    }

    fn click(&mut self, raw: DVec2, range: f64, adding: bool, document: &mut Document, desk: &mut Desk) {
        let at = self.snap(raw, range, document.scene());
        self.amending = false;
        match self.tool {
            Tool::Select => {
                if !adding {
                    self.selection.clear();
                }
                let picked = Self::pick(raw, range, document.scene()).filter(|item| !self.selection.remove(item));
                self.selection.extend(picked);
            }
            Tool::Chain if self.chain.last() == Some(&at) => self.end_chain(false, document, desk),
            Tool::Chain if self.chain.first() == Some(&at) => self.end_chain(self.chain.len() > 2, document, desk),
            Tool::Chain => self.chain.push(at),
            tool => tool.make(at, at, self.grid).into_iter().for_each(|edit| self.perform(edit, document, desk)),
        }
    }

    pub(super) fn end_chain(&mut self, closed: bool, document: &mut Document, desk: &mut Desk) {
        let corners = std::mem::take(&mut self.chain);
        if corners.len() > 1 {
            self.amending = false;
            self.perform(Edit::AddBarrier(Form::Wall, tools::chain(corners, closed)), document, desk);
        }
    }

    fn draw(&self, pen: &mut Pen, scene: &Scene) {
        figure::draw(pen, scene);
        for (_, shape) in figure::items(scene).filter(|(item, _)| self.selection.contains(item)).take(MOST_OUTLINED) {
            pieces::outline(pen, &shape, pen.points(2.0 * shape.half_width()) + 9.0, TEXT.faded(0.1));
        }
        for (.., at) in self.handles(scene) {
            pen.dot(at, 6.5, NIGHT);
            pen.dot(at, 5.0, TEXT);
        }
    }
}
