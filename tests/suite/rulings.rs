//! Sensors, rulings and sleep, on the bare physics.

use crate::{assert_near, scene};
use bevy::math::{DVec2, dvec2};
use carom::physics::{Ball, Budget, Obstacle, Playback, Progress, Ruling, Settings, Shape, Wall, WallId, World};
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
        assert_near(Playback::default().at(&world, share)[0], [x, 0.0]);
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

#[test]
fn two_balls_that_are_let_through_are_asked_about_once_for_each_meeting() {
    // In the second, they touch at the very end of a frame. In the third they take many frames to cross.
    for (speed, frames) in [(24_000.0, 1), (1200.0, 20), (100.0, 240)] {
        let mut world = World::default();
        world.add_wall(Wall::new(Shape::segment(dvec2(205.0, -50.0), dvec2(205.0, 50.0))));
        world.add_ball(Ball::new(DVec2::ZERO, dvec2(speed, 0.0), 5.0));
        world.add_ball(Ball { refereed: true, ..Ball::new(dvec2(70.0, 0.0), DVec2::ZERO, 5.0) });
        let mut meetings = 0;
        for _ in 0..frames {
            world.step_with(|_| {
                meetings += 1;
                Ruling { pass: meetings == 1, ..Ruling::default() }
            });
        }
        // On its way back it stops dead at 80, and sends the other on for the last 80 units.
        assert_eq!(meetings, 2, "{speed}");
        assert_near(world.ball(0).position, [80.0, 0.0]);
        assert_near(world.ball(1).position, [-10.0, 0.0]);
    }
}

#[test]
fn a_portal_moves_a_ball_at_the_instant_and_its_exit_does_not_send_it_back() {
    let mut world = lane(&[(25.0, true), (1003.0, true), (1055.0, false)]);
    world.step_with(|hit| match hit.obstacle {
        Obstacle::Sensor(wall) => Ruling { position: Some(dvec2([1000.0, 22.0][wall.0], 7.0)), ..Ruling::default() },
        _ => Ruling::default(),
    });
    assert_near(world.ball(0).position, [1020.0, 7.0]);
    let drawn = [0.1, 0.3].map(|t| Playback::default().at(&world, t)[0]);
    assert_near(drawn[0], [10.0, 0.0]);
    assert_near(drawn[1], [1010.0, 7.0]);
}

#[test]
fn a_splitter_adds_balls_that_fly_the_rest_of_the_frame() {
    let mut world = lane(&[(25.0, true), (75.0, false)]);
    let split = Ruling { copies: 2, spread: (3.0_f64 / 4.0).atan(), ..Ruling::default() };
    world.step_with(|hit| if hit.obstacle == Obstacle::Sensor(WallId(0)) { split } else { Ruling::default() });
    assert_eq!((world.ball_count(), world.births().len()), (3, 2));
    for (ball, end) in world.balls().zip([[40.0, 0.0], [56.0, 48.0], [56.0, -48.0]]) {
        assert_near(ball.position, end);
    }
}

#[test]
fn a_removed_ball_goes_no_farther() {
    let mut world = lane(&[(25.0, false), (-45.0, false)]);
    world.step_with(|_| Ruling { remove_ball: true, ..Ruling::default() });
    assert_eq!((world.ball_count(), world.hits().len()), (0, 1));
}

#[test]
fn no_ruling_can_keep_a_frame_at_one_instant() {
    let into_the_wall = Ruling { heading: Some(DVec2::X), ..Ruling::default() };
    for ruling in [
        Ruling { position: Some(dvec2(20.0, 0.0)), ..into_the_wall },
        Ruling { copies: 255, ..into_the_wall },
        Ruling { position: Some(DVec2::NAN), copies: 1, spread: f64::NAN, ..Ruling::default() },
    ] {
        let mut world = lane(&[(25.0, false)]);
        assert_eq!(world.advance(&mut Budget::new(30_000_000), |_| ruling), Progress::Finished, "{ruling:?}");
        assert!(world.ball_count() <= 33 && world.balls().all(|ball| ball.position.x < 20.1), "{ruling:?}");
    }
}

#[test]
fn a_ball_that_rolls_onto_a_refereed_wall_is_asked_about_once_as_it_gets_there() {
    let level = |from: f64, to: f64| Wall::new(Shape::segment(dvec2(from, 0.0), dvec2(to, 0.0)));
    let in_a_gap = vec![level(-50.0, 100.0), level(160.0, 900.0)];
    for (floors, speed) in
        [(in_a_gap.clone(), 300.0), (in_a_gap.clone(), 317.0), (in_a_gap, 9000.0), (vec![level(-50.0, 900.0)], 317.0)]
    {
        let mut world = World::default();
        world.set_settings(Settings {
            gravity: dvec2(0.0, -900.0),
            restitution: 0.3,
            friction: 0.5,
            ..Settings::default()
        });
        for floor in floors {
            world.add_wall(floor);
        }
        let lid = Wall::new(Shape::chain([100.0, 130.0, 160.0].map(|x| dvec2(x, 0.0))));
        let trapdoor = world.add_wall(Wall { refereed: true, ..lid });
        world.add_ball(Ball { spin: -speed / 10.0, ..Ball::new(dvec2(0.0, 10.0), dvec2(speed, 0.0), 10.0) });
        let mut asked = Vec::new();
        while world.ball(0).position.x < 200.0 {
            world.step_with(|hit| {
                asked.push(*hit);
                Ruling::default()
            });
        }
        assert!(asked.len() == 1 && asked[0].obstacle == Obstacle::Wall(trapdoor), "{speed}: {asked:#?}");
        assert!(asked[0].position.distance(dvec2(100.0, 10.0)) < 0.05, "{speed}: {asked:#?}");
        assert!(world.ball(0).velocity.distance(dvec2(speed, 0.0)) < 1e-6 * speed);
    }
}

#[test]
fn an_edit_far_from_a_heap_leaves_it_asleep() {
    let mut heap = Rollout::new(scene(include_str!("../scripts/pile.toml")).into());
    for _ in 0..1200 {
        heap.step();
    }
    let mut world = heap.state.clone();
    let far = |x: f64| Wall { position: dvec2(x, 5000.0), ..Wall::new(Shape::Peg { radius: 9.0 }) };
    let peg = world.add_wall(far(0.0));
    for edit in [Some(far(50.0)), None, None] {
        world.step();
        assert!(world.is_at_rest() && world.balls().eq(heap.state.balls()));
        match edit {
            Some(moved) => world.set_wall(peg, moved),
            None => world.remove_wall(peg),
        }
    }
    world.add_wall(Wall { position: world.ball(0).position, ..far(0.0) });
    world.step();
    assert!(!world.is_at_rest());
}

#[test]
fn a_ball_that_lies_on_a_ledge_makes_no_hit_when_a_wall_breaks_elsewhere() {
    let mut world = lane(&[(4025.0, false)]);
    world.set_settings(Settings { gravity: dvec2(0.0, -420.0), ..Settings::default() });
    for y in [900.0, 2000.0] {
        world.add_wall(Wall::new(Shape::segment(dvec2(-12.0, y), dvec2(12.0, y))));
    }
    world.add_ball(Ball { refereed: true, ..Ball::new(dvec2(0.0, 920.0), DVec2::ZERO, 20.0) });
    let mut asked = Vec::new();
    for _ in 0..60 {
        world.step_with(|hit| {
            asked.push(hit.obstacle);
            Ruling { break_wall: true, ..Ruling::default() }
        });
    }
    assert_eq!(asked, [Obstacle::Wall(WallId(0))]);
}
