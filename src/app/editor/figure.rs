//! Items as shapes on screen: where they are, their handles, and how they are drawn.

use super::edit::Edit;
use super::item::Item;
use super::tools::{ARROW_SECONDS, chain, round};
use crate::app::theme::{self, CYAN, MUTED, VIOLET};
use crate::app::view::{Inked, Pen, pieces};
use crate::physics::geometry::{Bounds, direction};
use crate::physics::{Ball, Shape, Wall};
use crate::scene::{BallTable, Brick, Form, LinkTable, Scene, SourceTable, Xy};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::Color32;

/// With more balls than this, their velocities are not drawn.
const MOST_ARROWS: usize = 500;

/// Every item, with a wall of its shape for picking and outlining it.
pub fn items(scene: &Scene) -> impl Iterator<Item = (Item, Wall)> {
    let disc = |position, radius| Wall { position, ..Wall::new(Shape::Peg { radius }) };
    let lists = [(Form::Wall, &scene.walls), (Form::Peg, &scene.pegs), (Form::Arc, &scene.arcs)].into_iter();
    let barriers = lists.flat_map(|(form, list)| {
        list.iter().enumerate().map(move |(index, barrier)| (Item::Barrier(form, index), barrier.wall(form)))
    });
    let balls = scene
        .balls
        .iter()
        .enumerate()
        .map(move |(index, ball)| (Item::Ball(index), disc(ball.position.0, ball.radius)));
    let crowds = scene.crowds.iter().enumerate().map(|(index, crowd)| {
        let [Xy(a), Xy(b)] = crowd.within;
        (Item::Crowd(index), chain([a, dvec2(b.x, a.y), b, dvec2(a.x, b.y)], true).wall(Form::Wall))
    });
    let zones = scene.zones.iter().enumerate().map(|(index, zone)| (Item::Zone(index), zone.zone().outline()));
    let sources = scene.sources.iter().enumerate();
    let sources = sources.map(move |(index, source)| (Item::Source(index), disc(source.position.0, source.radius)));
    let pictures = scene.pictures.iter().enumerate().filter(|(_, picture)| picture.bricks().next().is_some());
    let pictures = pictures.map(|(index, picture)| {
        (Item::Picture(index), Brick::wall(picture.bricks().map(|(square, _)| square).collect()))
    });
    let links = scene.links.iter().enumerate().filter_map(|(index, link)| {
        let [from, to] = link.ends(&scene.balls)?;
        Some((Item::Link(index), Wall::new(Shape::segment(from, to))))
    });
    zones
        .chain(pictures)
        .chain(links)
        .chain(barriers)
        .chain(sources)
        .chain(balls)
        .chain(crowds)
        .chain(scene.level.iter().map(move |level| (Item::Launcher, disc(level.launcher.0, pieces::LAUNCHER_RADIUS))))
}

/// The item nearest to a point, within `range`. Of two that it is inside, it is the later. Failing
/// that, it is a brick or a zone that the point is in.
pub fn pick(scene: &Scene, point: DVec2, range: f64) -> Option<Item> {
    let distances = items(scene).map(|(item, shape)| (item, shape.distance(point).max(0.0)));
    let near = distances.filter(|&(_, distance)| distance < range);
    let nearest = near.reduce(|best, next| if next.1 <= best.1 { next } else { best }).map(|(item, _)| item);
    let nearest =
        nearest.or_else(|| scene.pictures.iter().rposition(|picture| picture.at(point).is_some()).map(Item::Picture));
    nearest.or_else(|| scene.zones.iter().rposition(|zone| zone.zone().outline().encloses(point)).map(Item::Zone))
}

/// The centre of the box around the items that are `wanted`.
pub fn middle(scene: &Scene, wanted: impl Fn(Item) -> bool) -> DVec2 {
    items(scene).filter(|&(item, _)| wanted(item)).map(|(_, shape)| shape.bounds()).collect::<Bounds>().center()
}

/// The items that lie wholly in the box.
pub fn items_within(scene: &Scene, within: Bounds) -> impl Iterator<Item = Item> {
    let is_within = move |bounds: Bounds| within.contains(bounds.min) && within.contains(bounds.max);
    items(scene).filter(move |(_, shape)| is_within(shape.bounds())).map(|(item, _)| item)
}

/// The points that reshape an item: its corners and its pivot, an arc's ends, a peg's rim, a ball's or a source's
/// velocity, and a link's anchor.
pub fn handles(scene: &Scene, item: Item, grid: f64) -> Vec<DVec2> {
    match item {
        Item::Barrier(form, index) => {
            let Some(barrier) = scene.barrier(form, index) else { return Vec::new() };
            let on_rim = |degrees: f64| {
                barrier.center.unwrap_or_default().0
                    + direction(degrees.to_radians()) * barrier.radius.unwrap_or_default()
            };
            match (form, barrier.angles) {
                (Form::Wall, _) => {
                    let pivot = barrier.turns().then(|| barrier.middle());
                    barrier.points.iter().map(|point| point.0).chain(pivot).collect()
                }
                (Form::Arc, Some(Xy(angles))) => vec![on_rim(angles.x), on_rim(angles.y)],
                (Form::Arc | Form::Peg, _) => vec![on_rim(0.0)],
            }
        }
        Item::Ball(index) => {
            let tip = |ball: &BallTable| velocity_handle(&ball.ball(), grid);
            scene.balls.get(index).map(tip).into_iter().collect()
        }
        Item::Source(index) => {
            let tip = |source: &SourceTable| velocity_handle(&source.source().ball, grid);
            scene.sources.get(index).map(tip).into_iter().collect()
        }
        Item::Zone(index) => {
            scene.zones.get(index).into_iter().flat_map(|zone| &zone.points).map(|point| point.0).collect()
        }
        Item::Crowd(index) => {
            scene.crowds.get(index).into_iter().flat_map(|crowd| crowd.within).map(|corner| corner.0).collect()
        }
        Item::Link(index) => {
            scene.links.get(index).and_then(|link| link.anchor).map(|anchor| anchor.0).into_iter().collect()
        }
        Item::Picture(_) | Item::Launcher => Vec::new(),
    }
}

