//! The same flight with the naive test, to show where it goes wrong.

use crate::physics::{BallId, Budget, Method, Settings};
use crate::rules::Rollout;
use bevy::math::DVec2;

const MOST_FRAMES: usize = 240;
const MOST_TUNNELS: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Ghost {
    pub radius: f64,
    /// Where it is at the start, and at the end of each frame.
    pub frames: Vec<DVec2>,
    /// Where its centre went through a wall that it never saw.
    pub tunnels: Vec<DVec2>,
}

/// Flies one ball on from `start`. Outside a level it flies alone.
pub fn ghost(mut start: Rollout, ball: BallId) -> Ghost {
    let Some(first) = start.state.get_ball(ball) else { return Ghost::default() };
    if start.play.game.is_none() {
        start.state.retain_balls(|other| other == ball);
        start.state.set_sources(Vec::new());
    }
    start.state.set_settings(Settings { method: Method::Naive, ..start.state.settings() });

    let mut ghost = Ghost { radius: first.radius, frames: vec![first.position], tunnels: Vec::new() };
    while ghost.frames.len() <= MOST_FRAMES
        && ghost.tunnels.len() < MOST_TUNNELS
        && start.state.index_of(ball).is_some()
    {
        start.advance(&mut { Budget::UNLIMITED }, |now| {
            let own = now.state.tunnels().iter().filter(|tunnel| tunnel.ball == ball);
            ghost.tunnels.extend(own.map(|tunnel| tunnel.position));
            ghost.frames.extend(now.state.get_ball(ball).map(|ball| ball.position));
        });
    }
    ghost
}
