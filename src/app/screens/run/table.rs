//! Adding or moving a piece between two rounds, on the next board and with the preview live.

use crate::app::files::ProgressFile;
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{PhysicalKeys, bind, keep_keyboard, key, wheel_notches};
use crate::app::navigation::{Challenge, Go, Screen, TriedAim};
use crate::app::notices::Notices;
use crate::app::theme::{CORAL, CYAN, MUTED, TEXT};
use crate::app::view::{self, Easel, Ink, Inked, Layer, Pen, Setting, View, Viewport, pieces};
use crate::physics::geometry::{Arc, Bounds, direction};
use crate::rules::run::{FIELD, Kind, Misfit, Placed, Run};
use crate::rules::{AIM, Preview, Rollout, aim_at, nearest_aim, preview};
use crate::scene::Xy;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, PointerButton, vec2};
use std::f64::consts::PI;

/// Degrees for a notch of the wheel.
const NOTCH: f64 = 5.0;
/// While a key is held: degrees a second for turning and for aiming, and units a second for moving.
const TURN_RATE: f64 = 70.0;
const AIM_RATE: f64 = 20.0;
const MOVE_RATE: f64 = 300.0;
/// Units from a piece within which a click picks it up.
const REACH: f64 = 22.0;
/// In points.
const HALO: f32 = 18.0;
const FIRST_PLACE: DVec2 = dvec2(280.0, 190.0);

#[derive(Resource)]
pub struct Placing {
    pub run: Run,
    pub offer: Vec<Kind>,
    pub piece: Placed,
    /// The number of the table's piece that is in hand, if it is not a new one.
    pub moved: Option<usize>,
    /// Until the player turns a new piece, it turns its mouth to the launcher.
    is_turned: bool,
    /// Until the player aims, the launcher follows the piece.
    aim: Option<f64>,
    trial: Option<Trial>,
}

/// The board with a piece on it, if it fits, and a shot there.
struct Trial {
    piece: Placed,
    moved: Option<usize>,
    degrees: f64,
    board: Rollout,
    preview: Preview,
}

#[derive(Message, Clone, Copy)]
pub enum TableCommand {
    /// A place in the offer. The table's own pieces follow it.
    Choose(usize),
    /// Takes up the next of the table's own pieces.
    ChooseOwn,
    /// Moves the choice by this many places.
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
        self.piece.misfit(&self.others(), self.run.twist())
    }

    /// The table without the piece that is in hand.
    fn others(&self) -> Vec<Placed> {
        let mut others = self.run.table.clone();
        self.moved.map(|number| others.remove(number));
        others
    }

    /// The place of the choice: in the offer, or after that among the table's own pieces.
    pub fn choice(&self) -> usize {
        let in_offer = || self.offer.iter().position(|&kind| kind == self.piece.kind).unwrap_or(0);
        self.moved.map_or_else(in_offer, |number| self.offer.len() + number)
    }

    fn choose(&mut self, place: usize) {
        self.moved = place.checked_sub(self.offer.len());
        match self.moved {
            Some(number) => self.piece = self.run.table[number],
            None => self.piece.kind = self.offer[place],
        }
    }

    /// The number of the table's piece that the one in hand is being held over.
    fn piece_below(&self) -> Option<usize> {
        let here = self.piece.center.0;
        let is_below = |piece: &Placed| piece.distance(here).min(piece.center.0.distance(here)) < REACH;
        (0..self.run.table.len()).find(|&number| Some(number) != self.moved && is_below(&self.run.table[number]))
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.trial.as_ref().map(|trial| &trial.preview)
    }

    fn degrees(&self) -> f64 {
        nearest_aim(self.aim.unwrap_or_else(|| aim_at(self.run.twist().launcher(), self.mouth())))
    }

    /// Where a ball should arrive at the piece.
    fn mouth(&self) -> DVec2 {
        let (_, depth) = self.piece.kind.approach();
        self.piece.center.0 - direction(self.piece.degrees.to_radians()) * depth
    }

    /// Turns the piece so that a shot straight at its mouth comes in at the best slant, and heads for the middle.
    fn face_launcher(&mut self) {
        if self.is_turned || self.moved.is_some() {
            return;
        }
        let (slant, depth) = self.piece.kind.approach();
        let arm = self.piece.center.0 - self.run.twist().launcher();
        // The launcher, the mouth and the piece's middle make a triangle, to which the law of sines applies.
        let at_launcher = (depth * slant.to_radians().sin() / arm.length().max(depth + 1.0)).asin().to_degrees();
        let side = if arm.x > 0.0 { 1.0 } else { -1.0 };
        self.piece.degrees = (arm.to_angle().to_degrees() + side * (slant - at_launcher)).rem_euclid(360.0);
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
        (key(Key::Num4), ChooseOwn),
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
        (obey, try_out, set_scene).chain().in_set(InterfaceSystems::Obey),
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
    let piece = Placed { kind: offer[0], center: Xy(FIRST_PLACE), degrees: 0.0 };
    commands.insert_resource(Placing {
        run: run.clone(),
        offer,
        piece,
        moved: None,
        is_turned: false,
        aim: None,
        trial: None,
    });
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
        placing.face_launcher();
        let (offered, owned) = (placing.offer.len(), placing.run.table.len());
        match command {
            TableCommand::Choose(place) => placing.choose(place),
            TableCommand::ChooseOwn if owned == 0 => {}
            TableCommand::ChooseOwn => {
                let next = placing.moved.map_or(0, |number| (number + 1) % owned);
                placing.choose(offered + next);
            }
            TableCommand::Cycle(by) => {
                let place = (placing.choice() as isize + by).rem_euclid((offered + owned) as isize);
                placing.choose(place as usize);
            }
            TableCommand::MoveTo(point) => placing.piece.center.0 = point.clamp(DVec2::ZERO, FIELD),
            TableCommand::MoveBy(step) => {
                placing.piece.center.0 = (placing.piece.center.0 + step).clamp(DVec2::ZERO, FIELD)
            }
            TableCommand::Turn(0.0) => {}
            TableCommand::Turn(degrees) => {
                placing.is_turned = true;
                placing.piece.degrees = (placing.piece.degrees + degrees).rem_euclid(360.0);
            }
            TableCommand::AimAt(point) => placing.aim = Some(aim_at(placing.run.twist().launcher(), point)),
            TableCommand::AimBy(by) => {
                placing.aim = Some((placing.aim.unwrap_or(placing.degrees()) + by).clamp(*AIM.start(), *AIM.end()))
            }
            TableCommand::Place if let Some(number) = placing.piece_below() => placing.choose(offered + number),
            TableCommand::Place if placing.misfit().is_some() => {}
            TableCommand::Place => {
                let run = placing.run.with(placing.piece, placing.moved);
                saved.progress.run = Some(run.clone());
                saved.save_or_warn(&mut notices);
                go.write(Go::Play(Challenge::Run(run)));
            }
            TableCommand::Leave => _ = go.write(Go::To(Screen::Run)),
        }
    }
}

