//! Bricks, carried speed, gates and tanks, and the pictures that bricks are written in.

use crate::scene;
use bevy::math::dvec2;
use carom::physics::{BallId, Hit};
use carom::rules::{Game, Pacing, Rollout, gauge_speed, preview};
use carom::scene::{Action, Brick, Grade, Scene};
use carom::script::Stage;

const LEVEL: &str = "[level]\nlauncher = [0, 0]\npar = 1\ncarry = true\n";

fn level(more: &str) -> Rollout {
    Rollout::new(scene(&format!("{LEVEL}{more}")).into())
}

/// A column of bricks straight above the launcher, from height 100 up.
fn column(letters: &str) -> String {
    let rows: Vec<String> = letters.chars().rev().map(String::from).collect();
    format!("[[bricks]]\ncorner = [-10, {}]\nrows = {rows:?}\n", 100 + 20 * rows.len())
}

fn across(role: &str, height: i32) -> String {
    format!("[[wall]]\nrole = '{role}'\npoints = [[-9000, {height}], [9000, {height}]]\n")
}

fn shaft(more: &str) -> Rollout {
    level(&format!("{}{}{more}", across("wall", -50), across("wall", 90)))
}

fn game(rollout: &mut Rollout) -> &mut Game {
    rollout.play.game.as_mut().unwrap()
}

/// Fires straight up, and returns every hit.
fn fly(rollout: &mut Rollout) -> Vec<Hit> {
    rollout.act(&Action::Shoot(90.0));
    let mut hits = Vec::new();
    while rollout.in_flight() {
        rollout.advance(&mut { carom::Budget::UNLIMITED }, |now| hits.extend(now.state.hits()));
    }
    hits
}

fn bounces(hits: &[Hit], ball: usize) -> usize {
    hits.iter().filter(|hit| hit.ball == BallId(ball) && !hit.passed).count()
}

#[test]
fn a_brick_breaks_at_its_mark_and_costs_a_twentieth_of_it() {
    // Each smashes until the speed is below the mark: (speed - mark) / (mark / 20) + 1 of them.
    for (letter, speed, smashed) in
        [("o", 12, 11), ("x", 29, 0), ("x", 30, 1), ("x", 45, 11), ("#", 79, 0), ("#", 100, 6)]
    {
        let mut rollout = level(&column(&letter.repeat(15)));
        game(&mut rollout).situation.speed = speed;
        let hits = fly(&mut rollout);
        assert_eq!(hits.iter().position(|hit| !hit.broke), Some(smashed), "{letter} at {speed}");
    }
}

#[test]
fn a_brick_scores_its_speed_times_its_place_times_the_multiplier() {
    // The speeds are 45, 43.5 and 42.
    for (gates, multiplier) in [(String::new(), 1), (across("multiplier", 30) + &across("multiplier", 60), 3)] {
        let mut rollout = level(&(gates + &column("xxx")));
        game(&mut rollout).situation.speed = 45;
        fly(&mut rollout);
        assert_eq!(game(&mut rollout).score(), multiplier * (45 + 2 * 43 + 3 * 42));
    }
}

#[test]
fn only_gems_must_be_smashed() {
    let mut rollout = level(&column("oOoOx"));
    assert_eq!(game(&mut rollout).targets_left(), 2);
    fly(&mut rollout);
    assert_eq!((game(&mut rollout).targets_left(), rollout.state.walls().count()), (0, 1));
}

#[test]
fn speed_carries_over_only_where_the_level_says_so() {
    // Seven bounces gain 1.12⁷ = 2.2107, and the fraction is dropped.
    let mut rollout = shaft("");
    let speeds = [0; 6].map(|_| gauge_speed(fly(&mut rollout)[0].before).round());
    assert_eq!(speeds, [12.0, 26.0, 57.0, 126.0, 278.0, 300.0]);

    let mut rollout = shaft("");
    game(&mut rollout).carries = false;
    assert_eq!([0; 2].map(|_| gauge_speed(fly(&mut rollout)[0].before).round()), [12.0; 2]);
}

