//! The title screen: the logo and the menu, beside a running scene.

use crate::app::desk::{Desk, Route};
use crate::app::library::{LEVELS, SCENES};
use crate::app::runner::{Runner, Style};
use crate::app::theme::{AMBER, CORAL, CYAN, MUTED, TEXT};
use crate::app::view::{Inked, Pen, View};
use crate::app::widgets::{menu_button, note};
use crate::physics::geometry::{Arc, Bounds};
use bevy::math::dvec2;
use bevy_egui::egui::{self, Rect, RichText, Ui, pos2, vec2};
use std::f64::consts::PI;

/// Seconds without input after which the scene stops, so that a forgotten window costs nothing.
const DOZE_AFTER: f64 = 30.0;
const MENU_WIDTH: f32 = 300.0;

pub struct Title {
    runner: Runner,
    unattended: f64,
}

impl Default for Title {
    fn default() -> Self {
        Self { runner: Runner::new(SCENES[0].scene.clone()), unattended: 0.0 }
    }
}

impl Title {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.unattended = if ui.input(|input| input.events.is_empty()) { self.unattended + desk.seconds } else { 0.0 };
        if self.unattended < DOZE_AFTER && self.runner.advance(desk.seconds) {
            ui.ctx().request_repaint();
        }
        let screen = ui.max_rect();
        let (left, top) = (0.07 * screen.width(), screen.center().y - 240.0);
        let scene = Rect::from_min_max(pos2(left + MENU_WIDTH + 50.0, 0.0), screen.max);
        let pen = &mut Pen::new(ui, &mut desk.canvas, View::fit(self.runner.picture.bounds, scene, 36.0));
        pen.backdrop();
        self.runner.draw(pen, Style::default());
        logo(ui, desk, Rect::from_min_size(pos2(left, top), vec2(MENU_WIDTH, 100.0)));

        let menu = Rect::from_min_size(pos2(left, top + 104.0), vec2(MENU_WIDTH, 500.0));
        ui.scope_builder(egui::UiBuilder::new().max_rect(menu), |ui| {
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.label(RichText::new("Every bounce is faster.").size(21.0).color(MUTED));
            ui.add_space(16.0);
            for (name, route) in [
                ("Play", Route::Levels),
                ("Endless", Route::EndlessMenu),
                ("Sandbox", Route::Sandbox),
                ("Learn", Route::Lesson),
            ] {
                if menu_button(ui, name, name == "Play").clicked() {
                    desk.go(route);
                }
            }
            desk.settings_open |= menu_button(ui, "Settings", false).clicked();
            if menu_button(ui, "Quit", false).clicked() {
                desk.go(Route::Quit);
            }
            let progress = &desk.saved.progress;
            let stars: u32 = LEVELS.iter().map(|level| u32::from(progress.stars_of(level.name))).sum();
            note(ui, format!("{stars} of {} stars · endless best {}", 3 * LEVELS.len(), progress.endless_best));
        });
        report_fault(ui, desk, scene);
    }
}

fn report_fault(ui: &Ui, desk: &mut Desk, over: Rect) {
    let Some(fault) = desk.saved.fault.clone() else { return };
    egui::Area::new("fault".into())
        .pivot(egui::Align2::CENTER_BOTTOM)
        .fixed_pos(over.center_bottom() - vec2(0.0, 24.0))
        .show(ui.ctx(), |ui| {
            egui::Frame::window(ui.style()).inner_margin(14).show(ui, |ui| {
                ui.set_width(460.0);
                ui.label(RichText::new(fault).color(CORAL));
                if ui.button("Keep it under another name, and start afresh").clicked() {
                    match desk.saved.set_aside() {
                        Ok(kept) => desk.tell(format!("It is kept as {}", kept.display())),
                        Err(error) => desk.warn(error),
                    }
                }
            });
        });
}

/// The name in strokes, with a ball for its O.
fn logo(ui: &Ui, desk: &mut Desk, rect: Rect) {
    let pen = &mut Pen::new(
        ui,
        &mut desk.canvas,
        View::fit(Bounds::between(dvec2(-4.0, -10.0), dvec2(344.0, 70.0)), rect, 0.0),
    );
    let (width, ink) = (pen.points(8.0), TEXT.glowing(3.0));
    pen.arc(Arc { center: dvec2(30.0, 30.0), radius: 30.0, start: 0.27 * PI, span: 1.46 * PI }, width, ink);
    pen.arc(Arc { center: dvec2(159.0, 43.0), radius: 17.0, start: -0.5 * PI, span: PI }, width, ink);
    let strokes: [(&[[f64; 2]], _); 4] = [
        (&[[68.0, 0.0], [96.0, 60.0], [124.0, 0.0]], CYAN),
        (&[[144.0, 0.0], [144.0, 60.0], [159.0, 60.0]], TEXT),
        (&[[159.0, 26.0], [178.0, 0.0]], TEXT),
        (&[[278.0, 0.0], [278.0, 60.0], [309.0, 14.0], [340.0, 60.0], [340.0, 0.0]], TEXT),
    ];
    for (corners, color) in strokes {
        corners.windows(2).for_each(|side| pen.line(side[0].into(), side[1].into(), width, color.glowing(3.0)));
    }
    pen.ball(dvec2(226.0, 30.0), 33.0, AMBER.glowing(26.0));
}
