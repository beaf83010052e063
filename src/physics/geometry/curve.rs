//! The kinds of line that walls are made of. Whatever sweeps, measures or draws a wall matches on them.

use super::bounds::Bounds;
use super::shapes::{Arc, Nearest, Segment, direction};
use bevy::math::DVec2;

/// One smooth part of a wall's middle line.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    /// A segment. One of no length is a peg's centre or an arc's end.
    Straight(Segment),
    /// Part or all of a circle.
    Round(Arc),
}

impl Curve {
    /// The segment, if it is one.
    pub fn segment(&self) -> Option<Segment> {
        match self {
            Self::Straight(segment) => Some(*segment),
            Self::Round(_) => None,
        }
    }

    /// The point that is this share of the way along it.
    pub fn at(&self, share: f64) -> DVec2 {
        match self {
            Self::Straight(segment) => segment.line.at(share),
            Self::Round(arc) => arc.center + direction(arc.start + arc.span * share) * arc.radius,
        }
    }

    /// `None` beyond an arc's ends, where its caps are nearer.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> Option<Nearest> {
        match self {
            Self::Straight(segment) => Some(segment.nearest(point)),
            Self::Round(arc) => arc.covers(point - arc.center).then(|| arc.nearest_on_circle(point)),
        }
    }

    /// How far the point is from the curve, its ends included.
    pub fn distance(&self, point: DVec2) -> f64 {
        match self {
            Self::Round(arc) if !arc.covers(point - arc.center) => {
                let [first, last] = arc.ends();
                point.distance(first).min(point.distance(last))
            }
            Self::Round(arc) => arc.nearest_on_circle(point).distance,
            Self::Straight(segment) => segment.nearest(point).distance,
        }
    }

    /// A box around it; for an arc, around its whole circle.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Straight(segment) => Bounds::between(segment.line.anchor, segment.line.at(1.0)),
            Self::Round(arc) => Bounds::around(arc.center, arc.radius),
        }
    }
}
