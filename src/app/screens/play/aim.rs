//! Aiming, and the line that shows what the shot will do.

use super::round::{Mode, Round, RoundBegan, is_live};
use crate::app::board::BoardState;
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, is_held, key, wheel_notches};
use crate::app::navigation::{Screen, TriedAim};
use crate::app::theme::TEXT;
use crate::app::view::{self, Easel, Layer, Pen, Viewport, pieces};
use crate::physics::geometry::direction;
use crate::rules::{AIM, Game, Preview, Rollout, aim_at, nearest_aim, preview};
use bevy::math::dvec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};

/// Degrees for a notch of the wheel, or a press of Up or Down.
const FINE: f64 = 0.1;
/// Degrees a second for Left and Right: at first, and after they are held for a second.
const SLOWEST_TURN: f64 = 5.0;
const FASTEST_TURN: f64 = 60.0;

#[derive(Resource)]
pub struct Aim {
    /// A key or a stick turns it smoothly.
    degrees: f64,
    preview: Preview,
    /// The aim, and the board's revision, that the preview is for.
    previewed: Option<(f64, u64)>,
}

impl Aim {
    /// The points of all that the line shows.
    pub fn foreseen_points(&self) -> u64 {
        self.preview.points()
    }

    /// As it would be fired.
    pub fn degrees(&self) -> f64 {
        nearest_aim(self.degrees)
    }
}

impl Default for Aim {
    fn default() -> Self {
        Self { degrees: 90.0, preview: Preview::default(), previewed: None }
    }
}

/// In degrees.
#[derive(Message, Clone, Copy)]
pub enum AimCommand {
    At(f64),
    By(f64),
    /// Turns the aim by this many fine steps.
    Nudge(f64),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Aim>().add_message::<AimCommand>();
    app.add_observer(begin);
    let input = (
        bind([(key(Key::ArrowUp), AimCommand::Nudge(1.0)), (key(Key::ArrowDown), AimCommand::Nudge(-1.0))]),
        turn.in_set(InterfaceSystems::Keys),
        point.in_set(InterfaceSystems::Pointer),
        obey.in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, input.run_if(is_live));
    let looking_ahead = (follow_solution, foresee).chain().before(Layer::Backdrop);
    app.add_systems(Update, (looking_ahead, draw.in_set(Layer::Screen)).run_if(in_state(Screen::Play)));
}

fn begin(
    _: On<RoundBegan>,
    round: Res<Round>,
    tried: Option<Res<TriedAim>>,
    mut aim: ResMut<Aim>,
    mut commands: Commands,
) {
    *aim = Aim::default();
    if let Some(tried) = tried.filter(|_| round.run().is_some_and(|run| run.round > 1)) {
        aim.degrees = tried.0;
    }
    commands.remove_resource::<TriedAim>();
}

fn turn(gui: Res<Gui>, pad: Res<Pad>, mut commands: MessageWriter<AimCommand>, mut turning_for: Local<f64>) {
    if pad.stick.x != 0.0 {
        commands.write(AimCommand::By(-f64::from(pad.stick.x) * FASTEST_TURN * gui.seconds));
    }
    let way = f64::from(is_held(&gui, Key::ArrowLeft)) - f64::from(is_held(&gui, Key::ArrowRight));
    if way == 0.0 {
        *turning_for = 0.0;
        return;
    }
    *turning_for += gui.seconds;
    let rate = SLOWEST_TURN + (FASTEST_TURN - SLOWEST_TURN) * turning_for.min(1.0).powi(2);
    commands.write(AimCommand::By(way * rate * gui.seconds));
    gui.context.request_repaint();
}

fn point(gui: Res<Gui>, viewport: Res<Viewport>, board: BoardState, mut commands: MessageWriter<AimCommand>) {
    let Some((pointer, game)) = viewport.hovered().zip(board.game()) else { return };
    // Only a moving pointer aims, so that it does not undo a fine adjustment.
    if gui.context.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
        commands.write(AimCommand::At(aim_at(game.launcher, pointer)));
    }
    let notches = wheel_notches(&gui);
    if notches != 0.0 {
        commands.write(AimCommand::Nudge(notches));
    }
}

pub fn obey(mut commands: MessageReader<AimCommand>, mut aim: ResMut<Aim>) {
    for command in commands.read() {
        let degrees = match *command {
            AimCommand::At(degrees) => nearest_aim(degrees),
            AimCommand::By(degrees) => aim.degrees + degrees,
            AimCommand::Nudge(steps) => aim.degrees + FINE * steps,
        };
        aim.degrees = degrees.clamp(*AIM.start(), *AIM.end());
    }
}

/// While the solution is watched, the launcher points along its next shot.
fn follow_solution(round: Res<Round>, board: BoardState, mut aim: ResMut<Aim>) {
    let mut to_come = round.scene.cues.iter().filter(|cue| cue.frame >= board.play.frame);
    if round.is_watching
        && board.game().is_some_and(|game| game.flight.is_none())
        && let Some(degrees) = to_come.find_map(|cue| cue.shoot)
    {
        aim.degrees = degrees;
    }
}

pub fn is_ready(round: &Round, board: &BoardState) -> bool {
    board.game().is_some_and(|game| round.is_between_shots(game)) && !board.clock.is_paused
}

fn foresee(round: Res<Round>, board: BoardState, mut aim: ResMut<Aim>) {
    let wanted = Some((aim.degrees(), board.readings.revision));
    if is_ready(&round, &board) && aim.previewed != wanted {
        aim.preview = preview(&Rollout::of(&board.physics, &board.play), aim.degrees());
        aim.previewed = wanted;
    }
}

fn draw(mut easel: Easel, round: Res<Round>, board: BoardState, aim: Res<Aim>) {
    let Some(game) = board.game() else { return };
    let pen = &mut easel.pen();
    if !is_ready(&round, &board) {
        return pieces::launcher(pen, game.launcher, direction(aim.degrees.to_radians()));
    }
    view::preview::draw(pen, (&board.play.scene, game), (&aim.preview, aim.degrees()), |wall| board.physics.wall(wall));
    if matches!(round.mode, Mode::Campaign(0)) && !round.is_watching {
        teach(pen, &aim.preview, game);
    }
}

/// The first level's prompts, which follow what the player is doing.
fn teach(pen: &Pen, preview: &Preview, game: &Game) {
    let prompt = match preview.smashes.iter().filter(|smash| smash.goal != 0).count() {
        0 => "Aim so that the line lights every gem.".into(),
        lit if lit < game.targets_left() => {
            format!("{lit} of {} gems lit. Bank off a wall for more.", game.targets_left())
        }
        _ => "All lit. Fire!".to_owned(),
    };
    pen.label(game.launcher + dvec2(0.0, 560.0), egui::Vec2::ZERO, prompt, 19.0, TEXT);
}
