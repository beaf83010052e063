//! Placing a piece between two rounds, on the next board and with the preview live.

use crate::app::files::ProgressFile;
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{PhysicalKeys, bind, keep_keyboard, key, wheel_notches};
use crate::app::navigation::{Challenge, Go, Screen, TriedAim};
use crate::app::notices::Notices;
use crate::app::theme::{CORAL, Colors, MUTED, TEXT};
use crate::app::view::{self, Easel, Inked, Layer, View, Viewport, pieces};
use crate::physics::geometry::Bounds;
use crate::rules::run::{FIELD, Kind, LAUNCHER, Misfit, Placed, Run};
use crate::rules::{AIM, Preview, Rollout, aim_at, preview};
use crate::scene::Xy;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, PointerButton, vec2};
use std::sync::Arc;

/// Degrees for a notch of the wheel.
const NOTCH: f64 = 5.0;
/// While a key is held: degrees a second for turning and for aiming, and units a second for moving.
const TURN_RATE: f64 = 70.0;
const AIM_RATE: f64 = 20.0;
const MOVE_RATE: f64 = 300.0;
const FIRST_PLACE: DVec2 = dvec2(280.0, 190.0);

#[derive(Resource)]
pub struct Placing {
    pub run: Run,
    pub offer: Vec<Kind>,
    pub piece: Placed,
    /// Until the player aims, the launcher follows the piece.
    aim: Option<f64>,
    trial: Option<Trial>,
}

/// The board with a piece on it, if it fits, and a shot there.
struct Trial {
    piece: Placed,
    degrees: f64,
    board: Rollout,
    preview: Preview,
}

#[derive(Message, Clone, Copy)]
pub enum TableCommand {
    Choose(usize),
    /// Moves the choice by this many places down the offer.
    Cycle(isize),
    MoveTo(DVec2),
    MoveBy(DVec2),
    /// In degrees.
    Turn(f64),
    AimAt(DVec2),
    AimBy(f64),
    Place,
    Leave,
}

impl Placing {
    pub fn misfit(&self) -> Option<Misfit> {
        self.piece.misfit(&self.run.table)
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.trial.as_ref().map(|trial| &trial.preview)
    }

    fn degrees(&self) -> f64 {
        self.aim.unwrap_or_else(|| aim_at(LAUNCHER, self.piece.center.0))
    }
}

pub fn plugin(app: &mut App) {
    use TableCommand::*;
    app.add_message::<TableCommand>();
    app.add_systems(OnEnter(Screen::Table), enter).add_systems(OnExit(Screen::Table), exit);
    let keys = bind([
        (key(Key::Num1), Choose(0)),
        (key(Key::Num2), Choose(1)),
        (key(Key::Num3), Choose(2)),
        (key(Key::ArrowUp), Cycle(-1)),
        (key(Key::ArrowDown), Cycle(1)),
        (key(Key::Enter), Place),
        (key(Key::Space), Place),
        (key(Key::Escape), Leave),
    ]);
    let systems = (
        keys,
        (keep_keyboard, hold_keys).in_set(InterfaceSystems::Keys),
        frame.in_set(InterfaceSystems::View),
        point.in_set(InterfaceSystems::Pointer),
        (obey, try_out).chain().in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, systems.run_if(in_state(Screen::Table)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Table)));
}

fn exit(placing: Res<Placing>, mut commands: Commands) {
    commands.insert_resource(TriedAim(placing.degrees()));
}

fn enter(challenge: Res<Challenge>, mut commands: Commands) {
    let Challenge::Run(run) = &*challenge else { unreachable!("only a run leads to the table") };
    let offer = run.offer();
    let piece = Placed { kind: offer[0], center: Xy(FIRST_PLACE), degrees: 55.0 };
    commands.insert_resource(Placing { run: run.clone(), offer, piece, aim: None, trial: None });
}

fn frame(mut gui: ResMut<Gui>, mut viewport: ResMut<Viewport>) {
    let area = Viewport::listen(&mut gui);
    viewport.view = View::fit(Bounds::between(DVec2::ZERO, FIELD), area.rect, 18.0);
    viewport.area = Some(area);
}

fn hold_keys(gui: Res<Gui>, keys: Res<PhysicalKeys>, pad: Res<Pad>, mut commands: MessageWriter<TableCommand>) {
    let axis = |less, more| f64::from(keys.is_held(&gui, more)) - f64::from(keys.is_held(&gui, less));
    let moving = dvec2(axis(Key::A, Key::D), axis(Key::S, Key::W)) + 2.0 * pad.stick.as_dvec2();
    let turning = axis(Key::E, Key::Q);
    let aiming = axis(Key::ArrowRight, Key::ArrowLeft);
    if moving == DVec2::ZERO && turning == 0.0 && aiming == 0.0 {
        return;
    }
    commands.write(TableCommand::MoveBy(moving * MOVE_RATE * gui.seconds));
    commands.write(TableCommand::Turn(turning * TURN_RATE * gui.seconds));
    if aiming != 0.0 {
        commands.write(TableCommand::AimBy(aiming * AIM_RATE * gui.seconds));
    }
    gui.context.request_repaint();
}

