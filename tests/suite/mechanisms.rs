//! Joints and links against closed forms. The scripts that are named `machine-*` have more.

use bevy::math::{DVec2, dvec2};
use carom::physics::geometry::Line;
use carom::physics::{Layers, World};
use carom::script::Stage;
use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

const FALLING: &str = "[world]\ngravity = [0, -900]\n";

fn start(text: &str) -> Stage {
    Stage::new(crate::scene(text))
}

fn run(stage: &mut Stage, frames: u32) -> &World {
    for _ in 0..frames {
        stage.step();
    }
    stage.state()
}

#[track_caller]
fn assert_within(actual: DVec2, expected: DVec2, tolerance: f64) {
    assert!(actual.distance(expected) < tolerance, "expected {expected}, actual {actual}");
}

#[test]
fn a_rod_takes_the_part_of_an_oblique_hit_that_lies_along_it() {
    let mut stage = start(
        "[[ball]]\nposition = [0, 0]\n[[ball]]\nposition = [-20, -20]\nvelocity = [600, 600]\n\
         [[link]]\nkind = \"rod\"\nball = 0\nanchor = [0, 1e6]",
    );
    let world = run(&mut stage, 1);
    // The hung ball gives way only sideways, so along the normal it answers like one of twice its mass.
    let impulse = 2.0 * (600.0 / FRAC_1_SQRT_2) / 1.5 * FRAC_1_SQRT_2;
    assert_within(world.ball(0).velocity, dvec2(impulse, 0.0), 0.01);
    assert_within(world.ball(1).velocity, DVec2::splat(600.0 - impulse), 0.01);
}

#[test]
fn a_ball_that_is_winched_in_keeps_its_angular_momentum() {
    let mut stage = start(
        "[[ball]]\nposition = [200, 0]\nvelocity = [0, 100]\n[[link]]\nkind = \"rope\"\nball = 0\nanchor = [0, 0]\n\
         [[at]]\nframe = 10\nwinch = { link = 0, length = 50, speed = 100 }",
    );
    let world = run(&mut stage, 150);
    let ball = world.ball(0);
    assert!((ball.position.length() - 50.0).abs() < 0.01, "{}", ball.position);
    assert!((ball.velocity.length() - 400.0).abs() < 0.2, "{}", ball.velocity);
    assert!((world.tension(0) - 400.0 * 400.0 / 50.0).abs() < 5.0, "{}", world.tension(0));
}

#[test]
fn a_ball_whose_rope_is_cut_flies_on_a_parabola() {
    let mut stage = start(&format!(
        "{FALLING}[[ball]]\nposition = [200, 0]\n[[link]]\nkind = \"rope\"\nball = 0\nanchor = [0, 0]\n\
         [[at]]\nframe = 50\nremove_link = 0"
    ));
    let cut = run(&mut stage, 50).ball(0);
    assert!((cut.velocity.length_squared() / 2.0 + 900.0 * cut.position.y).abs() < 1.0);
    assert_within(run(&mut stage, 60).ball(0).position, cut.position + cut.velocity + dvec2(0.0, -450.0), 1e-6);
}

#[test]
fn walls_that_are_fixed_together_swing_as_one_pendulum() {
    let mut stage = start(&format!(
        "{FALLING}[[wall]]\npoints = [[0, 0], [0, -100]]\npivot = [0, 0]\njoint = \"hinge\"\nmass = 3\nspin = 2\n\
         [[peg]]\ncenter = [0, -120]\nradius = 20\nfixed_to = 0\nmass = 5"
    ));
    let inertia = 3.0 * 100.0 * 100.0 / 3.0 + 5.0 * (120.0 * 120.0 + 20.0 * 20.0 / 2.0);
    let frequency = f64::sqrt(900.0 * (3.0 * 50.0 + 5.0 * 120.0) / inertia);
    let widest = 2.0_f64.to_radians() / frequency;
    for second in 1..=10 {
        let angle = widest * (frequency * f64::from(second)).sin();
        let peg = run(&mut stage, 60).wall(1).unwrap().bounds();
        assert_within((peg.min + peg.max) / 2.0, DVec2::from_angle(angle - PI / 2.0) * 120.0, 0.005 * 120.0 * widest);
    }
}

