//! What holds for the whole world.

use bevy::math::DVec2;
use bevy::reflect::Reflect;

/// The range of each quantity that the physics is built and tested for.
pub mod limits {
    use std::ops::RangeInclusive;

    /// Coordinates, in units.
    pub const COORDINATE: RangeInclusive<f64> = -1e12..=1e12;
    /// Each component of a velocity, in units a second.
    pub const VELOCITY: RangeInclusive<f64> = -1e12..=1e12;
    /// Each component of gravity, in units a second squared.
    pub const GRAVITY: RangeInclusive<f64> = -1e12..=1e12;
    /// A radius or thickness, in units.
    pub const SIZE: RangeInclusive<f64> = 0.0..=1e12;
    /// The mass of a ball, or of a wall that has a joint.
    pub const MASS: RangeInclusive<f64> = 1e-30..=1e30;
    /// A spring's force for each unit, or its torque for each radian.
    pub const STIFFNESS: RangeInclusive<f64> = 0.0..=1e40;
    /// The length of a slider's axis.
    pub const AXIS: RangeInclusive<f64> = 1e-12..=1e12;
    /// Frames a second.
    pub const FRAME_RATE: RangeInclusive<f64> = 0.01..=1e6;
    /// The world's restitution.
    pub const RESTITUTION: RangeInclusive<f64> = 0.0..=1.0;
    /// A wall's own restitution; above 1 it adds speed.
    pub const WALL_RESTITUTION: RangeInclusive<f64> = 0.0..=10.0;
    /// The Coulomb coefficient.
    pub const FRICTION: RangeInclusive<f64> = 0.0..=100.0;
    /// Drag or damping, per second.
    pub const DRAG: RangeInclusive<f64> = 0.0..=1e4;
    /// The coefficient of rolling resistance.
    pub const ROLLING: RangeInclusive<f64> = 0.0..=10.0;
    /// Braking, in units a second squared.
    pub const BRAKING: RangeInclusive<f64> = 0.0..=1e12;
    /// The parts of a frame under [`Method::Substeps`](crate::physics::Method::Substeps).
    pub const SUBSTEPS: RangeInclusive<f64> = 1.0..=1024.0;
    /// A source's balls a second.
    pub const RATE: RangeInclusive<f64> = 0.0..=1e4;
    /// Sources and splits add no ball to a world that has this many.
    pub const MOST_BALLS: usize = 500_000;
    /// A wall's spin, in degrees a second.
    pub const WALL_SPIN: RangeInclusive<f64> = -1e5..=1e5;
    /// A ball's spin, in degrees a second.
    pub const BALL_SPIN: RangeInclusive<f64> = -1e15..=1e15;

    /// Checks that each of these values of one quantity is within its range.
    pub fn require(name: &'static str, range: RangeInclusive<f64>, values: &[f64]) -> Result<(), OutOfRange> {
        match values.iter().find(|value| !range.contains(value)) {
            Some(&value) => Err(OutOfRange { name, value, range }),
            None => Ok(()),
        }
    }

    /// A number that is outside its range, or is not a number.
    #[derive(Clone, Debug, PartialEq, thiserror::Error)]
    #[error("`{name}` {}", self.complaint())]
    pub struct OutOfRange {
        /// The quantity.
        pub name: &'static str,
        /// What it was.
        pub value: f64,
        /// What it may be.
        pub range: RangeInclusive<f64>,
    }

    impl OutOfRange {
        /// What is wrong, without the name: "is 2, but must be from 0 to 1".
        pub fn complaint(&self) -> String {
            let short = |n: f64| {
                if n == 0.0 || (1e-3..1e6).contains(&n.abs()) { format!("{n}") } else { format!("{n:e}") }
            };
            let [value, least, most] = [self.value, *self.range.start(), *self.range.end()].map(short);
            if least == most {
                format!("is {value}, but must be {least}")
            } else {
                format!("is {value}, but must be from {least} to {most}")
            }
        }
    }
}

/// How collisions are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Test each ball's whole path, so that no hit is missed.
    #[default]
    Sweep,
    /// Sweep every ball against everything, with no broad phase. It is a slow check on [`Self::Sweep`], and gives the
    /// same bits.
    BruteForce,
    /// Move each ball, and then look for overlap. Fast balls tunnel, and this method exists to show that.
    Naive,
    /// Run the naive test several times a frame. That costs as many times more, and faster balls still tunnel.
    Substeps,
}

impl Method {
    /// Whether this method only looks for overlap, and so can miss hits.
    pub fn is_naive(self) -> bool {
        matches!(self, Self::Naive | Self::Substeps)
    }
}

/// Gravity, materials and the other values that hold for the whole world.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Settings {
    /// Frames a second. A ball's movement vector is its velocity divided by this.
    pub frame_rate: f64,
    /// In units a second squared.
    pub gravity: DVec2,
    /// The share of closing speed that a hit gives back.
    pub restitution: f64,
    /// The Coulomb coefficient. Balls are solid discs.
    pub friction: f64,
    /// Velocity and spin decay as `exp(-drag t)`.
    pub drag: f64,
    /// Rolling resistance: a torque of `rolling × load × radius` against a ball's spin.
    pub rolling: f64,
    /// A steady slowing until a ball stops, in units a second squared: cloth or grass, seen from above.
    pub braking: f64,
    /// How collisions are found.
    pub method: Method,
    /// The parts of a frame under [`Method::Substeps`].
    pub substeps: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            frame_rate: 60.0,
            gravity: DVec2::ZERO,
            restitution: 1.0,
            friction: 0.0,
            drag: 0.0,
            rolling: 0.0,
            braking: 0.0,
            method: Method::Sweep,
            substeps: 8,
        }
    }
}

impl Settings {
    /// The first setting that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), limits::OutOfRange> {
        limits::require("frame_rate", limits::FRAME_RATE, &[self.frame_rate])?;
        limits::require("gravity", limits::GRAVITY, &self.gravity.to_array())?;
        limits::require("restitution", limits::RESTITUTION, &[self.restitution])?;
        limits::require("friction", limits::FRICTION, &[self.friction])?;
        limits::require("drag", limits::DRAG, &[self.drag])?;
        limits::require("rolling", limits::ROLLING, &[self.rolling])?;
        limits::require("substeps", limits::SUBSTEPS, &[self.substeps.into()])?;
        limits::require("braking", limits::BRAKING, &[self.braking])
    }

    /// These, with each setting of `wanted` that is within its limits.
    pub(crate) fn updated(mut self, wanted: Self) -> Self {
        let updates: [fn(Self, Self) -> Self; 9] = [
            |now, Self { frame_rate, .. }| Self { frame_rate, ..now },
            |now, Self { gravity, .. }| Self { gravity, ..now },
            |now, Self { restitution, .. }| Self { restitution, ..now },
            |now, Self { friction, .. }| Self { friction, ..now },
            |now, Self { drag, .. }| Self { drag, ..now },
            |now, Self { rolling, .. }| Self { rolling, ..now },
            |now, Self { braking, .. }| Self { braking, ..now },
            |now, Self { method, .. }| Self { method, ..now },
            |now, Self { substeps, .. }| Self { substeps, ..now },
        ];
        for update in updates {
            let next = update(self, wanted);
            if next.check().is_ok() {
                self = next;
            }
        }
        self
    }
}
