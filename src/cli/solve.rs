//! `solve`.

use super::{Error, Status, tell};
use crate::rules::{self, Fairness, Solution};
use crate::scene::{Scene, SceneError, read_text, write_atomically};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

pub(super) fn solve(file: &Path, write: bool, json: bool, out: &mut impl Write) -> Result<Status, Error> {
    let text = read_text(file)?;
    let mut scene = Arc::new(Scene::parse(&text).map_err(|error| error.in_file(file))?);
    if !scene.is_playable() {
        return Err(SceneError::new("nothing to solve: a level needs a [level] table and a target")
            .in_file(file)
            .into());
    }
    let mut told = Instant::now();
    let mut progress = |message: std::fmt::Arguments| {
        if told.elapsed() >= PROGRESS_EVERY {
            told = Instant::now();
            tell(message);
        }
    };
    let mut surveyed = 0;
    let found = rules::solve(&scene, |shots| {
        surveyed += 1;
        progress(format_args!("searching: shot {}, {surveyed} positions so far", shots + 1));
        true
    });
    let Some(solution) = found else {
        tell(format_args!(
            "{}: no solution was found in which every shot has an aim window of 1 degree",
            file.display()
        ));
        return Ok(Status::Failed);
    };
    if write {
        solution.store_in(Arc::make_mut(&mut scene));
        let solved = scene.to_text(&text)?;
        write_atomically(file, Some(&text), &solved).map_err(|error| SceneError::new(error).in_file(file))?;
    }
    let fairness =
        rules::measure(&scene, &solution, |share| progress(format_args!("simulating players: {:.0}%", 100.0 * share)));
    let par = scene.level.as_ref().map_or(0, |level| level.par);
    if json {
        super::run::print(
            &serde_json::json!({"title": scene.title, "par": par, "solution": solution, "players": fairness}),
            out,
        )?;
    } else {
        report(&solution, par, fairness, out)?;
    }
    Ok(Status::Success)
}

fn report(solution: &Solution, par: u32, fairness: Option<Fairness>, out: &mut impl Write) -> io::Result<()> {
    for (number, shot) in (1..).zip(&solution.shots) {
        writeln!(
            out,
            "Shot {number}: {:.1} degrees at frame {}, aim window {:.2} degrees",
            shot.degrees, shot.frame, shot.window
        )?;
    }
    let Some(fairness) = fairness else { return Ok(()) };
    let [replayed, random, casual, skilled, brisk] =
        [fairness.replayed, fairness.random, fairness.casual, fairness.skilled, fairness.brisk_endings]
            .map(|share| 100.0 * share);
    writeln!(out, "Replayed with aim error, it clears {replayed:.0}% of the time.")?;
    writeln!(
        out,
        "Simulated players within par {par}: random {random:.1}%, casual {casual:.0}%, skilled {skilled:.0}%."
    )?;
    writeln!(
        out,
        "A skilled shot lasts {:.1} s, and 95% end within {:.1} s.",
        fairness.median_seconds, fairness.long_seconds
    )?;
    writeln!(out, "The last target takes at most two shots in {brisk:.0}% of skilled games.")?;
    if let Some(share) = fairness.need_sweep {
        writeln!(out, "An overlap test would miss a bounce in {:.0}% of skilled shots.", 100.0 * share)?;
    }
    for shortfall in fairness.shortfalls(false) {
        writeln!(out, "Outside the campaign's limits: {shortfall}.")?;
    }
    Ok(())
}
