//! Asking for sounds. A drawn frame shows a stretch of time, and each sound keeps its hit's place in that.

use super::sound::Sound;
use crate::app::board::Clock;
use crate::app::gui::Gui;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// The start of a sound.
#[derive(Message, Clone, Copy, Debug)]
pub struct Onset {
    pub sound: Sound,
    /// The real seconds by which its cause came before the instant on screen. It is at most the drawn frame's.
    pub age: f64,
}

#[derive(SystemParam)]
pub struct Sounds<'w> {
    onsets: MessageWriter<'w, Onset>,
    clock: Res<'w, Clock>,
    time: Res<'w, Time<Virtual>>,
    gui: Res<'w, Gui>,
}

impl Sounds<'_> {
    /// As soon as can be.
    pub fn play(&mut self, sound: Sound) {
        self.play_late(sound, self.gui.seconds);
    }

    /// For a cause that has this [age](Onset::age).
    pub fn play_late(&mut self, sound: Sound, age: f64) {
        self.onsets.write(Onset { sound, age });
    }

    /// The [age](Onset::age) of what happened at this simulated time.
    pub fn age_of(&self, seconds: f64) -> f64 {
        let age = (self.clock.now() - seconds) / self.time.effective_speed_f64();
        age.max(0.0).min(self.gui.seconds)
    }
}
