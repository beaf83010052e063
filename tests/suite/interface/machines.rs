//! Building machines in the editor, and working them in the sandbox.

use super::user::User;
use bevy_egui::egui::{Key, Modifiers};

const ROOM: &str = "[[wall]]\npoints = [[0, 0], [960, 0], [960, 640], [0, 640]]\nclosed = true\n";
const PLANK: &str = "[[wall]]\npoints = [[200, 300], [400, 300]]\nthickness = 4\njoint = 'hinge'\nmass = 4\n";
const BALLS: &str = "[[ball]]\nposition = [600, 300]\n[[ball]]\nposition = [700, 300]\n";

fn editing(more: &str) -> User {
    let mut user = User::with_file(&format!("{ROOM}{more}"));
    user.click("Edit");
    user
}

#[track_caller]
fn assert_saves(user: &mut User, more: &str) {
    assert_eq!(user.save(), crate::scene(&format!("{ROOM}{more}")));
}

#[test]
fn the_hinge_tool_draws_a_plank_whose_fields_are_saved() {
    let mut user = editing("");
    user.choose_tool("Hinge");
    user.drag([200.0, 300.0], [400.0, 300.0]);
    assert_saves(&mut user, PLANK);
    user.enter("Mass", "9");
    user.tick("Limits");
    assert_saves(&mut user, &format!("{}limits = [-30, 30]", PLANK.replace("mass = 4", "mass = 9")));
}

#[test]
fn a_link_tool_ties_what_lies_at_its_ends_and_adds_a_ball_if_there_is_none() {
    for (tool, from, to, added) in [
        ("Rod", [600.0, 300.0], [700.0, 300.0], "[[link]]\nkind = 'rod'\nball = 1\nto = 0"),
        (
            "Spring",
            [600.0, 300.0],
            [600.0, 500.0],
            "[[link]]\nkind = 'spring'\nball = 0\nanchor = [600, 500]\nstiffness = 40",
        ),
        (
            "Rope",
            [200.0, 500.0],
            [100.0, 400.0],
            "[[ball]]\nposition = [100, 400]\nradius = 20\n[[link]]\nkind = 'rope'\nball = 2\nanchor = [200, 500]",
        ),
    ] {
        let mut user = editing(BALLS);
        user.choose_tool(tool);
        user.drag(from, to);
        assert_saves(&mut user, &format!("{BALLS}{added}"));
        user.chord(Modifiers::COMMAND, Key::Z);
        assert_saves(&mut user, BALLS);
    }
}

#[test]
fn deleting_a_ball_takes_its_link_and_leaves_the_others_on_their_own_balls() {
    let rope = |ball: u8, x: u32| format!("[[link]]\nkind = 'rope'\nball = {ball}\nanchor = [{x}, 500]\n");
    let mut user = editing(&format!("{BALLS}{}{}", rope(0, 600), rope(1, 700)));
    user.click_at([600.0, 296.0]);
    user.press(Key::Delete);
    assert_saves(&mut user, &format!("[[ball]]\nposition = [700, 300]\n{}", rope(0, 700)));
}

#[test]
fn a_duplicate_of_a_machine_is_tied_to_its_own_parts() {
    let peg = "[[peg]]\ncenter = [200, 300]\nradius = 20\nfixed_to = 1\n";
    let mut user = editing(&format!("{PLANK}{peg}{BALLS}[[link]]\nkind = 'rod'\nball = 1\nto = 0"));
    user.drag([100.0, 200.0], [800.0, 400.0]);
    user.chord(Modifiers::COMMAND, Key::D);
    let scene = user.save();
    assert_eq!(scene.pegs.iter().map(|peg| peg.fixed_to).collect::<Vec<_>>(), [Some(1), Some(2)]);
    assert_eq!(scene.links.iter().map(|link| (link.ball, link.to)).collect::<Vec<_>>(), [(1, Some(0)), (3, Some(2))]);
}

#[test]
fn a_dragged_plank_turns_on_its_hinge() {
    let mut user = User::with_file(&format!("{ROOM}{PLANK}limits = [-30, 30]"));
    user.carry((0..20).map(|step| [390.0, 300.0 + 8.0 * f64::from(step)]));
    user.wait(5);
    let plank = user.physics().wall(1).unwrap();
    assert_eq!(plank.position.to_array(), [300.0, 300.0]);
    assert!((plank.angle.to_degrees() - 30.0).abs() < 1e-6, "{}", plank.angle.to_degrees());
}

#[test]
fn the_down_arrow_draws_a_plunger_back_and_its_spring_fires_it() {
    let plunger = "[[wall]]\npoints = [[290, 100], [310, 100]]\njoint = 'slider'\naxis = [0, 1]\nmass = 3\n\
                   stiffness = 300\nrestitution = 0\npull = -40\nkey = 'down'";
    let mut user = User::with_file(&format!("{ROOM}{plunger}\n[[ball]]\nposition = [300, 110]"));
    user.key_down(Key::ArrowDown);
    user.wait(60);
    let drawn = user.physics().wall(1).unwrap().middle();
    assert!((drawn.y - 60.0).abs() < 1e-6, "{drawn}");
    user.key_up(Key::ArrowDown);
    user.wait(20);
    // The plunger arrives at 40 × √(300 / 3) units a second, and shares that momentum with the ball.
    assert!((user.physics().ball(0).velocity.y - 300.0).abs() < 1.0, "{}", user.physics().ball(0).velocity);
}

#[test]
fn a_rope_keeps_its_length_when_its_ball_is_moved_while_paused() {
    let rope = "[[link]]\nkind = 'rope'\nball = 0\nanchor = [600, 500]\n";
    let mut user = User::with_file(&format!("{ROOM}{BALLS}{rope}"));
    user.press(Key::Space);
    user.drag([600.0, 300.0], [600.0, 400.0]);
    let scene = user.save();
    assert!(scene.balls[0].position.0.y > 390.0);
    assert_eq!(scene.links[0].length, Some(200.0));
}
