//! How each kind of wall looks. They differ in shape as well as in colour.

use super::{Ink, Inked, Pen};
use crate::app::theme::{AMBER, CORAL, CYAN, FLOOR, GREEN, MUTED, NIGHT, TEXT, VIOLET, WALL};
use crate::physics::geometry::{Line, cross, direction};
use crate::physics::{Shape, Wall};
use crate::scene::{Barrier, Role, Scene};
use bevy::math::DVec2;
use bevy_egui::egui::{Color32, Vec2};

/// With more walls than this, their glow would only be a haze.
const MOST_GLOWING: usize = 400;
/// Points to a unit under which a level is a thumbnail, too small for ornament.
const THUMBNAIL_SCALE: f64 = 0.3;

/// In units.
pub const LAUNCHER_RADIUS: f64 = 17.0;

pub fn color(barrier: &Barrier) -> Color32 {
    match barrier.role {
        Role::Wall => WALL,
        Role::Sensor => MUTED,
        Role::Paddle => CYAN,
        Role::Kicker => GREEN,
        Role::Target if barrier.armour > 0.0 => CORAL,
        Role::Target => AMBER,
        Role::Lock => VIOLET,
    }
}

/// A scene as its file has it, without its balls.
pub fn still_life(pen: &mut Pen, scene: &Scene) {
    let walls: Vec<_> = scene.barriers().map(|(form, barrier)| barrier.wall(form)).collect();
    if let Some(arena) = scene.arena() {
        floor(pen, &walls[arena]);
    }
    scene.barriers().zip(&walls).for_each(|((_, barrier), wall)| piece(pen, wall, barrier, walls.len()));
}

/// Tints the inside of the arena, if all of it can be seen from its middle.
pub fn floor(pen: &mut Pen, arena: &Wall) {
    let ink = FLOOR.faded(0.6);
    if let Some(arc) = arena.arc() {
        return pen.dot(arc.center, pen.points(arc.radius), ink);
    }
    let sides: Vec<Line> = arena.segments().iter().map(|side| side.line).collect();
    let middle = sides.iter().map(|side| side.anchor).sum::<DVec2>() / sides.len() as f64;
    let turns = || sides.iter().map(|side| cross(side.anchor - middle, side.direction));
    if turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0) {
        for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
            pen.canvas.triangle([middle, side.anchor, next.anchor].map(|corner| pen.view.to_screen(corner)), ink);
        }
    }
}

/// The wall's middle line, at this width in points.
pub fn outline(pen: &mut Pen, wall: &Wall, width: f32, ink: impl Into<Ink> + Copy) {
    match wall.arc() {
        Some(arc) => pen.arc(arc, width, ink),
        None => wall.segments().iter().for_each(|side| pen.line(side.line.anchor, side.line.at(1.0), width, ink)),
    }
}

/// Short stretches along the wall's middle line, or round a peg, about `spacing` points long.
pub fn stretches(pen: &Pen, wall: &Wall, spacing: f64) -> Vec<Line> {
    let rim = matches!(wall.shape, Shape::Peg { .. })
        .then(|| Wall { shape: Shape::circle(wall.half_width()), ..wall.clone() });
    let Some(arc) = rim.as_ref().unwrap_or(wall).arc() else {
        return wall
            .segments()
            .iter()
            .flat_map(|side| pen.along(side.line.anchor, side.line.at(1.0), spacing))
            .collect();
    };
    let count = (arc.radius * arc.span / pen.units(spacing)).ceil().clamp(1.0, 400.0);
    let at = |i: u32| arc.center + direction(arc.start + arc.span * f64::from(i) / count) * arc.radius;
    (0..count as u32).map(|i| Line::through(at(i), at(i + 1))).collect()
}

/// One wall of `count`.
pub fn piece(pen: &mut Pen, wall: &Wall, barrier: &Barrier, count: usize) {
    let (color, small) = (color(barrier), pen.view.scale < THUMBNAIL_SCALE && pen.view.rect.width() < 300.0);
    let width = pen.points(2.0 * wall.half_width()).max(if small { 1.4 } else { 2.0 });
    let glow = if small || count > MOST_GLOWING {
        0.0
    } else if barrier.role == Role::Wall {
        7.0
    } else {
        14.0
    };
    let across =
        |pen: &Pen, stretch: Line, points: f64| stretch.direction.perp().normalize_or_zero() * pen.units(points);
    if barrier.role == Role::Sensor {
        return stretches(pen, wall, 12.0)
            .into_iter()
            .for_each(|dash| pen.line(dash.at(0.25), dash.at(0.75), 1.5, color));
    }
    outline(pen, wall, width, color.glowing(glow));
    if width > 9.0 {
        outline(pen, wall, width - 4.5, color.lerp_to_gamma(NIGHT, 0.7));
    }
    if small {
        return;
    }
    if wall.spin != 0.0 && !wall.is_closed() && wall.arc().is_none() {
        pen.dot(wall.position, 3.0, TEXT);
    }
    match barrier.role {
        // Chevrons, like a speed strip.
        Role::Kicker => {
            for stretch in stretches(pen, wall, 15.0) {
                let wing = across(pen, stretch, 5.0);
                [wing, -wing]
                    .into_iter()
                    .for_each(|wing| pen.line(stretch.at(0.35) + wing, stretch.at(0.7), 1.6, color));
            }
        }
        // Riveted plates, with the speed that breaks them.
        Role::Target if barrier.armour > 0.0 => {
            let plates = stretches(pen, wall, 11.0);
            for &plate in &plates {
                let side = across(pen, plate, 5.0);
                [side, -side]
                    .into_iter()
                    .for_each(|side| pen.line(plate.at(0.2) + side, plate.at(0.8) + side, 2.6, color));
            }
            if let Some(middle) = plates.get(plates.len() / 2) {
                let at = middle.at(if plates.len() % 2 == 1 { 0.5 } else { 0.0 });
                pen.label(at, Vec2::ZERO, barrier.armour, 14.0, TEXT);
            }
        }
        // A gem in the middle.
        Role::Target => {
            let stretches = stretches(pen, wall, 4.0);
            if let Some(&middle) = stretches.get(stretches.len() / 2) {
                let (at, side) =
                    (middle.at(if stretches.len() % 2 == 1 { 0.5 } else { 0.0 }), across(pen, middle, 7.0));
                let corners = [side, side.perp(), -side, -side.perp(), side];
                pen.dot(at, 4.5, NIGHT);
                corners.windows(2).for_each(|pair| pen.line(at + pair[0], at + pair[1], 2.2, color));
            }
        }
        // The links of a chain.
        Role::Lock => {
            for link in stretches(pen, wall, 17.0) {
                pen.dot(link.at(0.5), 5.5, color);
                pen.dot(link.at(0.5), 3.4, NIGHT);
            }
        }
        Role::Wall | Role::Sensor | Role::Paddle => {}
    }
}

/// The launcher, pointing along `aim`.
pub fn launcher(pen: &mut Pen, at: DVec2, aim: DVec2) {
    pen.line(at, at + aim * 27.0, pen.points(15.0), CYAN.glowing(10.0));
    pen.dot(at, pen.points(LAUNCHER_RADIUS), CYAN.glowing(16.0));
    pen.line(at, at + aim * 27.0, pen.points(10.0), NIGHT);
    pen.dot(at, pen.points(14.5), NIGHT);
}
