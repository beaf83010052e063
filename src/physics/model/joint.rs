//! A joint, which leaves a wall one way to move.

use super::settings::limits::{self, OutOfRange};
use bevy::math::DVec2;
use bevy::reflect::Reflect;

/// The way that a [`Joint`] lets its wall move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum JointKind {
    /// The wall turns about its position. The joint's *place* is the wall's angle, in radians.
    #[default]
    Hinge,
    /// The wall moves along a line. The joint's *place* is the wall's distance along `axis` from `origin`.
    Slider {
        /// The wall's position at place 0.
        origin: DVec2,
        /// The direction of the line. Its length does not matter.
        axis: DVec2,
    },
}

/// Lets balls and gravity move a [`Wall`](super::Wall), in one way only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// Whether the wall turns or slides.
    pub kind: JointKind,
    /// The least and the greatest place. The wall stops dead at each. They may be infinite.
    pub limits: [f64; 2],
    /// A spring's torque for each radian, or its force for each unit, that the wall is away from `rest`.
    pub stiffness: f64,
    /// The place at which the spring is slack.
    pub rest: f64,
    /// The wall's speed decays as `exp(-damping t)`.
    pub damping: f64,
}

impl Joint {
    /// A joint with no limits, spring or damping.
    pub const fn new(kind: JointKind) -> Self {
        Self { kind, limits: [f64::NEG_INFINITY, f64::INFINITY], stiffness: 0.0, rest: 0.0, damping: 0.0 }
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        if let JointKind::Slider { origin, axis } = self.kind {
            limits::require("origin", limits::COORDINATE, &origin.to_array())?;
            limits::require("length of the axis", limits::AXIS, &[axis.length()])?;
        }
        let [least, most] = self.limits;
        limits::require("limits", f64::NEG_INFINITY..=*limits::COORDINATE.end(), &[least])?;
        limits::require("limits", least.max(*limits::COORDINATE.start())..=f64::INFINITY, &[most])?;
        limits::require("stiffness", limits::STIFFNESS, &[self.stiffness])?;
        limits::require("rest", limits::COORDINATE, &[self.rest])?;
        limits::require("damping", limits::DRAG, &[self.damping])
    }
}
