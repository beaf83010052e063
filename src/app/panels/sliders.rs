//! The sliders.

use crate::app::board::{BoardState, Control, MOST_COMPARED};
use crate::app::widgets::{Slider, heading};
use crate::physics::Settings;
use crate::rules::{BallStats, Game, TOP_SPEED};
use crate::scene::{Action, Xy};
use bevy::math::DVec2;
use bevy::prelude::MessageWriter;
use bevy_egui::egui::Ui;

const MOST_BALLS: f64 = 100_000.0;
const MOST_SUBSTEPS: f64 = 64.0;
const MOST_RADIUS: f64 = 80.0;

/// Where the sliders stand. One whose action has to wait stays where it was put.
pub struct SliderValues {
    pub settings: Settings,
    stats: BallStats,
    wall_pace: f64,
}

impl SliderValues {
    pub fn of(board: &BoardState) -> Self {
        let mut settings = board.physics.settings();
        let mut stats = board.readings.stats;
        let mut wall_pace = board.play.machinery.pace;
        for action in &board.pending.actions {
            settings = action.applied_to(settings).unwrap_or(settings);
            match *action {
                Action::Radius(radius) => stats.radius = radius,
                Action::Speed(speed) => stats.speed = speed,
                Action::FitCount(count) => stats.count = count,
                Action::WallPace(pace) => wall_pace = pace,
                _ => {}
            }
        }
        if let Some(growth) = board.pending.growth {
            stats.radius = growth.wanted;
        }
        Self { settings, stats, wall_pace }
    }
}

pub fn balls(ui: &mut Ui, values: &SliderValues, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let stats = values.stats;
    heading(ui, "Balls");

    let help = "How far a typical ball moves in one frame. Past its own radius, the naive test lets it through walls.";
    let speed = Slider::new("Speed", "units/frame", 0.0..=20_000.0, help).logarithmic(0.1);
    if let Some(speed) = speed.show(ui, stats.speed) {
        controls.write(Control::Act(Action::Speed(speed)));
    }

    let help = "The mean radius. Balls grow until they fill the room. At 0 a ball is a point, which meets only walls.";
    let largest = board.readings.room.largest_radius(stats).min(MOST_RADIUS);
    let radius = Slider::new("Radius", "units", 0.0..=largest, help).logarithmic((largest / 100.0).min(0.2));
    if let Some(radius) = radius.show(ui, stats.radius) {
        controls.write(Control::Resize(radius));
    }

    let help = "How many balls. While there is too little room they shrink, and slow to match.";
    let most = if board.twins.is_empty() { MOST_BALLS } else { MOST_COMPARED as f64 };
    let count = Slider::new("Count", "balls", 0.0..=most, help).logarithmic(1.0).whole();
    if let Some(count) = count.show(ui, stats.count as f64) {
        controls.write(Control::Recount(count as usize));
    }
}

pub fn substeps(ui: &mut Ui, values: &SliderValues, controls: &mut MessageWriter<Control>) {
    let help = "How many times a frame the naive test runs. Balls tunnel at that many times the speed.";
    let substeps = Slider::new("Substeps", "a frame", 1.0..=MOST_SUBSTEPS, help).logarithmic(1.0).whole();
    if let Some(substeps) = substeps.show(ui, values.settings.substeps.into()) {
        controls.write(Control::Act(Action::Substeps(substeps as u32)));
    }
}

pub fn game(ui: &mut Ui, game: &Game, controls: &mut MessageWriter<Control>) {
    heading(ui, "Game");
    let launch = Slider::new("Launch", "speed", 1.0..=TOP_SPEED, "The least speed at which a shot starts.");
    let launch = launch.logarithmic(1.0).whole().show(ui, game.launch_speed).map(Action::LaunchSpeed);
    let gain = Slider::new("Gain", "×", 1.0..=2.0, "What each bounce multiplies a ball's speed by.");
    let gain = gain.show(ui, game.gain).map(Action::Gain);
    controls.write_batch(launch.into_iter().chain(gain).map(Control::Act));
}

pub fn world(ui: &mut Ui, values: &SliderValues, board: &BoardState, controls: &mut MessageWriter<Control>) {
    let settings = values.settings;
    let mut actions = Vec::new();
    heading(ui, "World");

    let restitution = Slider::new("Restitution", "×", 0.0..=1.0, "The share of closing speed that a hit gives back.");
    actions.extend(restitution.show(ui, settings.restitution).map(Action::Restitution));

    let gravity = Slider::new("Gravity", "units/s²", 0.0..=10_000.0, "The pull on every ball.").logarithmic(10.0);
    let own = board.play.scene.world.gravity.0;
    let down = settings.gravity.try_normalize().or(own.try_normalize()).unwrap_or(DVec2::NEG_Y);
    actions.extend(gravity.show(ui, settings.gravity.length()).map(|pull| Action::Gravity(Xy(down * pull))));

    let friction = Slider::new("Friction", "μ", 0.0..=2.0, "The Coulomb coefficient. With it, balls spin and roll.");
    actions.extend(friction.show(ui, settings.friction).map(Action::Friction));

    let drag = Slider::new("Drag", "/s", 0.0..=10.0, "Speed and spin decay as exp(-drag t).");
    actions.extend(drag.logarithmic(0.01).show(ui, settings.drag).map(Action::Drag));

    // These two are for the scenes that use them, so that the panel fits the others.
    let world = &board.play.scene.world;
    if world.rolling > 0.0 || settings.rolling > 0.0 {
        let rolling =
            Slider::new("Rolling", "×", 0.0..=1.0, "Rolling resistance: a torque of this times load times radius.");
        actions.extend(rolling.logarithmic(0.001).show(ui, settings.rolling).map(Action::Rolling));
    }
    if world.braking > 0.0 || settings.braking > 0.0 {
        let braking =
            Slider::new("Braking", "units/s²", 0.0..=2000.0, "A steady slowing until a ball stops, as on cloth.");
        actions.extend(braking.logarithmic(1.0).show(ui, settings.braking).map(Action::Braking));
    }

    let walls_move =
        board.play.scene.barriers().any(|(_, barrier)| barrier.spin != 0.0 || barrier.velocity.0 != DVec2::ZERO);
    if walls_move {
        let pace = Slider::new("Wall pace", "×", 0.0..=20.0, "How fast the moving walls slide and turn.");
        actions.extend(pace.logarithmic(0.05).show(ui, values.wall_pace).map(Action::WallPace));
    }

    let help = "Physics frames a second. Fewer frames make each move longer.";
    let rate = Slider::new("Frame rate", "frames/s", 1.0..=240.0, help).logarithmic(1.0).whole();
    actions.extend(rate.show(ui, settings.frame_rate).map(Action::FrameRate));
    controls.write_batch(actions.into_iter().map(Control::Act));

    let scale = Slider::new("Time scale", "×", 0.01..=8.0, "Slow motion or fast forward. It changes no result.");
    if let Some(scale) = scale.logarithmic(0.01).show(ui, board.clock.time_scale) {
        controls.write(Control::TimeScale(scale));
    }
}
