//! The sliders that act on every ball at once. One that goes and returns restores what it found.

use super::room::{BallStats, Room};
use super::scatter::Floor;
use crate::physics::geometry::direction;
use crate::physics::{self, Ball, BallId, limits};
use crate::rules::bodies::{Bodies, within_limits};
use crate::scene::{BallTable, Scene};
use bevy::math::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::Arc;

/// Count brings back only this many, the earliest. Of a greater crowd they are a fair sample.
const MOST_BENCHED: usize = 2000;

/// A ball, and the id that it first had.
type Known = (BallId, Ball);

/// What the sliders remember.
#[derive(Clone, Default)]
pub struct Sliders {
    /// Each ball's radius and mass before Radius went to 0, and its velocity before Speed did, in order of first id.
    sizes: Arc<[(BallId, (f64, f64))]>,
    velocities: Arc<[(BallId, DVec2)]>,
    /// The balls that Count has removed, the last to come back first.
    benched: Arc<Vec<Known>>,
    /// The first id of each ball that has come back, by its new one.
    returned: Arc<BTreeMap<BallId, BallId>>,
    /// The factors by which Count has made the balls smaller and slower.
    shrunk: Option<f64>,
    slowed: Option<f64>,
    /// The most balls that there have been at their own size.
    roomy_count: usize,
    /// The first ids of the balls that were given a mass, which Radius leaves alone.
    given_masses: Arc<BTreeSet<BallId>>,
}

impl Sliders {
    pub fn new(scene: &Scene) -> Self {
        let mut sliders = Self::default();
        for (id, table) in (0..).map(BallId).zip(&scene.balls) {
            sliders.note_mass(id, table);
        }
        sliders
    }

    /// To be called for each ball that is made from a table.
    pub fn note_mass(&mut self, id: BallId, table: &BallTable) {
        if table.mass.is_some() {
            Arc::make_mut(&mut self.given_masses).insert(id);
        }
    }

    /// The id that a ball had before Count removed it and brought it back.
    #[inline]
    pub fn first_id(&self, id: BallId) -> BallId {
        self.returned.get(&id).copied().unwrap_or(id)
    }

    fn present(&self, state: &physics::World) -> impl Iterator<Item = Known> {
        state.ball_ids().iter().map(|&id| self.first_id(id)).zip(state.balls())
    }

    fn remember<T>(&self, state: &physics::World, part: fn(Ball) -> T) -> Arc<[(BallId, T)]> {
        let all = self.present(state).chain(self.benched.iter().copied());
        let mut parts: Vec<_> = all.map(|(id, ball)| (id, part(ball))).collect();
        parts.sort_by_key(|&(id, _)| id);
        parts.into()
    }

    /// The benched balls too. An edit that would take a ball out of its limits is not made.
    fn edit_all(&mut self, bodies: &mut impl Bodies, mut edit: impl FnMut(Known) -> Ball) {
        let mut checked = |known: Known| Some(edit(known)).filter(|ball| ball.check().is_ok()).unwrap_or(known.1);
        for id in bodies.state().ball_ids().to_vec() {
            let ball = checked((self.first_id(id), bodies.state().ball(id)));
            bodies.set_ball(id, ball);
        }
        for known in Arc::make_mut(&mut self.benched) {
            known.1 = checked(*known);
        }
    }

    /// Gives every ball the radius and mass that `resize` returns.
    fn resize_all(&mut self, bodies: &mut impl Bodies, resize: impl Fn(Known) -> Ball) {
        let given_masses = self.given_masses.clone();
        self.edit_all(bodies, |known @ (id, before)| {
            let after = resize(known);
            if given_masses.contains(&id) { Ball { mass: before.mass, ..after } } else { after }
        });
    }

    /// Balls that are all still go on as they were, or else are sent off in random directions.
    pub fn set_speed(&mut self, bodies: &mut impl Bodies, speed: f64) {
        let (state, frame_rate) = (bodies.state(), bodies.state().settings().frame_rate);
        let now = BallStats::of(state).speed;
        self.slowed = None;
        if (speed / now).is_finite() {
            if speed == 0.0 {
                self.velocities = self.remember(state, |ball| ball.velocity);
            }
            return self.edit_all(bodies, |(_, ball)| sped_up(ball, speed / now));
        }
        let velocities = self.velocities.clone();
        let as_it_was = |(id, ball): Known| Some(Ball { velocity: recall(&velocities, id)?, ..ball });
        let factor = speed / BallStats::of_balls(self.present(state).filter_map(as_it_was), frame_rate).speed;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        self.edit_all(bodies, |known| match as_it_was(known).filter(|_| factor.is_finite()) {
            Some(ball) => sped_up(ball, factor),
            None => Ball {
                velocity: within_limits(direction(TAU * random.random::<f64>()) * speed * frame_rate),
                ..known.1
            },
        });
    }

