//! The rule that changes every third round, and the field that it leaves.

use super::kinds::Kind;
use crate::scene::Barrier;
use bevy::math::{DVec2, dvec2};

/// The width and height of the field.
pub const FIELD: DVec2 = dvec2(960.0, 640.0);
const LAUNCHER: DVec2 = dvec2(480.0, 40.0);
/// Units by which the launcher moves, and that a roof cuts from each upper corner.
const LAUNCHER_SHIFT: f64 = 280.0;
const ROOF_CUT: DVec2 = dvec2(330.0, 250.0);
const GRAVITY: DVec2 = dvec2(0.0, -700.0);

/// It lasts until the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Twist {
    #[default]
    Plain,
    LauncherLeft,
    LauncherRight,
    Roof,
    Gravity,
    BricksAside,
    SwitchedOff(Kind),
}

impl Twist {
    pub fn describe(self) -> String {
        match self {
            Self::Plain => "Long chains at speed score most.".into(),
            Self::LauncherLeft => "The launcher moves to the left.".into(),
            Self::LauncherRight => "The launcher moves to the right.".into(),
            Self::Roof => "A roof cuts off the upper corners.".into(),
            Self::Gravity => "Gravity is on.".into(),
            Self::BricksAside => "The bricks move to the sides.".into(),
            Self::SwitchedOff(kind) => format!("Every {} piece is switched off.", kind.name()),
        }
    }

    pub fn launcher(self) -> DVec2 {
        match self {
            Self::LauncherLeft => LAUNCHER - DVec2::X * LAUNCHER_SHIFT,
            Self::LauncherRight => LAUNCHER + DVec2::X * LAUNCHER_SHIFT,
            _ => LAUNCHER,
        }
    }

    pub fn gravity(self) -> DVec2 {
        if self == Self::Gravity { GRAVITY } else { DVec2::ZERO }
    }

    /// The wall around the field, with no thickness.
    pub fn outline(self) -> Barrier {
        let eaves = FIELD.y - ROOF_CUT.y;
        let top = match self {
            Self::Roof => {
                vec![dvec2(FIELD.x, eaves), FIELD - DVec2::X * ROOF_CUT.x, FIELD.with_x(ROOF_CUT.x), dvec2(0.0, eaves)]
            }
            _ => vec![FIELD, FIELD.with_x(0.0)],
        };
        Barrier { closed: true, ..Barrier::chain([DVec2::ZERO, FIELD.with_y(0.0)].into_iter().chain(top)) }
    }
}
