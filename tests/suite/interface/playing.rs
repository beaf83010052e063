//! The game, from the title screen to saved stars.

use super::user::User;
use bevy::math::DVec2;
use bevy::prelude::{GamepadAxis, GamepadButton, Messages};
use bevy_egui::egui::Key;
use carom::app::library::LEVELS;
use carom::app::{Mood, Onset, Screen, Sound};
use carom::scene::Scene;

fn at_level(number: usize) -> User {
    let mut user = User::at_title();
    user.click("Play");
    user.click(&LEVELS[number].scene.title);
    user
}

pub fn aim(user: &mut User, level: &Scene, degrees: f64) {
    let launcher = level.level.as_ref().unwrap().launcher.0;
    for reach in [60.0, 80.0] {
        user.point_at((launcher + DVec2::from_angle(degrees.to_radians()) * reach).into());
    }
}

pub fn shoot(user: &mut User, level: &Scene, degrees: f64) {
    let shots = user.game().shots;
    aim(user, level, degrees);
    user.press(Key::Space);
    assert_eq!(user.game().shots, shots + 1);
    user.wait_until(|user| user.game().flight.is_none());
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
    user.restart().assert_sees("3 of 108 stars");
}

#[test]
fn undo_takes_back_a_shot_and_retry_all_of_them() {
    let (mut user, level) = (at_level(7), &LEVELS[7].scene);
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
fn changed_physics_is_practice_and_outlasts_a_retry_until_that_is_ended() {
    let mut user = at_level(0);
    user.press(Key::T);
    user.enter("Frame rate", "30");
    user.click("Close (T)");
    win(&mut user, &LEVELS[0].scene);
    user.assert_sees("This was practice");
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 0);

    user.press(Key::R);
    assert_eq!(user.physics().settings().frame_rate, 30.0);
    user.click("End practice");
    assert_eq!(user.physics().settings().frame_rate, 60.0);
    win(&mut user, &LEVELS[0].scene);
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[0].name), 3);
}

#[test]
fn a_number_that_is_still_being_typed_at_a_retry_is_practice() {
    let mut user = at_level(0);
    user.press(Key::T);
    user.type_in("Frame rate", "30");
    user.click("Retry");
    assert_eq!((user.physics().settings().frame_rate, user.sees("Practice")), (30.0, true));
}

#[test]
fn the_panel_tunes_the_games_numbers_beside_the_gauge() {
    let mut user = at_level(3);
    user.press(Key::T);
    user.enter("Launch", "20");
    user.enter("Gain", "1.4");
    user.click("Retry");
    assert_eq!(user.figure("Next shot"), "20");
    user.click("Close (T)");
    user.press(Key::Space);
    user.wait_until(|user| user.game().flight.is_none());
    // The eighth bounce stops it.
    assert!((user.game().peak_speed - 20.0 * 1.4f64.powi(7)).abs() < 1e-6, "{}", user.game().peak_speed);
    user.press(Key::Z);
    assert_eq!((user.figure("Next shot"), user.game().gain), ("20", 1.4));
}

#[test]
fn watching_the_solution_earns_nothing() {
    let mut user = at_level(0);
    user.press(Key::Escape);
    assert!(!user.sees("Watch the solution"));
    user.click("Hint (H)");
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
    // By then the key hints that were just used have faded.
    user.wait(90);
    assert_eq!(user.ball_positions(), held);
    assert!(!user.wants_to_draw());
    user.click("Resume");
    assert_ne!(user.ball_positions(), held);
}

