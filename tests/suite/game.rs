//! The game's rules for targets, and the preview.

use crate::{scene, scenes_in};
use bevy::math::dvec2;
use carom::physics::{BallId, Hit};
use carom::rules::{Award, Rollout, gauge_speed, ghost, preview, stars, whole_shot};
use carom::scene::{Action, Scene};
use carom::script::Stage;
use carom::{Ball, Position, Shape, Velocity, Wall};

/// Fires through the entities, as the window does, and returns every hit of the shot.
fn fly(stage: &mut Stage, degrees: f64) -> Vec<Hit> {
    stage.act(Action::Shoot(degrees));
    let mut hits = Vec::new();
    for _ in 0..=8 * 60 {
        stage.step();
        hits.extend(stage.state().hits());
        if !crate::rollout_of(stage).in_flight() {
            return hits;
        }
    }
    panic!("the shot at {degrees} did not end");
}

/// A floor and a ceiling with this role, and whatever else is given.
fn shaft(role: &str, more: &str) -> Stage {
    let wall = |y| format!("[[wall]]\nrole = '{role}'\npoints = [[-50, {y}], [50, {y}]]\n");
    Stage::new(scene(&format!("[level]\nlauncher = [0, 0]\npar = 1\n{}{}{more}", wall(-50), wall(50))))
}

#[test]
fn each_bounce_adds_twelve_percent_and_the_eighth_ends_the_shot() {
    let speeds: Vec<f64> = fly(&mut shaft("wall", ""), 90.0).iter().map(|hit| gauge_speed(hit.after)).collect();
    assert_eq!((speeds.len(), speeds[7]), (8, 0.0));
    for bounce in 1..=7 {
        assert!((speeds[bounce - 1] - 12.0 * 1.12f64.powi(bounce as i32)).abs() < 1e-9);
    }
}

#[test]
fn kickers_are_free_until_the_top_speed() {
    // 12 × 1.12²⁹ is the first past 300.
    let hits = fly(&mut shaft("kicker", ""), 90.0);
    assert_eq!((hits.len(), gauge_speed(hits[36].before).round()), (29 + 8, 300.0));
}

