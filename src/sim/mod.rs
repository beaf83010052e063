//! The Bevy plugin: balls and walls as entities, moved by systems in the fixed schedule.

mod components;
mod export;
mod import;
mod messages;
mod motion;
mod pace;
mod resources;
mod restore;
mod roster;
mod sweep;
mod transforms;
mod waiting;

pub use components::{Ball, Invalid, Wall, ball_bundle, wall_bundle};
pub use import::import_now;
pub use messages::{Hit, Impact, Sensed};
pub use motion::{Angle, MoveTo, Position, Spin, Velocity};
pub use pace::{RealTimeShare, TickBudget, TimeLimit};
pub use resources::{CaromSettings, Physics, between_frames};
pub use restore::restore;
pub use roster::PhysicsId;
pub use sweep::{AfterSweep, tick_now};

use bevy::app::{RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

/// Moves every [`Ball`] and [`Wall`] in `FixedPostUpdate`, after a game's own `FixedUpdate`.
///
/// The length of a frame is that of `Time<Fixed>`, so pausing or scaling `Time<Virtual>` pauses or
/// scales the simulation. A frame with more work than the [`TickBudget`] holds up the next
/// tick, but not the drawing.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaromPlugin;

/// The plugin's systems, for ordering others around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaromSystems {
    /// In `FixedPostUpdate`: takes in whatever was spawned, despawned or edited, unless a frame is paused.
    Import,
    /// Next: sweeps the frame, triggers [`Impact`], writes components, [`Hit`] and [`Sensed`], and runs [`AfterSweep`].
    Sweep,
    /// Once per drawn frame, before `Update`: puts each `Transform` on its ball's true path.
    Transforms,
}

impl Plugin for CaromPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<CaromSettings>()
            .init_resource::<Physics>()
            .init_resource::<TickBudget>()
            .init_resource::<TimeLimit>()
            .init_resource::<RealTimeShare>()
            .init_resource::<pace::Lately>()
            .init_resource::<waiting::Waiting>()
            .init_resource::<roster::Roster>()
            .add_message::<Hit>()
            .add_message::<Sensed>()
            .add_systems(First, pace::begin_drawn_frame)
            .edit_schedule(AfterSweep, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
            .configure_sets(FixedPostUpdate, (CaromSystems::Import, CaromSystems::Sweep).chain())
            .configure_sets(
                RunFixedMainLoop,
                (
                    RunFixedMainLoopSystems::FixedMainLoop.run_if(between_frames),
                    CaromSystems::Transforms.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            )
            .add_systems(
                RunFixedMainLoop,
                (pace::lose_held_time, sweep::sweep)
                    .chain()
                    .run_if(pace::ticks_are_held)
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
                    .before(CaromSystems::Transforms),
            )
            .add_systems(
                FixedPostUpdate,
                (
                    import::import.run_if(between_frames).in_set(CaromSystems::Import),
                    sweep::sweep.in_set(CaromSystems::Sweep),
                ),
            )
            .add_systems(RunFixedMainLoop, (transforms::keep_in_step, pace::measure).in_set(CaromSystems::Transforms));
    }
}
