//! Zones, braking, rolling resistance, one-way walls, flippers, sources and drains, against closed forms.

use crate::{assert_near, scene};
use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::direction;
use carom::physics::{Ball, BallId, Budget, Obstacle, Progress, Settings, Shape, Wall, WallId, World, Zone};
use carom::rules::Rollout;
use carom::scene::Action;
use carom::script::Stage;

fn run(text: &str, frames: u64) -> World {
    let mut stage = Stage::new(scene(text));
    stage.run_to(frames);
    stage.state().clone()
}

fn lone_ball(settings: Settings, velocity: DVec2) -> World {
    let mut world = World::default();
    world.set_settings(settings);
    world.add_ball(Ball::new(DVec2::ZERO, velocity, 10.0));
    world
}

fn step(world: &mut World, frames: u32) {
    for _ in 0..frames {
        world.step();
    }
}

/// Many small steps, each of which is braked as far as a stop.
fn integrate(Settings { gravity, drag, braking, .. }: Settings, mut velocity: DVec2, seconds: f64) -> DVec2 {
    let steps = 2_000_000;
    let dt = seconds / f64::from(steps);
    let mut position = DVec2::ZERO;
    for _ in 0..steps {
        let pulled = velocity + (gravity - velocity * drag) * dt;
        let next = pulled - pulled.clamp_length_max(braking * dt);
        position += (velocity + next) * (dt / 2.0);
        velocity = next;
    }
    position
}

#[test]
fn a_putt_curves_across_a_slope_as_fine_integration_says() {
    for (slope, drag, frame_rate) in
        [(60.0, 0.0, 60.0), (60.0, 0.7, 60.0), (150.0, 0.0, 60.0), (99.0, 0.2, 5.0), (60.0, 0.0, 1.0)]
    {
        let settings =
            Settings { gravity: dvec2(0.0, -slope), drag, braking: 100.0, frame_rate, ..Settings::default() };
        let mut world = lone_ball(settings, dvec2(200.0, 150.0));
        step(&mut world, 6 * frame_rate as u32);
        let off = world.ball(0).position.distance(integrate(settings, dvec2(200.0, 150.0), 6.0));
        assert!(off < 0.02, "{settings:?}: off by {off}");
        assert_eq!(world.is_at_rest(), slope == 60.0, "{settings:?}");
    }
}

#[test]
fn a_putt_straight_up_a_steep_slope_turns_back_at_the_true_instant() {
    let down = direction(0.7);
    let mut world = lone_ball(Settings { gravity: down * 300.0, braking: 100.0, ..Settings::default() }, -down * 410.0);
    step(&mut world, 120);
    // It slows at 400 for 1.025 s, and then speeds up at 200.
    assert_near(world.ball(0).position, (down * (100.0 * 0.975 * 0.975 - 410.0 * 410.0 / 800.0)).into());
}

#[test]
fn a_bullet_is_slowed_by_all_the_sand_that_it_crosses_in_a_frame() {
    let world = run(
        "[[wall]]\npoints = [[-10, -50], [410, -50], [410, 50], [-10, 50]]\nclosed = true
         [[zone]]\npoints = [[100, -60], [200, -60], [200, 60], [100, 60]]\nbraking = 2e9
         [[ball]]\nposition = [0, 0]\nvelocity = [4.1e6, 0]",
        1,
    );
    // It has v² / 2b = 4202.5 units of sand in it: 42 crossings, which leave it heading right.
    assert!(world.ball(0).position.distance(dvec2(102.5, 0.0)) < 1e-6, "{:?}", world.ball(0));
    assert_eq!(world.ball(0).velocity, DVec2::ZERO);
}

