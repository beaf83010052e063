//! The sliders, the overlays' switches and the live figures.

use crate::app::runner::{Picture, Runner};
use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, MUTED};
use crate::app::view::overlays::Overlays;
use crate::app::widgets::{Slider, heading, note, short};
use crate::physics::Method;
use crate::scene::{Action, Xy};
use bevy::math::DVec2;
use bevy_egui::egui::{self, RichText, Ui};
use egui_plot::{Line, Plot};
use std::collections::VecDeque;
use std::time::Duration;

const MOST_BALLS: f64 = 100_000.0;
const MOST_RADIUS: f64 = 80.0;
/// The share of real time below which the panel says that the scene runs slow.
const SLOW: f64 = 0.9;
/// A frame that has taken this long shows its progress.
const LONG_FRAME: Duration = Duration::from_millis(700);
const SLOW_HELP: &str = "There is more work than this machine can do in real time. No hit is skipped.";
const PLOT_SECONDS: f64 = 10.0;
const MOST_SAMPLES: usize = 1200;
/// Simulated seconds for which a warning stays after its cause.
const WARNING_SECONDS: f64 = 1.0;

#[derive(Default)]
pub struct Tuning {
    pub overlays: Overlays,
    /// Seconds, energy and momentum.
    samples: VecDeque<[f64; 3]>,
    physics_ms: f64,
    hits_a_second: f64,
    crushed: Option<f64>,
    jammed: Option<f64>,
}

impl Tuning {
    /// Drops the readings of the last run, and keeps the choice of overlays.
    pub fn forget(&mut self) {
        *self = Self { overlays: self.overlays, ..Self::default() };
    }

    /// Returns whether the physics or its pace was changed.
    pub fn show(&mut self, ui: &mut Ui, runner: &mut Runner, drawing_ms: f64) -> bool {
        self.sample(&runner.picture);
        let mut actions = Vec::new();
        self.method(ui, &runner.picture, &mut actions);
        self.status(ui, runner);
        if runner.picture.game.is_none() {
            ball_sliders(ui, runner, &mut actions);
        }
        world_sliders(ui, &runner.picture, &mut actions);
        let slider = Slider::new("Time scale", "×", 0.01..=8.0, "Slow motion or fast forward. It changes no result.");
        let time_scale =
            slider.logarithmic(0.01).show(ui, runner.time_scale).inspect(|&scale| runner.time_scale = scale);
        heading(ui, "Overlays");
        ui.columns_const(|[left, right]| {
            left.checkbox(&mut self.overlays.movement, "Movement")
                .on_hover_text("Each ball's movement vector for one frame");
            left.checkbox(&mut self.overlays.offsets, "Offset walls")
                .on_hover_text("Walls moved out by the mean radius, with caps: where centres stop");
            right.checkbox(&mut self.overlays.normals, "Normals").on_hover_text("Of the walls, and at each recent hit");
            right
                .checkbox(&mut self.overlays.numbers, "t and t2")
                .on_hover_text("At each recent hit: how far through the frame, and along the wall");
        });
        self.plot(ui, &runner.picture);
        note(
            ui,
            format!(
                "Physics {} ms · drawing {} ms · {} hits/s",
                short(self.physics_ms),
                short(drawing_ms),
                short(self.hits_a_second.round())
            ),
        );
        let changed = !actions.is_empty() || time_scale.is_some();
        actions.into_iter().for_each(|action| runner.act(action));
        changed
    }

    fn sample(&mut self, picture: &Picture) {
        let now = picture.seconds;
        if self.samples.back().is_none_or(|last| last[0] != now) {
            self.samples.retain(|sample| (now - PLOT_SECONDS..now).contains(&sample[0]));
            self.samples.push_back([now, picture.energy, picture.momentum]);
            self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
            self.physics_ms += (1e3 * picture.took.as_secs_f64() - self.physics_ms) / 10.0;
            self.hits_a_second += (picture.hit_count as f64 / picture.length - self.hits_a_second) / 20.0;
        }
        let lately = |since: f64| (since..since + WARNING_SECONDS).contains(&now);
        self.crushed = (picture.report.crushes > 0).then_some(now).or(self.crushed.filter(|&since| lately(since)));
        self.jammed = (picture.report.jams > 0).then_some(now).or(self.jammed.filter(|&since| lately(since)));
    }

