//! The simulation's state, and the ways to read, edit and step it.

use super::ball::{Ball, Balls, Body, Detail};
use super::budget::{Budget, Progress};
use super::explanation::Explanation;
use super::frame::{Frame, Place, Reversal, Scratch};
use super::hit::{Hit, Ruling};
use super::ids::{BallId, WallId};
use super::piece::Piece;
use super::record::{Record, Report};
use super::rest::Grips;
use super::settings::Settings;
use super::trace::Trace;
use super::wall::Wall;
use super::walls::Walls;
use bevy::math::DVec2;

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
    balls: Balls,
    walls: Walls,
    grips: Grips,
    /// Those of the next frame.
    reversals: Vec<Reversal>,
    record: Record,
    /// Where the frame that is under way has paused.
    paused: Option<Place>,
    start: Start,
    scratch: Scratch,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut clone = Self {
            settings: self.settings,
            balls: self.balls.clone(),
            walls: self.walls.clone(),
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
        self.balls.len()
    }

    /// The ball with this number, which must be below [`Self::ball_count`].
    #[inline]
    pub fn ball(&self, id: impl Into<BallId>) -> Ball {
        let BallId(index) = id.into();
        let ball = self.balls.get(index);
        if !self.is_mid_frame() {
            return ball;
        }
        let spin = self.start.spins.get(index).copied().unwrap_or(0.0);
        Ball { position: self.record.trace.starts[index], velocity: self.start.velocities[index], spin, ..ball }
    }

    /// Every ball, in order.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> {
        (0..self.balls.len()).map(|index| self.ball(index))
    }

    /// If not, no ball has ever had a spin.
    pub(crate) fn may_spin(&self) -> bool {
        self.balls.may_spin
    }

    /// Whether every ball is asleep, or floats still, and no wall moves, so that a frame changes nothing.
    pub fn is_at_rest(&self) -> bool {
        let Balls { bodies, details, asleep, disturbed, unsettled, .. } = &self.balls;
        let is_still = |(body, detail): (&Body, &Detail)| body.velocity == DVec2::ZERO && detail.spin == 0.0;
        let all_float =
            || self.settings.gravity == DVec2::ZERO && !unsettled && bodies.iter().zip(details).all(is_still);
        let all_still = !self.is_mid_frame() && (*asleep == bodies.len() || all_float());
        all_still && disturbed.is_empty() && !self.walls.any_moves()
    }

    /// Returns its number.
    pub fn add_ball(&mut self, ball: Ball) -> BallId {
        self.finish_frame();
        self.balls.bodies.push(Body::default());
        self.balls.details.push(Detail::default());
        self.balls.set(self.balls.len() - 1, ball);
        BallId(self.balls.len() - 1)
    }

    /// Replaces a ball. A change of position is a jump, not a swept move.
    pub fn set_ball(&mut self, id: impl Into<BallId>, ball: Ball) {
        let BallId(index) = id.into();
        self.finish_frame();
        if ball != self.balls.get(index) {
            self.balls.set(index, ball);
        }
    }

    /// Removes the balls whose numbers `keep` refuses. The rest keep their order and close up.
    pub fn retain_balls(&mut self, keep: impl FnMut(BallId) -> bool) {
        self.finish_frame();
        let kept: Vec<bool> = (0..self.balls.len()).map(BallId).map(keep).collect();
        let mut count = 0;
        let mut numbers = Vec::with_capacity(kept.len());
        for (index, &kept) in kept.iter().enumerate() {
            numbers.push(kept.then_some(count));
            if kept {
                self.balls.bodies.swap(count, index);
                self.balls.details.swap(count, index);
                count += 1;
            } else {
                self.balls.disturb(index);
            }
        }
        self.balls.bodies.truncate(count);
        self.balls.details.truncate(count);
        let passing = std::mem::take(&mut self.balls.passing).into_iter();
        self.balls.passing = passing.filter_map(|(index, walls)| Some((numbers[index]?, walls))).collect();
        self.grips.renumber(&numbers);
        self.record.renumber(&numbers);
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
        self.finish_frame();
        self.balls.wake_all();
        WallId(self.walls.add(wall))
    }

    /// Replaces a wall. To move one with a sweep, change its velocity and not its position.
    pub fn set_wall(&mut self, id: impl Into<WallId>, wall: Wall) {
        self.finish_frame();
        if self.walls.set(id.into().0, wall) {
            self.balls.wake_all();
        }
    }

    /// Gives a moving wall a new velocity at share `t` of the next frame.
    pub(crate) fn reverse_wall(&mut self, WallId(wall): WallId, t: f64, velocity: DVec2) {
        self.finish_frame();
        self.reversals.push(Reversal { t, wall, velocity });
    }

    /// Removes a wall. The others keep their numbers.
    pub fn remove_wall(&mut self, id: impl Into<WallId>) {
        self.finish_frame();
        self.walls.remove(id.into().0);
        self.balls.wake_all();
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
        if self.is_mid_frame() {
            self.record.forget_early_hits();
        } else if *budget != Budget::UNLIMITED {
            self.walls.refresh();
            self.start.keep(&self.balls, &self.walls);
        }
        let Self { settings, balls, walls, grips, reversals, record, paused, scratch, .. } = self;
        let referee = &mut referee;
        let mut frame = Frame { settings: *settings, balls, walls, grips, reversals, record, scratch, budget, referee };
        let mut place = paused.unwrap_or_else(|| frame.begin());
        let progress = frame.run(&mut place);
        *paused = (progress == Progress::Paused).then_some(place);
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
        self.balls.len() * (size_of::<Body>() + size_of::<Detail>())
            + self.grips.size()
            + self.walls.pieces.len() * (size_of::<Piece>() + size_of::<Wall>())
    }
}
