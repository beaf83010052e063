//! Driven walls that meet balls with little or no way out.

use crate::arenas::Dice;
use crate::crossings::Crossings;
use crate::scene;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::Messages;
use carom::physics::{Ball, BallId, Ruling, Settings, Shape, Wall, WallId, World};
use carom::script::Stage;
use carom::{Physics, Stalled};

const ROOM: &str = "[[wall]]\npoints = [[0, 0], [300, 0], [300, 200], [0, 200]]\nclosed = true\n";

/// Wall 1 starts at x = 100 in the room.
fn piston(world: &str, speed: f64, rest: &str) -> Stage {
    let piston = format!("[[wall]]\npoints = [[100, 0], [100, 200]]\nvelocity = [{speed:?}, 0]\n");
    Stage::new(scene(&format!("[world]\n{world}\n{ROOM}{piston}{rest}")))
}

fn ball_at(x: f64, y: f64) -> String {
    format!("[[ball]]\nposition = [{x:?}, {y:?}]\nradius = 10\n")
}

fn shift(stage: &Stage) -> f64 {
    let (form, barrier) = stage.scene().barriers().nth(1).unwrap();
    stage.state().wall(1).unwrap().position.x - barrier.wall(form).position.x
}

/// Runs these frames, in which no centre may cross a wall. Returns in how many a wall stalled.
fn run(stage: &mut Stage, frames: u64, mut watch: impl FnMut(&World)) -> usize {
    let mut crossings = Crossings::new(stage.state());
    let mut stalled = 0;
    for _ in 0..frames {
        stage.step();
        assert_eq!(crossings.find(stage.state(), stage.scene()), None, "frame {}", stage.frame());
        stalled += usize::from(!stage.state().stalls().is_empty());
        watch(stage.state());
    }
    stalled
}

fn top_speed(world: &World) -> f64 {
    world.balls().map(|ball| ball.velocity.length()).fold(0.0, f64::max)
}

/// A peg of radius 30 comes down at 300 on a puck of radius 15, which lies on a rail this far off its line.
fn mallet(restitution: f64, friction: f64, aside: f64) -> World {
    let mut world = World::default();
    world.set_settings(Settings { restitution, friction, ..Settings::default() });
    world.add_wall(Wall::new(Shape::segment(dvec2(-1e4, 0.0), dvec2(1e4, 0.0))));
    let peg = Wall::new(Shape::Peg { radius: 30.0 });
    world.add_wall(Wall { position: dvec2(0.0, 80.0), velocity: dvec2(0.0, -300.0), ..peg });
    world.add_ball(Ball::new(dvec2(aside, 15.0), DVec2::ZERO, 15.0));
    world
}

#[test]
fn a_piston_stops_where_its_ball_meets_the_far_wall_at_any_speed_and_in_any_material() {
    for speed in [7.0, 190.0, 5e3, 1.8e6] {
        for (restitution, friction) in [(0.0, 0.0), (0.5, 0.3), (0.95, 0.0), (1.0, 0.0)] {
            let world = format!("restitution = {restitution:?}\nfriction = {friction:?}");
            let mut stage = piston(&world, speed, &ball_at(250.0, 100.0));
            let stalled = run(&mut stage, (180.0 / speed * 60.0) as u64 + 60, |_| {});
            let ball = stage.state().ball(0);
            assert!(stalled > 50 && (shift(&stage) - 180.0).abs() < 0.01, "{world} at {speed}: {}", shift(&stage));
            assert!(ball.position.distance(dvec2(290.0, 100.0)) < 0.01 && ball.velocity.length() < 1e-6, "{ball:?}");
        }
    }
}

#[test]
fn a_stall_has_its_true_instant_and_the_wall_goes_on_once_the_ball_is_gone() {
    let mut stage = piston("restitution = 0", 190.0, &ball_at(250.0, 100.0));
    // It has 180 to go, which takes 56.84 frames.
    assert_eq!(run(&mut stage, 57, |_| {}), 1);
    let stall = stage.state().stalls()[0];
    assert_eq!((stall.wall, stall.ball), (WallId(1), BallId(0)));
    assert!((stall.t - (180.0 / 190.0 * 60.0 - 56.0)).abs() < 1e-9, "{stall:?}");

    let world = stage.world_mut();
    let told: Vec<Stalled> = world.resource_mut::<Messages<Stalled>>().drain().collect();
    let physics = world.resource::<Physics>();
    let entities = (physics.wall_entity(WallId(1)).unwrap(), physics.ball_entity(BallId(0)).unwrap());
    assert!(matches!(told[..], [Stalled { wall, ball, .. }] if (wall, ball) == entities), "{told:?}");
    assert_eq!(physics.wall(1).unwrap().velocity, dvec2(190.0, 0.0));
    assert_eq!(physics.wall_before(1, 0.01).unwrap().position, physics.wall(1).unwrap().position);

    world.despawn(entities.1);
    assert_eq!(run(&mut stage, 6, |_| {}), 0);
    assert!((shift(&stage) - 199.0).abs() < 1e-9, "{}", shift(&stage));
}

