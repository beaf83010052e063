//! The pointer on a ball or a wall: a click selects it, and a drag carries, turns or throws it.

use super::selection::{SelectionCommand, Thing};
use super::tow::Tow;
use crate::app::board::{BoardReplaced, BoardState, Control};
use crate::app::gui::{Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::render::hit_under_pointer;
use crate::app::view::{View, Viewport};
use crate::physics::BallId;
use crate::physics::{JointKind, WallId, limits};
use crate::rules::reachable;
use crate::scene::{Action, BallMove, Hold, Role, Throw, WallMove, Xy};
use crate::script::cues::Script;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};
use std::collections::VecDeque;

/// In points: how far the pointer may be from a ball's rim, and from a wall's surface.
const BALL_RANGE: f64 = 10.0;
const WALL_RANGE: f64 = 6.0;
/// A throw has the pointer's mean velocity over at least this long, and this many drawn frames.
const SWING_SECONDS: f64 = 0.08;
const LEAST_SWING: usize = 3;

#[derive(Resource, Default)]
pub struct Grab {
    /// What was under the pointer when it went down.
    pub thing: Option<Thing>,
    /// Where the pointer was when it went down, or when it last moved that.
    last: DVec2,
    /// Whether it carries that as frames run. A paused ball is only put somewhere else.
    is_carrying: bool,
    /// Real times and the pointer's places while it carries, back to the start of a throw.
    swing: VecDeque<(f64, DVec2)>,
}

impl Grab {
    /// Returns the pointer's velocity. egui's own is zero when frames are slow.
    fn note_pointer(&mut self, now: f64, at: DVec2) -> DVec2 {
        self.swing.push_back((now, at));
        while self.swing.len() > LEAST_SWING && self.swing[1].0 <= now - SWING_SECONDS {
            self.swing.pop_front();
        }
        let (then, from) = self.swing[0];
        if then < now { (at - from) / (now - then) } else { DVec2::ZERO }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Grab>();
    app.add_observer(|_: On<BoardReplaced>, mut grab: ResMut<Grab>| *grab = Grab::default());
    let systems = (press, carry, drop_if_forgotten).chain().in_set(InterfaceSystems::Pointer);
    app.add_systems(Interface, systems.run_if(in_state(Screen::Sandbox)));
}

/// A ball comes before a wall. A level's things are its own, and a paddle is always under the pointer.
fn thing_at(at: DVec2, view: View, board: &BoardState) -> Option<Thing> {
    fn nearest(gaps: impl Iterator<Item = (Thing, f64)>, range: f64) -> Option<Thing> {
        gaps.filter(|&(_, gap)| gap < range).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(thing, _)| thing)
    }
    if board.game().is_some() {
        return None;
    }
    let physics = &board.physics;
    let balls = board
        .scenery()
        .balls()
        .into_iter()
        .map(|(id, ball)| (Thing::Ball(id), ball.position.distance(at) - ball.radius));
    let loose = board.play.scene.barriers().enumerate().filter(|(_, (_, barrier))| barrier.role != Role::Paddle);
    let walls = loose.filter_map(|(number, _)| Some((Thing::Wall(WallId(number)), physics.wall(number)?.distance(at))));
    nearest(balls, view.units(BALL_RANGE)).or_else(|| nearest(walls, view.units(WALL_RANGE)))
}

pub fn press(
    viewport: Res<Viewport>,
    board: BoardState,
    mut grab: ResMut<Grab>,
    mut selection: MessageWriter<SelectionCommand>,
) {
    let Viewport { view, area: Some(area) } = &*viewport else { return };
    let (went_down, place, modifiers) = area.ctx.input(|input| {
        (input.pointer.primary_pressed(), input.pointer.press_origin().or(input.pointer.latest_pos()), input.modifiers)
    });
    if let Some(place) = place.filter(|_| went_down && (area.is_pointer_button_down_on() || area.clicked())) {
        let at = view.to_world(place);
        *grab = Grab { thing: thing_at(at, *view, &board).filter(|_| !modifiers.command), last: at, ..default() };
    }
    if area.clicked() && hit_under_pointer(&viewport, &board).is_none() {
        selection.write(SelectionCommand::Select(grab.thing));
    }
}

