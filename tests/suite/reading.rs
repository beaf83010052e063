//! Files as people write them, and files that must be refused.

use crate::{scene, seeded};
use carom::scene::{MOST_BYTES, Scene};
use carom::script::Stage;
use proptest::prelude::*;

const CLEAN: &str = "title = \"Бильярд 玉 🎱\"\n\n[[ball]]\nposition = [1.0, 2.0]\nradius = 3.0\n\n[[expect]]\nframe = 60\nmax_speed = 1.0\n";

#[test]
fn line_ends_a_byte_order_mark_and_whole_numbers_change_nothing() {
    for text in
        [CLEAN.replace('\n', "\r\n"), format!("\u{feff}{CLEAN}"), CLEAN.replace(".0", ""), CLEAN.replace("60", "60.0")]
    {
        assert_eq!(scene(&text), scene(CLEAN), "{text}");
    }
    assert_eq!(scene(CLEAN).title, "Бильярд 玉 🎱");
}

/// Each text, with the line and the words that its message must have.
pub const REFUSED: &[(&str, usize, &str)] = &[
    ("[[ball]]\nposition = [0, 0]\nraduis = 3", 3, "`ball[0].raduis`: unknown field"),
    ("# A typo\n[[bal]]\nposition = [0, 0]", 2, "`bal"),
    ("[world]\nrestitution = 0,5", 2, "`world.restitution`: a decimal needs a point"),
    ("[[ball]]\nposition = (1,2)", 2, "square brackets"),
    ("[[ball]]\nposition = 1, 2", 2, "square brackets"),
    ("[[wall]]\npoints = [(0, 0), (1, 2)]", 2, "square brackets"),
    ("[[wall]]\npoints = [0, 0, 800, 0]", 2, "as in [[0, 0], [1, 2]]"),
    ("[[wall]]\npoints = [0, 0], [800, 0]", 2, "as in [[0, 0], [1, 2]]"),
    ("[[at]]\nframe = 1\nspawn = [1, 1]", 3, "curly brackets"),
    ("[world]\ndrag = .5", 2, "as in 0.5"),
    ("[ball] # Mine.\nposition = [1, 2]", 1, "write [[ball]]"),
    ("[[wall]]\npoints = [[0, 0]]\n[wall]\npoints = [[1, 2]]", 3, "write [[wall]]"),
    ("[[world]]\ndrag = 1", 1, "write [world]"),
    ("[[ball]]\nposition = [1,5, 2]", 2, "`ball[0].position`: expected 2 numbers, found 3"),
    ("[[wall]]\npoints = [\n  [0, 0],\n  [1, 2, 3],\n]", 4, "`wall[0].points`: expected 2 numbers, found 3"),
    ("\n[[wall]]\nclosed = true", 2, "`wall[0].points`: is missing"),
    ("[[wall]]\npoints = []", 2, "`wall[0].points`: is missing or empty"),
    ("[[peg]]\ncenter = [0, 0]\nradius = 1\nangles = [0, 90]", 4, "`peg[0].angles`: does not belong"),
    ("[[ball]]\nposition = [0, 0]\n[[ball]]\nposition = [0, 0]\nradius = -1", 5, "`ball[1].radius`: is -1"),
    ("[[ball]]\nposition = [0, 0]\nmass = 0", 3, "`ball[0].mass`: is 0"),
    ("[[ball]]\nradius = 1", 1, "missing field `position`"),
    ("[world]\nframe_rate = 0", 2, "`world.frame_rate`: is 0"),
    ("[[ball]]\nposition = [0, 0]\nvelocity = [nan, 0]", 3, "`ball[0].velocity`: is NaN"),
    ("[[ball]]\nposition = [1e300, 0]", 2, "`ball[0].position`: is 1e300"),
    ("[[ball]]\nposition = [0, 0]\nradius = \"5\"", 3, "expected a number"),
    (
        "[[ball]]\nposition = [0, 0]\n[[expect]]\nframe = 1\nball = 1\nspin = 0",
        5,
        "`expect[0].ball`: there is no ball 1",
    ),
    ("[[expect]]\nframe = 1\ninside = 0", 3, "`expect[0].inside`: there is no closed wall 0"),
    ("[[expect]]\nframe = 1", 2, "nothing is expected"),
    ("[[expect]]\nframe = 1.5\nmax_speed = 1", 2, "`expect[0].frame`: expected a whole number"),
    ("[[expect]]\nframe = 1e9\nmax_speed = 1", 2, "`expect[0].frame`: must be at most"),
    ("[[at]]\nframe = 1\nspawn = { position = [0, 0], radius = -2 }", 3, "`at[0].spawn`: `radius` is -2"),
    (
        "[[crowd]]\ncount = 4e9\nwithin = [[0, 0], [1, 1]]\nradius = [1, 1]",
        2,
        "`crowd[0].count`: a scene holds at most",
    ),
    ("[world]\ndrag =\u{a0}1", 2, "non-breaking space"),
    ("[[wall]]\npoints = [[0, 0], [9, 0]]\nlimits = [-5, 5]", 3, "`wall[0].limits`: needs joint"),
    ("[[wall]]\npoints = [[0, 0], [9, 0]]\njoint = \"slider\"", 1, "`wall[0].axis`: a slider needs the direction"),
    ("[[wall]]\npoints = [[0, 0], [9, 0]]\njoint = \"hinge\"\nlimits = [5, 9]", 4, "0 must lie between them"),
    ("[[wall]]\npoints = [[0, 0], [9, 0]]\njoint = \"hinge\"\nmass = 0", 4, "`wall[0].mass`: is 0"),
    ("[[wall]]\npoints = [[0, 0], [9, 0]]\nfixed_to = 0", 3, "`wall[0].fixed_to`: wall 0 has no `joint`"),
    ("[[ball]]\nposition = [0, 0]\n[[link]]\nkind = \"rope\"\nball = 0", 5, "needs `to`, another ball, or `anchor`"),
    ("[[ball]]\nposition = [0, 0]\n[[link]]\nkind = \"rod\"\nball = 0\nto = 1", 6, "there is no [[ball]] 1"),
    ("[[at]]\nframe = 1\nremove_link = 0", 3, "there is no link 0"),
    ("version = 3\n[[spring]]\nstiffness = 1", 1, "`version`: this is format version 3"),
];

