//! The open scene: its file, and its undo history.

use crate::scene::{Scene, SceneError, read_text, write_atomically};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Tables that the undo history may hold in all, which bounds its memory for a huge scene.
const MOST_UNDO_TABLES: usize = 4_000_000;

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

pub struct Document {
    scene: Arc<Scene>,
    /// As it is in its file; `None` for recovered work, which is in none.
    saved: Option<Arc<Scene>>,
    /// The text that it was read from. Saving rewrites only what differs from this.
    original: String,
    path: Option<PathBuf>,
    stamp: Stamp,
    undo: VecDeque<Arc<Scene>>,
    redo: Vec<Arc<Scene>>,
}

pub(super) fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

impl Document {
    /// A scene that has no file yet.
    pub fn from_text(text: String) -> Result<Self, SceneError> {
        let scene = Arc::new(Scene::parse(&text)?);
        Ok(Self {
            saved: Some(scene.clone()),
            scene,
            original: text,
            path: None,
            stamp: None,
            undo: VecDeque::new(),
            redo: Vec::new(),
        })
    }

    pub(super) fn unsaved(self) -> Self {
        Self { saved: None, ..self }
    }

    pub fn open(path: &Path) -> Result<Self, SceneError> {
        let stamp = stamp(path);
        let document = Self::from_text(read_text(path)?).map_err(|error| error.in_file(path))?;
        Ok(Self { path: std::path::absolute(path).ok(), stamp, ..document })
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn name(&self) -> String {
        let file = self.path().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        Some(self.scene.title.clone()).filter(|title| !title.is_empty()).or(file).unwrap_or_else(|| "Untitled".into())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, &self.scene))
    }

    pub fn text(&self) -> Result<String, SceneError> {
        self.scene.to_text(&self.original)
    }

    /// On failure the file and the document are as they were.
    pub fn save_as(&mut self, path: &Path) -> Result<(), SceneError> {
        let text = self.text().map_err(|error| error.in_file(path))?;
        write_atomically(path, &text).map_err(|error| SceneError::new(format!("not saved: {error}")).in_file(path))?;
        (self.saved, self.path, self.stamp) = (Some(self.scene.clone()), std::path::absolute(path).ok(), stamp(path));
        Ok(())
    }

    /// Whether another program has written its file. Each change is reported once.
    pub fn changed_on_disk(&mut self) -> bool {
        let now = self.path().and_then(stamp);
        now.is_some() && std::mem::replace(&mut self.stamp, now) != now
    }

    /// Makes a change that can be undone, unless it would leave the scene invalid. With `amend`,
    /// it takes the place of the last change, as each moment of a drag does.
    pub fn change(&mut self, amend: bool, change: impl FnOnce(&mut Scene)) -> Result<(), SceneError> {
        let before = if amend { self.undo.back() } else { None }.unwrap_or(&self.scene).clone();
        let mut scene = Scene::clone(&before);
        change(&mut scene);
        scene.check()?;
        if !amend || self.undo.is_empty() {
            let tables = 1 + scene.barriers().count() + scene.balls.len() + scene.cues.len();
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_TABLES / tables));
            self.undo.push_back(before);
        }
        self.scene = Arc::new(scene);
        self.redo.clear();
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.redo.extend(self.undo.pop_back().map(|earlier| std::mem::replace(&mut self.scene, earlier)));
    }

    pub fn redo(&mut self) {
        self.undo.extend(self.redo.pop().map(|later| std::mem::replace(&mut self.scene, later)));
    }
}
