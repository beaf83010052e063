//! The system that moves the balls. It works on a frame until that ends or pauses, and then writes the results.

use super::births;
use super::export::{self, BallColumns, WallColumns};
use super::host_schedule::HostSchedule;
use super::messages::drop_old_messages;
use super::pace::Allowance;
use super::referee::Observers;
use super::resources::Physics;
use super::touches::{self, Watchers};
use super::waiting::{self, Edits};
use crate::physics::{self, Progress};
use bevy::app::FixedMain;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use std::mem::swap;

/// A schedule that runs at the end of each frame, and at each pause in a hard frame.
///
/// A system here sees every [`Hit`](super::Hit). With the run condition [`between_frames`](super::between_frames), it
/// runs exactly once for each frame, even for one that ends between ticks.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AfterSweep;

pub(super) fn sweep(
    world: &mut World,
    balls: &mut BallColumns,
    walls: &mut WallColumns,
    watchers: &mut Watchers,
    mut scratch: Local<touches::Scratch>,
    mut spare: Local<Physics>,
) {
    let mut allowance = Allowance::begin(world);
    let physics = world.resource::<Physics>();
    let (is_resumed, was_at_rest) = (physics.is_mid_frame(), physics.is_at_rest());
    let progress = work(world, &mut spare.world, &mut allowance);

    // Removing the resource would apply the observers' commands before the results are written, so it is swapped out.
    let physics = &mut *spare;
    swap(&mut *world.resource_mut::<Physics>(), physics);
    physics.jumped.clear();
    let earlier = if is_resumed { physics.time_spent } else { default() };
    physics.time_spent = earlier + allowance.elapsed();
    physics.written = Some(world.change_tick());
    let mut touches = touches::Changes::default();
    if progress == Progress::Paused {
        write_pause(world, physics);
    } else {
        let edits = Edits::find(world);
        if !was_at_rest {
            export::write_balls(world, balls, physics);
        }
        export::write_walls(world, walls, physics, &physics.entities);
        export::write_tensions(world, physics);
        let edit_count = Some(physics.edit_count());
        let is_unedited = std::mem::replace(&mut physics.edits_seen, edit_count) == edit_count;
        touches = touches::update(world, watchers, &mut scratch, physics, was_at_rest && is_unedited);
        // What changes from here on must count as a game's edit.
        world.increment_change_tick();
        edits.repeat(world);
        export::announce(world, physics);
        export::announce_stalls(world, &physics.entities, physics.stalls());
        births::settle(world, physics);
    }
    swap(&mut *world.resource_mut::<Physics>(), physics);
    world.flush();
    touches.tell(world);
    world.run_schedule(AfterSweep);
    allowance.end(world, progress);
}

fn write_pause(world: &mut World, physics: &Physics) {
    world.increment_change_tick();
    waiting::begin(world);
    if !physics.hits().is_empty() {
        // Bevy drops old messages only as ticks pass, and none does during a frame.
        drop_old_messages(world);
    }
    export::announce(world, physics);
}

/// Sweeps until the frame ends, has hits to hand over, or has used up the allowance.
fn work(world: &mut World, spare: &mut physics::World, allowance: &mut Allowance) -> Progress {
    // Observers need the whole ECS, so the simulation leaves it, and swaps places with a view of itself.
    let mut physics = world.resource_mut::<Physics>();
    physics.prepare_view(spare);
    swap(&mut physics.world, spare);
    let state = spare;
    let progress = loop {
        let mut slice = allowance.next_slice();
        let progress = state.advance_in_view(&mut slice, &mut Observers { world });
        allowance.spend(slice);
        if progress == Progress::Finished || !state.hits().is_empty() || allowance.is_used_up() {
            break progress;
        }
    };
    swap(&mut world.resource_mut::<Physics>().world, state);
    progress
}

/// Runs one fixed tick now, or carries on with a paused frame: for stepping or replaying a paused game.
///
/// It panics if it is called from within a tick: from the fixed schedules, [`AfterSweep`] or an observer of the
/// plugin's events.
pub fn tick_now(world: &mut World) -> Progress {
    let host = *world.resource::<HostSchedule>();
    assert!(!world.resource::<Physics>().is_view(), "`tick_now` was called from within a tick");
    if world.resource::<Physics>().is_mid_frame() {
        world.run_system_cached(sweep).expect("the plugin has added the resources that sweeping needs");
    } else if host.is_fixed() {
        run_fixed_schedules(world);
    } else {
        world.run_schedule(host.0);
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
