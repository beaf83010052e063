//! The game, from the title screen to saved stars.

use super::user::User;
use bevy::math::DVec2;
use bevy::prelude::Messages;
use bevy_egui::egui::Key;
use carom::app::library::LEVELS;
use carom::app::{Screen, Sound};
use carom::rules::generate;
use carom::scene::Scene;

fn at_level(number: usize) -> User {
    let mut user = User::at_title();
    user.click("Play");
    user.click(&LEVELS[number].scene.title);
    user
}

fn aim(user: &mut User, level: &Scene, degrees: f64) {
    let launcher = level.level.as_ref().unwrap().launcher.0;
    for reach in [250.0, 300.0] {
        user.point_at((launcher + DVec2::from_angle(degrees.to_radians()) * reach).into());
    }
}

fn shoot(user: &mut User, level: &Scene, degrees: f64) {
    let loose = user.physics().ball_count();
    aim(user, level, degrees);
    user.press(Key::Space);
    assert_eq!(user.physics().ball_count(), loose + 1);
    user.wait_until(|user| user.physics().ball_count() == loose || user.sees("Inspect the last shot"));
    user.wait(2);
}

fn solution(level: &Scene) -> Vec<f64> {
    level.cues.iter().filter_map(|cue| cue.shoot).collect()
}

fn win(user: &mut User, level: &Scene) {
    for degrees in solution(level) {
        shoot(user, level, degrees);
    }
    user.wait_for("Inspect the last shot");
}

#[test]
fn winning_a_level_saves_its_stars_and_leads_to_the_next() {
    let mut user = at_level(0);
    win(&mut user, &LEVELS[0].scene);
    user.assert_sees("Under par!");
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 3);

    user.click("Next level");
    user.assert_sees(&LEVELS[1].scene.title);
    assert_eq!((user.figure("Shots"), user.saved_progress().progress.stars_of(LEVELS[1].name)), ("0", 0));
    user.restart().assert_sees("3 of 72 stars");
}

#[test]
fn undo_takes_back_a_shot_and_retry_all_of_them() {
    let (mut user, level) = (at_level(5), &LEVELS[5].scene);
    let whole = user.wall_count();
    shoot(&mut user, level, solution(level)[0]);
    let after_one = user.wall_count();
    assert!(after_one < whole);
    shoot(&mut user, level, 90.0);
    assert_eq!(user.figure("Shots"), "2");

    user.press(Key::Z);
    assert_eq!((user.wall_count(), user.figure("Shots")), (after_one, "1"));
    user.click("Undo");
    assert_eq!((user.wall_count(), user.figure("Shots")), (whole, "0"));
    shoot(&mut user, level, solution(level)[0]);
    user.press(Key::R);
    assert_eq!((user.wall_count(), user.figure("Shots")), (whole, "0"));
}

#[test]
fn changed_physics_is_practice_until_a_retry() {
    let mut user = at_level(0);
    user.press(Key::T);
    user.enter("Frame rate", "30");
    user.click("Close (T)");
    win(&mut user, &LEVELS[0].scene);
    user.assert_sees("This was practice");
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 0);

    user.press(Key::R);
    assert_eq!(user.physics().settings().frame_rate, 60.0);
    win(&mut user, &LEVELS[0].scene);
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 3);
}

#[test]
fn a_number_that_is_still_being_typed_does_not_outlive_a_retry() {
    let mut user = at_level(0);
    user.press(Key::T);
    user.type_in("Frame rate", "30");
    user.click("Retry");
    assert_eq!((user.physics().settings().frame_rate, user.sees("Practice")), (60.0, false));
}

#[test]
fn watching_the_solution_earns_nothing() {
    let mut user = at_level(0);
    user.press(Key::Escape);
    user.click("Watch the solution");
    user.wait_for("That is one way");
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 0);
    user.click("All levels");
    assert_eq!((user.screen(), user.wall_count()), (Screen::Levels, 0));
}