#[test]
fn a_stalled_piston_makes_no_more_hits_and_holds_a_ball_up_only_by_friction() {
    for (friction, height) in [(0.0, 10.0), (0.3, 100.0)] {
        let world = format!("restitution = 0\ngravity = [0, -900]\nfriction = {friction:?}");
        let mut stage = piston(&world, 1e6, &ball_at(290.0, 100.0));
        run(&mut stage, 60, |_| {});
        assert_eq!(run(&mut stage, 60, |world| assert!(world.hits().is_empty())), 60);
        assert!((stage.state().ball(0).position.y - height).abs() < 0.01, "{:?}", stage.state().ball(0));
    }
}

#[test]
fn a_shuttle_that_stalls_turns_back_at_that_instant_and_keeps_to_its_travel() {
    for speed in [190.0, 1234.0] {
        let mut stage = piston("restitution = 0", speed, &format!("travel = 250\n{}", ball_at(250.0, 100.0)));
        for frame in 1..=400 {
            stage.step();
            // The ball stays at the far wall, and cuts each trip to 180.
            let expected = 180.0 - (speed * f64::from(frame) / 60.0 % 360.0 - 180.0).abs();
            assert!((shift(&stage) - expected).abs() < 1e-6, "frame {frame}: {}, not {expected}", shift(&stage));
        }
    }
}

#[test]
fn a_shuttle_with_no_room_either_way_stands_still() {
    let balls = ball_at(10.0, 100.0) + &ball_at(30.0, 100.0);
    let room = "[world]\nrestitution = 0.5\n[[wall]]\npoints = [[0, 0], [40, 0], [40, 200], [0, 200]]\nclosed = true\n";
    let shuttle = "[[wall]]\npoints = [[20, 0], [20, 200]]\nvelocity = [500, 0]\ntravel = 15\n";
    let mut stage = Stage::new(scene(&format!("{room}{shuttle}{balls}")));
    assert_eq!(run(&mut stage, 30, |_| {}), 30);
    assert!(shift(&stage).abs() < 1e-6, "{}", shift(&stage));
}

#[test]
fn a_mallet_fires_no_puck_at_over_ten_times_its_speed() {
    for restitution in [0.0, 0.5, 0.9, 1.0] {
        for aside in [0.0, 0.01, 1.0, 3.0, 4.4, 4.7, 6.0, 9.0, 15.0] {
            let mut world = mallet(restitution, 0.0, aside);
            for _ in 0..40 {
                world.step();
                let case = format!("restitution {restitution}, {aside} aside: {:?}", world.ball(0));
                assert!(top_speed(&world) <= 3000.0 && world.ball(0).position.y > 14.999, "{case}");
                assert!(world.wall(1).unwrap().distance(world.ball(0).position) > 14.999, "{case}");
            }
        }
    }
}

/// The wedge's angle has a sine of `aside / 45`, and friction locks it if that is under twice the angle of friction.
#[test]
fn a_mallet_stalls_if_friction_locks_the_wedge_and_otherwise_squeezes_the_puck_out() {
    for (friction, aside) in [(0.0, 9.0), (0.05, 9.0), (0.11, 9.0), (0.2, 15.0), (0.15, 15.0), (0.5, 30.0)] {
        let mut world = mallet(0.0, friction, aside);
        for _ in 0..30 {
            world.step();
        }
        let is_locked = f64::asin(aside / 45.0) < 2.0 * f64::atan(friction);
        let case = format!("friction {friction}, {aside} aside: {:?}", world.ball(0));
        assert_eq!((world.ball(0).position.x - aside).abs() < 0.01, is_locked, "{case}");
        assert_eq!((world.wall(1).unwrap().position.y + 70.0).abs() < 1e-9, !is_locked, "{case}");
    }
}

