//! The binary, called as a user calls it.

use serde_json::{Value, json};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
fn carom(arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    let done = command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
}

fn lines(arguments: &[&str]) -> Vec<Value> {
    let (status, output, errors) = carom(arguments);
    assert_eq!(status, 0, "{errors}");
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn write(folder: &Path, name: &str, text: &str) -> String {
    std::fs::write(folder.join(name), text).unwrap();
    folder.join(name).to_str().unwrap().into()
}

const MOVER: &str = "[[ball]]\nposition = [0, 0]\nvelocity = [60, 0]\n";

#[test]
fn run_prints_each_asked_frame_once() {
    let printed = lines(&["run", "tests/scripts/hit-at-frame-end.toml", "--frames", "5", "--every", "2"]);
    assert_eq!(printed.iter().map(|line| &line["frame"]).collect::<Vec<_>>(), [0, 2, 4, 5]);
    assert_eq!(printed[0]["balls"], json!([{"id": 0, "position": [0.0, 0.0], "velocity": [6000.0, 0.0], "spin": 0.0}]));
}

#[test]
fn run_counts_jams_and_crushes() {
    let counts = |file: &str, frames: &str| {
        let line = &lines(&["run", &format!("tests/scripts/{file}.toml"), "--frames", frames])[0];
        ["jams", "crushes"].map(|key| line[key].as_u64().unwrap())
    };
    assert_eq!(counts("gas", "20"), [0, 0]);
    assert!(counts("piston-crush", "300")[1] > 0);
    assert!(matches!(counts("corridor-wedged-sideways", "20"), [(1..), 0]));
}

#[test]
fn hits_prints_t_and_t2() {
    let [hit] = &lines(&["hits", "tests/scripts/point-head-on.toml", "--frames", "2"])[..] else {
        panic!("not one hit")
    };
    assert_eq!((&hit["frame"], &hit["ball"], &hit["other"]), (&json!(1), &json!(0), &json!({"wall": 0})));
    crate::assert_near([hit["t"].as_f64().unwrap(), hit["t2"].as_f64().unwrap()].into(), [0.25, 0.1]);
    assert_eq!(lines(&["hits", "tests/scripts/end-cap-glance.toml", "--frames", "20"])[0]["t2"], Value::Null);
}

#[test]
fn bench_counts_the_hits_and_gives_a_true_mean_and_worst() {
    let folder = tempfile::tempdir().unwrap();
    // The centre has 100 units of room and moves 300 a frame, so each frame has three hits.
    let walls = "[[wall]]\npoints = [[0, 0], [110, 0], [110, 110], [0, 110]]\nclosed = true\n";
    let ball = "[[ball]]\nposition = [55, 55]\nvelocity = [18000, 0]\nradius = 5";
    let file = write(folder.path(), "box.toml", &format!("{walls}{ball}"));
    let bench = |frames: u32| {
        let line = lines(&["bench", &file, "--frames", &frames.to_string()]).remove(0);
        assert_eq!((&line["frames"], &line["hits"]), (&json!(frames), &json!(3 * frames)));
        ["mean_ms", "worst_ms"].map(|key| line[key].as_f64().unwrap())
    };
    let [mean, worst] = bench(1);
    assert!(mean > 0.0 && mean == worst, "one frame is its own mean and worst: {mean}, {worst}");
    let [mean, worst] = bench(50);
    assert!(mean <= worst && worst < 50.0 * mean, "the worst frame is part of the total: {mean}, {worst}");
}

/// The command reads the file from a pipe, which the edited file replaces before that read ends.
#[test]
#[cfg(unix)]
fn no_command_overwrites_an_edit_that_was_made_while_it_ran() {
    let level = "[level]\nlauncher = [0, 0]\npar = 9\n[[wall]]\nrole = 'target'\npoints = [[-50, 90], [50, 90]]\n";
    let recording = format!("{MOVER}[[expect]]\nframe = 2\nrecorded = true\nposition = [3, 0]\n");
    for (command, flag, text) in [("solve", "--write", level), ("check", "--update", &recording)] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("scene.toml");
        assert!(Command::new("mkfifo").arg(&file).status().unwrap().success());
        let edited = format!("# Edited meanwhile.\n{text}");
        let (status, _, errors) = std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut pipe = std::fs::OpenOptions::new().write(true).open(&file).unwrap();
                std::io::Write::write_all(&mut pipe, text.as_bytes()).unwrap();
                std::fs::rename(write(folder.path(), "edited.toml", &edited), &file).unwrap();
            });
            carom(&[command, flag, file.to_str().unwrap()])
        });
        assert!(status == 2 && errors.contains("scene.toml: not saved: the file has changed"), "{command}: {errors}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), edited);
    }
}

