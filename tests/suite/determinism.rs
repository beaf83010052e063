//! The same bits on every run, and after going back in time.

use crate::{scene, scenes_in};
use bevy::math::dvec2;
use carom::rules::Rollout;
use carom::scene::{Action, BallTable, Scene, Xy};
use carom::script::{Stage, check, record, update};

const HEXAGON: &str = include_str!("../scripts/spinning-hexagon.toml");

/// These are recorded, not derived: they pin the bits across builds and platforms. A deliberate
/// change to the physics changes them, and breaks users' recordings too.
#[test]
fn state_hashes_are_pinned() {
    let texts = [
        HEXAGON,
        include_str!("../scripts/gas.toml"),
        include_str!("../scripts/pile.toml"),
        include_str!("../scripts/crowd-in-a-drum.toml"),
        include_str!("../../assets/scenes/10-bumpers.toml"),
    ];
    let hashes = texts.map(|text| {
        let mut stage = Stage::new(scene(text));
        stage.run_to(300);
        stage.state_hash()
    });
    assert_eq!(
        hashes,
        ["cba2fd0fb0b0a61c", "823c281ee0b99805", "7b7fe02a4fe6ef4b", "6eec02f33c08b28d", "27b3382b81709cad"]
    );
}

#[test]
fn entities_and_the_bare_physics_give_the_same_bits() {
    for (name, scene) in scenes_in("assets/scenes").into_iter().filter(|(_, scene)| scene.cues.is_empty()) {
        let (mut stage, mut bare) = (Stage::new(scene.clone()), Rollout::new(scene));
        stage.run_to(90);
        for _ in 0..90 {
            bare.step();
        }
        assert!(stage.state().balls().eq(bare.state.balls()), "{name}");
    }
}

/// A spell in the sandbox.
fn meddle(frames: u64) -> Stage {
    let mut stage = Stage::new(scene(&format!("{HEXAGON}\n[[wall]]\nrole = 'paddle'\npoints = [[-40, 0], [40, 0]]")));
    for frame in 0..frames {
        let actions = [
            Action::Spawn(Box::new(BallTable::new(dvec2(3.0, 7.0), dvec2(900.0, 10.0), 9.0))),
            Action::Paddle(Xy(dvec2(frame as f64 % 90.0, -100.0))),
            Action::Radius(8.0 + frame as f64 % 5.0),
            Action::BallCount(15 + frame as usize % 20),
            Action::Speed(20.0),
            Action::Restitution(0.1 * (frame % 7) as f64),
            Action::WallPace((frame % 3) as f64),
            Action::FrameRate(50.0 + frame as f64 % 20.0),
        ];
        if frame % 37 == 0 {
            stage.act(actions[frame as usize / 37 % actions.len()].clone());
        }
        stage.step();
    }
    stage
}

#[test]
fn a_recording_passes_until_a_number_changes_and_an_update_mends_it() {
    let text = record(&mut meddle(600)).to_text("").unwrap();
    assert_eq!(check(scene(&text)), []);

    let mut changed: Scene = scene(&text.replacen("speed = 20.0", "speed = 20.000000001", 1));
    assert!(!check(changed.clone()).is_empty());
    assert!(update(&mut changed).iter().any(|change| change.subject == "state"));
    assert_eq!(check(changed), []);
}

#[test]
fn a_recording_names_balls_by_id_after_one_has_been_removed() {
    let balls = [0, 100, 200].map(|x| format!("[[ball]]\nposition = [{x}, 0]\nvelocity = [0, 60]\n")).concat();
    let mut stage = Stage::new(scene(&balls));
    stage.act(Action::RemoveBall(0));
    stage.step();
    let recording = scene(&record(&mut stage).to_text("").unwrap());
    let named = recording.expects.iter().filter_map(|expect| Some((expect.ball?, expect.position?.0.x)));
    assert_eq!(named.collect::<Vec<_>>(), [(1, 100.0), (2, 200.0)]);
    assert_eq!(check(recording), []);
}