#[test]
fn a_straight_chain_between_two_anchors_holds_its_balls() {
    let balls = (1..10).map(|ball| format!("[[ball]]\nposition = [{}, 0]\n", ball * 30));
    let rods = (1..9).map(|ball| format!("[[link]]\nkind = \"rod\"\nball = {ball}\nto = {}\n", ball - 1));
    let ends =
        [(0, 0), (8, 300)].map(|(ball, x)| format!("[[link]]\nkind = \"rod\"\nball = {ball}\nanchor = [{x}, 0]\n"));
    let mut stage = start(&format!("{FALLING}{}", balls.chain(rods).chain(ends).collect::<String>()));
    for _ in 0..300 {
        let sag = -run(&mut stage, 1).ball(4).position.y;
        // A chain that has stretched by a thousandth sags by this much.
        assert!(sag.abs() < 300.0 * f64::sqrt(3.0 * 0.001 / 8.0), "{sag}");
    }
}

#[test]
fn a_heavy_gate_comes_to_rest_on_a_ball_and_both_sleep() {
    let mut stage = start(&format!(
        "{FALLING}restitution = 0.2\nfriction = 0.8\n\
         [[wall]]\npoints = [[0, 0], [100, 100]]\npivot = [0, 0]\njoint = \"hinge\"\nmass = 500\n\
         [[wall]]\npoints = [[-50, 0], [300, 0]]\n[[ball]]\nposition = [100, 10]"
    ));
    let world = run(&mut stage, 400);
    let ball = world.ball(0).position;
    assert!((ball.y - 10.0).abs() < 0.01 && (ball.x - 100.0).abs() < 10.0, "friction keeps it in the wedge: {ball}");
    let tangent = 2.0 * (10.0 / ball.x).atan();
    assert!((TAU / 8.0 + world.wall(0).unwrap().total_angle() - tangent).abs() < 1e-3);
    assert!(world.is_at_rest());
}

#[test]
fn a_hanging_ball_sleeps_until_it_is_hit() {
    let mut stage = start(&format!(
        "{FALLING}[[ball]]\nposition = [0, -200]\n[[link]]\nkind = \"rope\"\nball = 0\nanchor = [0, 0]\n\
         [[at]]\nframe = 60\nspawn = {{ position = [-20.000001, -200], velocity = [300, 0] }}"
    ));
    assert!(run(&mut stage, 59).is_at_rest());
    let highest = (0..60).map(|_| run(&mut stage, 1).ball(0).position.y).fold(f64::MIN, f64::max);
    assert!((highest + 200.0 - 300.0 * 300.0 / 1800.0).abs() < 0.05, "{highest}");
}

#[test]
fn a_scale_sleeps_under_its_load_and_rises_when_that_is_taken_off() {
    let mut stage = start(&format!(
        "{FALLING}restitution = 0\nfriction = 0.5\n\
         [[wall]]\npoints = [[-60, 40], [0, 0], [60, 40]]\njoint = \"slider\"\naxis = [0, 1]\nmass = 1\n\
         stiffness = 300\ndamping = 30\n[[ball]]\nposition = [0, 13]\nmass = 4\n[[at]]\nframe = 600\nremove_ball = 0"
    ));
    let first = stage.state().wall(0).unwrap().position;
    let world = run(&mut stage, 599);
    assert_within(world.wall(0).unwrap().position - first, dvec2(0.0, -5.0 * 900.0 / 300.0), 0.05);
    assert!(world.is_at_rest());
    assert_within(run(&mut stage, 200).wall(0).unwrap().position - first, dvec2(0.0, -900.0 / 300.0), 0.01);
}

