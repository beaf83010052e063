//! The changes that the editor makes to a scene.

use super::brush::Brush;
use super::item::{self, Item, anchors};
use super::turn::Reorientation;
use crate::rules::Solution;
use crate::scene::{
    BallTable, Barrier, BrickTable, Crowd, Expect, Form, Level, LinkTable, Origin, Scene, SourceTable, WorldTable, Xy,
    ZoneTable, renumbering,
};
use bevy::math::{DVec2, dvec2};
use std::collections::BTreeSet;

/// Units above the bottom of the scene at which a new launcher stands.
const LAUNCHER_HEIGHT: f64 = 40.0;
const FIRST_PAR: u32 = 3;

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
    AddCrowd(Crowd),
    AddZone(ZoneTable),
    AddSource(SourceTable),
    AddLink(LinkTable),
    SetBarrier(Form, usize, Barrier),
    SetBall(usize, BallTable),
    SetCrowd(usize, Crowd),
    SetZone(usize, ZoneTable),
    SetSource(usize, SourceTable),
    SetLink(usize, LinkTable),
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
    /// All that is in this scene, moved by this much.
    Paste(Box<Scene>, DVec2),
    /// About this point.
    Turn(BTreeSet<Item>, Reorientation, DVec2),
    Delete(BTreeSet<Item>),
    Several(Vec<Edit>),
}

impl Edit {
    /// Items that no longer exist are passed over. Returns the items that it added.
    pub fn apply(self, scene: &mut Scene) -> BTreeSet<Item> {
        let mut added = BTreeSet::new();
        match self {
            Self::AddBarrier(form, barrier) => _ = added.insert(add_barrier(scene, form, barrier)),
            Self::AddBall(ball) => _ = added.insert(add_ball(scene, ball)),
            Self::AddCrowd(crowd) => {
                _ = added.insert(Item::Crowd(push(&mut scene.crowds, crowd, |crowd| &mut crowd.origin)))
            }
            Self::AddZone(zone) => _ = added.insert(Item::Zone(push(&mut scene.zones, zone, |zone| &mut zone.origin))),
            Self::AddSource(source) => {
                _ = added.insert(Item::Source(push(&mut scene.sources, source, |source| &mut source.origin)))
            }
            Self::AddLink(link) => _ = added.insert(Item::Link(push(&mut scene.links, link, |link| &mut link.origin))),
            Self::SetLink(index, link) => replace(&mut scene.links, index, link, |link| &mut link.origin),
            Self::SetBarrier(form, index, barrier) => {
                make_level_for(scene, &barrier);
                replace(scene.barriers_of(form), index, barrier, |barrier| &mut barrier.origin);
                follow_joint(scene, form, index);
            }
            Self::SetBall(index, ball) => replace(&mut scene.balls, index, ball, |ball| &mut ball.origin),
            Self::SetCrowd(index, crowd) => replace(&mut scene.crowds, index, crowd, |crowd| &mut crowd.origin),
            Self::SetZone(index, zone) => replace(&mut scene.zones, index, zone, |zone| &mut zone.origin),
            Self::SetSource(index, source) => replace(&mut scene.sources, index, source, |source| &mut source.origin),
            Self::SetPicture(index, picture) => {
                replace(&mut scene.pictures, index, picture, |picture| &mut picture.origin)
            }
            Self::Paint(brush, stroke) => {
                brush.paint(scene, &stroke);
                make_level_for_bricks(scene);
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
            Self::Duplicate(items, by) => added = Self::Paste(item::copy(scene, &items).into(), by).apply(scene),
            Self::Paste(copy, by) => {
                added = paste(scene, *copy);
                Self::Move(added.clone(), by).apply(scene);
            }
            Self::Turn(items, turn, center) => {
                for item in items {
                    turn.apply(scene, item, center);
                }
            }
            Self::Several(edits) => added = edits.into_iter().flat_map(|edit| edit.apply(scene)).collect(),
            Self::Delete(items) => delete(scene, &items),
        }
        added
    }
}

/// A table's `origin` says which of the file's tables it was, and so whose comments it has.
type OriginOf<T> = fn(&mut T) -> &mut Origin;

/// Adds a table that is new to the file, and returns its place in the list.
fn push<T>(list: &mut Vec<T>, new: T, origin: OriginOf<T>) -> usize {
    *origin(list.push_mut(new)) = Origin::default();
    list.len() - 1
}

fn replace<T>(list: &mut [T], index: usize, mut new: T, origin: OriginOf<T>) {
    if let Some(old) = list.get_mut(index) {
        *origin(&mut new) = *origin(old);
        *old = new;
    }
}

/// Frees the walls that are fixed to this one, if it has lost its joint.
fn follow_joint(scene: &mut Scene, form: Form, index: usize) {
    if scene.barrier(form, index).is_some_and(|barrier| barrier.joint.is_none()) {
        let number = scene.wall_number(form, index);
        scene.renumber_fixed_to(|wall| (wall != number).then_some(wall));
    }
}

/// The first target makes a scene a level.
fn make_level_for(scene: &mut Scene, barrier: &Barrier) {
    if barrier.role.is_goal() && scene.level.is_none() {
        scene.level = Some(first_level(scene));
    }
}

fn make_level_for_bricks(scene: &mut Scene) {
    if !scene.pictures.is_empty() && scene.level.is_none() {
        scene.level = Some(Level { carry: true, ..first_level(scene) });
    }
}

fn first_level(scene: &Scene) -> Level {
    let bounds = scene.bounds();
    let place = dvec2(bounds.center().x, bounds.min.y + LAUNCHER_HEIGHT);
    Level::new(10.0 * (place / 10.0).round(), FIRST_PAR)
}

fn add_barrier(scene: &mut Scene, form: Form, barrier: Barrier) -> Item {
    make_level_for(scene, &barrier);
    let count = scene.barriers_of(form).len();
    let number = scene.wall_number(form, count);
    let renumber = |wall| wall + usize::from(wall >= number);
    scene.renumber(Some, |wall| Some(renumber(wall)));
    for expect in &mut scene.expects {
        expect.wall = expect.wall.map(renumber);
    }
    Item::Barrier(form, push(scene.barriers_of(form), barrier, |barrier| &mut barrier.origin))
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
        cue.fit_count = cue.fit_count.map(|count| count + 1);
    }
    scene.renumber(|ball| Some(ball + usize::from(ball >= index)), Some);
    scene.balls.push(BallTable { origin: Origin::default(), ..ball });
    Item::Ball(index)
}

