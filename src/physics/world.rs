//! The simulation's state, and the order of work in one frame.

use super::ball::{Ball, Balls, Body, Detail, Motion};
use super::broad::Grid;
use super::budget::{Budget, Overload};
use super::flight::{self, Explanation, Flight};
use super::hit::{Hit, Referee, Ruling};
use super::piece::Piece;
use super::settings::{Method, Settings};
use super::step::Step;
use super::tolerance::{FALL_PER_STEP, POINT_FALL_SIZE};
use super::trace::{Trace, Turn};
use super::wall::Wall;
use super::walls::Walls;
use super::{naive, rest};
use bevy::math::DVec2;

/// How the last frame went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// The steps that strong gravity or a fast drum split it into.
    pub steps: u32,
    /// Times that a ball was pinned between walls or balls, and kept only its motion along them.
    pub jams: u32,
    /// Whether it reached its work budget.
    pub overload: Overload,
}

/// What a frame leaves for the caller to read.
#[derive(Default)]
pub(super) struct Record {
    pub hits: Vec<Hit>,
    pub trace: Trace,
    pub report: Report,
    /// The number of the hit to explain.
    pub asked: Option<usize>,
    pub explanation: Option<Explanation>,
}

impl Record {
    fn clear(&mut self, balls: &Balls) {
        self.hits.clear();
        self.trace.turns.clear();
        self.trace.starts.clear();
        self.trace.starts.extend(balls.bodies.iter().map(|body| body.position));
        self.report = Report::default();
        self.explanation = None;
    }

    fn turn_all(&mut self, balls: &Balls, t: f64) {
        for (ball, body) in balls.bodies.iter().enumerate().filter(|(_, body)| body.motion != Motion::Asleep) {
            self.turn(ball, t, body.position);
        }
    }

    #[inline]
    pub fn turn(&mut self, ball: usize, t: f64, position: DVec2) {
        self.trace.turns.push(Turn { ball, t, position });
    }
}

/// A change of a wall's velocity within a frame.
#[derive(Clone, Copy, Debug)]
struct Reversal {
    /// How far through the frame, from 0 to 1.
    t: f64,
    wall: usize,
    velocity: DVec2,
}

/// Buffers kept only so that a frame allocates nothing.
#[derive(Default)]
struct Scratch {
    grid: Grid,
    flight: flight::Scratch,
    rest: rest::Scratch,
}

/// Balls and walls. Each is known by its number, counted from 0 in the order they were added.
///
/// A clone goes on to the same bits as the original. It starts without the last frame's hits and
/// trace. Values outside their [`limits`](super::limits) are the caller's to refuse, with
/// [`Ball::check`], [`Wall::check`] and [`Settings::check`].
#[derive(Default)]
pub struct World {
    settings: Settings,
    pub(super) balls: Balls,
    walls: Walls,
    grips: rest::Grips,
    /// Those of the next frame.
    reversals: Vec<Reversal>,
    record: Record,
    scratch: Scratch,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let (balls, walls, grips) = (self.balls.clone(), self.walls.clone(), self.grips.clone());
        Self { settings: self.settings, balls, walls, grips, reversals: self.reversals.clone(), ..Self::default() }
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
    pub fn ball(&self, index: usize) -> Ball {
        self.balls.get(index)
    }