#[test]
fn a_zone_counts_from_its_edge_even_for_a_ball_that_starts_turns_or_ends_a_frame_exactly_there() {
    let strip = "[[zone]]\npoints = [[100, -50], [200, -50], [200, 50], [100, 50]]\ndrag = 1\n";
    let cushion = "[[wall]]\npoints = [[210, -50], [210, 50]]";
    // Each crossing takes 100 off its speed.
    for (start, speed, more, left) in
        [(0, 600, "", 500.0), (100, 600, "", 500.0), (200, -600, "", -500.0), (3, 700, cushion, -500.0)]
    {
        for frame_rate in [1, 60] {
            let ball = format!("[[ball]]\nposition = [{start}, 0]\nvelocity = [{speed}, 0]\n");
            let world = run(&format!("[world]\nframe_rate = {frame_rate}\n{strip}{ball}{more}"), frame_rate);
            assert!(
                (world.ball(0).velocity.x - left).abs() < 1e-6,
                "from {start} at {frame_rate}: {:?}",
                world.ball(0)
            );
        }
    }
}

#[test]
fn a_ball_on_the_seam_of_two_zones_is_in_one_of_them() {
    for [x, y] in [[100, 100], [0, 100], [100, 0], [-100, 100], [30, -70]] {
        let half =
            |side: i32| format!("[[zone]]\npoints = [[0, 0], [{x}, {y}], [{}, {}]]\ndrag = 1\n", -side * y, side * x);
        let ball = format!("[[ball]]\nposition = [{}, {}]\nvelocity = [{}, {}]", -x, -y, 6 * x, 6 * y);
        let world = run(&format!("{}{}{ball}", half(1), half(-1)), 60);
        assert!(
            world.ball(0).velocity.distance(5.0 * dvec2(x.into(), y.into())) < 1e-6,
            "{x}, {y}: {:?}",
            world.ball(0)
        );
    }
}

#[test]
fn of_two_zones_the_later_replaces_only_what_it_gives() {
    let mut world = lone_ball(Settings { gravity: dvec2(0.0, -7.0), ..Settings::default() }, DVec2::ZERO);
    world.set_ball(0, Ball { drag: Some(9.0), force: dvec2(4.0, 0.0), mass: 2.0, ..world.ball(0) });
    let everywhere = Zone::new(Shape::circle(1000.0));
    let first = Zone { gravity: Some(dvec2(50.0, 0.0)), drag: Some(0.0), ..everywhere.clone() };
    world.set_zones(vec![first, Zone { gravity: Some(dvec2(0.0, 30.0)), ..everywhere }]);
    step(&mut world, 60);
    assert_near(world.ball(0).position, [1.0, 15.0]);
}

#[test]
fn a_ball_floats_on_the_edge_between_two_pulls_for_little_work() {
    let text = "[world]\ngravity = [0, -900]\n[[ball]]\nposition = [0, 50]
                [[zone]]\npoints = [[-90, 0], [90, 0], [90, -500], [-90, -500]]\ngravity = [0, 700]\ndrag = 20";
    let mut rollout = Rollout::new(scene(text).into());
    let mut budget = Budget::new(3_000_000);
    assert!((0..1200).all(|_| rollout.advance(&mut budget, |_| {}) == Progress::Finished));
    assert!(rollout.state.ball(0).position.length() < 0.05, "{:?}", rollout.state.ball(0));
}

#[test]
fn a_ball_that_is_braked_harder_is_caught_up_at_the_true_instant() {
    let world = run(
        "[[ball]]\nposition = [0, 0]\nvelocity = [300, 0]\n[[ball]]\nposition = [70, 0]\nvelocity = [300, 0]
         [[zone]]\npoints = [[69, -9], [9000, -9], [9000, 9], [69, 9]]\nbraking = 10000",
        30,
    );
    // The second stops after 4.5. The first reaches it at 54.5, and sends it on by as much again.
    assert_near(world.ball(0).position, [54.5, 0.0]);
    assert_near(world.ball(1).position, [79.0, 0.0]);
}

