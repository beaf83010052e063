//! `[[wall]]`, `[[peg]]` and `[[arc]]`, which share most of their keys.

use super::Origin;
use super::number::{Xy, is_default, is_zero};
use crate::physics::geometry::direction;
use crate::physics::{Shape, Swing, Wall};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use strum::{IntoStaticStr, VariantArray};

/// Which table a barrier stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A chain of segments.
    Wall,
    /// A solid disc.
    Peg,
    /// Part or all of a circle.
    Arc,
}

impl Form {
    /// The table's name in the file.
    pub fn table(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Peg => "peg",
            Self::Arc => "arc",
        }
    }
}

/// What a barrier is for. A new game piece starts here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// Balls bounce off it.
    #[default]
    Wall,
    /// It reports balls and deflects none.
    Sensor,
    /// It removes each ball that reaches it. In a level, it stops the ball and ends the shot.
    Drain,
    /// It follows the mouse, or a script's `paddle`.
    Paddle,
    /// It adds speed. In a level, bounces off it are free.
    Kicker,
    /// In a level, it shatters; with `armour`, only at that speed.
    Target,
    /// In a level, it shatters only for a knocked ball.
    Lock,
    /// In a level, a gate that makes three balls of one.
    Splitter,
    /// In a level, a gate that adds half to a ball's speed.
    Booster,
    /// In a level, a gate that adds one to a ball's multiplier.
    Multiplier,
    /// In a level, a gate that gives a ball four more bounces.
    Refill,
    /// In a level, it bursts into sparks at the first ball that reaches it.
    Tank,
}

impl Role {
    /// Whether balls can bounce off it.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Sensor | Self::Drain | Self::Tank) && !self.is_gate()
    }

    /// Whether it works once for each ball that flies through it.
    pub fn is_gate(self) -> bool {
        matches!(self, Self::Splitter | Self::Booster | Self::Multiplier | Self::Refill)
    }

    /// Whether a level is won only once it is broken.
    pub fn is_goal(self) -> bool {
        matches!(self, Self::Target | Self::Lock)
    }
}

/// What works a flipper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
}

/// A wall, peg or arc.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Barrier {
    /// What it is for.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
    /// For a target, the least speed that breaks it, in units per sixtieth of a second.
    #[serde(skip_serializing_if = "is_zero")]
    pub armour: f64,
    /// A wall's corners.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Xy>,
    /// Whether a wall's last point joins its first.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: bool,
    /// Whether a wall curves through its points, without corners.
    #[serde(skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// A peg's or an arc's centre.
    pub center: Option<Xy>,
    /// A peg's or an arc's radius.
    pub radius: Option<f64>,
    /// An arc runs counter-clockwise from the first angle to the second, in degrees.
    pub angles: Option<Xy>,
    /// Its full width.
    #[serde(skip_serializing_if = "is_zero")]
    pub thickness: f64,
    /// In units a second.
    #[serde(skip_serializing_if = "Xy::is_zero")]
    pub velocity: Xy,
    /// It slides this far, then back, for ever.
    pub travel: Option<f64>,
    /// In degrees a second.
    #[serde(skip_serializing_if = "is_zero")]
    pub spin: f64,
    /// What a wall turns about; by default the mean of its points.
    pub pivot: Option<Xy>,
    /// A flipper turns at `spin` by this many degrees while its `key` is held, and back when it is not.
    pub swing: Option<f64>,
    /// What works a flipper.
    pub key: Option<Key>,
    /// Replaces the world's restitution, and the ball's.
    pub restitution: Option<f64>,
    /// Replaces the world's friction, and the ball's.
    pub friction: Option<f64>,
    /// It stops only balls on its left, looking from its first point to its last.
    #[serde(skip_serializing_if = "is_default")]
    pub one_way: bool,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

impl Barrier {
    /// A plain chain through these points.
    pub fn chain(points: impl IntoIterator<Item = DVec2>) -> Self {
        Self { points: points.into_iter().map(Xy).collect(), ..Self::default() }
    }

    /// A plain peg or whole circle.
    pub fn round(center: DVec2, radius: f64) -> Self {
        Self { center: Some(Xy(center)), radius: Some(radius), ..Self::default() }
    }

    /// The point that it turns about.
    pub fn middle(&self) -> DVec2 {
        let mean = || self.points.iter().map(|point| point.0).sum::<DVec2>() / self.points.len().max(1) as f64;
        self.center.or(self.pivot).map_or_else(mean, |point| point.0)
    }

    /// Turns it about its middle, and then moves it.
    pub fn shift(&mut self, by: DVec2, degrees: f64) {
        self.pivot.take_if(|_| self.spin == 0.0);
        let (middle, turn) = (self.middle(), direction(degrees.to_radians()));
        for point in self.points.iter_mut().chain(&mut self.center).chain(&mut self.pivot) {
            point.0 = middle + turn.rotate(point.0 - middle) + by;
        }
        if let Some(angles) = &mut self.angles {
            angles.0 += degrees;
        }
    }

    /// The radians by which a flipper has turned at the top of its swing. It goes clockwise if its
    /// `spin` or its `swing` is negative.
    pub fn full_swing(&self) -> Option<f64> {
        let swing = self.swing?.to_radians();
        Some(if self.spin < 0.0 { -swing.abs() } else { swing })
    }

    /// The wall that this describes.
    pub fn wall(&self, form: Form) -> Wall {
        let radius = self.radius.unwrap_or_default();
        // A wall that never turns keeps its points as written, to the bit.
        let turns = form != Form::Wall || self.spin != 0.0 || self.role == Role::Paddle;
        let position = if turns { self.middle() } else { DVec2::ZERO };
        let points = self.points.iter().map(|point| point.0 - position).collect();
        let shape = match form {
            Form::Wall if self.smooth => Shape::Smooth { points },
            Form::Wall => Shape::Chain { points, closed: self.closed },
            Form::Peg => Shape::Peg { radius },
            Form::Arc => match self.angles.map(<[f64; 2]>::from) {
                Some([from, to]) if (to - from).abs() < 360.0 => Shape::Arc {
                    radius,
                    start: from.to_radians(),
                    span: (to - from).rem_euclid(360.0).to_radians().min(TAU),
                },
                _ => Shape::circle(radius),
            },
        };
        Wall {
            thickness: self.thickness,
            position,
            velocity: self.velocity.0,
            spin: if self.swing.is_some() { 0.0 } else { self.spin.to_radians() },
            swing: self.swing.map(|_| Swing { angle: 0.0, rate: self.spin.abs().to_radians() }),
            restitution: self.restitution,
            friction: self.friction,
            one_way: self.one_way,
            drain: self.role == Role::Drain,
            sensor: !self.role.is_solid() && self.role != Role::Drain,
            ..Wall::new(shape)
        }
    }
}
