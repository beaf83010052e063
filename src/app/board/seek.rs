//! Moving about in time: by a frame, by a hit, or to any moment that the history holds.

use super::clock::Clock;
use super::history::History;
use super::history::Keyframe;
use super::inspection::{self, Inspection, Inspector};
use super::load;
use super::marks::{Mark, Marks};
use super::readings::Readings;
use super::travel::{Goal, Travel};
use super::waiting::Pending;
use crate::app::gui::Gui;
use crate::physics::{Ball, Progress};
use crate::rules::{BALL_RADIUS, Play, Rollout};
use crate::script::cues::Replay;
use crate::script::cues::{self, Script};
use crate::{Physics, tick_now};
use bevy::prelude::*;
use std::time::{Duration, Instant};

/// How long the window may wait for a rewind or a search, at first and then in each drawn frame.
const PATIENCE: Duration = Duration::from_millis(100);
const LATER_PATIENCE: Duration = Duration::from_millis(30);
/// Seconds that are run again before the goal to bring the trails back, and the most frames.
const RUN_UP: f64 = 1.5;
const MOST_RUN_UP: f64 = 400.0;
/// Milliseconds a frame, over which a scene gets no run-up.
const SLOWEST_RUN_UP: f64 = 0.4;
/// Frames ahead in which the next hit is looked for.
const LOOK_AHEAD: u64 = 1200;
/// With no more balls than this, all of those frames are looked through, however busy the machine is.
const FEW_BALLS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Back,
    On,
}

fn frame(world: &World) -> u64 {
    world.resource::<Play>().frame
}

/// Pauses at the end of the frame before the one on screen. Going on, it pauses at the end of the
/// one on screen, or of the next if that has been reached.
pub fn step_frame(world: &mut World, way: Way) {
    let current = world.resource::<Travel>().goal().unwrap_or(frame(world));
    if way == Way::Back {
        return seek(world, current.saturating_sub(1));
    }
    world.insert_resource(Inspector::default());
    let mut clock = world.resource_mut::<Clock>();
    let is_at_end = clock.shown == 1.0;
    clock.is_paused = true;
    clock.shown = 1.0;
    if is_at_end {
        world.insert_resource(Travel(Some(Goal::end_of(current + 1))));
        pursue(world, PATIENCE);
    }
}

/// Pauses at the end of a frame that the history holds.
pub fn seek(world: &mut World, frame: u64) {
    let frames = world.resource::<History>().frames();
    set_out(world, Goal::end_of(frame.clamp(*frames.start(), *frames.end())));
}

/// Pauses at the last keyframe before this simulated time.
pub fn rewind_to_before(world: &mut World, seconds: f64) {
    seek(world, world.resource::<History>().frame_before(seconds));
}

/// Runs on towards this simulated time for a while, and returns whether that is now on screen.
pub fn run_to_instant(world: &mut World, seconds: f64) -> bool {
    let began = Instant::now();
    if world.resource::<Travel>().goal().is_some() {
        return false;
    }
    while world.resource::<Play>().seconds < seconds {
        if began.elapsed() > LATER_PATIENCE {
            return false;
        }
        tick_now(world);
    }
    let mut clock = world.resource_mut::<Clock>();
    clock.shown = (1.0 - (clock.ended_at - seconds) / clock.length).clamp(0.0, 1.0);
    true
}

/// Pauses at the instant of a hit, and works out why it happened.
pub fn inspect(world: &mut World, frame: u64, hit: usize) {
    if frame > *world.resource::<History>().frames().start() {
        let wants_ghost = world.resource::<Inspector>().0.as_ref().is_some_and(|open| open.ghost.is_some());
        set_out(world, Goal { hit: Some(hit), wants_ghost, ..Goal::end_of(frame) });
    }
}

/// Goes back to a keyframe before the goal. It drops the frame that is under way, and all that waits for it.
fn set_out(world: &mut World, goal: Goal) {
    let physics = world.resource::<Physics>();
    let frame_ms = world.resource::<Readings>().physics_ms.max(1e3 * physics.time_spent().as_secs_f64() / 2.0);
    let run_up =
        if frame_ms < SLOWEST_RUN_UP { (RUN_UP * physics.settings().frame_rate).min(MOST_RUN_UP) } else { 0.0 };
    // In a level, the trail is that of the whole shot.
    let shot = inspection::last_shot(world.resource()).unwrap_or(goal.frame);
    let Keyframe { replay: Replay { rollout, cursor }, twins } =
        world.resource::<History>().before(shot.min(goal.frame.saturating_sub(run_up as u64)));

    let time_scale = world.resource::<Clock>().time_scale;
    let clock = Clock::new(rollout.play.seconds, rollout.state.settings().frame_rate);
    world.insert_resource(Clock { is_paused: true, time_scale, ..clock });
    world.insert_resource(Pending::default());
    world.resource_mut::<Script>().cursor = cursor;
    world.insert_resource(twins);
    load::replace(world, rollout);
    world.insert_resource(Travel(Some(goal)));
    pursue(world, PATIENCE);
}