#[test]
fn rolling_resistance_holds_a_ball_on_a_gentle_slope_and_slows_it_on_a_steep_one() {
    for (radians, gain) in [(0.09_f64, 0.0), (0.3, 600.0 * (0.3_f64.sin() - 0.1 * 0.3_f64.cos()))] {
        let gravity = dvec2(radians.sin(), -radians.cos()) * 900.0;
        let mut world = lone_ball(
            Settings { gravity, friction: 0.5, rolling: 0.1, restitution: 0.3, ..Settings::default() },
            DVec2::ZERO,
        );
        world.add_wall(Wall::new(Shape::segment(dvec2(-90.0, -10.0), dvec2(9000.0, -10.0))));
        step(&mut world, 120);
        assert!(world.ball(0).position.distance(dvec2(2.0 * gain, 0.0)) < 1e-4, "{:?}", world.ball(0));
        assert_eq!(world.is_at_rest(), gain == 0.0);
    }
}

#[test]
fn braking_slows_a_ball_along_a_floor_whether_it_slides_or_rolls() {
    for (friction, spin) in [(0.0, 0.0), (0.5, -30.0)] {
        let settings = Settings { gravity: dvec2(0.0, -900.0), friction, braking: 110.0, ..Settings::default() };
        let mut world = lone_ball(settings, dvec2(300.0, 0.0));
        world.set_ball(0, Ball { spin, ..world.ball(0) });
        world.add_wall(Wall::new(Shape::segment(dvec2(-90.0, -10.0), dvec2(9000.0, -10.0))));
        step(&mut world, 300);
        assert!(world.ball(0).position.distance(dvec2(300.0 * 300.0 / 220.0, 0.0)) < 1e-6, "{:?}", world.ball(0));
        assert!(world.is_at_rest());
    }
}

#[test]
fn a_paddle_pushes_a_braked_ball_for_little_work_and_braking_ends_its_slide_along_the_paddle() {
    let mut world =
        lone_ball(Settings { braking: 500.0, restitution: 0.0, ..Settings::default() }, dvec2(100.0, 100.0));
    let paddle = Shape::segment(dvec2(-10.0, -900.0), dvec2(-10.0, 900.0));
    world.add_wall(Wall { velocity: dvec2(100.0, 0.0), ..Wall::new(paddle) });
    let mut budget = Budget::new(100_000);
    assert!((0..240).all(|_| world.advance(&mut budget, |_| Default::default()) == Progress::Finished));
    // It slides by the integral of the speed over the braking, with the part along the paddle going from 100 to 0.
    let slide = 100.0 * 100.0 / 500.0 * (2_f64.sqrt() + 1_f64.asinh()) / 2.0;
    assert!(world.ball(0).position.distance(dvec2(400.0, slide)) < 0.01 * slide, "{:?}", world.ball(0));
}

#[test]
fn a_poured_heap_on_an_open_floor_stops_only_with_rolling_resistance() {
    let poured = |rolling: f64, seed: u64| {
        let world = format!("[world]\ngravity = [0, -900]\nrestitution = 0.1\nfriction = 0.6\nrolling = {rolling}");
        let crowd = "[[crowd]]\ncount = 60\nwithin = [[-60, 20], [60, 400]]\nradius = [8, 10]";
        run(&format!("{world}\n[[wall]]\npoints = [[-9e3, 0], [9e3, 0]]\n{crowd}\nseed = {seed}"), 900)
    };
    assert!(!poured(0.0, 0).is_at_rest());
    for seed in 0..24 {
        let heap = poured(0.3, seed);
        assert!(heap.is_at_rest() && heap.balls().any(|ball| ball.position.y > 35.0), "seed {seed}");
    }
}

