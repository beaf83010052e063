//! Reading the progress that earlier releases saved.

use toml::{Table, Value};

/// Brings it to version 3. Version 1 has fewer keys than version 2, and is otherwise the same.
pub fn from_version_2(progress: &mut Table) {
    rename(progress, "scores", "old_scores");
    rename(progress, "run_best", "old_run_best");
    // Whoever turned the sound down does not want loud music.
    if let Some(Value::Table(options)) = progress.get_mut("options")
        && let Some(volume) = options.get("volume").cloned()
    {
        options.insert("music".into(), volume);
    }
    if let Some(Value::Table(run)) = progress.get_mut("run") {
        restart_round(run);
    }
}

/// A run keeps its round and its table. The round's board and quota are new, so it has all its shots again.
fn restart_round(run: &mut Table) {
    let pieces = run.get("table").and_then(Value::as_array).map_or(0, Vec::len);
    let is_placing = run.get("round").and_then(Value::as_integer) == Some(pieces as i64 + 2);
    rename(run, "banked", "old_banked");
    run.extend(toml::toml! {
        stake = 1
        banked = 0
        bonuses = 0
        shots = []
        is_placing = is_placing
    });
}

fn rename(table: &mut Table, old: &str, new: &str) {
    if let Some(value) = table.remove(old) {
        table.insert(new.into(), value);
    }
}
