//! Balls: what a caller sees of one, and how they are stored.

use super::settings::limits::{self, OutOfRange};
use bevy::math::DVec2;
use std::collections::BTreeMap;

/// Who collides with whom. Two things meet when each is in a layer that the other meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    /// A bit for each layer this is in.
    pub member: u32,
    /// A bit for each layer this collides with.
    pub meets: u32,
}

impl Default for Layers {
    /// In the first layer, and meeting all.
    fn default() -> Self {
        Self { member: 1, meets: u32::MAX }
    }
}

impl Layers {
    /// Whether the two collide.
    #[inline]
    pub fn meet(self, other: Self) -> bool {
        self.member & other.meets != 0 && other.member & self.meets != 0
    }
}

/// A solid disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    /// Its centre.
    pub position: DVec2,
    /// In units a second.
    pub velocity: DVec2,
    /// In radians a second, counter-clockwise.
    pub spin: f64,
    /// With 0 it is a point, which meets walls only.
    pub radius: f64,
    /// Only ratios of masses matter.
    pub mass: f64,
    /// What it collides with.
    pub layers: Layers,
    /// Whether its hits go to the referee of [`World::step_with`](super::World::step_with).
    pub refereed: bool,
}

impl Ball {
    /// A ball without spin, of the default mass.
    pub fn new(position: DVec2, velocity: DVec2, radius: f64) -> Self {
        let mass = Self::default_mass(radius);
        Self { position, velocity, spin: 0.0, radius, mass, layers: Layers::default(), refereed: false }
    }

    /// Proportional to area and 1 at radius 10; 1 for a point.
    pub fn default_mass(radius: f64) -> f64 {
        if radius == 0.0 { 1.0 } else { ((radius / 10.0) * (radius / 10.0)).max(*limits::MASS.start()) }
    }

    /// Motion, spin, and height from the origin.
    pub fn energy(&self, gravity: DVec2) -> f64 {
        let rim = self.spin * self.radius;
        self.mass * (self.velocity.length_squared() / 2.0 + rim * rim / 4.0 - gravity.dot(self.position))
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        limits::require("position", limits::COORDINATE, &self.position.to_array())?;
        limits::require("velocity", limits::VELOCITY, &self.velocity.to_array())?;
        limits::require("spin", limits::BALL_SPIN, &[self.spin.to_degrees()])?;
        limits::require("radius", limits::SIZE, &[self.radius])?;
        limits::require("mass", limits::MASS, &[self.mass])
    }
}

/// What moves a ball in the current step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Motion {
    /// Gravity and drag.
    #[default]
    Free,
    /// It rolls or slides on one piece of wall, its [`Detail::support`].
    Riding,
    /// It leans on other balls or on several walls, and goes straight at the velocity that they allow.
    Held,
    /// It waits out the step, and then takes up its velocity again.
    Parked,
    /// Nothing: it lies in a still heap.
    Asleep,
}

/// What every step reads of every ball, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Body {
    /// Its position and velocity at `clock`.
    pub position: DVec2,
    pub velocity: DVec2,
    /// Seconds into the step of its last change of course.
    pub clock: f64,
    pub radius: f64,
    /// Counts its changes of course, so that older predictions are void.
    pub stamp: u32,
    /// Closing speed that it leaves to the resting solver.
    pub slack: f32,
    /// Hits in a row without progress.
    pub stalls: u16,
    /// Jams, and lossy hits on other balls, in this step.
    pub losses: u8,
    /// Legs flown since its last change of course.
    pub legs: u8,
    /// Walls it was jammed against since it last made progress.
    pub jams: u8,
    pub motion: Motion,
    /// Whether it starts the step inside another ball, and so meets only walls.
    pub buried: bool,
    /// Whether it has an entry in [`Balls::passing`].
    pub passing: bool,
}

impl Body {
    /// Where its velocity alone takes it by `time`.
    #[inline]
    pub fn coasted(&self, time: f64) -> DVec2 {
        self.position + self.velocity * (time - self.clock)
    }

    /// Whether it is swept against other balls.
    #[inline]
    pub fn meets_balls(&self) -> bool {
        self.radius > 0.0 && !self.buried
    }

    /// Notes a change of course at `time`, which voids what was predicted for it.
    #[inline]
    pub fn restart(&mut self, time: f64) {
        self.clock = time;
        self.stamp = self.stamp.wrapping_add(1);
        self.legs = 0;
    }
}

/// The piece of wall that a ball lies on, or last lay on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub piece: u32,
    /// The one before that, in the same step.
    pub previous: u32,
    /// The last step in which it touched, by [`Balls::steps`].
    pub step: u32,
    /// Landings in a row in that step, without progress.
    pub landings: u8,
}

impl Support {
    pub const NO_PIECE: u32 = u32::MAX;
}

impl Default for Support {
    fn default() -> Self {
        Self { piece: Self::NO_PIECE, previous: Self::NO_PIECE, step: 0, landings: 0 }
    }
}

