//! A line on the terminal that says how far a long run has got.

use crate::script::Stage;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// A shorter run shows nothing.
const FIRST_AFTER: Duration = Duration::from_secs(2);
const EVERY: Duration = Duration::from_millis(200);

pub(super) struct Meter {
    name: String,
    frames: u64,
    /// When to write next; never, if standard error is no terminal.
    due: Option<Instant>,
    /// The characters that are on the line now.
    width: usize,
}

impl Meter {
    pub fn new(file: &Path, frames: u64) -> Self {
        let name = file.file_name().unwrap_or_default().display().to_string();
        Self { name, frames, due: io::stderr().is_terminal().then(|| Instant::now() + FIRST_AFTER), width: 0 }
    }

    pub fn show(&mut self, stage: &Stage) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + EVERY);
        let mut line = format!("{:.40}: {} of {} frames", self.name, stage.frame(), self.frames);
        if let Some(share) = stage.state().frame_share() {
            line += &format!(", and {:.1}% of the next", 100.0 * share);
        }
        _ = write!(io::stderr(), "\r{line:0$}", self.width);
        self.width = self.width.max(line.chars().count());
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if self.width > 0 {
            _ = write!(io::stderr(), "\r{:1$}\r", "", std::mem::take(&mut self.width));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.clear();
    }
}