#[test]
fn a_stack_slides_or_stands_by_its_own_balls_friction() {
    let top_height = |own: &str| {
        let ball = |x: f64, y: f64| format!("[[ball]]\nposition = [{x}, {y}]\n{own}\n");
        let balls = ball(-10.0, 10.0) + &ball(10.0, 10.0) + &ball(0.0, 10.0 + 300_f64.sqrt());
        let world = "[world]\ngravity = [0, -900]\nrestitution = 0\n[[wall]]\npoints = [[-900, 0], [900, 0]]\n";
        run(&format!("{world}{balls}"), 120).ball(2).position.y
    };
    // Three discs stand with a coefficient over tan 15°.
    assert!((top_height("") - 10.0).abs() < 0.1 && (top_height("friction = 0.2") - 10.0).abs() < 0.1);
    assert!(top_height("friction = 0.35") > 27.0);
}

#[test]
fn a_ball_jumps_up_through_a_one_way_floor_of_any_grain_and_lands_on_it() {
    for (pieces, speed) in [(1, 500.0), (2, 500.0), (400, 500.0), (400, 340.0)] {
        let settings = Settings { gravity: dvec2(0.0, -900.0), restitution: 0.0, ..Settings::default() };
        let mut world = lone_ball(settings, dvec2(70.0, speed));
        let points = (0..=pieces).map(|at| dvec2(-393.0 + 800.0 * f64::from(at) / f64::from(pieces), 50.0));
        world.add_wall(Wall { one_way: true, ..Wall::new(Shape::chain(points)) });
        step(&mut world, 120);
        assert!(world.ball(0).position.distance(dvec2(140.0, 60.0)) < 1e-6, "{pieces}: {:?}", world.ball(0));
    }
}

#[test]
fn a_one_way_ring_or_triangle_lets_a_bullet_in_and_keeps_it_and_turned_round_keeps_it_out() {
    let corners = [dvec2(300.0, 0.0), dvec2(600.0, -60.0), dvec2(600.0, 60.0)];
    let ring = Wall { position: dvec2(500.0, 0.0), ..Wall::new(Shape::circle(60.0)) };
    let backwards = Wall::new(Shape::polygon(corners.into_iter().rev()));
    for (wall, is_trap) in [(ring, true), (Wall::new(Shape::polygon(corners)), true), (backwards, false)] {
        for aim in [0.05, 0.06, -0.055] {
            let mut world = lone_ball(Settings::default(), direction(aim) * 90_000.0);
            world.add_wall(Wall { one_way: true, ..wall.clone() });
            world.step();
            assert_eq!(
                (wall.encloses(world.ball(0).position), world.hits().is_empty()),
                (is_trap, false),
                "{aim}: {wall:?}"
            );
        }
    }
}

#[test]
fn a_flipper_gives_one_blow_at_any_frame_rate_and_returns_to_where_it_began() {
    for frame_rate in [10, 60, 240] {
        let text = include_str!("../scripts/part-flipper-on-a-key.toml").split("[[expect]]").next().unwrap();
        let text = format!("[world]\nframe_rate = {frame_rate}\n{}", text.replace("frame = 6", "frame = 0"));
        let mut stage = Stage::new(scene(&text));
        stage.run_to(frame_rate / 10);
        assert!(stage.state().ball(0).position.distance(dvec2(-99.6115, 441.4044)) < 1e-3);
        assert_eq!(stage.state().wall(0).unwrap().total_angle(), 40_f64.to_radians());
        stage.act(Action::Release(carom::scene::Key::Left));
        stage.run_to(frame_rate / 5);
        assert_eq!(stage.state().wall(0).map(|wall| (wall.total_angle(), wall.moves())), Some((0.0, false)));
    }
}

#[test]
fn a_source_adds_each_ball_at_its_true_instant() {
    for (frame_rate, rate) in [(60, 7), (1, 7), (24, 100), (60, 60)] {
        let source = format!("[[source]]\nposition = [0, 0]\nvelocity = [3000, 0]\nradius = 2\nrate = {rate}");
        let world = run(&format!("[world]\nframe_rate = {frame_rate}\ngravity = [0, -10]\n{source}"), 2 * frame_rate);
        assert_eq!(world.ball_count(), 2 * rate);
        for (number, ball) in world.balls().enumerate() {
            let age = 2.0 - number as f64 / rate as f64;
            assert_near(ball.position, [3000.0 * age, -5.0 * age * age]);
        }
    }
}

