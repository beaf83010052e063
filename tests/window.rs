//! The real window, on a private display, worked with the mouse. It is a binary of its own so that
//! it does not share the processor with the other tests.

#![cfg(all(feature = "game", target_os = "linux"))]

use carom::scene::Scene;
use carom::script::{Stage, check};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

// For xdotool, in a window of 1280 × 720. Each `~` is a pause.
const DRAG_SPEED_TO_THE_TOP: &str = "mousemove 1072 159 ~ mousedown 1 ~ mousemove 1200 159 ~ mouseup 1 ~";
const CHOOSE_NAIVE: &str = "mousemove 1070 85 ~ mousedown 1 ~ mouseup 1 ~";
const RECORD: &str = "~ mousemove 555 20 ~ mousedown 1 ~ mouseup 1 ~ ~ ~ key Return ~ ~";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Opens the playground, makes the gestures, and returns what the Record button then saves.
fn try_recording(gestures: &str, pause: f64) -> Option<String> {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Running(server.spawn().expect("Xvfb is needed: `make test` installs it"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?);
    let home = tempfile::tempdir().unwrap();
    let scene = home.path().join("scene.toml");
    std::fs::copy("assets/scenes/01-playground.toml", &scene).unwrap();

    // With no session bus and no programs to find, there is no system dialog, and Return takes the offered path.
    let mut game = Command::new(env!("CARGO_BIN_EXE_carom"));
    game.arg(scene).env_clear().env("DBUS_SESSION_BUS_ADDRESS", "none:").env("DISPLAY", &display);
    game.envs(["HOME", "XDG_RUNTIME_DIR", "PATH"].map(|name| (name, home.path())));
    let game = Running(game.stderr(Stdio::null()).spawn().unwrap());
    let find = format!("search --sync --all --onlyvisible --pid {} --name Carom", game.0.id());
    let script = format!("{find} windowmove 0 0 windowfocus ~ ~ ~ ~ ~ ~ mousemove 600 20 ~ {gestures} {RECORD}");
    let script = script.replace('~', &format!("sleep {pause}"));
    Command::new("timeout").args(["200", "xdotool"]).args(script.split(' ')).env("DISPLAY", &display).status().unwrap();
    std::fs::read_to_string(home.path().join("playground-recording.toml")).ok()
}

/// The scene as it stood when it was recorded, and how many balls had escaped.
fn after(gestures: &str, cues: &[&str]) -> (Stage, usize) {
    // A busy machine draws slowly and may miss an input, so each try starts afresh and waits longer.
    let mut tries = [0.5, 1.0, 2.0, 4.0].into_iter().filter_map(|pause| try_recording(gestures, pause));
    let text = tries.find(|text| cues.iter().all(|cue| text.contains(cue))).expect("no recording had the cues");
    let scene = Scene::parse(&text).unwrap();
    assert_eq!(check(scene.clone()), []);
    let (frame, escaped) = (scene.expects[0].frame, scene.expects[0].escaped.unwrap());
    let mut stage = Stage::new(scene);
    stage.run_to(frame);
    (stage, escaped)
}

#[test]
fn dragging_the_speed_slider_speeds_the_balls_up_and_only_the_naive_test_loses_them() {
    let (stage, escaped) = after(DRAG_SPEED_TO_THE_TOP, &["speed = 20000.0"]);
    let squares: f64 = stage.state().balls().map(|ball| ball.velocity.length_squared()).sum();
    assert_eq!(stage.state().ball_count(), 28, "a drag on the panel must sling no ball");
    assert!((squares / 28.0).sqrt() / 60.0 > 10_000.0);
    assert_eq!(escaped, 0);

    let (_, escaped) = after(&format!("{DRAG_SPEED_TO_THE_TOP} {CHOOSE_NAIVE}"), &["speed = 20000.0", "naive"]);
    assert!(escaped > 0);
}
