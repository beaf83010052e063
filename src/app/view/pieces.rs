//! How each kind of wall looks. They differ in shape as well as in colour.

use super::{Ink, Inked, Pen, bricks, fixtures, gates, machines};
use crate::app::theme::{AMBER, BLUE, BRASS, CORAL, CYAN, Colors, GREEN, MUTED, NIGHT, ORANGE, PINK, TEXT, VIOLET};
use crate::physics::geometry::{Curve, Line};
use crate::physics::{Shape, Wall};
use crate::scene::{Barrier, Role, Scene};
use bevy::math::DVec2;
use bevy_egui::egui::{Color32, Vec2};

/// With more walls than this, their glow would only be a haze.
const MOST_GLOWING: usize = 400;
/// A level is a thumbnail, too small for ornament, under this many points to a unit and this width in points.
const THUMBNAIL_SCALE: f64 = 0.3;
const THUMBNAIL_WIDTH: f32 = 300.0;
const MOST_STRETCHES: f64 = 400.0;

/// In units.
pub const LAUNCHER_RADIUS: f64 = 17.0;

/// What a wall is drawn as.
#[derive(Clone, Copy)]
pub struct Look {
    role: Role,
    armour: f64,
    is_flipper: bool,
    /// The colour of a plain wall.
    plain: Color32,
}

impl Look {
    pub fn of(barrier: &Barrier, colors: Colors) -> Self {
        let plain = if barrier.is_jointed() { BRASS } else { colors.wall };
        Self { role: barrier.role, armour: barrier.armour, is_flipper: barrier.swing.is_some(), plain }
    }

    pub fn color(self) -> Color32 {
        match self.role {
            Role::Wall if self.is_flipper => CYAN,
            Role::Wall => self.plain,
            Role::Drain => CORAL,
            Role::Sensor => MUTED,
            Role::Paddle => CYAN,
            Role::Kicker => GREEN,
            Role::Target if self.armour > 0.0 => CORAL,
            Role::Target => AMBER,
            Role::Lock => VIOLET,
            Role::Splitter => TEXT,
            Role::Booster => ORANGE,
            Role::Multiplier => PINK,
            Role::Refill => BLUE,
            Role::Tank => ORANGE,
        }
    }
}

/// A scene as its file has it, without its balls.
pub fn still_life(pen: &mut Pen, scene: &Scene) {
    let colors = Colors::of_scene(scene);
    let walls: Vec<_> =
        scene.barriers().map(|(form, barrier)| (barrier.wall(form), Look::of(barrier, colors))).collect();
    if let Some(arena) = scene.arena() {
        floor(pen, &walls[arena].0, scene, scene.world.gravity.0);
    }
    for zone in &scene.zones {
        fixtures::zone(pen, &zone.zone());
    }
    for source in &scene.sources {
        fixtures::source(pen, &source.source());
    }
    bricks::draw(pen, scene, false, |_| true);
    for (table, link) in scene.links.iter().zip(scene.all_links()) {
        table.ends(&scene.balls).into_iter().for_each(|ends| machines::link(pen, &link, ends, scene.world.gravity.0));
    }
    pieces(pen, walls.into_iter(), scene.barriers().count());
}

/// A level as its file has it, with its loose balls.
pub fn level_at_rest(pen: &mut Pen, scene: &Scene) {
    still_life(pen, scene);
    for ball in scene.all_balls() {
        pen.ball(ball.position, ball.radius, VIOLET);
    }
}

/// In a level, gravity shows as arrows all over it.
pub fn floor(pen: &mut Pen, arena: &Wall, scene: &Scene, gravity: DVec2) {
    let colors = Colors::of_scene(scene);
    // A level's backdrop shows through.
    pen.tint(arena, colors.floor.faded(if scene.level.is_some() && !is_thumbnail(pen) { 0.35 } else { 0.6 }));
    if scene.level.is_some() && !is_thumbnail(pen) {
        fixtures::pull(pen, arena, gravity, colors.wall.faded(0.07));
    }
}