#[test]
fn each_gem_of_a_shot_sounds_a_higher_note() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    let targets = user.game().targets_left() as u32;
    aim(&mut user, level, solution(level)[0]);
    user.key_down(Key::Enter);
    let mut sounds = Vec::new();
    for _ in 0..600 {
        sounds.extend(user.app.world_mut().resource_mut::<Messages<Onset>>().drain().map(|onset| onset.sound));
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

/// Fires the last of a level's stored shots, and calls `watch` after each drawn frame until the card is up.
fn watch_the_winning_shot(user: &mut User, level: &Scene, mut watch: impl FnMut(&mut User)) {
    let mut shots = solution(level);
    let last = shots.pop().unwrap();
    for degrees in shots {
        shoot(user, level, degrees);
    }
    aim(user, level, last);
    user.app.world_mut().resource_mut::<Messages<Onset>>().clear();
    user.key_down(Key::Enter);
    for _ in 0..1500 {
        if user.sees("Inspect the last shot") {
            return;
        }
        watch(user);
        user.wait(1);
    }
    panic!("the level was not won");
}

#[test]
fn sound_keeps_up_with_a_hundred_bricks() {
    let number = LEVELS.iter().position(|level| level.name == "kraken").unwrap();
    let mut user = at_level(number);
    let mut frames: Vec<(usize, Vec<Sound>)> = Vec::new();
    watch_the_winning_shot(&mut user, &LEVELS[number].scene, |user| {
        let sounds = user.app.world_mut().resource_mut::<Messages<Onset>>().drain().map(|onset| onset.sound).collect();
        frames.push((user.game().shot.as_ref().unwrap().smashes.len(), sounds));
    });
    assert!(frames.last().unwrap().0 >= 100);
    // Each brick is heard within half a second of being swept, and no frame asks for more than the speaker takes.
    for window in frames.windows(30).filter(|window| window[0].0 < window[1].0) {
        let mut sounds = window.iter().flat_map(|(_, sounds)| sounds);
        assert!(sounds.any(|sound| matches!(sound, Sound::Brick(_) | Sound::Shatter(_))));
    }
    assert!(frames.iter().all(|(_, sounds)| sounds.len() <= Sound::MOST_A_FRAME));
}

#[test]
fn the_view_closes_in_on_the_winning_hit_and_the_card_leaves_the_board_clear() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    let whole = user.view().view;
    let mut closest = 0.0f64;
    watch_the_winning_shot(&mut user, level, |user| closest = closest.max(user.view().view.scale));
    user.wait_until(|user| !user.wants_to_draw());
    assert!(closest > 1.7 * whole.scale && user.view().view.scale == whole.scale);
    assert!(user.rect("Inspect the last shot").max.x < whole.rect.min.x);

    let leftovers = user.game().bricks_left().count() as u64;
    let score = 30_000_000 + user.game().score() + 1000 * leftovers;
    assert_eq!(user.figure("New best!").replace(',', ""), score.to_string());
    assert_eq!(user.figure("Peak speed"), user.game().peak_speed.floor().to_string());
    assert_eq!(user.saved_progress().progress.score_of(LEVELS[0].name), score);
}

#[test]
fn the_gauge_shows_the_speed_that_is_fired_and_then_the_one_that_carries() {
    let mut user = at_level(2);
    for degrees in [20.0, 23.7, 31.1, 33.0] {
        user.press(Key::R);
        aim(&mut user, &LEVELS[2].scene, degrees);
        user.press(Key::Space);
        assert_eq!(user.figure("Speed"), "12");
    }
    user.press(Key::R);
    shoot(&mut user, &LEVELS[2].scene, solution(&LEVELS[2].scene)[0]);
    assert_eq!(user.figure("Next shot"), user.game().situation.speed.to_string());
    assert!(user.game().situation.speed > 12);
}

#[test]
fn a_hint_is_for_the_next_shot_and_costs_nothing() {
    let (mut user, level) = (at_level(7), &LEVELS[7].scene);
    user.press(Key::H);
    user.wait_for("It is the first of 2 shots");
    shoot(&mut user, level, solution(level)[0]);
    assert!(!user.sees("green wedge"));
    user.click("Hint");
    user.wait_for("one shot in the green wedge wins");
    shoot(&mut user, level, solution(level)[1]);
    user.wait_for("3 of 3 stars");
    assert_eq!(user.saved_progress().progress.stars_of(LEVELS[7].name), 3);
}

#[test]
fn three_keys_are_listed_until_they_are_used_and_the_pause_menu_keeps_them_all() {
    let user = at_level(0);
    assert!(user.sees("menu and help") && !user.sees("fine aim"));
    let mut user = at_level(2);
    user.press(Key::Space);
    user.wait(90);
    assert!(user.sees("fine aim") && !user.sees("fast-forward"));
    user.press(Key::ArrowUp);
    user.wait(90);
    assert!(!user.sees("fine aim") && user.sees("hint"));
    user.press(Key::Escape);
    assert!(user.sees("fine aim") && user.sees("carries over to the next shot"));
}

