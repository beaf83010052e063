//! The open scene: its file, and its undo history.

use crate::app::navigation::{Challenge, Screen};
use crate::scene::{Scene, SceneError, WriteError, has_changed, read_text, write_atomically};
use bevy::prelude::Resource;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Tables that the undo history may hold in all, which bounds its memory for a huge scene.
const MOST_UNDO_TABLES: usize = 4_000_000;

/// When a file was last written, and its length.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Resource)]
pub struct Document {
    scene: Arc<Scene>,
    /// The scene with what has been set and added in the sandbox, if anything has.
    tuned: Option<Arc<Scene>>,
    /// As it was last saved or edited. What is done and undone in the sandbox leaves this alone.
    baseline: Arc<Scene>,
    /// As it is in its file; `None` for recovered work, which is in none.
    saved: Option<Arc<Scene>>,
    /// The text that it was read from. Saving rewrites only what differs from this.
    original: String,
    file: Option<SourceFile>,
    undo: VecDeque<Arc<Scene>>,
    redo: Vec<Arc<Scene>>,
}

struct SourceFile {
    path: PathBuf,
    /// What it held when it was last read or written.
    text: String,
    /// The file's stamp when it was last checked for changes.
    stamp: Stamp,
}

#[derive(Debug)]
pub enum SaveError {
    /// Another program has written the file since it was read.
    Changed,
    Failed(SceneError),
}

pub(super) fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

impl SourceFile {
    fn new(path: &Path, text: String) -> Self {
        Self { path: std::path::absolute(path).unwrap_or(path.to_owned()), text, stamp: None }
    }
}

impl Document {
    /// A scene that has no file yet.
    pub fn from_text(text: String) -> Result<Self, SceneError> {
        let scene = Arc::new(Scene::parse(&text)?);
        let saved = Some(scene.clone());
        let (undo, redo) = Default::default();
        Ok(Self { baseline: scene.clone(), scene, tuned: None, saved, original: text, file: None, undo, redo })
    }

    /// Without the expectations that test it, which would fail a user's copy once that is changed.
    pub(super) fn built_in(text: &str) -> Self {
        let document = Self::from_text(text.into()).expect("built-in scenes are tested");
        let scene = Arc::new(Scene { expects: Vec::new(), ..Scene::clone(&document.scene) });
        Self { saved: Some(scene.clone()), baseline: scene.clone(), scene, ..document }
    }

    pub(super) fn unsaved(self) -> Self {
        Self { saved: None, ..self }
    }

    pub fn open(path: &Path) -> Result<Self, SceneError> {
        let text = read_text(path)?;
        let document = Self::from_text(text.clone()).map_err(|error| error.in_file(path))?;
        Ok(Self { file: Some(SourceFile::new(path, text)), ..document })
    }

    /// The keys of its file that have no effect.
    pub(super) fn warnings(&self) -> Vec<SceneError> {
        self.file.as_ref().map_or(Vec::new(), |file| self.scene.warnings(&file.text, &file.path))
    }

    /// Without what has been done in the sandbox since the last step of the undo history.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// What saving would write.
    pub fn work(&self) -> &Arc<Scene> {
        self.tuned.as_ref().unwrap_or(&self.scene)
    }

    /// A level opens to be played, since running it would fire its solution. A recording opens to be watched.
    pub(in crate::app) fn as_challenge(&self) -> Option<Challenge> {
        let is_recording = self.scene.expects.iter().any(|expect| expect.recorded);
        (self.scene.is_playable() && !is_recording).then(|| Challenge::Custom(self.scene.clone(), Screen::Editor))
    }

    pub fn baseline(&self) -> &Arc<Scene> {
        &self.baseline
    }

    /// To be called when the editor has finished with it.
    pub fn mark_baseline(&mut self) {
        self.baseline = self.scene.clone();
    }

