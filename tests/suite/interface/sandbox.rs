//! The sandbox: its entities, its sliders and its timeline.

use super::BOX;
use super::user::User;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::{GamepadButton, Messages};
use bevy_egui::egui::{Key, Modifiers};
use carom::app::Onset;
use carom::app::Screen;
use carom::app::library::SCENES;
use carom::rules::Play;
use carom::script::{Stage, check};
use carom::{Budget, TickBudget};
use std::collections::BTreeMap;

fn frame(user: &User) -> u64 {
    user.app.world().resource::<Play>().frame
}

#[test]
fn the_apps_own_entities_move_to_the_bits_of_a_scripted_run() {
    for entry in SCENES.iter().filter(|entry| entry.scene.all_balls().count() < 1000) {
        let (mut user, mut stage) = (User::with_file(entry.text), Stage::new(entry.scene.clone()));
        user.wait_until(|user| frame(user) >= 40);
        stage.run_to(frame(&user));
        let scripted: Vec<DVec2> = stage.state().balls().map(|ball| ball.position).collect();
        assert_eq!(user.ball_positions(), scripted, "{}", entry.name);
    }
}

#[test]
fn simulated_time_follows_real_time_at_any_frame_rate_and_scale() {
    for (rate, scale) in [(60.0, 1.0), (5.0, 1.0), (240.0, 0.5), (30.0, 2.0)] {
        let mut user = User::with_file(BOX);
        user.enter("Frame rate", &rate.to_string());
        user.enter("Time scale", &scale.to_string());
        // With no limit, the machine's speed plays no part.
        user.app
            .add_systems(bevy::app::FixedFirst, |mut limit: bevy::prelude::ResMut<carom::TimeLimit>| limit.0 = None);
        let before = frame(&user);
        user.wait(120);
        let frames = (frame(&user) - before) as f64;
        assert!((frames - 2.0 * rate * scale).abs() <= 1.0, "{frames} frames at {rate} and {scale}");
    }
}

#[test]
fn a_paused_or_still_window_asks_for_no_frames() {
    let mut user = User::with_file(BOX);
    user.wait(20);
    assert!(user.wants_to_draw());
    user.press(Key::Space);
    let paused_at = frame(&user);
    user.wait(20);
    assert!(!user.wants_to_draw() && frame(&user) == paused_at);

    let mut user = User::with_file("[[ball]]\nposition = [0, 0]");
    user.wait(20);
    assert!(!user.wants_to_draw());
    user.enter("Gravity", "100");
    user.wait(20);
    assert!(user.wants_to_draw() && user.ball_positions()[0].y < 0.0);
}

#[test]
fn rewinding_through_the_last_minute_and_running_on_gives_the_same_bits() {
    let mut user = User::with_file(BOX);
    let mut seen = BTreeMap::new();
    let mut run = |user: &mut User, frames: u64| {
        let end = frame(user) + frames;
        while frame(user) < end {
            user.wait(1);
            seen.insert(frame(user), user.ball_positions());
        }
    };
    user.enter("Time scale", "8");
    for (slider, value) in [("Gravity", "300"), ("Count", "9"), ("Radius", "14"), ("Frame rate", "70"), ("Speed", "20")]
    {
        user.enter(slider, value);
        user.drag([300.0, 300.0], [250.0, 260.0]);
        run(&mut user, 500);
    }
    run(&mut user, 1500);
    user.press(Key::Space);
    let (end, at_end) = (frame(&user), user.ball_positions());
    user.rewind_to(0.0);
    assert!(frame(&user) > 0 && end - frame(&user) >= 60 * 60, "{} to {end}", frame(&user));

    // At another pace, it stops at other frames.
    user.enter("Time scale", "7");
    user.press(Key::Space);
    let mut compared = 0;
    while frame(&user) + 20 < end {
        user.wait(1);
        if let Some(positions) = seen.get(&frame(&user)) {
            assert_eq!(&user.ball_positions(), positions, "at frame {}", frame(&user));
            compared += 1;
        }
    }
    user.press(Key::Space);
    user.rewind_to(0.999);
    assert!(compared > 10, "{compared}");
    assert_eq!((frame(&user), user.ball_positions()), (end, at_end));
}

