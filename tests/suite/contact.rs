//! Balls that lie on walls and on each other, against closed forms.

use crate::{assert_near, scene};
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::direction;
use carom::physics::{Ball, Hit, Obstacle, Ruling, Settings, Shape, Wall, World};
use carom::rules::Rollout;
use carom::scene::Action;
use std::f64::consts::PI;

const DOWN: DVec2 = dvec2(0.0, -900.0);

pub fn world(
    settings: Settings,
    walls: impl IntoIterator<Item = Wall>,
    balls: impl IntoIterator<Item = Ball>,
) -> World {
    let mut world = World::default();
    world.set_settings(settings);
    for wall in walls {
        world.add_wall(wall);
    }
    for ball in balls {
        world.add_ball(ball);
    }
    world
}

pub fn falling(restitution: f64, friction: f64) -> Settings {
    Settings { gravity: DOWN, restitution, friction, ..Settings::default() }
}

pub fn floor() -> Wall {
    Wall::new(Shape::segment(dvec2(-5e3, 0.0), dvec2(5e3, 0.0)))
}

/// Each hit of these frames, with its time in seconds.
fn hits_of(world: &mut World, frames: u32) -> Vec<(f64, Hit)> {
    let mut hits = Vec::new();
    for frame in 0..frames {
        world.step();
        hits.extend(world.hits().iter().map(|hit| ((f64::from(frame) + hit.t) / world.settings().frame_rate, *hit)));
    }
    hits
}

#[test]
fn a_hit_under_gravity_is_on_the_parabola() {
    let ball = Ball::new(dvec2(0.0, 10.28125), dvec2(1000.0, 0.0), 10.0);
    let mut world = world(falling(1.0, 0.0), [floor()], [ball]);
    world.step();
    world.ask_about(0);
    world.step();
    // It falls 0.28125 in 0.025 s, which is a frame and a half.
    let hit = world.hits()[0];
    assert!((hit.t - 0.5).abs() < 1e-9);
    assert_near(hit.position, [25.0, 10.0]);
    assert_near(hit.before, [1000.0, -22.5]);
    assert_near(hit.after, [1000.0, 22.5]);
    let working = world.explanation().unwrap();
    assert_near(working.movement.at(working.winner.t.unwrap()), [25.0, 10.0]);
}

#[test]
fn a_hit_under_drag_has_the_speed_of_its_instant() {
    // Drag takes 3 of speed for each unit of distance.
    let settings = Settings { drag: 3.0, ..Settings::default() };
    let ball = Ball::new(DVec2::ZERO, dvec2(1000.0, 0.0), 10.0);
    let wall = Wall::new(Shape::segment(dvec2(11.0, -50.0), dvec2(11.0, 50.0)));
    let other = Ball::new(dvec2(21.0, 0.0), DVec2::ZERO, 10.0);
    for (mut world, after) in [(world(settings, [wall], [ball]), -997.0), (world(settings, [], [ball, other]), 0.0)] {
        let (seconds, hit) = hits_of(&mut world, 1)[0];
        assert!((seconds + 0.997_f64.ln() / 3.0).abs() < 1e-12);
        assert_near(hit.position, [1.0, 0.0]);
        assert_near(hit.before, [997.0, 0.0]);
        assert_near(hit.after, [after, 0.0]);
    }
}

#[test]
fn a_ball_that_falls_on_a_resting_one_meets_it_at_the_true_instant() {
    let balls = [Ball::new(dvec2(0.0, 102.0), DVec2::ZERO, 10.0), Ball::new(dvec2(0.0, 10.0), DVec2::ZERO, 10.0)];
    let mut world = world(Settings { frame_rate: 47.0, ..falling(1.0, 0.0) }, [floor()], balls);
    // It falls 72 in 0.4 s.
    let (seconds, hit) = hits_of(&mut world, 20)[0];
    assert!((seconds - 0.4).abs() < 1e-9);
    assert_near(hit.before, [0.0, -360.0]);
}