#[test]
fn a_shot_that_ends_slowly_is_followed_by_one_at_twelve() {
    let mut rollout = level(&column("ooooo"));
    fly(&mut rollout);
    assert_eq!(game(&mut rollout).situation.speed, 12);
}

const RING: &str = "[[arc]]\ncenter = [0, 94]\nradius = 400\n";

/// Where each ball first reaches the ring, as degrees from its centre, and how fast.
fn arrivals(hits: &[Hit], balls: std::ops::Range<usize>) -> Vec<(i32, f64)> {
    let first = |ball| hits.iter().find(|hit| hit.ball == BallId(ball) && !hit.passed).unwrap();
    let arrival = |hit: &Hit| {
        ((hit.before.to_angle().to_degrees().round() as i32).rem_euclid(360), gauge_speed(hit.before).round())
    };
    let mut all: Vec<_> = balls.map(first).map(arrival).collect();
    all.sort_by_key(|&(degrees, _)| degrees);
    all
}

#[test]
fn at_top_speed_a_brick_bursts_the_ball_and_nothing_carries_over() {
    let mut rollout = level(&(column("o") + RING));
    game(&mut rollout).situation.speed = 300;
    assert_eq!(preview(&rollout, 90.0).hits.len(), 1);
    let hits = fly(&mut rollout);
    assert_eq!(arrivals(&hits, 0..24), (0..24).map(|spark| (15 * spark, 60.0)).collect::<Vec<_>>());
    assert!((0..24).all(|spark| bounces(&hits, spark) == 2));
    assert_eq!((rollout.shot().unwrap().fliers.len(), game(&mut rollout).situation.speed), (24, 12));
}

#[test]
fn a_tank_gives_twelve_sparks_once_and_the_preview_shows_none() {
    let mut rollout = level(&format!("{RING}[[peg]]\nrole = 'tank'\ncenter = [0, 120]\nradius = 20"));
    let foreseen = preview(&rollout, 90.0);
    assert!(foreseen.path.iter().all(|stretch| stretch.ball == BallId(0)));
    assert_eq!(bounces(&foreseen.hits, 0), 5);
    let hits = fly(&mut rollout);
    assert!(arrivals(&hits, 1..13).iter().all(|&(_, speed)| speed == 12.0));
    assert_eq!([0, 1, 12, 13].map(|ball| bounces(&hits, ball)), [8, 2, 2, 0]);
    assert_eq!(bounces(&fly(&mut rollout), 1), 0);
}

#[test]
fn a_splitter_works_once_and_its_copies_have_the_bounces_that_are_left() {
    // The ball bounces off the ceiling before it crosses the gate.
    let hits = fly(&mut shaft(&across("splitter", -20)));
    assert_eq!([0, 1, 2, 3].map(|ball| bounces(&hits, ball)), [8, 7, 7, 0]);
    assert_eq!(arrivals(&hits, 1..3), [(250, 13.0), (290, 13.0)]);
}

#[test]
fn boosters_and_refills_work_once_for_each_ball() {
    let hits = fly(&mut shaft(&(across("booster", 30) + &across("refill", 60))));
    assert_eq!(bounces(&hits, 0), 8 + 4);
    let last = gauge_speed(hits.last().unwrap().before);
    assert!((last - 12.0 * 1.5 * 1.12f64.powi(11)).abs() < 1e-9, "{last}");
}

#[test]
fn a_shot_has_at_most_five_hundred_balls_and_the_entities_agree() {
    let gates: String = (1..=9).map(|gate| across("splitter", 8 * gate)).collect();
    let mut rollout = shaft(&(gates + "[[bricks]]\ncorner = [20, -10]\nrows = ['ooxx##ooxx']"));
    let mut stage = Stage::new(Scene::clone(&rollout.play.scene));
    fly(&mut rollout);
    assert_eq!(rollout.shot().unwrap().fliers.len(), 500);
    stage.act(Action::Shoot(90.0));
    stage.run_to(rollout.play.frame);
    assert!(!crate::rollout_of(&stage).in_flight() && !rollout.shot().unwrap().smashes.is_empty());
    assert_eq!(crate::rollout_of(&stage).shot().unwrap().smashes, rollout.shot().unwrap().smashes);
}

