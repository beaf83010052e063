//! What is kept on disk: the open scene, its safety copy, and the player's progress.

mod chooser;
mod document;
mod progress;
mod recovery;
mod watcher;
mod workspace;

pub use document::Document;
pub use progress::{Options, Progress, ProgressFile};
pub use watcher::Watcher;
pub use workspace::{Intent, Workspace};

/// The platform's usual folder for a program's data.
pub fn data_folder() -> Option<std::path::PathBuf> {
    directories::ProjectDirs::from("", "", "Carom").map(|folders| folders.data_dir().to_owned())
}
