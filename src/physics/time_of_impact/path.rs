//! Where a ball goes from its last change of course until its next.

use crate::physics::geometry::{Bounds, Line};
use crate::physics::rolling::Roll;
use crate::physics::state::{Ballistic, Body, Forces, Kinematics};
use bevy::math::DVec2;

#[derive(Clone, Copy, Debug)]
pub enum Path<'a> {
    /// From this many seconds into the interval.
    Flying(f64, Ballistic),
    Rolling(&'a Roll),
}

impl Path<'_> {
    /// A straight move that takes one second.
    pub fn along(line: Line) -> Self {
        Self::Flying(0.0, Ballistic { position: line.anchor, velocity: line.direction, forces: Forces::NONE })
    }

    /// From the body's last change of course.
    #[inline(always)]
    pub fn flying(body: &Body, forces: Forces) -> Self {
        Self::Flying(body.clock, Ballistic { position: body.position, velocity: body.velocity, forces })
    }

    #[inline(always)]
    pub fn start(&self) -> f64 {
        match self {
            Self::Flying(start, _) => *start,
            Self::Rolling(roll) => roll.track.start,
        }
    }

    /// The time up to which it is known, in an interval of this length.
    #[inline(always)]
    pub fn end(&self, duration: f64) -> f64 {
        match self {
            Self::Flying(..) => duration,
            Self::Rolling(roll) => roll.end,
        }
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> Kinematics {
        match self {
            Self::Flying(start, flight) => flight.after(time - start),
            Self::Rolling(roll) => roll.after(time - roll.track.start),
        }
    }

    /// The most that the acceleration changes, apart from fading with drag.
    #[inline(always)]
    pub fn pull_change(&self) -> f64 {
        match self {
            Self::Flying(..) => 0.0,
            Self::Rolling(roll) => roll.pull_change,
        }
    }

    /// The most that either component of the velocity reaches within `seconds` of the state `now`.
    #[inline(always)]
    pub fn top_speed(&self, now: &Kinematics, seconds: f64) -> f64 {
        let pull = match self {
            Self::Flying(_, flight) if flight.forces == Forces::NONE => return now.velocity.abs().max_element(),
            Self::Flying(_, flight) => flight.forces.gravity,
            Self::Rolling(_) => now.acceleration,
        };
        now.velocity.abs().max_element() + (pull.abs().max_element() + self.pull_change()) * seconds
    }

    /// A box around the centre for `seconds` from the state `now`. A ball that is pulled one way
    /// stays in the triangle of its start, its end, and where its velocity alone would take it.
    #[inline(always)]
    pub fn bounds(&self, now: &Kinematics, seconds: f64) -> Bounds {
        let forces = match self {
            Self::Flying(_, flight) => flight.forces,
            Self::Rolling(_) => Forces { gravity: now.acceleration, drag: 0.0 },
        };
        if forces == Forces::NONE && self.pull_change() == 0.0 {
            return Bounds::between(now.position, now.position + now.velocity * seconds);
        }
        let factors = forces.factors(seconds);
        let coasted: DVec2 = now.position + now.velocity * factors.coast;
        let end = coasted + forces.gravity * factors.fall;
        let triangle = Bounds::between(now.position, coasted).union(Bounds::around(end, 0.0));
        triangle.grown(self.pull_change() * factors.fall)
    }
}
