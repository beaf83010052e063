//! The editor's tools, each judged by the file that it saves.

use super::BOX;
use super::user::User;
use bevy::math::dvec2;
use bevy_egui::egui::{Key, Modifiers};
use carom::app::Screen;
use carom::scene::Xy;

fn editing(more: &str) -> User {
    let mut user = User::with_file(&format!("{BOX}{more}"));
    user.click("Edit");
    user
}

#[track_caller]
fn assert_saves(user: &mut User, more: &str) {
    assert_eq!(user.save(), crate::scene(&format!("{BOX}{more}")));
}

#[test]
fn each_tool_draws_its_piece_as_one_step_to_undo() {
    let line = "[[wall]]\npoints = [[200, 300], [230, 340]]\nthickness = 4\n";
    let level = "[level]\nlauncher = [480, 40]\npar = 3";
    for (tool, drawn) in [
        ("Wall", line.to_owned()),
        (
            "Box",
            "[[wall]]\npoints = [[200, 300], [230, 300], [230, 340], [200, 340]]\nclosed = true\nthickness = 4".into(),
        ),
        ("Arc", "[[arc]]\ncenter = [200, 300]\nradius = 50\nangles = [-37, 143]\nthickness = 4".into()),
        ("Peg", "[[peg]]\ncenter = [200, 300]\nradius = 50".into()),
        ("Ball", "[[ball]]\nposition = [200, 300]\nvelocity = [120, 160]".into()),
        ("Crowd", "[[crowd]]\ncount = 1\nwithin = [[200, 300], [230, 340]]\nradius = [6, 6]\nspeed = 100".into()),
        ("Sensor", format!("{line}role = 'sensor'")),
        ("Drain", format!("{line}role = 'drain'")),
        ("One-way", format!("{line}one_way = true")),
        (
            "Flipper",
            format!("{}pivot = [200, 300]\nspin = 1200\nswing = 50\nkey = 'left'", line.replace("= 4", "= 12")),
        ),
        ("Zone", "[[zone]]\npoints = [[200, 300], [230, 300], [230, 340], [200, 340]]\nbraking = 400".into()),
        ("Source", "[[source]]\nposition = [200, 300]\nvelocity = [120, 160]\nrate = 2".into()),
        ("Kicker", format!("{line}role = 'kicker'")),
        ("Target", format!("{line}role = 'target'\n{level}")),
        ("Armour", format!("{line}role = 'target'\narmour = 40\n{level}")),
        ("Lock", format!("{line}role = 'lock'\n{level}")),
        ("Tank", "[[peg]]\nrole = 'tank'\ncenter = [230, 340]\nradius = 20".into()),
        ("Splitter", format!("{line}role = 'splitter'")),
        ("Booster", format!("{line}role = 'booster'")),
        ("Refill", format!("{line}role = 'refill'")),
        ("Multiplier", format!("{line}role = 'multiplier'")),
        ("Launcher", "[level]\nlauncher = [230, 340]\npar = 3".into()),
    ] {
        let mut user = editing("");
        user.choose_tool(tool);
        user.drag([202.0, 299.0], [229.0, 342.0]);
        assert_saves(&mut user, &drawn);
        user.chord(Modifiers::COMMAND, Key::Z);
        assert_saves(&mut user, "");
        user.click("Redo");
        assert_saves(&mut user, &drawn);
    }
}

#[test]
fn a_chain_ends_with_enter_or_closes_on_its_first_corner() {
    let corners = [[200.0, 200.0], [400.0, 200.0], [300.0, 350.0]];
    let chain = "[[wall]]\npoints = [[200, 200], [400, 200], [300, 350]]\nthickness = 4\n";
    for closed in [false, true] {
        let mut user = editing("");
        user.click("Chain");
        for corner in corners {
            user.click_at(corner);
        }
        if closed {
            user.click_at(corners[0])
        } else {
            user.press(Key::Enter)
        }
        assert_saves(&mut user, &format!("{chain}closed = {closed}"));
    }
}

#[test]
fn an_unfinished_chain_is_saved_and_undone_corner_by_corner() {
    let chain = |points: &str| format!("[[wall]]\npoints = [[200, 200], [400, 200]{points}]\nthickness = 4\n");
    let mut user = editing("");
    user.click("Chain");
    for corner in [[200.0, 200.0], [400.0, 200.0], [300.0, 350.0]] {
        user.click_at(corner);
    }
    assert_saves(&mut user, &chain(", [300, 350]"));
    user.chord(Modifiers::COMMAND, Key::Z);
    assert_saves(&mut user, &chain(""));
    user.click_at([600.0, 300.0]);
    assert_saves(&mut user, &chain(", [600, 300]"));
}

