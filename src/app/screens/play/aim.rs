//! Aiming, and the line that shows what the shot will do.

use super::round::{Mode, Round, RoundBegan, is_live};
use crate::app::board::BoardState;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, is_held, key};
use crate::app::navigation::Screen;
use crate::app::theme::{CYAN, MUTED, TEXT, VIOLET, speed_color};
use crate::app::view::{Easel, Inked, Layer, Pen, Viewport, pieces};
use crate::physics::geometry::direction;
use crate::rules::{AIM, BALL_RADIUS, Game, Preview, Rollout, gauge_speed, preview};
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, vec2};

/// Degrees for a notch of the wheel, or a press of Up or Down.
const FINE: f64 = 0.1;
/// Points of smooth scrolling that count as a notch.
const NOTCH: f32 = 40.0;
/// Degrees a second for Left and Right: at first, and after they are held for a second.
const SLOWEST_TURN: f64 = 5.0;
const FASTEST_TURN: f64 = 60.0;
/// In points.
const DOT_SPACING: f64 = 9.0;
const MOST_STRETCHES: usize = 4000;
const MOST_DOTS_A_STRETCH: f64 = 400.0;

#[derive(Resource)]
pub struct Aim {
    pub degrees: f64,
    preview: Preview,
    /// The aim, and the board's revision, that the preview is for.
    previewed: Option<(f64, u64)>,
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
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Aim>().add_message::<AimCommand>();
    app.add_observer(|_: On<RoundBegan>, mut aim: ResMut<Aim>| *aim = Aim::default());
    let input = (
        bind([(key(Key::ArrowUp), AimCommand::By(FINE)), (key(Key::ArrowDown), AimCommand::By(-FINE))]),
        turn.in_set(InterfaceSystems::Keys),
        point.in_set(InterfaceSystems::Pointer),
        obey.in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, input.run_if(is_live));
    let looking_ahead = (follow_solution, foresee).chain().before(Layer::Backdrop);
    app.add_systems(Update, (looking_ahead, draw.in_set(Layer::Screen)).run_if(in_state(Screen::Play)));
}

fn turn(gui: Res<Gui>, mut commands: MessageWriter<AimCommand>, mut turning_for: Local<f64>) {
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
    gui.context.input(|input| {
        for event in &input.events {
            match *event {
                // Only a moving pointer aims, so that it does not undo a fine adjustment.
                egui::Event::PointerMoved(_) if input.pointer.delta() != egui::Vec2::ZERO => {
                    let arm = pointer - game.launcher;
                    commands.write(AimCommand::At(arm.y.max(0.0).atan2(arm.x).to_degrees()));
                }
                egui::Event::MouseWheel { unit, delta, .. } => {
                    let notches = if unit == egui::MouseWheelUnit::Point { delta.y / NOTCH } else { delta.y };
                    commands.write(AimCommand::By(FINE * f64::from(notches)));
                }
                _ => {}
            }
        }
    });
}

pub fn obey(mut commands: MessageReader<AimCommand>, mut aim: ResMut<Aim>) {
    for command in commands.read() {
        let degrees = match *command {
            AimCommand::At(degrees) => degrees,
            AimCommand::By(degrees) => aim.degrees + degrees,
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

fn is_ready(round: &Round, board: &BoardState) -> bool {
    board.game().is_some_and(|game| round.is_between_shots(game)) && !board.clock.is_paused
}

fn foresee(round: Res<Round>, board: BoardState, mut aim: ResMut<Aim>) {
    let wanted = Some((aim.degrees, board.readings.revision));
    if is_ready(&round, &board) && aim.previewed != wanted {
        aim.preview = preview(&Rollout::of(&board.physics, &board.play), aim.degrees);
        aim.previewed = wanted;
    }
}

fn draw(mut easel: Easel, round: Res<Round>, board: BoardState, aim: Res<Aim>) {
    let Some(game) = board.game() else { return };
    let pen = &mut easel.pen();
    let barrel = direction(aim.degrees.to_radians());
    if !is_ready(&round, &board) {
        return pieces::launcher(pen, game.launcher, barrel);
    }
    draw_preview(pen, &aim.preview, game);
    for wall in aim.preview.broken_walls().filter_map(|id| board.physics.wall(id)) {
        pieces::outline(pen, wall, 3.0, TEXT.glowing(20.0));
    }
    pieces::launcher(pen, game.launcher, barrel);
    pen.ball(game.launcher, BALL_RADIUS, CYAN.glowing(10.0));
    let behind_barrel = vec2(if aim.degrees < 90.0 { -50.0 } else { 50.0 }, 4.0);
    pen.label(game.launcher, behind_barrel, format!("{:.1}°", aim.degrees), 13.0, MUTED);
    if matches!(round.mode, Mode::Campaign(0)) && !round.is_watching {
        teach(pen, &aim.preview, game);
    }
}

fn draw_preview(pen: &mut Pen, preview: &Preview, game: &Game) {
    let shot = game.shot();
    let spacing = pen.units(DOT_SPACING);
    // Each ball's dots are spaced along its whole path, however short its stretches are.
    let mut to_next_dot = vec![0.0; shot.0 + 1];
    for stretch in preview.path.iter().take(MOST_STRETCHES) {
        let color = if stretch.ball == shot { speed_color(gauge_speed(DVec2::X * stretch.speed)) } else { VIOLET };
        let length = stretch.from.distance(stretch.to).min(MOST_DOTS_A_STRETCH * spacing);
        let along = &mut to_next_dot[stretch.ball.0];
        while *along < length {
            pen.dot(stretch.from.move_towards(stretch.to, *along), 1.7, color.faded(0.9));
            *along += spacing;
        }
        *along -= length;
    }
    for hit in preview.hits.iter().filter(|hit| !hit.passed && hit.ball == shot) {
        pen.ring(hit.position, BALL_RADIUS, 1.2, speed_color(gauge_speed(hit.before)).faded(0.8));
    }
}

/// The first level's prompts, which follow what the player is doing.
fn teach(pen: &Pen, preview: &Preview, game: &Game) {
    let prompt = match preview.broken_walls().count() {
        0 => "Point at the gold targets.".into(),
        lit if lit < game.targets_left() => format!("{lit} of {} are lit. Try for all!", game.targets_left()),
        _ => "All lit. Click to fire!".to_owned(),
    };
    pen.label(game.launcher + dvec2(230.0, 130.0), egui::Vec2::ZERO, prompt, 19.0, TEXT);
}
