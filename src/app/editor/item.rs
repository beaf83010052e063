//! The things in a scene that can be selected.

use crate::scene::{Form, Scene, Xy, renumbering};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Barrier(Form, usize),
    Ball(usize),
    Crowd(usize),
    Picture(usize),
    Zone(usize),
    Source(usize),
    Link(usize),
    Launcher,
}

impl Item {
    /// The barriers, in the order of their wall numbers.
    pub fn walls(scene: &Scene) -> impl Iterator<Item = Self> + use<> {
        let lists = [(Form::Wall, scene.walls.len()), (Form::Peg, scene.pegs.len()), (Form::Arc, scene.arcs.len())];
        lists.into_iter().flat_map(|(form, count)| (0..count).map(move |index| Self::Barrier(form, index)))
    }

    pub fn of_wall(scene: &Scene, number: usize) -> Option<Self> {
        Self::walls(scene).nth(number)
    }
}

/// The points that place an item.
pub fn anchors(scene: &mut Scene, item: Item) -> Vec<&mut Xy> {
    match item {
        Item::Barrier(form, index) => {
            let barrier = scene.barriers_of(form).get_mut(index).into_iter();
            barrier
                .flat_map(|barrier| barrier.points.iter_mut().chain(&mut barrier.center).chain(&mut barrier.pivot))
                .collect()
        }
        Item::Ball(index) => scene.balls.get_mut(index).map(|ball| &mut ball.position).into_iter().collect(),
        Item::Crowd(index) => scene.crowds.get_mut(index).into_iter().flat_map(|crowd| &mut crowd.within).collect(),
        Item::Picture(index) => scene.pictures.get_mut(index).map(|picture| &mut picture.corner).into_iter().collect(),
        Item::Zone(index) => scene.zones.get_mut(index).into_iter().flat_map(|zone| &mut zone.points).collect(),
        Item::Source(index) => scene.sources.get_mut(index).map(|source| &mut source.position).into_iter().collect(),
        Item::Link(index) => scene.links.get_mut(index).into_iter().flat_map(|link| &mut link.anchor).collect(),
        Item::Launcher => scene.level.iter_mut().map(|level| &mut level.launcher).collect(),
    }
}

/// A scene with only these items in it, and the links of those balls. A level has one launcher, so that is left out.
pub fn copy(scene: &Scene, items: &BTreeSet<Item>) -> Scene {
    let mut copy = Scene::default();
    for &item in items {
        match item {
            Item::Barrier(form, index) => copy.barriers_of(form).extend(scene.barrier(form, index).cloned()),
            Item::Ball(index) => copy.balls.extend(scene.balls.get(index).cloned()),
            Item::Crowd(index) => copy.crowds.extend(scene.crowds.get(index).cloned()),
            Item::Picture(index) => copy.pictures.extend(scene.pictures.get(index).cloned()),
            Item::Zone(index) => copy.zones.extend(scene.zones.get(index).cloned()),
            Item::Source(index) => copy.sources.extend(scene.sources.get(index).cloned()),
            Item::Link(_) | Item::Launcher => {}
        }
    }
    let is_copied = |item| items.contains(&item);
    let balls = renumbering((0..scene.balls.len()).map(Item::Ball).map(is_copied));
    let walls = renumbering(Item::walls(scene).map(is_copied));
    copy.links = scene.links.clone();
    copy.renumber(|ball| balls[ball], |wall| walls[wall]);
    copy
}
