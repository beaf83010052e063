//! Hands in a running scene: selecting, following, carrying, throwing and deleting.

use super::user::User;
use bevy::math::dvec2;
use bevy_egui::egui::{Key, Modifiers};
use carom::scene::Scene;
use carom::script::check;

/// Two still balls, and a bar between them.
const TABLE: &str = "\
[[wall]]
points = [[0, 0], [960, 0], [960, 640], [0, 640]]
closed = true

[[wall]]
points = [[400, 200], [400, 400]]

[[ball]]
position = [200, 300]

[[ball]]
position = [500, 300]
";

fn line(from: [f64; 2], to: [f64; 2], steps: u32) -> impl Iterator<Item = [f64; 2]> {
    let [from, to] = [from, to].map(bevy::math::DVec2::from);
    (0..=steps).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)).into())
}

#[test]
fn a_held_ball_stops_at_a_wall_and_a_thrown_one_keeps_the_pointers_velocity() {
    let mut user = User::with_file(TABLE);
    user.carry(line([200.0, 300.0], [450.0, 300.0], 5));
    user.wait(60);
    assert!(user.ball_positions()[0].distance(dvec2(390.0, 300.0)) < 0.01, "{:?}", user.ball_positions());
    user.let_go();
    assert_eq!(user.physics().ball(0).velocity, dvec2(0.0, 0.0));

    // 5 a frame is 300 a second. In the last of the five frames that are averaged, it only lets go.
    user.carry(line([390.0, 300.0], [240.0, 300.0], 30));
    user.let_go();
    let velocity = user.physics().ball(0).velocity;
    assert!(velocity.distance(dvec2(-240.0, 0.0)) < 0.01, "{velocity}");
    assert!(!user.sees("•"));
}

#[test]
fn a_dragged_wall_trails_the_pointer_pushes_and_is_saved_where_it_was_left() {
    let mut user = User::with_file(TABLE);
    user.carry([[400.0, 250.0], [600.0, 250.0]]);
    user.let_go();
    // It goes half the table's diagonal in a second, and so has not yet come to the ball.
    assert_eq!(user.ball_positions()[1].x, 500.0);
    user.wait(35);
    user.press(Key::Space);
    assert!(user.ball_positions()[1].x > 610.0 && user.physics().ball(1).velocity.x.abs() > 1000.0);
    let saved = user.save();
    assert!(saved.walls[1].points[0].0.distance(dvec2(600.0, 200.0)) < 1e-3 && saved.cues.is_empty(), "{saved:?}");
}

#[test]
fn a_dragged_wall_stalls_on_a_ball_and_follows_the_pointer_back() {
    let mut user = User::with_file(&format!("[world]\nrestitution = 0\n{TABLE}"));
    let place = |user: &User| user.physics().wall(1).unwrap().segments()[0].line.anchor.x;
    user.carry([[400.0, 250.0], [955.0, 250.0]]);
    user.wait(90);
    assert!((place(&user) - 940.0).abs() < 1e-3 && user.sees("A wall has stalled on a ball."), "{}", place(&user));
    user.wait(60);
    assert!((user.save().walls[1].points[0].0.x - 940.0).abs() < 10.0);
    user.point_at([700.0, 250.0]);
    user.wait(60);
    assert!((user.save().walls[1].points[0].0.x - 700.0).abs() < 1e-3);
    assert!((place(&user) - 700.0).abs() < 1e-3, "{}", place(&user));
}

#[test]
fn shift_turns_a_wall_about_its_middle() {
    let mut user = User::with_file(TABLE);
    user.hold_modifiers(Modifiers::SHIFT);
    user.carry(line([400.0, 380.0], [340.0, 360.0], 6));
    user.let_go();
    user.wait(30);
    user.hold_modifiers(Modifiers::NONE);
    let top = dvec2(400.0, 300.0) + dvec2(-1.0, 1.0) * 100.0 / 2f64.sqrt();
    assert!(user.physics().wall(1).unwrap().segments()[0].line.at(1.0).distance(top) < 1e-2);
    assert!(user.save().walls[1].points[1].0.distance(top) < 1e-2);
}

#[test]
fn a_selected_ball_shows_its_numbers_and_is_followed() {
    let mut user = User::with_file(&TABLE.replace("[200, 300]", "[200, 300]\nvelocity = [0, -30]\nmass = 4"));
    user.click_at([200.0, 297.0]);
    assert_eq!([user.figure("Velocity").trim(), user.figure("Kinetic").trim()], ["(0.00, -30.0) /s", "1,800"]);
    user.click("Follow");
    user.wait(60);
    assert!(user.view().view.center.distance(user.ball_positions()[0]) <= 0.5 + 1e-9);
    user.press(Key::Escape);
    assert!(user.sees("Speed") && !user.sees("Ball 0"));
}

#[test]
fn deleted_things_are_gone_from_the_run_and_from_the_save() {
    let mut user = User::with_file(TABLE);
    user.drag([700.0, 500.0], [690.0, 500.0]);
    let slung = user.ball_positions()[2];
    for place in [slung.into(), [200.0, 300.0], [400.0, 250.0]] {
        user.click_at(place);
        user.press(Key::Delete);
    }
    assert_eq!((user.ball_positions(), user.wall_count()), (vec![dvec2(500.0, 300.0)], 1));
    let saved = user.save();
    assert_eq!((saved.walls.len(), saved.balls.len(), saved.balls[0].position.0), (1, 1, dvec2(500.0, 300.0)));
}

