//! The instant that is on screen, and the Bevy clocks that move it on.

use crate::app::gui::{Interface, InterfaceSystems, LONGEST_FRAME};
use crate::rules::Play;
use crate::{CaromSystems, Physics};
use bevy::prelude::*;

/// The screen is a frame behind the physics, and moves along the last frame's true paths.
#[derive(Resource, Clone, Copy)]
pub struct Clock {
    pub is_paused: bool,
    /// The user's slow motion or fast forward.
    pub time_scale: f64,
    /// How much of the last frame has been shown, from 0 to 1.
    pub shown: f64,
    /// The simulated time at which the last frame ended, and its length.
    pub ended_at: f64,
    pub length: f64,
    /// Whether the scene has yet to be drawn.
    pub(super) is_new: bool,
}

/// A factor on the board's pace, for this drawn frame alone. With 0, a card holds it still.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Tempo(pub f64);

impl Clock {
    pub(super) fn new(ended_at: f64, frame_rate: f64) -> Self {
        Self { is_paused: false, time_scale: 1.0, shown: 1.0, ended_at, length: frame_rate.recip(), is_new: true }
    }

    /// The simulated time that is on screen.
    pub fn now(&self) -> f64 {
        self.ended_at - self.behind()
    }

    /// The seconds by which that is before the last frame's end.
    pub fn behind(&self) -> f64 {
        (1.0 - self.shown) * self.length
    }
}

/// The simulated time at share `t` of the frame that is being swept, before the rules have counted it.
pub fn seconds_at(t: f64, physics: &Physics, play: &Play) -> f64 {
    let length = physics.settings().frame_rate.recip();
    play.seconds + length - (1.0 - t) * length
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tempo>();
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(LONGEST_FRAME);
    app.add_systems(Interface, reset_tempo.in_set(InterfaceSystems::Begin));
    // A pause must also stop the ticks that were already due.
    app.configure_sets(RunFixedMainLoop, RunFixedMainLoopSystems::FixedMainLoop.run_if(is_running));
    app.add_systems(RunFixedMainLoop, follow_ticks.in_set(CaromSystems::Transforms).run_if(is_running));
}

fn reset_tempo(mut tempo: ResMut<Tempo>) {
    tempo.0 = 1.0;
}

fn is_running(time: Res<Time<Virtual>>) -> bool {
    !time.is_paused()
}

fn follow_ticks(mut clock: ResMut<Clock>, physics: Res<Physics>, time: Res<Time<Fixed>>) {
    clock.shown = if physics.is_mid_frame() { 1.0 } else { time.overstep_fraction_f64().min(1.0) };
}

pub fn show_frame(mut clock: ResMut<Clock>, physics: Res<Physics>, play: Res<Play>) {
    clock.ended_at = play.seconds;
    clock.length = physics.settings().frame_rate.recip();
    clock.shown = 1.0;
}
