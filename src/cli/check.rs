//! `check`.

use super::meter::Meter;
use super::{Status, tell};
use crate::scene::{Scene, SceneError, write_atomically};
use crate::script::{self, Failure};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) fn check(paths: &[PathBuf], update: bool, out: &mut impl Write) -> Status {
    let mut statuses = Vec::new();
    for path in paths {
        let before = statuses.len();
        let mut note = |checked: Result<Option<Status>, SceneError>| {
            statuses.extend(checked.unwrap_or_else(|error| {
                tell(format_args!("carom: {error}"));
                Some(Status::Refused)
            }));
        };
        match files_at(path) {
            Ok(files) => {
                for file in files {
                    note(check_file(&file, update, out).map_err(|error| error.in_file(&file)));
                }
            }
            Err(error) => note(Err(SceneError::new(error).in_file(path))),
        }
        if statuses.len() == before {
            tell(format_args!("carom: {}: nothing to check: no [[expect]] table was found", path.display()));
            statuses.push(Status::Refused);
        }
    }
    let passed = statuses.iter().filter(|&&status| status == Status::Success).count();
    // The exit status carries the verdict, even if nobody reads this.
    _ = writeln!(out, "{passed} passed, {} failed", statuses.len() - passed);
    statuses.into_iter().max().unwrap_or(Status::Refused)
}

fn files_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) && !file.is_dir());
    files.sort();
    Ok(files)
}

/// `None` if the file expects nothing.
fn check_file(file: &Path, update: bool, out: &mut impl Write) -> Result<Option<Status>, SceneError> {
    let (mut scene, text) = super::read_scene(file)?;
    if scene.expects.is_empty() {
        tell(format_args!("{}: skipped, since it expects nothing", file.display()));
        return Ok(None);
    }
    let mut meter = Meter::new(file, scene.expects.iter().map(|expect| expect.frame).max().unwrap_or(0));
    if update {
        let changes = script::update_watched(&mut scene, |stage| meter.show(stage));
        meter.clear();
        if !changes.is_empty() {
            write_atomically(file, Some(&text), &scene.to_text(&text)?).map_err(SceneError::new)?;
        }
        for change in changes {
            _ = writeln!(
                out,
                "{}: frame {}: {}: {} is now {}",
                file.display(),
                change.frame,
                change.subject,
                change.expected,
                change.actual
            );
        }
    }
    let scene = Arc::new(scene);
    let failures = script::check_watched(scene.clone(), |stage| meter.show(stage));
    meter.clear();
    report(&failures, &scene, file);
    Ok(Some(if failures.is_empty() { Status::Success } else { Status::Failed }))
}

/// Once one hash differs the rest do, so only the first is listed, with the last that agreed.
fn report(failures: &[Failure], scene: &Scene, file: &Path) {
    let is_hash = |failure: &Failure| failure.subject == "state";
    let parted = failures.iter().find(|failure| is_hash(failure));
    for failure in failures.iter().filter(|&failure| !is_hash(failure) || Some(failure) == parted) {
        tell(format_args!("{}: {failure}", file.display()));
    }
    if let Some(&Failure { frame: parted, .. }) = parted {
        let hashed = scene.expects.iter().filter(|expect| expect.state.is_some()).map(|expect| expect.frame);
        let agreed = hashed.filter(|&frame| frame < parted).max().unwrap_or(0);
        tell(format_args!("{}: the runs part between frames {agreed} and {parted}", file.display()));
    }
}
