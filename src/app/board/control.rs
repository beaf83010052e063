//! What keys, panels and screens can ask of the board.

use super::clock::{Clock, Tempo};
use super::failures::Failures;
use super::history::History;
use super::inspection::{self, Inspector};
use super::marks::{Mark, Marks};
use super::readings::Readings;
use super::seek::{self, Way};
use super::travel::Travel;
use super::twins::Twins;
use super::waiting::{self, Pending};
use crate::app::gui::Gui;
use crate::scene::Action;
use crate::{Physics, TimeLimit};
use bevy::prelude::*;
use std::time::Duration;

/// The simulation may take half of a drawn frame, within this range. Past it the board runs slow.
const LEAST_TIME: Duration = Duration::from_millis(12);
const MOST_TIME: Duration = Duration::from_millis(30);

#[derive(Message, Clone)]
pub enum Control {
    /// It joins the script, so it is recorded and replayed.
    Act(Action),
    /// Starts the balls on their way to this mean radius.
    Resize(f64),
    /// Sets the number of balls, and makes room for them.
    Recount(usize),
    EndComparison,
    TimeScale(f64),
    Pause(bool),
    TogglePause,
    StepFrame(Way),
    StepHit(Way),
    Seek(u64),
    Inspect(Mark),
    Ghost(bool),
    CloseInspector,
    Record,
}

pub fn obey(world: &mut World) {
    // Several ticks may have run since a failure, so its frame is sought.
    if let Some(frame) = world.resource_mut::<Failures>().take_frame_to_pause_at() {
        seek::seek(world, frame);
    }
    let controls: Vec<Control> = world.resource_mut::<Messages<Control>>().drain().collect();
    for control in controls {
        match control {
            Control::Act(action) => waiting::act(world, action),
            Control::Resize(radius) => waiting::resize(world, radius),
            Control::Recount(count) => waiting::recount(world, count),
            Control::EndComparison => {
                world.insert_resource(Twins::default());
                world.resource_mut::<History>().forget_twins();
            }
            Control::TimeScale(scale) => world.resource_mut::<Clock>().time_scale = scale,
            Control::Pause(is_paused) => world.resource_mut::<Clock>().is_paused = is_paused,
            Control::TogglePause => world.resource_mut::<Clock>().is_paused ^= true,
            Control::StepFrame(way) => seek::step_frame(world, way),
            Control::StepHit(way) => seek::step_hit(world, way),
            Control::Seek(frame) => seek::seek(world, frame),
            Control::Inspect(mark) => seek::inspect(world, mark.frame, mark.number),
            Control::Ghost(is_wanted) => inspection::set_ghost(world, is_wanted),
            Control::CloseInspector => world.insert_resource(Inspector::default()),
            Control::Record => world.resource_mut::<Pending>().wants_recording = true,
        }
    }
}

/// Starts or stops Bevy's virtual clock, and so the ticks.
pub fn set_pace(
    (mut clock, tempo, mut inspector): (ResMut<Clock>, Res<Tempo>, ResMut<Inspector>),
    (physics, readings, marks): (Res<Physics>, Res<Readings>, Res<Marks>),
    (pending, travel): (Res<Pending>, Res<Travel>),
    (mut time, mut fixed): (ResMut<Time<Virtual>>, ResMut<Time<Fixed>>),
    mut limit: ResMut<TimeLimit>,
    mut gui: ResMut<Gui>,
) {
    limit.0 = Some(Duration::from_secs_f64(gui.seconds / 2.0).clamp(LEAST_TIME, MOST_TIME));
    // Setting up a great crowd has used this drawn frame's time already.
    let is_new = std::mem::take(&mut clock.is_new);
    if is_new {
        gui.stir();
    }
    let is_stopped = clock.is_paused || tempo.0 == 0.0;
    let is_busy = is_new || pending.wants_recording || travel.goal().is_some();
    let has_work = pending.growth.is_some() || physics.is_mid_frame();
    let is_idle = readings.is_still && marks.have_faded(clock.now()) && !has_work;
    if is_stopped || is_busy || is_idle {
        return time.pause();
    }
    time.unpause();
    time.set_relative_speed_f64(clock.time_scale * tempo.0);
    if !physics.is_mid_frame() {
        // The next tick is due when the rest of the last frame has been shown.
        let overstep = fixed.overstep();
        let shown = fixed.timestep().mul_f64(clock.shown);
        fixed.discard_overstep(overstep);
        fixed.accumulate_overstep(shown);
    }
    inspector.0 = None;
    gui.context.request_repaint();
}
