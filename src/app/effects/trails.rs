//! Where each ball has been, along its true path. It is bounded.

use crate::app::board::{BoardReplaced, seconds_at};
use crate::rules::{Play, RulesSystems};
use crate::{AfterSweep, Physics, between_frames};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::VecDeque;

/// With more balls than this, trails would be a haze.
const MOST_TRAILS: usize = 250;
/// Corners in all the trails together, and in any one.
const MOST_CORNERS: usize = 24_000;
const MOST_CORNERS_EACH: usize = 1500;

#[derive(Clone, Copy)]
pub struct Corner {
    pub seconds: f64,
    pub position: DVec2,
}

/// By ball number, oldest corner first. A shot's trail outlives its ball, so they are not components.
#[derive(Resource, Default, Deref)]
pub struct Trails(Vec<VecDeque<Corner>>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Trails>();
    // Before the rules take a finished shot away.
    app.add_systems(AfterSweep, extend.before(RulesSystems).run_if(between_frames));
    app.add_observer(|_: On<BoardReplaced>, mut trails: ResMut<Trails>| trails.0.clear());
}

fn extend(mut trails: ResMut<Trails>, physics: Res<Physics>, play: Res<Play>) {
    let trails = &mut trails.0;
    // In a level the last shot's trail stays until the next is fired.
    if let Some(game) = &play.game {
        match &game.flight {
            None => return,
            Some(flight) if flight.seconds == 0.0 => trails.clear(),
            Some(_) => {}
        }
    }
    let trace = physics.trace();
    if trace.starts.is_empty() || trace.starts.len() > MOST_TRAILS {
        return trails.clear();
    }
    for drained in physics.drained().iter().rev() {
        if drained.was.0 < trails.len() {
            trails.remove(drained.was.0);
        }
    }
    let corner = |t, position| Corner { seconds: seconds_at(t, &physics, &play), position };
    trails.resize(trace.starts.len(), VecDeque::new());
    for (trail, &start) in trails.iter_mut().zip(&trace.starts) {
        let has_jumped = trail.back().is_none_or(|last| last.position != start);
        if has_jumped {
            trail.clear();
            trail.push_back(corner(0.0, start));
        }
    }
    for turn in &trace.turns {
        trails[turn.ball.0].push_back(corner(turn.t, turn.position));
    }
    let room = (MOST_CORNERS / trails.len()).min(MOST_CORNERS_EACH);
    for (trail, ball) in trails.iter_mut().zip(physics.balls()) {
        trail.push_back(corner(1.0, ball.position));
        trail.drain(..trail.len().saturating_sub(room));
    }
}