#[test]
fn a_ruling_on_speed_binds_in_a_pinch() {
    // The wedge would send the puck off at about 1,500.
    for restitution in [0.0, 0.8] {
        let mut world = mallet(restitution, 0.0, 9.0);
        world.set_ball(0, Ball { refereed: true, ..world.ball(0) });
        for _ in 0..40 {
            world.step_with(|hit| Ruling { speed: Some(hit.after.length().min(600.0)), ..Ruling::default() });
            assert!(top_speed(&world) < 600.001, "restitution {restitution}: {:?}", world.ball(0));
        }
    }
}

#[test]
fn a_piston_stalls_on_a_row_without_squashing_it() {
    let tube = "[[wall]]\npoints = [[0, 90], [300, 90], [300, 110], [0, 110]]\n";
    for (count, speed, restitution) in [(2, 10.0, 0.0), (5, 200.0, 0.0), (5, 3e4, 0.5), (8, 600.0, 0.8), (8, 60.0, 1.0)]
    {
        let row: String = (0..count).map(|ball| ball_at(115.0 + 22.0 * f64::from(ball), 100.0)).collect();
        let mut stage = piston(&format!("restitution = {restitution:?}"), speed, &format!("{tube}{row}"));
        let free = 200.0 - 20.0 * f64::from(count);
        run(&mut stage, (free / speed * 60.0) as u64 + 120, |world| assert!(world.worst_overlap() < 0.25));
        let case = format!("{count} at {speed}: {}, overlap {}", shift(&stage), stage.state().worst_overlap());
        assert!((shift(&stage) - free).abs() < 1.0 && top_speed(stage.state()) < 1.0, "{case}");
    }
}

#[test]
fn a_piston_stalls_on_a_crowd_once_that_is_packed() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let (gravity, restitution, friction) =
            (dice.pick(&[0, -900]), dice.pick(&[0.0, 0.5, 0.9]), dice.pick(&[0.0, 0.3, 1.0]));
        let world = format!("gravity = [0, {gravity}]\nrestitution = {restitution:?}\nfriction = {friction:?}");
        let crowd = format!("[[crowd]]\ncount = 60\nwithin = [[102, 0], [300, 200]]\nradius = [8, 10]\nseed = {seed}");
        let mut stage = piston(&world, dice.scale(30.0, 3000.0), &crowd);
        let stalled = run(&mut stage, 400, |world| assert!(world.worst_overlap() < 0.5, "seed {seed}"));
        let area: f64 = stage.state().balls().map(|ball| std::f64::consts::PI * ball.radius.powi(2)).sum();
        let packing = area / (200.0 * (200.0 - shift(&stage)));
        // Discs with friction jam from about 0.7 in so small a box, and none pack closer than 0.91.
        assert!(stalled > 100 && (0.68..0.91).contains(&packing), "seed {seed}: {packing}");
    }
}

#[test]
fn a_stalled_piston_does_not_creep_on_however_fast_it_is_or_uneven_its_balls() {
    let tube = "[[wall]]\npoints = [[0, 90], [300, 90], [300, 110], [0, 110]]\n";
    for (speed, mass) in [(2e4, 1.0), (1e5, 1.0), (100.0, 100.0), (100.0, 1000.0)] {
        let ball = |(x, mass)| format!("{}mass = {mass:?}\n", ball_at(x, 100.0));
        let row = [(150.0, mass), (180.0, 1.0), (210.0, mass)].map(ball).concat();
        let mut stage = piston("restitution = 0", speed, &format!("{tube}{row}"));
        run(&mut stage, 600, |world| assert!(world.worst_overlap() < 0.25, "{speed}, {mass}"));
        assert!((140.0..145.0).contains(&shift(&stage)), "{speed}, {mass}: {}", shift(&stage));
    }
}

#[test]
fn a_row_on_the_floor_buckles_and_lets_a_piston_go_on() {
    let row: String = (0..6).map(|ball| ball_at(120.0 + 25.0 * f64::from(ball), 10.0)).collect();
    let mut stage = piston("gravity = [0, -900]\nrestitution = 0.3\nfriction = 0.1", 50.0, &row);
    run(&mut stage, 200, |_| {});
    // The row is straight and tight at 80.
    assert!(shift(&stage) > 110.0, "{}", shift(&stage));
}

