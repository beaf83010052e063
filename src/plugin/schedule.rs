//! What the plugin adds to an app, and in what order it runs.

use super::host_schedule::HostSchedule;
use super::motion::Removed;
use super::{
    AfterSweep, Angle, Ball, BornOf, CaromSettings, DisableOnDrain, FixedTo, Force, Hit, Impulse, Invalid, Joint, Link,
    MotionIgnored, MoveTo, Physics, Position, RealTimeShare, ScaleIgnored, Sensed, Source, Spin, Stalled, Tension,
    TickBudget, TimeLimit, TouchEnded, TouchStarted, Touches, TurnTo, Velocity, Wall, Zone, between_frames, disabling,
    ignored, import, membership, pace, placement, sweep, transforms, waiting,
};
use bevy::app::{RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Moves every [`Ball`] and [`Wall`] in `FixedPostUpdate`, after a game's own `FixedUpdate`.
///
/// The length of a frame is that of `Time<Fixed>`, so pausing or scaling `Time<Virtual>` pauses or
/// scales the simulation. A frame with more work than the [`TickBudget`] holds up the next
/// tick, but not the drawing.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaromPlugin;

impl CaromPlugin {
    /// The plugin, set to run in another schedule.
    ///
    /// Outside the fixed schedules, each run of the schedule is one whole frame, as a rollback library needs.
    /// [`CaromSettings`] gives the frame's length. No frame pauses there, so [`TickBudget`] and [`TimeLimit`] have no
    /// effect.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> impl Plugin {
        HostSchedule(schedule.intern())
    }
}

/// The plugin's systems, for ordering others around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaromSystems {
    /// In `FixedPostUpdate`: takes in whatever was spawned, despawned or edited, unless a frame is paused.
    Import,
    /// Next: sweeps the frame, triggers [`Impact`](super::Impact), writes components and messages, and runs
    /// [`AfterSweep`].
    Sweep,
    /// Once per drawn frame, before `Update`: puts each `Transform` on its ball's true path. Outside the
    /// fixed schedules it is in `PostUpdate`.
    Transforms,
}

impl Plugin for CaromPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(Self::in_schedule(FixedPostUpdate));
    }
}

impl Plugin for HostSchedule {
    fn name(&self) -> &str {
        "carom"
    }

    fn build(&self, app: &mut App) {
        add_resources(app.insert_resource(*self));
        if app.world().contains_resource::<AppTypeRegistry>() {
            register_types(app);
        }
        app.world_mut().run_system_cached(disabling::observe_new_disablers).expect("its resources have been added");
        app.edit_schedule(AfterSweep, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        app.add_systems(First, pace::begin_drawn_frame);

        let import = (disabling::observe_new_disablers, ignored::mark, placement::take_in, import::import)
            .chain()
            .run_if(between_frames);
        app.configure_sets(self.0, (CaromSystems::Import, CaromSystems::Sweep).chain());
        app.add_systems(self.0, (import.in_set(CaromSystems::Import), sweep::sweep.in_set(CaromSystems::Sweep)));
        let import_if_paused = import::import.run_if(between_frames).run_if(pace::time_stands_still);
        let draw =
            (placement::take_in, import_if_paused, transforms::keep_in_step).chain().in_set(CaromSystems::Transforms);
        if self.is_fixed() {
            app.add_systems(RunFixedMainLoop, draw);
            pace_ticks(app);
        } else {
            app.add_systems(PostUpdate, draw.after(CaromSystems::Sweep).before(TransformSystems::Propagate));
        }
    }
}

fn add_resources(app: &mut App) {
    app.init_resource::<CaromSettings>()
        .init_resource::<Physics>()
        .init_resource::<TickBudget>()
        .init_resource::<TimeLimit>()
        .init_resource::<RealTimeShare>()
        .init_resource::<pace::WorkSinceDraw>()
        .init_resource::<waiting::Waiting>()
        .init_resource::<membership::Membership>()
        .init_resource::<disabling::Disablers>()
        .init_resource::<Removed<MoveTo>>()
        .init_resource::<Removed<TurnTo>>()
        .init_resource::<Removed<Force>>()
        .init_resource::<Removed<Joint>>()
        .add_message::<Hit>()
        .add_message::<Sensed>()
        .add_message::<Stalled>()
        .add_message::<TouchStarted>()
        .add_message::<TouchEnded>();
}

fn register_types(app: &mut App) {
    app.register_type::<(Ball, Wall, Zone, Source, Touches, BornOf, Invalid, ScaleIgnored, CaromSettings)>();
    app.register_type::<(Position, Angle, Velocity, Spin, MoveTo, TurnTo, Force, Impulse, MotionIgnored, DisableOnDrain)>();
    app.register_type::<(Joint, FixedTo, Link, Tension)>();
}

/// No tick runs while a frame is paused, and that frame goes on once for each drawn frame.
fn pace_ticks(app: &mut App) {
    let after_ticks = RunFixedMainLoopSystems::AfterFixedMainLoop;
    app.configure_sets(RunFixedMainLoop, RunFixedMainLoopSystems::FixedMainLoop.run_if(between_frames));
    app.configure_sets(RunFixedMainLoop, CaromSystems::Transforms.in_set(after_ticks));
    let carry_on = (pace::lose_held_time, sweep::sweep).chain().run_if(pace::ticks_are_held);
    app.add_systems(RunFixedMainLoop, carry_on.in_set(after_ticks).before(CaromSystems::Transforms));
    app.add_systems(RunFixedMainLoop, pace::measure.in_set(CaromSystems::Transforms));
}
