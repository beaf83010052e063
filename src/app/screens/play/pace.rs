//! The pace of a shot on screen, and holding to fast-forward.

use super::commands::PlayCommand;
use super::round::{Round, is_live};
use crate::app::board::{BoardReplaced, BoardState, Tempo};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::is_held;
use crate::app::navigation::Screen;
use crate::app::view::Viewport;
use crate::physics::Settings;
use crate::rules::{Pacing, Rollout, Shot, whole_shot};
use bevy::prelude::*;
use bevy_egui::egui::Key;

const FAST_FORWARD: f64 = 4.0;
/// Seconds for which the key that fired must be held before it fast-forwards.
const HOLD: f64 = 0.3;

/// Seconds for which Space or the pointer has been down.
#[derive(Resource, Default)]
pub struct HeldFor(f64);

impl HeldFor {
    pub fn is_long(&self) -> bool {
        self.0 > HOLD
    }
}

/// What the latest shot is going to do.
#[derive(Resource, Default)]
pub struct Forecast {
    pub pacing: Pacing,
    /// The shot's number, the settings, and the walls' pace.
    made_for: Option<(u32, Settings, f64)>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<HeldFor>().init_resource::<Forecast>();
    app.add_observer(|_: On<BoardReplaced>, mut forecast: ResMut<Forecast>| *forecast = Forecast::default());
    app.add_systems(Interface, press.in_set(InterfaceSystems::Pointer).run_if(is_live));
    app.add_systems(
        Interface,
        (look_ahead, set_tempo)
            .chain()
            .after(InterfaceSystems::Obey)
            .before(InterfaceSystems::Board)
            .run_if(in_state(Screen::Play)),
    );
}

/// A press fires, and goes on to be a hold.
fn press(
    gui: Res<Gui>,
    viewport: Res<Viewport>,
    mut held_for: ResMut<HeldFor>,
    mut commands: MessageWriter<PlayCommand>,
) {
    let Some(area) = &viewport.area else { return };
    let is_down = area.is_pointer_button_down_on();
    let went_down = is_down && gui.context.input(|input| input.pointer.primary_pressed());
    let went_down_and_up = area.clicked() && held_for.0 == 0.0;
    if went_down || went_down_and_up {
        commands.write(PlayCommand::Fire);
    }
    held_for.0 = if is_down || is_held(&gui, Key::Space) { held_for.0 + gui.seconds } else { 0.0 };
}

/// Looks ahead once at each shot, and again if the physics is changed under it.
fn look_ahead(board: BoardState, round: Res<Round>, mut forecast: ResMut<Forecast>) {
    let Some(game) = board.game().filter(|game| game.flight.is_some()) else { return };
    let made_for = Some((game.shots, board.physics.settings(), board.play.machinery.pace));
    if forecast.made_for != made_for && !round.shows_card() {
        let at_firing = game.standing | game.shot.as_ref().map_or(0, Shot::broke);
        let shot = whole_shot(&Rollout::of(&board.physics, &board.play));
        *forecast = Forecast { pacing: Pacing::new(&shot, at_firing), made_for };
    }
}

fn set_tempo(
    (gui, time): (Res<Gui>, Res<Time<Virtual>>),
    (round, board): (Res<Round>, BoardState),
    (forecast, held_for): (Res<Forecast>, Res<HeldFor>),
    mut tempo: ResMut<Tempo>,
) {
    let is_flying = board.game().is_some_and(|game| game.flight.is_some());
    let is_hurried = (is_flying || round.is_watching) && (held_for.is_long() || is_held(&gui, Key::F));
    let hurry = if is_hurried { FAST_FORWARD } else { 1.0 };
    if round.shows_card() {
        tempo.0 = 0.0;
    } else if is_flying && gui.seconds > 0.0 {
        // A tempo takes effect after the ticks that are already due.
        let now = board.clock.now() + time.delta_secs_f64();
        tempo.0 *= forecast.pacing.advance(now, hurry * gui.seconds) / gui.seconds;
    } else {
        tempo.0 *= hurry;
    }
}
