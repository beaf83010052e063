//! Balls that lean on each other obey the laws of motion, and nothing far away can tell on them.

use crate::arenas::Dice;
use crate::contact::{falling, floor, world};
use crate::scene;
use bevy::math::{DVec2, dvec2};
use carom::physics::{Ball, Method, Settings, Shape, Source, Wall, World, Zone};
use carom::rules::Rollout;
use carom::script::check;

fn run(world: &mut World, seconds: f64) {
    for _ in 0..(seconds * world.settings().frame_rate).round() as u32 {
        world.step();
    }
}

/// An open box on the floor.
fn tub(half_width: f64) -> Wall {
    let corners = [(-1.0, 3000.0), (-1.0, 0.0), (1.0, 0.0), (1.0, 3000.0)].map(|(side, y)| dvec2(side * half_width, y));
    Wall::new(Shape::Chain { points: corners.into(), closed: false })
}

/// Still balls in loose rows above the floor, with radii of up to `largest`.
fn rows(dice: &mut Dice, count: usize, half_width: f64, largest: f64) -> Vec<Ball> {
    let pitch = 2.06 * largest;
    let columns = (2.0 * half_width / pitch - 0.5) as usize;
    let ball = |index: usize| {
        let (row, column) = ((index / columns) as f64, (index % columns) as f64);
        let x = -half_width + (column + 0.5 + row % 2.0 / 2.0) * pitch + dice.between(-0.02, 0.02) * largest;
        Ball::new(dvec2(x, (0.5 + 0.88 * row) * pitch), DVec2::ZERO, dice.between(0.82, 1.0) * largest)
    };
    (0..count).map(ball).collect()
}

/// Up to 60 slow balls, whose masses may differ by up to 1,000 to 1.
fn mixture(dice: &mut Dice) -> Vec<Ball> {
    let (count, ratio) = (dice.scale(3.0, 60.0) as usize, dice.pick(&[1.0, 30.0, 1000.0]));
    let balls = rows(dice, count, 50.0, 10.0).into_iter();
    balls.map(|ball| Ball { mass: dice.scale(1.0, ratio), velocity: dice.heading() * 20.0, ..ball }).collect()
}

fn lossy(dice: &mut Dice) -> Settings {
    let frame_rate = dice.pick(&[10.0, 60.0, 60.0, 144.0]);
    Settings { frame_rate, ..falling(dice.pick(&[0.0, 0.3, 0.8]), dice.pick(&[0.0, 0.5])) }
}

/// The sum of the sizes of the balls' momenta.
fn motion(world: &World) -> f64 {
    world.balls().map(|ball| ball.mass * ball.velocity.length()).sum()
}

#[test]
fn momentum_along_a_slippery_floor_is_kept() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let mut world = world(lossy(&mut dice), [Wall { friction: Some(0.0), ..floor() }], mixture(&mut dice));
        let (first, mut scale) = (world.momentum().x, motion(&world));
        for _ in 0..10 {
            run(&mut world, 0.2);
            scale = scale.max(motion(&world));
            let error = (world.momentum().x - first) / scale;
            assert!(error.abs() < 1e-4, "seed {seed}: off by {error:e}");
        }
    }
}

/// Each ball is pushed towards the middle, and all the pushes cancel. So they crowd together as they fall.
#[test]
fn a_clump_in_mid_air_gains_only_the_momentum_of_its_weight() {
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let mut balls = mixture(&mut dice);
        let middle = balls.iter().map(|ball| ball.position * ball.mass).sum::<DVec2>();
        let mass: f64 = balls.iter().map(|ball| ball.mass).sum();
        for ball in &mut balls {
            ball.force = (middle / mass - ball.position) * ball.mass * 10.0;
        }
        let mut world = world(lossy(&mut dice), [], balls);
        let first = world.momentum();
        run(&mut world, 1.0);
        let error = world.momentum().distance(first + dvec2(0.0, -900.0 * mass)) / motion(&world);
        assert!(error < 1e-4, "seed {seed}: off by {error:e}");
    }
}

