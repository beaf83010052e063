//! The simulation's state, and the ways to step it.

mod balls;
mod forces;
mod links;
mod lookup;
mod overlap;
mod playback;
mod queries;
mod results;
mod touches;
mod view;
mod walls;

pub use playback::Playback;
pub use queries::{Cast, Overlap};
pub(crate) use touches::{Nearness, PairSearch};
pub(crate) use view::Viewer;

use super::frame::{Frame, FrameCursor, Scratch};
use super::model::{Budget, Hit, Progress, Referee, Ruling, Settings, Wall};
use super::solver::WarmStart;
use super::state::{
    Balls, Body, Collider, Detail, Motion, Record, RefereeLink, SolveTime, Sources, WallChange, Walls, Zones,
};
use bevy::math::DVec2;
use lookup::Lookup;
use std::sync::Arc;

/// What a paused frame shows in place of its half-moved balls and walls. The trace has the positions.
#[derive(Clone, Default)]
struct Start {
    velocities: Vec<DVec2>,
    /// Empty while no ball can spin.
    spins: Vec<f64>,
    /// The mobile walls, in order of number.
    walls: Vec<(usize, Wall)>,
}

impl Start {
    /// The trace's `positions` are taken in the same pass over the balls, which may not fit in cache.
    fn keep(&mut self, balls: &Balls, walls: &Walls, positions: &mut Vec<DVec2>) {
        self.velocities.resize(balls.len(), DVec2::ZERO);
        positions.resize(balls.len(), DVec2::ZERO);
        for ((body, position), velocity) in balls.bodies.iter().zip(positions).zip(&mut self.velocities) {
            *position = body.position;
            *velocity = body.velocity;
        }
        self.spins.clear();
        if balls.may_spin {
            self.spins.extend(balls.details.iter().map(|detail| detail.spin));
        }
        self.walls.clear();
        self.walls.extend(walls.mobile().map(|(number, wall)| (number, wall.clone())));
    }
}

/// The whole simulation as a plain value: balls, links, walls, zones, sources and settings.
///
/// Each ball is known by a [`BallId`](super::BallId) and each wall by a [`WallId`](super::WallId). Methods also take
/// the bare number in place of either.
///
/// A clone gives the same results as the original, bit for bit, so you can run one ahead to try a shot. It starts
/// without the last frame's hits and trace. The world does not check its input: use
/// [`Ball::check`](super::Ball::check), [`Wall::check`] and [`Settings::check`] to refuse values outside their
/// [`limits`](super::limits).
///
/// While a frame is [paused](Self::advance), balls and walls read as they were at the start of that frame, except that
/// a wall which it has broken is gone. Any edit first runs the rest of that frame, as [`Self::step`] does.
#[derive(Default)]
pub struct World {
    settings: Settings,
    balls: Balls,
    walls: Walls,
    zones: Arc<Zones>,
    sources: Sources,
    warm_start: WarmStart,
    /// The changes to walls' motion that will happen within the next frame.
    wall_changes: Vec<WallChange>,
    record: Record,
    /// Where the frame that is under way has paused.
    paused: Option<FrameCursor>,
    start: Start,
    scratch: Scratch,
    lookup: Lookup,
    /// Whether this is a referee's [view] of a running frame. It cannot be stepped.
    is_view: bool,
    /// Counts the edits to balls and walls.
    edits: u64,
}

impl Clone for World {
    fn clone(&self) -> Self {
        if self.is_view {
            return self.copy_of_view();
        }
        let mut clone = Self {
            settings: self.settings,
            balls: self.balls.clone(),
            walls: self.walls.clone(),
            zones: self.zones.clone(),
            sources: self.sources.clone(),
            warm_start: self.warm_start.clone(),
            wall_changes: self.wall_changes.clone(),
            paused: self.paused,
            ..Self::default()
        };
        if self.is_mid_frame() {
            clone.record = self.record.clone();
            clone.start = self.start.clone();
            clone.scratch = self.scratch.clone();
        }
        clone
    }
}

impl World {
    /// Gravity, restitution and the other settings that are in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings from the next frame on, and wakes every sleeping ball.
    pub fn set_settings(&mut self, settings: Settings) {
        if settings != self.settings {
            self.finish_frame();
            self.settings = settings;
            self.balls.may_spin |= settings.friction > 0.0;
            self.balls.wake_all();
        }
    }

    /// Whether every ball is asleep or stands still, no wall moves and no source runs, so that a frame
    /// changes nothing.
    pub fn is_at_rest(&self) -> bool {
        let Balls { asleep, disturbed, next_due, .. } = &self.balls;
        let all_stand = || *next_due == SolveTime::NEVER && (0..self.balls.len()).all(|index| self.stands_still(index));
        let all_still = !self.is_mid_frame() && (*asleep == self.balls.len() || all_stand());
        let may_wake = !disturbed.is_empty() || self.balls.len() > 0 && self.walls.have_changed();
        let are_walls_still = self.walls.are_still(&self.settings, &self.balls);
        all_still && !may_wake && are_walls_still && !self.sources.any_runs()
    }

