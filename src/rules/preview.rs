//! The aim line: the real simulation, run ahead on a copy.

use super::Rollout;
use crate::physics::{Budget, Hit, Obstacle, Progress};
use crate::scene::Action;
use bevy::math::DVec2;

/// Frames that a preview runs at most, however short the frame rate slider has made them.
const MOST_FRAMES: usize = 2000;
/// The work after which it ends early, since the window waits for it: about a tenth of a second.
const BUDGET: Budget = Budget::new(3_000_000);

/// One straight stretch of a ball's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub ball: usize,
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
    pub fn broken_walls(&self) -> impl Iterator<Item = usize> {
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
        let mut referee = ahead.play.game.clone();
        ahead.advance(&mut budget, |ahead| {
            let mut until = 1.0;
            for hit in ahead.state.hits() {
                preview.hits.push(*hit);
                referee.iter_mut().for_each(|referee| _ = referee.judge(hit));
                let flight = referee.as_ref().and_then(|referee| referee.flight.as_ref());
                if flight.is_some_and(|flight| flight.counted >= game.preview_bounces()) {
                    (until, done) = (hit.t, true);
                    break;
                }
            }
            let frame_rate = ahead.state.settings().frame_rate;
            for (ball, &start) in ahead.state.trace().starts.iter().enumerate() {
                let turns = ahead
                    .state
                    .trace()
                    .turns
                    .iter()
                    .filter(|turn| turn.ball == ball)
                    .map(|turn| (turn.t, turn.position));
                let mut last = (0.0, start);
                for next in turns.chain([(1.0, ahead.state.ball(ball).position)]) {
                    if last.0 < until && last.0 < next.0 && last.1 != next.1 {
                        let to = last.1.lerp(next.1, ((until - last.0) / (next.0 - last.0)).min(1.0));
                        let speed = last.1.distance(next.1) / (next.0 - last.0) * frame_rate;
                        preview.path.push(Stretch { ball, from: last.1, to, speed });
                    }
                    last = next;
                }
            }
        });
    }
    preview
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
