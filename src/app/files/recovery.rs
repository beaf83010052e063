//! A safety copy of unsaved work, which outlives a crash.
//!
//! Each window has a folder of its own and holds a lock in it. A folder whose lock is free was
//! left by a window that did not close properly.

use super::document::Document;
use crate::app::gui::Gui;
use crate::app::notices::Notices;
use crate::scene::{Scene, read_text, write_atomically};
use bevy::prelude::*;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

const SCENE: &str = "scene.toml";
/// The safety copy takes at most one part in this many of the time, however large the scene.
const COPY_DUTY: u32 = 10;

pub struct SafetyCopy {
    folder: PathBuf,
    lock: File,
}

impl SafetyCopy {
    fn new(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        Self::claim(tempfile::Builder::new().prefix("work-").tempdir_in(root)?.keep())
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    pub fn discard(self) {
        drop(self.lock);
        // If it stays, the work is only offered once more than it need be.
        _ = fs::remove_dir_all(self.folder);
    }
}

#[derive(Resource)]
pub struct Recovery {
    root: Option<PathBuf>,
    copy: Option<SafetyCopy>,
    /// What the copy holds.
    copied: Option<Arc<Scene>>,
    /// When it may next be written.
    due: Instant,
}

impl Recovery {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, copy: None, copied: None, due: Instant::now() }
    }

    /// Work that a crash left behind, which stays safe in the copy that comes with it.
    pub fn find_orphan(&self) -> Option<(SafetyCopy, Document)> {
        self.root.as_ref()?.read_dir().ok()?.flatten().find_map(|entry| {
            let copy = SafetyCopy::claim(entry.path()).ok()?;
            let document = Document::from_text(read_text(&copy.folder.join(SCENE)).ok()?).ok()?;
            Some((copy, document.unsaved()))
        })
    }

    pub fn adopt(&mut self, copy: SafetyCopy) {
        self.discard();
        self.copy = Some(copy);
    }

    pub fn discard(&mut self) {
        self.copied = None;
        if let Some(copy) = self.copy.take() {
            copy.discard();
        }
    }

    fn write(&mut self, document: &Document) -> Result<(), Box<dyn std::error::Error>> {
        let copy = match self.copy.take() {
            Some(copy) => copy,
            None => SafetyCopy::new(self.root.as_ref().ok_or("there is no home folder")?)?,
        };
        let path = self.copy.insert(copy).folder.join(SCENE);
        Ok(write_atomically(&path, None, &document.text()?)?)
    }
}

pub fn keep_copy(mut recovery: ResMut<Recovery>, document: Res<Document>, gui: Res<Gui>, mut notices: ResMut<Notices>) {
    if !document.has_unsaved_work() {
        return recovery.discard();
    }
    if recovery.copied.as_ref().is_some_and(|copied| Arc::ptr_eq(copied, document.work())) {
        return;
    }
    let began = Instant::now();
    if began < recovery.due || gui.context.input(|input| input.pointer.any_down()) {
        return gui.context.request_repaint();
    }
    if let Err(error) = recovery.write(&document) {
        notices.warn(format!("No safety copy of your work could be kept: {error}"));
    }
    recovery.copied = Some(document.work().clone());
    recovery.due = began + began.elapsed() * COPY_DUTY;
}
