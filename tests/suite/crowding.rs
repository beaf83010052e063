//! Collapse, heating and balls on top of each other: each ends in bounded work.

use crate::arenas::Dice;
use crate::scene;
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::direction;
use carom::physics::{Ball, Budget, Progress, World};
use carom::rules::Rollout;
use carom::scene::{Barrier, Scene};
use std::f64::consts::TAU;

const BOX: &str = "[[wall]]\npoints = [[0, 0], [800, 0], [800, 600], [0, 600]]\nclosed = true\n";

/// Runs the frames within this much work in all, and shows each to `watch`.
fn run_within(text: &str, frames: u64, work: u64, mut watch: impl FnMut(&World)) -> Rollout {
    let mut rollout = Rollout::new(scene(text).into());
    let mut budget = Budget::new(work);
    for frame in 1..=frames {
        let progress = rollout.advance(&mut budget, |rollout| watch(&rollout.state));
        assert_eq!(progress, Progress::Finished, "frame {frame} ran out of work");
        assert_eq!(rollout.play.escaped(&rollout.state), 0, "frame {frame}");
    }
    rollout
}

/// Touching balls of radius 10 along y = 300, whose masses take turns.
fn row(count: u32, masses: [f64; 2]) -> String {
    let ball = |i: u32| {
        format!("[[ball]]\nposition = [{}, 300]\nradius = 10\nmass = {:?}\n", 100 + 20 * i, masses[i as usize % 2])
    };
    (0..count).map(ball).collect()
}

#[test]
fn a_dead_row_that_a_wall_pushes_moves_with_it_and_stays_apart() {
    let plough = "[world]\nrestitution = 0\n[[wall]]\npoints = [[80, 0], [80, 600]]\nvelocity = [6000, 0]\n";
    let end = run_within(&format!("{plough}{}", row(40, [1.0, 1000.0])), 3, 5_000_000, |world| {
        assert!(world.worst_overlap() < 0.25 && world.report().crushes == 0, "{:?}", world.report());
    });
    for (index, ball) in end.state.balls().enumerate() {
        assert!(ball.position.distance(dvec2(390.0 + 20.0 * index as f64, 300.0)) < 5.0, "{index}: {ball:?}");
    }
}

#[test]
fn a_collapse_in_free_space_keeps_its_momentum() {
    let striker =
        "[world]\nrestitution = 0\n[[ball]]\nposition = [50, 300]\nvelocity = [30000, 0]\nradius = 10\nmass = 20\n";
    let mut jams = 0;
    let end = run_within(&format!("{striker}{}", row(80, [1.0, 1.0])), 2, 5_000_000, |world| {
        jams += world.report().jams;
        assert!(world.worst_overlap() < 0.25);
    });
    assert!(jams > 0 && end.state.momentum().distance(dvec2(600_000.0, 0.0)) < 1e-6, "{}", end.state.momentum());
    assert!(end.state.balls().all(|ball| (ball.velocity.x - 6000.0).abs() < 60.0));
}

#[test]
fn a_heap_that_is_flung_about_stays_apart() {
    let text = include_str!("../../assets/scenes/13-heap.toml").replace("speed = 60", "speed = 6000");
    run_within(&text, 60, 100_000_000, |world| assert!(world.worst_overlap() < 0.6, "{}", world.worst_overlap()));
}

#[test]
fn kickers_heat_neither_a_ball_nor_a_crowd_without_end() {
    for (count, restitution) in [(1, 2), (1, 10), (30, 2)] {
        let crowd = format!("[[crowd]]\ncount = {count}\nwithin = [[0, 0], [800, 600]]\nradius = [5, 5]\nspeed = 9000");
        let end = run_within(&format!("{BOX}restitution = {restitution}\n{crowd}"), 30, 100_000_000, |_| {});
        let fastest = end.state.balls().map(|ball| ball.velocity.length()).fold(0.0, f64::max);
        // The cap, the gain that is free above it, and the last boost.
        assert!((1e5..1e5 * 1300.0 * f64::from(restitution)).contains(&fastest), "{fastest}");
    }
}

#[test]
fn balls_on_one_spot_take_work_in_proportion_to_their_number() {
    for count in [2_000, 20_000] {
        let balls = "[[ball]]\nposition = [400, 300]\nvelocity = [50, 0]\nradius = 1\n".repeat(count);
        run_within(&format!("{BOX}{balls}"), 3, 1500 * count as u64, |_| {});
    }
}

