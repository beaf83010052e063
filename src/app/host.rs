//! What the game asks of the machine that it runs on.

use bevy::prelude::*;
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
}

#[derive(Clone)]
pub struct DialogRequest {
    pub title: &'static str,
    pub folder: PathBuf,
    /// The name to offer for saving; `None` for opening.
    pub name: Option<String>,
}

/// It is set when the dialog closes: to `None` if that was cancelled, or could not be shown.
pub type DialogAnswer = Arc<OnceLock<Option<PathBuf>>>;