#[test]
fn the_screen_lingers_on_each_brick_and_slows_into_the_winning_one() {
    let mut rollout = level(&column("ooooO"));
    fly(&mut rollout);
    let shot = rollout.shot().unwrap();
    let smashes = &shot.smashes;
    let unwon = Pacing::new(shot, 0b11);
    assert!((unwon.real(1.0) - unwon.real(0.0) - (1.0 + 5.0 / 30.0)).abs() < 1e-12);

    let won = Pacing::new(shot, 0b1);
    assert_eq!((unwon.climax, won.climax), (None, Some(smashes[4])));
    let pace_at = |seconds| won.advance(seconds, 1e-3) / 1e-3;
    assert!((pace_at(0.0) - 1.0).abs() < 1e-4 && pace_at(smashes[4].seconds) < 0.15);
}

#[test]
fn a_picture_reads_from_its_top_left_corner_however_it_is_padded() {
    let bricks = |rows: &str| -> Vec<_> {
        let scene = scene(&format!("{LEVEL}[[bricks]]\ncorner = [100, 200]\nsize = 10\nrows = {rows}"));
        scene.bricks().map(|(square, brick)| (square.center(), brick.grade, brick.is_gem)).collect()
    };
    let expected = [(dvec2(115.0, 195.0), Grade::Glass, false), (dvec2(105.0, 175.0), Grade::Steel, true)];
    assert_eq!(bricks("['.o.', '...', '@..']"), expected);
    assert_eq!(bricks("[' o', '', '@    ']"), expected);
}

#[test]
fn a_bad_picture_is_refused_at_its_line() {
    let picture = |rows: &str| format!("{LEVEL}[[bricks]]\ncorner = [0, 0]\nrows = [\n{rows}]");
    for (text, line, cause) in [
        (picture("'oo',\n'o0o',\n"), 9, "letter 2 of this row is '0'"),
        (picture("'o\to',\n"), 8, "letter 2 of this row is '\\t'"),
        (picture(&format!("'{}',", "o".repeat(501))), 7, "at most 500 letters"),
        (picture(&format!("'{}',", "o".repeat(401)).repeat(10)), 7, "at most 4000 bricks"),
        (picture(&format!("'{}',", "O".repeat(129))), 7, "at most 128 gems"),
        ("[[bricks]]\ncorner = [0, 0]\nrows = ['o']".into(), 3, "need a [level]"),
    ] {
        let error = Scene::parse(&text).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn painting_grows_a_picture_and_saving_keeps_it_a_picture() {
    let text = format!("{LEVEL}[[bricks]]\ncorner = [0, 0]\nrows = [\n  'ox', # The roof.\n  'oo',\n]\n");
    let mut painted = scene(&text);
    painted.pictures[0].paint(dvec2(30.0, -30.0), Some(Brick { grade: Grade::Stone, is_gem: true }));
    assert_eq!(painted.to_text(&text).unwrap(), text.replace("'oo'", "\"oX\""));

    painted.pictures[0].paint(dvec2(-10.0, 10.0), Some(Brick { grade: Grade::Steel, is_gem: false }));
    let fresh = painted.to_text("").unwrap();
    assert!(fresh.contains("corner = [-20.0, 20.0]\nrows = [\n    \"#\",\n    \".ox\",\n    \".oX\",\n]"), "{fresh}");
}

#[test]
fn the_view_of_a_level_without_walls_has_its_launcher() {
    let bounds = scene(&format!("{LEVEL}{}", column("ooo"))).bounds();
    assert!(bounds.contains(bevy::math::DVec2::ZERO), "{bounds:?}");
}
