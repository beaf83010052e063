//! The window. Screens are immediate-mode: each frame one of them reads egui's input, runs its
//! scene on, and draws into the shape batch that lies under egui's panels.

mod audio;
mod desk;
mod editor;
mod files;
mod panels;
mod runner;
mod screens;
mod shell;
mod theme;
mod view;
mod widgets;

pub mod lesson;
pub mod library;

pub use editor::{Edit, Item};
pub use files::{Document, Progress, ProgressFile};
pub use panels::inspector_rows;

use bevy::prelude::*;
use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin};
use bevy::window::WindowResizeConstraints;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use std::time::Duration;

/// Input, motion and a change to the open file each wake the window, so it may sleep for long.
const IDLE_WAKE: Duration = Duration::from_secs(3600);

/// Opens the title screen, or the sandbox on `document`. The error says why there is no window.
pub fn run(document: Option<Document>) -> Result<(), String> {
    let unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(unset)
    {
        return Err("there is no display to open a window on.".into());
    }
    let window = Window {
        title: "Carom".into(),
        name: Some("carom".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() })
        // A window that sleeps between inputs must show each frame at once, and whole.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    // Bevy panics if the display or the graphics driver cannot be opened, and offers no other word.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = app.add_plugins(plugins)))
        .map_err(|_| "the display or its graphics driver could not be opened.")?;
    let events = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let watcher = files::Watcher::start(move || _ = events.send_event(WinitUserEvent::WakeUp));
    let idle = UpdateMode::reactive_low_power(IDLE_WAKE);
    app.insert_resource(WinitSettings { focused_mode: idle, unfocused_mode: idle })
        .insert_non_send(shell::Shell::new(document, watcher))
        .add_plugins((bevy_egui::EguiPlugin::default(), view::plugin, audio::plugin, shell::plugin));
    if app.run().is_success() { Ok(()) } else { Err("the window closed after an error.".into()) }
}
