//! The wave that follows a win, in which the bricks that are left go off.

use super::onset::Sounds;
use super::sound::Sound;
use super::sparks::Sparks;
use crate::app::board::{BoardReplaced, BoardState, Clock};
use crate::app::gui::Gui;
use crate::app::theme::{AMBER, Colors};
use crate::app::view::{Easel, Inked, Layer};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The notes that rise while it spreads.
const NOTES: f64 = 14.0;

/// It is still, and has reached nothing, until a screen spreads it.
#[derive(Resource, Default)]
pub struct Wave {
    /// How far it has spread, from 0 to 1.
    pub share: f64,
    /// The share whose bricks have gone off.
    spent: f64,
    center: DVec2,
    /// The distance from there to the farthest brick.
    reach: f64,
}

impl Wave {
    /// In real seconds.
    pub const LENGTH: f64 = 1.3;

    /// Whether a brick at this point has gone off.
    pub fn has_reached(&self, point: DVec2) -> bool {
        self.spent > 0.0 && point.distance(self.center) <= self.spent * self.reach
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Wave>();
    app.add_observer(|_: On<BoardReplaced>, mut wave: ResMut<Wave>| *wave = Wave::default());
    let is_running = |clock: Res<Clock>| !clock.is_paused;
    app.add_systems(Update, (spread.in_set(Layer::Backdrop), draw.in_set(Layer::Front)).run_if(is_running));
}

fn spread(board: BoardState, gui: Res<Gui>, mut wave: ResMut<Wave>, mut sparks: ResMut<Sparks>, mut sounds: Sounds) {
    let Some(game) = board.game().filter(|_| wave.share > wave.spent) else { return };
    let scene = &board.play.scene;
    let numbered = (scene.barriers().count()..).zip(scene.bricks());
    let standing = numbered.filter(|&(wall, _)| !game.situation.broken.contains(wall)).map(|(_, brick)| brick);
    let mut left: Vec<_> = standing.collect();
    let smashes = game.shot.iter().flat_map(|shot| &shot.smashes);
    let center = smashes.max_by_key(|smash| smash.goal != 0).map_or(game.launcher, |last| last.position);
    wave.center = center;
    wave.reach = left.iter().map(|(square, _)| square.center().distance(center)).fold(0.0, f64::max);

    left.retain(|(square, _)| !wave.has_reached(square.center()));
    let note = (NOTES * wave.share).ceil();
    if note > (NOTES * wave.spent).ceil() && !left.is_empty() {
        sounds.play(Sound::Bounce(note as u32 + 2));
    }
    wave.spent = wave.share;
    for (square, brick) in left.into_iter().filter(|(square, _)| wave.has_reached(square.center())) {
        sparks.pop(square, Colors::of_scene(scene).brick(brick.grade), square.center() - center);
    }
    gui.context.request_repaint();
}

fn draw(mut easel: Easel, wave: Res<Wave>) {
    if wave.spent > 0.0 && wave.spent < 1.0 && wave.reach > 0.0 {
        let ink = AMBER.faded(1.0 - wave.spent.powi(3) as f32).glowing(36.0);
        easel.pen().ring(wave.center, wave.spent * wave.reach, 3.0, ink);
    }
}