pub fn go_on(world: &mut World) {
    if world.resource::<Travel>().goal().is_some() {
        pursue(world, LATER_PATIENCE);
        world.resource_mut::<Gui>().stir();
    }
}

/// Runs towards the goal, until the time is up.
fn pursue(world: &mut World, patience: Duration) {
    let began = Instant::now();
    while world.resource::<Travel>().goal().is_some_and(|goal| frame(world) < goal) {
        if began.elapsed() > patience {
            return;
        }
        ask_about_goal(world);
        tick_now(world);
    }
    if let Some(Goal { hit: Some(hit), wants_ghost, before: Some(before), .. }) =
        world.resource_mut::<Travel>().0.take()
    {
        open_inspector(world, hit, before);
        inspection::set_ghost(world, wants_ghost);
    }
}

/// If the goal is a hit of the next frame, has that frame explain it.
fn ask_about_goal(world: &mut World) {
    let next = frame(world) + 1;
    let Some(Goal { frame, hit: Some(hit), before: None, .. }) = world.resource::<Travel>().0 else { return };
    if frame != next {
        return;
    }
    cues::catch_up(world);
    world.resource_mut::<Physics>().ask_about(hit);
    let before = Rollout::of(world.resource(), world.resource());
    if let Some(goal) = &mut world.resource_mut::<Travel>().0 {
        goal.before = Some(before);
    }
}

/// Stops at the hit with this number in the frame on screen.
fn open_inspector(world: &mut World, number: usize, before: Rollout) {
    let place = (frame(world), number);
    let Some(&mark) = world.resource::<Marks>().all.iter().rfind(|mark| (mark.frame, mark.number) == place) else {
        return;
    };
    let explanation = world.resource::<Physics>().explanation().cloned();
    let physics = world.resource::<Physics>();
    // A level's shot is cleared away as it ends.
    let is_there =
        physics.index_of(mark.hit.ball).is_some() || physics.drained().iter().any(|gone| gone.id == mark.hit.ball);
    let mass = if is_there { physics.ball(mark.hit.ball).mass } else { Ball::default_mass(BALL_RADIUS) };
    world.insert_resource(Inspector(Some(Inspection { mark, explanation, ghost: None, mass, before })));
    world.resource_mut::<Clock>().shown = mark.hit.t;
}

/// Inspects the hit after the instant on screen, or the one before it.
pub fn step_hit(world: &mut World, way: Way) {
    let began = Instant::now();
    let start = frame(world);
    let now = world.resource::<Clock>().now();
    let open = world.resource::<Inspector>().0.as_ref().map(|open| (open.mark.frame, open.mark.number));
    let is_later = |mark: &&Mark| open.map_or(mark.seconds > now, |open| (mark.frame, mark.number) > open);
    world.resource_mut::<Clock>().is_paused = true;
    loop {
        let marks = world.resource::<Marks>();
        let mut others = marks.all.iter().filter(|mark| Some((mark.frame, mark.number)) != open);
        let found = match way {
            Way::On => others.find(is_later),
            Way::Back => others.rfind(|mark| !is_later(mark)),
        };
        if let Some(&Mark { frame, number, .. }) = found {
            return inspect(world, frame, number);
        }
        let physics = world.resource::<Physics>();
        let is_quick = physics.ball_count() <= FEW_BALLS && !physics.is_mid_frame();
        let is_out_of_time = !is_quick && began.elapsed() > PATIENCE || world.resource::<Travel>().goal().is_some();
        let earliest = marks.first_frame;
        match way {
            Way::On if !is_out_of_time && frame(world) < start + LOOK_AHEAD => {
                let is_stuck = tick_now(world) == Progress::Paused && frame(world) == start;
                if is_stuck && began.elapsed() > PATIENCE {
                    // A frame that slow is all but sure to have hits.
                    return inspect(world, start + 1, 0);
                }
            }
            Way::Back if !is_out_of_time && earliest > *world.resource::<History>().frames().start() => {
                seek(world, earliest)
            }
            Way::On | Way::Back => return seek(world, start),
        }
    }
}
