//! The ball or wall that is selected: its numbers, its path, and the camera that follows it.

use super::session::Sandbox;
use crate::app::board::{BoardReplaced, BoardState, Control, seconds_at};
use crate::app::effects::{Corner, Trails};
use crate::app::files::Opened;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, key};
use crate::app::navigation::Screen;
use crate::app::theme::TEXT;
use crate::app::view::{Easel, Inked, Layer, Viewport, pieces};
use crate::app::widgets::{note, panel_frame, readable, short};
use crate::physics::{self, Ball, BallId, WallId};
use crate::rules::{Play, RulesSystems};
use crate::scene::Action;
use crate::{AfterSweep, Physics, between_frames};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};
use std::collections::VecDeque;

/// The path that is kept.
const PATH_SECONDS: f64 = 10.0;
const MOST_CORNERS: usize = 3000;

#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    Ball(BallId),
    Wall(WallId),
}

#[derive(Resource, Default)]
pub struct Selection {
    thing: Option<Thing>,
    is_followed: bool,
    path: VecDeque<Corner>,
}

#[derive(Message, Clone, Copy)]
pub enum SelectionCommand {
    Select(Option<Thing>),
    Follow,
    Delete,
}

impl Selection {
    pub fn is_some(&self) -> bool {
        self.thing.is_some()
    }

    /// The selected ball, though that may have gone.
    pub fn ball(&self) -> Option<BallId> {
        if let Some(Thing::Ball(id)) = self.thing { Some(id) } else { None }
    }

    fn shown_ball(&self, board: &BoardState) -> Option<Ball> {
        board.scenery().ball(self.ball()?)
    }

    fn wall<'a>(&self, state: &'a physics::World) -> Option<(WallId, &'a physics::Wall)> {
        let Some(Thing::Wall(id)) = self.thing else { return None };
        Some((id, state.wall(id)?))
    }
}

pub fn plugin(app: &mut App) {
    use SelectionCommand::{Delete, Follow};
    app.init_resource::<Selection>().add_message::<SelectionCommand>();
    app.add_observer(|_: On<Opened>, mut selection: ResMut<Selection>| *selection = Selection::default());
    app.add_observer(forget_the_past);
    let interface = (
        bind([(key(Key::Delete), Delete), (key(Key::Backspace), Delete), (key(Key::L), Follow)]),
        show_card.in_set(InterfaceSystems::Cards),
        obey.in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, interface.run_if(in_state(Screen::Sandbox)));
    app.add_systems(AfterSweep, extend_path.before(RulesSystems).run_if(between_frames));
    let drawing = (follow.before(Layer::Backdrop), draw.in_set(Layer::Hits));
    app.add_systems(Update, drawing.run_if(in_state(Screen::Sandbox)));
}

/// A wall may have another number after a reset.
fn forget_the_past(_: On<BoardReplaced>, mut selection: ResMut<Selection>) {
    selection.path.clear();
    selection.thing.take_if(|thing| matches!(thing, Thing::Wall(_)));
}

fn obey(
    mut commands: MessageReader<SelectionCommand>,
    trails: Res<Trails>,
    mut selection: ResMut<Selection>,
    mut controls: MessageWriter<Control>,
) {
    for &command in commands.read() {
        match command {
            SelectionCommand::Select(thing) => {
                *selection = Selection { thing, ..default() };
                let trail = selection.ball().and_then(|ball| trails.get(&ball));
                selection.path = trail.cloned().unwrap_or_default();
            }
            SelectionCommand::Follow => selection.is_followed ^= true,
            SelectionCommand::Delete => {
                let removal = std::mem::take(&mut *selection).thing.map(|thing| match thing {
                    Thing::Ball(ball) => Action::RemoveBall(ball.0),
                    Thing::Wall(wall) => Action::RemoveWall(wall.0),
                });
                controls.write_batch(removal.map(Control::Act));
            }
        }
    }
}

fn extend_path(mut selection: ResMut<Selection>, physics: Res<Physics>, play: Res<Play>) {
    let Some(ball) = selection.ball().filter(|&ball| physics.index_of(ball).is_some()) else { return };
    let corner = |t, position| Corner { seconds: seconds_at(t, &physics, &play), position };
    let turns = physics.trace().turns.iter().filter(|turn| turn.ball == ball);
    let end = corner(1.0, physics.ball(ball).position);
    let path = &mut selection.path;
    path.extend(turns.map(|turn| corner(turn.t, turn.position)).chain([end]));
    let aged = path.partition_point(|corner| corner.seconds < end.seconds - PATH_SECONDS);
    path.drain(..aged.max(path.len().saturating_sub(MOST_CORNERS)));
}

