//! Stars, best score, options and recent files.

use crate::scene::write_atomically;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

const VERSION: i64 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub volume: f32,
    pub full_screen: bool,
    pub interface_scale: f32,
    pub shake: bool,
}

impl Options {
    pub const SCALES: std::ops::RangeInclusive<f32> = 0.7..=2.0;
}

impl Default for Options {
    fn default() -> Self {
        Self { volume: 0.7, full_screen: false, interface_scale: 1.0, shake: true }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    version: i64,
    pub endless_best: u32,
    pub recent: Vec<PathBuf>,
    pub options: Options,
    /// By level name.
    pub stars: BTreeMap<String, u8>,
}

impl Progress {
    pub fn stars_of(&self, level: &str) -> u8 {
        self.stars.get(level).copied().unwrap_or(0)
    }

    pub fn award(&mut self, level: &str, stars: u8) {
        self.stars.insert(level.into(), stars.max(self.stars_of(level)));
    }

    pub fn note_recent(&mut self, path: &Path) {
        // A path that is not Unicode cannot be written in TOML.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// A missing file is a fresh start.
    fn read(path: &Path) -> Result<Self, String> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|error| format!("cannot be read: {error}"))?,
        };
        let damaged = |error: toml::de::Error| format!("is damaged: {}", error.message());
        let table: toml::Table = text.parse().map_err(damaged)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(format!("is from a newer Carom (format version {version})"));
            }
            _ => return Err("is damaged: it has no format version".into()),
        }
        let progress: Self = table.try_into().map_err(damaged)?;
        let Options { volume, interface_scale, .. } = progress.options;
        let sound = (0.0..=1.0).contains(&volume)
            && Options::SCALES.contains(&interface_scale)
            && progress.stars.values().all(|&stars| stars <= 3);
        if sound { Ok(progress) } else { Err("is damaged: a number is out of range".into()) }
    }
}

pub struct ProgressFile {
    pub progress: Progress,
    path: Option<PathBuf>,
    /// Why the file cannot be used. It is then left as it is, and nothing is saved.
    pub fault: Option<String>,
}

impl ProgressFile {
    pub fn open(path: Option<PathBuf>) -> Self {
        let mut file = Self { progress: Progress::default(), path, fault: None };
        file.progress = file.read().unwrap_or_default();
        file
    }

    fn read(&mut self) -> Result<Progress, String> {
        let read =
            self.path.as_ref().map_or(Err("There is no home folder, so progress is not saved.".into()), |path| {
                Progress::read(path).map_err(|cause| {
                    format!("{} {cause}. It is kept as it is, and new progress is not saved.", path.display())
                })
            });
        self.fault = read.as_ref().err().cloned();
        read
    }

    /// Whatever another window has earned meanwhile is kept.
    pub fn save(&mut self) -> Result<(), String> {
        let on_disk = self.read()?;
        on_disk.stars.iter().for_each(|(level, &stars)| self.progress.award(level, stars));
        (self.progress.version, self.progress.endless_best) =
            (VERSION, self.progress.endless_best.max(on_disk.endless_best));
        let Some(path) = &self.path else { return Ok(()) };
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            write_atomically(path, &toml::to_string(&self.progress).map_err(io::Error::other)?)
        };
        write().map_err(|error| format!("{}: progress was not saved: {error}", path.display()))
    }

    /// Moves an unusable file to a new name beside it, so that saving can go on. Returns that name.
    pub fn set_aside(&mut self) -> Result<PathBuf, String> {
        let path = self.path.as_ref().ok_or("There is no file.")?;
        let kept = (1..)
            .map(|number| path.with_extension(format!("kept-{number}.toml")))
            .find(|kept| !kept.exists())
            .unwrap_or_default();
        fs::rename(path, &kept).map_err(|error| format!("{}: {error}", path.display()))?;
        self.save().map(|()| kept)
    }
}
