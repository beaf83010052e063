//! A link, which ties a ball to another ball or to a point.

use super::ids::BallId;
use super::settings::limits::{self, OutOfRange};
use bevy::math::DVec2;
use bevy::reflect::Reflect;

/// How a [`Link`] acts on its two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum LinkKind {
    /// It only pulls. When it snaps taut, its ends rebound as they would from a hit.
    #[default]
    Rope,
    /// It keeps its length. Two balls that a rod joins do not collide with each other.
    Rod,
    /// It pulls or pushes its ends towards its length.
    Spring {
        /// The force for each unit of stretch.
        stiffness: f64,
        /// The speed of stretching decays as `exp(-damping t)`.
        damping: f64,
    },
}

/// What a [`Link`] ties its ball to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkEnd {
    /// The centre of another ball.
    Ball(BallId),
    /// A fixed point.
    Anchor(DVec2),
}

/// A rope, a rod or a spring at a ball's centre. It has no mass, and meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Whether it is a rope, a rod or a spring.
    pub kind: LinkKind,
    /// The ball at one end.
    pub ball: BallId,
    /// What is at the other end.
    pub to: LinkEnd,
    /// A rope or a rod that does not have this length is winched to it, by up to a quarter of its length in a frame.
    pub length: f64,
}

impl Link {
    /// The one or two balls that it ties.
    pub fn balls(&self) -> impl Iterator<Item = BallId> + use<> {
        let other = if let LinkEnd::Ball(other) = self.to { Some(other) } else { None };
        std::iter::once(self.ball).chain(other)
    }

    /// The first quantity that is outside its [`limits`], if any.
    pub fn check(&self) -> Result<(), OutOfRange> {
        if let LinkEnd::Anchor(anchor) = self.to {
            limits::require("anchor", limits::COORDINATE, &anchor.to_array())?;
        }
        if let LinkKind::Spring { stiffness, damping } = self.kind {
            limits::require("stiffness", limits::STIFFNESS, &[stiffness])?;
            limits::require("damping", limits::DRAG, &[damping])?;
        }
        limits::require("length", limits::SIZE, &[self.length])
    }
}
