//! What only a real window shows: that it opens, wakes for input, and ends. It is a binary of its own
//! so that it does not share the processor with the other tests.
//!
//! Each input is sent once, to a window that has gone to sleep. So a busy machine only makes the test slower.

#![cfg(all(feature = "game", target_os = "linux"))]

use carom::scene::Scene;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const SIGINT: i32 = 2;
/// A program that has done nothing for this long is asleep.
const QUIET: Duration = Duration::from_millis(600);
const LOOK_EVERY: Duration = Duration::from_millis(20);
/// After this long, what is waited for is taken never to come.
const GIVE_UP: Duration = Duration::from_secs(200);

// For xdotool, in a window of 1280 × 720.
const CLICK: &str = "click 1";
const OPEN_THE_EDITOR: &str = "key e";
const POINT_AT_THE_PEG_TOOL: &str = "mousemove 1143 112";
const POINT_AT_THE_SCENE: &str = "mousemove 470 120";
/// The chord comes and goes within one frame.
const SAVE: &str = "key ctrl+s";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    game: Running,
    display: String,
    _server: Running,
}

impl Desktop {
    fn open(scene: &Path) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1280x720x24"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(server.spawn().expect("Xvfb is needed: `make test` installs it"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        // A test runner in the background hands its children an ignored SIGINT, which a terminal does not.
        let mut game = Command::new("/usr/bin/env");
        game.args(["--default-signal=INT", env!("CARGO_BIN_EXE_carom")]).arg(scene);
        game.env_clear().env("DISPLAY", &display);
        game.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, scene.parent().unwrap())));
        let game = Running(game.stderr(Stdio::null()).spawn().unwrap());
        let process = game.0.id();
        let desktop = Self { game, display, _server: server };
        desktop.send(&format!(
            "search --sync --all --onlyvisible --pid {process} --name Carom windowmove 0 0 windowfocus"
        ));
        desktop
    }

    /// Has xdotool do this, and waits until the game is asleep again.
    fn send(&self, script: &str) {
        let mut xdotool = Command::new("timeout");
        xdotool.args([&GIVE_UP.as_secs().to_string(), "xdotool"]).args(script.split(' '));
        assert!(xdotool.env("DISPLAY", &self.display).status().unwrap().success(), "{script}");
        let (mut last, mut quiet_since) = (None, Instant::now());
        wait_until("the window sleeps", || {
            let now = self.ticks_if_waiting();
            if now.is_none() || now != last {
                quiet_since = Instant::now();
            }
            last = now;
            quiet_since.elapsed() > QUIET
        });
    }

    /// The processor time of each of the game's threads, unless one is at work or is ready for it.
    fn ticks_if_waiting(&self) -> Option<Vec<String>> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.game.0.id())).unwrap();
        let ticks = threads.map(|thread| {
            let status = fs::read_to_string(thread.ok()?.path().join("stat")).ok()?;
            let (_name, rest) = status.rsplit_once(") ")?;
            let fields: Vec<&str> = rest.split(' ').collect();
            (fields[0] == "S").then(|| fields[11..13].join(" "))
        });
        ticks.collect()
    }
}

fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < GIVE_UP, "it never happened that {what}");
        sleep(LOOK_EVERY);
    }
}

#[test]
fn an_idle_window_hears_the_first_click_and_the_first_ctrl_c() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("scene.toml");
    fs::write(&file, "view = [[0, 0], [960, 640]]").unwrap();
    let mut desktop = Desktop::open(&file);
    for input in [OPEN_THE_EDITOR, POINT_AT_THE_PEG_TOOL, CLICK, POINT_AT_THE_SCENE, CLICK, SAVE] {
        desktop.send(input);
    }
    wait_until("a peg is saved", || Scene::load(&file).unwrap().pegs.len() == 1);

    let Running(game) = &mut desktop.game;
    Command::new("sh").args(["-c", &format!("kill -INT {}", game.id())]).status().unwrap();
    wait_until("the game ends", || game.try_wait().unwrap().is_some());
    assert_eq!(game.wait().unwrap().signal(), Some(SIGINT));
}
