//! Saving loses nothing: no bit, no comment and no line end.

use crate::arenas::{Kind, arena};
use crate::{scene, seeded};
use bevy::math::dvec2;
use carom::scene::{BallTable, Scene};
use proptest::prelude::*;

const HAND_WRITTEN: &str = "\
# About this file.

[[ball]] # the cue
position = [0, 0]   # the spot
radius = 10

# A floor.
[[wall]]
points = [
  [-100, -50], # left
  [100, -50],
]

# The red.
[[ball]]
position = [50, 0] # near

[[expect]]
frame = 1 # at once
max_speed = 1
";

#[test]
fn an_unchanged_file_is_saved_as_it_was_written() {
    for entry in std::fs::read_dir("tests/scripts").unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assert_eq!(scene(&text).to_text(&text).unwrap(), text);
    }
}

#[test]
fn an_edit_rewrites_only_its_own_value() {
    let mut edited = scene(HAND_WRITTEN);
    edited.balls[1].position.0.x = 62.5;
    assert_eq!(edited.to_text(HAND_WRITTEN).unwrap(), HAND_WRITTEN.replace("[50, 0]", "[62.5, 0]"));
}

#[test]
fn comments_stay_with_their_tables_when_others_come_and_go() {
    let mut edited = scene(HAND_WRITTEN);
    edited.balls.remove(0);
    edited.balls.push(BallTable::new(dvec2(9.0, 9.0), dvec2(0.0, 0.0), 2.0));
    (edited.world.restitution, edited.title) = (0.5, "Quote \" and \\ and\nline".into());
    let text = edited.to_text(HAND_WRITTEN).unwrap();
    assert_eq!(scene(&text), edited);
    for kept in [
        "# About this file.",
        "# A floor.\n[[wall]]",
        "# left",
        "# The red.\n[[ball]]\nposition = [50, 0] # near",
        "# at once",
    ] {
        assert!(text.contains(kept), "`{kept}` is gone from:\n{text}");
    }
}

const INLINE: &str = "\
world = { restitution = 0.5 } # soft
ball = [ # two of them
  { position = [0, 0] }, # the cue
  # The red.
  { position = [50, 0], radius = 4 }, # near
]
expect = [{ frame = 1, max_speed = 1 }, # why
          { frame = 2, max_speed = 2 } # last
]
";

#[test]
fn an_edit_inside_brackets_rewrites_only_its_own_number() {
    let mut edited = scene(INLINE);
    edited.world.restitution = 0.25;
    edited.balls[1].position.0.y = 7.5;
    edited.expects[0].max_speed = Some(3.0);
    let wanted = INLINE.replace("0.5", "0.25").replace("[50, 0]", "[50, 7.5]").replace("speed = 1", "speed = 3.0");
    assert_eq!(edited.to_text(INLINE).unwrap(), wanted);

    let mut edited = scene(HAND_WRITTEN);
    edited.walls[0].points[1].0.x = 120.0;
    assert_eq!(edited.to_text(HAND_WRITTEN).unwrap(), HAND_WRITTEN.replace("[100, -50]", "[120.0, -50]"));
}

#[test]
fn comments_stay_with_inline_tables_when_others_come_and_go() {
    let mut edited = scene(INLINE);
    edited.balls.remove(0);
    edited.balls.push(BallTable::new(dvec2(9.0, 9.0), dvec2(0.0, 0.0), 2.0));
    edited.expects.remove(0);
    let wanted = INLINE
        .replace("  { position = [0, 0] }, # the cue\n", "")
        .replace("# near\n", "# near\n  { position = [9.0, 9.0], radius = 2.0 },\n")
        .replace("{ frame = 1, max_speed = 1 }, # why\n", "");
    assert_eq!(edited.to_text(INLINE).unwrap(), wanted);
}

#[test]
fn a_new_key_in_a_table_of_several_lines_gets_a_line_of_its_own() {
    let text = "world = {\n  restitution = 0.5, # soft\n}\n";
    let mut edited = scene(text);
    edited.world.friction = 0.25;
    assert_eq!(edited.to_text(text).unwrap(), text.replace("soft\n", "soft\n  friction = 0.25,\n"));
}

#[test]
fn line_ends_and_the_byte_order_mark_are_kept() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for text in [HAND_WRITTEN, INLINE] {
        let mut edited = scene(text);
        edited.title = "Two\nlines".into();
        edited.balls.push(BallTable::new(dvec2(9.0, 9.0), dvec2(0.0, 0.0), 2.0));
        let saved = edited.to_text(&windows(text)).unwrap();
        assert_eq!(saved, windows(&edited.to_text(text).unwrap()));
        assert_eq!(scene(&saved), edited);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn save_then_load_keeps_every_bit(seed: u64, bits in prop::array::uniform4(any::<f64>().prop_map(|n| n % 1e12)), title: String, over in prop::sample::select(&["", HAND_WRITTEN, INLINE][..])) {
        let mut saved = arena(seed, Kind { most_balls: 6.0, top_speed: 1e4, moving: true, overfull: true, forces: true });
        saved.balls.push(BallTable::new(dvec2(bits[0], bits[1]), dvec2(bits[2], -0.0), bits[3].abs()));
        saved.title = title;
        let loaded = Scene::parse(&saved.to_text(over).unwrap()).unwrap();
        let all_bits = |scene: &Scene| format!("{:?}", scene.all_balls().collect::<Vec<_>>());
        prop_assert_eq!(all_bits(&loaded), all_bits(&saved));
        prop_assert_eq!(loaded, saved);
    }
}
