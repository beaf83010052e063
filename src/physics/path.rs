//! Where a ball goes from its last change of course until its next.

use super::ballistic::{Ballistic, Forces, Kinematics};
use super::balls::Body;
use super::geometry::{Bounds, Line};
use super::ride::Ride;
use bevy::math::DVec2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Path<'a> {
    /// From this many seconds into the step.
    Flying(f64, Ballistic),
    Riding(&'a Ride),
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
            Self::Riding(ride) => ride.track.start,
        }
    }

    /// The time up to which it is known, in a step of this length.
    #[inline(always)]
    pub fn end(&self, step: f64) -> f64 {
        match self {
            Self::Flying(..) => step,
            Self::Riding(ride) => ride.end,
        }
    }

    #[inline(always)]
    pub fn at(&self, time: f64) -> Kinematics {
        match self {
            Self::Flying(start, flight) => flight.after(time - start),
            Self::Riding(ride) => ride.after(time - ride.track.start),
        }
    }

    /// The most that the acceleration changes, apart from fading with drag.
    #[inline(always)]
    pub fn sway(&self) -> f64 {
        match self {
            Self::Flying(..) => 0.0,
            Self::Riding(ride) => ride.sway,
        }
    }

    /// The most that either component of the velocity reaches within `seconds` of the state `now`.
    #[inline(always)]
    pub fn top_speed(&self, now: &Kinematics, seconds: f64) -> f64 {
        let pull = match self {
            Self::Flying(_, flight) if flight.forces == Forces::NONE => return now.velocity.abs().max_element(),
            Self::Flying(_, flight) => flight.forces.gravity,
            Self::Riding(_) => now.acceleration,
        };
        now.velocity.abs().max_element() + (pull.abs().max_element() + self.sway()) * seconds
    }

    /// A box around the centre for `seconds` from the state `now`. A ball that is pulled one way
    /// stays in the triangle of its start, its end, and where its velocity alone would take it.
    #[inline(always)]
    pub fn bounds(&self, now: &Kinematics, seconds: f64) -> Bounds {
        let forces = match self {
            Self::Flying(_, flight) => flight.forces,
            Self::Riding(_) => Forces { gravity: now.acceleration, drag: 0.0 },
        };
        if forces == Forces::NONE && self.sway() == 0.0 {
            return Bounds::between(now.position, now.position + now.velocity * seconds);
        }
        let lapse = forces.lapse(seconds);
        let coasted: DVec2 = now.position + now.velocity * lapse.coast;
        let end = coasted + forces.gravity * lapse.fall;
        let triangle = Bounds::between(now.position, coasted).union(Bounds::around(end, 0.0));
        triangle.grown(self.sway() * lapse.fall)
    }
}
