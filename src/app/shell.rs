//! The one system that shows the current screen, and what lies over every screen.

use super::audio::Requests;
use super::desk::{Desk, Route};
use super::files::{Document, ProgressFile, Watcher, data_folder};
use super::lesson::Lesson;
use super::runner::LONGEST_FRAME;
use super::screens::{EndlessMenu, Play, Sandbox, Title, levels, settings};
use super::{theme, view};
use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, MonitorSelection, WindowCloseRequested, WindowMode};
use bevy_egui::{EguiContexts, EguiInput, EguiPreUpdateSet, EguiPrimaryContextPass, egui};
use std::time::Instant;

/// Frames drawn after the last input or change of screen, for layouts and assets to settle.
const SETTLING_FRAMES: u32 = 6;
/// In points. The interface shrinks so that every screen has at least this much room.
const LEAST_ROOM: Vec2 = Vec2::new(1020.0, 620.0);
/// In logical pixels. The interface grows with a window that is larger than this.
const ROOMY: Vec2 = Vec2::new(1440.0, 810.0);

enum Screen {
    Title(Box<Title>),
    Levels,
    Play(Box<Play>),
    EndlessMenu(EndlessMenu),
    Sandbox,
    Lesson(Box<Lesson>),
}

/// It stays on the main thread, where file dialogs must be opened.
pub struct Shell {
    desk: Desk,
    screen: Screen,
    /// It outlives its screen, so that leaving loses no work.
    sandbox: Sandbox,
    settling: u32,
    themed: bool,
}

impl Shell {
    pub fn new(document: Option<Document>, watcher: Watcher) -> Self {
        let mut desk = Desk::new(ProgressFile::open(data_folder().map(|folder| folder.join("progress.toml"))), watcher);
        let opened = document.is_some();
        let sandbox = Sandbox::new(document, &mut desk);
        let screen = if opened || sandbox.is_asking() { Screen::Sandbox } else { Screen::Title(Box::default()) };
        Self { desk, screen, sandbox, settling: SETTLING_FRAMES, themed: false }
    }

    /// Returns whether the program should end.
    fn show(&mut self, ui: &mut egui::Ui) -> bool {
        let desk = &mut self.desk;
        match &mut self.screen {
            Screen::Title(title) => title.show(ui, desk),
            Screen::Levels => levels::show(ui, desk),
            Screen::Play(play) => play.show(ui, desk),
            Screen::EndlessMenu(menu) => menu.show(ui, desk),
            Screen::Sandbox => self.sandbox.show(ui, desk),
            Screen::Lesson(lesson) => lesson.show(ui, desk),
        }
        settings::show(ui, desk);
        show_notice(ui, desk);
        let Some(route) = desk.route.take() else { return false };
        self.settling = SETTLING_FRAMES;
        ui.memory_mut(|memory| memory.stop_text_input());
        self.screen = match route {
            Route::Title => Screen::Title(Box::default()),
            Route::Levels => Screen::Levels,
            Route::Level(number) => Screen::Play(Box::new(Play::campaign(number))),
            Route::Custom(scene) => Screen::Play(Box::new(Play::custom(scene))),
            Route::EndlessMenu => Screen::EndlessMenu(EndlessMenu::default()),
            Route::Endless(seed) => Screen::Play(Box::new(Play::endless(seed))),
            Route::Lesson => Screen::Lesson(Box::default()),
            Route::Quit if self.sandbox.may_quit() => return true,
            Route::Sandbox | Route::Quit => Screen::Sandbox,
        };
        false
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        drop_idle_events.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
    )
    .add_systems(Update, take_window_events)
    .add_systems(EguiPrimaryContextPass, show);
}

/// bevy_egui reports the modifier keys in every frame, and egui repaints after any event, so the
/// window would never sleep.
fn drop_idle_events(mut input: Single<&mut EguiInput>, mut held: Local<egui::Modifiers>) {
    input.events.retain(
        |event| !matches!(event, egui::Event::ModifiersChanged(now) if std::mem::replace(&mut *held, *now) == *now),
    );
}

fn take_window_events(
    mut shell: NonSendMut<Shell>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut drops: MessageReader<FileDragAndDrop>,
) {
    let Shell { desk, sandbox, .. } = &mut *shell;
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            sandbox.open(path_buf.clone(), desk);
            desk.go(Route::Sandbox);
        }
    }
    if closes.read().count() > 0 {
        desk.go(Route::Quit);
    }
}

fn show(
    mut contexts: EguiContexts,
    mut shell: NonSendMut<Shell>,
    mut window: Single<&mut Window>,
    (mut batch, mut audio): (view::Batch, ResMut<Requests>),
    time: Res<Time<Real>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut shell.themed, true) {
        theme::apply(context);
    }
    let options = shell.desk.saved.progress.options;
    let size = window.size();
    let zoom = (options.interface_scale * (size / ROOMY).min_element().max(1.0))
        .min((size / LEAST_ROOM).min_element())
        .max(0.2);
    if !context.egui_is_using_pointer() && zoom != context.zoom_factor() {
        context.set_zoom_factor(zoom);
        shell.settling = SETTLING_FRAMES;
    }
    let mode = if options.full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    }

    let screen = context.viewport_rect();
    shell.desk.seconds = time.delta_secs_f64().min(LONGEST_FRAME);
    shell.desk.canvas.clear(screen, context.pixels_per_point());
    shell.desk.canvas.is_software = batch.is_software();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(screen);
    if shell.show(&mut egui::Ui::new(context.clone(), "screen".into(), builder)) {
        exit.write(AppExit::Success);
    }

    let (desk, began) = (&mut shell.desk, Instant::now());
    batch.upload(&desk.canvas, context.pixels_per_point());
    desk.drawing_ms += (1e3 * (desk.canvas.spent + began.elapsed()).as_secs_f64() - desk.drawing_ms) / 10.0;
    audio.sounds.append(&mut desk.sounds);
    audio.volume = options.volume;
    shell.settling =
        if context.input(|input| input.events.is_empty()) { shell.settling.saturating_sub(1) } else { SETTLING_FRAMES };
    if shell.settling > 0 {
        context.request_repaint();
    }
    Ok(())
}

fn show_notice(ui: &egui::Ui, desk: &mut Desk) {
    let Some(notice) = &mut desk.notice else { return };
    let color = if notice.seconds_left.is_some() { theme::GREEN } else { theme::CORAL };
    let area =
        egui::Area::new("notice".into()).order(egui::Order::Tooltip).anchor(egui::Align2::CENTER_TOP, [0.0, 52.0]);
    let frame = egui::Frame::new().fill(theme::PANEL).stroke((1.0, color)).corner_radius(9).inner_margin(12);
    let mut over = false;
    area.default_width(560.0).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width(560.0);
            ui.add(egui::Label::new(&notice.text).wrap());
            over = notice.seconds_left.is_none() && ui.button("Dismiss").clicked();
        });
    });
    if let Some(left) = &mut notice.seconds_left {
        *left -= desk.seconds;
        over = *left < 0.0;
        ui.ctx().request_repaint();
    }
    desk.notice.take_if(|_| over);
}
