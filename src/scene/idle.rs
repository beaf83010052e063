//! Keys that are valid, but can have no effect. They earn a warning and no refusal, since the editor may save them.

use super::validate::Fault;
use super::{Cue, Form, Role, Scene};
use std::collections::BTreeSet;

impl Scene {
    pub(super) fn idle_keys(&self) -> impl Iterator<Item = Fault> {
        self.idle_travels().chain(self.idle_cues())
    }

    fn idle_travels(&self) -> impl Iterator<Item = Fault> {
        let lists = [(Form::Wall, &self.walls), (Form::Peg, &self.pegs), (Form::Arc, &self.arcs)];
        lists.into_iter().flat_map(|(form, barriers)| {
            let idle = barriers
                .iter()
                .enumerate()
                .filter(|(_, barrier)| barrier.travel.is_some() && barrier.velocity.is_zero());
            idle.map(move |(index, _)| {
                idle_key(form.table(), index, "travel", "there is no `velocity` to travel at".into())
            })
        })
    }

    fn idle_cues(&self) -> impl Iterator<Item = Fault> {
        let has_paddle = self.barriers().any(|(_, barrier)| barrier.role == Role::Paddle);
        let has_flipper = self.barriers().any(|(_, barrier)| barrier.key.is_some());
        let mut cues: Vec<(usize, &Cue)> = self.cues.iter().enumerate().collect();
        cues.sort_by_key(|(_, cue)| cue.frame);
        // The most serials that can have been given out.
        let mut serials = if self.sources.is_empty() { self.ball_count() as u64 } else { u64::MAX };
        let mut removed = BTreeSet::new();
        cues.into_iter().filter_map(move |(index, cue)| {
            let added = cue.ball_count.unwrap_or(0) + cue.fit_count.unwrap_or(0) + usize::from(cue.spawn.is_some());
            serials = serials.saturating_add(added as u64);
            let mut keys = named_balls(cue).map(|(key, _)| key).chain(cue.spawn.as_ref().map(|_| "spawn"));
            let ignored = keys.next().filter(|_| self.level.is_some());
            let missing = named_balls(cue).find(|(_, serial)| *serial >= serials || removed.contains(serial));
            removed.extend(cue.remove_ball);
            let (key, cause) = match (ignored, missing) {
                (Some(key), _) => (key, "a level's balls are its own".into()),
                (_, Some((key, serial))) => (key, format!("there is no ball {serial} at frame {}", cue.frame)),
                _ if cue.paddle.is_some() && !has_paddle => ("paddle", "no wall has role = \"paddle\"".into()),
                _ if cue.press.is_some() && !has_flipper => ("press", "no wall has a `key`".into()),
                _ => return None,
            };
            Some(idle_key("at", index, key, cause))
        })
    }
}

/// Each key of a cue that names a ball, with that ball's serial.
fn named_balls(cue: &Cue) -> impl Iterator<Item = (&'static str, u64)> {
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
