//! Aiming, and the line that shows what the shot will do.

use crate::app::runner::Runner;
use crate::app::theme::{CYAN, MUTED, TEXT, VIOLET, speed_color};
use crate::app::view::{Inked, Pen, View, pieces};
use crate::app::widgets::{held, pressed};
use crate::physics::Settings;
use crate::physics::geometry::direction;
use crate::rules::{AIM, BALL_RADIUS, Game, Preview, gauge_speed, preview};
use bevy::math::DVec2;
use bevy_egui::egui::{self, Key, Response, Ui, vec2};

/// Degrees for a notch of the wheel, or a press of Up or Down.
const FINE: f64 = 0.1;
/// Degrees a second for Left and Right: at first, and after they are held for a second.
const TURN_RATES: (f64, f64) = (5.0, 60.0);
/// In points.
const DOT_SPACING: f64 = 9.0;

pub struct Aim {
    pub degrees: f64,
    turning_for: f64,
    preview: Preview,
    /// The aim, frame and settings that the preview is for.
    previewed: Option<(f64, u64, Settings)>,
}

impl Default for Aim {
    fn default() -> Self {
        Self { degrees: 90.0, turning_for: 0.0, preview: Preview::default(), previewed: None }
    }
}

impl Aim {
    /// The board has changed in a way that its frame number does not show.
    pub fn forget(&mut self) {
        self.previewed = None;
    }

    pub fn is_turning(&self) -> bool {
        self.turning_for > 0.0
    }

    pub fn steer(&mut self, ui: &Ui, area: &Response, view: View, launcher: DVec2, seconds: f64) {
        // Only a moving pointer aims, so that it does not undo a fine adjustment.
        let moved = ui.input(|input| {
            input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_)))
                && input.pointer.delta() != egui::Vec2::ZERO
        });
        if let Some(arm) = area.hover_pos().filter(|_| moved).map(|pointer| view.to_world(pointer) - launcher) {
            self.degrees = arm.y.max(0.0).atan2(arm.x).to_degrees();
        }
        let notch = |event: &egui::Event| match event {
            egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / 40.0,
            egui::Event::MouseWheel { delta, .. } => delta.y,
            _ => 0.0,
        };
        let wheel: f32 = if area.hovered() { ui.input(|input| input.events.iter().map(notch).sum()) } else { 0.0 };
        self.degrees += FINE
            * (f64::from(wheel)
                + f64::from(i8::from(pressed(ui, Key::ArrowUp)) - i8::from(pressed(ui, Key::ArrowDown))));
        let turn = f64::from(i8::from(held(ui, Key::ArrowLeft)) - i8::from(held(ui, Key::ArrowRight)));
        self.turning_for = if turn == 0.0 { 0.0 } else { self.turning_for + seconds };
        self.degrees +=
            turn * seconds * (TURN_RATES.0 + (TURN_RATES.1 - TURN_RATES.0) * self.turning_for.min(1.0).powi(2));
        self.degrees = self.degrees.clamp(*AIM.start(), *AIM.end());
    }

    /// The launcher and, if it is `ready` to fire, the preview.
    pub fn draw(&mut self, pen: &mut Pen, runner: &mut Runner, ready: bool) {
        let Some((launcher, shot)) = runner.picture.game.as_ref().map(|game| (game.launcher, game.shot())) else {
            return;
        };
        if ready {
            let key = Some((self.degrees, runner.picture.frame, runner.picture.settings));
            if std::mem::replace(&mut self.previewed, key) != key {
                self.preview = preview(&runner.snapshot(), self.degrees);
            }
            self.draw_preview(pen, runner, shot);
        }
        pieces::launcher(pen, launcher, direction(self.degrees.to_radians()));
        if ready {
            pen.ball(launcher, BALL_RADIUS, CYAN.glowing(10.0));
            pen.label(
                launcher,
                vec2(if self.degrees < 90.0 { -50.0 } else { 50.0 }, 4.0),
                format!("{:.1}°", self.degrees),
                13.0,
                MUTED,
            );
        }
    }

    fn draw_preview(&self, pen: &mut Pen, runner: &Runner, shot: usize) {
        // Each ball's dots are spaced along its whole path, however short its stretches are.
        let (mut to_next_dot, spacing) = (vec![0.0; shot + 1], pen.units(DOT_SPACING));
        for stretch in self.preview.path.iter().take(4000) {
            let color = if stretch.ball == shot { speed_color(gauge_speed(DVec2::X * stretch.speed)) } else { VIOLET };
            let (length, along) =
                (stretch.from.distance(stretch.to).min(400.0 * spacing), &mut to_next_dot[stretch.ball]);
            while *along < length {
                pen.dot(stretch.from.move_towards(stretch.to, *along), 1.7, color.faded(0.9));
                *along += spacing;
            }
            *along -= length;
        }
        for hit in self.preview.hits.iter().filter(|hit| !hit.passed && hit.ball == shot) {
            pen.ring(hit.position, BALL_RADIUS, 1.2, speed_color(gauge_speed(hit.before)).faded(0.8));
        }
        for (_, wall) in runner
            .picture
            .walls
            .iter()
            .filter(|(number, _)| self.preview.broken_walls().any(|broken| broken == *number))
        {
            pieces::outline(pen, wall, 3.0, TEXT.glowing(20.0));
        }
    }

    /// The first level's prompts, which follow what the player is doing.
    pub fn teach(&self, pen: &Pen, game: &Game) {
        let prompt = match self.preview.broken_walls().count() {
            0 => "Point at the gold targets.".into(),
            lit if lit < game.targets_left() => {
                format!("{lit} of {} are lit. Try for all!", game.targets_left())
            }
            _ => "All lit. Click to fire!".to_owned(),
        };
        pen.label(game.launcher + DVec2::new(230.0, 130.0), egui::Vec2::ZERO, prompt, 19.0, TEXT);
    }
}
