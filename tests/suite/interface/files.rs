//! Every path on which work could be lost.

use super::BOX;
use super::user::User;
use bevy::math::dvec2;
use bevy_egui::egui::{Key, Modifiers};
use carom::app::Screen;
use carom::script::Stage;

const THEIRS: &str = "title = 'Theirs'\n[[ball]]\nposition = [1, 2]\n";

fn with_gravity_set() -> User {
    let mut user = User::with_file(BOX);
    user.enter("Gravity", "500");
    user
}

fn with_a_peg_drawn() -> User {
    let mut user = User::with_file(BOX);
    user.press(Key::E);
    user.click("Peg");
    user.click_at([300.0, 300.0]);
    user
}

#[track_caller]
fn has_work(user: &User, name: &str) -> bool {
    let scene = crate::scene(&user.read(name));
    scene.title == "Box" && (scene.world.gravity.0 == dvec2(0.0, -500.0) || scene.pegs.len() == 1)
}

#[test]
fn save_keeps_what_was_set_and_added() {
    let mut user = with_gravity_set();
    user.drag([300.0, 300.0], [260.0, 280.0]);
    user.enter("Count", "12");
    user.enter("Count", "20");
    user.enter("Radius", "6");
    user.drag([700.0, 200.0], [700.0, 150.0]);
    user.assert_sees("Box •");
    let saved = user.save();
    assert!(user.read("scene.toml").starts_with("# A box.") && !user.sees("•"));
    assert_eq!((saved.world.gravity.0, saved.balls.len(), saved.cues.len()), (dvec2(0.0, -500.0), 4, 1));
    assert!(saved.balls[2].position.0.distance(dvec2(300.0, 300.0)) < 1e-3);
    assert!(saved.balls[2].velocity.0.distance(dvec2(200.0, 100.0)) < 1e-2);

    let mut stage = Stage::new(saved.clone());
    stage.step();
    assert_eq!(stage.state().ball_count(), 21);
    assert!(stage.state().balls().all(|ball| (ball.radius - 6.0).abs() < 1e-9));
    assert!(stage.state().ball(3).velocity.distance(dvec2(0.0, 250.0 - 500.0 / 60.0)) < 1e-2);

    assert_eq!(user.save(), saved, "a second save adds nothing");
    user.press(Key::R);
    assert_eq!((user.ball_positions().len(), user.save()), (21, saved));
}

#[test]
fn every_slider_is_saved_as_it_stands() {
    let sliders = [
        ("Radius", 7.0),
        ("Restitution", 0.5),
        ("Friction", 0.3),
        ("Drag", 0.1),
        ("Wall pace", 2.0),
        ("Frame rate", 30.0),
    ];
    let mut user = User::with_file(&format!(
        "{BOX}[[peg]]\ncenter = [800, 300]\nradius = 9\nspin = 90\n[[at]]\nframe = 0\ndrag = 5"
    ));
    user.enter("Speed", "4");
    for (slider, value) in sliders {
        user.enter(slider, &value.to_string());
    }
    user.save();
    let mut user = User::with_file(&user.read("scene.toml"));
    for (slider, value) in sliders {
        assert_eq!(user.slider(slider), value, "{slider}");
    }
    // 4 a frame at 60 frames a second is 8 at 30, and drag has barely begun.
    assert!((user.slider("Speed") - 8.0).abs() < 0.1, "{}", user.slider("Speed"));
    user.close_window();
    assert!(user.has_quit());
}

#[test]
fn a_lower_count_saves_though_the_file_expects_things_of_the_lost_balls() {
    let expects = "[[expect]]\nframe = 9\nball = 1\nspin = 0\n[[expect]]\nframe = 9\nball = 0\nspin = 0\n";
    let mut user = User::with_file(&format!("{BOX}{expects}"));
    user.enter("Count", "1");
    let saved = user.save();
    assert_eq!((saved.balls.len(), saved.cues.len(), saved.expects.len(), saved.expects[0].ball), (1, 0, 1, Some(0)));

    user.press(Key::E);
    user.click("Ball");
    user.click_at([300.0, 300.0]);
    user.press(Key::E);
    assert_eq!(user.ball_positions()[1], dvec2(300.0, 300.0));
}

