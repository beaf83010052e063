//! The pieces that a run offers, and where they may stand.

use crate::physics::Wall;
use crate::physics::geometry::{Bounds, direction};
use crate::rules::lookahead::PIECE_THICKNESS;
use crate::scene::{Barrier, Brick, Form, Role, Scene, Xy};
use bevy::math::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

pub const FIELD: DVec2 = dvec2(960.0, 640.0);
pub const LAUNCHER: DVec2 = dvec2(480.0, 40.0);
/// Units between a piece and the launcher, another piece, and the edge of the field.
const FROM_LAUNCHER: f64 = 150.0;
const FROM_OTHERS: f64 = 30.0;
const FROM_EDGE: f64 = 10.0;

// In units.
const GATE_LENGTH: f64 = 60.0;
const KICKER_LENGTH: f64 = 200.0;
const BARREL_LENGTH: f64 = 140.0;
const BARREL_WIDTH: f64 = 40.0;
const TANK_RADIUS: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Barrel,
    Multiplier,
    Tank,
    Splitter,
    Booster,
    Kicker,
    Refill,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Barrel, Self::Multiplier, Self::Tank, Self::Splitter, Self::Booster, Self::Kicker, Self::Refill];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placed {
    pub kind: Kind,
    pub center: Xy,
    /// The way that it runs.
    pub degrees: f64,
}

/// Why a piece cannot stand where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    OffTheField,
    NearTheLauncher,
    NearAnother,
}

impl Placed {
    pub const KEPT_CLEAR: f64 = FROM_LAUNCHER;

    pub fn barriers(&self) -> Vec<(Form, Barrier)> {
        let along = direction(self.degrees.to_radians());
        let bar = |role, length: f64, aside: f64| {
            let middle = self.center.0 + along.perp() * aside;
            let ends = [middle - along * length / 2.0, middle + along * length / 2.0];
            (Form::Wall, Barrier { role, thickness: PIECE_THICKNESS, ..Barrier::chain(ends) })
        };
        match self.kind {
            Kind::Barrel => [-0.5, 0.5].map(|side| bar(Role::Kicker, BARREL_LENGTH, side * BARREL_WIDTH)).into(),
            Kind::Kicker => vec![bar(Role::Kicker, KICKER_LENGTH, 0.0)],
            Kind::Multiplier => vec![bar(Role::Multiplier, GATE_LENGTH, 0.0)],
            Kind::Splitter => vec![bar(Role::Splitter, GATE_LENGTH, 0.0)],
            Kind::Booster => vec![bar(Role::Booster, GATE_LENGTH, 0.0)],
            Kind::Refill => vec![bar(Role::Refill, GATE_LENGTH, 0.0)],
            Kind::Tank => vec![(Form::Peg, Barrier { role: Role::Tank, ..Barrier::round(self.center.0, TANK_RADIUS) })],
        }
    }

    fn walls(&self) -> Vec<Wall> {
        self.barriers().iter().map(|(form, barrier)| barrier.wall(*form)).collect()
    }

    pub fn misfit(&self, others: &[Self]) -> Option<Misfit> {
        let room = Bounds::between(DVec2::ZERO, FIELD).grown(-FROM_EDGE);
        if !room.contains(self.center.0) || !self.degrees.is_finite() {
            return Some(Misfit::OffTheField);
        }
        let walls = self.walls();
        let is_near = |other: &Wall| walls.iter().any(|wall| gap(wall, other) < FROM_OTHERS);
        if !walls.iter().map(Wall::bounds).all(|bounds| room.contains(bounds.min) && room.contains(bounds.max)) {
            Some(Misfit::OffTheField)
        } else if walls.iter().any(|wall| wall.distance(LAUNCHER) < FROM_LAUNCHER) {
            Some(Misfit::NearTheLauncher)
        } else if others.iter().flat_map(Self::walls).any(|other| is_near(&other)) {
            Some(Misfit::NearAnother)
        } else {
            None
        }
    }

    /// It takes the place of the bricks that it would touch.
    pub(super) fn add_to(&self, scene: &mut Scene) {
        let walls = self.walls();
        for picture in &mut scene.pictures {
            let is_in_the_way = |center: &DVec2| walls.iter().any(|wall| wall.distance(*center) < Brick::SIZE);
            let covered: Vec<DVec2> =
                picture.bricks().map(|(square, _)| square.center()).filter(is_in_the_way).collect();
            for center in covered {
                picture.paint(center, None);
            }
        }
        for (form, barrier) in self.barriers() {
            scene.barriers_of(form).push(barrier);
        }
    }
}

/// The least distance between two walls, to within a unit or so.
fn gap(wall: &Wall, other: &Wall) -> f64 {
    const SPOTS: u32 = 20;
    let curves = wall.curves();
    let spots = curves.iter().flat_map(|curve| (0..=SPOTS).map(|spot| curve.at(f64::from(spot) / f64::from(SPOTS))));
    spots.map(|spot| other.distance(spot)).fold(f64::INFINITY, f64::min) - wall.half_width()
}
