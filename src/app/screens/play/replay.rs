//! Showing the last shot and its finish again.

use super::round::Round;
use crate::app::board::{self, Control};
use crate::rules::Play;
use bevy::prelude::*;

/// The board is rewound, and its script fires the shot as before.
pub fn begin(world: &mut World) {
    let game = world.resource::<Play>().game.as_ref();
    let Some(fired_at) = game.and_then(|game| Some(game.shot.as_ref()?.fliers[0].born)) else { return };
    board::rewind_to_before(world, fired_at);
    world.write_message(Control::Pause(false));
    let mut round = world.resource_mut::<Round>();
    round.forget_ending();
    round.is_replaying = true;
}
