//! Paths and hits as CSV, the same from the window and from the commands.

use super::moment::Moment;
use crate::physics::{BallId, Hit, Obstacle};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    /// A row for each ball at a frame's end.
    Paths,
    Hits,
}

impl Table {
    fn columns(self) -> &'static str {
        match self {
            Self::Paths => "frame seconds ball x y vx vy spin radius mass",
            Self::Hits => "frame seconds ball other other_number t t2 x y nx ny vx_before vy_before vx_after vy_after",
        }
    }
}

pub(crate) struct Rows<W: Write> {
    table: Table,
    only: Option<BallId>,
    writer: csv::Writer<W>,
    pub count: usize,
}

impl Moment<'_> {
    /// All the balls, or only this one.
    pub fn ids_of(self, only: Option<BallId>) -> impl Iterator<Item = BallId> {
        self.state.ball_ids().iter().copied().filter(move |&id| only.is_none_or(|only| only == id))
    }

    /// The hits that are to be read now: all of them, or those that this ball is on either side of.
    pub fn hits_of(self, only: Option<BallId>) -> impl Iterator<Item = Hit> {
        let hits = self.state.hits().iter().copied();
        hits.filter(move |hit| only.is_none_or(|id| hit.ball == id || hit.obstacle == Obstacle::Ball(id)))
    }
}

impl<W: Write> Rows<W> {
    /// With `only`, the rows are those of that ball.
    pub fn new(table: Table, only: Option<BallId>, out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(table.columns().split(' '))?;
        Ok(Self { table, only, writer, count: 0 })
    }

    /// Paths are to be added between frames, and hits after each advance.
    pub fn add(&mut self, moment: Moment) -> io::Result<()> {
        match self.table {
            Table::Paths => moment.ids_of(self.only).try_for_each(|id| self.add_ball(id, moment)),
            Table::Hits => moment.hits_of(self.only).try_for_each(|hit| self.add_hit(hit, moment)),
        }
    }

    fn add_ball(&mut self, id: BallId, Moment { state, play }: Moment) -> io::Result<()> {
        let ball = state.ball(id);
        let motion = [ball.position, ball.velocity].map(<[f64; 2]>::from);
        self.write((play.frame, play.seconds, id.0, motion, ball.spin.to_degrees(), ball.radius, ball.mass))
    }

    fn add_hit(&mut self, hit: Hit, Moment { state, play }: Moment) -> io::Result<()> {
        let is_unfinished = state.is_mid_frame();
        let frames_on = if is_unfinished { hit.t } else { hit.t - 1.0 };
        let seconds = play.seconds + frames_on / state.settings().frame_rate;
        let other = match hit.obstacle {
            Obstacle::Ball(other) => ("ball", other.0),
            Obstacle::Wall(wall) => ("wall", wall.0),
            Obstacle::Sensor(wall) => ("sensor", wall.0),
        };
        let vectors = [hit.position, hit.normal, hit.before, hit.after].map(<[f64; 2]>::from);
        let frame = play.frame + u64::from(is_unfinished);
        self.write((frame, seconds, hit.ball.0, other, hit.t, hit.t2, vectors))
    }

    fn write(&mut self, row: impl Serialize) -> io::Result<()> {
        self.count += 1;
        // The kind of error is kept, since a reader that has closed its pipe is no fault.
        self.writer.serialize(row).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }

    pub fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(|error| error.into_error())
    }
}