#[test]
fn all_of_it_rewinds_and_records() {
    let mut user = User::with_file(TABLE);
    user.click_at([500.0, 300.0]);
    user.press(Key::Delete);
    user.carry(line([400.0, 250.0], [300.0, 270.0], 20));
    user.hold_modifiers(Modifiers::SHIFT);
    user.point_at([330.0, 260.0]);
    user.let_go();
    user.hold_modifiers(Modifiers::NONE);
    user.carry(line([200.0, 300.0], [260.0, 320.0], 8));
    user.let_go();
    user.wait(150);
    user.press(Key::Space);
    let end = user.ball_positions();
    user.rewind_to(0.0);
    assert_eq!(user.ball_positions(), [dvec2(200.0, 300.0), dvec2(500.0, 300.0)]);
    user.rewind_to(0.999);
    assert_eq!(user.ball_positions(), end);

    user.click("⏺ Record");
    user.answer_dialog(Some("recording.toml"));
    let text = user.read("recording.toml");
    assert!(["remove_ball", "move_wall", "turn", "hold", "throw"].iter().all(|key| text.contains(key)), "{text}");
    assert_eq!(check(crate::scene(&text)), []);
}

#[test]
fn a_ball_whose_throw_was_rewound_away_is_let_go() {
    let mut user = User::with_file(TABLE);
    user.carry(line([200.0, 300.0], [200.0, 500.0], 120));
    user.let_go();
    user.press(Key::Space);
    user.rewind_to(0.5);
    assert!(user.play().held.is_some());
    user.enter("Gravity", "100");
    user.press(Key::Space);
    assert!(user.play().held.is_none());
}

#[test]
fn a_paused_ball_is_put_elsewhere_with_its_velocity_and_stays_paused() {
    let mut user = User::with_file(&TABLE.replace("[200, 300]", "[200, 300]\nvelocity = [0, -30]"));
    user.press(Key::Space);
    let (frame, from) = (user.play().frame, user.ball_positions()[0]);
    user.carry(line(from.into(), [450.0, 350.0], 40));
    user.let_go();
    let ball = user.physics().ball(0);
    assert_eq!((user.play().frame, ball.velocity, user.sees("▶ Run")), (frame, dvec2(0.0, -30.0), true));
    assert!(ball.position.distance(dvec2(390.0, 350.0)) < 0.01, "{ball:?}");
    assert_eq!(user.save().balls[0].position.0, ball.position);
    user.click("⏺ Record");
    user.answer_dialog(Some("recording.toml"));
    assert_eq!(check(crate::scene(&user.read("recording.toml"))), []);
}

#[test]
fn a_wall_that_is_dragged_in_a_pause_runs_the_scene_only_while_it_moves() {
    let mut user = User::with_file(&TABLE.replace("[200, 300]", "[200, 300]\nvelocity = [0, -30]"));
    user.press(Key::Space);
    user.drag([400.0, 250.0], [300.0, 250.0]);
    user.wait(60);
    let frame = user.play().frame;
    user.wait(30);
    assert!((user.physics().wall(1).unwrap().segments()[0].line.anchor.x - 300.0).abs() < 1e-3);
    assert_eq!((user.play().frame, user.sees("▶ Run")), (frame, true));
}

/// A room, a second wall, a crowd in the middle, and one listed ball among it.
fn saved_after_dragging(wall: &str, from: [f64; 2], to: [f64; 2]) -> Scene {
    let (room, _) = TABLE.split_once("\n\n").unwrap();
    let balls =
        "[[ball]]\nposition = [450, 300]\n[[crowd]]\ncount = 60\nwithin = [[400, 50], [700, 590]]\nradius = [5, 5]";
    let mut user = User::with_file(&format!("[world]\nrestitution = 0\n{room}\n[[wall]]\n{wall}\n{balls}"));
    user.drag(from, to);
    user.wait(90);
    user.save()
}

#[test]
fn balls_are_saved_on_their_own_side_of_a_wall_that_was_moved_through_their_start() {
    let all_lie_between = |scene: Scene, left: f64, right: f64| {
        assert!(
            scene.all_balls().all(|ball| (left..right).contains(&ball.position.x)) && scene.cues.is_empty(),
            "{scene:?}"
        );
    };
    all_lie_between(
        saved_after_dragging("points = [[300, 0], [300, 640]]", [300.0, 20.0], [750.0, 20.0]),
        750.0,
        960.0,
    );
    all_lie_between(saved_after_dragging("points = [[800, 0], [800, 640]]", [800.0, 20.0], [500.0, 20.0]), 0.0, 500.0);
    let cup = "points = [[390, 600], [390, 40], [710, 40], [710, 600]]";
    all_lie_between(saved_after_dragging(cup, [390.0, 580.0], [190.0, 580.0]), 190.0, 510.0);

    let divider = "points = [[720, 0], [720, 640]]";
    all_lie_between(saved_after_dragging(divider, [0.0, 300.0], [470.0, 300.0]), 470.0, 720.0);

    let short_bar = saved_after_dragging("points = [[300, 250], [300, 350]]", [300.0, 300.0], [600.0, 300.0]);
    assert_eq!((short_bar.balls[0].position.0.x, short_bar.crowds[0].within[0].0.x), (450.0, 400.0));
}
