//! The changes that the editor makes to a scene.

use super::brush::Brush;
use crate::rules::Solution;
use crate::scene::{
    BallTable, Barrier, BrickTable, Crowd, Form, Level, Origin, Scene, SourceTable, WorldTable, Xy, ZoneTable,
};
use bevy::math::{DVec2, dvec2};
use std::collections::BTreeSet;

/// Units above the bottom of the scene at which a new launcher stands.
const LAUNCHER_HEIGHT: f64 = 40.0;
const FIRST_PAR: u32 = 3;

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Barrier(Form, usize),
    Ball(usize),
    Crowd(usize),
    Picture(usize),
    Zone(usize),
    Source(usize),
    Launcher,
}

/// What a scene has apart from its lists.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub title: String,
    pub about: String,
    pub world: WorldTable,
    pub level: Option<Level>,
}

impl Header {
    pub fn of(scene: &Scene) -> Self {
        Self { title: scene.title.clone(), about: scene.about.clone(), world: scene.world, level: scene.level.clone() }
    }
}

#[derive(Clone, Debug)]
pub enum Edit {
    AddBarrier(Form, Barrier),
    AddBall(BallTable),
    AddZone(ZoneTable),
    AddSource(SourceTable),
    SetBarrier(Form, usize, Barrier),
    SetBall(usize, BallTable),
    SetCrowd(usize, Crowd),
    SetZone(usize, ZoneTable),
    SetSource(usize, SourceTable),
    SetPicture(usize, BrickTable),
    /// Along a line through these points.
    Paint(Brush, Vec<DVec2>),
    SetHeader(Header),
    /// The cues and the expectations.
    RemoveScript,
    StoreSolution(Solution),
    PlaceLauncher(DVec2),
    Move(BTreeSet<Item>, DVec2),
    /// The copies are moved by this much.
    Duplicate(BTreeSet<Item>, DVec2),
    Delete(BTreeSet<Item>),
}

impl Edit {
    /// Items that no longer exist are passed over. Returns the items that it added.
    pub fn apply(self, scene: &mut Scene) -> BTreeSet<Item> {
        let mut added = BTreeSet::new();
        match self {
            Self::AddBarrier(form, barrier) => _ = added.insert(add_barrier(scene, form, barrier)),
            Self::AddBall(ball) => _ = added.insert(add_ball(scene, ball)),
            Self::AddZone(zone) => _ = added.insert(add_zone(scene, zone)),
            Self::AddSource(source) => _ = added.insert(add_source(scene, source)),
            Self::SetBarrier(form, index, barrier) => {
                make_level_for(scene, &barrier);
                replace(scene.barriers_of(form), index, barrier);
            }
            Self::SetBall(index, ball) => replace(&mut scene.balls, index, ball),
            Self::SetCrowd(index, crowd) => replace(&mut scene.crowds, index, crowd),
            Self::SetZone(index, zone) => replace(&mut scene.zones, index, zone),
            Self::SetSource(index, source) => replace(&mut scene.sources, index, source),
            Self::SetPicture(index, picture) => replace(&mut scene.pictures, index, picture),
            Self::Paint(brush, stroke) => {
                let had_bricks = !scene.pictures.is_empty();
                brush.paint(scene, &stroke);
                if !had_bricks && !scene.pictures.is_empty() && scene.level.is_none() {
                    scene.level = Some(Level { carry: true, ..first_level(scene) });
                }
            }
            Self::SetHeader(Header { title, about, world, level }) => {
                *scene = Scene { title, about, world, level, ..std::mem::take(scene) }
            }
            Self::RemoveScript => {
                scene.cues.clear();
                scene.expects.clear();
            }
            Self::StoreSolution(solution) => solution.store_in(scene),
            Self::PlaceLauncher(at) => {
                scene.level.get_or_insert(Level::new(at, FIRST_PAR)).launcher = Xy(at);
            }
            Self::Move(items, by) => {
                for item in items {
                    for point in anchors(scene, item) {
                        point.0 += by;
                    }
                }
            }
            Self::Duplicate(items, by) => {
                added = items.into_iter().filter_map(|item| duplicate(scene, item)).collect();
                Self::Move(added.clone(), by).apply(scene);
            }
            Self::Delete(items) => delete(scene, &items),
        }
        added
    }
}

fn replace<T>(list: &mut [T], index: usize, new: T) {
    if let Some(old) = list.get_mut(index) {
        *old = new;
    }
}

/// The points that place an item.
fn anchors(scene: &mut Scene, item: Item) -> Vec<&mut Xy> {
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
        Item::Launcher => scene.level.iter_mut().map(|level| &mut level.launcher).collect(),
    }
}

/// The first target makes a scene a level.
fn make_level_for(scene: &mut Scene, barrier: &Barrier) {
    if barrier.role.is_goal() && scene.level.is_none() {
        scene.level = Some(first_level(scene));
    }
}

fn first_level(scene: &Scene) -> Level {
    let bounds = scene.bounds();
    let place = dvec2(bounds.center().x, bounds.min.y + LAUNCHER_HEIGHT);
    Level::new(10.0 * (place / 10.0).round(), FIRST_PAR)
}