fn is_thumbnail(pen: &Pen) -> bool {
    pen.view.scale < THUMBNAIL_SCALE && pen.view.rect.width() < THUMBNAIL_WIDTH
}

/// The wall's middle line, at this width in points.
pub fn outline(pen: &mut Pen, wall: &Wall, width: f32, ink: impl Into<Ink> + Copy) {
    for curve in without_caps(wall) {
        pen.curve(curve, width, ink);
    }
}

/// An arc is drawn with round ends, so the points that cap it would only double their glow.
fn without_caps(wall: &Wall) -> Vec<Curve> {
    let mut curves = wall.curves();
    match wall.shape {
        Shape::Arc { .. } => curves.truncate(1),
        Shape::Smooth { .. } if curves.len() > 1 => curves.retain(|curve| curve.at(0.0) != curve.at(1.0)),
        Shape::Chain { .. } | Shape::Smooth { .. } | Shape::Peg { .. } => {}
    }
    curves
}

/// Short stretches along the wall's middle line, or round a peg, about `spacing` points long.
fn stretches(pen: &Pen, wall: &Wall, spacing: f64) -> Vec<Line> {
    let curves = match wall.shape {
        Shape::Peg { .. } => Wall { shape: Shape::circle(wall.half_width()), ..wall.clone() }.curves(),
        Shape::Chain { .. } | Shape::Smooth { .. } | Shape::Arc { .. } => without_caps(wall),
    };
    let mut stretches = Vec::new();
    for curve in curves {
        match curve {
            Curve::Straight(side) => stretches.extend(pen.along(side.line.anchor, side.line.at(1.0), spacing)),
            Curve::Round(arc) => {
                let count = (arc.radius * arc.span / pen.units(spacing)).ceil().clamp(1.0, MOST_STRETCHES);
                let corner = |number: u32| curve.at(f64::from(number) / count);
                stretches.extend((0..count as u32).map(|number| Line::through(corner(number), corner(number + 1))));
            }
        }
    }
    stretches
}

/// These walls, of which there are about `count`, with their joints.
pub fn pieces(pen: &mut Pen, walls: impl Iterator<Item = (Wall, Look)>, count: usize) {
    let mut with_joints = Vec::new();
    for (wall, look) in walls {
        machines::mounting(pen, &wall);
        piece(pen, &wall, look, count);
        with_joints.extend(wall.joint.is_some().then_some(wall));
    }
    with_joints.iter().for_each(|wall| machines::hinge(pen, wall));
}

/// One wall of `count`.
pub fn piece(pen: &mut Pen, wall: &Wall, look: Look, count: usize) {
    let color = look.color();
    if wall.one_way {
        wedges(pen, wall, color);
    }
    if look.role == Role::Sensor {
        return dashes(pen, wall, color);
    }
    let is_thumbnail = is_thumbnail(pen);
    if look.role == Role::Drain && !is_thumbnail {
        return pit(pen, wall, color);
    }
    if look.role == Role::Tank {
        return gates::tank(pen, wall, color);
    }
    if look.role.is_gate() {
        return gates::gate(pen, wall, look.role, color, is_thumbnail);
    }
    let width = pen.points(2.0 * wall.half_width()).max(if is_thumbnail { 1.4 } else { 2.0 });
    let glow = match look.role {
        _ if is_thumbnail || count > MOST_GLOWING => 0.0,
        Role::Wall => 7.0,
        _ => 14.0,
    };
    outline(pen, wall, width, color.glowing(glow));
    if width > 9.0 {
        outline(pen, wall, width - 4.5, color.lerp_to_gamma(NIGHT, 0.7));
    }
    if is_thumbnail {
        return;
    }
    let has_pivot =
        (wall.spin != 0.0 || look.is_flipper) && !wall.is_closed() && !matches!(wall.shape, Shape::Arc { .. });
    if has_pivot && !wall.is_jointed() {
        pen.dot(wall.position, 3.0, TEXT);
    }
    match look.role {
        Role::Kicker => chevrons(pen, wall, color),
        Role::Target if look.armour > 0.0 => plates(pen, wall, color, look.armour),
        Role::Target => gem(pen, wall, color),
        Role::Lock => links(pen, wall, color),
        _ => {}
    }
}