#[test]
fn a_heap_in_a_tub_that_glides_behaves_as_in_one_that_stands() {
    let is_alike = |&seed: &u64| {
        let mut dice = Dice::new(seed);
        let (settings, balls, velocity) = (lossy(&mut dice), mixture(&mut dice), dice.heading() * 300.0);
        let gliding = balls.iter().map(|&ball| Ball { velocity: ball.velocity + velocity, ..ball });
        let mut glides = world(settings, [Wall { velocity, ..tub(50.0) }], gliding);
        let mut stands = world(settings, [tub(50.0)], balls);
        run(&mut glides, 0.5);
        run(&mut stands, 0.5);
        let mut balls = glides.balls().zip(stands.balls());
        balls.all(|(one, other)| (one.position - velocity * 0.5).distance(other.position) < 0.01 * one.radius)
    };
    // The two differ by rounding, and in some heaps that is enough to make one hit go otherwise.
    let alike = (0..40).filter(is_alike).count();
    assert!(alike > 20, "only {alike} of 40 are alike");
}

#[test]
fn a_stack_that_glides_over_ice_keeps_its_speed() {
    let stack = (0..12).map(|row| Ball::new(dvec2(0.0, 10.0 + 20.0 * f64::from(row)), dvec2(100.0, 0.0), 10.0));
    let mut world = world(falling(0.2, 0.0), [floor()], stack);
    run(&mut world, 4.0);
    assert!(
        world
            .balls()
            .all(|ball| ball.velocity.distance(dvec2(100.0, 0.0)) < 0.01 && (ball.position.x - 400.0).abs() < 1e-3)
    );
}

#[test]
fn nothing_far_away_changes_a_bit_of_a_heap() {
    let far = dvec2(9000.0, 0.0);
    let far_floor = Wall { position: far, ..tub(1.0) };
    let drum = Wall { position: far, spin: 20.0, friction: Some(0.5), ..Wall::new(Shape::rectangle(60.0, 60.0)) };
    let specks: Vec<Ball> =
        (0..3).map(|row| Ball::new(far + dvec2(0.0, 0.05 + 0.1 * f64::from(row)), DVec2::ZERO, 0.05)).collect();
    let pebbles = [-10.0, 10.0].map(|x| Ball::new(far + dvec2(x, 0.0), DVec2::ZERO, 5.0));
    let additions: [(Option<Wall>, &[Ball], Option<Zone>); 6] = [
        (Some(Wall { restitution: Some(0.1), ..far_floor.clone() }), &[], None),
        (Some(Wall { sensor: true, friction: Some(0.1), ..far_floor.clone() }), &[], None),
        (None, &specks[..1], None),
        (Some(Wall { restitution: Some(0.0), ..far_floor }), &specks, None),
        (Some(drum), &pebbles, None),
        (None, &[], Some(Zone { position: far, braking: Some(50.0), ..Zone::new(Shape::rectangle(9.0, 9.0)) })),
    ];
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let settings = if seed == 0 { falling(1.0, 0.0) } else { lossy(&mut dice) };
        let mut alone = world(settings, [tub(50.0)], mixture(&mut dice));
        let start = alone.clone();
        run(&mut alone, 4.0);
        for (number, (wall, balls, zone)) in additions.iter().enumerate() {
            let mut other = start.clone();
            wall.iter().for_each(|wall| _ = other.add_wall(wall.clone()));
            balls.iter().for_each(|&ball| _ = other.add_ball(ball));
            other.set_zones(zone.iter().cloned().collect());
            run(&mut other, 4.0);
            assert!(alone.balls().eq(other.balls().take(alone.ball_count())), "seed {seed}, addition {number}");
        }
    }
}

#[test]
fn a_heap_gives_the_same_bits_as_testing_everything() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let settings = lossy(&mut dice);
        let mut fast = world(settings, [tub(100.0)], rows(&mut dice, 150, 100.0, 8.0));
        let mut slow = fast.clone();
        slow.set_settings(Settings { method: Method::BruteForce, ..settings });
        for world in [&mut fast, &mut slow] {
            run(world, 4.0);
            world.add_ball(Ball::new(dvec2(3.0, 500.0), DVec2::ZERO, 20.0));
            run(world, 2.0);
        }
        assert!(fast.balls().eq(slow.balls()), "seed {seed}");
    }
}

