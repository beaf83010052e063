//! The sandbox: the open scene, running beside its sliders. The editor shares its bar and its camera.

mod bar;
mod compare;
mod grab;
mod hands;
mod restart;
mod selection;
mod session;
mod tow;
mod tuned;

use crate::app::board::{BoardState, Bounce, Recorded};
use crate::app::effects::{Sound, Sounds};
use crate::app::export::{Exporting, Pictured};
use crate::app::files::{Document, FileCommand};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::panels::{self, BoardPanel};
use crate::app::theme::{CORAL, GREEN};
use crate::app::view::{Easel, Layer, Viewport, pieces};
use crate::app::widgets::{heading, note, side_panel};
use crate::rules::Machinery;
use crate::scene::Key;
use crate::script::Failure;
use bar::SandboxCommand;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use session::Sandbox;
use std::sync::Arc;

/// Seconds between knocks, so that a crowd patters and does not roar.
const KNOCK_EVERY: f64 = 0.07;
/// The least change of speed that is heard, in points a second.
const AUDIBLE: f32 = 120.0;
const FAILURES_SHOWN: usize = 3;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        session::plugin,
        bar::plugin,
        grab::plugin,
        tow::plugin,
        hands::plugin,
        selection::plugin,
        tuned::plugin,
    ));
    let interface = (
        panels::timeline_keys(),
        (side, panels::timeline, plots).chain().in_set(InterfaceSystems::Panels),
        save_recording.in_set(InterfaceSystems::Keys),
    );
    app.add_systems(Interface, interface.run_if(in_state(Screen::Sandbox)));
    app.add_systems(Update, (draw, knock).in_set(Layer::Screen).run_if(in_state(Screen::Sandbox)));
}

fn side(
    mut gui: ResMut<Gui>,
    mut panel: BoardPanel,
    (document, sandbox): (Res<Document>, Res<Sandbox>),
    mut commands: MessageWriter<SandboxCommand>,
) {
    gui.lay_out("sandbox", |ui| {
        side_panel(ui, |ui| {
            if panel.board.inspection().is_some() {
                return panels::inspector(ui, &panel.board, &mut panel.controls);
            }
            if !panel.board.failures.is_empty() {
                list_failures(ui, &panel.board.failures);
            }
            let can_reset = sandbox.are_sliders_moved || panel.board.clock.time_scale != 1.0;
            let revert_button = |ui: &mut Ui| {
                let revert = ui.add_enabled(document.is_tuned(), egui::Button::new("Revert scene"));
                if revert.on_hover_text("Start again, with none of your changes. This can be undone").clicked() {
                    commands.write(SandboxCommand::Revert);
                }
            };
            if panel.tuning(ui, can_reset, revert_button) {
                commands.write(SandboxCommand::ResetSliders);
            }
        });
    });
}

/// An exported picture has the plots too.
fn plots(mut gui: ResMut<Gui>, sandbox: Res<Sandbox>, board: BoardState, mut pictured: ResMut<Pictured>) {
    pictured.0 = gui.free;
    if sandbox.shows_plots {
        gui.lay_out("plots", |ui| panels::plots(ui, &board));
    }
}

fn list_failures(ui: &mut Ui, failures: &[Failure]) {
    heading(ui, "Expected against actual");
    for failure in failures.iter().take(FAILURES_SHOWN) {
        ui.label(format!("Frame {}: {}", failure.frame, failure.subject));
        ui.label(RichText::new(format!("expected {}", failure.expected)).size(13.0).color(GREEN));
        ui.label(RichText::new(format!("actual {}", failure.actual)).size(13.0).color(CORAL));
    }
    note(ui, format!("{} failed so far.", failures.len()));
}

fn save_recording(mut recordings: ResMut<Messages<Recorded>>, mut files: MessageWriter<FileCommand>) {
    for Recorded(recording) in recordings.drain() {
        files.write(FileCommand::SaveRecording(Arc::new(recording)));
    }
}

fn draw(mut easel: Easel, board: BoardState, exporting: Option<Res<Exporting>>) {
    if let Some(game) = board.game() {
        pieces::launcher(&mut easel.pen(), game.launcher, DVec2::Y);
    }
    if exporting.is_some() || !board.twins.is_empty() {
        return;
    }
    let about = &board.play.scene.about;
    if board.clock.is_paused {
        easel.footer("Paused. Click a ring on a trail to inspect that bounce.");
    } else if !about.is_empty() && easel.viewport.hovered().is_none() {
        easel.footer(about);
    } else {
        easel.footer(controls_hint(&board.play.machinery));
    }
}

fn controls_hint(machinery: &Machinery) -> &'static str {
    match (machinery.has_flippers(), machinery.uses(Key::Down)) {
        (true, true) => "Hold ↓ and let go to launch · ← and → work the flippers · Space to pause",
        (true, false) => "← and → work the flippers · drag to sling a ball · Space to pause",
        (false, true) => "Hold ↓ and let go to launch · drag to sling a ball · Space to pause",
        (false, false) => {
            "Drag a ball or a wall, with Shift to turn it · drag elsewhere to sling · click to select · right-drag pans"
        }
    }
}

fn knock(
    mut bounces: MessageReader<Bounce>,
    (gui, viewport): (Res<Gui>, Res<Viewport>),
    mut sounds: Sounds,
    mut quiet_for: Local<f64>,
) {
    *quiet_for += gui.seconds;
    for hit in bounces.read() {
        let is_audible = viewport.view.points((hit.after - hit.before).length()) > AUDIBLE;
        let age = sounds.age_of(hit.seconds);
        if is_audible && *quiet_for - age > KNOCK_EVERY {
            sounds.play_late(Sound::Knock(3 + hit.ball.0 as u32 % 9), age);
            *quiet_for = age;
        }
    }
}
