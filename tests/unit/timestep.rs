//! Unit tests of `src/physics/state/timestep.rs`.

use super::*;

#[test]
fn a_step_is_halved_until_a_ball_falls_little_in_it() {
    // Gravity of 900 gives `g dt²` of 0.25 at 60 frames a second, and of 2.25 at 20.
    let cases = [(60.0, 10.0, 1.0), (60.0, 3.0, 2.0), (20.0, 4.0, 4.0), (60.0, 0.0, 4096.0)];
    for (frame_rate, radius, steps) in cases {
        assert_eq!(Timestep::new(1.0 / frame_rate, 900.0, radius).seconds, 1.0 / frame_rate / steps);
    }
}

#[test]
fn steps_end_on_whole_multiples_of_their_length() {
    let quarter = Timestep::new(1.0 / 20.0, 900.0, 4.0);
    for (now, end) in [(0.0, 0.25), (0.1, 0.25), (0.25, 0.5), (0.9, 1.0), (1.0, 1.0)] {
        assert_eq!(quarter.end_after(SolveTime::before(now)).share(), end);
    }
}