#[test]
fn a_sensor_on_a_wall_fires_once_whatever_their_order_and_angle() {
    let ways = [
        ("dropped", DOWN, dvec2(0.0, 100.0), DVec2::ZERO),
        ("shot", DVec2::ZERO, dvec2(-20.0, 100.0), dvec2(50.0, -200.0)),
        ("rolled", DOWN, dvec2(-100.0, 10.0), dvec2(300.0, 0.0)),
        ("slid", DVec2::ZERO, dvec2(-100.0, 10.0), dvec2(300.0, 0.0)),
    ];
    for (way, gravity, position, velocity) in ways {
        for (degrees, sensor_first) in (0..360).step_by(7).flat_map(|degrees| [(degrees, false), (degrees, true)]) {
            let angle = f64::from(degrees).to_radians();
            let sensor = Wall { sensor: true, ..Wall::new(Shape::segment(dvec2(50.0, 0.0), dvec2(-50.0, 0.0))) };
            let walls = if sensor_first { [sensor, floor()] } else { [floor(), sensor] };
            let turn = |vector| direction(angle).rotate(vector);
            let settings = Settings { gravity: turn(gravity), ..falling(0.5, 0.3) };
            let ball = Ball::new(turn(position), turn(velocity), 10.0);
            let mut world = world(settings, walls.map(|wall| Wall { angle, ..wall }), [ball]);
            let hits = hits_of(&mut world, 38);
            let sensed = hits.iter().filter(|(_, hit)| matches!(hit.obstacle, Obstacle::Sensor(_))).count();
            assert_eq!(sensed, 1, "{way} at {degrees} degrees");
        }
    }
}

#[test]
fn a_sensor_on_a_floor_a_bowl_or_a_dome_fires_for_a_ball_and_for_a_point() {
    let arc = |start: f64| Shape::Arc { radius: 100.0, start: start.to_radians(), span: 0.2 };
    for radius in [0.0, 10.0] {
        let strip = Shape::segment(dvec2(20.0, 0.0), dvec2(40.0, 0.0));
        let ways = [
            (floor().shape, strip.clone(), dvec2(0.0, radius)),
            (floor().shape, strip, dvec2(10.0, 20.0 + radius)),
            (Shape::circle(100.0), arc(280.0), dvec2(0.0, radius - 100.0)),
            (Shape::Peg { radius: 100.0 }, arc(65.0), dvec2(0.0, 100.0 + radius)),
        ];
        for (solid, sensor, start) in ways {
            let walls = [Wall::new(solid), Wall { sensor: true, ..Wall::new(sensor) }];
            let mut world = world(falling(0.5, 0.0), walls, [Ball::new(start, dvec2(100.0, 0.0), radius)]);
            let hits = hits_of(&mut world, 20);
            let sensed = hits.iter().filter(|(_, hit)| matches!(hit.obstacle, Obstacle::Sensor(_))).count();
            assert_eq!(sensed, 1, "radius {radius}, from {start}");
            assert!(world.ball(0).position.x > start.x + 25.0);
        }
    }
}

#[test]
fn a_ball_that_is_stopped_or_slowed_on_a_moving_wall_is_one_hit() {
    let bat = Wall { refereed: true, ..Wall::new(Shape::segment(DVec2::ZERO, dvec2(200.0, 0.0))) };
    for wall in [Wall { spin: 2.0, ..bat.clone() }, Wall { velocity: dvec2(0.0, 200.0), ..bat }] {
        for speed in [0.0, 50.0] {
            let ball = Ball::new(dvec2(100.0, 11.0), dvec2(0.0, -300.0), 10.0);
            let mut world = world(Settings::default(), [wall.clone()], [ball]);
            world.step_with(|_| Ruling { speed: Some(speed), ..Ruling::default() });
            assert_eq!((world.hits().len(), world.report().jams), (1, 0));
            assert!(world.wall(0).unwrap().distance(world.ball(0).position) > 10.0 - 1e-6);
        }
    }
}

#[test]
fn a_ball_circles_inside_an_arc_on_time_and_without_hits() {
    let ball = Ball::new(dvec2(0.0, -190.0), dvec2(5000.0, 0.0), 10.0);
    let mut world = world(Settings::default(), [Wall::new(Shape::circle(200.0))], [ball]);
    assert_eq!(hits_of(&mut world, 600), []);
    let expected = direction(50_000.0 / 190.0 - PI / 2.0) * 190.0;
    assert!(world.ball(0).position.distance(expected) < 1e-6);
}

#[test]
fn following_a_bowl_or_a_dome_of_segments_is_no_stream_of_hits() {
    let points = (0..720).map(|i| direction(f64::from(i) * PI / 360.0) * 200.0);
    let ring = Wall::new(Shape::Chain { points: points.collect(), closed: true });
    for (restitution, friction) in [(0.0, 0.0), (0.3, 0.8), (0.9, 0.0), (1.0, 0.0)] {
        // Each starts on the middle of a side.
        let side = 200.0 * (PI / 720.0).cos();
        for (degrees, distance) in [(-40.25, side - 10.0), (85.25, side + 10.0)] {
            let start = direction(f64::to_radians(degrees)) * distance;
            let mut world =
                world(falling(restitution, friction), [ring.clone()], [Ball::new(start, DVec2::ZERO, 10.0)]);
            assert_eq!(hits_of(&mut world, 120), [], "restitution {restitution}, from {degrees} degrees");
            assert!(world.ball(0).position.distance(start) > 10.0);
        }
    }
}