/// What only hits and contacts read, also in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Detail {
    pub spin: f64,
    pub mass: f64,
    pub layers: Layers,
    /// The heap it sleeps in.
    pub heap: u32,
    pub support: Support,
    /// The numbers of its ride and of its planned wall hit in this step, if it has them.
    pub ride: u32,
    pub touch: u32,
    /// Whether other balls lean on it.
    pub pressed: bool,
    /// Whether contacts held it in the last step, with no hit since.
    pub held: bool,
    /// Whether it is held among still walls, and has had gravity's work for the whole step in advance.
    pub prepaid: bool,
    /// Whether it has been in a heap, and so may keep a tremor of the solver's making.
    pub was_heaped: bool,
    /// Steps for which it has been nearly still.
    pub calm: u8,
    /// Hits that have added energy to it, or to a ball that then hit it.
    pub boosts: u8,
    pub refereed: bool,
}

/// A wall that a ball ignores until it is clear of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passing {
    pub wall: usize,
    /// A wall that passes over in a crush must not trap the ball inside itself.
    pub crushed: bool,
}

const EVERY_HEAP: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Balls {
    pub bodies: Vec<Body>,
    pub details: Vec<Detail>,
    pub passing: BTreeMap<usize, Vec<Passing>>,
    /// Whether the next step must look for overlap and resting contacts.
    pub unsettled: bool,
    /// Heaps that must wake before the next step.
    pub disturbed: Vec<u32>,
    pub asleep: usize,
    /// Two balls with slack that are both slower than this cannot hit in the current step.
    pub quiet_speed: f64,
    /// The greatest acceleration that a wall gave a heap in the last step.
    pub wall_pull: f64,
    /// Counts the steps, and wraps.
    pub steps: u32,
    /// Whether any ball was ever given a spin, or friction to give it one.
    pub may_spin: bool,
}

impl Balls {
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Ball {
        let Body { position, velocity, radius, .. } = self.bodies[index];
        let Detail { spin, mass, layers, refereed, .. } = self.details[index];
        Ball { position, velocity, spin, radius, mass, layers, refereed }
    }

    pub fn set(&mut self, index: usize, ball: Ball) {
        self.disturb(index);
        self.may_spin |= ball.spin != 0.0;
        let Ball { position, velocity, spin, radius, mass, layers, refereed } = ball;
        self.bodies[index] = Body { position, velocity, radius, ..self.bodies[index] };
        self.details[index] =
            Detail { spin, mass, layers, refereed, held: false, was_heaped: false, ..self.details[index] };
        self.unsettled = true;
    }

    /// Wakes a ball at once, and the rest of its heap before the next step.
    #[inline(always)]
    pub fn disturb(&mut self, index: usize) {
        if self.bodies[index].motion == Motion::Asleep {
            self.disturbed.push(self.details[index].heap);
            self.wake(index);
        }
    }

    pub fn wake_disturbed(&mut self) {
        let mut heaps = std::mem::take(&mut self.disturbed);
        if !heaps.is_empty() {
            heaps.sort_unstable();
            self.wake_where(|heap| heaps.last() == Some(&EVERY_HEAP) || heaps.binary_search(&heap).is_ok());
            heaps.clear();
        }
        self.disturbed = heaps;
    }

    /// Wakes every heap before the next step.
    pub fn disturb_all(&mut self) {
        self.disturbed.push(EVERY_HEAP);
    }

    pub fn wake_all(&mut self) {
        self.wake_where(|_| true);
        self.unsettled = true;
    }

    fn wake_where(&mut self, wanted: impl Fn(u32) -> bool) {
        for index in 0..if self.asleep > 0 { self.len() } else { 0 } {
            if self.bodies[index].motion == Motion::Asleep && wanted(self.details[index].heap) {
                self.wake(index);
            }
        }
    }

    #[inline(never)]
    fn wake(&mut self, index: usize) {
        self.hold(index);
        self.details[index].calm = 0;
        self.asleep -= 1;
    }

    pub fn hold(&mut self, index: usize) {
        self.bodies[index].motion = Motion::Held;
        self.details[index].prepaid = false;
        self.unsettled = true;
    }

    /// Notes that the ball lies on this piece now.
    pub fn lay_on(&mut self, index: usize, piece: u32) {
        let support = &mut self.details[index].support;
        if support.step != self.steps {
            support.previous = Support::NO_PIECE;
            support.landings = 0;
        }
        if support.piece != piece {
            support.previous = support.piece;
        }
        support.piece = piece;
        support.step = self.steps;
    }

    /// Whether the ball meets a wall in these layers, and is not passing through it.
    #[inline]
    pub fn meets(&self, index: usize, wall: u32, layers: Layers) -> bool {
        let passes = || self.passing[&index].iter().any(|passing| passing.wall == wall as usize);
        layers.meet(self.details[index].layers) && !(self.bodies[index].passing && passes())
    }

    pub fn start_passing(&mut self, index: usize, passing: Passing) {
        self.bodies[index].passing = true;
        self.passing.entry(index).or_default().push(passing);
    }
}
