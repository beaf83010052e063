//! `run`, `hits` and `bench`.

use super::meter::Meter;
use super::{Error, Frames, Status};
use crate::TickBudget;
use crate::physics::{BallId, Obstacle};
use crate::scene::Scene;
use crate::script::Stage;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

pub(super) fn print(line: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)
}

#[derive(Serialize)]
struct BallLine {
    position: [f64; 2],
    velocity: [f64; 2],
    spin: f64,
}

#[derive(Serialize)]
struct StateLine {
    frame: u64,
    balls: Vec<BallLine>,
    state: String,
    jams: u64,
    crushes: u64,
}

pub(super) fn states(span: &Frames, every: Option<NonZeroU64>, out: &mut impl Write) -> Result<Status, Error> {
    let mut stage = Stage::new(Scene::load(&span.file)?);
    let mut meter = Meter::new(&span.file, span.frames);
    let (mut jams, mut crushes) = (0, 0);
    for frame in 0..=span.frames {
        stage.run_watched(frame, |stage| meter.show(stage));
        let report = stage.state().report();
        jams += u64::from(report.jams);
        crushes += u64::from(report.crushes);
        if frame == span.frames || every.is_some_and(|every| frame % every == 0) {
            meter.clear();
            let balls = stage.state().balls().map(|ball| BallLine {
                position: ball.position.into(),
                velocity: ball.velocity.into(),
                spin: ball.spin.to_degrees(),
            });
            print(&StateLine { frame, balls: balls.collect(), state: stage.state_hash(), jams, crushes }, out)?;
            out.flush()?;
        }
    }
    Ok(Status::Success)
}

#[derive(Serialize)]
struct HitLine {
    frame: u64,
    ball: BallId,
    t: f64,
    t2: Option<f64>,
    other: Obstacle,
    position: [f64; 2],
    normal: [f64; 2],
    before: [f64; 2],
    after: [f64; 2],
}

pub(super) fn hits(span: &Frames, out: &mut impl Write) -> Result<Status, Error> {
    let mut stage = Stage::new(Scene::load(&span.file)?);
    let mut meter = Meter::new(&span.file, span.frames);
    while stage.frame() < span.frames {
        let frame = stage.frame() + 1;
        stage.advance(TickBudget::default().0);
        // Lines of hits on a terminal would run into the meter.
        if !io::stdout().is_terminal() {
            meter.show(&stage);
        }
        for hit in stage.state().hits() {
            let [position, normal, before, after] = [hit.position, hit.normal, hit.before, hit.after].map(Into::into);
            print(
                &HitLine {
                    frame,
                    ball: hit.ball,
                    t: hit.t,
                    t2: hit.t2,
                    other: hit.obstacle,
                    position,
                    normal,
                    before,
                    after,
                },
                out,
            )?;
        }
    }
    Ok(Status::Success)
}

pub(super) fn bench(span: &Frames, out: &mut impl Write) -> Result<Status, Error> {
    let mut stage = Stage::new(Scene::load(&span.file)?);
    let mut total = Duration::ZERO;
    let mut worst = Duration::ZERO;
    let mut hits = 0;
    let mut meter = Meter::new(&span.file, span.frames);
    for frame in 1..=span.frames {
        let start = Instant::now();
        stage.run_watched(frame, |stage| {
            hits += stage.state().hits().len();
            meter.show(stage);
        });
        let took = start.elapsed();
        total += took;
        worst = worst.max(took);
    }
    meter.clear();
    let line = serde_json::json!({
        "frames": span.frames,
        "mean_ms": 1e3 * total.as_secs_f64() / span.frames.max(1) as f64,
        "worst_ms": 1e3 * worst.as_secs_f64(),
        "hits": hits,
    });
    print(&line, out)?;
    Ok(Status::Success)
}