#[test]
fn a_failure_gives_file_frame_expected_and_actual() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "сцена 玉.toml", &format!("{MOVER}[[expect]]\nframe = 2\nposition = [3, 0]"));
    let (status, _, errors) = carom(&["check", folder.path().to_str().unwrap()]);
    assert_eq!(status, 1);
    assert!(
        errors.starts_with(&format!("{file}: frame 2: position of ball 0: expected [3.0, 0.0], actual [2.0, 0.0]")),
        "{errors}"
    );
}

#[test]
fn every_kind_of_expectation_can_fail() {
    let crowded = "[level]\nlauncher = [0, 0]\npar = 1\n[[wall]]\npoints = [[-5, -5], [50, -5], [0, 50]]\nclosed = true\n[[ball]]\nposition = [0, 0]\n";
    for key in [
        "velocity = [1, 1]",
        "spin = 1",
        "within = [[70, 70], [80, 80]]",
        "inside = 0",
        "energy_ratio = [2, 3]",
        "max_speed = 59",
        "max_overlap = 0.5",
        "ball_count = 3",
        "escaped = 1",
        "sensed = 1",
        "targets_left = 1",
        "state = '0'",
    ] {
        let failures = carom::script::check(crate::scene(&format!("{crowded}{MOVER}[[expect]]\nframe = 0\n{key}")));
        assert_eq!(failures.len(), 1, "{key}");
    }
}

#[test]
fn a_bad_file_exits_with_2_and_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    for &(text, line, words) in crate::reading::REFUSED {
        let file = write(folder.path(), "bad.toml", text);
        for (status, output, errors) in [carom(&["check", &file]), carom(&["run", &file, "--frames", "1"])] {
            assert!(
                status == 2
                    && !output.contains('{')
                    && errors.contains(&format!("{file}:{line}: "))
                    && errors.contains(words),
                "{errors}"
            );
        }
    }
}

#[test]
fn nothing_to_check_and_bad_calls_exit_with_2() {
    let (empty, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = write(folder.path(), "quiet.toml", MOVER);
    let calls: [&[&str]; 6] = [
        &["check", empty.path().to_str().unwrap()],
        &["check", &file],
        &["check", "no-such-file.toml"],
        &["run", &file],
        &["run", &file, "--frames", "1", "--every", "0"],
        &["solve", &file],
    ];
    for call in calls {
        assert_eq!(carom(call).0, 2, "{call:?}");
    }
}

#[test]
fn update_rewrites_only_recorded_expectations() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "{MOVER}[[expect]]\nframe = 2\nrecorded = true\nposition = [3, 0] # old\n[[expect]]\nframe = 2\nvelocity = [61, 0]\n"
    );
    let file = write(folder.path(), "recording.toml", &text);
    let (status, output, _) = carom(&["check", "--update", &file]);
    assert!(status == 1 && output.contains("position of ball 0: [3.0, 0.0] is now [2.0, 0.0]"), "{output}");
    assert_eq!(std::fs::read_to_string(file).unwrap(), text.replace("[3, 0]", "[2.0, 0]"));
}

