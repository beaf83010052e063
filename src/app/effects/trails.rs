//! Where each ball has been, along its true path. It is bounded.

use crate::app::board::{BoardReplaced, Twins, seconds_at, step_twins};
use crate::physics;
use crate::physics::BallId;
use crate::rules::{Play, RulesSystems};
use crate::{AfterSweep, Physics, between_frames};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::collections::VecDeque;

/// With more balls than this, trails would be a haze.
const MOST_TRAILS: usize = 250;
/// Corners in all the trails together, and in any one.
const MOST_CORNERS: usize = 24_000;
const MOST_CORNERS_EACH: usize = 1500;
const MOST_TUNNELS: usize = 200;

#[derive(Clone, Copy)]
pub struct Corner {
    pub seconds: f64,
    pub position: DVec2,
}

#[derive(Resource, Default, Deref)]
pub struct Trails {
    /// Oldest corner first. A shot's trail outlives its ball, so they are not components.
    #[deref]
    paths: BTreeMap<BallId, VecDeque<Corner>>,
    /// Where the naive test has lately let a ball through a wall.
    pub tunnels: VecDeque<Corner>,
}

/// The trails of each of the board's twins.
#[derive(Resource, Default, Deref)]
pub struct TwinTrails(Vec<Trails>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Trails>().init_resource::<TwinTrails>();
    // Before the rules take a finished shot away.
    app.add_systems(AfterSweep, extend.after(step_twins).before(RulesSystems).run_if(between_frames));
    app.add_observer(|_: On<BoardReplaced>, mut trails: ResMut<Trails>, mut of_twins: ResMut<TwinTrails>| {
        *trails = Trails::default();
        of_twins.0.clear();
    });
}

fn extend(
    (mut trails, mut of_twins): (ResMut<Trails>, ResMut<TwinTrails>),
    (physics, play, twins): (Res<Physics>, Res<Play>, Res<Twins>),
) {
    // In a level the last shot's trail stays until the next is fired.
    if let Some(game) = &play.game {
        match &game.flight {
            None => return,
            Some(flight) if flight.seconds == 0.0 => *trails = Trails::default(),
            Some(_) => {}
        }
    }
    let corner = |t, position| Corner { seconds: seconds_at(t, &physics, &play), position };
    trails.extend(&physics, corner);
    of_twins.0.resize_with(twins.len(), Trails::default);
    for (trails, twin) in of_twins.0.iter_mut().zip(twins.iter()) {
        trails.extend(&twin.replay.rollout.state, corner);
    }
}

impl Trails {
    /// `corner` is given a share of the frame that has just been swept.
    fn extend(&mut self, state: &physics::World, corner: impl Fn(f64, DVec2) -> Corner) {
        let Self { paths, tunnels } = self;
        tunnels.extend(state.tunnels().iter().take(MOST_TUNNELS).map(|tunnel| corner(tunnel.t, tunnel.position)));
        tunnels.drain(..tunnels.len().saturating_sub(MOST_TUNNELS));
        let trace = state.trace();
        if trace.starts.is_empty() || trace.starts.len() > MOST_TRAILS {
            return paths.clear();
        }
        paths.retain(|&id, _| state.index_of(id).is_some());
        for (&id, &start) in state.ball_ids().iter().zip(&trace.starts) {
            let path = paths.entry(id).or_default();
            let has_jumped = path.back().is_none_or(|last| last.position != start);
            if has_jumped {
                path.clear();
                path.push_back(corner(0.0, start));
            }
        }
        for turn in &trace.turns {
            paths.entry(turn.ball).or_default().push_back(corner(turn.t, turn.position));
        }
        let room = (MOST_CORNERS / paths.len()).min(MOST_CORNERS_EACH);
        for (path, ball) in paths.values_mut().zip(state.balls()) {
            path.push_back(corner(1.0, ball.position));
            path.drain(..path.len().saturating_sub(room));
        }
    }
}