    /// Every ball, in order.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> {
        (0..self.balls.len()).map(|index| self.balls.get(index))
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
        (*asleep == bodies.len() || all_float()) && disturbed.is_empty() && !self.walls.any_moves()
    }

    /// Returns its number.
    pub fn add_ball(&mut self, ball: Ball) -> usize {
        self.balls.bodies.push(Body::default());
        self.balls.details.push(Detail::default());
        self.balls.set(self.balls.len() - 1, ball);
        self.balls.len() - 1
    }

    /// Replaces a ball. A change of position is a jump, not a swept move.
    pub fn set_ball(&mut self, index: usize, ball: Ball) {
        if ball != self.balls.get(index) {
            self.balls.set(index, ball);
        }
    }

    /// Removes the balls whose numbers `keep` refuses. The rest keep their order and close up.
    pub fn retain_balls(&mut self, keep: impl FnMut(usize) -> bool) {
        let kept: Vec<bool> = (0..self.balls.len()).map(keep).collect();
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
        let Trace { starts, turns } = &mut self.record.trace;
        let mut kept = kept.into_iter();
        starts.retain(|_| kept.next() == Some(true));
        turns.retain_mut(|turn| numbers[turn.ball].map(|number| turn.ball = number).is_some());
    }

    /// The wall with this number, unless it has been removed.
    pub fn wall(&self, index: usize) -> Option<&Wall> {
        self.walls.get(index)
    }

    /// Every wall, with its number.
    pub fn walls(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.walls.iter()
    }

    /// The walls that move or have moved, as of the last frame.
    pub fn mobile_walls(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.walls.mobile()
    }

    /// Returns its number, which may be that of a removed wall.
    pub fn add_wall(&mut self, wall: Wall) -> usize {
        self.balls.wake_all();
        self.walls.add(wall)
    }

    /// Replaces a wall. To move one with a sweep, change its velocity and not its position.
    pub fn set_wall(&mut self, index: usize, wall: Wall) {
        if self.walls.set(index, wall) {
            self.balls.wake_all();
        }
    }

    /// Gives a moving wall a new velocity at share `t` of the next frame.
    pub(crate) fn reverse_wall(&mut self, wall: usize, t: f64, velocity: DVec2) {
        self.reversals.push(Reversal { t, wall, velocity });
    }

    /// Removes a wall. The others keep their numbers.
    pub fn remove_wall(&mut self, index: usize) {
        self.walls.remove(index);
        self.balls.wake_all();
    }

    /// Runs one frame in which every hit is a bounce.
    pub fn step(&mut self) {
        self.step_with(|_| Ruling::default());
    }

    /// Runs one frame, asking `referee` at the instant of each hit on a refereed ball or wall.
    pub fn step_with(&mut self, mut referee: impl FnMut(&Hit) -> Ruling) {
        self.record.clear(&self.balls);
        self.reversals.sort_unstable_by(|a, b| b.t.total_cmp(&a.t).then(b.wall.cmp(&a.wall)));
        self.walls.refresh();
        let mut budget = Budget::new(self.balls.len());
        let steps = step_count(&self.settings, &self.balls, &self.walls, &budget);
        let mut done = 0.0;
        while done < steps {
            // Past the budget heaps are beyond help, so the rest of the frame is one step.
            let taken = if budget.overload() == Overload::None { 1.0 } else { steps - done };
            let seconds = taken / steps / self.settings.frame_rate;
            self.walls.refresh();
            let step = Step::new(self.settings, self.walls.lossy, self.balls.wall_pull, done / steps, seconds);
            self.run_step(&step, &mut budget, &mut referee);
            done += taken;
            self.record.report.steps += 1;
            if done < steps {
                self.record.turn_all(&self.balls, done / steps);
            }
        }
        while let Some(Reversal { wall, velocity, .. }) = self.reversals.pop() {
            self.walls.steer(wall, velocity);
        }
        self.record.report.overload = budget.overload();
        self.record.asked = None;
    }

    /// Solves the resting contacts, and then sweeps up to each reversal of a wall in turn.
    fn run_step(&mut self, whole: &Step, budget: &mut Budget, referee: Referee) {
        let Self { settings, balls, walls, grips, reversals, record, scratch } = self;
        balls.steps = balls.steps.wrapping_add(1);
        balls.wake_disturbed();
        // A heap that kept its old loads would spring apart when its floor was taken away.
        if std::mem::take(&mut walls.renumbered) {
            *grips = rest::Grips::default();
        }
        let time_of = |reversal: &Reversal| (reversal.t - whole.frame_start) / settings.frame_rate;
        let mut from = 0.0;
        while from < whole.period {
            while let Some(Reversal { wall, velocity, .. }) = reversals.pop_if(|next| time_of(next) <= from) {
                walls.steer(wall, velocity);
            }
            let to = reversals.last().map_or(whole.period, time_of).min(whole.period);
            let step = whole.part(from, to);
            walls.prepare(step.seconds, settings.method == Method::BruteForce);
            if settings.method == Method::Naive {
                naive::step(balls, walls, &mut scratch.grid, &step, record, referee);
            } else if balls.asleep < balls.len() || walls.any_moves() {
                if from == 0.0 {
                    rest::Stage { balls, walls, grips, step: whole, budget }.run(&mut scratch.grid, &mut scratch.rest);
                }
                let (grid, scratch) = (&mut scratch.grid, &mut scratch.flight);
                Flight { balls, walls, grid, scratch, step, budget, record, referee }.run();
            }
            walls.advance(step.seconds);
            from = to;
        }
    }

    /// The last frame's hits and sensor crossings, in time order.
    pub fn hits(&self) -> &[Hit] {
        &self.record.hits
    }

    /// The last frame's paths.
    pub fn trace(&self) -> &Trace {
        &self.record.trace
    }

    /// How the last frame went.
    pub fn report(&self) -> Report {
        self.record.report
    }

    /// Asks the next frame to explain its hit with this number. It changes no result.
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

/// Strong gravity, a fast drum or a long frame would let heaps sink, so such a frame is split.
fn step_count(settings: &Settings, balls: &Balls, walls: &Walls, budget: &Budget) -> f64 {
    let pull = settings.gravity.length() + balls.wall_pull;
    if pull == 0.0 || settings.method == Method::Naive || balls.asleep == balls.len() {
        return 1.0;
    }
    let point = POINT_FALL_SIZE * walls.span;
    let sizes = balls.bodies.iter().map(|body| if body.radius > 0.0 { body.radius } else { point });
    let smallest = sizes.fold(f64::INFINITY, |least, size| if size > 0.0 && size < least { size } else { least });
    let wanted = (pull / (FALL_PER_STEP * smallest)).sqrt() / settings.frame_rate;
    wanted.ceil().clamp(1.0, budget.most_steps(balls.len(), walls.mobile_pieces()))
}