#[test]
fn the_level_select_keeps_its_place() {
    let mut user = at_level(20);
    user.press(Key::Escape);
    user.click("All levels");
    assert_eq!(user.focus(), LEVELS[20].scene.title);
}

#[test]
fn the_ending_comes_only_once_every_level_is_cleared_and_leads_to_the_run() {
    let user = User::at_title();
    let mut saved = user.saved_progress();
    LEVELS[1..35].iter().for_each(|level| saved.progress.award(level.name, 1));
    saved.save().unwrap();
    let mut user = user.restart();
    user.click("Play");
    user.click(&LEVELS[35].scene.title);
    win(&mut user, &LEVELS[35].scene);
    user.click("Next level");
    win(&mut user, &LEVELS[0].scene);
    user.click("Finish");
    assert_eq!(user.figure("Levels cleared"), "36 of 36");
    user.click("On to the run");
    assert_eq!(user.screen(), Screen::Run);
}

fn take_sounds(user: &mut User) -> Vec<Sound> {
    user.app.world_mut().resource_mut::<Messages<Onset>>().drain().map(|onset| onset.sound).collect()
}

#[test]
fn a_win_has_rising_notes_and_then_its_stars_one_by_one_unless_it_is_skipped() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    user.assert_sees("in 1 shot");
    let mut heard = Vec::new();
    watch_the_winning_shot(&mut user, level, |user| {
        let sounds = take_sounds(user);
        heard.extend(sounds.into_iter().filter(|_| user.game().flight.is_none()));
    });
    let (wave, stars) = heard.split_at(heard.len() - 3);
    assert_eq!(stars, [0, 1, 2].map(Sound::Star));
    let rises = |pair: &[Sound; 2]| matches!(*pair, [Sound::Bounce(low), Sound::Bounce(high)] if low < high);
    assert!(wave[wave.len() - 10..].array_windows().all(rises), "{wave:?}");

    user.press(Key::R);
    shoot(&mut user, level, solution(level)[0]);
    assert!(!user.sees("Next level"));
    user.click_at([480.0, 300.0]);
    user.assert_sees("Next level");
}

#[test]
fn the_count_of_gems_falls_only_as_the_ball_on_screen_reaches_them() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    let mut frames_behind = 0;
    watch_the_winning_shot(&mut user, level, |user| {
        frames_behind += u32::from(user.game().standing == 0 && !user.sees("Under par!") && user.figure("Gems") != "0");
    });
    // The winning hit is swept a whole frame before it is shown, and that frame is in slow motion.
    assert!(frames_behind >= 2, "{frames_behind}");
}

#[test]
fn a_result_can_be_replayed_and_saved_as_a_gif() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    let whole = user.wall_count();
    win(&mut user, level);
    let score = user.figure("Score").to_owned();
    user.click("Replay");
    assert!(user.wall_count() > whole - 5 && !user.sees("Next level"));
    user.press(Key::Space);
    user.wait_for("Next level");
    assert_eq!((user.figure("Score"), user.game().shots), (score.as_str(), 1));

    user.click("Save GIF");
    user.wait_for("The shot is being filmed.");
    user.wait_until(|user| !user.sees("Exporting"));
    user.answer_dialog(Some("win.gif"));
    let mut film = gif::DecodeOptions::new().read_info(std::fs::File::open(user.path("win.gif")).unwrap()).unwrap();
    let hundredths: u16 = std::iter::from_fn(|| Some(film.read_next_frame().unwrap()?.delay)).sum();
    // The finish alone takes over 3 seconds.
    assert!((500..1500).contains(&hundredths), "{hundredths}");
    user.wait_for("Next level");
}

#[test]
fn the_music_builds_with_speed_has_its_own_volume_and_stays_out_of_the_sandbox() {
    let mood = |user: &User| *user.app.world().resource::<Mood>();
    let mut user = at_level(0);
    let calm = mood(&user);
    aim(&mut user, &LEVELS[0].scene, 45.0);
    user.press(Key::Space);
    user.wait_until(|user| user.game().peak_speed > 13.0);
    assert!(calm.volume > 0.0 && mood(&user).intensity > calm.intensity);

    let mut user = User::at_title();
    user.click("Sandbox");
    assert_eq!(mood(&user).volume, 0.0);
    let mut saved = user.saved_progress();
    saved.progress.options.volume = 0.0;
    saved.progress.options.music = 0.5;
    saved.save().unwrap();
    assert_eq!(mood(&user.restart()).volume, 0.25);
}

