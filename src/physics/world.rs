//! The simulation's state, and the ways to read, edit and step it.

use super::ball::Ball;
use super::balls::{Balls, Body, Detail, Motion};
use super::budget::{Budget, Progress};
use super::explanation::Explanation;
use super::frame::{Frame, Place, Scratch};
use super::hit::{Hit, Referee, Ruling};
use super::ids::{BallId, WallId};
use super::lookup::Lookup;
use super::piece::Piece;
use super::record::{Drained, Record, Report};
use super::rest::Grips;
use super::settings::Settings;
use super::source::{Birth, Source, Sources};
use super::trace::Trace;
use super::wall::Wall;
use super::walls::{Change, Reversal, Walls};
use super::zone::{Zone, Zones};
use bevy::math::DVec2;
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
    fn keep(&mut self, balls: &Balls, walls: &Walls) {
        self.velocities.clear();
        self.velocities.extend(balls.bodies.iter().map(|body| body.velocity));
        self.spins.clear();
        if balls.may_spin {
            self.spins.extend(balls.details.iter().map(|detail| detail.spin));
        }
        self.walls.clear();
        self.walls.extend(walls.mobile().map(|(number, wall)| (number, wall.clone())));
    }
}

/// Balls and walls. Each is known by a [`BallId`] or a [`WallId`], or by the bare number in that.
///
/// A clone goes on to the same bits as the original. It starts without the last frame's hits and
/// trace. Values outside their [`limits`](super::limits) are the caller's to refuse, with
/// [`Ball::check`], [`Wall::check`] and [`Settings::check`].
///
/// While a frame is [paused](Self::advance), balls and walls read as they were at its start, though
/// a wall that it has broken is gone. An edit first runs the rest of that frame, as [`Self::step`] does.
#[derive(Default)]
pub struct World {
    settings: Settings,
    pub(super) balls: Balls,
    pub(super) walls: Walls,
    zones: Arc<Zones>,
    sources: Sources,
    grips: Grips,
    /// Those of the next frame.
    reversals: Vec<Reversal>,
    record: Record,
    /// Where the frame that is under way has paused.
    paused: Option<Place>,
    start: Start,
    scratch: Scratch,
    pub(super) lookup: Lookup,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut clone = Self {
            settings: self.settings,
            balls: self.balls.clone(),
            walls: self.walls.clone(),
            zones: self.zones.clone(),
            sources: self.sources.clone(),
            grips: self.grips.clone(),
            reversals: self.reversals.clone(),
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
    /// Gravity, restitution and the rest.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes them from the next frame on.
    pub fn set_settings(&mut self, settings: Settings) {
        if settings != self.settings {
            self.finish_frame();
            self.settings = settings;
            self.balls.may_spin |= settings.friction > 0.0;
            self.balls.wake_all();
        }
    }

    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        if self.is_mid_frame() { self.start.velocities.len() } else { self.balls.len() }
    }

    /// How many balls were added before this one. Unlike its number, that never changes.
    pub fn serial(&self, id: impl Into<BallId>) -> u64 {
        self.balls.serials[id.into().0]
    }

    /// The serial of the next ball to be added.
    pub fn next_serial(&self) -> u64 {
        self.balls.next_serial
    }

    /// The number of the ball with this serial, unless it has been removed.
    pub fn ball_with_serial(&self, serial: u64) -> Option<BallId> {
        self.balls.serials[..self.ball_count()].binary_search(&serial).ok().map(BallId)
    }

    /// The ball with this number, which must be below [`Self::ball_count`] or be from the last frame's hits.
    #[inline(always)]
    pub fn ball(&self, id: impl Into<BallId>) -> Ball {
        let BallId(index) = id.into();
        if index < self.balls.len() && !self.is_mid_frame() { self.balls.get(index) } else { self.earlier_ball(index) }
    }

    /// The position and velocity of a ball between frames, as quickly as they can be had.
    #[inline(always)]
    pub(crate) fn motion(&self, BallId(index): BallId) -> (DVec2, DVec2) {
        let body = &self.balls.bodies[index];
        (body.position, body.velocity)
    }

    /// A drained ball, or one as it was at the start of a paused frame.
    #[inline(never)]
    fn earlier_ball(&self, index: usize) -> Ball {
        if index >= self.balls.len() {
            return self.record.drained[index - self.balls.len()].ball;
        }
        let ball = self.balls.get(index);
        let layers = self.balls.drained.get(&index).map_or(ball.layers, |drained| drained.layers);
        let spin = self.start.spins.get(index).copied().unwrap_or(0.0);
        let velocity = self.start.velocities.get(index).copied().unwrap_or(ball.velocity);
        Ball { position: self.record.trace.starts[index], velocity, spin, layers, ..ball }
    }

