//! The board: a scene as entities of the app's own world, with pausing, stepping and rewinding.

mod clock;
mod control;
mod failures;
mod history;
mod inspection;
mod load;
mod marks;
mod readings;
mod seek;
mod travel;
mod twins;
mod waiting;

pub use clock::{Clock, Tempo, seconds_at};
pub use control::Control;
pub use failures::Failures;
pub use inspection::{Inspection, Inspector};
pub use load::{BoardReplaced, SuspendedBoard, clear, compare, load, resume};
pub use marks::{Bounce, Mark, Marks};
pub use readings::{PLOT_SECONDS, Readings, Sample, Tests};
pub use seek::{Way, rewind_to_before, run_to_instant};
pub use twins::{MOST_COMPARED, Twins, step_twins};
pub use waiting::{Pending, Recorded, act, take_up};

use super::gui::{Interface, InterfaceSystems};
use crate::physics::{self, BallId, Playback};
use crate::physics::{Ball, Wall, WallId};
use crate::rules::{Game, Play, RulesSystems};
use crate::script::cues::Replay;
use crate::script::cues::{self};
use crate::{AfterSweep, Physics, RealTimeShare, between_frames};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use history::History;
use std::ops::RangeInclusive;
use travel::Travel;

pub fn plugin(app: &mut App) {
    app.add_plugins((clock::plugin, marks::plugin));
    app.add_message::<Control>().add_message::<Recorded>();
    app.init_resource::<Readings>();
    clear(app.world_mut());

    let each_drawn_frame =
        (control::obey, seek::go_on, waiting::hurry, waiting::grow, waiting::record, control::set_pace);
    app.add_systems(Interface, each_drawn_frame.chain().in_set(InterfaceSystems::Board));
    let each_frame = (clock::show_frame, failures::check, history::note, readings::note_frame, waiting::take_up);
    app.add_systems(AfterSweep, each_frame.chain().after(cues::note_checkpoint).run_if(between_frames));
    app.add_systems(AfterSweep, step_twins.before(RulesSystems).run_if(between_frames));
}

/// All that a panel or a drawing may want to know of the board.
#[derive(SystemParam)]
pub struct BoardState<'w> {
    pub physics: Res<'w, Physics>,
    pub play: Res<'w, Play>,
    pub clock: Res<'w, Clock>,
    pub readings: Res<'w, Readings>,
    pub pending: Res<'w, Pending>,
    pub marks: Res<'w, Marks>,
    pub failures: Res<'w, Failures>,
    pub keeping_up: Res<'w, RealTimeShare>,
    pub twins: Res<'w, Twins>,
    inspector: Res<'w, Inspector>,
    history: Res<'w, History>,
    travel: Res<'w, Travel>,
}

/// A simulation at the instant on screen: the board's, or a twin's.
#[derive(Clone, Copy)]
pub struct Scenery<'a> {
    pub state: &'a physics::World,
    pub play: &'a Play,
    pub clock: &'a Clock,
}

impl Scenery<'_> {
    /// Each ball, with the position at which it is shown.
    pub fn balls(self) -> Vec<(BallId, Ball)> {
        let mut playback = Playback::default();
        let shown = self.state.balls().zip(playback.at(self.state, self.clock.shown));
        self.state.ball_ids().iter().copied().zip(shown.map(|(ball, &position)| Ball { position, ..ball })).collect()
    }

    /// One ball as it is drawn now, unless it has been removed.
    pub fn ball(self, id: BallId) -> Option<Ball> {
        Some(Ball { position: self.state.position_at(id, self.clock.shown)?, ..self.state.ball(id) })
    }

    /// A wall where it is shown, unless it has gone.
    pub fn wall(self, id: WallId) -> Option<Wall> {
        self.state.wall_before(id, self.clock.behind())
    }
}

impl BoardState<'_> {
    pub fn scenery(&self) -> Scenery<'_> {
        Scenery { state: &self.physics, play: &self.play, clock: &self.clock }
    }

    /// A copy from before this frame.
    pub fn replay_from_before(&self, frame: u64) -> Replay {
        self.history.before(frame).replay
    }

    /// The earliest simulated time that can be returned to.
    pub fn earliest_seconds(&self) -> f64 {
        self.history.earliest_seconds()
    }

    /// If the scene is a level.
    pub fn game(&self) -> Option<&Game> {
        self.play.game.as_ref()
    }

    pub fn inspection(&self) -> Option<&Inspection> {
        self.inspector.0.as_ref()
    }

    /// The frame that is on screen, or soon will be.
    pub fn frame(&self) -> u64 {
        self.travel.goal().unwrap_or(self.play.frame)
    }

    /// The frames that can be returned to.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.history.frames()
    }

    /// Whether a step or a rewind is still on its way.
    pub fn is_travelling(&self) -> bool {
        self.travel.goal().is_some()
    }
}
