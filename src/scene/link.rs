//! `[[link]]`, and a cue's `winch`.

use super::number::{Xy, is_zero, some_whole, whole};
use super::{BallTable, Origin};
use crate::physics::{BallId, Link, LinkEnd, LinkKind};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The `kind` of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LinkKey {
    /// It only pulls.
    #[default]
    Rope,
    /// It keeps its length.
    Rod,
    /// It has `stiffness` and `damping`.
    Spring,
}

/// `[[link]]`: see [`Link`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkTable {
    /// Whether it is a rope, a rod or a spring.
    pub kind: LinkKey,
    /// The number of the `[[ball]]` at one end.
    #[serde(deserialize_with = "whole")]
    pub ball: usize,
    /// The number of the `[[ball]]` at the other end.
    #[serde(default, deserialize_with = "some_whole")]
    pub to: Option<usize>,
    /// The fixed point at the other end, in place of a ball.
    pub anchor: Option<Xy>,
    /// By default it is the distance between the ends at the start.
    pub length: Option<f64>,
    /// A spring's force for each unit of stretch.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub stiffness: f64,
    /// A spring's speed of stretching decays as `exp(-damping t)`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub damping: f64,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

impl LinkTable {
    /// Where its two ends start among these balls, if it has both.
    pub fn ends(&self, balls: &[BallTable]) -> Option<[DVec2; 2]> {
        let center = |ball: usize| Some(balls.get(ball)?.position);
        Some([center(self.ball)?.0, self.to.map_or(self.anchor, center)?.0])
    }

    /// The link that this describes among these balls, if it has both its ends.
    pub fn link(&self, balls: &[BallTable]) -> Option<Link> {
        let [start, end] = self.ends(balls)?;
        let kind = match self.kind {
            LinkKey::Rope => LinkKind::Rope,
            LinkKey::Rod => LinkKind::Rod,
            LinkKey::Spring => LinkKind::Spring { stiffness: self.stiffness, damping: self.damping },
        };
        let to = self.to.map_or(LinkEnd::Anchor(end), |other| LinkEnd::Ball(BallId(other)));
        Some(Link { kind, ball: BallId(self.ball), to, length: self.length.unwrap_or(start.distance(end)) })
    }

    /// The same link among balls that have been given new numbers, unless one of its own has gone.
    pub fn renumbered(&self, balls: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let to = if let Some(other) = self.to { Some(balls(other)?) } else { None };
        Some(Self { ball: balls(self.ball)?, to, ..self.clone() })
    }
}

/// A cue's `winch`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Winch {
    /// The link's number.
    #[serde(deserialize_with = "whole")]
    pub link: usize,
    /// The length that it is winched to.
    pub length: f64,
    /// In units a second. Without it, the link is winched as fast as it can be.
    pub speed: Option<f64>,
}
