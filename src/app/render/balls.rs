//! The balls, each on its true path at the instant on screen.

use crate::app::board::{BoardState, Scenery};
use crate::app::theme::{self, TEXT, VIOLET};
use crate::app::view::overlays::Overlays;
use crate::app::view::{Easel, Inked};
use crate::physics::{BallId, Playback};
use crate::rules::{Shot, gauge_speed};
use crate::scene::BallTable;
use crate::{Angle, Ball, PhysicsId, Spin, Velocity};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use std::f64::consts::TAU;

const MOST_ARROWS: usize = 2000;
const MOST_GLOWING: usize = 600;
/// Without a graphics card and with more balls than this, those under this radius in points are specks.
const MOST_SHADED: usize = 20_000;
const SPECK_RADIUS: f32 = 2.5;
/// The radius in points under which a ball has no spot to show its turning.
const SPOTTED_RADIUS: f32 = 3.5;

#[inline]
pub fn color(Scenery { play, .. }: Scenery, ball: BallId, velocity: DVec2) -> Color32 {
    // A ball that Count brings back has the colour that it left with.
    let BallId(first) = play.sliders.first_id(ball);
    match (play.scene.balls.get(first).and_then(BallTable::rgb), &play.game) {
        (Some([red, green, blue]), _) => Color32::from_rgb(red, green, blue),
        (None, Some(game)) if !game.is_loose(ball) => theme::speed_color(gauge_speed(velocity)),
        (None, Some(_)) => VIOLET,
        (None, None) => theme::ball_color(first),
    }
}

/// Whether it is a ball of a shot that is still to be born, or is spent.
#[inline]
fn is_out_of_play(shot: Option<&Shot>, ball: BallId, now: f64) -> bool {
    let flier = shot.and_then(|shot| shot.flier(ball));
    flier.is_some_and(|flier| now < flier.born || flier.spent.is_some_and(|spent| spent < now))
}

pub fn draw(
    mut easel: Easel,
    balls: Query<(&PhysicsId, &Ball, &Velocity, &Angle, &Spin)>,

    board: BoardState,
    shown: Res<Overlays>,
    mut playback: Local<Playback>,
) {
    let mut pen = easel.pen();
    let (view, physics) = (pen.view, &board.physics);
    let scenery = board.scenery();
    let positions = playback.at(physics, board.clock.shown);
    let is_glowing = positions.len() <= MOST_GLOWING;
    let least_radius = if is_glowing { 2.0 } else { 0.6 };
    let has_specks = pen.canvas.is_software && positions.len() > MOST_SHADED;
    let (shot, now) = (board.game().and_then(|game| game.shot.as_ref()), board.clock.now());
    let has_friction = physics.settings().friction > 0.0;
    for (id, ball, velocity, angle, spin) in &balls {
        let Some((id, index)) = id.ball().and_then(|id| Some((id, physics.index_of(id)?))) else { continue };
        let center = view.to_screen(positions[index]);
        let radius = view.points(ball.radius).max(least_radius);
        if !view.rect.expand(radius).contains(center) || is_out_of_play(shot, id, now) {
            continue;
        }
        let color = color(scenery, id, velocity.0);
        if has_specks && radius < SPECK_RADIUS {
            pen.canvas.speck(center, radius, color);
            continue;
        }
        let has_spot = radius > SPOTTED_RADIUS && (has_friction || angle.0 != 0.0);
        let turned = angle.0 - spin.0 * board.clock.behind();
        let facing = if has_spot { egui::Vec2::angled((turned % TAU) as f32) } else { egui::Vec2::ZERO };
        let glow = if is_glowing { radius.clamp(7.0, 14.0) } else { 0.0 };
        pen.canvas.ball(center, radius, facing, color.glowing(glow));
    }
    if shown.movement {
        for (ball, &position) in physics.balls().zip(positions).take(MOST_ARROWS) {
            let movement = ball.velocity / physics.settings().frame_rate;
            pen.arrow(position, position + movement, 1.4, TEXT.faded(0.85));
        }
    }
}