/// At rest it waits beside the ball, so that the ball itself can be dragged.
fn velocity_handle(ball: &Ball, grid: f64) -> DVec2 {
    let is_still = ball.velocity == DVec2::ZERO;
    ball.position + if is_still { DVec2::X * (ball.radius + grid) } else { ball.velocity * ARROW_SECONDS }
}

/// The edit that puts a handle at `to`.
pub fn reshape(scene: &Scene, item: Item, handle: usize, to: DVec2, grid: f64) -> Option<Edit> {
    match item {
        Item::Barrier(form, index) => {
            let mut barrier = scene.barrier(form, index)?.clone();
            let arm = to - barrier.center.unwrap_or_default().0;
            if let Some(point) = barrier.points.get_mut(handle) {
                // A flipper's hinge goes with the end that it is on.
                barrier.pivot = barrier.pivot.map(|pivot| if pivot == *point { Xy(to) } else { pivot });
                point.0 = to;
            } else if form == Form::Wall {
                barrier.pivot = Some(Xy(to));
            }
            if let Some(radius) = &mut barrier.radius {
                *radius = round(arm.length(), grid);
            }
            if let Some(Xy(angles)) = &mut barrier.angles {
                angles[handle] = arm.to_angle().to_degrees().round();
                // The two ends must stay less than a turn apart, or the arc would close.
                *angles = angles.map(|angle| angle.rem_euclid(360.0));
            }
            Some(Edit::SetBarrier(form, index, barrier))
        }
        Item::Ball(index) => {
            let ball = scene.balls.get(index)?;
            Some(Edit::SetBall(
                index,
                BallTable { velocity: Xy((to - ball.position.0) / ARROW_SECONDS), ..ball.clone() },
            ))
        }
        Item::Source(index) => {
            let source = scene.sources.get(index)?;
            let velocity = Xy((to - source.position.0) / ARROW_SECONDS);
            Some(Edit::SetSource(index, SourceTable { velocity, ..source.clone() }))
        }
        Item::Zone(index) => {
            let mut zone = scene.zones.get(index)?.clone();
            zone.points.get_mut(handle)?.0 = to;
            Some(Edit::SetZone(index, zone))
        }
        Item::Crowd(index) => {
            let mut crowd = scene.crowds.get(index)?.clone();
            crowd.within.get_mut(handle)?.0 = to;
            Some(Edit::SetCrowd(index, crowd))
        }
        Item::Link(index) => {
            Some(Edit::SetLink(index, LinkTable { anchor: Some(Xy(to)), ..scene.links.get(index)?.clone() }))
        }
        Item::Picture(_) | Item::Launcher => None,
    }
}

pub fn draw(pen: &mut Pen, scene: &Scene) {
    pieces::still_life(pen, scene);
    for (index, ball) in scene.all_balls().enumerate() {
        let color = match scene.balls.get(index).and_then(BallTable::rgb) {
            Some([red, green, blue]) => Color32::from_rgb(red, green, blue),
            None if scene.level.is_some() => VIOLET,
            None => theme::ball_color(index),
        };
        pen.ball(ball.position, ball.radius, color);
    }
    for (form, barrier) in scene.barriers() {
        let limits = barrier.limits.filter(|_| barrier.turns()).into_iter().flat_map(|limits| limits.0.to_array());
        for angle in limits.map(f64::to_radians).filter(|angle| angle.is_finite()).chain(barrier.full_swing()) {
            let swung = Wall { angle, ..barrier.wall(form) };
            pieces::outline(pen, &swung, pen.points(swung.thickness).max(2.0), CYAN.faded(0.2));
        }
    }
    // A cue's ball cannot be picked, but it should not be a surprise.
    for ball in scene.cues.iter().filter_map(|cue| cue.spawn.as_ref()) {
        pen.ring(ball.position.0, ball.radius, 1.2, MUTED);
    }
    for ball in scene.balls.iter().take(MOST_ARROWS).filter(|ball| ball.velocity.0 != DVec2::ZERO) {
        pen.arrow(ball.position.0, ball.position.0 + ball.velocity.0 * ARROW_SECONDS, 1.4, CYAN.faded(0.8));
    }
    for (_, outline) in items(scene).filter(|(item, _)| matches!(item, Item::Crowd(_))) {
        for side in outline.curves() {
            pen.dashes(side.at(0.0), side.at(1.0), 1.0, MUTED);
        }
    }
    if let Some(level) = &scene.level {
        pieces::launcher(pen, level.launcher.0, DVec2::Y);
    }
}
