//! What the game asks of the machine that it runs on.

use bevy::prelude::*;
use bevy_egui::egui::ColorImage;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

#[derive(Resource)]
pub struct Host {
    /// Where progress and safety copies are kept.
    pub data_folder: Option<PathBuf>,
    /// Has an idle window draw a frame. Any thread may call it.
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// Opens the system's file dialog, and returns at once.
    pub open_dialog: Box<dyn Fn(DialogRequest) -> DialogAnswer + Send + Sync>,
    /// Asks for a picture of the window, as this drawn frame will show it.
    pub photograph: fn(&mut World) -> Photo,
}

/// It is set a few drawn frames later: to `None` if the window's pixels could not be read. It is all black if the
/// window was not drawn, as on macOS while another covers it.
pub type Photo = Arc<OnceLock<Option<ColorImage>>>;

#[derive(Clone)]
pub struct DialogRequest {
    pub title: &'static str,
    pub folder: PathBuf,
    /// The file extension, without its dot.
    pub ending: &'static str,
    /// The name to offer for saving; `None` for opening.
    pub name: Option<String>,
}

/// It is set when the dialog closes: to `None` if that was cancelled, or could not be shown.
pub type DialogAnswer = Arc<OnceLock<Option<PathBuf>>>;
