//! Keys that are valid, but have no effect or a surprising one. They earn a warning and no refusal, since the editor
//! may save them.

use super::read::{SceneError, locate};
use super::validate::Fault;
use super::validate::count_at;
use super::{Barrier, Cue, Form, Role, Scene};
use std::collections::BTreeSet;
use std::path::Path;

/// To find a warning's line, the whole text is parsed again.
const MOST_WARNINGS: usize = 3;

impl Scene {
    /// The first few such keys of its text.
    pub(crate) fn warnings(&self, text: &str, file: &Path) -> Vec<SceneError> {
        let faults = self.idle_wall_keys().chain(self.idle_cues()).chain(self.unstated_version());
        faults.take(MOST_WARNINGS).map(|fault| locate(text, &fault).in_file(file)).collect()
    }

    /// In a file without a version, `ball` means what it did in version 1. That differs once a ball has been removed.
    fn unstated_version(&self) -> Option<Fault> {
        let has_drain = self.level.is_none() && self.barriers().any(|(_, barrier)| barrier.role == Role::Drain);
        let removes = |cue: &Cue| cue.remove_ball.or(cue.ball_count).or(cue.fit_count).is_some();
        let is_ambiguous = self.version.is_none() && (has_drain || self.cues.iter().any(removes));
        let index = self.expects.iter().position(|expect| is_ambiguous && expect.is_about_a_ball())?;
        let cause = "counts only the balls that are left. Begin the file with `version = 2` to name a ball for life, \
            as `[[at]]` does, or with `version = 1` to keep this meaning";
        Some(Fault { table: "expect", index: Some(index), key: "ball", item: None, cause: cause.into() })
    }

    fn idle_wall_keys(&self) -> impl Iterator<Item = Fault> {
        let lists = [(Form::Wall, &self.walls), (Form::Peg, &self.pegs), (Form::Arc, &self.arcs)];
        lists.into_iter().flat_map(|(form, barriers)| {
            barriers.iter().enumerate().filter_map(move |(index, barrier)| {
                let (key, cause) = idle_wall_key(barrier)?;
                Some(idle_key(form.table(), index, key, cause.into()))
            })
        })
    }

    fn idle_cues(&self) -> impl Iterator<Item = Fault> {
        let has_paddle = self.barriers().any(|(_, barrier)| barrier.role == Role::Paddle);
        let has_flipper = self.barriers().any(|(_, barrier)| barrier.key.is_some());
        let mut cues: Vec<(usize, &Cue)> = self.cues.iter().enumerate().collect();
        cues.sort_by_key(|(_, cue)| cue.frame);
        let counts = self.id_counts();
        let mut removed = BTreeSet::new();
        cues.into_iter().filter_map(move |(index, cue)| {
            let ids = count_at(&counts, cue.frame + 1);
            let mut keys = named_balls(cue).map(|(key, _)| key).chain(cue.spawn.as_ref().map(|_| "spawn"));
            let ignored = keys.next().filter(|_| self.level.is_some());
            let missing = named_balls(cue).find(|(_, id)| *id >= ids || removed.contains(id));
            removed.extend(cue.remove_ball);
            let (key, cause) = match (ignored, missing) {
                (Some(key), _) => (key, "a level's balls are its own".into()),
                (_, Some((key, id))) => (key, format!("there is no ball {id} at frame {}", cue.frame)),
                _ if cue.paddle.is_some() && !has_paddle => ("paddle", "no wall has role = \"paddle\"".into()),
                _ if cue.press.is_some() && !has_flipper => ("press", "no wall has a `key`".into()),
                _ if cue.winch.is_some_and(|winch| winch.speed == Some(0.0)) => ("winch", "its `speed` is 0".into()),
                _ => return None,
            };
            Some(idle_key("at", index, key, cause))
        })
    }
}

/// The first key of a wall that has no effect, and why.
fn idle_wall_key(barrier: &Barrier) -> Option<(&'static str, &'static str)> {
    let is_across_axis = barrier.axis.is_some_and(|axis| axis.0.dot(barrier.velocity.0) == 0.0);
    let keys = [
        (barrier.travel.is_some() && barrier.velocity.is_zero(), "travel", "there is no `velocity` to travel at"),
        (barrier.rest != 0.0 && barrier.stiffness == 0.0, "rest", "there is no spring without `stiffness`"),
        (!barrier.velocity.is_zero() && is_across_axis, "velocity", "a slider moves only along its `axis`"),
        (barrier.pivot.is_some() && barrier.axis.is_some(), "pivot", "a slider does not turn"),
    ];
    keys.into_iter().find_map(|(is_idle, key, cause)| is_idle.then_some((key, cause)))
}

/// Each key of a cue that names a ball, with that ball's id.
fn named_balls(cue: &Cue) -> impl Iterator<Item = (&'static str, usize)> {
    let named = [
        cue.move_ball.map(|moved| ("move_ball", moved.ball)),
        cue.hold.map(|hold| ("hold", hold.ball)),
        cue.throw.map(|throw| ("throw", throw.ball)),
        cue.remove_ball.map(|ball| ("remove_ball", ball)),
    ];
    named.into_iter().flatten()
}

fn idle_key(table: &'static str, index: usize, key: &'static str, cause: String) -> Fault {
    Fault { table, index: Some(index), key, item: None, cause: format!("has no effect, since {cause}") }
}
