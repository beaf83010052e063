//! The pointer in the editor's view: drawing, selecting, moving and reshaping.

use super::commands::EditorCommand;
use super::edit::Edit;
use super::figure;
use super::state::{Drag, DragPurpose, Editor};
use super::tools::Tool;
use crate::app::files::Document;
use crate::app::theme::{CYAN, NIGHT, TEXT};
use crate::app::view::{Easel, Inked, Viewport, pieces};
use crate::physics::geometry::Bounds;
use crate::scene::{Barrier, Form, Scene};
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::PointerButton;
use std::sync::Arc;

/// In points: how near the pointer must be to pick something or snap to it, and the least grid.
const PICK: f64 = 9.0;
const LEAST_GRID: f64 = 5.0;
const MOST_OUTLINED: usize = 5000;

/// A place that the pointer is at, in units.
#[derive(Clone, Copy)]
struct Pointing {
    at: DVec2,
    /// [`PICK`], at the current zoom.
    range: f64,
    /// Whether Shift is down.
    is_adding: bool,
}

fn pointing(viewport: &Viewport) -> Option<Pointing> {
    let (pointer, is_adding) =
        viewport.area.as_ref()?.ctx.input(|input| (input.pointer.latest_pos(), input.modifiers.shift));
    Some(Pointing { at: viewport.view.to_world(pointer?), range: viewport.view.units(PICK), is_adding })
}

pub fn follow(
    viewport: Res<Viewport>,
    document: Res<Document>,
    mut editor: ResMut<Editor>,
    mut commands: MessageWriter<EditorCommand>,
) {
    editor.grid = 10f64.powf(viewport.view.units(LEAST_GRID).log10().ceil());
    let Some(area) = &viewport.area else { return };
    let scene = document.scene();
    if let Some(pointer) = pointing(&viewport) {
        if area.drag_started_by(PointerButton::Primary)
            && let Some(origin) = area.ctx.input(|input| input.pointer.press_origin())
        {
            begin_drag(&mut editor, Pointing { at: viewport.view.to_world(origin), ..pointer }, scene);
        }
        if let Some(drag) = editor.drag.as_mut().filter(|drag| drag.stroke.last() != Some(&pointer.at)) {
            drag.stroke.push(pointer.at);
        }
        if let Some(drag) = &editor.drag {
            commands.write_batch(edit_of(drag, &editor, pointer).map(EditorCommand::from));
        } else if area.clicked() {
            commands.write_batch(click(&mut editor, pointer, scene));
        }
    }
    if !area.dragged_by(PointerButton::Primary)
        && let Some(Drag { purpose: DragPurpose::Marquee, from, .. }) = editor.drag.take()
        && let Some(pointer) = pointing(&viewport)
    {
        editor.selection.extend(figure::items_within(scene, Bounds::between(from, pointer.at)));
    }
}

fn begin_drag(editor: &mut Editor, Pointing { at, range, is_adding }: Pointing, scene: &Arc<Scene>) {
    let handle = editor.handles(scene).iter().position(|handle| handle.distance(at) < range);
    let purpose = if editor.tool != Tool::Select {
        DragPurpose::Draw
    } else if let Some((item, handle)) = editor.only_item().zip(handle) {
        DragPurpose::Reshape(item, handle)
    } else {
        let picked = figure::pick(scene, at, range);
        let grabs_selection = picked.is_some_and(|item| editor.selection.contains(&item));
        if !is_adding && !grabs_selection {
            editor.selection.clear();
        }
        editor.selection.extend(picked);
        if picked.is_some() { DragPurpose::Move } else { DragPurpose::Marquee }
    };
    editor.drag = Some(Drag { purpose, from: at, stroke: vec![at], before: scene.clone() });
    editor.is_amending = false;
}

/// What the whole drag so far does to the scene as it was before it.
fn edit_of(drag: &Drag, editor: &Editor, pointer: Pointing) -> Option<Edit> {
    let snap = |point| editor.snap(point, pointer.range, &drag.before);
    match drag.purpose {
        DragPurpose::Draw => match editor.tool {
            Tool::Paint(brush) => Some(Edit::Paint(brush, drag.stroke.clone())),
            tool => tool.make(snap(drag.from), snap(pointer.at), editor.grid, &drag.before),
        },
        DragPurpose::Reshape(item, handle) => {
            figure::reshape(&drag.before, item, handle, snap(pointer.at), editor.grid)
        }
        DragPurpose::Move => {
            let steps = ((pointer.at - drag.from) / editor.step()).round();
            Some(Edit::Move(editor.selection.clone(), steps * editor.step()))
        }
        DragPurpose::Marquee => None,
    }
}

fn click(editor: &mut Editor, pointer: Pointing, scene: &Scene) -> Option<EditorCommand> {
    let at = editor.snap(pointer.at, pointer.range, scene);
    editor.is_amending = false;
    match editor.tool {
        Tool::Select => {
            if !pointer.is_adding {
                editor.selection.clear();
            }
            let item = figure::pick(scene, pointer.at, pointer.range)?;
            let was_selected = editor.selection.remove(&item);
            if !was_selected {
                editor.selection.insert(item);
            }
            None
        }
        Tool::Chain | Tool::Curve if editor.chain.last() == Some(&at) => {
            Some(EditorCommand::EndChain { closed: false })
        }
        Tool::Chain if editor.chain.first() == Some(&at) => Some(EditorCommand::EndChain { closed: true }),
        Tool::Chain | Tool::Curve => Some(EditorCommand::AddCorner(at)),
        Tool::Paint(brush) => Some(Edit::Paint(brush, vec![pointer.at]).into()),
        tool => tool.make(at, at, editor.grid, scene).map(EditorCommand::from),
    }
}

pub fn draw(mut easel: Easel, editor: Res<Editor>, document: Res<Document>) {
    let scene = document.scene();
    let pointer = pointing(&easel.viewport);
    let is_hovered = easel.viewport.hovered().is_some();
    easel.footer(editor.tool.hint());
    let pen = &mut easel.pen();
    figure::draw(pen, scene);
    let selected = figure::items(scene).filter(|(item, _)| editor.selection.contains(item));
    for (_, shape) in selected.take(MOST_OUTLINED) {
        pieces::outline(pen, &shape, pen.points(2.0 * shape.half_width()) + 9.0, TEXT.faded(0.1));
    }
    for handle in editor.handles(scene) {
        pen.dot(handle, 6.5, NIGHT);
        pen.dot(handle, 5.0, TEXT);
    }
    let Some(Pointing { at, range, .. }) = pointer else { return };
    if let Some(Drag { purpose: DragPurpose::Marquee, from, .. }) = editor.drag {
        for side in [from, dvec2(at.x, from.y), at, dvec2(from.x, at.y), from].windows(2) {
            pen.dashes(side[0], side[1], 1.2, TEXT);
        }
    }
    if !matches!(editor.tool, Tool::Select | Tool::Paint(_)) && is_hovered {
        let corners = [&editor.chain[..], &[editor.snap(at, range, scene)]].concat();
        let line = Barrier { smooth: editor.tool == Tool::Curve, ..Barrier::chain(corners.clone()) };
        pieces::outline(pen, &line.wall(Form::Wall), 2.5, CYAN);
        for corner in corners {
            pen.ring(corner, pen.units(4.0), 1.5, TEXT);
        }
    }
}