fn try_out(mut placing: ResMut<Placing>, mut gui: ResMut<Gui>) {
    placing.face_launcher();
    let (piece, moved, degrees) = (placing.piece, placing.moved, placing.degrees());
    if placing.trial.as_ref().is_none_or(|trial| (trial.piece, trial.moved, trial.degrees) != (piece, moved, degrees)) {
        let run = match placing.misfit() {
            None => placing.run.with(piece, moved),
            Some(_) => Run { table: placing.others(), ..placing.run.clone() },
        };
        let board = run.resume();
        placing.trial = Some(Trial { piece, moved, degrees, preview: preview(&board, degrees), board });
        gui.stir();
    }
}

fn set_scene(placing: Res<Placing>, mut setting: Setting) {
    if let Some(trial) = &placing.trial {
        setting.show(&trial.board.play.scene, true);
    }
}

fn draw(mut easel: Easel, placing: Res<Placing>) {
    let Some(Trial { piece, degrees, board, preview, .. }) = &placing.trial else { return };
    let (scene, Some(game)) = (&board.play.scene, &board.play.game) else { return };
    let pen = &mut easel.pen();
    pieces::level_at_rest(pen, scene);
    let kept_clear = Arc { center: game.launcher, radius: Placed::FROM_LAUNCHER, start: 0.0, span: PI };
    pen.arc(kept_clear, 1.0, MUTED.faded(0.15));
    for resting in placing.others().iter().filter(|other| other.sits_out(placing.run.twist())) {
        halo(pen, resting, 0.0, MUTED.faded(0.15));
        pen.label(resting.center.0, egui::Vec2::ZERO, format!("{} sits out", resting.kind.name()), 12.0, MUTED);
    }
    view::preview::draw(pen, (scene, game), (preview, *degrees), |wall| board.state.wall(wall));
    let above = vec2(0.0, -44.0);
    if let Some(number) = placing.piece_below() {
        halo(pen, &placing.run.table[number], HALO, CYAN.faded(0.25));
        return pen.label(piece.center.0, above, "Click to move this piece instead", 14.0, CYAN);
    }
    let Some(misfit) = placing.misfit() else { return halo(pen, piece, HALO, TEXT.faded(0.07)) };
    pieces::level_at_rest(pen, &piece.parts());
    halo(pen, piece, HALO, CORAL.faded(0.45));
    let complaint = match misfit {
        Misfit::OffTheField => "Too near the edge",
        Misfit::NearTheLauncher => "Too near the launcher",
        Misfit::NearAnother => "Too near another piece",
    };
    pen.label(piece.center.0, above, complaint, 14.0, CORAL);
}

/// The piece's shape, made wider by this many points.
fn halo(pen: &mut Pen, piece: &Placed, extra: f32, ink: Ink) {
    for wall in piece.footprint() {
        pieces::outline(pen, &wall, pen.points(2.0 * wall.half_width()) + extra, ink);
    }
}
