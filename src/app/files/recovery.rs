//! A safety copy of unsaved work, which outlives a crash.
//!
//! Each window has a folder of its own and holds a lock in it. A folder whose lock is free was
//! left by a window that did not close properly.

use super::Document;
use crate::scene::{read_text, write_atomically};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const SCENE: &str = "scene.toml";

pub struct SafetyCopy {
    folder: PathBuf,
    lock: File,
}

impl SafetyCopy {
    pub fn new(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        Self::claim(tempfile::Builder::new().prefix("work-").tempdir_in(root)?.keep())
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    /// Work that a crash left behind, which stays safe in the copy that comes with it.
    pub fn find_orphan(root: &Path) -> Option<(Self, Document)> {
        root.read_dir().ok()?.flatten().find_map(|entry| {
            let copy = Self::claim(entry.path()).ok()?;
            let document = Document::from_text(read_text(&copy.folder.join(SCENE)).ok()?).ok()?;
            Some((copy, document.unsaved()))
        })
    }

    pub fn write(&self, document: &Document) -> io::Result<()> {
        write_atomically(&self.folder.join(SCENE), &document.text().map_err(io::Error::other)?)
    }

    pub fn discard(self) {
        drop(self.lock);
        // If it stays, the work is only offered once more than it need be.
        _ = fs::remove_dir_all(self.folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_offered_only_once_its_window_is_gone() {
        let root = tempfile::tempdir().unwrap();
        let copy = SafetyCopy::new(root.path()).unwrap();
        copy.write(&Document::from_text("title = 'Half done'".into()).unwrap()).unwrap();
        assert!(SafetyCopy::find_orphan(root.path()).is_none());

        drop(copy);
        let (copy, document) = SafetyCopy::find_orphan(root.path()).unwrap();
        assert_eq!((document.name().as_str(), document.has_unsaved_work()), ("Half done", true));
        copy.discard();
        assert!(SafetyCopy::find_orphan(root.path()).is_none());
    }
}
