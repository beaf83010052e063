//! Changes to a running scene, and those that must wait for the end of a hard frame.

use super::clock::Clock;
use super::history::History;
use super::inspection::Inspector;
use super::readings::{self, Readings};
use super::travel::Travel;
use super::twins::Twins;
use crate::app::gui::Gui;
use crate::rules::{Growth, Play};
use crate::scene::{Action, Scene};
use crate::script::{Moment, cues};
use crate::{Physics, tick_now};
use bevy::prelude::*;
use std::mem::discriminant;
use std::time::Duration;

/// A frame that took longer than this has spanned drawn frames, and none may fall between it and the next.
const SLOW_FRAME: Duration = Duration::from_millis(12);

#[derive(Resource, Default)]
pub struct Pending {
    /// They wait for the end of the frame that is under way.
    pub actions: Vec<Action>,
    /// The balls are on their way to a new radius.
    pub growth: Option<Growth>,
    /// The radius that they were on their way to when Count left no room for that.
    pub postponed_radius: Option<f64>,
    /// A recording has been asked for. Nothing else runs until it is made.
    pub wants_recording: bool,
}

/// The recording that was asked for: everything so far, as a scene that is a test.
#[derive(Message)]
pub struct Recorded(pub Scene);

/// Takes an action now, or at the end of the frame that is under way.
pub fn act(world: &mut World, action: Action) {
    if world.resource::<Physics>().is_mid_frame() {
        let actions = &mut world.resource_mut::<Pending>().into_inner().actions;
        // Of a slider's moves only the last matters.
        let is_continuous =
            action.is_slider() || matches!(action, Action::Paddle(_) | Action::Hold(_) | Action::MoveBall(_));
        actions.retain(|earlier| !is_continuous || discriminant(earlier) != discriminant(&action));
        actions.push(action);
        return;
    }
    let frame = world.resource::<Play>().frame;
    world.resource_mut::<History>().branch(frame);
    world.insert_resource(Inspector::default());
    world.insert_resource(Travel::default());
    if matches!(action, Action::MoveBall(_)) {
        // Part of the way along the last frame's path, the ball would not be shown where it is put.
        world.resource_mut::<Clock>().shown = 1.0;
    }
    cues::act(world, action);
    world.resource_scope(|world, mut twins: Mut<Twins>| twins.catch_up(world.resource()));
    readings::retake(world);
}

/// At a frame's end, takes the actions that waited for it.
pub fn take_up(world: &mut World) {
    for action in std::mem::take(&mut world.resource_mut::<Pending>().actions) {
        act(world, action);
    }
    if world.resource::<Physics>().time_spent() > SLOW_FRAME {
        grow(world);
    }
}

/// Works on the frame that something waits for, though the board is not running.
pub fn hurry(world: &mut World) {
    let pending = world.resource::<Pending>();
    let actions_wait = world.resource::<Clock>().is_paused && !pending.actions.is_empty();
    let recording_waits = pending.wants_recording && !Moment::of(world).can_record(world.resource());
    let is_travelling = world.resource::<Travel>().goal().is_some();
    if (actions_wait || recording_waits) && !is_travelling {
        tick_now(world);
        world.resource_mut::<Gui>().stir();
    }
}

pub fn resize(world: &mut World, radius: f64) {
    let now = world.resource::<Play>().seconds;
    let mut pending = world.resource_mut::<Pending>();
    pending.growth = Some(Growth::new(radius, now));
    pending.postponed_radius = None;
}

/// Growth waits for as long as the count leaves no room for it.
pub fn recount(world: &mut World, count: usize) {
    let Pending { growth, postponed_radius, .. } = world.resource_mut::<Pending>().into_inner();
    *postponed_radius = growth.take().map(|growth| growth.wanted).or(*postponed_radius);
    let wanted = *postponed_radius;
    act(world, Action::FitCount(count));
    let Readings { room, mut stats, .. } = *world.resource();
    stats.count = count;
    if let Some(radius) = wanted.filter(|&radius| radius <= room.largest_radius(stats)) {
        resize(world, radius);
    }
}

/// Makes the balls a little larger, if they are growing and there is room.
pub fn grow(world: &mut World) {
    let is_busy = world.resource::<Physics>().is_mid_frame() || world.resource::<Travel>().goal().is_some();
    let Pending { growth: Some(mut growth), wants_recording: false, .. } = *world.resource() else { return };
    if is_busy {
        return;
    }
    let now = world.resource::<Play>().seconds;
    let action = growth.next(world.resource::<Physics>(), now);
    world.resource_mut::<Pending>().growth = (!growth.is_over(now)).then_some(growth);
    if let Some(action) = action {
        act(world, action);
        world.resource_mut::<Gui>().stir();
    }
}

pub fn record(world: &mut World) {
    let moment = Moment::of(world);
    if world.resource::<Pending>().wants_recording && moment.can_record(world.resource()) {
        let recording = moment.recording(world.resource());
        world.write_message(Recorded(recording));
        world.resource_mut::<Pending>().wants_recording = false;
    }
}