#[test]
fn the_marble_machine_keeps_running_and_no_frame_of_it_is_hard() {
    const HALF_A_MINUTE: u32 = 1800;
    let mut stage = start(include_str!("../../assets/scenes/16-marble-machine.toml"));
    let angle = |world: &World, wall: usize| world.wall(wall).unwrap().total_angle();
    for _ in 0..4 {
        let wheel_before = angle(stage.state(), 1);
        let (mut see_saw, mut pendulum) = (Vec::new(), Vec::new());
        for _ in 0..HALF_A_MINUTE {
            let world = run(&mut stage, 1);
            assert!(world.hits().len() < 500, "{} hits", world.hits().len());
            see_saw.push(angle(world, 2));
            pendulum.push(world.ball(0).position.x);
        }
        let count_falls =
            |values: &[f64], level: f64| values.array_windows().filter(|&&[a, b]| a > level && b <= level).count();
        assert!(angle(stage.state(), 1) - wheel_before > 2.0 * TAU);
        assert!(count_falls(&see_saw, -0.5) >= 2);
        assert!(count_falls(&pendulum, -170.0) >= 2);
    }
}

#[test]
fn a_bridge_that_balls_land_on_does_not_run_the_solver_hundreds_of_times_in_a_frame() {
    let place = |ball: u32| (12.5 * f64::from(ball), -90.0 * (PI * f64::from(ball) / 94.0).sin());
    let balls = (1..94).map(place).map(|(x, y)| format!("[[ball]]\nposition = [{x}, {y}]\nradius = 6\nmass = 3\n"));
    let rods = (1..93).map(|ball| format!("[[link]]\nkind = 'rod'\nball = {ball}\nto = {}\n", ball - 1));
    let ends =
        [(0, 0), (92, 1180)].map(|(ball, x)| format!("[[link]]\nkind = 'rod'\nball = {ball}\nanchor = [{x}, 0]\n"));
    let bridge: String = balls.chain(rods).chain(ends).collect();
    let crowd = "[[crowd]]\ncount = 500\nwithin = [[190, 200], [990, 890]]\nradius = [6.4, 8]";
    let mut stage = start(&format!("{FALLING}restitution = 0.3\nfriction = 0.3\n{bridge}{crowd}"));
    let most_runs = (0..120).map(|_| run(&mut stage, 1).report().steps).max().unwrap();
    assert!((2..150).contains(&most_runs), "{most_runs}");
}

#[test]
fn a_ball_that_is_dropped_on_a_taut_bridge_comes_to_rest_there() {
    for (kind, count, mass) in [("rope", 15, 9), ("rod", 30, 9), ("rope", 30, 30), ("rope", 60, 1), ("rod", 60, 9)] {
        let balls = (1..=count).map(|ball| format!("[[ball]]\nposition = [{}, 0]\n", 25 * ball));
        let links = (1..count).map(|ball| format!("[[link]]\nkind = '{kind}'\nball = {ball}\nto = {}\n", ball - 1));
        let ends = [(0, 0), (count - 1, 25 * count + 25)]
            .map(|(ball, x)| format!("[[link]]\nkind = '{kind}'\nball = {ball}\nanchor = [{x}, 0]\n"));
        let bridge: String = balls.chain(links).chain(ends).collect();
        let load = format!("[[ball]]\nposition = [{}, 200]\nradius = 30\nmass = {mass}", 12 * count + 20);
        let mut stage = start(&format!("{FALLING}restitution = 0.2\nfriction = 0.3\ndrag = 0.5\n{bridge}{load}"));
        let first = stage.state().energy();
        for frame in 0..1200 {
            let world = run(&mut stage, 1);
            assert!(world.energy() <= first, "{kind}, frame {frame}");
            let top_speed = world.balls().map(|ball| ball.velocity.length()).fold(0.0, f64::max);
            // The load arrived at 500 units a second.
            assert!(frame < 1100 || top_speed < 10.0, "{kind}, {count}, frame {frame}: {top_speed}");
        }
        let height = |ball| stage.state().ball(ball).position.y;
        assert!(height(count) > height(count / 2), "the load has fallen off");
    }
}