/// A vector square to the stretch, this many points long.
fn across(pen: &Pen, stretch: Line, points: f64) -> DVec2 {
    stretch.direction.perp().normalize_or_zero() * pen.units(points)
}

/// The point halfway along the stretches, and the one that it is on.
fn halfway(stretches: &[Line]) -> Option<(DVec2, Line)> {
    let middle = *stretches.get(stretches.len() / 2)?;
    Some((middle.at(if stretches.len() % 2 == 1 { 0.5 } else { 0.0 }), middle))
}

fn dashes(pen: &mut Pen, wall: &Wall, color: Color32) {
    for dash in stretches(pen, wall, 12.0) {
        pen.line(dash.at(0.25), dash.at(0.75), 1.5, color);
    }
}

/// A dark slot or hole.
fn pit(pen: &mut Pen, wall: &Wall, color: Color32) {
    let width = pen.points(2.0 * wall.half_width()).max(6.0);
    outline(pen, wall, width + 3.0, color.glowing(12.0));
    outline(pen, wall, width, Color32::BLACK);
}

/// They point the way that balls can pass.
fn wedges(pen: &mut Pen, wall: &Wall, color: Color32) {
    for stretch in stretches(pen, wall, 16.0) {
        let edge = across(pen, stretch, f64::from(pen.points(wall.half_width())) + 2.0);
        let tip = stretch.at(0.5) + edge + across(pen, stretch, 5.0);
        pen.line(stretch.at(0.2) + edge, tip, 1.5, color);
        pen.line(stretch.at(0.8) + edge, tip, 1.5, color);
    }
}

fn chevrons(pen: &mut Pen, wall: &Wall, color: Color32) {
    for stretch in stretches(pen, wall, 15.0) {
        let wing = across(pen, stretch, 5.0);
        pen.line(stretch.at(0.35) + wing, stretch.at(0.7), 1.6, color);
        pen.line(stretch.at(0.35) - wing, stretch.at(0.7), 1.6, color);
    }
}

/// With the speed that breaks them.
fn plates(pen: &mut Pen, wall: &Wall, color: Color32, armour: f64) {
    let plates = stretches(pen, wall, 11.0);
    for &plate in &plates {
        let side = across(pen, plate, 5.0);
        pen.line(plate.at(0.2) + side, plate.at(0.8) + side, 2.6, color);
        pen.line(plate.at(0.2) - side, plate.at(0.8) - side, 2.6, color);
    }
    if let Some((at, _)) = halfway(&plates) {
        pen.label(at, Vec2::ZERO, armour, 14.0, TEXT);
    }
}

fn gem(pen: &mut Pen, wall: &Wall, color: Color32) {
    let Some((at, stretch)) = halfway(&stretches(pen, wall, 4.0)) else { return };
    let side = across(pen, stretch, 7.0);
    pen.dot(at, 4.5, NIGHT);
    for corner in [side, side.perp(), -side, -side.perp()] {
        pen.line(at + corner, at + corner.perp(), 2.2, color);
    }
}

fn links(pen: &mut Pen, wall: &Wall, color: Color32) {
    for link in stretches(pen, wall, 17.0) {
        pen.dot(link.at(0.5), 5.5, color);
        pen.dot(link.at(0.5), 3.4, NIGHT);
    }
}

/// The launcher, pointing along `aim`.
pub fn launcher(pen: &mut Pen, at: DVec2, aim: DVec2) {
    pen.line(at, at + aim * 27.0, pen.points(15.0), CYAN.glowing(10.0));
    pen.dot(at, pen.points(LAUNCHER_RADIUS), CYAN.glowing(16.0));
    pen.line(at, at + aim * 27.0, pen.points(10.0), NIGHT);
    pen.dot(at, pen.points(14.5), NIGHT);
}