#[test]
fn a_boulder_pushes_pebbles_over_ice_at_the_speed_that_their_masses_give() {
    let boulder = Ball { mass: 64.0, ..Ball::new(dvec2(-30.0, 10.0), dvec2(100.0, 0.0), 10.0) };
    let pebbles = (0..30).map(|index| Ball::new(dvec2(20.0 * f64::from(index), 10.0), DVec2::ZERO, 10.0));
    let mut world = world(falling(0.0, 0.0), [floor()], pebbles.chain([boulder]));
    run(&mut world, 2.0);
    assert!((world.momentum().x - 6400.0).abs() < 0.1, "{}", world.momentum());
    assert!((world.ball(30).velocity.x / (6400.0 / 94.0) - 1.0).abs() < 0.02, "{}", world.ball(30).velocity);
}

#[test]
fn steel_sinks_through_foam_to_the_floor() {
    let steel = Ball { mass: 2700.0, ..Ball::new(dvec2(7.0, 500.0), DVec2::ZERO, 30.0) };
    let foam = rows(&mut Dice::new(1), 300, 200.0, 10.0);
    let mut world = world(falling(0.3, 0.0), [tub(200.0)], std::iter::once(steel).chain(foam));
    run(&mut world, 10.0);
    assert!(world.ball(0).position.y < 31.0 && world.worst_overlap() < 0.02, "{:?}", world.ball(0));
}

fn silo(seed: u64, count: usize, half_opening: f64, frame_rate: f64) -> World {
    let sides = [-1.0, 1.0].map(|side| {
        let points = [dvec2(200.0 * side, 1500.0), dvec2(200.0 * side, 0.0), dvec2(half_opening * side, 0.0)];
        Wall::new(Shape::Chain { points: points.into(), closed: false })
    });
    world(Settings { frame_rate, ..falling(0.3, 0.4) }, sides, rows(&mut Dice::new(seed), count, 200.0, 4.4))
}

/// A separate solver, with stiff springs and tiny steps, gives 330 balls a second.
#[test]
fn a_silo_empties_at_its_true_rate_at_any_frame_rate() {
    for frame_rate in [20.0, 60.0] {
        let mut world = silo(1, 3000, 44.0, frame_rate);
        let [early, late] = [1.0, 4.0].map(|seconds| {
            run(&mut world, seconds);
            world.balls().filter(|ball| ball.position.y < -20.0).count() as f64
        });
        let rate = (late - early) / 4.0;
        assert!((rate / 330.0 - 1.0).abs() < 0.1, "{rate} at {frame_rate} frames a second");
    }
}

/// A narrow hatch clogs. Each ball of the arch must then have a contact whose friction cone reaches upwards.
#[test]
fn no_ball_sleeps_where_friction_cannot_hold_it() {
    let least_rise = -0.4 / 1.16_f64.sqrt();
    for seed in 0..8 {
        let mut world = silo(seed, 500, 10.0, 60.0);
        let hatch = world.add_wall(Wall::new(Shape::segment(dvec2(-10.0, 0.0), dvec2(10.0, 0.0))));
        run(&mut world, 4.0);
        world.remove_wall(hatch);
        run(&mut world, 12.0);
        let balls: Vec<Ball> = world.balls().filter(|ball| ball.velocity == DVec2::ZERO).collect();
        assert!(balls.len() > 300, "seed {seed}: only {} sleep", balls.len());
        for ball in &balls {
            let is_on_wall = world.walls().any(|(_, wall)| wall.distance(ball.position) < 1.01 * ball.radius);
            let is_borne_by = |other: &Ball| {
                let offset = ball.position - other.position;
                offset.length() < 1.01 * (ball.radius + other.radius) && offset.y > least_rise * offset.length()
            };
            assert!(is_on_wall || balls.iter().any(is_borne_by), "seed {seed}: {ball:?}");
        }
    }
}

