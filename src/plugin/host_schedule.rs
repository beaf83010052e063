//! The schedule that the simulation runs in.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

#[derive(Resource, Clone, Copy, Debug)]
pub(super) struct HostSchedule(pub InternedScheduleLabel);

impl HostSchedule {
    /// Whether `Time<Fixed>` runs it, and so sets the length of a frame.
    pub fn is_fixed(&self) -> bool {
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        fixed.contains(&self.0)
    }
}