    fn method(&self, ui: &mut Ui, picture: &Picture, actions: &mut Vec<Action>) {
        heading(ui, "Collision test");
        ui.horizontal(|ui| {
            for (method, name, help) in [
                (Method::Sweep, "Sweep", "Test each ball's whole path against the walls"),
                (Method::Naive, "Naive", "Move, then look for overlap. Raise the speed and watch balls tunnel"),
            ] {
                let chosen = (picture.settings.method == Method::Naive) == (method == Method::Naive);
                if ui
                    .add(egui::Button::new(name).selected(chosen).min_size(egui::vec2(72.0, 24.0)))
                    .on_hover_text(help)
                    .clicked()
                    && !chosen
                {
                    actions.push(Action::Method(method));
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let (text, color) = match (picture.arena, picture.escaped) {
                    (None, _) => ("open world".into(), MUTED),
                    (_, escaped) => (format!("{escaped} escaped"), if escaped == 0 { GREEN } else { CORAL }),
                };
                ui.label(RichText::new(text).size(17.0).color(color))
                    .on_hover_text("Balls that began inside the outer wall and are now outside it");
            });
        });
    }

    /// One line that is always there, so that the sliders never shift under the pointer.
    fn status(&self, ui: &mut Ui, runner: &Runner) {
        let picture = &runner.picture;
        let mut warn =
            |text: &str, help: &str| ui.label(RichText::new(text).size(13.0).color(AMBER)).on_hover_text(help);
        let is_working = !runner.paused || runner.has_queued() || runner.wants_recording || runner.is_travelling();
        if let Some(done) = runner.slow_frame(LONG_FRAME).filter(|_| is_working) {
            let then = match (runner.wants_recording, runner.has_queued()) {
                (true, _) => "Record waits for its end.",
                (_, true) => "Changes wait for its end.",
                _ => "Reset drops it.",
            };
            warn(&format!("Hard frame: {:.1}% done. {then}", 100.0 * done), SLOW_HELP);
        } else if runner.is_travelling() {
            warn(&format!("Running on to frame {}.", runner.frame()), "Frames between snapshots are run again.");
        } else if runner.growth.is_some() {
            warn(&format!("The radius has grown to {}.", short(picture.census.radius)), "Balls grow as they make way.");
        } else if *runner.keeping_up < SLOW && !runner.paused && !picture.is_still {
            let percent = 100.0 * *runner.keeping_up;
            let share = if percent < 1.0 { "under 1%".into() } else { format!("{percent:.0}%") };
            warn(&format!("Running at {share} of real time."), SLOW_HELP);
        } else if self.crushed.is_some() {
            warn("A wall passed over a crushed ball.", "Two walls left it no room. The outer wall always holds.");
        } else if self.jammed.is_some() {
            warn("Jammed balls moved on together.", "They hit each other or their walls without getting anywhere.");
        } else if picture.settings.method == Method::Naive {
            note(ui, "Only the end of each move is tested.");
        } else if picture.sensed > 0 {
            note(ui, format!("Sensors have counted {} crossings.", picture.sensed));
        } else {
            note(ui, "Every hit is found, in time order.");
        }
    }

