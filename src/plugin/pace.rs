//! Slow motion in hard frames: how much work one tick may do, and how far the simulation lags behind real time.

use super::host_schedule::HostSchedule;
use super::resources::Physics;
use crate::physics::{Budget, Progress};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use std::time::Duration;

/// Seconds of real time over which [`RealTimeShare`] is averaged.
const AVERAGED_OVER: f64 = 0.5;
/// The work between looks at the clock, where there is a [`TimeLimit`]: a few milliseconds.
const SLICE: u64 = 50_000;

/// The most work that one fixed tick may do. The default takes about a tenth of a second.
///
/// A frame that needs more pauses, and gets this much again each time the screen is drawn. No other tick runs until
/// that frame ends. Also, once this much work has been done since the screen was drawn, any ticks that are still due
/// are dropped. So a heavy scene runs in slow motion, and the game stays responsive.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Deref, DerefMut)]
pub struct TickBudget(pub Budget);

impl Default for TickBudget {
    fn default() -> Self {
        Self(Budget::new(3_000_000))
    }
}

/// An optional limit on the real time that the simulation may take in one drawn frame. By default there is none.
/// Reaching it has the same effect as using up the [`TickBudget`], and changes no result.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeLimit(pub Option<Duration>);

/// How well the simulation keeps up with `Time<Virtual>`, averaged over the last half second. It is 1 while the
/// simulation keeps up, and 0.5 while it runs at half speed.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Deref)]
pub struct RealTimeShare(pub f64);

impl Default for RealTimeShare {
    fn default() -> Self {
        Self(1.0)
    }
}

impl RealTimeShare {
    /// Takes in that `lost` of the `wanted` simulated seconds were not simulated in `real` seconds.
    fn note(&mut self, lost: f64, wanted: f64, real: f64) {
        if wanted > 0.0 {
            self.0 += (1.0 - lost / wanted - self.0) * real / (real + AVERAGED_OVER);
            self.0 = self.0.clamp(0.0, 1.0);
        }
    }
}

/// What has happened since the screen was last drawn.
#[derive(Resource, Default)]
pub(super) struct WorkSinceDraw {
    work: u64,
    /// The time of the ticks that were dropped.
    lost: Duration,
    /// When the first work began.
    began: Option<Instant>,
}

/// What one spell of work may use.
pub(super) struct Allowance {
    allowed: u64,
    spent: u64,
    began: Instant,
    deadline: Option<Instant>,
}

impl Allowance {
    pub fn begin(world: &mut World) -> Self {
        let began = Instant::now();
        if !world.resource::<HostSchedule>().is_fixed() {
            return Self { allowed: Budget::UNLIMITED.left(), spent: 0, began, deadline: None };
        }
        let first_began = *world.resource_mut::<WorkSinceDraw>().began.get_or_insert(began);
        let deadline = world.resource::<TimeLimit>().0.and_then(|limit| first_began.checked_add(limit));
        Self { allowed: world.resource::<TickBudget>().left(), spent: 0, began, deadline }
    }

    pub fn next_slice(&self) -> Budget {
        let left = self.allowed.saturating_sub(self.spent);
        Budget::new(if self.deadline.is_some() { left.min(SLICE) } else { left })
    }

    pub fn spend(&mut self, slice: Budget) {
        self.spent += slice.spent();
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn is_used_up(&self) -> bool {
        self.spent >= self.allowed || self.is_late()
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Drops the ticks that are still due, if this drawn frame has no room for them.
    pub fn end(self, world: &mut World, progress: Progress) {
        let mut recent = world.resource_mut::<WorkSinceDraw>();
        recent.work = recent.work.saturating_add(self.spent);
        let is_full = recent.work >= self.allowed || self.is_late();
        if (is_full || progress == Progress::Paused)
            && let Some(mut time) = world.get_resource_mut::<Time<Fixed>>()
        {
            let due = time.timestep() * time.overstep_fraction_f64() as u32;
            time.discard_overstep(due);
            world.resource_mut::<WorkSinceDraw>().lost += due;
        }
    }
}

/// Whether a paused frame has kept this drawn frame's ticks from running.
pub(super) fn ticks_are_held(physics: Res<Physics>, recent: Res<WorkSinceDraw>, time: Res<Time<Virtual>>) -> bool {
    physics.is_mid_frame() && recent.work == 0 && !time.is_paused()
}

/// Whether no tick is to come, so that queries would go on missing what has been spawned.
pub(super) fn time_stands_still(time: Option<Res<Time<Virtual>>>) -> bool {
    time.is_some_and(|time| time.is_paused() || time.relative_speed_f64() == 0.0)
}

/// Work that was done after the last drawn frame's ticks does not count against this one's.
pub(super) fn begin_drawn_frame(mut recent: ResMut<WorkSinceDraw>) {
    *recent = WorkSinceDraw { lost: recent.lost, ..default() };
}

pub(super) fn lose_held_time(time: Res<Time<Virtual>>, mut recent: ResMut<WorkSinceDraw>) {
    recent.lost += time.delta();
}

pub(super) fn measure(
    real: Res<Time<Real>>,
    time: Res<Time<Virtual>>,
    mut recent: ResMut<WorkSinceDraw>,
    mut share: ResMut<RealTimeShare>,
) {
    let wanted = real.delta().mul_f64(time.effective_speed_f64());
    // Bevy itself drops what a drawn frame takes beyond `Time<Virtual>::max_delta`.
    let lost = std::mem::take(&mut *recent).lost + wanted.saturating_sub(time.delta());
    share.note(lost.as_secs_f64(), wanted.as_secs_f64(), real.delta_secs_f64());
}
