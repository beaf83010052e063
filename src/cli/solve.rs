//! `solve`.

use super::{Error, Status, tell};
use crate::rules::{self, Fairness, Solution};
use crate::scene::{Level, SceneError, write_atomically};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

pub(super) fn solve(file: &Path, write: bool, json: bool, out: &mut impl Write) -> Result<Status, Error> {
    let (scene, text) = super::read_scene(file)?;
    let mut scene = Arc::new(scene);
    if !scene.is_playable() {
        return Err(SceneError::new("nothing to solve: a level needs a [level] table, and a target or a gem")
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
        tell(format_args!("{}: no solution was found whose shots a person could repeat", file.display()));
        return Ok(Status::Failed);
    };
    if write {
        solution.store_in(Arc::make_mut(&mut scene));
        let solved = scene.to_text(&text)?;
        write_atomically(file, Some(&text), &solved).map_err(|error| SceneError::new(error).in_file(file))?;
    }
    let fairness =
        rules::measure(&scene, &solution, |share| progress(format_args!("simulating players: {:.0}%", 100.0 * share)));
    let Some(level) = &scene.level else { return Ok(Status::Failed) };
    if json {
        super::run::print(
            &serde_json::json!({"title": scene.title, "par": level.par, "solution": solution, "players": fairness}),
            out,
        )?;
    } else {
        report(&solution, level, fairness, out)?;
    }
    Ok(Status::Success)
}

fn report(solution: &Solution, level: &Level, fairness: Option<Fairness>, out: &mut impl Write) -> io::Result<()> {
    for (number, shot) in (1..).zip(&solution.shots) {
        writeln!(
            out,
            "Shot {number}: {:.1} degrees at frame {}, aim window {:.2} degrees",
            shot.degrees, shot.frame, shot.window
        )?;
    }
    let Some(fairness) = fairness else { return Ok(()) };
    let Fairness { replayed, random, casual, greedy, planner, median_seconds, long_seconds, need_sweep, .. } = fairness;
    let [replayed, random, casual, greedy, planner, need_sweep] =
        [replayed, random, casual, greedy, planner, need_sweep].map(|share| 100.0 * share);
    writeln!(out, "Replayed with aim error, it clears {replayed:.0}% of the time.")?;
    write!(out, "Simulated players within par {}: ", level.par)?;
    writeln!(out, "random {random:.1}%, casual {casual:.0}%, greedy {greedy:.0}%, planner {planner:.0}%.")?;
    if let Some((feature, share)) = level.feature.zip(fairness.without_feature) {
        writeln!(out, "Without its {}, the planner wins {:.0}%.", <&str>::from(feature), 100.0 * share)?;
    }
    writeln!(out, "The planner's median shot lasts {median_seconds:.1} s, and 95% end within {long_seconds:.1} s.")?;
    writeln!(out, "An overlap test would miss a bounce in {need_sweep:.0}% of them.")?;
    for shortfall in fairness.shortfalls() {
        writeln!(out, "Outside the campaign's limits: {shortfall}.")?;
    }
    Ok(())
}