#[test]
fn armour_is_a_wall_until_the_ball_is_fast_enough() {
    let armour = "[[wall]]\nrole = 'target'\narmour = 15\npoints = [[-50, 30], [50, 30]]";
    let hits = fly(&mut shaft("wall", armour), 90.0);
    assert_eq!(hits.iter().map(|hit| hit.broke).take(3).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(hits[2].before, hits[2].after);
}

#[test]
fn only_a_knocked_ball_opens_a_lock() {
    let lock = "[[wall]]\nrole = 'lock'\npoints = [[-50, 45], [50, 45]]\n";
    assert!(fly(&mut shaft("wall", lock), 90.0).iter().all(|hit| !hit.broke));
    let mut stage = shaft("wall", &format!("{lock}[[ball]]\nposition = [0, 25]\nradius = 8"));
    assert!(fly(&mut stage, 90.0).iter().any(|hit| hit.broke && hit.ball == BallId(0)));
    assert_eq!(stage.state().balls().map(|ball| ball.position.y).collect::<Vec<_>>(), [25.0]);
}

#[test]
fn a_shot_that_never_lands_still_ends() {
    assert_eq!(
        fly(&mut Stage::new(scene("[level]\nlauncher = [0, 0]\npar = 1\n[world]\ngravity = [0, -500]")), 60.0),
        []
    );
}

#[test]
fn stars_follow_par() {
    assert_eq!([2, 3, 4].map(|shots| stars(shots, 3)), [3, 2, 1]);
}

#[test]
fn more_stars_outscore_any_number_of_points() {
    for stars in [1, 2] {
        let careless = Award { smashed: 1 << 50, leftovers: 4000, stars };
        assert!(careless.score() < Award { smashed: 0, leftovers: 0, stars: stars + 1 }.score());
    }
    assert_eq!(Award { smashed: 17_155, leftovers: 200, stars: 3 }.score(), 30_217_155);
}

#[test]
fn hinged_walls_and_tied_balls_move_only_during_a_shot() {
    let gate = "[[wall]]\npoints = [[-10, 25], [40, 25]]\njoint = 'hinge'\npivot = [40, 25]\n";
    let pendulum = "[[ball]]\nposition = [200, 0]\n[[link]]\nkind = 'rod'\nball = 0\nanchor = [300, 0]\n";
    let mut stage = shaft("wall", &format!("{gate}{pendulum}[world]\ngravity = [0, -900]"));
    let places = |stage: &Stage| (stage.state().wall(2).unwrap().angle, stage.state().ball(0).position);
    let start = places(&stage);
    stage.run_to(30);
    assert_eq!(places(&stage), start);
    stage.act(Action::Shoot(90.0));
    stage.run_to(40);
    assert!(places(&stage).0 != start.0 && places(&stage).1 != start.1);
    stage.run_to(600);
    assert_eq!(places(&stage), start);
}

#[test]
fn the_preview_shows_a_moving_wall_where_the_ball_will_meet_it() {
    let lid = "[[wall]]\npoints = [[-90, 366], [90, 366]]\nvelocity = [100, 0]";
    let level = Rollout::new(scene(&format!("[level]\nlauncher = [0, 0]\npar = 1\n{lid}")).into());
    // The ball covers 360 units at 720 a second.
    let [ghost] = &preview(&level, 90.0).walls_met[..] else { panic!("it meets the wall once") };
    crate::assert_near(ghost.bounds().center(), [50.0, 366.0]);
}

#[test]
fn the_preview_the_look_ahead_and_the_flight_agree_on_every_level() {
    for (name, level) in scenes_in("assets/levels") {
        let mut stage = Stage::new(Scene { cues: Vec::new(), ..Scene::clone(&level) });
        for degrees in level.cues.iter().filter_map(|cue| cue.shoot).chain([11.3, 67.7, 124.1]) {
            stage.run_to(stage.frame() + 7);
            let mut copy = crate::rollout_of(&stage);
            let foreseen = preview(&copy, degrees);
            copy.act(&Action::Shoot(degrees));
            let flown = fly(&mut stage, degrees);
            let mut rest = flown.iter();
            assert!(foreseen.hits.iter().all(|hit| rest.any(|flown| flown == hit)), "{name} at {degrees}");
            assert_eq!(
                foreseen.next_speed,
                Some(crate::rollout_of(&stage).play.game.unwrap().situation.speed),
                "{name}"
            );
            let last = foreseen.hits.last().unwrap();
            let is_drawn = foreseen.path.iter().any(|stretch| stretch.to.distance(last.position) < 1e-6);
            assert!(is_drawn, "{name} at {degrees}");
            assert_eq!(
                whole_shot(&copy).smashes,
                crate::rollout_of(&stage).shot().unwrap().smashes,
                "{name} at {degrees}"
            );
        }
    }
}

#[test]
fn the_ghost_marks_where_the_naive_test_tunnels() {
    let ghost = ghost(Rollout::new(scene(include_str!("../scripts/naive-test-tunnels.toml")).into()), BallId(0));
    assert_eq!(ghost.tunnels.len(), 1);
    crate::assert_near(ghost.tunnels[0], [850.0, 300.0]);
}

#[test]
fn to_a_level_a_foreign_wall_or_ball_is_a_plain_one() {
    let targets = [100, 900].map(|y| format!("[[wall]]\npoints = [[-9, {y}], [9, {y}]]\nrole = 'target'\n")).concat();
    let mut stage = Stage::new(scene(&format!("[level]\nlauncher = [0, 0]\npar = 1\n{targets}")));
    let lid = |y| Wall::new(Shape::segment(dvec2(-900.0, y), dvec2(900.0, y)));
    stage.world_mut().spawn(lid(-50.0));
    stage.act(Action::Shoot(90.0));
    stage.run_to(12);
    // This one takes the broken target's number.
    stage.world_mut().spawn(lid(300.0));
    stage.world_mut().spawn((Ball::new(5.0).refereed(), Position(dvec2(90.0, 0.0)), Velocity(dvec2(0.0, 900.0))));
    stage.run_to(60);
    assert_eq!(stage.state().walls().count(), 3);
    assert!(
        stage.state().balls().all(|ball| (-50.0..300.0).contains(&ball.position.y)) && stage.state().ball_count() == 2
    );
}
