//! The lesson's pages, and the inspector.

use super::BOX;
use super::user::User;
use bevy_egui::egui::Key;

#[test]
fn the_arrows_turn_the_pages_and_each_shows_its_code() {
    let mut user = User::at_title();
    user.click("Learn the physics");
    let functions =
        ["push_out", "point_on", "cross", "crossing", "hit_side", "hit_circle", "reflect", "collide", "frame"];
    for (step, function) in (1..).zip(functions) {
        user.assert_sees(&format!("STEP {step} OF 9"));
        user.assert_sees(&format!("fn {function}("));
        user.press(Key::ArrowRight);
    }
    user.press(Key::ArrowLeft);
    user.assert_sees("STEP 8 OF 9");
}

fn inspecting(text: &str) -> User {
    let mut user = User::with_file(text);
    user.press(Key::Space);
    user.rewind_to(0.0);
    user.press(Key::H);
    user.wait_for("INSPECTOR");
    user
}

#[test]
fn the_inspector_tells_a_walls_segments_apart_under_either_test() {
    let user = inspecting(BOX);
    user.assert_sees("Ball 0 meets wall 0, segment 1");
    user.assert_sees("a   wall 0, segment 0");

    let user = inspecting(&format!("{BOX}[world]\nmethod = 'naive'"));
    user.assert_sees("Ball 0 meets wall 0, segment 1");
    // 100 of the side's 640.
    assert!(user.sees("0.156") && !user.sees("it is round"));
}

/// Head on, a ball hands half of its speed to one of three times its mass.
#[test]
fn the_inspector_shows_both_balls_of_a_pair() {
    let pair = "[[ball]]\nposition = [0, 0]\nvelocity = [120, 0]\n[[ball]]\nposition = [61, 0]\nmass = 3\n";
    for method in ["sweep", "naive"] {
        let user = inspecting(&format!("{pair}[world]\nmethod = '{method}'"));
        for text in ["Ball 0 meets ball 1", "Other's after", "(61.0, 0.0)", "(-60.0, 0.0)", "(60.0, 0.0)"] {
            user.assert_sees(text);
        }
    }
}
