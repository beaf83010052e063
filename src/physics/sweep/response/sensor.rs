//! A sensor ball against another ball: the hit is recorded, and neither is pushed.

use super::Response;
use super::ruling::redirect;
use crate::physics::geometry::Nearest;
use crate::physics::model::{Hit, Obstacle, Ruling};
use crate::physics::sweep::event::PairResult;
use crate::physics::sweep::state::SweepState;
use bevy::math::DVec2;

impl Response<'_> {
    #[inline(never)]
    pub fn sense_pair(&mut self, state: &mut SweepState, [a, b]: [usize; 2], time: f64) -> PairResult {
        let [ball, other] = [a, b].map(|index| state.ball_at(index, time));
        let mut hit = Hit {
            ball: state.balls.id(a),
            obstacle: Obstacle::Ball(state.balls.id(b)),
            t: state.interval.frame_share(time),
            t2: None,
            position: ball.position,
            normal: Nearest::of_point(ball.position - other.position, DVec2::Y).normal,
            before: ball.velocity,
            after: ball.velocity,
            other_before: other.velocity,
            other_after: other.velocity,
            impulse: 0.0,
            passed: true,
            broke: false,
        };
        state.balls.passages.merge(a, b, hit.t);
        let rulings =
            if ball.refereed { self.ask_about_pair(state, &hit, b, other.position) } else { Default::default() };
        if rulings.iter().all(|&ruling| Ruling { pass: false, ..ruling } == Ruling::default()) {
            self.record.hits.push(hit);
            return PairResult::Unchanged;
        }
        for (index, ruling) in [a, b].into_iter().zip(&rulings) {
            state.balls.disturb(index);
            state.move_on(index, time);
            self.record.turn(state.balls, index, hit.t);
            if let Some(velocity) = ruling.steer(state.balls.bodies[index].velocity) {
                redirect(state, index, velocity);
            }
        }
        hit.leave_at(state.balls.bodies[a].velocity, ball.mass);
        hit.other_after = state.balls.bodies[b].velocity;
        self.record.hits.push(hit);
        for (index, ruling) in [a, b].into_iter().zip(&rulings) {
            // A referee that moved the ball onto another each time would otherwise never let the frame end.
            state.balls.bodies[index].futile_hits = state.balls.bodies[index].futile_hits.saturating_add(1);
            self.carry_out(state, ruling, index, time);
        }
        PairResult::Bounced
    }
}
