//! A piece on the table, and where it may stand.

use super::kinds::Kind;
use super::twists::Twist;
use crate::physics::Wall;
use crate::physics::geometry::Curve;
use crate::scene::{Barrier, Brick, Form, LinkTable, Scene, Xy};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

/// Units between a new piece and another piece, and the edge of the field.
const FROM_OTHERS: f64 = 30.0;
const FROM_EDGE: f64 = 10.0;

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
    /// Units between a new piece and the launcher.
    pub const FROM_LAUNCHER: f64 = 150.0;

    pub fn parts(&self) -> Scene {
        self.kind.parts(self.center.0, self.degrees)
    }

    /// The room that it takes: its walls, and a peg for each of its balls.
    pub fn footprint(&self) -> Vec<Wall> {
        let parts = self.parts();
        let balls = parts.balls.iter().map(|ball| Barrier::round(ball.position.0, ball.radius).wall(Form::Peg));
        parts.barriers().map(|(form, barrier)| barrier.wall(form)).chain(balls).collect()
    }

    /// Units from a point to its nearest part.
    pub fn distance(&self, point: DVec2) -> f64 {
        self.footprint().iter().map(|wall| wall.distance(point)).fold(f64::INFINITY, f64::min)
    }

    pub fn misfit(&self, others: &[Self], twist: Twist) -> Option<Misfit> {
        if !self.is_on_field(twist, FROM_EDGE) {
            return Some(Misfit::OffTheField);
        }
        let walls = self.footprint();
        let is_near = |other: &Wall| walls.iter().any(|wall| gap(wall, other) < FROM_OTHERS);
        if self.distance(twist.launcher()) < Self::FROM_LAUNCHER {
            Some(Misfit::NearTheLauncher)
        } else if others.iter().flat_map(Self::footprint).any(|other| is_near(&other)) {
            Some(Misfit::NearAnother)
        } else {
            None
        }
    }

    /// Whether all of it is inside the field, by this many units.
    pub(super) fn is_on_field(&self, twist: Twist, margin: f64) -> bool {
        let edge = twist.outline().wall(Form::Wall);
        let is_inside = |wall: &Wall| spots(wall).all(|spot| edge.encloses(spot)) && gap(wall, &edge) >= margin;
        self.center.0.is_finite() && self.degrees.is_finite() && self.footprint().iter().all(is_inside)
    }

    /// Whether it stays off the board while this rule lasts: it is switched off, or in the way of a roof or a launcher.
    pub fn sits_out(&self, twist: Twist) -> bool {
        let is_in_the_way = !self.is_on_field(twist, 0.0) || self.distance(twist.launcher()) < FROM_OTHERS;
        is_in_the_way || twist == Twist::SwitchedOff(self.kind)
    }

    /// It takes the place of the bricks that it would touch.
    pub(super) fn add_to(&self, scene: &mut Scene) {
        let walls = self.footprint();
        let is_covered = |center: DVec2| walls.iter().any(|wall| wall.distance(center) < Brick::SIZE);
        for picture in &mut scene.pictures {
            let centers = picture.bricks().map(|(square, _)| square.center());
            for center in centers.filter(|&center| is_covered(center)).collect::<Vec<_>>() {
                picture.paint(center, None);
            }
        }
        let parts = self.parts();
        for (form, barrier) in parts.barriers() {
            scene.barriers_of(form).push(barrier.clone());
        }
        let first_ball = scene.balls.len();
        scene.links.extend(parts.links.into_iter().map(|link| LinkTable { ball: first_ball + link.ball, ..link }));
        scene.balls.extend(parts.balls);
    }
}

/// Points along a wall's middle line.
fn spots(wall: &Wall) -> impl Iterator<Item = DVec2> {
    const SPOTS: u32 = 20;
    let along = |curve: Curve| (0..=SPOTS).map(move |spot| curve.at(f64::from(spot) / f64::from(SPOTS)));
    wall.curves().into_iter().flat_map(along)
}

/// The least distance between two walls, to within a unit or so.
fn gap(wall: &Wall, other: &Wall) -> f64 {
    spots(wall).map(|spot| other.distance(spot)).fold(f64::INFINITY, f64::min) - wall.half_width()
}