#[test]
fn a_ball_that_rolls_into_a_corner_hits_it() {
    let corner = Shape::Chain { points: [dvec2(-200.0, 0.0), DVec2::ZERO, dvec2(0.0, 200.0)].into(), closed: false };
    for restitution in [0.0, 0.5] {
        let ball = Ball::new(dvec2(-20.0, 10.0), dvec2(20.0, 0.0), 10.0);
        let hits = hits_of(&mut world(falling(restitution, 0.0), [Wall::new(corner.clone())], [ball]), 40);
        assert_eq!(hits.len(), 1);
        assert_near(hits[0].1.after, [-20.0 * restitution, 0.0]);
    }
}

#[test]
fn a_ball_rolls_on_a_wall_until_the_instant_that_another_breaks_it() {
    let roller = Ball::new(dvec2(0.0, 10.0), dvec2(100.0, 0.0), 10.0);
    let bullet = Ball { refereed: true, ..Ball::new(dvec2(500.0, 1010.0), dvec2(0.0, -1e5), 10.0) };
    let mut world = world(falling(0.5, 0.0), [floor()], [roller, bullet]);
    world.step_with(|_| Ruling { break_wall: true, ..Ruling::default() });
    let fallen = (1.0 - world.hits()[0].t) / 60.0;
    assert_near(world.ball(0).velocity, [100.0, -900.0 * fallen]);
}

#[test]
fn still_balls_without_gravity_are_at_rest() {
    let balls = [0.0, 50.0].map(|x| Ball::new(dvec2(x, 30.0), DVec2::ZERO, 10.0));
    let mut world = world(Settings::default(), [floor()], balls);
    world.step();
    assert!(world.is_at_rest());
    world.set_ball(1, Ball { spin: 1.0, ..balls[1] });
    world.step();
    assert!(!world.is_at_rest());
}

#[test]
fn an_elastic_stack_stands_without_hits_and_sleeps() {
    let balls = (0..5).map(|i| Ball::new(dvec2(0.0, 10.0 + 20.0 * f64::from(i)), DVec2::ZERO, 10.0));
    let mut world = world(falling(1.0, 0.0), [floor()], balls);
    assert_eq!(hits_of(&mut world, 120), []);
    assert!(world.is_at_rest());
    assert!(world.ball(4).position.distance(dvec2(0.0, 90.0)) < 1e-6);
}

#[test]
fn deep_heaps_and_frictionless_ones_fall_asleep() {
    let tube = Wall { position: dvec2(0.0, 1000.0), ..Wall::new(Shape::rectangle(9.0, 2000.0)) };
    let column = (0..190).map(|i| Ball::new(dvec2(0.0, 5.0 + 9.0 * f64::from(i)), DVec2::ZERO, 4.0));
    let narrow = Wall { position: dvec2(0.0, 1200.0), ..Wall::new(Shape::rectangle(54.0, 2400.0)) };
    let pairs = (0..100).map(|i| dvec2(f64::from(i % 2 * 24 + i % 7) - 15.0, f64::from(15 + 22 * i)));
    let heap = |text| Rollout::new(scene(text).into()).state;
    let heaps = [
        world(falling(0.3, 0.3), [tube], column),
        world(falling(0.5, 0.0), [narrow], pairs.map(|position| Ball::new(position, DVec2::ZERO, 10.0))),
        heap(include_str!("../scripts/contact-deep-narrow-heap.toml")),
        heap(include_str!("../scripts/contact-deep-frictionless-heap.toml")),
    ];
    for mut heap in heaps {
        for _ in 0..1800 {
            heap.step();
        }
        assert!(heap.is_at_rest(), "{} balls", heap.ball_count());
        assert!(heap.worst_overlap() < 0.01, "{} balls: {}", heap.ball_count(), heap.worst_overlap());
    }
}

#[test]
fn a_ball_in_a_cornered_peg_moves_out_where_there_is_room() {
    let mut rollout = Rollout::new(scene(include_str!("../scripts/contact-ball-leaves-a-cornered-peg.toml")).into());
    rollout.step();
    assert!(rollout.state.ball(0).position.distance(dvec2(50.0, 10.0)) > 61.0 - 1e-9);
    assert_eq!(rollout.play.escaped(&rollout.state), 0);
}

