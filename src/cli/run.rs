//! `run`, `hits` and `bench`.

use super::meter::Meter;
use super::{Error, Frames, Output, Status};
use crate::TickBudget;
use crate::physics::{BallId, Hit, Obstacle};
use crate::scene::SceneError;
use crate::script::{Rows, Stage, Table};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

pub(super) fn print(line: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)
}

#[derive(Serialize)]
struct BallLine {
    id: BallId,
    position: [f64; 2],
    velocity: [f64; 2],
    spin: f64,
}

#[derive(Serialize)]
struct WallLine {
    shift: [f64; 2],
    angle: f64,
}

#[derive(Serialize)]
struct StateLine {
    frame: u64,
    balls: Vec<BallLine>,
    walls: BTreeMap<usize, WallLine>,
    state: String,
    jams: u64,
    crushes: u64,
}

/// Where a command's lines go, and in which form.
enum Printer<'a, W: Write> {
    Json(&'a mut W),
    Csv(Box<Rows<&'a mut W>>),
}

impl<'a, W: Write> Printer<'a, W> {
    fn new(table: Table, output: &Output, out: &'a mut W) -> io::Result<Self> {
        Ok(if output.csv { Self::Csv(Box::new(Rows::new(table, output.ball(), out)?)) } else { Self::Json(out) })
    }

    /// Only now is it known whether the ball that was asked for ever came.
    fn finish(self, stage: &Stage, span: &Frames, output: &Output) -> Result<Status, Error> {
        if let Self::Csv(rows) = self {
            rows.finish()?;
        }
        let count = stage.state().next_ball_id().0;
        if let Some(ball) = output.ball.filter(|&ball| ball >= count) {
            let cause =
                format!("there is no ball {ball}: by frame {} there have been {count}, counted from 0", span.frames);
            return Err(SceneError::new(cause).in_file(&span.file).into());
        }
        Ok(Status::Success)
    }
}

pub(super) fn states(
    span: &Frames,
    every: Option<NonZeroU64>,
    output: &Output,
    out: &mut impl Write,
) -> Result<Status, Error> {
    let mut stage = Stage::new(super::read_scene(&span.file)?.0);
    let mut meter = Meter::new(&span.file, span.frames);
    let mut printer = Printer::new(Table::Paths, output, out)?;
    let (mut jams, mut crushes) = (0, 0);
    for frame in 0..=span.frames {
        stage.run_watched(frame, |stage| meter.show(stage));
        let report = stage.state().report();
        jams += u64::from(report.jams);
        crushes += u64::from(report.crushes);
        let is_asked_for = frame == span.frames || every.is_some_and(|every| frame % every == 0);
        if !is_asked_for {
            continue;
        }
        meter.clear();
        match &mut printer {
            Printer::Csv(rows) => rows.add(stage.moment())?,
            Printer::Json(out) => {
                let balls = stage.moment().ids_of(output.ball()).map(|id| (id, stage.state().ball(id)));
                let balls = balls.map(|(id, ball)| BallLine {
                    id,
                    position: ball.position.into(),
                    velocity: ball.velocity.into(),
                    spin: ball.spin.to_degrees(),
                });
                let walls = stage.moment().movable_walls();
                let walls =
                    walls.map(|(number, wall)| (number, WallLine { shift: wall.shift.into(), angle: wall.angle }));
                let state = stage.state_hash();
                print(&StateLine { frame, balls: balls.collect(), walls: walls.collect(), state, jams, crushes }, out)?;
                out.flush()?;
            }
        }
    }
    printer.finish(&stage, span, output)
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

impl HitLine {
    fn new(frame: u64, hit: Hit) -> Self {
        let Hit { ball, t, t2, obstacle: other, .. } = hit;
        let [position, normal, before, after] = [hit.position, hit.normal, hit.before, hit.after].map(Into::into);
        Self { frame, ball, t, t2, other, position, normal, before, after }
    }
}

pub(super) fn hits(span: &Frames, output: &Output, out: &mut impl Write) -> Result<Status, Error> {
    let mut stage = Stage::new(super::read_scene(&span.file)?.0);
    let mut meter = Meter::new(&span.file, span.frames);
    let mut printer = Printer::new(Table::Hits, output, out)?;
    while stage.frame() < span.frames {
        let frame = stage.frame() + 1;
        stage.advance(TickBudget::default().0);
        // Lines of hits on a terminal would run into the meter.
        if !io::stdout().is_terminal() {
            meter.show(&stage);
        }
        match &mut printer {
            Printer::Csv(rows) => rows.add(stage.moment())?,
            Printer::Json(out) => {
                for hit in stage.moment().hits_of(output.ball()) {
                    print(&HitLine::new(frame, hit), out)?;
                }
            }
        }
    }
    printer.finish(&stage, span, output)
}

pub(super) fn bench(span: &Frames, out: &mut impl Write) -> Result<Status, Error> {
    let mut stage = Stage::new(super::read_scene(&span.file)?.0);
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