    /// Whether the sandbox has changed it from its baseline.
    pub fn is_tuned(&self) -> bool {
        !Arc::ptr_eq(self.work(), &self.baseline)
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.file.as_ref()?.path)
    }

    pub fn name(&self) -> String {
        if !self.scene.title.is_empty() {
            return self.scene.title.clone();
        }
        self.path().and_then(Path::file_name).map_or("Untitled".into(), |name| name.to_string_lossy().into_owned())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, self.work()))
    }

    pub fn text(&self) -> Result<String, SceneError> {
        self.work().to_text(&self.original)
    }

    /// Saves to its own file, unless it has none. On failure the file and the document are as they were.
    pub fn save(&mut self) -> Option<Result<PathBuf, SaveError>> {
        let SourceFile { path, text, .. } = self.file.as_ref()?;
        let (path, read) = (path.clone(), text.clone());
        Some(self.write(&path, Some(&read)))
    }

    /// Saves to a file that the user has chosen, and has agreed to replace if it exists.
    pub fn save_as(&mut self, path: &Path) -> Result<PathBuf, SaveError> {
        self.write(path, None)
    }

    fn write(&mut self, path: &Path, read: Option<&str>) -> Result<PathBuf, SaveError> {
        let text = self.text().map_err(|error| SaveError::Failed(error.in_file(path)))?;
        write_atomically(path, read, &text).map_err(|error| match error {
            WriteError::Changed => SaveError::Changed,
            WriteError::Failed(_) => SaveError::Failed(SceneError::new(error).in_file(path)),
        })?;
        self.keep_tuning();
        self.mark_baseline();
        self.saved = Some(self.scene.clone());
        self.file = Some(SourceFile::new(path, text));
        Ok(path.to_owned())
    }

    /// Whether another program has written its file. Each change is reported once.
    pub fn changed_on_disk(&mut self) -> bool {
        let Some(file) = &mut self.file else { return false };
        let now = stamp(&file.path);
        let is_touched = std::mem::replace(&mut file.stamp, now) != now;
        is_touched && has_changed(&file.path, &file.text).unwrap_or(true)
    }

    /// Notes the scene as the sandbox's sliders and slings have left it.
    pub fn tune(&mut self, scene: Scene) {
        if scene != **self.work() {
            self.tuned = (scene != *self.scene).then(|| Arc::new(scene));
            self.redo.clear();
        }
    }

    /// Puts a whole scene in place of the work, as a change that can be undone.
    pub fn replace(&mut self, scene: Arc<Scene>) {
        self.keep_tuning();
        self.push(if scene == self.baseline { self.baseline.clone() } else { scene });
    }

    /// Makes the tuning part of the scene, as a change that can be undone.
    pub fn keep_tuning(&mut self) {
        if let Some(tuned) = self.tuned.take() {
            self.push(tuned);
        }
    }

    /// Makes a change that can be undone, unless it would leave the scene invalid. With `amend`,
    /// it takes the place of the last change, as each moment of a drag does.
    pub fn change(&mut self, amend: bool, change: impl FnOnce(&mut Scene)) -> Result<(), SceneError> {
        let amended = self.undo.back().filter(|_| amend);
        let mut scene = Scene::clone(amended.unwrap_or(&self.scene));
        change(&mut scene);
        scene.check()?;
        if amended.is_some() {
            self.undo();
        }
        self.push(Arc::new(scene));
        Ok(())
    }

    fn push(&mut self, scene: Arc<Scene>) {
        let rows: usize = scene.pictures.iter().map(|picture| picture.rows.len()).sum();
        let tables = 1 + rows + scene.barriers().count() + scene.balls.len() + scene.cues.len();
        self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_TABLES / tables));
        self.undo.push_back(std::mem::replace(&mut self.scene, scene));
        self.redo.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || self.tuned.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.keep_tuning();
        if let Some(earlier) = self.undo.pop_back() {
            self.redo.push(std::mem::replace(&mut self.scene, earlier));
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            self.undo.push_back(std::mem::replace(&mut self.scene, later));
        }
    }
}