#[test]
fn a_heap_wakes_when_its_wall_moves_and_sleeps_again_when_that_stops() {
    let mut world = world(falling(0.3, 0.3), [tub(60.0)], rows(&mut Dice::new(1), 40, 60.0, 10.0));
    for round in 0..3 {
        run(&mut world, 10.0);
        assert!(world.is_at_rest(), "round {round}");
        let before = world.ball(0).position;
        for velocity in [dvec2(0.0, -10.0), DVec2::ZERO] {
            world.set_wall(0, Wall { velocity, ..world.wall(0).unwrap().clone() });
            run(&mut world, 0.5);
        }
        assert!(world.ball(0).position.distance(before - DVec2::Y * 5.0) < 0.5, "round {round}");
    }
}

#[test]
fn under_drag_alone_a_ball_comes_to_rest_at_the_end_of_its_glide() {
    let ball = Ball { spin: 3.0, ..Ball::new(DVec2::ZERO, dvec2(600.0, 0.0), 10.0) };
    let mut world = world(Settings { drag: 2.0, ..Settings::default() }, [], [ball]);
    run(&mut world, 15.0);
    assert!(world.is_at_rest());
    assert!(world.ball(0).position.distance(dvec2(300.0, 0.0)) < 1e-6);
}

#[test]
fn a_source_waits_until_its_last_ball_has_made_room() {
    for (method, count) in [(Method::Sweep, 13), (Method::Naive, 12)] {
        let mut world = world(Settings { method, ..Settings::default() }, [], []);
        world.set_sources(vec![Source::new(Ball::new(DVec2::ZERO, dvec2(250.0, 0.0), 10.0), 1000.0)]);
        // A ball takes 0.08 seconds to move its own width, or five frames.
        run(&mut world, 1.0);
        assert_eq!(world.ball_count(), count, "{method:?}");
        assert!(world.worst_overlap() < 1e-6);
    }
}

#[test]
fn a_source_stops_once_its_room_is_full() {
    let room = "[world]\ngravity = [0, -900]\nrestitution = 0.3\n[[wall]]\npoints = [[0, 0], [200, 0], [200, 200], [0, 200]]\nclosed = true";
    let mut world = Rollout::new(
        scene(&format!("{room}\n[[source]]\nposition = [100, 180]\nvelocity = [90, -200]\nrate = 30")).into(),
    )
    .state;
    run(&mut world, 30.0);
    // Even in rows, the room holds only 105.
    assert!((70..=105).contains(&world.ball_count()) && world.worst_overlap() < 0.02, "{}", world.ball_count());
}

#[test]
fn a_source_in_a_wall_waits_for_room_where_its_balls_come_out() {
    let room = "[world]\ngravity = [0, -900]\nrestitution = 0.2\n[[wall]]\npoints = [[0, 0], [100, 0], [100, 100], [0, 100]]\nclosed = true\nthickness = 40";
    let mut world =
        Rollout::new(scene(&format!("{room}\n[[source]]\nposition = [50, 99]\nvelocity = [40, 0]\nrate = 10")).into())
            .state;
    run(&mut world, 10.0);
    // The room inside the wall is three balls wide and three high.
    assert!((5..=9).contains(&world.ball_count()) && world.worst_overlap() < 0.02, "{}", world.ball_count());
}

#[test]
fn a_stack_that_only_creeps_over_ice_does_not_lose_its_momentum_to_sleep() {
    for (frame_rate, speed) in [(10.0, 0.015), (60.0, 0.001)] {
        let stack = [10.0, 30.0].map(|y| Ball::new(dvec2(0.0, y), dvec2(speed, 0.0), 10.0));
        let mut world = world(Settings { frame_rate, ..falling(0.0, 0.0) }, [floor()], stack);
        let first = world.momentum().x;
        run(&mut world, 10.0);
        assert!((world.momentum().x / first - 1.0).abs() < 1e-4, "{frame_rate}: {}", world.momentum());
    }
}