#[test]
fn the_title_plays_a_burst_and_create_opens_a_level_whose_main_button_plays_it() {
    let mut user = User::at_title();
    user.wait_until(|user| user.game().shot.as_ref().is_some_and(|shot| shot.has_burst()));
    user.click("Create");
    assert!(user.screen() == Screen::Editor && user.sees("Steel"));
    let draft = user.app.world().resource::<carom::app::Document>().scene().clone();
    user.click("Menu");
    user.click("Create");
    assert!(std::sync::Arc::ptr_eq(&draft, user.app.world().resource::<carom::app::Document>().scene()));
    user.click("▶ Play it");
    assert_eq!((user.screen(), user.figure("Gems")), (Screen::Play, "2"));
}

#[test]
fn a_gamepad_alone_chooses_a_level_aims_fires_and_pauses() {
    let mut user = User::at_title();
    user.tap(GamepadButton::South);
    user.tap(GamepadButton::DPadDown);
    user.push_stick(GamepadAxis::LeftStickX, 1.0, 20);
    assert_eq!(user.focus(), LEVELS[7].scene.title);
    user.tap(GamepadButton::South);
    user.assert_sees("Stick");

    // Full tilt turns 60° a second.
    user.push_stick(GamepadAxis::LeftStickX, -1.0, 30);
    user.gamepad().digital_mut().press(GamepadButton::South);
    user.gamepad().digital_mut().release(GamepadButton::South);
    user.wait_until(|user| user.physics().ball_count() > 0);
    let heading = user.physics().ball(0).velocity.to_angle().to_degrees();
    assert!((heading - 120.0).abs() < 0.01, "{heading}");
    user.tap(GamepadButton::West);
    assert_eq!(user.figure("Shots"), "0");
    user.tap(GamepadButton::Start);
    user.assert_sees("Paused");
    user.tap(GamepadButton::East);
    assert!(!user.sees("Paused"));
}

#[test]
fn a_setting_is_kept() {
    let mut user = User::at_title();
    user.click("Settings");
    user.click("Shake and zoom the screen");
    user.click("Done");
    assert!(!user.saved_progress().progress.options.shake);
}

#[test]
fn the_lesson_follows_its_handles_and_ends_in_the_sandbox() {
    let mut user = User::at_title();
    user.click("Learn the physics");
    user.press(Key::PageDown);
    user.drag([360.0, 240.0], [200.0, 300.0]);
    user.assert_sees("Upright");
    user.click("Reset this step");
    assert!(!user.sees("Upright"));
    user.click("9");
    user.click("Try it in the sandbox");
    assert_eq!(user.screen(), Screen::Sandbox);
}

#[test]
fn losing_the_focus_pauses_and_the_click_that_brings_it_back_does_nothing() {
    let (mut user, level) = (at_level(0), &LEVELS[0].scene);
    aim(&mut user, level, 50.0);
    user.press(Key::Space);
    user.go_to_another_window();
    let frame = user.play().frame;
    user.come_back_by_clicking(user.rect("Retry (R)").center());
    assert_eq!((user.play().frame, user.game().shots, user.sees("Paused")), (frame, 1, true));
    user.click("Resume");
    assert!(user.play().frame > frame);

    // After coming back by the keyboard, the first click counts.
    user.go_to_another_window();
    user.has_focus = true;
    user.wait(30);
    user.click("Resume");
    assert!(!user.sees("Paused"));
}

#[test]
fn a_stick_that_rests_off_centre_turns_nothing_and_the_briefest_tap_counts() {
    let mut user = at_level(0);
    user.push_stick(GamepadAxis::LeftStickX, 0.24, 120);
    user.gamepad().digital_mut().press(GamepadButton::South);
    user.gamepad().digital_mut().release(GamepadButton::South);
    user.wait(4);
    assert!((user.physics().ball(0).velocity.to_angle().to_degrees() - 90.0).abs() < 1e-9);
}