#[test]
fn crowds_and_the_count_slider_keep_out_of_pegs_and_inner_shapes() {
    let mut text = String::from("[[wall]]\npoints = [[0, 0], [1000, 0], [1000, 1000], [0, 1000]]\nclosed = true\n");
    for place in 0..100 {
        let (x, y) = (place % 10 * 100 + 50, place / 10 * 100 + 50);
        let [left, right, bottom, top] = [x - 40, x + 40, y - 40, y + 40];
        text += &match place % 3 {
            0 => format!("[[peg]]\ncenter = [{x}, {y}]\nradius = 40\n"),
            1 => format!("[[arc]]\ncenter = [{x}, {y}]\nradius = 40\n"),
            _ => format!(
                "[[wall]]\nclosed = true\npoints = [[{left}, {y}], [{x}, {bottom}], [{right}, {y}], [{x}, {top}]]\n"
            ),
        };
    }
    text += "[[crowd]]\ncount = 2000\nwithin = [[0, 0], [1000, 1000]]\nradius = [2, 3]";
    let mut rollout = Rollout::new(scene(&text).into());
    assert_eq!((rollout.state.ball_count(), rollout.state.worst_overlap()), (2000, 0.0));
    rollout.act(&Action::BallCount(4000));
    assert_eq!(rollout.state.ball_count(), 4000);
    for ball in rollout.state.balls() {
        let cell = (ball.position / 100.0).floor();
        let offset = ball.position - cell * 100.0 - 50.0;
        let is_diamond = (cell.x + 10.0 * cell.y) % 3.0 == 2.0;
        let distance = if is_diamond { offset.abs().element_sum() } else { offset.length() };
        assert!(distance >= 40.0, "{ball:?}");
    }
}

#[test]
fn a_chain_that_ends_where_it_starts_is_kept_clear_too() {
    let text = "[[arc]]\ncenter = [0, 0]\nradius = 150\n\
                [[wall]]\npoints = [[-50, -50], [50, -50], [50, 50], [-50, 50], [-50, -50]]\n\
                [[crowd]]\ncount = 60\nwithin = [[-100, -100], [100, 100]]\nradius = [3, 3]";
    let mut rollout = Rollout::new(scene(text).into());
    rollout.act(&Action::BallCount(300));
    assert!(rollout.state.balls().all(|ball| ball.position.abs().max_element() > 50.0));
}

#[test]
fn a_crowd_stays_in_the_chamber_that_it_was_put_in() {
    let text = "[[arc]]\ncenter = [0, 0]\nradius = 900\n\
                [[wall]]\npoints = [[0, 0], [200, 0], [200, 200], [0, 200]]\nclosed = true\n\
                [[peg]]\ncenter = [100, 100]\nradius = 50\n\
                [[crowd]]\ncount = 100\nwithin = [[0, 0], [200, 200]]\nradius = [3, 3]";
    let offsets: Vec<DVec2> = scene(text).all_balls().map(|ball| ball.position - 100.0).collect();
    assert_eq!(offsets.len(), 100);
    assert!(offsets.iter().all(|offset| offset.length() >= 53.0 && offset.abs().max_element() <= 97.0));
}

#[test]
fn a_crowd_finds_the_gaps_among_other_balls_and_for_very_mixed_sizes() {
    let room = "[[wall]]\npoints = [[0, 0], [400, 0], [400, 400], [0, 400]]\nclosed = true\n";
    let cases: [&[(usize, [f64; 2])]; 3] =
        [&[(100, [3.0, 3.0]), (5, [20.0, 20.0])], &[(100, [10.0, 10.0]), (100, [10.0, 10.0])], &[(100, [2.0, 25.0])]];
    for crowds in cases {
        let tables = crowds.iter().enumerate().map(|(seed, (count, radii))| {
            format!("[[crowd]]\ncount = {count}\nwithin = [[0, 0], [400, 400]]\nradius = {radii:?}\nseed = {seed}\n")
        });
        let state = Rollout::new(scene(&format!("{room}{}", tables.collect::<String>())).into()).state;
        let wall = state.wall(0).unwrap();
        assert_eq!(state.worst_overlap(), 0.0, "{crowds:?}");
        assert!(state.balls().all(|ball| wall.encloses(ball.position) && wall.distance(ball.position) >= ball.radius));
    }
}

#[test]
fn a_crowd_starts_inside_its_room_and_clear_of_the_balls_before_it() {
    let crowd = |count, seed| {
        format!("[[crowd]]\ncount = {count}\nwithin = [[-200, -200], [200, 200]]\nradius = [4, 6]\nseed = {seed}\n")
    };
    let rooms = [
        "[[arc]]\ncenter = [0, 0]\nradius = 200",
        "[[wall]]\npoints = [[-200, -200], [200, -200], [0, 200]]\nclosed = true",
    ];
    for room in rooms {
        let text = format!("{room}\n[[ball]]\nposition = [0, -50]\nradius = 60\n{}{}", crowd(100, 1), crowd(80, 2));
        let state = Rollout::new(scene(&text).into()).state;
        let wall = state.wall(0).unwrap();
        assert_eq!((state.ball_count(), state.worst_overlap()), (181, 0.0));
        assert!(state.balls().all(|ball| wall.encloses(ball.position) && wall.distance(ball.position) >= ball.radius));
    }
}