#[test]
fn a_slippery_crowd_comes_to_rest_under_a_fast_piston() {
    for (seed, speed) in [1e3, 3e3, 1e4].into_iter().enumerate() {
        let crowd = format!("[[crowd]]\ncount = 100\nwithin = [[102, 0], [300, 200]]\nradius = [7, 7]\nseed = {seed}");
        let mut stage = piston("restitution = 0.2", speed, &crowd);
        run(&mut stage, 400, |world| assert!(world.worst_overlap() < 0.5, "at {speed}"));
        assert!(top_speed(stage.state()) < 0.01 * speed, "at {speed}: {}", top_speed(stage.state()));
    }
}

#[test]
fn a_slow_piston_stalls_on_an_elastic_gas_within_a_million_hits() {
    let crowd = "[[crowd]]\ncount = 30\nwithin = [[102, 0], [300, 200]]\nradius = [8, 8]\nspeed = 300";
    let mut stage = piston("", 30.0, crowd);
    let mut hits = 0;
    let stalled = run(&mut stage, 400, |world| {
        hits += world.hits().len();
        assert!(hits < 1_000_000);
    });
    assert!(stalled > 0);
}

#[test]
fn walls_that_can_push_their_balls_along_do_not_stall() {
    let room = "[[wall]]\npoints = [[0, 0], [300, 0], [300, 2000], [0, 2000]]\nclosed = true\n";
    let lift = "[[wall]]\npoints = [[0, 20], [300, 20]]\nvelocity = [0, 150]\n";
    let shaker = format!("{lift}travel = 40\n");
    let wheel = "[[wall]]\npoints = [[80, 150], [220, 150]]\nspin = 90\nthickness = 8\n";
    let plough = "[[wall]]\npoints = [[1, 0], [1, 2000]]\nvelocity = [100, 0]\ntravel = 90\n";
    for (seed, wall) in (0..).zip([lift, &shaker, wheel, plough].repeat(4)) {
        let mut dice = Dice::new(seed);
        let (restitution, friction) = (dice.pick(&[0.0, 0.5, 0.8]), dice.pick(&[0.0, 0.3]));
        let world = format!("[world]\ngravity = [0, -900]\nrestitution = {restitution:?}\nfriction = {friction:?}\n");
        let crowd = format!("[[crowd]]\ncount = 250\nwithin = [[3, 230], [300, 800]]\nradius = [7, 10]\nseed = {seed}");
        let mut stage = Stage::new(scene(&format!("{world}{room}{wall}{crowd}")));
        let stalled = run(&mut stage, 300, |world| assert!(world.worst_overlap() < 0.5, "seed {seed}"));
        assert_eq!(stalled, 0, "seed {seed}: {world}{wall}");
    }
}

#[test]
fn a_ball_that_is_born_outside_a_stalled_arena_has_not_escaped() {
    let peg = "[[peg]]\ncenter = [30, 100]\nradius = 10\n";
    let source = "[[source]]\nposition = [-20, 100]\nrate = 1\n";
    let mut stage = Stage::new(scene(&format!("{ROOM}velocity = [6000, 0]\n{peg}{source}{}", ball_at(10.0, 100.0))));
    assert_eq!(run(&mut stage, 2, |_| {}), 2);
    assert_eq!(stage.failures(&carom::scene::Expect { escaped: Some(0), ..Default::default() }), []);
}

#[test]
fn expectations_about_a_wall_fail_when_they_are_wrong() {
    let expect = |keys: &str| format!("[[expect]]\nframe = 90\nwall = 1\n{keys}\n");
    let failures = |keys: &str| {
        let mut stage = piston("restitution = 0", 200.0, &(ball_at(250.0, 100.0) + &expect(keys)));
        stage.run_to(90);
        stage.failures(&stage.scene().expects[0]).len()
    };
    assert_eq!(failures("shift = [180, 0]\nangle = 0\nvelocity = [0, 0]\nspin = 0"), 0);
    assert_eq!(failures("shift = [300, 0]\nangle = 1\nvelocity = [200, 0]\nspin = 1"), 4);
    for (keys, key) in
        [("shift = [0, 0]", "shift"), ("wall = 1\nangle = 0", "wall"), ("wall = 0\nposition = [0, 0]", "wall")]
    {
        let text = format!("{ROOM}{}[[expect]]\nframe = 1\n{keys}", ball_at(50.0, 50.0));
        let error = carom::scene::Scene::parse(&text).unwrap_err().to_string();
        assert!(error.contains(&format!("expect[0].{key}")), "{error}");
    }
}
