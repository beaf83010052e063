//! The shapes that walls and zones have. A new one is added here, and cut into curves by `Wall::for_each_curve`.

use bevy::math::{DVec2, dvec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The line along a wall's middle, relative to the wall's position. Walls are solid from both
/// sides and have round ends.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Serialize, Deserialize)]
pub enum Shape {
    /// Straight segments from each point to the next.
    Chain {
        /// The corners.
        #[serde(with = "pairs")]
        points: std::sync::Arc<[DVec2]>,
        /// Whether the last point joins the first.
        closed: bool,
    },
    /// A line through points that has no corners, so a ball rolls along it without a bump. It may slide
    /// but not spin, and is solid from both sides.
    Smooth {
        /// What it passes through.
        #[serde(with = "pairs")]
        points: std::sync::Arc<[DVec2]>,
    },
    /// A true circular arc about the wall's position.
    Arc {
        /// The circle's radius.
        radius: f64,
        /// Where it starts, in radians.
        start: f64,
        /// How far it runs counter-clockwise, in radians; `TAU` is the whole circle.
        span: f64,
    },
    /// A solid disc at the wall's position.
    Peg {
        /// The disc's radius.
        radius: f64,
    },
}

impl Default for Shape {
    /// A square of side 100.
    fn default() -> Self {
        Self::rectangle(100.0, 100.0)
    }
}

impl Shape {
    /// One straight segment.
    pub fn segment(start: DVec2, end: DVec2) -> Self {
        Self::Chain { points: [start, end].into(), closed: false }
    }

    /// Straight segments from each point to the next.
    pub fn chain(points: impl IntoIterator<Item = DVec2>) -> Self {
        Self::Chain { points: points.into_iter().collect(), closed: false }
    }

    /// Straight segments from each point to the next, and from the last point back to the first.
    pub fn polygon(points: impl IntoIterator<Item = DVec2>) -> Self {
        Self::Chain { points: points.into_iter().collect(), closed: true }
    }

    /// A closed rectangle centred on the wall's position.
    pub fn rectangle(width: f64, height: f64) -> Self {
        let (x, y) = (width / 2.0, height / 2.0);
        Self::Chain { points: [dvec2(-x, -y), dvec2(x, -y), dvec2(x, y), dvec2(-x, y)].into(), closed: true }
    }

    /// A whole circle, hollow.
    pub fn circle(radius: f64) -> Self {
        Self::Arc { radius, start: 0.0, span: TAU }
    }
}

/// Points as pairs of numbers, which needs no feature of Bevy.
mod pairs {
    use bevy::math::DVec2;
    use serde::{Deserialize, Deserializer, Serializer};
    use std::sync::Arc;

    pub fn serialize<S: Serializer>(points: &[DVec2], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(points.iter().map(DVec2::to_array))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[DVec2]>, D::Error> {
        Ok(Vec::<[f64; 2]>::deserialize(deserializer)?.into_iter().map(DVec2::from).collect())
    }
}
