//! What only a real window shows: that it opens, wakes for input, and ends. It is a binary of its own
//! so that it does not share the processor with the other tests.

#![cfg(all(feature = "game", target_os = "linux"))]

use carom::scene::Scene;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

const SIGINT: i32 = 2;

// For xdotool, in a window of 1280 × 720. Each `~` is a pause, and `REST` is long enough for the window to sleep.
const REST: &str = "~ sleep 1.5";
const CLICK: &str = "mousedown 1 sleep 0.1 mouseup 1 ~";
const OPEN_THE_EDITOR: &str = "key e ~";
const POINT_AT_THE_PEG_TOOL: &str = "mousemove 1143 112";
const POINT_AT_THE_SCENE: &str = "mousemove 470 120";
/// The chord comes and goes within one frame. With no system dialog, Return takes the path that is offered.
const SAVE_AS: &str = "key ctrl+shift+s ~ ~ ~ key Return ~";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Draws a peg, saves, and presses Ctrl+C in the terminal. Returns the saved scene, and how the program ended.
fn draw_a_peg(pause: f64) -> Option<(Scene, Option<ExitStatus>)> {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Running(server.spawn().expect("Xvfb is needed: `make test` installs it"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take()?).lines().next()?.ok()?);
    let home = tempfile::tempdir().unwrap();
    let scene = home.path().join("scene.toml");
    std::fs::write(&scene, "title = 'Mine'\nview = [[0, 0], [960, 640]]").unwrap();

    // A test runner in the background hands its children an ignored SIGINT, which a terminal does not.
    let mut game = Command::new("/usr/bin/env");
    game.args(["--default-signal=INT", env!("CARGO_BIN_EXE_carom")]).arg(scene);
    // With no session bus and no programs to find, there is no system dialog.
    game.env_clear().env("DBUS_SESSION_BUS_ADDRESS", "none:").env("DISPLAY", &display);
    game.envs(["HOME", "XDG_RUNTIME_DIR", "PATH"].map(|name| (name, home.path())));
    let mut game = Running(game.stderr(Stdio::null()).spawn().unwrap());
    let process = game.0.id();

    let find = format!("search --sync --all --onlyvisible --pid {process} --name Carom windowmove 0 0 windowfocus");
    let draw = format!("{POINT_AT_THE_PEG_TOOL} {REST} {CLICK} {POINT_AT_THE_SCENE} {REST} {CLICK}");
    let script =
        format!("{find} ~ ~ ~ ~ ~ ~ {OPEN_THE_EDITOR} {draw} {SAVE_AS} {REST}").replace('~', &format!("sleep {pause}"));
    Command::new("timeout").args(["200", "xdotool"]).args(script.split(' ')).env("DISPLAY", &display).status().unwrap();

    Command::new("sh").args(["-c", &format!("kill -INT {process}")]).status().unwrap();
    std::thread::sleep(Duration::from_secs_f64(2.0 * pause));
    Some((Scene::load(&home.path().join("mine.toml")).ok()?, game.0.try_wait().unwrap()))
}

#[test]
fn an_idle_window_hears_the_first_click_and_the_first_ctrl_c() {
    // A busy machine draws slowly and may miss an input, so each try starts afresh and waits longer.
    let mut tries = [0.5, 1.0, 2.0, 4.0].into_iter().filter_map(draw_a_peg);
    let (_, ended) = tries.find(|(scene, _)| scene.pegs.len() == 1).expect("no try saved a peg");
    assert_eq!(ended.and_then(|status| status.signal()), Some(SIGINT));
}