#[test]
fn a_slider_that_a_cue_sets_is_saved_in_that_cue() {
    let text = format!("{BOX}\n# Slowly.\n[[at]]\nframe = 0\nspeed = 4 # a frame\n");
    let mut user = User::with_file(&text);
    user.enter("Speed", "7");
    user.save();
    assert_eq!(user.read("scene.toml"), text.replace("speed = 4", "speed = 7.0"));
}

#[test]
fn the_editor_takes_over_the_tuning() {
    let mut user = with_gravity_set();
    user.press(Key::E);
    user.save();
    assert!(has_work(&user, "scene.toml"));
    user.click("Undo");
    user.save();
    assert_eq!(user.read("scene.toml"), BOX);
}

#[test]
fn every_way_out_asks_first_and_does_as_it_is_told() {
    let ways: [fn(&mut User); 7] = [
        User::close_window,
        |user| {
            user.click("Menu");
            user.click("Quit");
        },
        |user| user.chord(Modifiers::COMMAND, Key::N),
        |user| user.drop_file("theirs.toml"),
        |user| {
            user.chord(Modifiers::COMMAND, Key::O);
            user.answer_dialog(Some("theirs.toml"));
        },
        |user| {
            user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
            user.enter("Open a scene", user.path("theirs.toml").to_str().unwrap());
        },
        |user| {
            user.click("Box •");
            user.click("Newton's cradle");
        },
    ];
    for (number, leave) in ways.into_iter().enumerate() {
        for start in [with_gravity_set, with_a_peg_drawn] {
            for answer in ["Save", "Discard them", "Cancel"] {
                let mut user = start();
                user.write("theirs.toml", THEIRS);
                leave(&mut user);
                assert!(!user.has_quit(), "way {number}");
                user.click(answer);
                if user.screen() == Screen::Title && !user.has_quit() {
                    user.click("Sandbox");
                }
                assert_eq!(has_work(&user, "scene.toml"), answer == "Save", "way {number}, {answer}");
                let is_still_open = !user.has_quit()
                    && user.texts().iter().any(|text| ["Box", "Box •"].contains(text) && user.sees("•"));
                assert_eq!(is_still_open, answer == "Cancel", "way {number}, {answer}");
                let opened = ["", "", "Untitled", "Theirs", "Theirs", "Theirs", "Newton's cradle"][number];
                assert!(answer == "Cancel" || user.sees(opened), "way {number}, {answer}");
                assert_eq!(user.has_quit(), number < 2 && answer != "Cancel", "way {number}, {answer}");
            }
        }
    }
}

#[test]
fn an_outside_edit_is_never_overwritten() {
    let mut user = with_a_peg_drawn();
    user.click("Menu");
    // Of the same length, so that only its content tells.
    let edited = BOX.replace("A box", "A bin");
    user.write("scene.toml", &edited);
    user.click("Quit");
    user.click("Save");
    assert!(user.sees("The file has changed") && !user.has_quit());
    user.click("Save mine as…");
    user.answer_dialog(Some("mine.toml"));
    assert!(user.has_quit() && has_work(&user, "mine.toml"));
    assert_eq!(user.read("scene.toml"), edited);

    let mut user = with_gravity_set();
    user.write("scene.toml", THEIRS);
    user.wait_for("The file has changed");
    user.click("Cancel");
    user.save();
    assert_eq!(user.read("scene.toml"), THEIRS);
    user.click("Discard mine and reload");
    assert_eq!(user.ball_positions(), [dvec2(1.0, 2.0)]);

    let mut user = with_gravity_set();
    user.write("scene.toml", THEIRS);
    user.wait_for("The file has changed");
    user.click("Save mine over it");
    assert!(has_work(&user, "scene.toml"));
}