#[test]
fn frames_and_hits_are_stepped_both_ways() {
    let mut user = User::with_file(BOX);
    user.press(Key::Space);
    user.rewind_to(0.0);
    user.press(Key::Period);
    user.click("Frame ⏵");
    assert_eq!(user.ball_positions()[0], dvec2(130.0, 100.0));
    user.press(Key::Comma);
    assert_eq!(user.ball_positions()[0], dvec2(115.0, 100.0));

    // Ball 0 has 850 to go at 15 a frame, and ball 1 has 130 at 7/6.
    for (modifiers, frame, t) in
        [(Modifiers::NONE, 57, "0.6667"), (Modifiers::NONE, 112, "0.4286"), (Modifiers::SHIFT, 57, "0.6667")]
    {
        user.chord(modifiers, Key::H);
        user.wait_for(&format!("Hit 1 of 1 in frame {frame}"));
        user.assert_sees(t);
    }
    user.press(Key::Escape);
    assert!(user.screen() == Screen::Sandbox && !user.sees("Hit 1 of 1"));
    user.click_at([950.0, 100.0]);
    user.wait_for("Ball 0 meets wall 0");
}

#[test]
fn a_recording_replays_what_was_done() {
    let mut user = User::with_file(BOX);
    user.enter("Speed", "5000");
    user.click("Naive");
    user.wait(30);
    assert!(!user.sees("0 escaped"));
    user.click("⏺ Record");
    user.answer_dialog(Some("recording.toml"));
    let recording = crate::scene(&user.read("recording.toml"));
    assert_eq!((recording.cues.len(), recording.expects[0].escaped), (2, Some(2)));
    assert_eq!(check(recording), []);
}

#[test]
fn a_change_waits_for_a_hard_frame_and_reset_drops_it() {
    let mut user = User::with_file(BOX);
    user.enter("Speed", "20000");
    user.app.insert_resource(TickBudget(Budget::new(0)));
    user.wait_until(|user| user.physics().is_mid_frame());
    user.enter("Gravity", "500");
    assert_eq!((user.slider("Gravity"), user.physics().settings().gravity), (500.0, DVec2::ZERO));
    user.press(Key::Space);
    user.wait_until(|user| user.physics().settings().gravity == dvec2(0.0, -500.0));

    user.press(Key::Space);
    user.wait_until(|user| user.physics().is_mid_frame());
    user.key_down(Key::R);
    assert!(frame(&user) == 0 && !user.physics().is_mid_frame());
    assert_eq!(user.ball_positions(), [dvec2(100.0, 100.0), dvec2(500.0, 500.0)]);
}

#[test]
fn a_run_is_still_there_after_a_visit_to_the_title() {
    let mut user = User::with_file(BOX);
    user.wait(40);
    user.press(Key::Space);
    let left = user.ball_positions();
    user.press(Key::Escape);
    assert_eq!((user.screen(), user.play().scene.title.as_str()), (Screen::Title, "Keep"));
    user.click("Sandbox");
    assert_eq!(user.ball_positions(), left);
    user.rewind_to(0.0);
    assert_eq!(user.ball_positions()[0], dvec2(100.0, 100.0));
}

#[test]
fn a_failed_expectation_is_shown() {
    let mut user = User::with_file(&format!("{BOX}[[expect]]\nframe = 10\nposition = [251, 100]"));
    user.wait_for("Frame 10: position of ball 0");
    user.assert_sees("actual [250.0, 100.0]");
}

#[test]
fn the_arrows_work_the_flippers_and_are_no_unsaved_work() {
    let flipper =
        "[[wall]]\npoints = [[700, 300], [600, 300]]\npivot = [700, 300]\nspin = -900\nswing = 40\nkey = 'right'";
    let mut user = User::with_file(&format!("{BOX}{flipper}"));
    let degrees = |user: &User| user.physics().wall(1).unwrap().angle.to_degrees().round();
    for (key, swung) in [(Key::ArrowLeft, 0.0), (Key::ArrowRight, -40.0)] {
        user.key_down(key);
        user.wait(8);
        assert_eq!(degrees(&user), swung);
        user.key_up(key);
        user.wait(8);
        assert_eq!(degrees(&user), 0.0);
    }
    assert!(!user.sees("•"));
}

