//! What the window shows and keeps, tested without opening it.

use crate::{scene, seeded};
use bevy::math::{DVec2, dvec2};
use carom::app::lesson::{Knobs, STEPS, Test};
use carom::app::{Document, Edit, Item, ProgressFile, Reorientation, Speeds, inspector_rows, library};
use carom::physics::{Obstacle, WallId};
use carom::scene::{BallTable, Barrier, Form, Role};
use carom::script::Stage;
use proptest::prelude::*;
use std::fs;
use strum::VariantArray;

#[track_caller]
fn shows(step: usize, handles: &[[f64; 2]], adjust: impl Fn(&mut Knobs), wanted: &[&str]) {
    let mut knobs = Knobs { handles: handles.iter().map(|&handle| handle.into()).collect(), ..Knobs::new(&[]) };
    adjust(&mut knobs);
    let text = (STEPS[step - 1].draw)(&knobs).text();
    for wanted in wanted.iter() {
        assert!(text.contains(wanted), "step {step} lacks `{wanted}`:\n{text}");
    }
}

const EXAMPLE: [[f64; 2]; 4] = [[0.0, 0.0], [100.0, 0.0], [25.0, -10.0], [25.0, 90.0]];

#[test]
fn the_lesson_shows_the_right_numbers() {
    let wall = [[0.0, 0.0], [150.0, -99.0], [150.0, 99.0]];
    shows(1, &wall, |knobs| knobs.speed = 6000.0, &["= 100 units a frame", "frame 2, at t = 0.3", "Tunnelled"]);
    shows(1, &wall, |knobs| (knobs.speed, knobs.frame_rate) = (6000.0, 200.0), &["= 30 units", "can tunnel"]);
    shows(1, &wall, |knobs| knobs.speed = 60.0 * 28.0, &["Caught: frame 5"]);
    // 31 is less than the ball's width, and its fifth move ends 5 past the wall.
    shows(1, &wall, |knobs| knobs.speed = 60.0 * 31.0, &["Tunnelled! Frame 5", "far side"]);
    shows(1, &wall, |knobs| knobs.speed = 60.0 * 20.0, &["cannot tunnel", "Caught"]);
    shows(2, &[[10.0, 20.0], [30.0, 60.0]], |_| {}, &["= (40, 80)", "m = 2 and c = 0"]);
    shows(2, &[[10.0, 20.0], [10.0, 60.0]], |_| {}, &["= (10, 80)", "divides by zero"]);
    shows(3, &EXAMPLE, |_| {}, &["C = Q - P = (25, -10)", "= 10000", "= 2500 / 10000", "t = 0.25"]);
    shows(
        4,
        &EXAMPLE,
        |_| {},
        &["(A, B) = 0.25", "(A, B) = 0.1", "P + t A  = (25, 0)", "Q + t2 B = (25, 0)", "in this frame"],
    );
    shows(
        5,
        &EXAMPLE,
        |knobs| knobs.radius = 5.0,
        &["n = (-1, 0)", "radius:         t = 0.25", "Q + r n:   t = 0.2\n", "P - r n:   t = 0.2\n"],
    );
    let glance = [[0.0, 6.0], [100.0, 6.0], [50.0, 0.0], [50.0, -99.0]];
    shows(6, &glance, |knobs| knobs.radius = 10.0, &["10000 t² - 10000 t + 2436 = 0", "t = 0.42, n = (-0.8, 0.6)"]);
    shows(6, &glance, |knobs| (knobs.radius, knobs.caps) = (10.0, false), &["clips the tip by 4 units"]);
    let corridor = [[0.0, 0.0], [0.0, 100.0], [-9.0, -66.0], [9.0, -66.0], [-9.0, 66.0], [9.0, 66.0]];
    shows(7, &corridor, |_| {}, &["hit 2: t = 0.375, n = (0, 1)", "flown 150 + left 250 = 400", "2 more to come"]);
    shows(7, &corridor, |knobs| knobs.hits = 9, &["flown 350 + last leg 50 = 400", "The frame is spent"]);
    shows(
        8,
        &[[0.0, 0.0], [100.0, 0.0], [200.0, 0.0], [100.0, 0.0]],
        |knobs| knobs.radius = 10.0,
        // The masses are 1 and 16.
        &["= 50", "40000 t² - 80000 t + 37500 = 0", "t = 0.75", "m1 = (-276.5, 0)", "m2 = (-76.5, 0)"],
    );
}