#[test]
fn a_closed_pipe_ends_run_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.args(["run", "tests/scripts/gas.toml", "--frames", "10000000", "--every", "1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr.len()), (Some(0), 0));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_names_the_commands_that_need_none() {
    let (status, _, errors) = carom(&[]);
    assert!(status == 2 && errors.contains("run, check, hits, bench and solve"), "{errors}");
}

#[test]
fn the_readme_shows_the_minimal_example() {
    assert!(include_str!("../../README.md").contains(include_str!("../../examples/minimal.rs")));
}

#[test]
fn csv_and_ball_follow_one_ball_though_an_earlier_one_is_drained() {
    let folder = tempfile::tempdir().unwrap();
    let drain = "[[wall]]\npoints = [[15, -5], [15, 5]]\nrole = 'drain'\n[[wall]]\npoints = [[40, 50], [40, 150]]\n";
    let file = write(folder.path(), "two.toml", &format!("{drain}{MOVER}{}", MOVER.replace("[0, 0]", "[0, 100]")));
    let (_, paths, _) = carom(&["run", &file, "--frames", "20", "--every", "20", "--ball", "1", "--csv"]);
    let rows: Vec<&str> = paths.lines().collect();
    assert_eq!(rows[..2], ["frame,seconds,ball,x,y,vx,vy,spin,radius,mass", "0,0.0,1,0.0,100.0,60.0,0.0,0.0,10.0,1.0"]);
    assert!(rows.len() == 3 && rows[2].ends_with(",1,20.0,100.0,60.0,0.0,0.0,10.0,1.0"), "{paths}");

    let (_, hits, _) = carom(&["hits", &file, "--frames", "40", "--csv"]);
    let rows: Vec<Vec<&str>> = hits.lines().map(|row| row.split(',').collect()).collect();
    assert!(rows.iter().all(|row| row.len() == 15), "{hits}");
    assert_eq!(rows[1..].iter().map(|row| row[2..5].join(" ")).collect::<Vec<_>>(), ["0 sensor 0", "1 wall 1"]);
    assert!((rows[2][1].parse::<f64>().unwrap() - 0.5).abs() < 1e-9);
    assert_eq!(lines(&["hits", &file, "--frames", "40", "--ball", "1"]).len(), 1);

    let (status, _, errors) = carom(&["run", &file, "--frames", "1", "--ball", "2"]);
    assert!(status == 2 && errors.contains("there is no ball 2"), "{errors}");
}

#[test]
fn check_says_in_which_second_two_runs_part() {
    let folder = tempfile::tempdir().unwrap();
    let mut stage = carom::script::Stage::new(crate::scene(MOVER));
    stage.run_to(400);
    let recording = carom::script::record(&mut stage).to_text("").unwrap();
    assert_eq!(carom(&["check", &write(folder.path(), "same.toml", &recording)]).0, 0);
    let changed = write(folder.path(), "changed.toml", &format!("{recording}[[at]]\nframe = 150\ndrag = 1e-9"));
    let (status, _, errors) = carom(&["check", &changed]);
    assert!(status == 1 && errors.contains("part between frames 120 and 180"), "{errors}");
    assert_eq!(errors.matches(": state:").count(), 1, "{errors}");
}

#[test]
fn a_key_with_no_effect_or_an_unclear_one_is_pointed_out_and_the_scene_still_runs() {
    let folder = tempfile::tempdir().unwrap();
    let spawn = "[[at]]\nframe = 5\nspawn = { position = [0, 90] }\n";
    let removal = "[[ball]]\nposition = [0, 90]\n[[at]]\nframe = 1\nremove_ball = 1\n";
    let expectation = "[[expect]]\nframe = 2\nposition = [2, 0]";
    for (more, warning) in [
        ("[[peg]]\ncenter = [0, 50]\nradius = 1\ntravel = 9".into(), Some(":7: `peg[0].travel`: has no effect")),
        ("[[peg]]\ncenter = [0, 50]\nradius = 1\ntravel = 9\nvelocity = [1, 0]".into(), None),
        (format!("{spawn}[[at]]\nframe = 4\nremove_ball = 1"), Some(":9: `at[1].remove_ball`: has no effect")),
        (format!("{spawn}[[at]]\nframe = 5\nthrow = {{ ball = 1, velocity = [0, 1] }}"), None),
        (
            "[[peg]]\ncenter = [0, 50]\nradius = 1\nrest = 9\njoint = 'hinge'".into(),
            Some(":7: `peg[0].rest`: has no effect"),
        ),
        ("[[at]]\nframe = 1\npress = 'left'".into(), Some(":6: `at[0].press`: has no effect")),
        (format!("{removal}{expectation}"), Some("`version = 2`")),
        (expectation.into(), None),
    ] {
        let file = write(folder.path(), "scene.toml", &format!("{MOVER}{more}"));
        let (status, _, errors) = carom(&["run", &file, "--frames", "9"]);
        assert!(
            status == 0 && warning.map_or(errors.is_empty(), |warning| errors.contains(warning)),
            "{more}\n{errors}"
        );
    }
}
