//! A step or a rewind that is on its way.

use crate::rules::Rollout;
use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Travel(pub Option<Goal>);

/// The end of a frame, or one of its hits.
pub struct Goal {
    pub frame: u64,
    pub hit: Option<usize>,
    pub wants_ghost: bool,
    /// The start of that frame, once it has been reached.
    pub before: Option<Rollout>,
}

impl Goal {
    pub fn end_of(frame: u64) -> Self {
        Self { frame, hit: None, wants_ghost: false, before: None }
    }
}

impl Travel {
    /// The frame that it is going to.
    pub fn goal(&self) -> Option<u64> {
        self.0.as_ref().map(|goal| goal.frame)
    }
}
