//! Sensors, rulings and sleep, on the bare physics.

use crate::{assert_near, scene};
use bevy::math::{DVec2, dvec2};
use carom::physics::{Ball, Obstacle, Playback, Ruling, Settings, Shape, Wall, WallId, World};
use carom::rules::Rollout;

/// Upright walls at these x, and a ball of radius 5 that goes 100 to the right in one frame.
fn lane(walls: &[(f64, bool)]) -> World {
    let mut world = World::default();
    for &(x, sensor) in walls {
        world.add_wall(Wall { sensor, refereed: true, ..Wall::new(Shape::segment(dvec2(x, -500.0), dvec2(x, 500.0))) });
    }
    world.add_ball(Ball::new(DVec2::ZERO, dvec2(6000.0, 0.0), 5.0));
    world
}

#[test]
fn a_ruling_takes_effect_before_the_rest_of_the_frame() {
    let bounce = Ruling::default();
    // The ball touches at x = 20, with 80 to go.
    for (ruling, end, wall_stands) in [
        (bounce, [-60.0, 0.0], true),
        (Ruling { pass: true, ..bounce }, [100.0, 0.0], true),
        (Ruling { break_wall: true, ..bounce }, [-60.0, 0.0], false),
        (Ruling { pass: true, break_wall: true, speed: Some(3000.0), ..bounce }, [60.0, 0.0], false),
        (Ruling { speed: Some(12_000.0), ..bounce }, [-140.0, 0.0], true),
        (Ruling { heading: Some(dvec2(-3.0, 4.0)), ..bounce }, [-28.0, 64.0], true),
        (Ruling { speed: Some(0.0), ..bounce }, [20.0, 0.0], true),
        (Ruling { speed: Some(f64::NAN), ..bounce }, [20.0, 0.0], true),
    ] {
        let mut world = lane(&[(25.0, false)]);
        world.step_with(|_| ruling);
        assert_near(world.ball(0).position, end);
        assert_eq!((world.hits().len(), world.wall(0).is_some()), (1, wall_stands), "{ruling:?}");
    }
}

#[test]
fn a_referee_that_steers_into_the_wall_cannot_hang_the_frame_or_force_a_way_through() {
    let mut world = lane(&[(25.0, false)]);
    world.step_with(|_| Ruling { heading: Some(DVec2::X), speed: Some(6000.0), ..Ruling::default() });
    // The ball counts as jammed, and the ordinary bounce stands.
    assert_near(world.ball(0).position, [-60.0, 0.0]);
    assert_eq!(world.report().jams, 1);
}

#[test]
fn a_sensor_reports_each_crossing_in_order_with_the_hits() {
    let mut world = lane(&[(15.0, true), (45.0, false)]);
    world.step();
    let hits: Vec<_> = world.hits().iter().map(|hit| (hit.obstacle, (hit.t * 1e6).round() / 1e6)).collect();
    assert_eq!(
        hits,
        [(Obstacle::Sensor(WallId(0)), 0.1), (Obstacle::Wall(WallId(1)), 0.4), (Obstacle::Sensor(WallId(0)), 0.6)]
    );
    assert_near(world.ball(0).position, [-20.0, 0.0]);
}

#[test]
fn playback_goes_round_the_corner() {
    let mut world = lane(&[(45.0, false)]);
    world.step();
    for (share, x) in [(0.0, 0.0), (0.3, 30.0), (0.4, 40.0), (0.5, 30.0), (1.0, -20.0)] {
        assert_near(Playback::default().at(world.trace(), world.balls().map(|ball| ball.position), share)[0], [x, 0.0]);
    }
}

#[test]
fn a_heap_sleeps_and_wakes_when_it_is_hit_or_its_floor_goes() {
    let mut heap = Rollout::new(scene(include_str!("../scripts/pile.toml")).into());
    for _ in 0..1200 {
        heap.step();
    }
    assert!(heap.state.is_at_rest());

    let (mut struck, mut dropped) = (heap.state.clone(), heap.state.clone());
    struck.add_ball(Ball::new(dvec2(400.0, 800.0), dvec2(0.0, -6000.0), 30.0));
    dropped.remove_wall(0);
    for _ in 0..30 {
        struck.step();
        dropped.step();
    }
    assert!(struck.balls().zip(heap.state.balls()).any(|(now, before)| now.position.distance(before.position) > 1.0));
    assert!(struck.worst_overlap() < 0.15);
    assert!(dropped.balls().all(|ball| (ball.velocity.y + 450.0).abs() < 1.0));
}

#[test]
fn a_world_with_a_turning_wall_is_never_at_rest() {
    let mut world = World::default();
    world.add_wall(Wall { spin: 1.0, ..Wall::new(Shape::rectangle(9.0, 9.0)) });
    assert!(!world.is_at_rest());
}

#[test]
fn an_elastic_ball_keeps_its_energy_however_low_it_hops() {
    for height in [0.003, 0.04, 0.3, 2.0] {
        let mut world = World::default();
        world.set_settings(Settings { gravity: dvec2(0.0, -900.0), ..Settings::default() });
        world.add_wall(Wall::new(Shape::segment(dvec2(-1e3, -10.0), dvec2(1e3, -10.0))));
        world.add_ball(Ball::new(dvec2(0.0, height), DVec2::ZERO, 10.0));
        for _ in 0..600 {
            world.step();
        }
        assert!((world.energy() / (900.0 * height) - 1.0).abs() < 1e-6, "from {height}: {}", world.energy() / 900.0);
    }
}
