//! The hit that the inspector shows.

use super::history::History;
use super::marks::Mark;
use crate::physics::{Ball, Explanation};
use crate::rules::{self, Ghost, Rollout};
use crate::scene::Action;
use crate::script::cues::Script;
use bevy::math::DVec2;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Inspector(pub Option<Inspection>);

pub struct Inspection {
    pub mark: Mark,
    pub explanation: Option<Explanation>,
    pub ghost: Option<Ghost>,
    /// The mass of the ball whose hit this is.
    pub(super) mass: f64,
    /// The start of its frame.
    pub(super) before: Rollout,
}

impl Inspection {
    /// For a hit between two balls: the other ball just before the hit, and its velocity just after.
    pub fn other_ball(&self) -> Option<(Ball, DVec2)> {
        let other = self.explanation.as_ref()?.other?;
        let impulse = self.mass * (self.mark.hit.after - self.mark.hit.before);
        Some((other, other.velocity - impulse / other.mass))
    }
}

/// The frame after which the latest shot was fired.
pub fn last_shot(script: &Script) -> Option<u64> {
    script.done().iter().rfind(|done| matches!(done.action, Action::Shoot(_))).map(|done| done.frame)
}

/// Flies the inspected ball again with the naive test: in a level, from the start of its shot.
pub fn set_ghost(world: &mut World, is_wanted: bool) {
    world.resource_scope(|world, mut inspector: Mut<Inspector>| {
        let Some(Inspection { mark, ghost, before, .. }) = &mut inspector.0 else { return };
        *ghost = is_wanted.then(|| {
            let script = world.resource::<Script>();
            let start = match last_shot(script) {
                Some(frame) => world.resource::<History>().replay(script, frame),
                None => before.clone(),
            };
            rules::ghost(start, mark.hit.ball)
        });
    });
}