#[test]
fn a_held_space_fires_once_and_leaves_the_result_card_open() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    aim(&mut user, level, solution(level)[0]);
    for _ in 0..600 {
        user.key_down(Key::Space);
    }
    user.assert_sees("Under par!");
    user.key_up(Key::Space);
    user.press(Key::Space);
    user.assert_sees(&LEVELS[1].scene.title);
}

#[test]
fn a_held_key_counts_once() {
    for (key, shown) in [(Key::T, "Close (T)"), (Key::I, "Back to the game (I)"), (Key::Escape, "Resume")] {
        let mut user = at_level(0);
        user.key_down(key);
        user.wait(2);
        for _ in 0..5 {
            user.key_down(key);
            user.assert_sees(shown);
        }
    }
    let mut user = User::at_title();
    user.click("Sandbox");
    for _ in 0..6 {
        user.key_down(Key::E);
        user.key_down(Key::F11);
        assert_eq!(user.screen(), Screen::Editor);
        assert!(user.app.world().resource::<carom::app::ProgressFile>().progress.options.full_screen);
    }
}

#[test]
fn the_pause_menu_holds_a_shot_still() {
    let mut user = at_level(0);
    user.press(Key::Space);
    user.press(Key::Escape);
    let held = user.ball_positions();
    user.wait(30);
    assert_eq!(user.ball_positions(), held);
    assert!(!user.wants_to_draw());
    user.click("Resume");
    assert_ne!(user.ball_positions(), held);
}

#[test]
fn each_break_of_a_shot_sounds_a_higher_note() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    let targets = level.walls.iter().filter(|wall| wall.role.is_goal()).count() as u32;
    aim(&mut user, level, solution(level)[0]);
    user.key_down(Key::Enter);
    let mut sounds = Vec::new();
    for _ in 0..600 {
        sounds.extend(user.app.world_mut().resource_mut::<Messages<Sound>>().drain());
        user.wait(1);
    }
    assert_eq!((sounds[0], sounds.contains(&Sound::Win)), (Sound::Fire, true));
    sounds.retain(|sound| matches!(sound, Sound::Shatter(_)));
    assert_eq!(sounds, (0..targets).map(Sound::Shatter).collect::<Vec<_>>());
}

#[test]
fn the_last_shot_can_be_inspected_and_flown_again_naively() {
    let mut user = at_level(0);
    win(&mut user, &LEVELS[0].scene);
    user.click("Inspect the last shot");
    user.chord(bevy_egui::egui::Modifiers::SHIFT, Key::H);
    user.wait_for("Ball 0 meets wall");
    user.click("Fly it again with the naive test");
    user.assert_sees("tunnels");
    user.press(Key::Escape);
    user.wait_for("Under par!");
}

#[test]
fn an_endless_run_saves_its_score_until_an_undo_makes_it_practice() {
    let mut user = User::at_title();
    user.click("Endless");
    user.enter("Seed", "7");
    if user.screen() == Screen::Endless {
        user.click("Start");
    }
    user.assert_sees("SEED 7");
    win(&mut user, &generate(7, 1));
    let score = user.saved_progress().progress.endless_best;
    assert!(score > 0 && user.figure("Score") == score.to_string());

    user.click("Next board");
    let second = generate(7, 2);
    shoot(&mut user, &second, 10.0);
    user.press(Key::Z);
    user.assert_sees("Practice");
    win(&mut user, &second);
    assert_eq!(user.saved_progress().progress.endless_best, score);
}

#[test]
fn a_setting_is_kept() {
    let mut user = User::at_title();
    user.click("Settings");
    user.click("Shake the screen when a target breaks");
    user.click("Done");
    assert!(!user.saved_progress().progress.options.shake);
}

#[test]
fn the_lesson_follows_its_handles_and_ends_in_the_sandbox() {
    let mut user = User::at_title();
    user.click("Learn");
    user.press(Key::PageDown);
    user.drag([360.0, 240.0], [200.0, 300.0]);
    user.assert_sees("Upright");
    user.click("Reset this step");
    assert!(!user.sees("Upright"));
    user.click("8");
    user.click("Try it in the sandbox");
    assert_eq!(user.screen(), Screen::Sandbox);
}
