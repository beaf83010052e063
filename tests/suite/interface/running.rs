//! A run, from its menu to its end.

use super::playing::{aim, shoot};
use super::user::User;
use bevy::math::DVec2;
use bevy::prelude::{GamepadAxis, GamepadButton};
use bevy_egui::egui::Key;
use carom::app::Screen;
use carom::rules::run::{Kind, Placed, Run};
use carom::scene::Xy;

/// Aims that meet the first quota of seed 7, with the last of them.
const GOOD_AIMS: [f64; 3] = [100.0, 60.0, 120.0];

fn in_run() -> User {
    let mut user = User::at_title();
    user.click("The run");
    user.type_in("Seed", "7");
    user.click("New run");
    user.assert_sees("SEED 7");
    user
}

fn fire(user: &mut User, aims: &[f64]) {
    for &degrees in aims {
        shoot(user, &Run::new(7, 1).board(), degrees);
    }
}

/// The degrees from the launcher to where a ball should enter a piece.
fn heading_to(piece: Placed) -> f64 {
    let mouth = piece.center.0 - DVec2::from_angle(piece.degrees.to_radians()) * piece.kind.approach().1;
    (mouth - DVec2::new(480.0, 40.0)).to_angle().to_degrees()
}

fn faces_launcher(piece: Placed) -> bool {
    ((heading_to(piece) - piece.degrees).abs() - piece.kind.approach().0).abs() < 1e-6
}

fn saved_run(user: &User) -> Option<Run> {
    user.saved_progress().progress.run
}

/// Quits with no warning, and goes on with the run.
fn come_back(user: User) -> User {
    let round = saved_run(&user).unwrap().round;
    let mut user = user.restart();
    user.click("The run");
    user.click(&format!("Continue round {round} of 12"));
    user
}

fn at_table() -> User {
    let mut user = in_run();
    fire(&mut user, &GOOD_AIMS);
    user.wait_for("Quota met");
    user.click("Choose a piece");
    user
}

#[test]
fn a_run_survives_quitting_even_with_a_shot_in_the_air() {
    let mut steady = in_run();
    fire(&mut steady, &GOOD_AIMS[..2]);

    let mut user = in_run();
    fire(&mut user, &GOOD_AIMS[..1]);
    aim(&mut user, &Run::new(7, 1).board(), GOOD_AIMS[1]);
    user.press(Key::Space);
    let mut user = come_back(user);
    for name in ["This round", "Shots left", "Next shot"] {
        assert_eq!(user.figure(name), steady.figure(name));
    }
    assert!(user.figure("This round") != "0" && user.wall_count() == steady.wall_count());
}

#[test]
fn no_key_ends_a_run_or_makes_it_practice() {
    let mut user = in_run();
    fire(&mut user, &GOOD_AIMS[..1]);
    for key in [Key::R, Key::Z, Key::T, Key::H, Key::Escape, Key::Escape] {
        user.press(key);
    }
    assert_eq!((user.figure("Shots left"), user.sees("Practice"), user.sees("Close (T)")), ("2", false, false));

    fire(&mut user, &GOOD_AIMS[1..]);
    user.wait_for("Quota met");
    user.press(Key::Escape);
    assert_eq!(come_back(user).screen(), Screen::Table);
}

#[test]
fn rewinding_in_the_inspector_takes_no_shot_back() {
    let mut user = in_run();
    user.wait(30);
    aim(&mut user, &Run::new(7, 1).board(), GOOD_AIMS[0]);
    fire(&mut user, &GOOD_AIMS[..1]);
    let total = user.figure("This round").to_owned();
    user.press(Key::I);
    user.rewind_to(0.0);
    user.press(Key::I);
    aim(&mut user, &Run::new(7, 1).board(), 20.0);
    user.press(Key::Space);
    user.wait_until(|user| user.game().shots == 1 && user.game().flight.is_none());
    user.wait(3);
    assert_eq!((user.figure("This round"), saved_run(&user).unwrap().shots.len()), (total.as_str(), 1));
}

#[test]
fn a_piece_is_placed_where_it_fits_with_the_preview_live_and_stays() {
    let mut user = at_table();
    let kind = saved_run(&user).unwrap().offer()[2];
    user.press(Key::Num3);
    user.click_at([480.0, 100.0]);
    assert_eq!(user.screen(), Screen::Table);
    let before = user.figure("Scores at least").to_owned();
    user.point_at([700.0, 200.0]);
    user.wait(2);
    assert_ne!(user.figure("Scores at least"), before);

    user.click_at([700.0, 200.0]);
    let user = come_back(user);
    let [piece] = saved_run(&user).unwrap().table[..] else { panic!("one piece was placed") };
    assert!(piece.kind == kind && piece.center.0.distance([700.0, 200.0].into()) < 0.01);
    assert_eq!(user.physics().wall(1).unwrap().bounds(), piece.footprint()[0].bounds());
}

