//! The intersection functions and the sweeps, against closed forms and against small steps.

use crate::{assert_near, seeded};
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::{
    Line, Meeting, Segment, When, line_line, reflect, segment_line, segment_segment, sweep_segment,
};
use proptest::prelude::*;

const MOVE: Line = Line { anchor: DVec2::ZERO, direction: dvec2(100.0, 0.0) };

fn upright(x: f64, y: f64) -> Line {
    Line { anchor: dvec2(x, y), direction: dvec2(0.0, 100.0) }
}

/// A version that circulates gives t = -0.25 and t2 = 0.25 here.
#[test]
fn the_worked_example_in_the_docs() {
    let crossing = line_line(MOVE, upright(25.0, -10.0)).crossing().unwrap();
    let touch = sweep_segment(MOVE, &Segment::new(dvec2(25.0, -10.0), dvec2(25.0, 90.0)), 5.0).unwrap();
    let end = MOVE.at(touch.t) + reflect(MOVE.direction, touch.normal, 1.0) * (1.0 - touch.t);
    assert_eq!((crossing.t, crossing.t2, crossing.point), (0.25, 0.1, dvec2(25.0, 0.0)));
    assert_eq!((touch.t, touch.t2), (0.2, Some(0.1)));
    assert_near(end, [-60.0, 0.0]);
    let page = include_str!("../../docs/maths.md");
    for figure in [
        format!("t  = (25 × 100 - -10 × 0) / 10000 = {}\n", crossing.t),
        format!("t2 = (25 × 0 - -10 × 100) / 10000 = {}\n", crossing.t2),
        format!("`t = {}`", touch.t),
        format!("({}, {})", end.x, end.y),
    ] {
        assert!(page.contains(&figure), "docs/maths.md lacks `{figure}`");
    }
}

#[test]
fn each_test_checks_only_its_own_ranges() {
    for (wall, when, hits) in [
        (upright(25.0, -10.0), When::ThisFrame, [true, true, true]),
        (upright(100.0, 0.0), When::ThisFrame, [true, true, true]),
        (upright(25.0, 10.0), When::ThisFrame, [true, true, false]),
        (upright(-25.0, -10.0), When::Past, [true, false, false]),
        (upright(125.0, -10.0), When::ToCome, [true, false, false]),
    ] {
        let meetings = [line_line, segment_line, segment_segment].map(|test| test(MOVE, wall));
        assert_eq!(meetings.map(|meeting| matches!(meeting, Meeting::Hit(_))), hits, "{wall:?}");
        assert_eq!(meetings.map(|meeting| meeting.crossing().unwrap().when()), [when; 3]);
    }
}

#[test]
fn parallel_and_empty_lines_do_not_cross() {
    for direction in [dvec2(-3.0, 0.0), DVec2::ZERO] {
        assert_eq!(line_line(MOVE, Line { anchor: dvec2(5.0, 5.0), direction }), Meeting::Parallel);
    }
}

fn point() -> impl Strategy<Value = DVec2> {
    (-100.0..100.0, -100.0..100.0).prop_map(DVec2::from)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_sweep_agrees_with_creeping_along_the_path(p in point(), to in point(), q in point(), end in point(), radius in 1.0..30.0) {
        const STEPS: u32 = 2000;
        let path = Line::through(p, to);
        let distance = |at: DVec2| at.distance(q.lerp(end, ((at - q).dot(end - q) / q.distance_squared(end)).clamp(0.0, 1.0)));
        prop_assume!(distance(p) > radius);
        let crept = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)).find(|&t| distance(path.at(t)) < radius);
        match sweep_segment(path, &Segment::new(q, end), radius).filter(|touch| touch.t <= 1.0) {
            Some(touch) => {
                prop_assert!((distance(path.at(touch.t)) - radius).abs() < 1e-9);
                prop_assert!(distance(path.at(touch.t) - touch.normal * radius) < 1e-9);
                prop_assert!(crept.is_none_or(|t| (0.0..=1.0 / f64::from(STEPS)).contains(&(t - touch.t))));
            }
            None => prop_assert_eq!(crept, None),
        }
    }
}