fn point(gui: Res<Gui>, viewport: Res<Viewport>, mut commands: MessageWriter<TableCommand>) {
    let Some((pointer, area)) = viewport.hovered().zip(viewport.area.as_ref()) else { return };
    let (has_moved, is_aiming) = gui.context.input(|input| {
        (input.pointer.delta() != egui::Vec2::ZERO, input.pointer.button_down(PointerButton::Secondary))
    });
    if is_aiming {
        commands.write(TableCommand::AimAt(pointer));
    } else if has_moved {
        commands.write(TableCommand::MoveTo(pointer));
    }
    commands.write(TableCommand::Turn(NOTCH * wheel_notches(&gui)));
    if area.clicked() {
        commands.write(TableCommand::Place);
    }
}

fn obey(
    mut commands: MessageReader<TableCommand>,
    mut placing: ResMut<Placing>,
    (mut saved, mut notices): (ResMut<ProgressFile>, ResMut<Notices>),
    mut go: MessageWriter<Go>,
) {
    for &command in commands.read() {
        let chosen = placing.offer.iter().position(|&kind| kind == placing.piece.kind).unwrap_or(0);
        match command {
            TableCommand::Choose(place) => placing.piece.kind = placing.offer[place],
            TableCommand::Cycle(by) => {
                let place = (chosen as isize + by).rem_euclid(placing.offer.len() as isize);
                placing.piece.kind = placing.offer[place as usize];
            }
            TableCommand::MoveTo(point) => placing.piece.center.0 = point.clamp(DVec2::ZERO, FIELD),
            TableCommand::MoveBy(step) => {
                placing.piece.center.0 = (placing.piece.center.0 + step).clamp(DVec2::ZERO, FIELD)
            }
            TableCommand::Turn(degrees) => placing.piece.degrees = (placing.piece.degrees + degrees).rem_euclid(180.0),
            TableCommand::AimAt(point) => placing.aim = Some(aim_at(LAUNCHER, point)),
            TableCommand::AimBy(by) => placing.aim = Some((placing.degrees() + by).clamp(*AIM.start(), *AIM.end())),
            TableCommand::Place if placing.misfit().is_some() => {}
            TableCommand::Place => {
                let mut run = placing.run.clone();
                run.table.push(placing.piece);
                saved.progress.run = Some(run.clone());
                saved.save_or_warn(&mut notices);
                go.write(Go::Play(Challenge::Run(run)));
            }
            TableCommand::Leave => _ = go.write(Go::To(Screen::Run)),
        }
    }
}

fn try_out(mut placing: ResMut<Placing>, mut gui: ResMut<Gui>) {
    let (piece, degrees) = (placing.piece, placing.degrees());
    if placing.trial.as_ref().is_none_or(|trial| (trial.piece, trial.degrees) != (piece, degrees)) {
        let fitting = Some(piece).filter(|_| placing.misfit().is_none());
        let board = Rollout::new(Arc::new(placing.run.board(fitting)));
        placing.trial = Some(Trial { piece, degrees, preview: preview(&board, degrees), board });
        gui.stir();
    }
}

fn draw(mut easel: Easel, placing: Res<Placing>) {
    let Some(Trial { piece, degrees, board, preview }) = &placing.trial else { return };
    let (scene, Some(game)) = (&board.play.scene, &board.play.game) else { return };
    let pen = &mut easel.pen();
    pieces::still_life(pen, scene);
    let span = std::f64::consts::PI;
    let kept_clear = crate::physics::geometry::Arc { center: LAUNCHER, radius: Placed::KEPT_CLEAR, start: 0.0, span };
    pen.arc(kept_clear, 1.0, MUTED.faded(0.15));
    view::preview::draw(pen, (scene, game), (preview, *degrees), |wall| board.state.wall(wall));
    let misfit = placing.misfit();
    for (form, barrier) in piece.barriers() {
        let wall = barrier.wall(form);
        if misfit.is_some() {
            pieces::piece(pen, &wall, pieces::Look::of(&barrier, Colors::of_scene(scene)), 1);
        }
        let ink = if misfit.is_some() { CORAL.faded(0.45) } else { TEXT.faded(0.07) };
        pieces::outline(pen, &wall, pen.points(2.0 * wall.half_width()) + 18.0, ink);
    }
    let complaint = misfit.map(|misfit| match misfit {
        Misfit::OffTheField => "Too near the edge",
        Misfit::NearTheLauncher => "Too near the launcher",
        Misfit::NearAnother => "Too near another piece",
    });
    if let Some(complaint) = complaint {
        pen.label(piece.center.0, vec2(0.0, -44.0), complaint, 14.0, CORAL);
    }
}