#[test]
fn a_fault_is_refused_with_its_line_and_key() {
    for &(text, line, words) in REFUSED {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let error = Scene::parse(&text).expect_err(&text);
            assert!(error.line == Some(line) && error.cause.contains(words), "{text}\n--> {error}");
        }
    }
}

#[test]
fn absurd_nesting_and_empty_or_huge_files_are_refused() {
    for text in [
        format!("title = {}", "[".repeat(200_000)),
        format!("a = {}", "{a = ".repeat(100_000)),
        format!("{}a = 1", "a.".repeat(100_000)),
    ] {
        assert!(Scene::parse(&text).unwrap_err().cause.len() < 500);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(Scene::load(file.path()).unwrap_err().cause, "the file is empty");
    file.as_file().set_len(MOST_BYTES + 1).unwrap();
    assert!(Scene::load(file.path()).unwrap_err().cause.contains("at most 64 MiB"));
}

#[test]
fn two_hundred_thousand_balls_load_and_run() {
    let text: String = (0..200_000)
        .map(|i| format!("[[ball]]\nposition = [{}, {}]\nvelocity = [60, 0]\n", i % 500 * 30, i / 500 * 30))
        .collect();
    let mut stage = Stage::new(scene(&text));
    stage.step();
    crate::assert_near(stage.state().ball(199_999).position, [14_971.0, 11_970.0]);
}

const SAMPLES: [&str; 5] = [
    include_str!("../../assets/scenes/10-bumpers.toml"),
    include_str!("../../assets/levels/03-heart-of-stone.toml"),
    include_str!("../released/levels/24-grand-carom.toml"),
    include_str!("../scripts/sliders-and-spawns.toml"),
    include_str!("../scripts/open-arc.toml"),
];
const NUMBERS: [&str; 12] = ["0", "-0.0", "1", "-1", "1e-300", "1e-12", "1e12", "-1e12", "99999", "0.01", "inf", "360"];

fn survives(text: &str) {
    if let Some(scene) = Scene::parse(text).ok().filter(|scene| scene.all_balls().count() < 1000) {
        let mut stage = Stage::new(scene.clone());
        // A frame at the limits of speed has billions of hits, and must pause like any other.
        for _ in 0..3 {
            stage.advance(carom::Budget::new(1_000_000));
        }
        for expect in scene.expects.iter() {
            drop(stage.failures(expect));
        }
        assert!(
            stage
                .state()
                .balls()
                .all(|ball| ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite()),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn extreme_numbers_never_panic(sample in 0..SAMPLES.len(), swaps in prop::collection::vec((any::<prop::sample::Index>(), 0..NUMBERS.len()), 1..4)) {
        let mut words: Vec<&str> = SAMPLES[sample].split_inclusive([' ', '\n', ',', '[', ']']).flat_map(|word| [&word[..word.len() - 1], &word[word.len() - 1..]]).collect();
        let numbers: Vec<usize> = (0..words.len()).filter(|&at| words[at].parse::<f64>().is_ok()).collect();
        for (place, number) in swaps.iter() {
words[*place.get(&numbers)] = NUMBERS[*number];
}
        survives(&words.concat());
    }

    #[test]
    fn damaged_text_never_panics(sample in 0..SAMPLES.len(), place: prop::sample::Index, cut in 0..12usize, patch in "[-\\[\\]{}=,.\"'#\\n\\r a-z0-9é玉]{0,4}") {
        let text = SAMPLES[sample];
        let at = place.index(text.len());
        survives(&format!("{}{patch}{}", &text[..at], &text[(at + cut).min(text.len())..]));
    }
}
