//! Saving loses nothing: no bit, no comment, and no old file when the write fails.

use crate::arenas::{Kind, arena};
use crate::{scene, seeded};
use bevy::math::dvec2;
use carom::scene::{BallTable, Scene, write_atomically};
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
    assert_eq!(edited.to_text(HAND_WRITTEN).unwrap(), HAND_WRITTEN.replace("[50, 0]", "[62.5, 0.0]"));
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

#[test]
fn a_failed_write_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let (file, taken) = (folder.path().join("scene.toml"), folder.path().join("folder.toml"));
    write_atomically(&file, "old").unwrap();
    std::fs::create_dir(&taken).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    for path in [&file, &taken, &folder.path().join("missing/scene.toml")] {
        assert!(write_atomically(path, "new").is_err(), "{}", path.display());
    }
    assert_eq!(
        (std::fs::read_to_string(file).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
        ("old", 2)
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn save_then_load_keeps_every_bit(seed: u64, bits in prop::array::uniform4(any::<f64>().prop_map(|n| n % 1e12)), title: String, over: bool) {
        let mut saved = arena(seed, Kind { most_balls: 6.0, top_speed: 1e4, moving: true, overfull: true, forces: true });
        saved.balls.push(BallTable::new(dvec2(bits[0], bits[1]), dvec2(bits[2], -0.0), bits[3].abs()));
        saved.title = title;
        let loaded = Scene::parse(&saved.to_text(if over { HAND_WRITTEN } else { "" }).unwrap()).unwrap();
        let all_bits = |scene: &Scene| format!("{:?}", scene.all_balls().collect::<Vec<_>>());
        prop_assert_eq!(all_bits(&loaded), all_bits(&saved));
        prop_assert_eq!(loaded, saved);
    }
}