/// After the ticks, so that the ball stands still on screen. It waits during a drag, which would chase itself.
fn follow(selection: Res<Selection>, board: BoardState, mut viewport: ResMut<Viewport>, mut sandbox: ResMut<Sandbox>) {
    let is_dragged = viewport.area.as_ref().is_some_and(|area| area.dragged_by(egui::PointerButton::Primary));
    let is_followed = selection.is_followed && board.twins.is_empty() && !is_dragged;
    let Some(Ball { position: center, .. }) = selection.shown_ball(&board).filter(|_| is_followed) else { return };
    sandbox.camera.pan_by(center - viewport.view.center);
    viewport.view.center = center;
}

fn draw(mut easel: Easel, selection: Res<Selection>, board: BoardState) {
    let pen = &mut easel.pen();
    let on_screen = |(id, _)| board.scenery().wall(id);
    if let Some(wall) = selection.wall(&board.physics).and_then(on_screen) {
        let width = pen.points(2.0 * wall.half_width()) + 9.0;
        pieces::outline(pen, &wall, width, TEXT.faded(0.15));
    }
    let Some(ball) = selection.shown_ball(&board) else { return };
    let now = board.clock.now();
    let mut head = ball.position;
    pen.ring(head, ball.radius + pen.units(4.0), 1.8, TEXT.glowing(6.0));
    for corner in selection.path.iter().rev().filter(|corner| corner.seconds <= now) {
        let strength = 1.0 - (now - corner.seconds) / PATH_SECONDS;
        pen.beam(corner.position, head, 1.6, 1.0, TEXT.faded(0.5 * strength as f32));
        head = corner.position;
    }
}

fn show_card(
    (gui, viewport): (Res<Gui>, Res<Viewport>),
    (selection, board): (Res<Selection>, BoardState),
    mut commands: MessageWriter<SelectionCommand>,
) {
    let ball = selection.shown_ball(&board);
    let title = match (selection.ball().filter(|_| ball.is_some()), selection.wall(&board.physics)) {
        (Some(id), _) => format!("Ball {id}"),
        (_, Some((id, _))) => format!("Wall {id}"),
        (None, None) => return,
    };
    let area = egui::Area::new("selection".into()).fixed_pos(viewport.view.rect.min + egui::vec2(10.0, 10.0));
    area.show(&gui.context, |ui| {
        panel_frame().corner_radius(9).multiply_with_opacity(0.92).show(ui, |ui| {
            ui.label(RichText::new(title).size(17.0));
            if let Some(ball) = ball {
                numbers(ui, ball, board.physics.settings().frame_rate);
            }
            ui.horizontal(|ui| {
                let follow = egui::Button::new("Follow").selected(selection.is_followed);
                if ball.is_some() && ui.add(follow).on_hover_text("Keep the camera on it (L)").clicked() {
                    commands.write(SelectionCommand::Follow);
                }
                if ui.button("Delete").clicked() {
                    commands.write(SelectionCommand::Delete);
                }
            });
        });
    });
}

fn numbers(ui: &mut Ui, ball: Ball, frame_rate: f64) {
    let pair = |pair: DVec2| format!("({}, {})", short(pair.x), short(pair.y));
    let rows = [
        ("Position", pair(ball.position)),
        ("Velocity", format!("{} /s", pair(ball.velocity))),
        ("Move", format!("{} a frame", readable(ball.velocity.length() / frame_rate))),
        ("Radius", readable(ball.radius)),
        ("Mass", readable(ball.mass)),
        ("Spin", format!("{} °/s", readable(ball.spin.to_degrees()))),
        ("Kinetic", readable(ball.energy(DVec2::ZERO))),
    ];
    egui::Grid::new("ball").spacing([10.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        for (name, value) in rows {
            let label = note(ui, name);
            // A fixed width, so that the card does not tremble as its numbers change.
            ui.label(RichText::new(format!("{value:<19}")).monospace()).labelled_by(label.id);
            ui.end_row();
        }
    });
}