    /// Every ball, in order.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> {
        (0..self.ball_count()).map(|index| self.ball(index))
    }

    /// If not, no ball has ever had a spin.
    pub(crate) fn may_spin(&self) -> bool {
        self.balls.may_spin
    }

    /// Whether every ball is asleep or stands still, no wall moves and no source runs, so that a frame
    /// changes nothing.
    pub fn is_at_rest(&self) -> bool {
        let Balls { asleep, disturbed, unsettled, .. } = &self.balls;
        let all_stand = || !unsettled && (0..self.balls.len()).all(|index| self.stands_still(index));
        let all_still = !self.is_mid_frame() && (*asleep == self.balls.len() || all_stand());
        let may_wake = !disturbed.is_empty() || self.balls.len() > 0 && self.walls.have_changed();
        all_still && !may_wake && !self.walls.any_moves() && !self.sources.any_runs()
    }

    fn stands_still(&self, index: usize) -> bool {
        let Body { position, velocity, motion, .. } = self.balls.bodies[index];
        let Detail { spin, mass, .. } = self.balls.details[index];
        let is_pulled = || self.zones.field(&self.settings, self.balls.own(index), mass, position).moves_a_still_ball();
        motion == Motion::Asleep || velocity == DVec2::ZERO && spin == 0.0 && !is_pulled()
    }

    /// Returns its number.
    pub fn add_ball(&mut self, ball: Ball) -> BallId {
        self.begin_edit();
        BallId(self.balls.add(ball))
    }

    /// Makes room for just this many more balls.
    pub(crate) fn reserve_balls(&mut self, more: usize) {
        self.balls.bodies.reserve_exact(more);
        self.balls.details.reserve_exact(more);
        self.balls.serials.reserve_exact(more);
    }

    /// Replaces a ball. A change of position is a jump, not a swept move.
    pub fn set_ball(&mut self, id: impl Into<BallId>, ball: Ball) {
        let BallId(index) = id.into();
        self.begin_edit();
        if index < self.balls.len() && ball != self.balls.get(index) {
            self.balls.set(index, ball);
        }
    }

    /// Removes the balls whose numbers `keep` refuses. The rest keep their order and close up.
    pub fn retain_balls(&mut self, keep: impl FnMut(BallId) -> bool) {
        self.begin_edit();
        self.remove_balls(keep);
    }

    fn remove_balls(&mut self, mut keep: impl FnMut(BallId) -> bool) {
        let mut new_numbers = 0..;
        let numbers: Vec<Option<usize>> =
            (0..self.balls.len()).map(|index| if keep(BallId(index)) { new_numbers.next() } else { None }).collect();
        self.balls.renumber(&numbers);
        self.grips.renumber(&numbers);
        self.record.renumber(&numbers);
    }

    fn remove_drained(&mut self) {
        let drained = std::mem::take(&mut self.balls.drained);
        self.remove_balls(|id| !drained.contains_key(&id.0));
        self.record.drained.extend(drained.into_iter().map(|(index, ball)| Drained { was: BallId(index), ball }));
        self.record.renumber_hits(self.balls.len());
    }

    /// The zones, in order.
    pub fn zones(&self) -> &[Zone] {
        &self.zones.all
    }

    /// Replaces them all.
    pub fn set_zones(&mut self, zones: Vec<Zone>) {
        if zones != self.zones.all {
            self.finish_frame();
            self.zones = Arc::new(Zones::new(zones));
            self.balls.wake_all();
        }
    }

    /// The sources, in order.
    pub fn sources(&self) -> &[Source] {
        &self.sources.all
    }

    /// Replaces them all.
    pub fn set_sources(&mut self, sources: Vec<Source>) {
        self.finish_frame();
        self.sources.all = sources;
    }

    /// The wall with this number, unless it has been removed.
    pub fn wall(&self, id: impl Into<WallId>) -> Option<&Wall> {
        let WallId(index) = id.into();
        self.walls.get(index).map(|wall| self.as_shown(index, wall))
    }

    /// A wall as it stood at the start of a paused frame.
    fn as_shown<'a>(&'a self, number: usize, wall: &'a Wall) -> &'a Wall {
        let moved = if self.is_mid_frame() { &self.start.walls[..] } else { &[] };
        moved.binary_search_by_key(&number, |&(number, _)| number).map_or(wall, |at| &moved[at].1)
    }

    /// Every wall, with its number.
    pub fn walls(&self) -> impl Iterator<Item = (WallId, &Wall)> {
        self.walls.iter().map(|(number, wall)| (WallId(number), self.as_shown(number, wall)))
    }

    /// The walls that move or have moved, as of the last frame.
    pub fn mobile_walls(&self) -> impl Iterator<Item = (WallId, &Wall)> {
        self.walls.mobile().map(|(number, wall)| (WallId(number), self.as_shown(number, wall)))
    }

    /// Returns its number, which may be that of a removed wall.
    pub fn add_wall(&mut self, wall: Wall) -> WallId {
        self.begin_edit();
        WallId(self.walls.add(wall))
    }

    /// Replaces a wall. To move one with a sweep, change its velocity and not its position.
    pub fn set_wall(&mut self, id: impl Into<WallId>, wall: Wall) {
        self.begin_edit();
        self.walls.set(id.into().0, wall);
    }

    /// Gives a moving wall a new velocity at share `t` of the next frame.
    pub(crate) fn reverse_wall(&mut self, WallId(wall): WallId, t: f64, velocity: DVec2) {
        self.finish_frame();
        self.reversals.push(Reversal { t, wall, change: Change::Velocity(velocity) });
    }

    /// Removes a wall. The others keep their numbers.
    pub fn remove_wall(&mut self, id: impl Into<WallId>) {
        self.begin_edit();
        self.walls.remove(id.into().0);
    }

    /// Runs one frame, or the rest of a paused one, in which every hit is a bounce.
    pub fn step(&mut self) {
        self.step_with(|_| Ruling::default());
    }

    /// The same, asking `referee` at the instant of each hit on a refereed ball or wall.
    pub fn step_with(&mut self, referee: impl FnMut(&Hit) -> Ruling) {
        self.advance(&mut { Budget::UNLIMITED }, referee);
    }

    /// The same, but pausing if `budget` runs out. The next call carries on, to the same bits.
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
        self.advance_before(budget, &mut referee)
    }

    pub(crate) fn advance_before(&mut self, budget: &mut Budget, referee: &mut dyn Referee) -> Progress {
        self.lookup = Lookup::default();
        if self.is_mid_frame() {
            self.record.forget_early_hits();
        } else if *budget != Budget::UNLIMITED {
            self.walls.refresh();
            self.start.keep(&self.balls, &self.walls);
        }
        let Self { settings, balls, walls, zones, sources, grips, reversals, record, paused, scratch, .. } = self;
        let settings = *settings;
        let mut frame =
            Frame { settings, balls, walls, zones, sources, grips, reversals, record, scratch, budget, referee };
        let mut place = paused.unwrap_or_else(|| frame.begin());
        let progress = frame.run(&mut place);
        *paused = (progress == Progress::Paused).then_some(place);
        if progress == Progress::Finished && !self.balls.drained.is_empty() {
            self.remove_drained();
        }
        progress
    }

    /// Whether a frame has paused, and is not yet finished.
    #[inline]
    pub fn is_mid_frame(&self) -> bool {
        self.paused.is_some()
    }

    /// How much of a paused frame's time has been swept, from 0 to 1.
    pub fn frame_share(&self) -> Option<f64> {
        self.paused.map(|place| place.share(&self.scratch))
    }

    fn finish_frame(&mut self) {
        if self.is_mid_frame() {
            self.step();
        }
    }

    fn begin_edit(&mut self) {
        self.finish_frame();
        self.lookup = Lookup::default();
    }

    /// The balls that sources and splits added in the last frame, or so far in a paused one, in order.
    pub fn births(&self) -> &[Birth] {
        &self.record.births
    }

    /// The balls that the last frame removed. In its hits they have the numbers from [`Self::ball_count`]
    /// on, in this order.
    pub fn drained(&self) -> &[Drained] {
        &self.record.drained
    }

    /// The number that a ball of the last frame's hits had before that frame's drained ones were removed.
    pub fn number_in_frame(&self, BallId(number): BallId) -> BallId {
        match number.checked_sub(self.balls.len()).and_then(|place| self.drained().get(place)) {
            Some(drained) => drained.was,
            None => BallId(self.drained().iter().fold(number, |was, drained| was + usize::from(drained.was.0 <= was))),
        }
    }

    /// The last frame's hits and sensor crossings, in time order.
    ///
    /// A paused frame gives none until half a million have built up. It then gives those at its next
    /// pause, and forgets them. So to see every hit, read these after each call of [`Self::advance`].
    pub fn hits(&self) -> &[Hit] {
        if self.is_mid_frame() { self.record.early_hits() } else { &self.record.hits }
    }

    /// The last frame's paths. A frame that is paused has none, nor has one with over a million corners.
    pub fn trace(&self) -> &Trace {
        self.record.paths(!self.is_mid_frame())
    }

    /// How the last frame went.
    pub fn report(&self) -> Report {
        self.record.report
    }

    /// Asks the next frame that ends to explain its hit with this number. It changes no result.
    pub fn ask_about(&mut self, hit: usize) {
        self.record.asked = Some(hit);
    }

    /// The answer to [`Self::ask_about`], if the last frame had such a hit.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.record.explanation.as_ref()
    }

    /// Roughly the bytes that a clone takes.
    pub fn clone_size(&self) -> usize {
        self.balls.len() * (size_of::<Body>() + size_of::<Detail>() + size_of::<u64>())
            + size_of_val(&self.balls.own[..])
            + size_of_val(&self.balls.fields[..])
            + self.grips.size()
            + self.walls.pieces.len() * (size_of::<Piece>() + size_of::<Wall>())
    }
}
