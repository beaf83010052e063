//! The aim line: the real simulation, run ahead on a copy.

use crate::physics::{BallId, Budget, Hit, Progress, Wall};
use crate::rules::game::{Shot, Smash};
use crate::rules::play::Rollout;
use crate::scene::Action;
use bevy::math::DVec2;

/// The work after which it ends early, since the window waits for it: about a tenth of a second.
const BUDGET: Budget = Budget::new(3_000_000);
/// The work allowed for looking ahead over a whole shot, which is done only once for each shot.
const WHOLE_SHOT_BUDGET: Budget = Budget::new(10_000_000);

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
    /// The ball that would be fired.
    pub fired: BallId,
    pub path: Vec<Stretch>,
    /// Every hit that is shown.
    pub hits: Vec<Hit>,
    /// What those break, and the points for it.
    pub smashes: Vec<Smash>,
    /// Each moving wall that the fired ball meets, where it will then stand.
    pub walls_met: Vec<Wall>,
    /// The speed at which the shot after this one would start, unless the shot was too long to follow to its end.
    pub next_speed: Option<u32>,
    pub bursts: bool,
}

impl Preview {
    /// The points of all that it shows.
    pub fn points(&self) -> u64 {
        self.smashes.iter().map(|smash| smash.points).sum()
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

/// What a shot at this angle would do, fired now, as far as the rules let a player see.
pub fn preview(now: &Rollout, degrees: f64) -> Preview {
    let mut preview = Preview::default();
    let mut budget = BUDGET;
    let is_ready = now.play.game.is_some() && !now.in_flight();
    let Some(mut ahead) = is_ready.then(|| fired(now, degrees, &mut budget)).flatten() else { return preview };
    ahead.follow_shot(&mut budget, |ahead| add_frame(ahead, &mut preview));
    if let Some(shot) = ahead.shot() {
        preview.smashes = shot.smashes.iter().copied().filter(|smash| smash.is_foreseen).collect();
        preview.fired = shot.fired;
        preview.bursts = shot.has_burst();
    }
    preview.next_speed = ahead.play.game.filter(|game| game.flight.is_none()).map(|game| game.situation.speed);
    preview
}

/// Adds what is shown of the last frame.
fn add_frame(rollout: &Rollout, preview: &mut Preview) {
    let Some(shot) = rollout.shot() else { return };
    let (state, frame_rate) = (&rollout.state, rollout.state.settings().frame_rate);
    let until = |ball| shot.hidden(ball).unwrap_or(f64::INFINITY);
    let seconds_at = |t: f64| rollout.play.seconds + t * frame_rate.recip();
    for hit in state.hits().iter().filter(|hit| seconds_at(hit.t) <= until(hit.ball)) {
        preview.hits.push(*hit);
        let bounced_off = hit.obstacle.wall().filter(|_| hit.ball == shot.fired && !hit.passed);
        let wall = bounced_off.and_then(|wall| state.wall_before(wall, (1.0 - hit.t) / frame_rate));
        preview.walls_met.extend(wall.filter(Wall::moves));
    }

    let trace = state.trace();
    for (&ball, &start) in state.ball_ids().iter().zip(&trace.starts) {
        let last_share = (until(ball) - rollout.play.seconds) * frame_rate;
        if last_share < 0.0 {
            continue;
        }
        let turns = trace.turns.iter().filter(|turn| turn.ball == ball).map(|turn| (turn.t, turn.position));
        let (mut began, mut from) = (0.0, start);
        for (ended, end) in turns.chain([(1.0, state.ball(ball).position)]) {
            if seconds_at(began) >= until(ball) {
                break;
            }
            if began < ended && from != end {
                let to = from.lerp(end, ((last_share - began) / (ended - began)).min(1.0));
                let speed = from.distance(end) / (ended - began) * frame_rate;
                preview.path.push(Stretch { ball, from, to, speed });
            }
            began = ended;
            from = end;
        }
    }
}

/// The shot that is in the air, as it will be when it ends.
pub fn whole_shot(now: &Rollout) -> Shot {
    let mut ahead = now.clone();
    ahead.follow_shot(&mut { WHOLE_SHOT_BUDGET }, |_| {});
    ahead.shot().cloned().unwrap_or_default()
}