#[test]
fn a_source_stops_when_it_has_filled_a_closed_box() {
    let text = "[world]\ngravity = [0, -900]\nrestitution = 0.2
                [[wall]]\npoints = [[0, 0], [200, 0], [200, 200], [0, 200]]\nclosed = true
                [[source]]\nposition = [100, 170]\nvelocity = [30, -300]\nrate = 10";
    let [early, late] = [1200, 2400].map(|frames| run(text, frames));
    // The box has room for about 110.
    assert!(
        (70..125).contains(&late.ball_count()) && late.ball_count() <= early.ball_count() + 3,
        "{}",
        late.ball_count()
    );
}

#[test]
fn a_drained_ball_meets_nothing_more_and_every_ball_keeps_its_id() {
    let mut world = lone_ball(Settings::default(), dvec2(6000.0, 0.0));
    world.add_wall(Wall { drain: true, ..Wall::new(Shape::segment(dvec2(30.0, -5.0), dvec2(30.0, 5.0))) });
    world.add_wall(Wall::new(Shape::segment(dvec2(-90.0, -30.0), dvec2(90.0, -30.0))));
    // It passes through the place where the first is drained.
    world.add_ball(Ball::new(dvec2(15.0, 60.0), dvec2(0.0, -6000.0), 10.0));
    world.step();
    let hits: Vec<_> = world.hits().iter().map(|hit| (hit.ball, hit.obstacle)).collect();
    assert_eq!(hits, [(BallId(0), Obstacle::Sensor(WallId(0))), (BallId(1), Obstacle::Wall(WallId(1)))]);
    assert_eq!((world.ball_ids(), world.drained()[0].id), (&[BallId(1)][..], BallId(0)));
    assert_eq!([0, 1].map(|ball| world.index_of(ball)), [None, Some(0)]);
    assert_near(world.ball(1).position, [15.0, 0.0]);
    assert_near(world.ball(0).position, [20.0, 0.0]);
    assert_eq!(world.add_ball(Ball::new(DVec2::ZERO, DVec2::ZERO, 1.0)), BallId(2));
}

#[test]
fn a_ball_that_starts_on_a_drain_is_drained_whichever_way_it_goes() {
    let balls = [[0, 0], [55, 0], [55, 900], [61, 0]]
        .map(|[x, speed]| format!("[[ball]]\nposition = [{x}, 0]\nvelocity = [{speed}, 0]\n"));
    let left = balls
        .map(|ball| run(&format!("[[peg]]\ncenter = [0, 0]\nradius = 50\nrole = 'drain'\n{ball}"), 1).ball_count());
    assert_eq!(left, [0, 0, 0, 1]);
}

#[test]
fn in_a_level_a_drain_ends_the_shot() {
    let line = |y: u32, role: &str| format!("[[wall]]\npoints = [[-50, {y}], [50, {y}]]\nrole = '{role}'\n");
    let mut stage = Stage::new(scene(&format!(
        "[level]\nlauncher = [0, 0]\npar = 1\n{}{}",
        line(90, "drain"),
        line(200, "target")
    )));
    stage.act(Action::Shoot(90.0));
    stage.run_to(9);
    assert_eq!((stage.state().ball_count(), stage.state().walls().count()), (0, 2));
}

#[test]
fn a_kicker_adds_12_percent_outside_a_level() {
    let text =
        "[[wall]]\npoints = [[50, -50], [50, 50]]\nrole = 'kicker'\n[[ball]]\nposition = [0, 0]\nvelocity = [100, 0]";
    let mut stage = carom::script::Stage::new(crate::scene(text));
    stage.run_to(60);
    crate::assert_near(stage.state().ball(0).velocity, [-112.0, 0.0]);
}