#[test]
fn momentum_and_ranges_of_counts_can_be_expected() {
    let failures = |keys: &str| {
        let balls = "[[ball]]\nposition = [0, 0]\nvelocity = [30, 0]\nmass = 2\n[[ball]]\nposition = [0, 50]\nvelocity = [0, 5]";
        let scene = scene(&format!("{balls}\n[[expect]]\nframe = 1\n{keys}"));
        check(scene).iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert!(failures("momentum = [60, 5]\nball_count = [2, 3]\nsensed = [0, 1.0]").is_empty());
    assert_eq!(failures("ball_count = [3, 9]"), ["frame 1: ball_count: expected 3 to 9, actual 2"]);
    assert_eq!(failures("momentum = [60, 6]\ntolerance = 0.5").len(), 1);
    for (range, cause) in [("[3, 2]", "lower number first"), ("[1, 2, 3]", "or a range"), ("[1.5, 2]", "whole number")]
    {
        let error = carom::scene::Scene::parse(&format!("[[expect]]\nframe = 1\nsensed = {range}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let ball = "[[ball]]\nposition = [0, 0]\nvelocity = [1, 0]\n[[expect]]\nframe = 1";
    for (keys, cause) in
        [("energy_ratio = [1.1, 0.9]", "lower number first"), ("momentum = [1, 0]\nball = 0", "all the balls")]
    {
        let error = carom::scene::Scene::parse(&format!("{ball}\n{keys}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_grid_finds_every_contact_of_a_tightly_packed_heap() {
    let text = include_str!("data/packed-centrifuge.toml");
    let [with_grid, brute_force] = [Method::Sweep, Method::BruteForce].map(|method| {
        let mut packed = scene(text);
        packed.world.method = method;
        let mut rollout = Rollout::new(packed.into());
        rollout.step();
        rollout.state
    });
    assert!(with_grid.balls().eq(brute_force.balls()));
}

/// A clone has no neighbour list, and so finds every pair afresh.
#[test]
fn the_neighbour_list_changes_no_bit_whatever_is_done_to_the_balls() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut kept = world(falling(0.3, 0.4), [tub(150.0)], rows(&mut dice, 200, 150.0, 8.0));
        for frame in 0..500 {
            let id = kept.ball_ids()[dice.between(0.0, kept.ball_count() as f64 - 1.0) as usize];
            let ball = kept.ball(id);
            match frame % 200 {
                70 => kept.set_ball(id, Ball { radius: ball.radius * 1.3, ..ball }),
                80 => kept.set_ball(id, Ball { position: dvec2(0.0, 260.0), ..ball }),
                90 => {
                    kept.retain_balls(|other| other != id);
                    kept.add_ball(ball);
                }
                _ => {}
            }
            let mut fresh = kept.clone();
            kept.step();
            fresh.step();
            assert!(kept.balls().eq(fresh.balls()), "seed {seed}, frame {frame}");
        }
    }
}

/// The last of 25 layers lands at about 1.1 s. With stiff springs and tiny steps, a separate solver finds the centre of
/// such a heap moving at under 2 units a second from 1.25 s on. Contacts that are too lively make that 25.
#[test]
fn a_deep_heap_that_lands_does_not_bounce_like_jelly() {
    for seed in 0..3 {
        let mut dice = Dice::new(seed);
        let mut balls = rows(&mut dice, 1600, 600.0, 10.0);
        for ball in &mut balls {
            ball.position.y *= 2.0;
            ball.velocity = dice.heading() * 100.0;
        }
        let mass: f64 = balls.iter().map(|ball| ball.mass).sum();
        let mut world = world(falling(0.3, 0.3), [tub(600.0)], balls);
        run(&mut world, 1.5);
        for frame in 0..60 {
            world.step();
            let rise = world.momentum().y / mass;
            assert!(rise.abs() < 8.0, "seed {seed}, frame {frame}: {rise}");
        }
    }
}

#[test]
fn a_slippery_heap_that_wedges_itself_in_a_tube_falls_asleep() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut world = world(falling(0.0, 0.0), [tub(42.0)], rows(&mut dice, 500, 42.0, 4.4));
        run(&mut world, 12.0);
        assert!(world.is_at_rest() && world.worst_overlap() < 0.01, "seed {seed}: {}", world.worst_overlap());
    }
}