    fn plot(&self, ui: &mut Ui, picture: &Picture) {
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("Energy {:.6e}", picture.energy + 0.0)).size(13.0).color(AMBER))
                .on_hover_text("Motion, spin and height");
            ui.label(RichText::new(format!("Momentum {:.2e}", picture.momentum)).size(13.0).color(CYAN))
                .on_hover_text("Its size; walls change it");
        });
        let plot = Plot::new("conserved").height(62.0).show_axes(false).show_grid(false).show_x(false).show_y(false);
        let plot = plot
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .sense(egui::Sense::hover());
        plot.include_y(0.0)
            .include_y(1.1)
            .include_x(picture.seconds - PLOT_SECONDS)
            .set_margin_fraction(egui::vec2(0.0, 0.06))
            .show(ui, |plot| {
                for (column, name, color, height) in [(2, "Momentum", CYAN, 0.8), (1, "Energy", AMBER, 1.0)] {
                    // Each is drawn as a share of its largest value, since their units differ.
                    let largest =
                        self.samples.iter().map(|sample| sample[column].abs()).fold(f64::MIN_POSITIVE, f64::max);
                    let points: Vec<[f64; 2]> =
                        self.samples.iter().map(|sample| [sample[0], height * sample[column] / largest]).collect();
                    plot.line(Line::new(name, points).color(color).width(1.5));
                }
            });
    }
}

fn ball_sliders(ui: &mut Ui, runner: &mut Runner, actions: &mut Vec<Action>) {
    let Picture { room, census, .. } = runner.picture;
    heading(ui, "Balls");
    let speed = Slider::new(
        "Speed",
        "units/frame",
        0.0..=20_000.0,
        "How far a typical ball moves in one frame. Past its own width, the naive test misses walls.",
    );
    actions.extend(speed.logarithmic(0.1).show(ui, census.speed).map(Action::Speed));
    let radius = Slider::new(
        "Radius",
        "units",
        0.0..=room.largest_radius(census).min(MOST_RADIUS),
        "The mean radius. Balls grow until they fill the room. At 0 a ball is a point, which meets only walls.",
    );
    let least = (radius.range.end() / 100.0).min(0.2);
    if let Some(radius) =
        radius.logarithmic(least).show(ui, runner.growth.map_or(census.radius, |growth| growth.wanted))
    {
        runner.resize_balls(radius);
    }
    let count = Slider::new(
        "Count",
        "balls",
        0.0..=MOST_BALLS,
        "How many balls. If there would be no room they shrink, and slow to match.",
    );
    if let Some(count) = count.logarithmic(1.0).whole().show(ui, census.count as f64) {
        runner.growth = None;
        actions.extend(room.recount(census, count as usize));
    }
}

fn world_sliders(ui: &mut Ui, picture: &Picture, actions: &mut Vec<Action>) {
    heading(ui, "World");
    let settings = picture.settings;
    let restitution = Slider::new("Restitution", "×", 0.0..=1.0, "The share of closing speed that a hit gives back.");
    actions.extend(restitution.show(ui, settings.restitution).map(Action::Restitution));
    let gravity = Slider::new("Gravity", "units/s²", 0.0..=10_000.0, "The pull on every ball.").logarithmic(10.0);
    let down = settings.gravity.try_normalize().unwrap_or(DVec2::NEG_Y);
    actions.extend(gravity.show(ui, settings.gravity.length()).map(|pull| Action::Gravity(Xy(down * pull))));
    let friction = Slider::new("Friction", "μ", 0.0..=2.0, "The Coulomb coefficient. With it, balls spin and roll.");
    actions.extend(friction.show(ui, settings.friction).map(Action::Friction));
    let drag = Slider::new("Drag", "/s", 0.0..=10.0, "Speed and spin decay as exp(-drag t).");
    actions.extend(drag.logarithmic(0.01).show(ui, settings.drag).map(Action::Drag));
    if picture.scene.barriers().any(|(_, barrier)| barrier.spin != 0.0 || barrier.velocity.0 != DVec2::ZERO) {
        let pace = Slider::new("Wall pace", "×", 0.0..=20.0, "How fast the moving walls slide and turn.");
        actions.extend(pace.logarithmic(0.05).show(ui, picture.wall_pace).map(Action::WallPace));
    }
    let rate = Slider::new(
        "Frame rate",
        "frames/s",
        1.0..=240.0,
        "Physics frames a second. Fewer frames make each move longer.",
    );
    actions.extend(rate.logarithmic(1.0).whole().show(ui, settings.frame_rate).map(Action::FrameRate));
}
