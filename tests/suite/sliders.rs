//! Every slider at either end, on every built-in scene.

use crate::{scene, scenes_in};
use bevy::math::dvec2;
use carom::physics::Budget;
use carom::rules::{BallStats, Growth, Rollout, Room};
use carom::scene::{Action, Xy};
use std::f64::consts::PI;

/// Frames in which new balls, and points that have been given a size, may still be moving out of others.
const PARTING: u32 = 12;

enum Move {
    Set(Action),
    Radius(f64),
    Count(usize),
}

fn ends(most_balls: usize) -> Vec<Move> {
    let settings = [
        [Action::Speed(0.0), Action::Speed(20_000.0)],
        [Action::Restitution(0.0), Action::Restitution(1.0)],
        [Action::Gravity(Xy::default()), Action::Gravity(Xy(dvec2(0.0, -10_000.0)))],
        [Action::Friction(0.0), Action::Friction(2.0)],
        [Action::Drag(0.0), Action::Drag(10.0)],
        [Action::WallPace(0.0), Action::WallPace(20.0)],
        [Action::FrameRate(1.0), Action::FrameRate(240.0)],
    ];
    let others = [Move::Radius(0.0), Move::Radius(80.0), Move::Count(0), Move::Count(most_balls)];
    settings.into_iter().flatten().map(Move::Set).chain(others).collect()
}

/// Moves a slider, and runs on for these frames or this much work. Returns what went wrong, if anything.
fn fault(rollout: &mut Rollout, slider: &Move, frames: u32, work: u64) -> Option<String> {
    let (room, stats) = (Room::of(&rollout.play.scene), BallStats::of(&rollout.state));
    let mut growth = None;
    match slider {
        Move::Set(action) => rollout.act(action),
        Move::Radius(radius) => {
            growth = Some(Growth::new(radius.min(room.largest_radius(stats)), rollout.play.seconds))
        }
        Move::Count(count) => rollout.act(&Action::FitCount(*count)),
    }
    let parting = if matches!(slider, Move::Count(_)) || stats.radius == 0.0 { PARTING } else { 0 };
    let mut spent = 0;
    let mut crossings = crate::crossings::Crossings::new(&rollout.state);
    for frame in 1..=frames {
        growth.take_if(|growth| growth.is_over(rollout.play.seconds));
        if let Some(action) = growth.as_mut().and_then(|growth| growth.next(&rollout.state, rollout.play.seconds)) {
            rollout.act(&action);
        }
        let mut budget = Budget::UNLIMITED;
        rollout.advance(&mut budget, |_| {});
        let escaped = rollout.play.escaped(&rollout.state);
        let crossing = crossings.find(&rollout.state, &rollout.play.scene);
        let overlap = if frame > parting { rollout.state.worst_overlap() } else { 0.0 };
        if escaped > 0 || crossing.is_some() || overlap >= 1.0 {
            return Some(format!("frame {frame}: {escaped} escaped, overlap {overlap}, {crossing:?}"));
        }
        spent += budget.spent();
        if spent > work && frame > parting {
            break;
        }
    }
    None
}

fn no_ball_passes_through_anything(start: u32, most_balls: usize, frames: u32, work: u64) {
    let mut faults = Vec::new();
    for (name, scene) in scenes_in("assets/scenes") {
        let mut rollout = Rollout::new(scene);
        for _ in 0..start {
            rollout.step();
        }
        for (number, slider) in ends(most_balls).iter().enumerate() {
            let fault = fault(&mut rollout.clone(), slider, frames, work);
            faults.extend(fault.map(|fault| format!("{name} from frame {start}, slider end {number}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn at_either_end_no_ball_passes_through_a_ball_or_a_wall() {
    no_ball_passes_through_anything(100, 5000, 90, 1_000_000);
}

#[test]
#[ignore = "takes minutes: `make soak`"]
fn soak() {
    for start in [0, 400] {
        no_ball_passes_through_anything(start, 100_000, 1200, 20_000_000);
    }
}

#[test]
fn the_radius_slider_stops_where_the_balls_fill_the_room_and_they_keep_their_speed() {
    let walls =
        "[[wall]]\npoints = [[0, 0], [800, 0], [0, 600]]\nclosed = true\n[[peg]]\ncenter = [200, 200]\nradius = 30";
    let crowd = "[[crowd]]\ncount = 30\nwithin = [[20, 20], [300, 150]]\nradius = [5, 5]\nspeed = 300";
    let mut rollout = Rollout::new(scene(&format!("{walls}\n{crowd}")).into());
    assert_eq!(fault(&mut rollout, &Move::Radius(80.0), 300, u64::MAX), None);
    let stats = BallStats::of(&rollout.state);
    let filled = 30.0 * PI * stats.radius * stats.radius / (240_000.0 - 900.0 * PI);
    assert!((filled - 0.4).abs() < 1e-9 && (stats.speed - 5.0).abs() < 1e-9, "{stats:?}");
}

/// Speeds fall by 22,000 times a frame, until they are too small for a float.
#[test]
fn frames_still_end_once_drag_has_taken_all_the_speed() {
    for text in
        [include_str!("../../assets/scenes/13-heap.toml"), include_str!("../../assets/scenes/04-galton-board.toml")]
    {
        let mut rollout = Rollout::new(scene(text).into());
        for _ in 0..60 {
            rollout.step();
        }
        for action in [Action::FrameRate(1.0), Action::Restitution(0.0), Action::Gravity(Xy::default())] {
            rollout.act(&action);
        }
        assert_eq!(fault(&mut rollout, &Move::Set(Action::Drag(10.0)), 100, u64::MAX), None);
        assert!(BallStats::of(&rollout.state).speed < 1e-100);
    }
}

#[test]
fn a_slider_that_goes_and_returns_restores_every_ball() {
    let start = Rollout::new(scene(include_str!("../../assets/scenes/01-playground.toml")).into());
    let BallStats { count, radius, speed, .. } = BallStats::of(&start.state);
    let counts = |counts: &[usize]| counts.iter().chain([&count]).map(|&count| Action::FitCount(count)).collect();
    let trips: [Vec<Action>; 5] = [
        vec![Action::Radius(0.0), Action::Radius(0.1), Action::Radius(radius)],
        vec![Action::Speed(0.0), Action::Speed(0.0), Action::Speed(speed)],
        counts(&[900, 20_000, 3000]),
        counts(&[9, 0, 1]),
        counts(&[20_000, 0, 5000]),
    ];
    for trip in trips {
        let mut rollout = start.clone();
        trip.iter().for_each(|action| rollout.act(action));
        assert_eq!(rollout.state.ball_count(), count);
        for (number, (now, then)) in rollout.state.balls().zip(start.state.balls()).enumerate() {
            let off =
                (now.radius - then.radius).abs() + (now.mass - then.mass).abs() + now.velocity.distance(then.velocity);
            assert!(off < 1e-9 && now.position == then.position, "{trip:?}: {now:?}, and not {then:?}");
            assert_eq!(rollout.play.sliders.first_id(rollout.state.ball_ids()[number]).0, number);
        }
    }
}
