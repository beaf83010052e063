//! Rotating and mirroring items, with their motion.

use super::item::{Item, anchors};
use crate::physics::geometry::{Bounds, direction};
use crate::scene::{Barrier, BrickTable, JointKey, Key, Scene, Xy};
use bevy::math::{DVec2, dvec2};

/// Turned numbers are rounded to this many parts of a unit, so that a right angle leaves them whole.
const PARTS: f64 = 1e6;

fn rounded(pair: DVec2) -> DVec2 {
    (pair * PARTS).round() / PARTS + 0.0
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reorientation {
    /// In degrees, counter-clockwise.
    By(f64),
    LeftToRight,
    TopToBottom,
}

impl Reorientation {
    fn vector(self, vector: DVec2) -> DVec2 {
        match self {
            Self::By(degrees) => rounded(direction(degrees.to_radians()).rotate(vector)),
            Self::LeftToRight => dvec2(-vector.x, vector.y) + 0.0,
            Self::TopToBottom => dvec2(vector.x, -vector.y) + 0.0,
        }
    }

    fn is_mirror(self) -> bool {
        !matches!(self, Self::By(_))
    }

    fn spin(self, spin: f64) -> f64 {
        if self.is_mirror() { 0.0 - spin } else { spin }
    }

    /// Bricks and a crowd's box stay upright, and are carried round by their middles.
    pub fn apply(self, scene: &mut Scene, item: Item, center: DVec2) -> Option<()> {
        let place = |point: DVec2| rounded(center + self.vector(point - center));
        let redirect = |Xy(vector): &mut Xy| *vector = self.vector(*vector);
        match item {
            Item::Picture(index) => {
                let picture = scene.pictures.get_mut(index)?;
                let half = self.flip(picture) / 2.0;
                picture.corner.0 = place(picture.corner.0 + half) - half;
                return Some(());
            }
            Item::Crowd(index) => {
                let within = &mut scene.crowds.get_mut(index)?.within;
                let middle = Bounds::between(within[0].0, within[1].0).center();
                *within = within.map(|corner| Xy(corner.0 + place(middle) - middle));
                return Some(());
            }
            Item::Barrier(form, index) => self.barrier(scene.barriers_of(form).get_mut(index)?),
            Item::Ball(index) => {
                let ball = scene.balls.get_mut(index)?;
                redirect(&mut ball.velocity);
                ball.spin = self.spin(ball.spin);
            }
            Item::Zone(index) => scene.zones.get_mut(index)?.gravity.iter_mut().for_each(redirect),
            Item::Source(index) => redirect(&mut scene.sources.get_mut(index)?.velocity),
            Item::Link(_) | Item::Launcher => {}
        }
        for point in anchors(scene, item) {
            point.0 = place(point.0);
        }
        Some(())
    }

    /// All but its place.
    fn barrier(self, barrier: &mut Barrier) {
        barrier.velocity.0 = self.vector(barrier.velocity.0);
        barrier.axis = barrier.axis.map(|axis| Xy(self.vector(axis.0)));
        barrier.angles = barrier.angles.map(|Xy(angles)| match self {
            Self::By(degrees) => Xy(angles + degrees),
            Self::LeftToRight => Xy(180.0 - dvec2(angles.y, angles.x)),
            Self::TopToBottom => Xy(0.0 - dvec2(angles.y, angles.x)),
        });
        if !self.is_mirror() {
            return;
        }
        // Its solid side is its left.
        if barrier.one_way {
            barrier.points.reverse();
        }
        if barrier.joint == Some(JointKey::Hinge) {
            barrier.limits = barrier.limits.map(|Xy(limits)| Xy(0.0 - dvec2(limits.y, limits.x)));
            barrier.rest = self.spin(barrier.rest);
            barrier.pull = barrier.pull.map(|pull| self.spin(pull));
        }
        let way = barrier.full_swing().unwrap_or(barrier.spin);
        barrier.spin = self.spin(barrier.spin.copysign(way));
        barrier.swing = barrier.swing.map(f64::abs);
        if self == Self::LeftToRight {
            barrier.key = barrier.key.map(|key| match key {
                Key::Left => Key::Right,
                Key::Right => Key::Left,
                Key::Down => Key::Down,
            });
        }
    }

    /// Returns the way from the picture's corner to the opposite one.
    fn flip(self, picture: &mut BrickTable) -> DVec2 {
        let width = picture.rows.iter().map(String::len).max().unwrap_or(0);
        match self {
            Self::By(_) => {}
            Self::TopToBottom => picture.rows.reverse(),
            Self::LeftToRight => {
                for row in &mut picture.rows {
                    *row = format!("{row:.<width$}").chars().rev().collect();
                }
            }
        }
        dvec2(width as f64, -(picture.rows.len() as f64)) * picture.size
    }
}
