//! Stars, best scores, the run in progress, options and recent files.

use super::migration;
use crate::app::library::LEVELS;
use crate::app::notices::Notices;
use crate::rules::run::Run;
use crate::scene::write_atomically;
use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

const VERSION: i64 = 3;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Of the sounds, and of the music.
    pub volume: f32,
    pub music: f32,
    pub full_screen: bool,
    pub interface_scale: f32,
    pub shake: bool,
}

impl Options {
    pub const SCALES: std::ops::RangeInclusive<f32> = 0.7..=2.0;
}

impl Default for Options {
    fn default() -> Self {
        Self { volume: 0.7, music: 0.7, full_screen: false, interface_scale: 1.0, shake: true }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerProgress {
    version: i64,
    /// From the endless mode of version 1, whose scores are on another scale.
    pub endless_best: u32,
    pub run_best: u64,
    /// From version 2, whose runs and levels were scored under other rules.
    pub old_run_best: u64,
    /// The highest stake at which a run has been won.
    pub stake_won: u32,
    pub recent: Vec<PathBuf>,
    /// The key hints that have been followed, and so are no longer shown.
    pub learned: BTreeSet<String>,
    pub options: Options,
    /// The stars earned, by level name.
    pub stars: BTreeMap<String, u8>,
    pub scores: BTreeMap<String, u64>,
    pub old_scores: BTreeMap<String, u64>,
    pub run: Option<Run>,
}

impl PlayerProgress {
    pub fn stars_of(&self, level: &str) -> u8 {
        self.stars.get(level).copied().unwrap_or(0)
    }

    /// The place of the first level that has not been cleared.
    pub fn first_uncleared(&self) -> Option<usize> {
        LEVELS.iter().position(|level| self.stars_of(level.name) == 0)
    }

    /// Such as "7 of 108 stars".
    pub fn star_count(&self) -> String {
        let earned: u32 = LEVELS.iter().map(|level| u32::from(self.stars_of(level.name))).sum();
        format!("{earned} of {} stars", 3 * LEVELS.len())
    }

    pub fn award(&mut self, level: &str, stars: u8) {
        self.stars.insert(level.into(), stars.max(self.stars_of(level)));
    }

    pub fn score_of(&self, level: &str) -> u64 {
        self.scores.get(level).copied().unwrap_or(0)
    }

    pub fn note_score(&mut self, level: &str, score: u64) {
        self.scores.insert(level.into(), score.max(self.score_of(level)));
    }

    pub fn note_recent(&mut self, path: &Path) {
        // A path that is not Unicode cannot be written in TOML.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// Takes in what another program has changed, from `known` to `theirs`. Where both have changed
    /// a setting, this one's stands.
    fn merge(&mut self, known: &Self, theirs: Self) {
        fn follow<T: PartialEq>(ours: &mut T, known: &T, theirs: T) {
            if ours == known {
                *ours = theirs;
            }
        }
        for (level, &stars) in &theirs.stars {
            self.award(level, stars);
        }
        for (level, &score) in &theirs.scores {
            self.note_score(level, score);
        }
        self.run_best = self.run_best.max(theirs.run_best);
        self.learned.extend(theirs.learned);
        self.stake_won = self.stake_won.max(theirs.stake_won);
        self.old_run_best = self.old_run_best.max(theirs.old_run_best);
        self.old_scores.extend(theirs.old_scores);
        follow(&mut self.run, &known.run, theirs.run);
        self.endless_best = self.endless_best.max(theirs.endless_best);
        follow(&mut self.options.volume, &known.options.volume, theirs.options.volume);
        follow(&mut self.options.music, &known.options.music, theirs.options.music);
        follow(&mut self.options.full_screen, &known.options.full_screen, theirs.options.full_screen);
        follow(&mut self.options.interface_scale, &known.options.interface_scale, theirs.options.interface_scale);
        follow(&mut self.options.shake, &known.options.shake, theirs.options.shake);
        let is_new = |path: &PathBuf| !known.recent.contains(path) && !self.recent.contains(path);
        let opened: Vec<PathBuf> = theirs.recent.into_iter().filter(is_new).collect();
        let after_latest = self.recent.len().min(1);
        self.recent.splice(after_latest..after_latest, opened);
        self.recent.truncate(MOST_RECENT);
    }

    /// A missing file is a fresh start.
    fn read(path: &Path) -> Result<Self, String> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|error| format!("cannot be read: {error}"))?,
        };
        let damaged = |error: toml::de::Error| format!("is damaged: {}", error.message());
        let mut table: toml::Table = text.parse().map_err(damaged)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(1 | 2) => migration::from_version_2(&mut table),
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(format!("is from a newer Carom (format version {version})"));
            }
            _ => return Err("is damaged: it has no format version".into()),
        }
        let progress: Self = table.try_into().map_err(damaged)?;
        let Options { volume, music, interface_scale, .. } = progress.options;
        let volumes_fit = [volume, music].iter().all(|share| (0.0..=1.0).contains(share));
        let options_fit = volumes_fit && Options::SCALES.contains(&interface_scale);
        let stars_fit = progress.stars.values().all(|&stars| stars <= 3);
        let run_fits = progress.run.as_ref().is_none_or(Run::is_possible);
        if options_fit && stars_fit && run_fits {
            Ok(progress)
        } else {
            Err("is damaged: a number is out of range".into())
        }
    }
}

#[derive(Resource)]
pub struct ProgressFile {
    pub progress: PlayerProgress,
    /// As it was last read or written.
    known: PlayerProgress,
    path: Option<PathBuf>,
    /// Why the file cannot be used. It is then left as it is, and nothing is saved.
    pub fault: Option<String>,
}

impl ProgressFile {
    pub fn open(path: Option<PathBuf>) -> Self {
        let mut file =
            Self { progress: PlayerProgress::default(), known: PlayerProgress::default(), path, fault: None };
        file.known = file.read().unwrap_or_default();
        file.progress = file.known.clone();
        file
    }

    fn read(&mut self) -> Result<PlayerProgress, String> {
        let read = match &self.path {
            Some(path) => PlayerProgress::read(path).map_err(|cause| {
                format!("{} {cause}. It is kept as it is, and new progress is not saved.", path.display())
            }),
            None => Err("There is no home folder, so progress is not saved.".into()),
        };
        self.fault = read.as_ref().err().cloned();
        read
    }

    /// Whatever another window has earned or set meanwhile is kept.
    pub fn save(&mut self) -> Result<(), String> {
        let on_disk = self.read()?;
        let Some(path) = &self.path else { return Ok(()) };
        // A file that has gone has changed no setting.
        if on_disk.version != 0 {
            self.progress.merge(&self.known, on_disk);
        }
        self.progress.version = VERSION;
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            Ok(write_atomically(path, None, &toml::to_string(&self.progress)?)?)
        };
        write().map_err(|error| format!("Progress could not be kept in {}: {error}", path.display()))?;
        self.known = self.progress.clone();
        Ok(())
    }

    pub fn save_or_warn(&mut self, notices: &mut Notices) {
        if let Err(error) = self.save() {
            notices.warn(error);
        }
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
