//! What only a real window has: the display, the renderer, the speaker and the system's dialog.

mod desktop;
mod graphics;
mod icon;
#[cfg(target_os = "macos")]
mod macos;

use super::files::ProgressFile;
use super::gui::{Gui, Interface, InterfaceSystems};
use super::host::{DialogAnswer, DialogRequest, Host, Photo};
use super::{effects, egui_input, gamepad, view};
use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::settings::RenderCreation;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin};
use bevy::tasks::IoTaskPool;
use bevy::time::TimeReceiver;
use bevy::window::{MonitorSelection, WindowCreated, WindowMode, WindowResizeConstraints};
use bevy::winit::{
    DisplayHandleWrapper, EventLoopProxyWrapper, UpdateMode, WinitPlugin, WinitSettings, WinitUserEvent,
};
use bevy_egui::{EguiContext, EguiGlobalSettings, EguiPlugin, egui};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

/// Input, motion and a change to the open file each wake the window, so it may sleep for long.
const IDLE_WAKE: Duration = Duration::from_secs(3600);
/// In points. The interface shrinks so that every screen has at least this much room.
const LEAST_ROOM: Vec2 = Vec2::new(1020.0, 620.0);
const LEAST_ZOOM: f32 = 0.2;
/// In logical pixels. The interface grows with a window that is larger than this.
const ROOMY: Vec2 = Vec2::new(1440.0, 810.0);

/// The error says why there is no window.
pub fn open(app: &mut App) -> Result<(egui::Context, Host), String> {
    let is_unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    let needs_display = cfg!(all(unix, not(target_os = "macos")));
    if needs_display && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(is_unset) {
        return Err("there is no display to open a window on.".into());
    }
    // Bevy panics if the display cannot be opened, and offers no other word.
    catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(WinitPlugin::default())))
        .map_err(|_| "the display could not be opened.")?;
    let renderer = graphics::open(app.world().resource::<DisplayHandleWrapper>())?;
    app.add_plugins(bevy_plugins(renderer));
    // With it, a frame's time is when the last was drawn. After a sleep, egui would take a click for a long hold.
    app.world_mut().remove_resource::<TimeReceiver>();
    let idle = UpdateMode::reactive_low_power(IDLE_WAKE);
    app.insert_resource(WinitSettings { focused_mode: idle, unfocused_mode: idle });

    // The interface has one texture, so it need not ask the driver for arrays of them.
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None });
    app.add_plugins((desktop::plugin, egui_input::plugin, view::batch::plugin, effects::speaker::plugin));
    app.add_systems(Update, icon::set.run_if(on_message::<WindowCreated>));
    #[cfg(target_os = "macos")]
    app.add_systems(Update, macos::quit_by_closing.run_if(on_message::<WindowCreated>));
    app.add_systems(Interface, follow_options.after(InterfaceSystems::Obey));
    // A context with no schedule of its own has one pass, which spans the update. So panels can come before ticks.
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
    let mut egui = EguiContext::default();
    let context = egui.get_mut().clone();
    // The shader smooths its own edges.
    app.world_mut().spawn((Camera2d, Msaa::Off, Tonemapping::None, egui));
    let host = host(app);
    let wake = host.wake.clone();
    gamepad::wake_on_input(move || wake());
    Ok((context, host))
}

fn bevy_plugins(render_creation: RenderCreation) -> impl PluginGroup {
    let window = Window {
        title: "Carom".into(),
        name: Some("carom".into()),
        resolution: desktop::FIRST_SIZE.into(),
        // Windows would put it anywhere down a diagonal. The other systems choose well, or take no position.
        position: if cfg!(windows) { WindowPosition::Centered(MonitorSelection::Primary) } else { default() },
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    DefaultPlugins
        .build()
        .disable::<WinitPlugin>()
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() })
        // A window that sleeps between inputs must show each frame at once, and whole.
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .disable::<PipelinedRenderingPlugin>()
        // It would wait for a frame that an idle window never draws. Unsaved work has its safety copy.
        .disable::<TerminalCtrlCHandlerPlugin>()
}

fn host(app: &App) -> Host {
    let events = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let wake: Arc<dyn Fn() + Send + Sync> = Arc::new(move || _ = events.send_event(WinitUserEvent::WakeUp));
    Host {
        data_folder: directories::ProjectDirs::from("", "", "Carom").map(|folders| folders.data_dir().to_owned()),
        wake: wake.clone(),
        open_dialog: Box::new(move |request| open_dialog(request, wake.clone())),
        photograph,
    }
}

fn photograph(world: &mut World) -> Photo {
    let photo = Photo::default();
    let to_set = photo.clone();
    world.spawn(Screenshot::primary_window()).observe(move |taken: On<ScreenshotCaptured>| {
        let size = taken.image.size().as_usizevec2().to_array();
        let pixels = taken.image.clone().try_into_dynamic().ok();
        _ = to_set.set(pixels.map(|pixels| egui::ColorImage::from_rgb(size, &pixels.to_rgb8())));
    });
    photo
}

fn open_dialog(request: DialogRequest, wake: Arc<dyn Fn() + Send + Sync>) -> DialogAnswer {
    let dialog = rfd::AsyncFileDialog::new().set_title(request.title).set_directory(request.folder);
    let dialog = dialog.add_filter(request.ending.to_uppercase(), &[request.ending]);
    let choice: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match request.name {
        Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
        None => Box::pin(dialog.pick_file()),
    };
    let answer = DialogAnswer::default();
    let to_set = answer.clone();
    let waiting = async move {
        _ = to_set.set(choice.await.map(|file| file.path().to_owned()));
        wake();
    };
    IoTaskPool::get().spawn(waiting).detach();
    answer
}

fn follow_options(mut window: Single<&mut Window>, mut gui: ResMut<Gui>, saved: Res<ProgressFile>) {
    let options = saved.progress.options;
    let wanted = options.interface_scale * (window.size() / ROOMY).min_element().max(1.0);
    let zoom = wanted.min((window.size() / LEAST_ROOM).min_element()).max(LEAST_ZOOM);
    if !gui.context.egui_is_using_pointer() && zoom != gui.context.zoom_factor() {
        gui.context.set_zoom_factor(zoom);
        gui.stir();
    }
    let full_screen = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    let mode = if options.full_screen { full_screen } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}