#[test]
fn an_empty_scene_with_a_source_runs_and_rewinds_to_the_same_balls() {
    let drain = "[[wall]]\npoints = [[100, -50], [100, 50]]\nrole = 'drain'";
    let mut user = User::with_file(&format!("{drain}\n[[source]]\nposition = [0, 0]\nvelocity = [200, 0]\nrate = 7"));
    user.wait(100);
    user.press(Key::Space);
    let balls = user.ball_positions();
    assert!((3..=4).contains(&balls.len()), "{balls:?}");
    user.rewind_to(0.3);
    assert_ne!(user.ball_positions(), balls);
    user.rewind_to(0.999);
    assert_eq!(user.ball_positions(), balls);
}

#[test]
fn a_flipper_whose_release_was_rewound_away_falls_back() {
    let flipper = "[[wall]]\npoints = [[600, 300], [700, 300]]\nspin = 900\nswing = 40\nkey = 'left'";
    let mut user = User::with_file(&format!("{BOX}{flipper}"));
    user.key_down(Key::ArrowLeft);
    user.wait(90);
    user.key_up(Key::ArrowLeft);
    user.press(Key::Space);
    user.rewind_to(0.5);
    user.drag([300.0, 500.0], [280.0, 500.0]);
    assert!(user.physics().wall(1).unwrap().angle > 0.0);
    user.press(Key::Space);
    user.wait(10);
    assert_eq!(user.physics().wall(1).unwrap().angle, 0.0);
}

#[test]
fn radius_sizes_a_sources_balls_and_is_saved() {
    let mut user = User::with_file(
        "view = [[-900, -900], [900, 900]]\n[[source]]\nposition = [0, 0]\nvelocity = [300, 0]\nrate = 2",
    );
    user.enter("Radius", "4");
    user.wait(70);
    assert!(user.physics().ball_count() >= 3 && user.physics().balls().all(|ball| (ball.radius - 4.0).abs() < 1e-9));
    let saved = user.save();
    assert!(saved.cues.is_empty() && (saved.sources[0].radius - 4.0).abs() < 1e-9, "{saved:?}");
}

#[test]
fn a_gamepad_presses_no_letters() {
    let mut user = User::with_file(BOX);
    user.wait(30);
    for button in [GamepadButton::North, GamepadButton::RightTrigger, GamepadButton::Select] {
        let frame = user.play().frame;
        user.tap(button);
        assert!(user.play().frame >= frame + 7 && user.sees("Pause"), "{button:?}");
    }
}

/// The ball meets the walls at 850 / 900 of a second, and then every 940 / 900. No drawn frame ends at those times.
#[test]
fn each_knock_is_timed_by_its_hit() {
    let mut user = User::with_file(BOX.rsplit_once("[[ball]]").unwrap().0);
    let mut knocks = Vec::new();
    for frame in 0..210 {
        user.wait(1);
        let mut onsets = user.app.world_mut().resource_mut::<Messages<Onset>>();
        knocks.extend(onsets.drain().map(|onset| f64::from(frame) / 60.0 - onset.age));
    }
    let gaps: Vec<f64> = knocks.windows(2).map(|two| two[1] - two[0]).collect();
    assert!(gaps.len() == 2 && gaps.iter().all(|gap| (gap - 940.0 / 900.0).abs() < 1e-5), "{gaps:?}");
}

#[test]
fn a_key_with_no_effect_is_pointed_out() {
    let mut user = User::with_file(&format!("{BOX}[[at]]\nframe = 5\nremove_ball = 2"));
    user.assert_sees("scene.toml:17: `at[0].remove_ball`: has no effect, since there is no ball 2");
    user.press(Key::Escape);
    assert!(!user.sees("has no effect") && user.screen() == Screen::Sandbox);
}