pub fn carry(
    viewport: Res<Viewport>,
    board: BoardState,
    mut grab: ResMut<Grab>,
    mut tow: ResMut<Tow>,
    mut controls: MessageWriter<Control>,
) {
    let Viewport { view, area: Some(area) } = &*viewport else { return };
    let Some(thing) = grab.thing else { return };
    let is_dragged = area.dragged_by(PointerButton::Primary);
    tow.is_held = is_dragged && matches!(thing, Thing::Wall(_));
    if !is_dragged && !grab.is_carrying {
        return;
    }
    let (pointer, now, is_turning) =
        area.ctx.input(|input| (input.pointer.latest_pos(), input.time, input.modifiers.shift));
    let at = pointer.map_or(grab.last, |pointer| within_limits(view.to_world(pointer)));
    let velocity = Xy(within_limits(grab.note_pointer(now, at)));
    if !is_dragged {
        grab.is_carrying = false;
        if let Thing::Ball(BallId(ball)) = thing {
            controls.write(Control::Act(Action::Throw(Throw { ball, velocity })));
        }
        return;
    }
    area.ctx.set_cursor_icon(egui::CursorIcon::Grabbing);
    let from = std::mem::replace(&mut grab.last, at);
    if let Thing::Ball(BallId(ball)) = thing
        && board.clock.is_paused
        && !grab.is_carrying
    {
        controls.write_batch(put(ball, at, &board).filter(|_| from != at).map(Control::Act));
        return;
    }
    let has_begun = !std::mem::replace(&mut grab.is_carrying, true);
    tow.keeps_pause |= has_begun && board.clock.is_paused;
    match thing {
        _ if from == at && !has_begun => {}
        Thing::Ball(BallId(ball)) => {
            controls.write(Control::Act(Action::Hold(Hold { ball, at: Xy(at) })));
        }
        Thing::Wall(wall) if let Some(carrier) = board.physics.joint_of(wall) => {
            along_joint(carrier, [from, at], &board).into_iter().for_each(|push| tow.add(push));
        }
        Thing::Wall(wall) if is_turning => turn(wall, [from, at], &board).into_iter().for_each(|turn| tow.add(turn)),
        Thing::Wall(WallId(wall)) => tow.add(WallMove { wall, by: Xy(within_limits(at - from)), turn: 0.0 }),
    }
}

/// Moves a paused ball as far towards the pointer as the walls allow.
fn put(ball: usize, pointer: DVec2, board: &BoardState) -> Option<Action> {
    let to = Xy(reachable(&board.physics, BallId(ball), pointer)?);
    Some(Action::MoveBall(BallMove { ball, to }))
}

/// So that a recording of it can be read.
fn within_limits(pair: DVec2) -> DVec2 {
    pair.clamp_length_max(*limits::COORDINATE.end())
}

fn turn(id: WallId, pointer: [DVec2; 2], board: &BoardState) -> Option<WallMove> {
    let wall = board.physics.wall(id).filter(|wall| wall.can_turn() && wall.swing.is_none())?;
    let middle = if wall.spin == 0.0 && wall.joint.is_none() { wall.middle() } else { wall.position };
    let turn = (pointer[0] - middle).try_normalize()?.angle_to((pointer[1] - middle).try_normalize()?).to_degrees();
    Some(WallMove { wall: id.0, by: Xy::default(), turn })
}

/// As much of the pointer's move as a wall's joint allows.
fn along_joint(id: WallId, pointer: [DVec2; 2], board: &BoardState) -> Option<WallMove> {
    let JointKind::Slider { axis, .. } = board.physics.wall(id)?.joint?.kind else { return turn(id, pointer, board) };
    Some(WallMove { wall: id.0, by: Xy(within_limits((pointer[1] - pointer[0]).project_onto(axis))), turn: 0.0 })
}

/// Lets go of a ball whose throw a rewind has undone.
fn drop_if_forgotten(grab: Res<Grab>, board: BoardState, script: Res<Script>, mut controls: MessageWriter<Control>) {
    // A change to the grip may be a throw that is still on its way.
    let is_settled =
        !grab.is_carrying && !grab.is_changed() && !board.clock.is_paused && board.pending.actions.is_empty();
    let Some(Hold { ball, .. }) = board.play.held.filter(|_| is_settled) else { return };
    let last = script.entries.iter().rfind(|entry| matches!(entry.action, Action::Hold(_) | Action::Throw(_)));
    if last.is_some_and(|entry| entry.is_live && matches!(entry.action, Action::Hold(_))) {
        controls.write(Control::Act(Action::Throw(Throw { ball, velocity: Xy::default() })));
    }
}
