//! The system that moves the balls: a spell of work on a frame, and then its results.

use super::export::{self, BallColumns, WallColumns};
use super::messages::{Hit, Impact, Sensed};
use super::pace::Allowance;
use super::resources::Physics;
use super::waiting::{self, Edits};
use crate::physics::{Progress, Ruling};
use bevy::app::FixedMain;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

/// A schedule that runs after each spell of work on a frame: at its end, and at each pause in a hard one.
///
/// A system here sees every [`Hit`]. With [`between_frames`](super::between_frames) it runs once for each
/// frame, even one that ends between ticks.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterSweep;

pub(super) fn sweep(world: &mut World, balls: &mut BallColumns, walls: &mut WallColumns) {
    let mut allowance = Allowance::begin(world);
    let progress = world.resource_scope(|world, physics: Mut<Physics>| {
        let physics = physics.into_inner();
        let is_resumed = physics.is_mid_frame();
        let was_at_rest = physics.is_at_rest();
        let progress = work(world, physics, &mut allowance);
        let earlier = if is_resumed { physics.time_spent } else { default() };
        physics.time_spent = earlier + allowance.elapsed();

        physics.written = Some(world.change_tick());
        match progress {
            Progress::Finished => {
                let edits = Edits::find(world);
                if !was_at_rest {
                    export::write_balls(world, balls, physics);
                }
                export::write_walls(world, walls, physics, &physics.entities);
                // What changes from here on must count as a game's edit.
                world.increment_change_tick();
                edits.repeat(world);
            }
            Progress::Paused => {
                world.increment_change_tick();
                if !is_resumed {
                    waiting::begin(world);
                }
                if !physics.hits().is_empty() {
                    // Bevy drops old messages only as ticks pass, and none does during a frame.
                    world.resource_mut::<Messages<Hit>>().update();
                    world.resource_mut::<Messages<Sensed>>().update();
                }
            }
        }
        export::announce(world, &physics.entities, physics.hits());
        progress
    });
    world.flush();
    world.run_schedule(AfterSweep);
    allowance.end(world, progress);
}

/// Sweeps until the frame ends, has hits to hand over, or has used up the allowance.
fn work(world: &mut World, physics: &mut Physics, allowance: &mut Allowance) -> Progress {
    let Physics { world: state, entities, .. } = physics;
    loop {
        let mut slice = allowance.next_slice();
        let progress = state.advance(&mut slice, |&record| {
            let mut impact = Impact { hit: export::message(entities, &record), ruling: Ruling::default(), record };
            world.trigger_ref(&mut impact);
            impact.ruling
        });
        allowance.spend(slice);
        if progress == Progress::Finished || !state.hits().is_empty() || allowance.is_used_up() {
            return progress;
        }
    }
}

/// Runs one fixed tick now, or carries on with a paused frame: for stepping or replaying a paused game.
///
/// It panics if it is called from within a tick: from the fixed schedules, [`AfterSweep`] or an [`Impact`] observer.
pub fn tick_now(world: &mut World) -> Progress {
    if world.resource::<Physics>().is_mid_frame() {
        world.run_system_cached(sweep).expect("the plugin has added the resources that sweeping needs");
    } else {
        run_fixed_schedules(world);
    }
    if world.resource::<Physics>().is_mid_frame() { Progress::Paused } else { Progress::Finished }
}

fn run_fixed_schedules(world: &mut World) {
    let Some(mut fixed) = world.get_resource_mut::<Time<Fixed>>() else { return world.run_schedule(FixedMain) };
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    let during = fixed.as_generic();
    let outside = std::mem::replace(&mut *world.resource_mut::<Time>(), during);
    world.run_schedule(FixedMain);
    *world.resource_mut::<Time>() = outside;
}