fn add_picture(scene: &mut Scene, picture: BrickTable) -> Item {
    scene.pictures.push(BrickTable { origin: Origin::default(), ..picture });
    make_level_for_bricks(scene);
    Item::Picture(scene.pictures.len() - 1)
}

fn paste(scene: &mut Scene, copy: Scene) -> BTreeSet<Item> {
    let loose = |barrier: &Barrier| Barrier { fixed_to: None, ..barrier.clone() };
    let walls: Vec<Item> = copy.barriers().map(|(form, barrier)| add_barrier(scene, form, loose(barrier))).collect();
    // Only now have the new walls their numbers.
    for ((_, barrier), &item) in copy.barriers().zip(&walls) {
        if let (Item::Barrier(form, index), Some(Item::Barrier(its_form, its_index))) =
            (item, barrier.fixed_to.map(|to| walls[to]))
        {
            scene.barriers_of(form)[index].fixed_to = Some(scene.wall_number(its_form, its_index));
        }
    }
    let mut added = BTreeSet::from_iter(walls);
    let first_ball = scene.balls.len();
    let links = copy.links.iter().filter_map(|link| link.renumbered(|ball| Some(first_ball + ball))).map(Edit::AddLink);
    let edits = copy.balls.into_iter().map(Edit::AddBall).chain(copy.crowds.into_iter().map(Edit::AddCrowd));
    let edits =
        edits.chain(copy.zones.into_iter().map(Edit::AddZone)).chain(copy.sources.into_iter().map(Edit::AddSource));
    added.extend(Edit::Several(edits.chain(links).collect()).apply(scene));

    added.extend(copy.pictures.into_iter().map(|picture| add_picture(scene, picture)));

    added
}

/// Cues and expectations follow the balls and walls that they are about, and go when those do.
fn delete(scene: &mut Scene, items: &BTreeSet<Item>) {
    let crowded =
        scene.crowds.iter().enumerate().flat_map(|(index, crowd)| std::iter::repeat_n(Item::Crowd(index), crowd.count));
    let is_kept = |item| !items.contains(&item);
    let balls = renumbering((0..scene.balls.len()).map(Item::Ball).chain(crowded).map(is_kept));
    let walls = renumbering(Item::walls(scene).map(is_kept));
    let lost = balls.iter().filter(|number| number.is_none()).count();
    if items.contains(&Item::Launcher) {
        scene.level = None;
        for cue in &mut scene.cues {
            cue.shoot = None;
            cue.launch_speed = None;
            cue.gain = None;
        }
        for expect in &mut scene.expects {
            expect.targets_left = None;
        }
    }
    scene.change_links(|number, link| is_kept(Item::Link(number)).then(|| link.clone()));
    let ball_now = |old: usize| balls.get(old).copied().unwrap_or(old.checked_sub(lost));
    scene.renumber(ball_now, |wall| walls[wall]);
    scene.expects.retain_mut(|expect| {
        if let Some(old) = expect.wall {
            expect.wall = walls[old];
            if expect.wall.is_none() {
                *expect = Expect { shift: None, angle: None, velocity: None, spin: None, ..expect.clone() };
            }
        }
        match ball_now(expect.ball.unwrap_or(0)) {
            _ if expect.wall.is_some() => {}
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

fn remove<T>(list: &mut Vec<T>, item: impl Fn(usize) -> Item, deleted: &BTreeSet<Item>) {
    let mut index = 0..;
    list.retain(|_| index.next().is_some_and(|index| !deleted.contains(&item(index))));
}