#[test]
fn a_ball_that_is_put_inside_another_gets_out_while_two_others_never_can() {
    let host = "[[ball]]\nposition = [400, 300]\nradius = 60\n";
    let trapped = "[[ball]]\nposition = [1000, 0]\n".repeat(2) + "[[arc]]\ncenter = [1000, 0]\nradius = 11\n";
    let guest = "[[at]]\nframe = 2\nspawn = { position = [440, 300], radius = 60 }\n";
    let mut stage = carom::script::Stage::new(scene(&format!("{host}{trapped}{guest}")));
    stage.run_to(12);
    assert!(stage.state().ball(0).position.distance(stage.state().ball(3).position) > 119.99);
}

#[test]
fn a_crowd_is_refused_only_if_it_covers_its_box_many_times_over() {
    let crowd = |count: u32, within: &str| {
        Scene::parse(&format!("{BOX}[[crowd]]\ncount = {count}\nwithin = {within}\nradius = [10, 10]"))
    };
    let error = crowd(500_000, "[[0, 0], [800, 600]]").unwrap_err().to_string();
    // 500,000 × 100π over 820 × 620.
    assert!(error.contains("`crowd[0].count`") && error.contains("cover their box 309 times over"), "{error}");
    assert!(crowd(4000, "[[0, 0], [800, 600]]").is_ok());
    assert!(crowd(200, "[[400, 300], [400, 300]]").is_ok());
}

#[test]
fn the_worst_overlap_is_that_of_testing_every_pair() {
    for seed in 0..200 {
        let (mut dice, mut world) = (Dice::new(seed), World::default());
        let (spread, largest) = (dice.scale(0.01, 3000.0), dice.pick(&[1.0, 2.0, 100.0]));
        for _ in 0..dice.scale(1.0, 300.0) as usize {
            let radius = if dice.chance(0.05) { 0.0 } else { dice.scale(1.0, largest) };
            world.add_ball(Ball::new(dice.heading() * dice.between(0.0, spread), DVec2::ZERO, radius));
        }
        let balls: Vec<Ball> = world.balls().filter(|ball| ball.radius > 0.0).collect();
        let share =
            |a: &Ball, b: &Ball| (a.radius + b.radius - a.position.distance(b.position)) / a.radius.min(b.radius);
        let pairs = balls.iter().enumerate().flat_map(|(index, a)| balls[..index].iter().map(move |b| share(a, b)));
        assert_eq!(world.worst_overlap(), pairs.fold(0.0, f64::max), "seed {seed}");
    }
}

#[test]
fn escapes_from_an_arena_of_many_sides_are_those_of_testing_each_ball() {
    let mut dice = Dice::new(1);
    let corner = |index: u32| (direction(f64::from(index) * TAU / 200.0) * dice.between(100.0, 400.0)).round();
    let star = Barrier { closed: true, spin: 50.0, ..Barrier::chain((0..200).map(corner)) };
    let mut rollout = Rollout::new(Scene { walls: vec![star], ..Scene::default() }.into());
    // Whole numbers put many balls level with a corner. Once the star has turned, none is.
    for _ in 0..2 {
        rollout.state.retain_balls(|_| false);
        for _ in 0..3000 {
            rollout.state.add_ball(Ball::new((dice.heading() * dice.between(0.0, 450.0)).round(), DVec2::ZERO, 0.0));
        }
        let outside = rollout.state.balls().filter(|ball| !rollout.state.wall(0).unwrap().encloses(ball.position));
        assert_eq!(rollout.play.escaped(&rollout.state), outside.count());
        rollout.step();
    }
}

#[test]
fn a_heap_that_a_slow_piston_pushes_stays_apart() {
    let world = "[world]\nrestitution = 0.5\ngravity = [0, -900]\nfriction = 0.3\n";
    let piston = "[[wall]]\npoints = [[290, 0], [290, 600]]\nvelocity = [-200, 0]\ntravel = 190\n";
    for seed in 0..10 {
        let crowd = format!(
            "[[crowd]]\ncount = 40\nwithin = [[15, 10], [270, 190]]\nradius = [8, 10]\nseed = {seed}\nspeed = 100"
        );
        run_within(&format!("{world}{BOX}{piston}{crowd}"), 120, 20_000_000, |world| {
            assert!(world.worst_overlap() < 0.25, "seed {seed}: {}", world.worst_overlap());
        });
    }
}