    fn stands_still(&self, index: usize) -> bool {
        let Body { position, velocity, motion, .. } = self.balls.bodies[index];
        let Detail { spin, mass, .. } = self.balls.details[index];
        let is_pulled = || {
            let in_crease = self.zones.crease(&self.settings, &self.balls.get(index)).map(|(field, _)| field);
            let field =
                in_crease.unwrap_or_else(|| self.zones.field(&self.settings, self.balls.own(index), mass, position));
            field.moves_a_still_ball()
        };
        motion == Motion::Asleep
            || velocity == DVec2::ZERO && spin == 0.0 && !is_pulled() && !self.balls.bodies[index].is_linked()
    }

    /// Runs one frame, or the rest of a paused frame. Every hit is an ordinary bounce.
    pub fn step(&mut self) {
        self.step_with(|_| Ruling::default());
    }

    /// Runs one frame, and asks `referee` what to do at the instant of each hit on a refereed ball or wall.
    pub fn step_with(&mut self, referee: impl FnMut(&Hit) -> Ruling) {
        self.advance(&mut { Budget::UNLIMITED }, referee);
    }

    /// Runs one frame with a referee, but pauses if `budget` runs out. The next call carries on from there. Pausing
    /// changes no bit of the result.
    ///
    /// ```
    /// use carom::physics::{Budget, Progress, Ruling, World};
    ///
    /// let mut world = World::default();
    /// while world.advance(&mut Budget::new(10_000), |_| Ruling::default()) == Progress::Paused {
    ///     // Draw the last finished frame, and read the keyboard.
    /// }
    /// ```
    pub fn advance(&mut self, budget: &mut Budget, mut referee: impl FnMut(&Hit) -> Ruling) -> Progress {
        self.advance_with(budget, &mut referee)
    }

    /// Does what [`Self::advance`] does, for a [`Referee`] that must also hear of new balls as they are born.
    pub fn advance_with(&mut self, budget: &mut Budget, mut referee: &mut dyn Referee) -> Progress {
        self.begin_advance(*budget != Budget::UNLIMITED);
        self.run_frame(budget, &mut referee)
    }

    /// Keeps the start of a new frame. Unless the frame `may_be_read` before it ends, only its trace needs that.
    fn begin_advance(&mut self, may_be_read: bool) {
        self.lookup.clear();
        if self.is_mid_frame() {
            self.record.forget_early_hits();
        } else if may_be_read {
            self.walls.refresh();
            self.start.keep(&self.balls, &self.walls, &mut self.record.trace.starts);
        } else {
            self.record.trace.starts.clear();
            self.record.trace.starts.extend(self.balls.bodies.iter().map(|body| body.position));
        }
    }

    fn run_frame(&mut self, budget: &mut Budget, referee: &mut dyn RefereeLink) -> Progress {
        let Self { settings, balls, walls, zones, sources, warm_start, wall_changes, record, paused, scratch, .. } =
            self;
        let settings = *settings;
        let mut frame = Frame {
            settings,
            balls,
            walls,
            zones,
            sources,
            warm_start,
            wall_changes,
            record,
            scratch,
            budget,
            referee,
        };
        let mut cursor = paused.unwrap_or_else(|| frame.begin());
        let progress = frame.run(&mut cursor);
        *paused = (progress == Progress::Paused).then_some(cursor);
        if progress == Progress::Finished && !self.balls.drained.is_empty() {
            self.remove_drained();
        }
        progress
    }

    /// Whether a frame has paused, and is not yet finished.
    #[inline]
    pub fn is_mid_frame(&self) -> bool {
        self.paused.is_some() || self.is_view
    }

    /// How much of a paused frame's time has been swept, from 0 to 1.
    pub fn frame_share(&self) -> Option<f64> {
        self.paused.map(|cursor| cursor.share(&self.scratch))
    }

    #[inline]
    fn finish_frame(&mut self) {
        if self.paused.is_some() {
            self.step();
        }
    }

    #[inline]
    fn begin_edit(&mut self) {
        self.finish_frame();
        self.lookup.clear();
        self.edits += 1;
    }

    /// A number that changes whenever a ball or a wall is edited.
    pub(crate) fn edit_count(&self) -> u64 {
        self.edits
    }

    /// Becomes `other`, but keeps the memory that frames work in.
    pub(crate) fn replace_with(&mut self, mut other: Self) {
        if !self.is_mid_frame() && !other.is_mid_frame() {
            other.scratch = std::mem::take(&mut self.scratch);
        }
        *self = other;
    }

    /// Roughly the bytes that a clone takes.
    pub fn clone_size(&self) -> usize {
        self.balls.len() * (size_of::<Body>() + size_of::<Detail>() + size_of::<u64>())
            + size_of_val(&self.balls.own[..])
            + size_of_val(&self.balls.fields[..])
            + self.warm_start.size()
            + self.balls.links.size()
            + self.walls.colliders.len() * (size_of::<Collider>() + size_of::<Wall>())
    }
}
