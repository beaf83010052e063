//! `[[wall]]`, `[[peg]]` and `[[arc]]`, which share most of their keys.

use super::Origin;
use super::number::{Xy, is_default, is_zero, some_whole};
use crate::physics::geometry::direction;
use crate::physics::{Joint, JointKind, Shape, Swing, Wall, WallId};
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

/// What works a flipper, or pulls a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// The down arrow.
    Down,
}

/// The `joint` of a barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum JointKey {
    /// It turns about its `pivot`.
    Hinge,
    /// It moves along its `axis`.
    Slider,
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
    /// What works a flipper, or pulls a joint.
    pub key: Option<Key>,
    /// Lets balls and gravity move it. `spin` or `velocity` is then only how it starts.
    pub joint: Option<JointKey>,
    /// The direction in which a slider moves.
    pub axis: Option<Xy>,
    /// The number of a wall with a joint, which it is one body with.
    #[serde(deserialize_with = "some_whole")]
    pub fixed_to: Option<usize>,
    /// With a joint or `fixed_to`, its mass; by default 1.
    pub mass: Option<f64>,
    /// The least and the most degrees, or units, that its joint lets it go from its place in the file.
    pub limits: Option<Xy>,
    /// A spring's torque for each degree, or its force for each unit, that it is away from `rest`.
    #[serde(skip_serializing_if = "is_zero")]
    pub stiffness: f64,
    /// The degrees or units from its place in the file at which the spring is slack.
    #[serde(skip_serializing_if = "is_zero")]
    pub rest: f64,
    /// Its speed decays as `exp(-damping t)`.
    #[serde(skip_serializing_if = "is_zero")]
    pub damping: f64,
    /// Its `key` draws it back this many degrees or units from its place in the file, and holds it there.
    pub pull: Option<f64>,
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
        self.pivot.or(self.center).map_or_else(mean, |point| point.0)
    }

    /// Whether it turns about its [middle](Self::middle), by a joint or by its own spin.
    pub fn turns(&self) -> bool {
        self.spin != 0.0 || self.joint == Some(JointKey::Hinge)
    }

    /// Whether balls and gravity move it.
    pub fn is_jointed(&self) -> bool {
        self.joint.is_some() || self.fixed_to.is_some()
    }

    /// A place of its joint as the physics has it, from degrees or units.
    pub fn joint_place(&self, amount: f64) -> f64 {
        if self.joint == Some(JointKey::Hinge) { amount.to_radians() } else { amount }
    }

    /// Its joint, if it has one, for a wall that starts at this position.
    fn joint_at(&self, origin: DVec2) -> Option<Joint> {
        let free = Joint::new(match self.joint? {
            JointKey::Hinge => JointKind::Hinge,
            JointKey::Slider => JointKind::Slider { origin, axis: self.axis.unwrap_or_default().0 },
        });
        Some(Joint {
            limits: self.limits.map_or(free.limits, |limits| limits.0.to_array().map(|limit| self.joint_place(limit))),
            stiffness: self.stiffness / self.joint_place(1.0),
            rest: self.joint_place(self.rest),
            damping: self.damping,
            ..free
        })
    }

    /// Turns it about its middle, and then moves it.
    pub fn shift(&mut self, by: DVec2, degrees: f64) {
        self.pivot = self.pivot.filter(|_| self.turns());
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
        let turns = form != Form::Wall || self.turns() || self.role == Role::Paddle;
        let position = if turns { self.middle() } else { DVec2::ZERO };
        let points = self.points.iter().map(|point| point.0 - position).collect();
        // A peg that is hinged away from its centre is a thick point.
        let peg_offset =
            self.center.filter(|center| form == Form::Peg && center.0 != position).map(|center| center.0 - position);
        let shape = match form {
            Form::Wall if self.smooth => Shape::Smooth { points },
            Form::Wall => Shape::Chain { points, closed: self.closed },
            Form::Peg => peg_offset.map_or(Shape::Peg { radius }, |offset| Shape::chain([offset])),
            Form::Arc => match self.angles.map(<[f64; 2]>::from) {
                Some([from, to]) if (to - from).abs() < 360.0 => Shape::Arc {
                    radius,
                    start: from.to_radians(),
                    span: (to - from).rem_euclid(360.0).to_radians().min(TAU),
                },
                _ => Shape::circle(radius),
            },
        };
        let plain = Wall::new(shape);
        Wall {
            thickness: if peg_offset.is_some() { self.thickness + 2.0 * radius } else { self.thickness },
            position,
            velocity: self.velocity.0,
            spin: if self.swing.is_some() { 0.0 } else { self.spin.to_radians() },
            swing: self.swing.map(|_| Swing { angle: 0.0, rate: self.spin.abs().to_radians() }),
            joint: self.joint_at(position),
            fixed_to: self.fixed_to.map(WallId),
            mass: self.mass.unwrap_or(plain.mass),
            restitution: self.restitution,
            friction: self.friction,
            one_way: self.one_way,
            drain: self.role == Role::Drain,
            sensor: !self.role.is_solid() && self.role != Role::Drain,
            ..plain
        }
    }
}
