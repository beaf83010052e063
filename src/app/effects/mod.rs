//! What hits and paths leave behind: trails, sparks and sound. None of it changes a result.

mod mixer;
mod music;
mod onset;
mod sound;
mod sparks;
mod trails;
mod wave;

pub mod speaker;

pub use music::Mood;
pub use onset::{Onset, Sounds};
pub use sound::Sound;
pub use sparks::Sparks;
pub use trails::{Corner, Trails, TwinTrails};
pub use wave::Wave;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_message::<Onset>().init_resource::<Mood>();
    app.add_plugins((sparks::plugin, trails::plugin, wave::plugin));
}
