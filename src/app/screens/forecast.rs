//! What the shot in the air is going to do, so that it can be shown at the right pace.

use crate::app::board::{BoardReplaced, BoardState};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::shows_document;
use crate::physics::Settings;
use crate::rules::{Pacing, Rollout, Shot, whole_shot};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Forecast {
    pub pacing: Pacing,
    /// The shot's number, the settings, and the walls' pace.
    made_for: Option<(u32, Settings, f64)>,
}

/// Systems that set the board's tempo by the forecast.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PaceSystems;

#[derive(SystemParam)]
pub struct Pace<'w> {
    forecast: Res<'w, Forecast>,
    time: Res<'w, Time<Virtual>>,
    gui: Res<'w, Gui>,
}

impl Pace<'_> {
    /// The factor on the board's tempo for this drawn frame, if all is shown `hurry` times as fast as usual.
    pub fn tempo(&self, board: &BoardState, hurry: f64) -> f64 {
        let is_flying = board.game().is_some_and(|game| game.flight.is_some());
        if !is_flying || self.gui.seconds == 0.0 {
            return hurry;
        }
        // A tempo takes effect after the ticks that are already due.
        let now = board.clock.now() + self.time.delta_secs_f64();
        self.forecast.pacing.advance(now, hurry * self.gui.seconds) / self.gui.seconds
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Forecast>();
    app.add_observer(|_: On<BoardReplaced>, mut forecast: ResMut<Forecast>| *forecast = Forecast::default());
    app.configure_sets(Interface, PaceSystems.after(InterfaceSystems::Obey).before(InterfaceSystems::Board));
    let look_ahead = look_ahead.after(InterfaceSystems::Obey).before(PaceSystems);
    app.add_systems(Interface, look_ahead.run_if(not(shows_document)));
}

/// Looks ahead once at each shot, and again if the physics is changed under it.
fn look_ahead(board: BoardState, mut forecast: ResMut<Forecast>) {
    let Some(game) = board.game().filter(|game| game.flight.is_some()) else { return };
    let made_for = Some((game.shots, board.physics.settings(), board.play.machinery.pace));
    if forecast.made_for != made_for {
        let at_firing = game.standing | game.shot.as_ref().map_or(0, Shot::broke);
        let shot = whole_shot(&Rollout::of(&board.physics, &board.play));
        *forecast = Forecast { pacing: Pacing::new(&shot, at_firing), made_for };
    }
}