#[test]
fn a_name_without_its_ending_opens_and_full_screen_is_remembered() {
    let mut user = User::with_file(BOX);
    user.write("other.toml", THEIRS);
    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    user.enter("Open a scene", user.path("other").to_str().unwrap());
    user.wait_for("Theirs");
    user.press(Key::F11);
    assert!(user.saved_progress().progress.options.full_screen);
}

#[test]
fn a_changed_file_is_reloaded_and_a_broken_one_is_reported_and_kept() {
    let mut user = User::with_file(BOX);
    user.write("scene.toml", THEIRS);
    user.wait_for("Theirs");
    assert_eq!(user.ball_positions(), [dvec2(1.0, 2.0)]);
    user.write("scene.toml", "title = ");
    user.wait_for("scene.toml:1");
    user.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(user.read("scene.toml"), "title = ");
}

#[test]
fn a_failed_save_keeps_the_window_open_and_the_work_unsaved() {
    let mut user = with_gravity_set();
    let mut permissions = user.path("scene.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(user.path("scene.toml"), permissions).unwrap();
    user.close_window();
    user.click("Save");
    assert!(user.sees("read-only") && user.sees("Box •") && !user.has_quit());
}

#[test]
fn work_is_offered_after_a_crash_until_it_is_dealt_with() {
    for start in [with_gravity_set, with_a_peg_drawn] {
        let mut user = start();
        user.wait_until(|user| !user.wants_to_draw() || user.path("data/recovery").exists());
        let mut user = user.restart();
        user.click("Ask me next time");
        let mut user = user.restart();
        user.click("Restore it");
        let mut user = user.restart();
        user.click("Restore it");
        user.close_window();
        user.click("Save");
        user.answer_dialog(Some("restored.toml"));
        assert!(user.has_quit() && has_work(&user, "restored.toml"));
        assert!(!user.restart().sees("Unsaved work was found"));
    }
}

#[test]
fn another_windows_work_is_not_taken_for_a_crashs() {
    let user = with_a_peg_drawn();
    let other = user.second_window();
    assert!(user.path("data/recovery").read_dir().unwrap().count() == 1 && !other.sees("Unsaved work was found"));
}

#[test]
fn a_bare_name_gets_its_suffix_and_replaces_nothing_unasked() {
    let mut user = with_gravity_set();
    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.answer_dialog(Some("take 1.5"));
    assert!(has_work(&user, "take 1.5.toml"));

    user.write("theirs.toml", THEIRS);
    user.click("File");
    user.click("Save As…");
    user.answer_dialog(Some("theirs"));
    assert_eq!(user.read("theirs.toml"), THEIRS);
    user.click("Replace");
    assert!(has_work(&user, "theirs.toml"));
}

#[test]
fn a_dialog_that_never_appeared_leads_to_typing_and_a_cancelled_one_does_not() {
    let mut user = with_gravity_set();
    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.wait(600);
    user.answer_dialog(None);
    user.enter("Save the scene", user.path("typed").to_str().unwrap());
    assert!(has_work(&user, "typed.toml"));

    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.has_focus = false;
    user.wait(1);
    user.answer_dialog(None);
    assert!(user.sees("Nothing was saved") && !user.sees("Save the scene"));
}

#[test]
fn an_abandoned_dialog_still_saves_the_scene_that_it_was_opened_for() {
    let mut user = with_gravity_set();
    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.click("Type a path instead");
    user.answer_dialog(Some("late.toml"));
    assert!(has_work(&user, "late.toml") && !user.sees("Save the scene"));

    user.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.press(Key::Escape);
    user.chord(Modifiers::COMMAND, Key::N);
    user.answer_dialog(Some("later.toml"));
    assert!(has_work(&user, "later.toml") && user.sees("Untitled"));
}

#[test]
fn two_windows_keep_each_others_settings() {
    let mut first = User::at_title();
    let mut second = first.second_window();
    for (user, setting) in [(&mut first, "Full screen (F11)"), (&mut second, "Shake and zoom the screen")] {
        user.click("Settings");
        user.click(setting);
        user.click("Done");
    }
    let options = first.saved_progress().progress.options;
    assert!(options.full_screen && !options.shake);
}