#[test]
fn a_driven_wall_stalls_where_a_link_lets_its_ball_go_no_further() {
    for (kind, speed) in [("rope", 100), ("rod", 100), ("rope", 20), ("rod", 400)] {
        let mut stage = start(&format!(
            "{FALLING}restitution = 0.3\n[[wall]]\npoints = [[-20, -300], [-20, 300]]\nvelocity = [{speed}, 0]\n\
             [[ball]]\nposition = [0, -100]\n[[link]]\nkind = '{kind}'\nball = 0\nanchor = [0, 0]"
        ));
        let world = run(&mut stage, 900);
        assert!((world.ball(0).position.length() - 100.0).abs() < 1.0, "{kind}, {speed}");
        assert!((world.wall(0).unwrap().middle().x - 90.0).abs() < 1.0, "{kind}, {speed}");
    }
}

#[test]
fn a_driven_wall_pushes_a_light_ball_that_a_rod_ties_to_a_heavy_one() {
    let mut stage = start(
        "[world]\nrestitution = 0\n[[wall]]\npoints = [[-20, -50], [-20, 50]]\nvelocity = [600, 0]\n\
         [[ball]]\nposition = [0, 0]\n[[ball]]\nposition = [50, 0]\nmass = 500\n[[link]]\nkind = 'rod'\nball = 0\nto = 1",
    );
    assert_within(run(&mut stage, 10).ball(1).velocity, dvec2(600.0, 0.0), 1.0);
}

#[test]
fn a_ball_that_is_held_beyond_its_reach_hangs_on_taut_ropes() {
    let mut stage = start(&format!(
        "{FALLING}[[ball]]\nposition = [0, -250]\n[[link]]\nkind = 'rope'\nball = 0\nanchor = [0, 0]\n\
         [[at]]\nframe = 1\nhold = {{ ball = 0, at = [300, -400] }}"
    ));
    let ball = run(&mut stage, 120).ball(0);
    assert_within(ball.position, dvec2(150.0, -200.0), 0.5);
    assert!(ball.velocity.length() < 15.0, "{}", ball.velocity);
}

#[test]
fn the_count_slider_leaves_the_balls_that_have_links() {
    let mut stage = start(
        "[[ball]]\nposition = [0, 0]\n[[ball]]\nposition = [50, 0]\n[[ball]]\nposition = [100, 0]\n\
         [[link]]\nkind = 'rope'\nball = 1\nanchor = [50, 50]\n[[at]]\nframe = 1\nfit_count = 0",
    );
    let world = run(&mut stage, 2);
    assert_eq!((world.ball_count(), world.links().count()), (2, 1));
}

#[test]
fn links_and_joints_work_under_the_naive_test() {
    let mut stage = start(&format!(
        "{FALLING}method = \"naive\"\n[[ball]]\nposition = [200, 0]\n[[link]]\nkind = \"rod\"\nball = 0\nanchor = [0, 0]\n\
         [[wall]]\npoints = [[500, 0], [600, 0]]\njoint = \"slider\"\naxis = [0, 1]"
    ));
    let world = run(&mut stage, 60);
    assert!((world.ball(0).position.length() - 200.0).abs() < 2.0 && world.ball(0).position.x < 0.0);
    assert!((world.wall(0).unwrap().velocity.y + 900.0).abs() < 1e-6);
}

#[test]
fn a_cast_finds_a_wall_where_a_hit_has_left_it() {
    let mut stage = start(
        "[[wall]]\npoints = [[20, -50], [20, 50]]\njoint = \"slider\"\naxis = [1, 0]\nmass = 1\n\
         [[ball]]\nposition = [0, 0]\nvelocity = [1200, 0]",
    );
    let cast = run(&mut stage, 1).cast(Line::through(dvec2(29.999, 30.0), dvec2(129.999, 30.0)), 0.0, Layers::ALL);
    assert!((cast.unwrap().touch.t - 1e-5).abs() < 1e-9);
}