#[test]
fn a_zone_and_a_source_are_picked_changed_moved_and_deleted() {
    let zone = |left: u32, braking: u32| {
        format!("[[zone]]\npoints = [[{left}, 200], [400, 200], [400, 400]]\nbraking = {braking}\n")
    };
    let source = |y: u32, rate: u32| format!("[[source]]\nposition = [700, {y}]\nrate = {rate}\n");
    let mut user = editing(&(zone(200, 9) + &source(300, 1)));
    user.click_at([350.0, 250.0]);
    user.enter("Braking", "75");
    user.drag([200.0, 200.0], [250.0, 200.0]);
    user.drag([700.0, 300.0], [700.0, 340.0]);
    user.enter("Rate", "8");
    assert_saves(&mut user, &(zone(250, 75) + &source(340, 8)));
    user.press(Key::Delete);
    assert_saves(&mut user, &zone(250, 75));
}

#[test]
fn saving_works_while_text_is_typed() {
    let mut user = editing("");
    user.type_in("Title", "Half typed");
    assert_eq!(user.save().title, "Half typed");
}

#[test]
fn a_selection_is_moved_reshaped_copied_and_deleted() {
    let wall = |points: &str| format!("[[wall]]\npoints = {points}\n");
    let mut user = editing(&wall("[[200, 300], [400, 300]]"));
    user.drag([300.0, 300.0], [320.0, 350.0]);
    assert_saves(&mut user, &wall("[[220, 350], [420, 350]]"));
    user.drag([420.0, 350.0], [600.0, 400.0]);
    user.press(Key::ArrowLeft);
    let first = wall("[[210, 350], [590, 400]]");
    assert_saves(&mut user, &first);
    user.chord(Modifiers::COMMAND, Key::D);
    assert_saves(&mut user, &(first + &wall("[[230, 330], [610, 380]]")));

    user.drag([150.0, 250.0], [700.0, 450.0]);
    user.assert_sees("2 WALLS");
    user.press(Key::Delete);
    assert_saves(&mut user, "");
    user.chord(Modifiers::COMMAND, Key::A);
    user.assert_sees("2 BALLS");
}

#[test]
fn fields_change_the_selection_or_the_scene() {
    let mut user = editing("");
    user.enter("Title", "Mine");
    user.enter("Friction", "0.25");
    user.click_at([500.0, 500.0]);
    user.enter("Radius", "33");
    let saved = user.save();
    assert_eq!((saved.title.as_str(), saved.world.friction, saved.balls[1].radius), ("Mine", 0.25, 33.0));
    user.click("Undo");
    assert_eq!(user.save().balls[1].radius, 10.0);
}

#[test]
fn running_the_scene_leaves_it_as_it_was() {
    let mut user = editing("");
    assert_eq!(user.ball_positions(), []);
    user.click("▶ Run it");
    user.wait(30);
    assert_ne!(user.ball_positions()[0], dvec2(100.0, 100.0));
    user.press(Key::E);
    user.save();
    assert_eq!(user.read("scene.toml"), BOX);
}

#[test]
fn a_new_level_is_solved_and_played() {
    let mut user = User::with_file(BOX);
    user.click("File");
    user.click("New");
    user.choose_tool("Target");
    user.drag([300.0, 400.0], [660.0, 400.0]);
    user.click("Solve for par");
    user.click("▶ Play it");
    user.press(Key::Space);
    user.wait_for("Under par!");
    user.click("Back to the editor");
    assert_eq!(user.screen(), Screen::Editor);
    user.wait_for("LEVEL, PAR 2");
    user.chord(Modifiers::COMMAND, Key::S);
    user.answer_dialog(Some("level.toml"));
    let level = crate::scene(&user.read("level.toml"));
    assert_eq!(level.level.as_ref().map(|level| (level.launcher, level.par)), Some((Xy(dvec2(480.0, 40.0)), 2)));
    assert_eq!((level.expects.len(), carom::script::check(level)), (1, Vec::new()));
}

#[test]
fn bricks_are_painted_given_gems_rubbed_out_and_moved() {
    let picture = |corner: &str, rows: &str| {
        format!("[level]\nlauncher = [480, 40]\npar = 3\ncarry = true\n[[bricks]]\ncorner = {corner}\nrows = {rows}")
    };
    let mut user = editing("");
    user.choose_tool("Glass");
    user.drag([205.0, 295.0], [275.0, 295.0]);
    assert_saves(&mut user, &picture("[200, 300]", "['oooo']"));
    user.choose_tool("Steel");
    user.drag([230.0, 310.0], [230.0, 270.0]);
    user.choose_tool("Gem");
    user.click_at([230.0, 290.0]);
    user.choose_tool("Rub out");
    user.click_at([250.0, 290.0]);
    assert_saves(&mut user, &picture("[200, 320]", "['.#', 'o@.o', '.#']"));
    user.chord(Modifiers::COMMAND, Key::Z);
    user.choose_tool("Select");
    user.drag([230.0, 290.0], [330.0, 290.0]);
    assert_saves(&mut user, &picture("[300, 320]", "['.#', 'o@oo', '.#']"));
    user.click("▶ Play it");
    assert_eq!(user.figure("Gems"), "1");
}

