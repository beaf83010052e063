//! The sandbox: the open scene, running beside its sliders or standing still in the editor.

use crate::app::audio::Sound;
use crate::app::desk::{Desk, Route};
use crate::app::editor::Editor;
use crate::app::files::{Document, Intent, Workspace};
use crate::app::library::SCENES;
use crate::app::panels::{self, Tuning};
use crate::app::runner::{Runner, Style};
use crate::app::theme::{CORAL, CYAN, GREEN, MUTED, TEXT};
use crate::app::view::{Camera, Inked, Pen, View, pieces};
use crate::app::widgets::{heading, note, panel_frame, pressed, short};
use crate::physics::Method;
use crate::physics::geometry::Bounds;
use crate::scene::{Action, BallTable, Role, Xy};
use bevy::math::DVec2;
use bevy_egui::egui::{self, Key, PointerButton, Response, RichText, Ui};
use std::path::PathBuf;
use std::sync::Arc;

/// A slung ball covers the length of the pull this many times a second.
const SLING: f64 = 5.0;
/// Seconds between knocks, so that a crowd patters and does not roar.
const KNOCK_EVERY: f64 = 0.07;
/// The least change of speed that is heard, in points a second.
const AUDIBLE: f32 = 120.0;
/// Points kept free at the foot of the view, for a line of help.
const FOOTER: f32 = 24.0;

pub struct Sandbox {
    workspace: Workspace,
    runner: Runner,
    tuning: Tuning,
    editor: Option<Editor>,
    /// What the camera fits. It stays put while the scene is edited.
    bounds: Bounds,
    camera: Camera,
    sling: Option<DVec2>,
    paddle: Option<DVec2>,
    quiet_for: f64,
}

impl Sandbox {
    pub fn new(document: Option<Document>, desk: &mut Desk) -> Self {
        let workspace = Workspace::new(document, desk);
        let runner = Runner::new(workspace.document.scene().clone());
        let (bounds, camera, tuning) = (runner.picture.bounds, Camera::default(), Tuning::default());
        Self { workspace, runner, tuning, editor: None, bounds, camera, sling: None, paddle: None, quiet_for: 0.0 }
    }

    pub fn is_asking(&self) -> bool {
        self.workspace.is_asking()
    }

    pub fn may_quit(&mut self) -> bool {
        self.workspace.may_quit()
    }

    pub fn open(&mut self, path: PathBuf, desk: &mut Desk) {
        self.workspace.request(Intent::Open(path), desk);
    }

