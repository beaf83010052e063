//! What stands beside the board: the briefing, the speed gauge and the side panel.

use super::{Mode, Play};
use crate::app::desk::Desk;
use crate::app::library::{CHAPTERS, LEVELS_A_CHAPTER};
use crate::app::panels;
use crate::app::theme::{AMBER, CORAL, CYAN, EDGE, MUTED, RAISED, TEXT, speed_color};
use crate::app::widgets::{self, heading, key_hints, note};
use crate::rules::{self, BOUNCES, START_SPEED, TOP_SPEED, gauge_speed};
use bevy_egui::egui::{self, Align2, FontId, Rect, RichText, Ui, pos2, vec2};

const BRIEFING_WIDTH: f32 = 216.0;
const GAUGE_WIDTH: f32 = 122.0;
const GAUGE_CELLS: u8 = 40;

fn column() -> egui::Frame {
    widgets::panel_frame().inner_margin(egui::Margin::symmetric(16, 14))
}

impl Play {
    pub(super) fn briefing(&mut self, ui: &mut Ui) {
        egui::Panel::left("briefing").frame(column()).resizable(false).exact_size(BRIEFING_WIDTH).show(ui, |ui| {
            match &self.mode {
                Mode::Campaign(number) => {
                    heading(ui, &format!("{} · {}", number + 1, CHAPTERS[number / LEVELS_A_CHAPTER]))
                }
                Mode::Custom => heading(ui, "Your level"),
                Mode::Endless(run, _) => heading(ui, &format!("Seed {}", run.seed)),
            }
            let clipped = |text: &str, most| text.chars().take(most).collect::<String>();
            ui.label(
                RichText::new(if self.scene.title.is_empty() {
                    "Untitled".into()
                } else {
                    clipped(&self.scene.title, 40)
                })
                .size(25.0),
            );
            ui.label(RichText::new(clipped(&self.scene.about, 140)).color(MUTED));
            ui.add_space(8.0);
            self.tally(ui);
            if self.watching || self.practice {
                ui.label(
                    RichText::new(if self.watching {
                        "Watching the solution."
                    } else {
                        "Practice: nothing is earned."
                    })
                    .color(AMBER),
                );
            }
            ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    match ["Menu", "Retry", "Undo"].map(|name| ui.button(name).clicked()) {
                        [true, ..] => self.pause_open = true,
                        [_, true, _] => self.retry(),
                        [.., true] => self.undo(),
                        _ => {}
                    }
                });
                ui.add_space(6.0);
                let hints = [
                    ("I", "inspect a bounce"),
                    ("T", "tune the physics"),
                    ("Esc", "menu and help"),
                    ("R · Z", "retry · undo"),
                    ("Hold", "fast-forward"),
                    ("Click · Space", "fire"),
                    ("Wheel · ↑ ↓", "fine aim"),
                    ("Mouse · ← →", "aim"),
                ];
                key_hints(ui, &hints);
            });
        });
    }

    fn tally(&self, ui: &mut Ui) {
        let (game, par) = (self.game(), self.par());
        let figures = match &self.mode {
            Mode::Endless(run, _) => [("Shots left", run.shots_left(par, game.shots)), ("Score", self.score())],
            _ => [("Shots", game.shots), ("Par", par)],
        };
        ui.columns(2, |columns| {
            for (ui, (name, figure)) in columns.iter_mut().zip(figures) {
                note(ui, name);
                ui.label(RichText::new(figure.to_string()).size(30.0));
            }
        });
        if !self.is_endless() {
            let fewest = game.shots + u32::from(game.flight.is_none() && game.standing != 0);
            widgets::stars(ui, 12.0, rules::stars(fewest, par));
        }
        note(ui, format!("Targets left: {}", game.targets_left()));
    }

    /// The shot's speed on a logarithmic scale, marked with what breaks where, and its bounces left.
    pub(super) fn gauge(&self, ui: &mut Ui) {
        let game = self.game();
        let in_flight = self.runner.picture.balls.get(game.shot()).map(|ball| gauge_speed(ball.velocity.as_dvec2()));
        let speed = in_flight.unwrap_or(START_SPEED);
        egui::Panel::right("gauge").frame(column()).resizable(false).exact_size(GAUGE_WIDTH).show(ui, |ui| {
            heading(ui, "Speed");
            ui.label(RichText::new(format!("{:.0}", (speed + 1e-9).floor())).size(36.0).color(speed_color(speed)));
            let (rect, _) = ui.allocate_exact_size(ui.available_size() - vec2(0.0, 92.0), egui::Sense::hover());
            let (bar, painter) = (rect.shrink2(vec2(0.0, 8.0)).with_max_x(rect.min.x + 22.0), ui.painter());
            let (least, span) = (0.85 * START_SPEED, (TOP_SPEED / (0.85 * START_SPEED)).ln());
            let height = |speed: f64| bar.max.y - bar.height() * ((speed / least).ln() / span).clamp(0.0, 1.0) as f32;
            for cell in 0..GAUGE_CELLS {
                let [low, high] =
                    [cell, cell + 1].map(|cell| least * (span * f64::from(cell) / f64::from(GAUGE_CELLS)).exp());
                let color = if low < speed { speed_color(low) } else { RAISED.lerp_to_gamma(speed_color(low), 0.1) };
                painter.rect_filled(
                    Rect::from_x_y_ranges(bar.x_range(), height(high) + 1.0..=height(low) - 1.0),
                    2.0,
                    color,
                );
            }
            let armour = self.scene.barriers().map(|(_, barrier)| barrier.armour).filter(|&armour| armour > 0.0);
            let mut marks: Vec<_> = armour
                .map(|armour| (armour, "armour", CORAL))
                .chain([(START_SPEED, "targets", AMBER), (TOP_SPEED, "top", MUTED)])
                .collect();
            marks.sort_by(|a, b| a.0.total_cmp(&b.0));
            marks.dedup_by(|a, b| height(b.0) - height(a.0) < 14.0);
            for (mark, name, color) in marks {
                painter.hline(bar.min.x - 3.0..=bar.max.x + 5.0, height(mark), (1.5, color));
                painter.text(
                    pos2(bar.max.x + 8.0, height(mark)),
                    Align2::LEFT_CENTER,
                    format!("{mark} {name}"),
                    FontId::proportional(13.0),
                    color,
                );
            }
            heading(ui, "Bounces");
            let left = BOUNCES.saturating_sub(game.flight.as_ref().map_or(0, |flight| flight.counted));
            let corner = ui.cursor().min + vec2(8.0, 12.0);
            for pip in 0..BOUNCES {
                let center = corner + 23.0 * vec2((pip % 4) as f32, (pip / 4) as f32);
                ui.painter().circle(
                    center,
                    7.0,
                    if pip < left { CYAN } else { RAISED },
                    (1.0, if pip < left { TEXT } else { EDGE }),
                );
            }
        });
    }

    /// The inspector while paused, and otherwise the sliders.
    pub(super) fn side(&mut self, ui: &mut Ui, desk: &Desk) {
        if self.runner.inspection.is_some() {
            panels::inspector(ui, &mut self.runner);
        } else if self.runner.paused {
            heading(ui, "Inspector");
            ui.label("Click a ring on the trail of your last shot to see the working behind that bounce.");
            key_hints(ui, &[("H · Shift+H", "next and last hit"), ("Wheel", "zoom"), ("Right-drag", "pan")]);
            self.runner.paused = !ui.button("Back to the game (I)").clicked();
        } else {
            self.tuning_open = !ui.button("Close (T)").clicked();
            note(ui, "A run with changed physics counts as practice.");
            if self.tuning.show(ui, &mut self.runner, desk.drawing_ms) {
                (self.practice, self.clears_at) = (true, None);
                self.aim.forget();
            }
        }
    }
}