#[test]
fn the_lesson_gives_each_verdict_in_words() {
    let with_wall = |x: f64, y: f64| [EXAMPLE[0], EXAMPLE[1], [x, y], [x, y + 100.0]];
    shows(4, &with_wall(-25.0, -10.0), |_| {}, &["No hit", "already behind"]);
    shows(4, &with_wall(125.0, -10.0), |_| {}, &["No hit", "a later frame"]);
    shows(4, &with_wall(25.0, 10.0), |_| {}, &["No hit", "past the wall's end"]);
    shows(4, &with_wall(25.0, 10.0), |knobs| knobs.test = Test::SegmentLine, &["They meet"]);
    shows(4, &[EXAMPLE[0], EXAMPLE[1], [0.0, 10.0], [50.0, 10.0]], |_| {}, &["Parallel"]);
    shows(5, &EXAMPLE, |_| {}, &["starts in overlap and is closing"]);
}

#[test]
fn no_rim_touches_past_the_walls_end() {
    let labels = |y: f64| {
        let knobs =
            Knobs { radius: 5.0, ..Knobs::new(&[[0.0, 0.0], [100.0, 0.0], [25.0, y], [25.0, 90.0]].map(DVec2::from)) };
        format!("{:?}", (STEPS[4].draw)(&knobs).marks)
    };
    assert!(labels(-10.0).contains("rim touches") && !labels(10.0).contains("rim touches"));
}

/// Its balls start with one speed and several masses, and their hits alone bring them to the curve.
#[test]
fn a_gas_comes_to_the_maxwell_boltzmann_curve() {
    let room = "[[wall]]\npoints = [[0, 0], [1500, 0], [1500, 1500], [0, 1500]]\nclosed = true";
    let crowd = "[[crowd]]\ncount = 3000\nwithin = [[0, 0], [1500, 1500]]\nradius = [4, 8]\nspeed = 300";
    let mut stage = Stage::new(scene(&format!("{room}\n{crowd}")));
    let misplaced = |stage: &Stage| {
        let Speeds { width, counts, curve } = Speeds::of(stage.state());
        let expected =
            |speed: f64| curve.iter().min_by(|a, b| (a[0] - speed).abs().total_cmp(&(b[0] - speed).abs())).unwrap()[1];
        counts
            .iter()
            .enumerate()
            .map(|(bar, &count)| (count as f64 - expected((bar as f64 + 0.5) * width)).abs())
            .sum::<f64>()
            / 2.0
    };
    assert!(misplaced(&stage) > 2500.0);
    stage.run_to(200);
    assert!(misplaced(&stage) < 200.0, "{}", misplaced(&stage));
}

#[test]
fn cues_follow_their_walls_and_balls_through_edits() {
    let things = "[[peg]]\ncenter = [0, 0]\nradius = 5\n[[ball]]\nposition = [50, 0]\n[[ball]]\nposition = [90, 0]";
    let mut edited = scene(&format!("{things}\n[[at]]\nframe = 5\nremove_wall = 0\nremove_ball = 1"));
    Edit::AddBarrier(Form::Wall, Barrier::chain([DVec2::X, DVec2::Y])).apply(&mut edited);
    Edit::Delete([Item::Ball(0)].into()).apply(&mut edited);
    assert_eq!((edited.cues[0].remove_wall, edited.cues[0].remove_ball), (Some(1), Some(0)));
}

#[test]
fn a_mirrored_arc_and_one_way_wall_still_face_the_right_way() {
    let mut edited = scene(
        "[[wall]]\npoints = [[0, 0], [9, 0]]\none_way = true\n[[arc]]\ncenter = [5, 0]\nradius = 9\nangles = [10, 80]",
    );
    let items = [Item::Barrier(Form::Wall, 0), Item::Barrier(Form::Arc, 0)].into();
    Edit::Turn(items, Reorientation::LeftToRight, DVec2::ZERO).apply(&mut edited);
    let wanted = "[[wall]]\npoints = [[-9, 0], [0, 0]]\none_way = true\n[[arc]]\ncenter = [-5, 0]\nradius = 9\nangles = [100, 170]";
    assert_eq!(edited, scene(wanted));
}

