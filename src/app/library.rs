//! The scenes and levels that are built in.

use crate::scene::Scene;
use include_dir::{Dir, include_dir};
use std::sync::{Arc, LazyLock};

/// Each has its own arena and palette, and [`LEVELS_A_CHAPTER`] levels.
pub const CHAPTERS: [&str; 6] = ["Glasshouse", "Furnace", "Lagoon", "Clocktower", "Attic", "Glacier"];
pub const LEVELS_A_CHAPTER: usize = 6;

pub struct Entry {
    /// Its file's name without the number that orders it. Progress is saved under this.
    pub name: &'static str,
    pub text: &'static str,
    pub scene: Arc<Scene>,
}

pub static SCENES: LazyLock<Vec<Entry>> = LazyLock::new(|| entries(&SCENE_FILES));
pub static LEVELS: LazyLock<Vec<Entry>> = LazyLock::new(|| entries(&LEVEL_FILES));

/// What a player's own level starts as.
pub const NEW_LEVEL: &str = include_str!("../../assets/new-level.toml");

static SCENE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");
static LEVEL_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/levels");

fn entries(folder: &'static Dir) -> Vec<Entry> {
    let mut files: Vec<_> = folder.files().collect();
    files.sort_by_key(|file| file.path());
    let entries = files.into_iter().filter_map(|file| {
        let (_, name) = file.path().to_str()?.strip_suffix(".toml")?.split_once('-')?;
        let text = file.contents_utf8()?;
        Some(Entry {
            name,
            text,
            scene: Arc::new(Scene::parse(text).expect("every built-in file is one of the tests")),
        })
    });
    entries.collect()
}
