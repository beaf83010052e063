//! Walls that balls and gravity move.

use super::motion::note_removal;
use crate::physics::{self, JointKind};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Lets balls and gravity turn a [`Wall`](super::Wall) on a hinge, or move it along a line.
///
/// The plugin then writes the wall's `Position`, `Angle`, `Velocity` and `Spin`. You may still set them, to put the wall
/// somewhere or to give it a push.
///
/// The joint's *place* is the wall's `Angle` on a hinge, and its distance along the axis from the origin on a slider.
/// `limits` and `rest` are places.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{Joint, Position, Shape, Wall};
///
/// fn setup(mut commands: Commands) {
///     let plank = Wall::new(Shape::segment(dvec2(-100.0, 0.0), dvec2(100.0, 0.0)));
///     commands.spawn((plank.clone(), Joint { limits: [-0.4, 0.4], ..Joint::hinge(5.0) }));
///
///     let at = dvec2(300.0, 0.0);
///     let scale = Joint { stiffness: 200.0, damping: 4.0, ..Joint::slider(5.0, at, dvec2(0.0, 1.0)) };
///     commands.spawn((plank, Position(at), scale));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[component(on_remove = note_removal::<Joint>)]
pub struct Joint {
    /// Whether the wall turns about its `Position`, or slides.
    pub kind: JointKind,
    /// The wall's mass, which is spread evenly along its middle line, or over a peg's disc. A ball of radius 10 has mass
    /// 1, unless you give it another.
    pub mass: f64,
    /// The least and the greatest place. The wall stops dead at each. They may be infinite.
    pub limits: [f64; 2],
    /// A spring's torque for each radian, or its force for each unit, that the wall is away from `rest`.
    pub stiffness: f64,
    /// The place at which the spring is slack.
    pub rest: f64,
    /// The wall's speed decays as `exp(-damping t)`.
    pub damping: f64,
}

impl Default for Joint {
    /// A hinge for a wall of mass 1.
    fn default() -> Self {
        Self::hinge(1.0)
    }
}

impl Joint {
    /// A hinge at the wall's `Position`, with no limits, spring or damping.
    pub fn hinge(mass: f64) -> Self {
        Self::of(physics::Joint::new(JointKind::Hinge), mass)
    }

    /// A slider along `axis`, with no limits, spring or damping. Its place is 0 where the wall's `Position` is `origin`.
    pub fn slider(mass: f64, origin: DVec2, axis: DVec2) -> Self {
        Self::of(physics::Joint::new(JointKind::Slider { origin, axis }), mass)
    }

    /// The component for a plain joint, on a wall of this mass.
    pub fn of(physics::Joint { kind, limits, stiffness, rest, damping }: physics::Joint, mass: f64) -> Self {
        Self { kind, mass, limits, stiffness, rest, damping }
    }

    pub(super) fn plain(&self) -> physics::Joint {
        let Self { kind, limits, stiffness, rest, damping, .. } = *self;
        physics::Joint { kind, limits, stiffness, rest, damping }
    }
}

/// Makes a [`Wall`](super::Wall) one body with another wall that has a [`Joint`].
///
/// Each wall of the body keeps its own `Position`, in world coordinates, and its own materials. If you put the wall with
/// the joint somewhere else, the others go with it. A wall stands still if the other has no joint, or if it could not
/// turn with that: a smooth wall cannot, and an arc only if it is centred on the hinge.
///
/// ```
/// use bevy::{math::dvec2, prelude::*};
/// use carom::{FixedTo, Joint, Position, Shape, Wall};
///
/// fn setup(mut commands: Commands) {
///     let arm = Wall::new(Shape::segment(dvec2(0.0, 0.0), dvec2(120.0, 0.0)));
///     let arm = commands.spawn((arm, Joint::hinge(2.0))).id();
///     let head = Wall::new(Shape::Peg { radius: 20.0 });
///     commands.spawn((head, Position(dvec2(120.0, 0.0)), FixedTo { wall: arm, mass: 30.0 }));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[component(on_remove = note_removal::<Joint>)]
pub struct FixedTo {
    /// The wall that has the joint.
    #[entities]
    pub wall: Entity,
    /// The mass that this wall adds to the body.
    pub mass: f64,
}