#[test]
fn the_inspector_shows_the_winner_and_the_candidates_that_lost() {
    let wall = |x, y| format!("[[wall]]\npoints = [[{x}, {y}], [{x}, 90]]\n");
    let mut stage = Stage::new(scene(&format!(
        "{}{}{}[[ball]]\nposition = [0, 0]\nvelocity = [6000, 0]\nradius = 5",
        wall(65, -10),
        wall(25, -10),
        wall(15, 40)
    )));
    stage.world_mut().resource_mut::<carom::Physics>().ask_about(0);
    stage.step();
    let explanation = stage.state().explanation().unwrap();
    let values: Vec<String> =
        inspector_rows(&stage.state().hits()[0], Some(explanation)).into_iter().map(|(_, value, _)| value).collect();
    assert_eq!(
        values,
        [
            "0.2000",
            "(0.0, 0.0)",
            "(100.0, 0.0)",
            "5.00",
            "0.2000",
            "0.1000",
            "(20.0, 0.0)",
            "(-1.000, 0.000)",
            "(6000.0, 0.0)",
            "(-6000.0, 0.0)"
        ]
    );
    let [later, missed] = explanation.rivals[..] else { panic!("{explanation:?}") };
    assert_eq!(
        [later, missed].map(|rival| (rival.obstacle, rival.touches)),
        [(Obstacle::Wall(WallId(0)), true), (Obstacle::Wall(WallId(2)), false)]
    );
    crate::assert_near(dvec2(later.t.unwrap(), missed.t2.unwrap()), [0.6, -0.8]);
}

#[test]
fn the_library_is_whole() {
    assert!(library::SCENES.len() >= 10);
    assert_eq!(library::LEVELS.len(), library::CHAPTERS.len() * library::LEVELS_A_CHAPTER);
}

#[test]
fn progress_is_kept_and_merged_with_another_windows() {
    let folder = tempfile::tempdir().unwrap();
    let open = || ProgressFile::open(Some(folder.path().join("new/progress.toml")));
    let (mut first, mut second) = (open(), open());
    first.progress.award("charge", 3);
    first.save().unwrap();
    second.progress.award("charge", 1);
    second.progress.award("pinhead", 2);
    second.save().unwrap();
    assert_eq!(["charge", "pinhead"].map(|level| open().progress.stars_of(level)), [3, 2]);
}

#[test]
fn progress_of_each_released_version_opens_whole_and_is_saved_whole() {
    for released in ["tests/released/progress-1.toml", "tests/released/progress-2.toml"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("progress.toml");
        let old: toml::Table = fs::read_to_string(released).unwrap().parse().unwrap();
        fs::copy(released, &path).unwrap();
        let mut file = ProgressFile::open(Some(path.clone()));
        let stars: i64 = old["stars"].as_table().unwrap().values().filter_map(toml::Value::as_integer).sum();
        assert_eq!(file.progress.star_count(), format!("{stars} of 108 stars"));
        file.progress.note_recent(&path);
        file.save().unwrap();
        let new: toml::Table = fs::read_to_string(path).unwrap().parse().unwrap();
        let is_kept = |(key, value): (&String, &toml::Value)| match key.as_str() {
            "version" | "recent" => true,
            "scores" | "run_best" => new[&format!("old_{key}")] == *value,
            "options" => value.as_table().unwrap().iter().all(|(option, value)| new[key][option] == *value),
            "run" => {
                let is_total_kept = new[key]["old_banked"] == value["banked"];
                is_total_kept
                    && ["seed", "round", "peak_speed", "table"].iter().all(|part| new[key][part] == value[part])
            }
            _ => new[key] == *value,
        };
        assert!(old.iter().all(is_kept), "{new}");
        assert!(file.progress.scores.is_empty() && file.progress.run_best == 0);
    }
}

#[test]
fn damaged_or_newer_progress_is_reported_and_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.toml");
    for (text, word) in [
        ("version = 1\nstars = [", "damaged"),
        ("", "damaged"),
        ("version = 1\n[options]\nvolume = nan", "damaged"),
        ("version = 4\nmedals = 4", "newer"),
        ("version = 2\n[run]\nseed = 1\nround = 13\nbanked = 0\npeak_speed = 0\nshots = []\ntable = []", "damaged"),
    ] {
        fs::write(&path, text).unwrap();
        let mut file = ProgressFile::open(Some(path.clone()));
        assert!(file.fault.as_ref().unwrap().contains(word) && file.save().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        assert_eq!(fs::read_to_string(file.set_aside().unwrap()).unwrap(), text);
        assert!(file.save().is_ok());
    }
}