#[test]
fn a_gamepad_places_a_piece() {
    let mut user = at_table();
    let kind = saved_run(&user).unwrap().offer()[1];
    user.tap(GamepadButton::DPadDown);
    user.push_stick(GamepadAxis::LeftStickX, -1.0, 10);
    user.tap(GamepadButton::LeftTrigger);
    user.tap(GamepadButton::South);
    let piece = saved_run(&user).unwrap().table[0];
    assert!(piece.kind == kind && (piece.center.0.x - 180.0).abs() < 0.01 && !faces_launcher(piece), "{piece:?}");
}

fn with_saved(run: Run) -> User {
    let user = User::at_title();
    let mut saved = user.saved_progress();
    saved.progress.run = Some(run);
    saved.save().unwrap();
    come_back(user)
}

#[test]
fn a_missed_quota_ends_a_run_whatever_its_total_and_leaves_its_best_score() {
    let mut user = with_saved(Run { round: 2, banked: 900_000_000, ..Run::new(7, 1) });
    fire(&mut user, &[10.0; 3]);
    user.wait_for("The run is over");
    let progress = user.saved_progress().progress;
    assert_eq!((progress.run, progress.run_best, progress.stake_won), (None, 900_000_000 + user.game().score(), 0));
    user.click("Same seed again");
    assert_eq!((user.figure("This round"), user.figure("Shots left")), ("0", "3"));
}

#[test]
fn a_win_opens_the_next_stake() {
    let mut user = with_saved(toml::from_str(include_str!("../data/won-run.toml")).unwrap());
    user.wait_for("You beat the run!");
    assert!(user.sees("Stake 2 is open.") && user.sees("Replay"));
    user.click("Another run");
    user.click("New run");
    assert_eq!(saved_run(&user).unwrap().stake, 2);
}

#[test]
fn a_piece_can_be_moved_in_place_of_taking_a_new_one() {
    let tank = Placed { kind: Kind::Tank, center: Xy([300.0, 260.0].into()), degrees: 0.0 };
    let mut user = with_saved(Run { round: 5, is_placing: true, table: vec![tank], ..Run::new(7, 1) });
    user.assert_sees("Next round: ");
    user.click_at([300.0, 260.0]);
    user.click_at([500.0, 260.0]);
    let [moved] = saved_run(&user).unwrap().table[..] else { panic!("no piece was added") };
    assert!(user.screen() == Screen::Play && moved.center.0.distance([500.0, 260.0].into()) < 0.01);
}

#[test]
fn a_run_that_an_earlier_release_saved_goes_on_from_its_round_with_its_table() {
    let user = User::at_title();
    std::fs::create_dir_all(user.path("data")).unwrap();
    user.write("data/progress.toml", include_str!("../../released/progress-2.toml"));
    let user = come_back(user);
    assert_eq!((user.screen(), user.figure("Shots left")), (Screen::Play, "3"));
    assert!(user.sees("Round 2 of 12") && user.play().scene.walls[1].role == carom::scene::Role::Splitter);
}

#[test]
fn a_new_run_asks_before_it_ends_another_and_the_days_seed_is_its_number() {
    let mut user = at_table();
    user.press(Key::Escape);
    user.click("Today's run");
    user.press(Key::Enter);
    assert_eq!(saved_run(&user).unwrap().round, 2);
    user.click("Today's run");
    user.click("End it, and start anew");
    let days = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400;
    assert!(days - u64::from(saved_run(&user).unwrap().seed) <= 1);
}

#[test]
fn a_round_begins_with_the_aim_that_was_tried_while_placing() {
    let mut user = at_table();

    user.point_at([250.0, 250.0]);
    user.point_at([280.0, 240.0]);
    user.press(Key::Enter);
    user.press(Key::Space);
    let run = saved_run(&user).unwrap();
    assert!((run.shots[0] - heading_to(run.table[0])).abs() <= 0.05 && run.shots[0] > 120.0);
}

#[test]
fn the_click_that_brings_the_window_back_places_no_piece() {
    let mut user = at_table();
    user.go_to_another_window();
    user.come_back_by_clicking(user.view().view.to_screen([700.0, 200.0].into()));
    assert_eq!(user.screen(), Screen::Table);
    user.click_at([700.0, 200.0]);
    assert_eq!(user.screen(), Screen::Play);
}

#[test]
fn the_keys_that_move_a_piece_go_by_their_place_on_a_french_keyboard() {
    let mut user = at_table();
    user.hold_in_place_of(Key::Q, Key::A, 10);
    user.hold_in_place_of(Key::Z, Key::W, 4);
    user.press(Key::Enter);
    // It starts at (280, 190), and moves by 5 in a frame.
    let piece = saved_run(&user).unwrap().table[0];
    assert!(piece.center.0.distance([230.0, 210.0].into()) < 0.01 && faces_launcher(piece), "{piece:?}");
}