fn add_barrier(scene: &mut Scene, form: Form, barrier: Barrier) -> Item {
    make_level_for(scene, &barrier);
    let list = scene.barriers_of(form);
    list.push(Barrier { origin: Origin::default(), ..barrier });
    Item::Barrier(form, list.len() - 1)
}

fn add_ball(scene: &mut Scene, ball: BallTable) -> Item {
    let index = scene.balls.len();
    // The crowds' balls are numbered after the listed ones.
    for expect in scene.expects.iter_mut().filter(|expect| expect.is_about_a_ball()) {
        let number = expect.ball.unwrap_or(0);
        if number >= index {
            expect.ball = Some(number + 1);
        }
    }
    for cue in scene.cues.iter_mut().filter(|cue| cue.frame == 0) {
        cue.ball_count = cue.ball_count.map(|count| count + 1);
    }
    scene.balls.push(BallTable { origin: Origin::default(), ..ball });
    Item::Ball(index)
}

fn add_zone(scene: &mut Scene, zone: ZoneTable) -> Item {
    scene.zones.push(ZoneTable { origin: Origin::default(), ..zone });
    Item::Zone(scene.zones.len() - 1)
}

fn add_source(scene: &mut Scene, source: SourceTable) -> Item {
    scene.sources.push(SourceTable { origin: Origin::default(), ..source });
    Item::Source(scene.sources.len() - 1)
}

fn duplicate(scene: &mut Scene, item: Item) -> Option<Item> {
    match item {
        Item::Barrier(form, index) => {
            scene.barriers_of(form).get(index).cloned().map(|barrier| add_barrier(scene, form, barrier))
        }
        Item::Ball(index) => scene.balls.get(index).cloned().map(|ball| add_ball(scene, ball)),
        Item::Crowd(index) => scene.crowds.get(index).cloned().map(|crowd| {
            scene.crowds.push(crowd);
            Item::Crowd(scene.crowds.len() - 1)
        }),
        Item::Picture(index) => scene.pictures.get(index).cloned().map(|picture| {
            scene.pictures.push(BrickTable { origin: Origin::default(), ..picture });
            Item::Picture(scene.pictures.len() - 1)
        }),
        Item::Zone(index) => scene.zones.get(index).cloned().map(|zone| add_zone(scene, zone)),
        Item::Source(index) => scene.sources.get(index).cloned().map(|source| add_source(scene, source)),
        Item::Launcher => None,
    }
}

/// Expectations follow the balls and walls that they are about, and go when those do.
fn delete(scene: &mut Scene, items: &BTreeSet<Item>) {
    let crowded =
        scene.crowds.iter().enumerate().flat_map(|(index, crowd)| std::iter::repeat_n(Item::Crowd(index), crowd.count));
    let balls = renumbering((0..scene.balls.len()).map(Item::Ball).chain(crowded), items);
    let walls = renumbering((0..scene.walls.len()).map(|index| Item::Barrier(Form::Wall, index)), items);
    let lost = balls.iter().filter(|number| number.is_none()).count();
    if items.contains(&Item::Launcher) {
        scene.level = None;
        for cue in &mut scene.cues {
            cue.shoot = None;
        }
        scene.cues.retain(|cue| cue.actions().next().is_some());
        for expect in &mut scene.expects {
            expect.targets_left = None;
        }
    }
    scene.expects.retain_mut(|expect| {
        let old = expect.ball.unwrap_or(0);
        match balls.get(old).copied().unwrap_or(old.checked_sub(lost)) {
            Some(new) => expect.ball = expect.ball.and(Some(new)),
            None => {
                expect.ball = None;
                expect.position = None;
                expect.velocity = None;
                expect.spin = None;
                expect.within = None;
            }
        }
        expect.inside = expect.inside.and_then(|wall| walls[wall]);
        expect.energy_ratio = expect.energy_ratio.filter(|_| lost == 0 || lost < balls.len());
        expect.expects_anything()
    });
    for form in [Form::Wall, Form::Peg, Form::Arc] {
        remove(scene.barriers_of(form), |index| Item::Barrier(form, index), items);
    }
    remove(&mut scene.balls, Item::Ball, items);
    remove(&mut scene.crowds, Item::Crowd, items);
    remove(&mut scene.pictures, Item::Picture, items);
    remove(&mut scene.zones, Item::Zone, items);
    remove(&mut scene.sources, Item::Source, items);
    scene.drop_impossible_expects();
}

fn renumbering(all: impl Iterator<Item = Item>, deleted: &BTreeSet<Item>) -> Vec<Option<usize>> {
    let mut next = 0..;
    all.map(|item| if deleted.contains(&item) { None } else { next.next() }).collect()
}

fn remove<T>(list: &mut Vec<T>, item: impl Fn(usize) -> Item, deleted: &BTreeSet<Item>) {
    let mut index = 0..;
    list.retain(|_| index.next().is_some_and(|index| !deleted.contains(&item(index))));
}
