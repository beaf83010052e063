//! The sliders, Reset, Compare and the plots.

use super::BOX;
use super::user::User;
use bevy::math::dvec2;
use bevy_egui::egui::{Key, Modifiers};
use carom::app::library::SCENES;

fn radii(user: &User) -> Vec<f64> {
    user.physics().balls().map(|ball| (ball.radius * 1e6).round() / 1e6).collect()
}

#[test]
fn a_typed_speed_is_not_overwritten_by_the_running_scene() {
    let mut user = User::with_file(BOX);
    user.enter("Gravity", "900");
    user.type_in("Speed", "30");
    user.wait(30);
    user.key_down(Key::Enter);
    user.wait(1);
    assert!((user.slider("Speed") - 30.0).abs() < 1.0, "{}", user.slider("Speed"));
}

#[test]
fn radius_and_count_return_to_the_same_balls_even_across_a_reset() {
    for (slider, far) in [("Radius", "0"), ("Count", "5000")] {
        let mut user = User::with_file(SCENES[0].text);
        user.press(Key::Space);
        let (own, before) = (user.slider(slider), radii(&user));
        user.enter(slider, far);
        user.press(Key::R);
        user.press(Key::Period);
        assert!(radii(&user)[0] < before[0] / 2.0, "{slider}");
        user.enter(slider, &own.to_string());
        user.press(Key::Space);
        user.wait_until(|user| (user.physics().ball(0).radius - before[0]).abs() < 1e-6);
        assert_eq!(radii(&user), before, "{slider}");
    }
}

#[test]
fn gravity_comes_back_from_zero_pointing_the_same_way() {
    let mut user = User::with_file(&format!("{BOX}[world]\ngravity = [30, 40]"));
    user.enter("Gravity", "0");
    user.enter("Gravity", "100");
    crate::assert_near(user.physics().settings().gravity, [60.0, 80.0]);
}

#[test]
fn reset_keeps_the_tuning_and_reset_sliders_drops_it() {
    let mut user = User::with_file(&format!("{BOX}[[expect]]\nframe = 9\nposition = [235, 100]"));
    user.enter("Gravity", "500");
    user.enter("Time scale", "2");
    user.click("Reset");
    assert!(user.play().frame < 12);
    user.wait(20);
    assert_eq!((user.slider("Gravity"), user.slider("Time scale")), (500.0, 2.0));
    assert!(user.sees("Box •") && !user.sees("failed so far"));
    user.click("Reset sliders");
    assert_eq!((user.slider("Gravity"), user.slider("Time scale"), user.sees("•")), (0.0, 1.0, false));
}

/// The ball moves 50 a frame, and each frame ends 25 from the wall. An eighth of a move is less than its radius.
#[test]
fn compare_shows_the_naive_test_tunnel_where_the_others_do_not() {
    let room = "[[wall]]\npoints = [[0, 0], [1000, 0], [1000, 600], [0, 600]]\nclosed = true";
    let mut user = User::with_file(&format!("{room}\n[[ball]]\nposition = [25, 300]\nvelocity = [3000, 0]"));
    user.click("Compare");
    user.wait_until(|user| user.play().frame >= 35);
    user.press(Key::Space);
    let table = |user: &User| ["Sweep", "Naive", "Naive × 8"].map(|name| user.figures(name).join(" "));
    assert_eq!(table(&user), ["1 0 0", "1 1 1", "8 0 0"]);
    user.rewind_to(0.2);
    assert_eq!(table(&user)[1], "1 0 0");
    user.rewind_to(0.999);
    assert_eq!(table(&user)[1], "1 1 1");

    // With the same sliders, and through a reset.
    user.enter("Speed", "400");
    user.click("Reset");
    user.press(Key::Space);
    user.wait(30);
    assert!(table(&user)[0].ends_with(" 0 0") && table(&user)[2].ends_with(" 1 1"), "{:?}", table(&user));
    user.click("Compare");
    assert!(!user.sees("Tests a frame"));
}

#[test]
fn the_plots_give_kinetic_and_potential_energy_in_plain_numbers() {
    let mut user = User::with_file(&format!("{BOX}[world]\ngravity = [0, -1000]"));
    user.press(Key::Space);
    user.rewind_to(0.0);
    user.click("Plots");
    // Half of 900² + 60² + 70², and 1000 times the heights of 100 and 500.
    for text in ["Kinetic 409,250", "Potential 600,000", "Total 1,009,250", "Maxwell–Boltzmann"] {
        user.assert_sees(text);
    }
}

#[test]
fn a_failing_test_pauses_at_its_frame_and_can_run_on() {
    let mut user = User::with_file(&format!("{BOX}[[expect]]\nframe = 45\nposition = [0, 0]"));
    user.enter("Time scale", "8");
    user.wait_for("Frame 45: position of ball 0");
    user.wait(10);
    assert_eq!((user.play().frame, user.ball_positions()[0]), (45, dvec2(775.0, 100.0)));
    user.press(Key::Space);
    user.wait(10);
    assert!(user.play().frame > 100);
}