#[test]
fn a_curve_passes_through_its_points_and_stays_smooth_when_one_is_dragged() {
    let mut user = editing("");
    user.choose_tool("Curve");
    for point in [[200.0, 400.0], [300.0, 250.0], [500.0, 300.0]] {
        user.click_at(point);
    }
    user.press(Key::Enter);
    user.choose_tool("Select");
    user.drag([300.0, 250.0], [320.0, 200.0]);
    assert_saves(&mut user, "[[wall]]\npoints = [[200, 400], [320, 200], [500, 300]]\nsmooth = true\nthickness = 4");
}

#[test]
fn what_is_copied_is_pasted_under_the_pointer_even_in_another_scene() {
    let mut user = editing("[[peg]]\ncenter = [300, 300]\nradius = 20\nrestitution = 2");
    user.click_at([300.0, 300.0]);
    user.chord(Modifiers::COMMAND, Key::X);
    assert_saves(&mut user, "");
    user.chord(Modifiers::COMMAND, Key::N);
    user.point_at([702.0, 399.0]);
    user.chord(Modifiers::COMMAND, Key::V);
    user.chord(Modifiers::COMMAND, Key::S);
    user.answer_dialog(Some("new.toml"));
    let wanted = crate::scene("[[peg]]\ncenter = [700, 400]\nradius = 20\nrestitution = 2");
    assert_eq!(crate::scene(&user.read("new.toml")).pegs, wanted.pegs);
}

#[test]
fn a_selection_is_rotated_and_mirrored_with_its_motion() {
    let flipper = |points: &str, pivot: &str, spin: i32, key: &str| {
        format!("[[wall]]\npoints = {points}\npivot = {pivot}\nspin = {spin}\nswing = 40\nkey = '{key}'")
    };
    let mut user = editing(&flipper("[[200, 300], [300, 300]]", "[200, 300]", 900, "left"));
    user.click_at([250.0, 300.0]);
    user.click("Mirror");
    assert_saves(&mut user, &flipper("[[300, 300], [200, 300]]", "[300, 300]", -900, "right"));
    for _ in 0..6 {
        user.press(Key::R);
    }
    let turned = user.save().walls[1].clone();
    assert!(turned.points[0].0.distance(dvec2(250.0, 350.0)) < 1e-5 && turned.pivot == Some(turned.points[0]));
    assert!(turned.points[1].0.distance(dvec2(250.0, 250.0)) < 1e-5, "{turned:?}");
}

#[test]
fn a_field_changes_every_selected_item_and_nothing_else_of_theirs() {
    let pieces = |more: &str| {
        format!(
            "[[wall]]\npoints = [[200, 300], [300, 300]]\n{more}\n[[peg]]\ncenter = [250, 350]\nradius = 9\nfriction = 1\n{more}"
        )
    };
    let mut user = editing(&pieces(""));
    user.drag([150.0, 400.0], [350.0, 250.0]);
    user.assert_sees("2 WALLS");
    user.enter("Thickness", "7");
    assert_saves(&mut user, &pieces("thickness = 7"));
    user.click("Undo");
    assert_saves(&mut user, &pieces(""));
}

#[test]
fn a_pivot_is_dragged_and_a_ball_is_given_a_colour() {
    let spinner = "[[wall]]\npoints = [[200, 300], [400, 300]]\nspin = 90\n";
    let mut user = editing(spinner);
    user.click_at([250.0, 300.0]);
    user.drag([300.0, 300.0], [330.0, 360.0]);
    assert_saves(&mut user, &format!("{spinner}pivot = [330, 360]"));
    user.click_at([500.0, 500.0]);
    user.tick("Colour");
    assert_eq!(user.save().balls[1].rgb(), Some([255, 102, 120]));
}

#[test]
fn a_level_file_opens_to_be_played_and_fires_nothing() {
    let mut user = User::with_file(carom::app::library::LEVELS[1].text);
    user.wait(120);
    assert_eq!((user.screen(), user.game().shots), (Screen::Play, 0));
    user.press(Key::Escape);
    user.click("Back to the editor");
    user.drop_file("scene.toml");
    user.wait(120);
    assert_eq!((user.screen(), user.game().shots), (Screen::Play, 0));
}

#[test]
fn selecting_a_flipper_does_not_widen_the_panel() {
    let mut user = editing("[[wall]]\npoints = [[200, 300], [300, 300]]\nspin = 900\nswing = 40\nkey = 'left'");
    let before = user.view().view.rect;
    user.click_at([250.0, 300.0]);
    assert_eq!((user.sees("Key"), user.view().view.rect), (true, before));
}
