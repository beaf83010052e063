//! The user in a running scene: slinging a ball, leading the paddles, and working the flippers and plungers.

use super::grab::{self, Grab};
use crate::app::board::{BoardReplaced, BoardState, Control};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::take_held;
use crate::app::navigation::Screen;
use crate::app::theme::{CYAN, TEXT};
use crate::app::view::{Easel, Inked, Layer, Viewport};
use crate::app::widgets::short;
use crate::scene::{Action, BallTable, Key, Role, Xy};
use crate::script::cues::Script;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};

/// A slung ball covers the length of the pull this many times a second.
const SLING: f64 = 5.0;
/// The radius in points of the first ball in an empty scene.
const FIRST_RADIUS: f64 = 9.0;

#[derive(Resource, Default)]
struct Hands {
    /// The ball that letting go would add.
    slung: Option<BallTable>,
    /// Where the paddles were last sent.
    paddle: Option<DVec2>,
    /// Whether each flipper key was last seen down.
    keys: [bool; 3],
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Hands>();
    app.add_observer(|_: On<BoardReplaced>, mut hands: ResMut<Hands>| *hands = Hands::default());
    app.add_systems(
        Interface,
        (lead_paddles, sling.after(grab::press)).in_set(InterfaceSystems::Pointer).run_if(in_state(Screen::Sandbox)),
    );
    app.add_systems(Interface, work_flippers.in_set(InterfaceSystems::Keys).run_if(in_state(Screen::Sandbox)));
    app.add_systems(Update, draw_sling.in_set(Layer::Front));
}

fn lead_paddles(
    viewport: Res<Viewport>,
    board: BoardState,
    mut hands: ResMut<Hands>,
    mut controls: MessageWriter<Control>,
) {
    let Some(pointer) = viewport.hovered() else { return };
    let target = pointer.clamp(board.readings.bounds.min, board.readings.bounds.max);
    let has_paddle = || board.play.scene.barriers().any(|(_, barrier)| barrier.role == Role::Paddle);
    if !board.clock.is_paused && hands.paddle != Some(target) && has_paddle() {
        hands.paddle = Some(target);
        controls.write(Control::Act(Action::Paddle(Xy(target))));
    }
}

/// Only changes are sent, so a file's or a replay's own presses are left alone.
fn work_flippers(
    (gui, script): (Res<Gui>, Res<Script>),
    board: BoardState,
    mut hands: ResMut<Hands>,
    mut controls: MessageWriter<Control>,
) {
    let arrows =
        [(Key::Left, egui::Key::ArrowLeft), (Key::Right, egui::Key::ArrowRight), (Key::Down, egui::Key::ArrowDown)];
    for (key, arrow) in arrows.into_iter().filter(|&(key, _)| board.play.machinery.uses(key)) {
        let is_down = take_held(&gui, arrow);
        let has_changed = std::mem::replace(&mut hands.keys[key as usize], is_down) != is_down;
        let is_stuck =
            || board.play.machinery.is_held(key) && board.pending.actions.is_empty() && is_left_pressed(&script, key);
        if has_changed || !is_down && !board.clock.is_paused && is_stuck() {
            controls.write(Control::Act(if is_down { Action::Press(key) } else { Action::Release(key) }));
        }
    }
}

/// Whether the user's last word on a key is a press, as when a rewind has undone its release.
fn is_left_pressed(script: &Script, key: Key) -> bool {
    let last = script.entries.iter().rfind(|entry| [Action::Press(key), Action::Release(key)].contains(&entry.action));
    last.is_some_and(|entry| entry.is_live && entry.action == Action::Press(key))
}

/// Pull back from a bare spot, and let go.
fn sling(
    (viewport, grab): (Res<Viewport>, Res<Grab>),
    board: BoardState,
    mut hands: ResMut<Hands>,
    mut controls: MessageWriter<Control>,
) {
    let Viewport { view, area: Some(area) } = &*viewport else { return };
    let (origin, pointer) = area.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
    if let Some(origin) = origin
        && area.drag_started_by(PointerButton::Primary)
        && board.game().is_none()
        && grab.thing.is_none()
    {
        let stats = board.readings.stats;
        let radius = if stats.count == 0 { view.units(FIRST_RADIUS) } else { stats.radius };
        hands.slung = Some(BallTable::new(view.to_world(origin), DVec2::ZERO, radius));
    }
    if let Some(ball) = &mut hands.slung
        && let Some(pointer) = pointer
    {
        ball.velocity = Xy((ball.position.0 - view.to_world(pointer)) * SLING);
    }
    if !area.dragged_by(PointerButton::Primary)
        && let Some(ball) = hands.slung.take()
        && ball.ball().check().is_ok()
    {
        controls.write(Control::Act(Action::Spawn(Box::new(ball))));
    }
}

fn draw_sling(mut easel: Easel, hands: Res<Hands>, board: BoardState) {
    let Some(BallTable { position: Xy(from), velocity: Xy(velocity), radius, .. }) = hands.slung else { return };
    let pull = velocity / SLING;
    let speed = short(velocity.length() / board.physics.settings().frame_rate);
    let mut pen = easel.pen();
    pen.dashes(from - pull, from, 1.5, TEXT.faded(0.6));
    pen.arrow(from, from + pull, 2.0, CYAN.glowing(6.0));
    pen.ball(from, radius, TEXT.glowing(12.0));
    pen.label(from - pull, egui::vec2(0.0, 26.0), format!("{speed} units/frame"), 13.0, TEXT);
}
