//! The aim line: the real simulation, run ahead on a copy.

use super::play::Rollout;
use crate::physics::{self, BallId, Budget, Hit, Obstacle, Progress, WallId};
use crate::scene::Action;
use bevy::math::DVec2;

/// Frames that a preview runs at most, however short the frame rate slider has made them.
const MOST_FRAMES: usize = 2000;
/// The work after which it ends early, since the window waits for it: about a tenth of a second.
const BUDGET: Budget = Budget::new(3_000_000);

/// One straight stretch of a ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub ball: BallId,
    pub from: DVec2,
    pub to: DVec2,
    /// In units a second.
    pub speed: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Preview {
    pub path: Vec<Stretch>,
    /// Every hit up to the last that is shown.
    pub hits: Vec<Hit>,
}

impl Preview {
    pub fn broken_walls(&self) -> impl Iterator<Item = WallId> {
        self.hits.iter().filter_map(|hit| match hit.obstacle {
            Obstacle::Wall(wall) if hit.broke => Some(wall),
            _ => None,
        })
    }
}

/// A copy in which the shot has been fired, unless a paused frame before it takes the whole budget.
fn fired(now: &Rollout, degrees: f64, budget: &mut Budget) -> Option<Rollout> {
    let mut ahead = now.clone();
    if ahead.state.is_mid_frame() && ahead.advance(budget, |_| {}) == Progress::Paused {
        return None;
    }
    ahead.act(&Action::Shoot(degrees));
    Some(ahead)
}

/// What a shot at this angle would do, fired now, up to the bounce that the rules let a player see.
pub fn preview(now: &Rollout, degrees: f64) -> Preview {
    let mut preview = Preview::default();
    let Some(game) = now.play.game.as_ref().filter(|game| game.flight.is_none()) else { return preview };
    let mut budget = BUDGET;
    let Some(mut ahead) = fired(now, degrees, &mut budget) else { return preview };
    let mut done = false;
    for _ in 0..MOST_FRAMES {
        if done || budget.is_spent() || !ahead.in_flight() {
            break;
        }
        // The frame's hits are judged again on a copy, to find the instant of the last one shown.
        let Some(mut referee) = ahead.play.game.clone() else { break };
        ahead.advance(&mut budget, |ahead| {
            let mut until = 1.0;
            for hit in ahead.state.hits() {
                preview.hits.push(*hit);
                referee.judge(hit);
                if referee.flight.as_ref().is_some_and(|flight| flight.counted >= game.preview_bounces()) {
                    until = hit.t;
                    done = true;
                    break;
                }
            }
            add_stretches(&ahead.state, until, &mut preview.path);
        });
    }
    preview
}

/// Adds every ball's path through the last frame, as far as share `until` of it.
fn add_stretches(state: &physics::World, until: f64, path: &mut Vec<Stretch>) {
    let trace = state.trace();
    for (number, &start) in trace.starts.iter().enumerate() {
        let ball = BallId(number);
        let turns = trace.turns.iter().filter(|turn| turn.ball == ball).map(|turn| (turn.t, turn.position));
        let (mut began, mut from) = (0.0, start);
        for (ended, end) in turns.chain([(1.0, state.ball(ball).position)]) {
            let has_moved = began < ended && from != end;
            if has_moved && began < until {
                let to = from.lerp(end, ((until - began) / (ended - began)).min(1.0));
                let speed = from.distance(end) / (ended - began) * state.settings().frame_rate;
                path.push(Stretch { ball, from, to, speed });
            }
            began = ended;
            from = end;
        }
    }
}

/// If a shot at this angle would clear the board, the simulated time of its last break.
pub fn clearing_time(now: &Rollout, degrees: f64) -> Option<f64> {
    let mut budget = BUDGET;
    let mut ahead = fired(now, degrees, &mut budget)?;
    let mut time = None;
    for _ in 0..MOST_FRAMES {
        if time.is_some() || budget.is_spent() || !ahead.in_flight() {
            break;
        }
        ahead.advance(&mut budget, |Rollout { state, play }| {
            let last =
                state.hits().iter().rfind(|hit| hit.broke && play.game.as_ref().is_some_and(|game| game.standing == 0));
            time = last.map(|hit| play.seconds + hit.t / state.settings().frame_rate);
        });
    }
    time
}
