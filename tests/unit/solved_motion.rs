//! Unit tests of `src/physics/state/solved_motion.rs`.

use super::*;
use crate::physics::model::Ball;
use bevy::math::dvec2;

/// Three balls push on each other and on nothing else, so whenever each leaves, their momentum stays at zero.
#[test]
fn momentum_is_kept_in_whatever_order_balls_are_released() {
    let masses = [1.0, 1000.0, 30.0];
    let forces = [dvec2(5.0, 1.0), dvec2(-8.0, 3.0), dvec2(3.0, -4.0)];
    for releases in [&[][..], &[(1, 0.2)], &[(0, 0.0), (1, 0.9)], &[(2, 0.3), (1, 0.3), (0, 0.7)]] {
        let (mut balls, mut solved) = (Balls::default(), SolvedMotions::default());
        let island = solved.begin_island(0.0, 1.0);
        for (mass, force) in masses.into_iter().zip(forces) {
            let push = force / mass;
            let ball = balls.add(Ball { mass, ..Ball::new(DVec2::ZERO, push / 2.0, 1.0) });
            solved.add(
                ball,
                mass,
                island,
                SolvedMotion { lead: -push / 2.0, acceleration: push, push, ..SolvedMotion::default() },
            );
        }
        for &(ball, time) in releases {
            solved.release(&mut balls, ball, time);
        }
        solved.release_all(&mut balls, 1.0);
        let momentum: DVec2 = (0..3).map(|ball| balls.bodies[ball].velocity * masses[ball]).sum();
        assert!(momentum.length() < 1e-12, "{momentum} after {releases:?}");
        assert!(balls.bodies[2].velocity != DVec2::ZERO && solved.is_empty());
    }
}
