//! How bricks and gems look. The grades differ in pattern as well as in colour.

use super::{Inked, Pen};
use crate::app::theme::{AMBER, Colors, NIGHT, TEXT};
use crate::physics::WallId;
use crate::physics::geometry::Bounds;
use crate::scene::{Brick, Scene};
use bevy::math::DVec2;

/// The share of its square that a brick fills.
const FILL: f64 = 0.94;
/// In points: the least reach of a gem, so that it shows in a thumbnail, and the reach from which it has facets.
const LEAST_GEM: f64 = 2.2;
const FACETED: f64 = 5.0;

/// Draws each brick whose wall number `is_shown` accepts. A lit brick is whitened.
pub fn draw(pen: &mut Pen, scene: &Scene, is_lit: bool, is_shown: impl Fn(WallId) -> bool) {
    let colors = Colors::of_scene(scene);
    let shown = || (scene.barriers().count()..).zip(scene.bricks()).filter(|&(wall, _)| is_shown(WallId(wall)));
    for (_, (square, brick)) in shown() {
        block(pen, square, brick, colors, is_lit);
    }
    for (_, (square, _)) in shown().filter(|(_, (_, brick))| brick.is_gem) {
        gem(pen, square, is_lit);
    }
}

pub fn block(pen: &mut Pen, square: Bounds, brick: Brick, colors: Colors, is_lit: bool) {
    let center = pen.view.to_screen(square.center());
    let half_side = pen.points(FILL * square.size().x / 2.0);
    if pen.view.rect.expand(half_side).contains(center) {
        pen.canvas.brick(center, half_side, brick.grade, f32::from(is_lit), colors.brick(brick.grade).into());
    }
}

/// It leaves its brick's corners bare, so that the grade shows.
fn gem(pen: &mut Pen, square: Bounds, is_lit: bool) {
    let at = square.center();
    let reach = (0.44 * square.size().x).max(pen.units(LEAST_GEM));
    if reach < pen.units(FACETED) {
        return pen.dot(at, pen.points(reach), AMBER.glowing(4.0));
    }
    pen.dot(at, pen.points(0.6 * reach), AMBER.glowing(pen.points(2.6 * reach).min(50.0)));
    let tips = [DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y, DVec2::X].map(|way| way * reach);
    for (tip, shade) in tips.into_iter().zip([0.55, 0.1, -0.25, 0.2]) {
        let color = if shade < 0.0 { AMBER.lerp_to_gamma(NIGHT, -shade) } else { AMBER.lerp_to_gamma(TEXT, shade) };
        pen.canvas.triangle([at, at + tip, at + tip.perp()].map(|corner| pen.view.to_screen(corner)), color.into());
    }
    for tip in tips {
        pen.line(at + tip, at + tip.perp(), 1.5, NIGHT);
    }
    if is_lit {
        pen.ring(at, 1.9 * reach, 2.0, AMBER.glowing(10.0));
    }
}
