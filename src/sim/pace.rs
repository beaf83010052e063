//! Running slow: how much work a tick may do, and how much of real time that keeps up with.

use super::Physics;
use crate::physics::Budget;
use bevy::prelude::*;
use std::time::Duration;

/// Seconds of real time over which [`RealTimeShare`] is averaged.
const AVERAGED_OVER: f64 = 0.5;

/// The work that one fixed tick may do. The default is about a tenth of a second's.
///
/// A harder frame pauses, and gets as much again for each drawn frame. No tick runs until it ends.
/// Once this much has been done since the screen was drawn, the ticks that are still due are dropped.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Deref, DerefMut)]
pub struct TickBudget(pub Budget);

impl Default for TickBudget {
    fn default() -> Self {
        Self(Budget::new(3_000_000))
    }
}

/// The share of the time that `Time<Virtual>` asks for that has lately been simulated: 1 while the
/// simulation keeps up, and less while it runs slow.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Deref)]
pub struct RealTimeShare(pub f64);

impl Default for RealTimeShare {
    fn default() -> Self {
        Self(1.0)
    }
}

impl RealTimeShare {
    /// Takes in that `lost` of the `wanted` simulated seconds were not simulated in `real` seconds.
    pub(crate) fn note(&mut self, lost: f64, wanted: f64, real: f64) {
        if wanted > 0.0 {
            self.0 += (1.0 - lost / wanted - self.0) * real / (real + AVERAGED_OVER);
            self.0 = self.0.clamp(0.0, 1.0);
        }
    }
}

/// What has happened since the screen was last drawn.
#[derive(Resource, Default)]
pub(super) struct Lately {
    work: u64,
    /// The time of the ticks that were dropped.
    lost: Duration,
}

/// To be called after each tick's work.
pub(super) fn charge(world: &mut World, work: u64, is_paused: bool) {
    let allowed = world.resource::<TickBudget>().left();
    let lately = world.resource::<Lately>();
    let work = lately.work.saturating_add(work);
    let mut lost = lately.lost;
    if (is_paused || work >= allowed)
        && let Some(mut time) = world.get_resource_mut::<Time<Fixed>>()
    {
        let due = time.timestep() * time.overstep_fraction_f64() as u32;
        time.discard_overstep(due);
        lost += due;
    }
    *world.resource_mut::<Lately>() = Lately { work, lost };
}

/// Whether a paused frame has kept this drawn frame's ticks from running.
pub(super) fn ticks_are_held(physics: Res<Physics>, lately: Res<Lately>, time: Res<Time<Virtual>>) -> bool {
    physics.is_mid_frame() && lately.work == 0 && !time.is_paused()
}

pub(super) fn lose_held_time(time: Res<Time<Virtual>>, mut lately: ResMut<Lately>) {
    lately.lost += time.delta();
}

pub(super) fn measure(
    real: Res<Time<Real>>,
    time: Res<Time<Virtual>>,
    mut lately: ResMut<Lately>,
    mut share: ResMut<RealTimeShare>,
) {
    let wanted = real.delta().mul_f64(time.effective_speed_f64());
    // Bevy itself drops what a drawn frame takes beyond `Time<Virtual>::max_delta`.
    let lost = std::mem::take(&mut *lately).lost + wanted.saturating_sub(time.delta());
    share.note(lost.as_secs_f64(), wanted.as_secs_f64(), real.delta_secs_f64());
}
