//! A level that plays its own solution again and again, beside a menu.

use super::forecast::{Pace, PaceSystems};
use crate::app::board::{self, BoardState, Tempo};
use crate::app::effects::Wave;
use crate::app::gui::{Gui, Interface};
use crate::app::view::{Easel, Layer, Setting, pieces};
use crate::physics::geometry::direction;
use crate::scene::Scene;
use bevy::prelude::*;
use std::sync::Arc;

/// Real seconds from the end of its last shot until it starts again.
const REST: f64 = Wave::LENGTH + 1.2;

#[derive(Resource)]
pub struct Showcase {
    won_for: f64,
}

pub fn begin(world: &mut World, level: Arc<Scene>) {
    world.insert_resource(Showcase { won_for: 0.0 });
    board::load(world, level);
}

pub fn end(world: &mut World) {
    world.remove_resource::<Showcase>();
    board::clear(world);
}

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, play.in_set(PaceSystems).run_if(resource_exists::<Showcase>));
    app.add_systems(Update, draw_launcher.in_set(Layer::Screen).run_if(resource_exists::<Showcase>));
}

fn play(
    (board, pace, gui): (BoardState, Pace, Res<Gui>),
    (mut showcase, mut tempo, mut wave): (ResMut<Showcase>, ResMut<Tempo>, ResMut<Wave>),
    mut setting: Setting,
    mut commands: Commands,
) {
    let Some(game) = board.game() else { return };
    setting.show(&board.play.scene, true);
    // It dozes off only at its start, with the picture whole.
    let is_waiting = gui.is_dozing() && game.shots == 0;
    tempo.0 *= if is_waiting { 0.0 } else { pace.tempo(&board, 1.0) };
    if game.standing == 0 && game.flight.is_none() {
        showcase.won_for += gui.seconds;
        wave.share = (showcase.won_for / Wave::LENGTH).min(1.0);
        gui.context.request_repaint();
    }
    if showcase.won_for > REST {
        let level = board.play.scene.clone();
        commands.queue(|world: &mut World| begin(world, level));
    }
}

fn draw_launcher(mut easel: Easel, board: BoardState) {
    let Some(game) = board.game() else { return };
    let shots_over = game.shots as usize - usize::from(game.flight.is_some());
    let aims = board.play.scene.cues.iter().filter_map(|cue| cue.shoot);
    let degrees = aims.take(shots_over + 1).last().unwrap_or(90.0);
    pieces::launcher(&mut easel.pen(), game.launcher, direction(degrees.to_radians()));
}
