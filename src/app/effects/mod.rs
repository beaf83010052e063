//! What hits and paths leave behind: trails, sparks and sound. None of it changes a result.

mod mixer;
mod onset;
mod sound;
mod sparks;
mod trails;

pub mod speaker;

pub use onset::{Onset, Sounds};
pub use sound::Sound;
pub use sparks::Sparks;
pub use trails::{Corner, Trails, TwinTrails};

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_message::<Onset>();
    app.add_plugins((sparks::plugin, trails::plugin));
}