#[test]
fn a_failed_save_keeps_the_work_and_a_change_on_disk_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (mut document, path) = (Document::from_text(String::new()).unwrap(), folder.path().join("scene.toml"));
    document.change(false, |scene| scene.title = "Mine".into()).unwrap();
    assert!(document.save_as(&folder.path().join("missing/scene.toml")).is_err());
    assert!(document.has_unsaved_work() && document.path().is_none());
    document.save_as(&path).unwrap();
    assert!(!document.has_unsaved_work() && !document.changed_on_disk());
    fs::write(&path, "title = 'Somebody else'").unwrap();
    assert!(document.changed_on_disk());
}

#[test]
fn expectations_follow_their_balls_through_a_deletion() {
    let mut cradle = scene(include_str!("../scripts/newtons-cradle.toml"));
    Edit::Delete([Item::Ball(1)].into()).apply(&mut cradle);
    let about: Vec<_> =
        cradle.expects.iter().map(|expect| (expect.ball.unwrap(), expect.position.unwrap().0.x)).collect();
    assert_eq!(about, [(0, -20.0), (1, 20.0), (2, 40.0), (3, 275.0)]);
}

fn point() -> impl Strategy<Value = DVec2> {
    (0..6u8, 0..6u8).prop_map(|(x, y): (u8, u8)| dvec2(x.into(), y.into()) * 80.0)
}

fn edit() -> impl Strategy<Value = Edit> {
    let form = || prop::sample::select(&[Form::Wall, Form::Peg, Form::Arc][..]);
    let item = || {
        prop_oneof![
            (form(), 0..5usize).prop_map(|(form, index)| Item::Barrier(form, index)),
            (0..3usize).prop_map(Item::Ball),
            Just(Item::Crowd(0)),
            Just(Item::Launcher)
        ]
    };
    let items = || prop::collection::btree_set(item(), 1..4);
    prop_oneof![
        (point(), point(), 0..Role::VARIANTS.len()).prop_map(|(a, b, role)| Edit::AddBarrier(
            Form::Wall,
            Barrier { role: Role::VARIANTS[role], ..Barrier::chain([a, b]) }
        )),
        (form(), 0..3usize, point()).prop_map(|(form, index, at)| Edit::SetBarrier(
            form,
            index,
            Barrier::round(at, 9.0)
        )),
        (point(), point()).prop_map(|(at, velocity)| Edit::AddBall(BallTable::new(at, velocity, 5.0))),
        point().prop_map(Edit::PlaceLauncher),
        (items(), point()).prop_map(|(items, by)| Edit::Move(items, by)),
        (items(), point()).prop_map(|(items, by)| Edit::Duplicate(items, by)),
        (items(), point()).prop_map(|(items, at)| Edit::Turn(items, Reorientation::By(15.0), at)),
        (items(), point()).prop_map(|(items, at)| Edit::Turn(items, Reorientation::TopToBottom, at)),
        items().prop_map(Edit::Delete),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn undo_and_redo_retrace_any_edits_and_each_state_saves(level: bool, edits in prop::collection::vec(edit(), 1..8)) {
        let text = if level { library::LEVELS[23].text } else { library::SCENES[0].text };
        let mut document = Document::from_text(text.into()).unwrap();
        let mut states = vec![document.scene().clone()];
        for edit in edits {
            if document.change(false, |scene| drop(edit.apply(scene))).is_ok() {
                prop_assert_eq!(&scene(&document.text().unwrap()), &**document.scene());
                states.push(document.scene().clone());
            }
        }
        for state in states.iter().rev().skip(1) {
            document.undo();
            prop_assert_eq!(document.scene(), state);
        }
        prop_assert!(!document.has_unsaved_work() && document.text().unwrap() == text);
        for state in &states[1..] {
            document.redo();
            prop_assert_eq!(document.scene(), state);
        }
    }

    /// So coarse a grid makes parallel lines, zero lengths and overlaps common.
    #[test]
    fn no_position_of_the_handles_shows_a_bad_number(handles in prop::collection::vec(point(), 6), caps: bool) {
        for step in &STEPS {
            let sheet = (step.draw)(&Knobs { caps, ..Knobs::new(&handles) });
            let all = format!("{}{:?}", sheet.text(), sheet.marks);
            prop_assert!(!all.contains("NaN") && !all.contains("inf") && !sheet.verdict.0.is_empty(), "{}: {all}", step.title);
        }
    }
}