    fn restart(&mut self) {
        self.runner = Runner::new(self.workspace.document.scene().clone());
        (self.sling, self.paddle) = (None, None);
        self.tuning.forget();
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.workspace.attend(ui, desk);
        if let Some(intent) = self.workspace.arrived.take() {
            self.restart();
            let editing = matches!(intent, Intent::New) || matches!(intent, Intent::Reload) && self.editor.is_some();
            self.editor = editing.then(Editor::default);
            if !matches!(intent, Intent::Reload) {
                (self.bounds, self.camera) = (self.runner.picture.bounds, Camera::default());
            }
        }
        egui::Panel::top("bar")
            .frame(panel_frame())
            .resizable(false)
            .show(ui, |ui| ui.horizontal(|ui| self.bar(ui, desk)));
        egui::Panel::right("side").frame(panel_frame()).resizable(false).exact_size(panels::WIDTH).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side(ui, desk));
        });
        if self.editor.is_none() {
            panels::timeline(ui, &mut self.runner);
        }
        // After the panels, so that Pause and Reset wait for no work.
        let is_running = self.editor.is_none() && !self.is_asking();
        if is_running && self.runner.advance(desk.seconds) {
            ui.ctx().request_repaint();
        }
        self.view(ui, desk);
    }

    fn bar(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let leaving = self.editor.is_none() && !egui::Popup::is_any_open(ui.ctx()) && pressed(ui, Key::Escape);
        if ui.button("Menu").on_hover_text("Esc").clicked() || leaving && self.runner.inspection.take().is_none() {
            desk.go(Route::Title);
        }
        self.workspace.menu(ui, desk);
        let document = &self.workspace.document;
        let name = format!("{}{}", document.name(), if document.has_unsaved_work() { " •" } else { "" });
        ui.allocate_ui(egui::vec2(222.0, 23.0), |ui| {
            egui::ComboBox::from_id_salt("scenes").selected_text(name).width(220.0).height(520.0).truncate().show_ui(
                ui,
                |ui| {
                    for (index, entry) in SCENES.iter().enumerate() {
                        if ui.selectable_label(false, &entry.scene.title).clicked() {
                            self.workspace.request(Intent::BuiltIn(index), desk);
                        }
                    }
                },
            );
        });
        let editing = self.editor.is_some();
        let toggle = if editing {
            ("▶ Run it", "Run the scene from here; editing again finds it unchanged (E)")
        } else {
            ("Edit", "Draw and change the scene (E)")
        };
        if ui.add(egui::Button::new(toggle.0).selected(editing)).on_hover_text(toggle.1).clicked()
            || pressed(ui, Key::E)
        {
            self.editor = (!editing).then(Editor::default);
            self.restart();
        }
        if ui.button("Fit").on_hover_text("Show the whole scene (F)").clicked() || pressed(ui, Key::F) {
            (self.bounds, self.camera) = (self.workspace.document.scene().bounds(), Camera::default());
        }
        if !editing {
            self.running_buttons(ui, desk);
        }
    }

    fn running_buttons(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if ui.button("Reset").on_hover_text("Start the scene again (R)").clicked() || pressed(ui, Key::R) {
            let (method, paused, time_scale) =
                (self.runner.picture.settings.method, self.runner.paused, self.runner.time_scale);
            self.restart();
            (self.runner.paused, self.runner.time_scale) = (paused, time_scale);
            if method == Method::Naive {
                self.runner.act(Action::Method(method));
            }
        }
        if ui.button("⏺ Record").on_hover_text("Save all that has happened since the last reset, as a test").clicked()
        {
            self.runner.wants_recording = true;
        }
        if let Some(recording) = self.runner.take_recording() {
            self.workspace.save_recording(&recording, desk);
        }
        let scene = self.workspace.document.scene();
        if scene.is_playable() && ui.button("Play this level").clicked() {
            desk.go(Route::Custom(Arc::clone(scene)));
        }
    }

    fn side(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(editor) = &mut self.editor {
            return editor.panel(ui, &mut self.workspace.document, desk);
        } else if self.runner.inspection.is_some() {
            return panels::inspector(ui, &mut self.runner);
        }
        if !self.runner.failures.is_empty() {
            heading(ui, "Expected against actual");
            for failure in self.runner.failures.iter().take(3) {
                ui.label(format!("Frame {}: {}", failure.frame, failure.subject));
                ui.label(RichText::new(format!("expected {}", failure.expected)).size(13.0).color(GREEN));
                ui.label(RichText::new(format!("actual {}", failure.actual)).size(13.0).color(CORAL));
            }
            note(ui, format!("{} failed so far.", self.runner.failures.len()));
        }
        self.tuning.show(ui, &mut self.runner, desk.drawing_ms);
    }

    fn view(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let rect = ui.available_rect_before_wrap();
        // Only this area hears the pointer, so a click on a panel never reaches the scene.
        let area = ui.interact(rect, "scene".into(), egui::Sense::CLICK | egui::Sense::DRAG);
        let fitted = View::fit(self.bounds, rect.with_max_y(rect.max.y - FOOTER), 18.0);
        let mut canvas = std::mem::take(&mut desk.canvas);
        let pen = &mut Pen::new(ui, &mut canvas, self.camera.steer(fitted, &area)).covering(rect);
        pen.backdrop();
        let help = if let Some(editor) = &mut self.editor {
            editor.show(ui, pen, &area, &mut self.workspace.document, desk);
            editor.hint()
        } else {
            self.runner.draw(pen, Style { overlays: self.tuning.overlays, clickable: self.runner.paused });
            self.runner.picture.game.iter().for_each(|game| pieces::launcher(pen, game.launcher, DVec2::Y));
            panels::inspect_in_view(pen, &area, &mut self.runner);
            self.steer_paddle(pen, &area);
            self.sling(pen, &area);
            self.knock(pen, desk);
            match &self.workspace.document.scene().about {
                _ if self.runner.paused => "Paused. Click a ring on a trail to inspect that bounce.",
                about if !about.is_empty() && !area.hovered() => about,
                _ => "Drag to sling a ball · right-drag to pan · wheel to zoom · Space to pause",
            }
        };
        let text = ui.painter().layout(help.into(), egui::FontId::proportional(13.5), MUTED, rect.width() - 24.0);
        ui.painter().galley(rect.center_bottom() - egui::vec2(text.size().x / 2.0, text.size().y + 9.0), text, MUTED);
        desk.canvas = canvas;
    }

    fn steer_paddle(&mut self, pen: &Pen, area: &Response) {
        let Some(target) =
            area.hover_pos().map(|pointer| pen.view.to_world(pointer).clamp(self.bounds.min, self.bounds.max))
        else {
            return;
        };
        let has_paddle = || self.runner.picture.scene.barriers().any(|(_, barrier)| barrier.role == Role::Paddle);
        if !self.runner.paused && self.paddle != Some(target) && has_paddle() {
            self.paddle = Some(target);
            self.runner.act(Action::Paddle(Xy(target)));
        }
    }

    /// Pull back and let go.
    fn sling(&mut self, pen: &mut Pen, area: &Response) {
        let (origin, pointer) = area.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if area.drag_started_by(PointerButton::Primary) && self.runner.picture.game.is_none() {
            self.sling = origin.map(|origin| pen.view.to_world(origin));
        }
        let Some((from, pointer)) = self.sling.zip(pointer) else { return };
        let (picture, pull) = (&self.runner.picture, from - pen.view.to_world(pointer));
        let ball = BallTable::new(
            from,
            pull * SLING,
            if picture.balls.is_empty() { pen.units(9.0) } else { picture.census.radius },
        );
        pen.dashes(from - pull, from, 1.5, TEXT.faded(0.6));
        pen.arrow(from, from + pull, 2.0, CYAN.glowing(6.0));
        pen.ball(from, ball.radius, TEXT.glowing(12.0));
        pen.label(
            from - pull,
            egui::vec2(0.0, 26.0),
            format!("{} units/frame", short(pull.length() * SLING / picture.settings.frame_rate)),
            13.0,
            TEXT,
        );
        if !area.dragged_by(PointerButton::Primary) && self.sling.take().is_some() && ball.ball().check().is_ok() {
            self.runner.act(Action::Spawn(Box::new(ball)));
        }
    }

    fn knock(&mut self, pen: &Pen, desk: &mut Desk) {
        self.quiet_for += desk.seconds;
        let heard = self.runner.fresh.iter().find(|hit| pen.points((hit.after - hit.before).length()) > AUDIBLE);
        if let Some(hit) = heard.filter(|_| self.quiet_for > KNOCK_EVERY) {
            desk.sounds.push(Sound::Knock(3 + hit.ball as u32 % 9));
            self.quiet_for = 0.0;
        }
    }
}
