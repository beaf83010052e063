//! What a hand does in a running scene. A ball is named by its id, which it keeps for life.

use super::number::{Xy, is_zero, whole};
use serde::{Deserialize, Serialize};

/// A cue's `hold`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    /// Its id.
    #[serde(deserialize_with = "whole")]
    pub ball: usize,
    /// Where it is led, as far as the walls allow.
    pub at: Xy,
}

/// A cue's `throw`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Throw {
    /// Its id.
    #[serde(deserialize_with = "whole")]
    pub ball: usize,
    /// In units a second.
    pub velocity: Xy,
}

/// A cue's `move_ball`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BallMove {
    /// Its id.
    #[serde(deserialize_with = "whole")]
    pub ball: usize,
    /// Where its centre is put.
    pub to: Xy,
}

/// A cue's `move_wall`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallMove {
    /// Its number.
    #[serde(deserialize_with = "whole")]
    pub wall: usize,
    /// In units.
    #[serde(default, skip_serializing_if = "Xy::is_zero")]
    pub by: Xy,
    /// In degrees, about its middle.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub turn: f64,
}

impl WallMove {
    /// The same move, with its shift and its turn multiplied by this.
    pub fn times(self, factor: f64) -> Self {
        Self { by: Xy(self.by.0 * factor), turn: self.turn * factor, ..self }
    }

    /// The two as one move.
    pub fn then(self, next: Self) -> Self {
        Self { by: Xy(self.by.0 + next.by.0), turn: self.turn + next.turn, ..next }
    }
}

#[cfg(feature = "game")]
impl super::Scene {
    /// Has the cues, the links and the fixed walls follow their balls and walls to new numbers. What is about one that has
    /// gone is dropped.
    pub(crate) fn renumber(&mut self, balls: impl Fn(usize) -> Option<usize>, walls: impl Fn(usize) -> Option<usize>) {
        for cue in &mut self.cues {
            cue.hold = cue.hold.and_then(|hold| Some(Hold { ball: balls(hold.ball)?, ..hold }));
            cue.throw = cue.throw.and_then(|throw| Some(Throw { ball: balls(throw.ball)?, ..throw }));
            cue.move_ball = cue.move_ball.and_then(|moved| Some(BallMove { ball: balls(moved.ball)?, ..moved }));
            cue.remove_ball = cue.remove_ball.and_then(&balls);
            cue.move_wall = cue.move_wall.and_then(|moved| Some(WallMove { wall: walls(moved.wall)?, ..moved }));
            cue.remove_wall = cue.remove_wall.and_then(&walls);
        }
        self.renumber_fixed_to(walls);
        self.change_links(|_, link| link.renumbered(&balls));
    }

    /// Has each fixed wall follow its carrier to a new number, or frees it if that has none.
    pub(crate) fn renumber_fixed_to(&mut self, walls: impl Fn(usize) -> Option<usize>) {
        let barriers = self.walls.iter_mut().chain(&mut self.pegs).chain(&mut self.arcs);
        for barrier in barriers.filter(|barrier| barrier.fixed_to.is_some()) {
            barrier.fixed_to = barrier.fixed_to.and_then(&walls);
            barrier.mass = barrier.fixed_to.and(barrier.mass);
        }
    }

    /// Replaces each link, which is given with its number, or drops it. The cues follow.
    pub(crate) fn change_links(&mut self, change: impl Fn(usize, &super::LinkTable) -> Option<super::LinkTable>) {
        let changed: Vec<_> = self.links.iter().enumerate().map(|(number, link)| change(number, link)).collect();
        let numbers = renumbering(changed.iter().map(Option::is_some));
        self.links = changed.into_iter().flatten().collect();
        for cue in &mut self.cues {
            cue.winch = cue.winch.and_then(|winch| Some(super::Winch { link: numbers[winch.link]?, ..winch }));
            cue.remove_link = cue.remove_link.and_then(|link| numbers[link]);
        }
        self.cues.retain(|cue| cue.actions().next().is_some());
    }
}

/// The new number of each item of a list, given whether each is kept.
#[cfg(feature = "game")]
pub(crate) fn renumbering(kept: impl Iterator<Item = bool>) -> Vec<Option<usize>> {
    let mut next = 0..;
    kept.map(|is_kept| if is_kept { next.next() } else { None }).collect()
}
