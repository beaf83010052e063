//! The real window, on a private display, worked with the mouse.

use crate::commands::{carom, lines};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// Pixels in a window of 1280 × 720.
const SPEED_SLIDER: &str = "1072 159";
const SPEED_SLIDER_END: &str = "1200 159";
const NAIVE_BUTTON: &str = "1070 85";
const RECORD_BUTTON: &str = "555 20";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn dragging_the_speed_slider_speeds_the_balls_up_and_only_the_naive_test_loses_them() {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Running(server.spawn().expect("Xvfb is needed: `make test` installs it"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let home = tempfile::tempdir().unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_carom"));
    // With no session bus and no programs to find, there is no system dialog, and a path is typed.
    game.arg(std::path::absolute("assets/scenes/01-playground.toml").unwrap())
        .env_clear()
        .env("DBUS_SESSION_BUS_ADDRESS", "none:");
    game.env("DISPLAY", &display).envs(["HOME", "XDG_RUNTIME_DIR", "PATH"].map(|name| (name, home.path())));
    let game = Running(game.stderr(Stdio::null()).spawn().unwrap());
    let xdotool = |script: &str| {
        let done = Command::new("timeout")
            .args(["120", "xdotool"])
            .args(script.split(' '))
            .env("DISPLAY", &display)
            .output()
            .unwrap();
        assert!(done.status.success(), "xdotool {script}: {}", String::from_utf8_lossy(&done.stderr));
    };
    xdotool(&format!(
        "search --sync --all --onlyvisible --pid {} --name Carom windowmove 0 0 windowfocus sleep 3",
        game.0.id()
    ));

    // A busy machine draws slowly and may miss an input, so each try waits longer.
    let record = |name: &str, gesture: &str, key: &str| {
        let file = home.path().join(name).to_str().unwrap().to_owned();
        let recorded = [0.5, 1.0, 2.0, 4.0].into_iter().any(|pause| {
            _ = std::fs::remove_file(&file);
            let script = format!("{gesture} ~ ~ mousemove {RECORD_BUTTON} ~ click 1 ~ ~ ~ key ctrl+a ~ type {file}");
            xdotool(&script.replace('~', &format!("sleep {pause}")));
            xdotool(&format!("sleep {pause} key Return sleep {pause} sleep {pause}"));
            std::fs::read_to_string(&file).is_ok_and(|text| text.contains(key))
        });
        assert!(recorded, "no recording with `{key}` was made");
        assert_eq!(carom(&["check", &file]).0, 0);
        let whole = carom::scene::Scene::load(file.as_ref()).unwrap().expects.remove(0);
        (lines(&["run", &file, "--frames", &whole.frame.to_string()]).remove(0), whole.escaped.unwrap())
    };

    let drag = format!("mousemove {SPEED_SLIDER} ~ mousedown 1 ~ mousemove {SPEED_SLIDER_END} ~ mouseup 1");
    let (state, escaped) = record("swept.toml", &drag, "speed = 20000.0");
    let balls = state["balls"].as_array().unwrap();
    let squares: f64 = balls
        .iter()
        .flat_map(|ball| ball["velocity"].as_array().unwrap())
        .map(|part| part.as_f64().unwrap().powi(2))
        .sum();
    assert_eq!((balls.len(), escaped), (28, 0), "the drag on the panel must sling no ball, and the sweep lose none");
    assert!((squares / 28.0).sqrt() / 60.0 > 10_000.0);

    assert!(record("naive.toml", &format!("mousemove {NAIVE_BUTTON} ~ click 1"), "naive").1 > 0);
}
