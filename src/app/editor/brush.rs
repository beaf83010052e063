//! Painting bricks.

use crate::scene::{Brick, BrickTable, Grade, Scene};
use bevy::math::DVec2;

/// The most dabs between two points of a stroke, however far the view is zoomed out.
const MOST_DABS: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brush {
    /// A gem that is painted over stays a gem.
    Brick(Grade),
    /// It puts a gem in each brick, or takes them out if the stroke begins on one.
    Gem,
    Eraser,
}

impl Brush {
    pub fn paint(self, scene: &mut Scene, stroke: &[DVec2]) {
        let Some(&first) = stroke.first() else { return };
        let begins_on_gem = scene.pictures.iter().any(|picture| picture.at(first).is_some_and(|brick| brick.is_gem));
        let between = stroke.windows(2).flat_map(|side| {
            let dabs = (2.0 * side[0].distance(side[1]) / Brick::SIZE).ceil().min(MOST_DABS);
            (1..=dabs as u32).map(move |dab| side[0].lerp(side[1], f64::from(dab) / dabs))
        });
        for point in std::iter::once(first).chain(between) {
            self.dab(scene, point, !begins_on_gem);
        }
        scene.pictures.retain(|picture| picture.bricks().next().is_some());
    }

    /// It changes the brick that is there, or else adds to the last picture.
    fn dab(self, scene: &mut Scene, point: DVec2, adds_gems: bool) {
        if scene.pictures.is_empty() {
            scene.pictures.push(BrickTable::new(Brick::SIZE * (point / Brick::SIZE).round() + 0.0));
        }
        let place = scene.pictures.iter().rposition(|picture| picture.at(point).is_some());
        let last = scene.pictures.len() - 1;
        let picture = &mut scene.pictures[place.unwrap_or(last)];
        let old = picture.at(point);
        let new = match self {
            Self::Brick(grade) => Some(Brick { grade, is_gem: old.is_some_and(|old| old.is_gem) }),
            Self::Gem => old.map(|old| Brick { is_gem: adds_gems, ..old }),
            Self::Eraser => None,
        };
        picture.paint(point, new);
    }
}