#[test]
fn the_panel_fits_the_window_with_every_slider() {
    let more =
        "[world]\nrolling = 0.1\nbraking = 1\nmethod = 'substeps'\n[[peg]]\ncenter = [9, 9]\nradius = 1\nspin = 9";
    let user = User::with_file(&format!("{BOX}{more}"));
    let last = user.texts().into_iter().find(|text| text.starts_with("Physics ")).unwrap();
    assert!(user.sees("Wall pace") && user.rect(last).max.y <= 720.0, "{}", user.rect(last));
}

#[test]
fn a_radius_that_was_still_growing_is_reached_once_count_returns() {
    let mut user = User::with_file(BOX);
    user.enter("Radius", "0");
    for (slider, value) in [("Radius", "20"), ("Count", "3000"), ("Count", "2")] {
        user.enter(slider, value);
    }
    user.wait(150);
    assert_eq!(radii(&user), [20.0, 20.0]);
}

#[test]
fn thinning_out_a_sources_balls_saves_no_new_ones() {
    let mut user = User::with_file("[[source]]\nposition = [0, 0]\nvelocity = [900, 0]\nrate = 20");
    user.wait(40);
    user.enter("Count", "5");
    user.enter("Speed", "20");
    assert!(!user.sees("•"));
    user.enter("Count", "90");
    assert_eq!(user.save().cues[0].fit_count, Some(90));
}

#[test]
fn resetting_the_sliders_keeps_what_was_done_by_hand_even_across_a_reset() {
    let mut user = User::with_file(&format!("{BOX}[[wall]]\npoints = [[300, 500], [300, 600]]"));
    user.press(Key::Space);
    for (slider, value) in [("Gravity", "500"), ("Radius", "5"), ("Count", "1")] {
        user.enter(slider, value);
    }
    user.drag([700.0, 300.0], [690.0, 300.0]);
    user.click("Reset");
    user.drag([300.0, 550.0], [200.0, 550.0]);
    user.wait(60);
    user.click("Reset sliders");
    let saved = user.save();
    assert_eq!((saved.world.gravity.0.y, radii(&user)), (0.0, vec![10.0, 10.0, 5.0]));
    assert!((saved.walls[1].points[0].0.x - 200.0).abs() < 1e-3 && saved.balls.len() == 3, "{saved:?}");
}

#[test]
fn resetting_the_sliders_and_reverting_can_each_be_undone_and_redone() {
    let mut user = User::with_file(BOX);
    let state = |user: &User| (user.slider("Gravity"), user.physics().ball_count());
    user.enter("Gravity", "500");
    user.drag([700.0, 300.0], [690.0, 300.0]);
    user.click("Reset sliders");
    assert_eq!(state(&user), (0.0, 3));
    user.click("Revert scene");
    assert_eq!((state(&user), user.sees("•")), ((0.0, 2), false));
    for (key, expected) in [(Key::Z, (0.0, 3)), (Key::Z, (500.0, 3)), (Key::Z, (0.0, 2)), (Key::Y, (500.0, 3))] {
        user.chord(Modifiers::COMMAND, key);
        assert_eq!(state(&user), expected);
    }
    // Both buttons know what the undone scene began as.
    user.click("Reset sliders");
    assert_eq!(state(&user), (0.0, 3));
    user.chord(Modifiers::COMMAND, Key::Z);
    user.click("Revert scene");
    assert_eq!((state(&user), user.sees("•")), ((0.0, 2), false));
}

#[test]
fn the_radius_slider_leaves_a_mass_that_was_given() {
    let mut user = User::with_file(&format!("{BOX}mass = 1"));
    for radius in ["0", "5"] {
        user.enter("Radius", radius);
    }
    user.wait(150);
    let masses = |user: &User| user.physics().balls().map(|ball| (ball.mass * 1e6).round() / 1e6).collect::<Vec<_>>();
    assert_eq!(masses(&user), [0.25, 1.0]);
    assert_eq!(user.save().balls[1].mass, Some(1.0));
    user.click("Reset");
    assert_eq!(masses(&user), [0.25, 1.0]);
}

#[test]
fn the_way_out_of_a_hard_frame_that_the_panel_offers_works() {
    let crowd = "[[crowd]]\ncount = 20000\nwithin = [[0, 0], [960, 640]]\nradius = [2, 2]\nspeed = 10";
    let mut user = User::with_file(&format!("{BOX}{crowd}"));
    user.enter("Speed", "20000");
    user.wait_for("Try Reset sliders.");
    user.click("Reset sliders");
    user.wait_until(|user| user.play().frame > 10);
    assert!(user.slider("Speed") < 1.0);
}