    /// The balls that sources have yet to add change alike.
    pub fn set_radius(&mut self, bodies: &mut impl Bodies, radius: f64) {
        let state = bodies.state();
        let now = BallStats::of(state).radius;
        self.shrunk = None;
        self.roomy_count = 0;
        if (radius / now).is_normal() {
            self.resize_all(bodies, |(_, ball)| resized(ball, radius / now));
            return edit_sources(bodies, |ball| resized(ball, radius / now));
        }
        if radius == 0.0 && now > 0.0 {
            self.sizes = self.remember(state, |ball| (ball.radius, ball.mass));
        }
        let sizes = self.sizes.clone();
        let as_it_was =
            |(id, ball): Known| recall(&sizes, id).map(|(radius, mass)| Ball { radius, mass, spin: 0.0, ..ball });
        let factor = radius / BallStats::of_balls(self.present(state).filter_map(as_it_was), 1.0).radius;
        let plain = |ball| Ball { radius, mass: Ball::default_mass(radius), spin: 0.0, ..ball };
        self.resize_all(bodies, |known| match as_it_was(known).filter(|_| factor.is_normal()) {
            Some(ball) => resized(ball, factor),
            None => plain(known.1),
        });
        edit_sources(bodies, plain);
    }

    /// Removes balls, and returns those that are to be added. It stops at a ball that has links, which would be lost.
    pub fn set_count(&mut self, bodies: &mut impl Bodies, count: usize, setting: Setting) -> Vec<Ball> {
        let state = bodies.state();
        let tied = state.links().flat_map(|(_, link)| link.balls()).filter_map(|ball| state.index_of(ball));
        let count = tied.map(|index| index + 1).fold(count, usize::max);
        if self.shrunk.is_none() {
            self.roomy_count = self.roomy_count.max(state.ball_count());
        }
        let mut crowd: Vec<Ball> = state.balls().take(count).collect();
        let kept = crowd.len();
        let leaving: Vec<Known> = self.present(state).take(MOST_BENCHED).skip(count).collect();
        Arc::make_mut(&mut self.benched).extend(leaving.into_iter().rev());
        self.bring_back(&mut crowd, count, state, setting.floor);
        crowd.extend(setting.floor.scatter(&crowd, setting.frame, count - crowd.len()));

        let stats = BallStats::of_balls(crowd.iter().copied(), state.settings().frame_rate);
        let (size, speed) = self.squeeze(stats, setting.room);
        if (size, speed) != (1.0, 1.0) {
            let squeezed = |ball| sped_up(resized(ball, size), speed);
            self.edit_all(bodies, |(_, ball)| squeezed(ball));
            edit_sources(bodies, |ball| resized(ball, size));
            crowd = crowd.into_iter().map(squeezed).collect();
        }
        bodies.keep_balls(kept);
        crowd.split_off(kept)
    }

    /// Each comes back where it left, if that place is still free.
    fn bring_back(&mut self, crowd: &mut Vec<Ball>, count: usize, state: &physics::World, floor: &Floor) {
        let returned = Arc::make_mut(&mut self.returned);
        returned.retain(|&id, _| state.index_of(id).is_some_and(|index| index < count));
        for id in (state.next_ball_id().0..).map(BallId).take(count - crowd.len()) {
            let Some((first, ball)) = Arc::make_mut(&mut self.benched).pop() else { return };
            let elsewhere = || floor.scatter(&[ball], id.0 as u64, 1).first().map_or(ball.position, |new| new.position);
            crowd.push(Ball {
                position: if floor.is_free(ball.position) { ball.position } else { elsewhere() },
                ..ball
            });
            returned.insert(id, first);
        }
    }

    /// The factors on size and speed that give this crowd room, or give it back its own. Shrunken balls
    /// move by at most their radius in a frame.
    fn squeeze(&mut self, crowd: BallStats, room: Room) -> (f64, f64) {
        let (shrunk, slowed) = (self.shrunk.unwrap_or(1.0), self.slowed.unwrap_or(1.0));
        let radius = room.roomy_radius(crowd);
        let share_of = |own: f64| Some(radius / own).filter(|share| share.is_normal() && *share < 1.0);
        self.shrunk = share_of(crowd.radius / shrunk).filter(|_| crowd.count > self.roomy_count);
        self.slowed = self.shrunk.and(share_of(crowd.speed / slowed));
        (self.shrunk.unwrap_or(1.0) / shrunk, self.slowed.unwrap_or(1.0) / slowed)
    }
}

/// Where and when the count changes.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub floor: &'a Floor,
    pub room: Room,
    pub frame: u64,
}

fn recall<T: Copy>(memory: &[(BallId, T)], id: BallId) -> Option<T> {
    memory.binary_search_by_key(&id, |&(id, _)| id).ok().map(|place| memory[place].1)
}

fn sped_up(ball: Ball, factor: f64) -> Ball {
    Ball { velocity: within_limits(ball.velocity * factor), ..ball }
}

/// Its density and the speed of its rim are kept.
fn resized(ball: Ball, factor: f64) -> Ball {
    let mass = (ball.mass * factor * factor).clamp(*limits::MASS.start(), *limits::MASS.end());
    if ball.radius > 0.0 { Ball { radius: ball.radius * factor, mass, spin: ball.spin / factor, ..ball } } else { ball }
}

fn edit_sources(bodies: &mut impl Bodies, edit: impl Fn(Ball) -> Ball) {
    for place in 0..bodies.state().sources().len() {
        let ball = edit(bodies.state().sources()[place].ball);
        if ball.check().is_ok() {
            bodies.resize_source(place, ball.radius, ball.mass);
        }
    }
}
