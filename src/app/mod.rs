//! The game: one Bevy app, built on [`CaromPlugin`] through its public API.
//!
//! In each drawn frame, keys and panels write messages, systems obey them, the plugin runs the ticks
//! that are due, and queries draw the result. `gui::InterfaceSystems` has the order.

mod board;
mod editor;
mod effects;
mod egui_input;
mod export;
mod files;
mod focus;
mod gamepad;
mod gui;
mod host;
mod input;
mod job;
mod navigation;
mod notices;
mod panels;
mod render;
mod screens;
mod theme;
mod view;
mod widgets;
mod window;

pub mod lesson;
pub mod library;

pub use editor::{Edit, Item, Reorientation};
pub use effects::{Mood, Onset, Sound};
pub use files::{Document, ProgressFile};
pub use host::{DialogAnswer, DialogRequest, Host, Photo};
pub use navigation::Screen;
pub use panels::{Speeds, inspector_rows};
pub use view::Viewport;

use crate::{CaromPlugin, rules, script};
use bevy::prelude::*;
use bevy_egui::egui;

/// Opens the title screen, or the sandbox on `document`. The error says why there is no window.
pub fn run(document: Option<Document>) -> Result<(), String> {
    let mut app = App::new();
    let (context, host) = window::open(&mut app)?;
    add_to(&mut app, context, host, document);
    if app.run().is_success() { Ok(()) } else { Err("the window closed after an error.".into()) }
}

/// Adds all of the game but its window, renderer and speaker. The caller begins a pass of `context`
/// before each update's `StateTransition`, and ends it after `Update`.
pub fn add_to(app: &mut App, context: egui::Context, host: Host, document: Option<Document>) {
    app.insert_resource(gui::Gui::new(context)).insert_resource(host);
    if let Some(document) = document {
        app.insert_resource(document);
    }
    app.add_plugins((CaromPlugin, rules::plugin, script::cues::plugin));
    app.add_plugins((gui::plugin, focus::plugin, input::plugin, gamepad::plugin));
    app.add_plugins((notices::plugin, navigation::plugin, view::plugin));
    app.add_plugins((files::plugin, board::plugin, effects::plugin, render::plugin));
    app.add_plugins((screens::plugin, editor::plugin, lesson::plugin, export::plugin));
}
