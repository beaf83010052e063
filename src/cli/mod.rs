//! The command line.

mod check;
mod meter;
mod run;
mod solve;

use crate::physics::BallId;
use crate::scene::{MOST_FRAMES, Scene, SceneError, read_text};
use clap::{Args, Parser, Subcommand};
use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  carom                                   open the game
  carom scene.toml                        open a scene in the sandbox, or play a level
  carom run scene.toml --frames 600       print the state after 600 frames
  carom run scene.toml --frames 600 --every 1 --ball 0 --csv
                                          print one ball's path as a table
  carom check tests/scripts               run a folder of scripted tests
  carom hits scene.toml --frames 10       print every hit, with t and t2
  carom solve level.toml --write          find a level's solution and par

Exit status: 0 for success, 1 for a failed expectation, 2 for a bad file or call.";

/// A game, a sandbox and a lesson, built on exact swept-ball collision.
#[derive(Parser)]
#[command(name = "carom", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A scene to open in the sandbox, or a level to play
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct Frames {
    /// The scene file
    file: PathBuf,
    /// How many frames to run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_FRAMES))]
    frames: u64,
}

#[derive(Args)]
struct Output {
    /// Print a table of comma-separated values, in place of JSON
    #[arg(long)]
    csv: bool,
    /// Print only what is about ball N. Balls count from 0 as they are added, and keep that number when others go
    #[arg(long, value_name = "N")]
    ball: Option<usize>,
}

impl Output {
    fn ball(&self) -> Option<BallId> {
        self.ball.map(BallId)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Print the state after N frames as a line of JSON
    Run {
        #[command(flatten)]
        span: Frames,
        /// Also print frames 0, K, 2K and so on
        #[arg(long, value_name = "K")]
        every: Option<NonZeroU64>,
        #[command(flatten)]
        output: Output,
    },
    /// Hold scene files, or folders of them, to their expectations
    Check {
        /// Scene files, or folders whose .toml files are scenes
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Rewrite recorded expectations, and list what changed
        #[arg(long)]
        update: bool,
    },
    /// Print a line of JSON for each hit
    Hits {
        #[command(flatten)]
        span: Frames,
        #[command(flatten)]
        output: Output,
    },
    /// Print the mean and worst time of a frame
    Bench(Frames),
    /// Find a level's solution, and report its aim window and how simulated players fare
    Solve {
        /// The level file
        file: PathBuf,
        /// Store the solution and its par in the file
        #[arg(long)]
        write: bool,
        /// Print the report as a line of JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}\nThese commands need no window: run, check, hits, bench and solve. See `carom --help`.")]
    NoWindow(String),
}

/// How a command ended. The worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    Failed = 1,
    Refused = 2,
}

/// Runs the command that the program's arguments give.
pub fn main() -> ExitCode {
    let Arguments { file, command } = Arguments::parse();
    let out = &mut io::BufWriter::new(io::stdout());
    let ended = match command {
        None => open_window(file),
        Some(Command::Run { span, every, output }) => run::states(&span, every, &output, out),
        Some(Command::Hits { span, output }) => run::hits(&span, &output, out),
        Some(Command::Bench(span)) => run::bench(&span, out),
        Some(Command::Check { paths, update }) => Ok(check::check(&paths, update, out)),
        Some(Command::Solve { file, write, json }) => solve::solve(&file, write, json, out),
    };
    let flushed = io::Write::flush(out);
    let ended = match (ended, flushed) {
        (Ok(Status::Success), Err(error)) => Err(error.into()),
        (ended, _) => ended,
    };
    let status = match ended {
        Ok(status) => status,
        // The reader has all that it wanted.
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Success,
        Err(error) => {
            tell(format_args!("carom: {error}"));
            #[cfg(all(windows, feature = "game"))]
            show_if_unheard(&error);
            Status::Refused
        }
    };
    ExitCode::from(status as u8)
}

/// Reads a scene file, and tells of any key that has no effect. Returns its text too.
fn read_scene(file: &Path) -> Result<(Scene, String), SceneError> {
    let text = read_text(file)?;
    let scene = Scene::parse(&text).map_err(|error| error.in_file(file))?;
    for warning in scene.warnings(&text, file) {
        tell(format_args!("carom: warning: {warning}"));
    }
    Ok((scene, text))
}

/// Writes a line to standard error. Unlike `eprintln!` it does not panic if that is closed.
fn tell(message: std::fmt::Arguments) {
    _ = io::Write::write_fmt(&mut io::stderr(), format_args!("{message}\n"));
}

/// After a double click there is no console to tell.
#[cfg(all(windows, feature = "game"))]
fn show_if_unheard(error: &Error) {
    use std::os::windows::io::AsRawHandle;
    if io::stderr().as_raw_handle().is_null() {
        rfd::MessageDialog::new().set_title("Carom").set_description(error.to_string()).show();
    }
}

#[cfg(feature = "game")]
fn open_window(file: Option<PathBuf>) -> Result<Status, Error> {
    let document = file.map(|file| crate::app::Document::open(&file)).transpose()?;
    crate::app::run(document).map(|()| Status::Success).map_err(Error::NoWindow)
}

#[cfg(not(feature = "game"))]
fn open_window(_: Option<PathBuf>) -> Result<Status, Error> {
    Err(Error::NoWindow("this build has no window, since it was made without the `game` feature.".into()))
}
