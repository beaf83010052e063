//! When the naive test tunnels, with and without substeps.

use crate::{assert_near, scene};
use carom::rules::Rollout;
use proptest::prelude::*;

/// A ball of radius 10 that flies at a wall at x = 0, with a frame a second.
fn flown(world: &str, wall: &str, start: f64, stride: f64, frames: u64) -> Rollout {
    let ball = format!("[[ball]]\nposition = [{start:?}, 0]\nvelocity = [{stride:?}, 0]");
    let mut rollout = Rollout::new(scene(&format!("[world]\nframe_rate = 1\n{world}\n{wall}\n{ball}")).into());
    rollout.run_to(frames);
    rollout
}

const WALL: &str = "[[wall]]\npoints = [[0, -50], [0, 50]]";

#[test]
fn a_centre_that_ends_past_the_wall_is_pushed_out_on_the_far_side() {
    let rollout = flown("method = 'naive'", WALL, -11.0, 12.0, 1);
    assert_near(rollout.state.ball(0).position, [10.0, 0.0]);
    assert_near(rollout.state.tunnels()[0].position, [0.0, 0.0]);
}

#[test]
fn a_wall_that_passes_over_a_ball_and_a_peg_that_is_jumped_are_tunnellings_too() {
    let sweeper = "[[wall]]\npoints = [[0, -50], [0, 50]]\nvelocity = [100, 0]";
    assert_eq!(flown("method = 'naive'", sweeper, 50.0, 0.0, 1).play.tunnelled, 1);
    assert_eq!(flown("method = 'naive'", "[[peg]]\ncenter = [0, 3]\nradius = 5", -50.0, 100.0, 1).play.tunnelled, 1);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    /// It tunnels just when the first step to end within a radius of the wall, or beyond, ends past it.
    #[test]
    fn tunnelling_is_as_the_closed_form_says(gap in 10.1..100.0f64, stride in 5.0..200.0f64, substeps in 1..9u32) {
        let step = stride / f64::from(substeps);
        let tunnels = (((gap - 10.0) / step).floor() + 1.0) * step > gap;
        let rollout = flown(&format!("method = 'substeps'\nsubsteps = {substeps}"), WALL, -gap, stride, 25);
        prop_assert_eq!((rollout.play.tunnelled, rollout.state.ball(0).position.x > 0.0), (tunnels.into(), tunnels));
        prop_assert!(!tunnels || step > 10.0);
    }
}
