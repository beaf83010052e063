//! `[[zone]]` and `[[source]]`, which act on balls without being hit.

use super::ball::default_radius;
use super::number::Xy;
use super::origin::Origin;
use crate::physics::{Ball, Shape, Source, Zone};
use serde::{Deserialize, Serialize};

/// `[[zone]]`: see [`Zone`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneTable {
    /// The corners of its outline, which is closed.
    pub points: Vec<Xy>,
    /// Replaces the world's.
    pub gravity: Option<Xy>,
    /// Replaces the world's, and a ball's own.
    pub drag: Option<f64>,
    /// Replaces the world's.
    pub braking: Option<f64>,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

impl ZoneTable {
    /// The zone that this describes.
    pub fn zone(&self) -> Zone {
        let shape = Shape::polygon(self.points.iter().map(|point| point.0));
        Zone {
            gravity: self.gravity.map(|gravity| gravity.0),
            drag: self.drag,
            braking: self.braking,
            ..Zone::new(shape)
        }
    }
}

/// `[[source]]`: see [`Source`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceTable {
    /// Where its balls start.
    pub position: Xy,
    /// Theirs, in units a second.
    #[serde(default, skip_serializing_if = "Xy::is_zero")]
    pub velocity: Xy,
    /// Theirs.
    #[serde(default = "default_radius")]
    pub radius: f64,
    /// Balls a second, the first at time 0.
    pub rate: f64,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

impl SourceTable {
    /// The source that this describes.
    pub fn source(&self) -> Source {
        Source::new(Ball::new(self.position.0, self.velocity.0, self.radius), self.rate)
    }
}
