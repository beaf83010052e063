//! What each ball is passing through, and ignores until it is clear of it.

use super::collider::Collider;
use std::collections::BTreeMap;

/// A wall that a ball is not yet clear of.
#[derive(Clone, Copy, Debug)]
pub struct Passing {
    pub wall: usize,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is a sensor, or a referee let the ball through.
    Allowed,
    /// The ball came from behind this part of a one-way wall. The other parts still stand.
    Behind(u32),
    /// The wall stands, but its referee has heard that the ball lies on it, and need not hear that again.
    Reported,
}

impl Passing {
    pub fn covers(&self, collider: &Collider) -> bool {
        let is_same_part = if let Reason::Behind(part) = self.reason { part == collider.part } else { true };
        self.wall == collider.wall as usize && is_same_part
    }
}

#[derive(Clone, Debug, Default)]
pub struct Passages {
    pub walls: BTreeMap<usize, Vec<Passing>>,
    /// Balls that pass through each other, both ways round, and the share of the frame at which
    /// they were last known to touch.
    pub pairs: BTreeMap<[usize; 2], f64>,
}

impl Passages {
    pub fn of(&self, ball: usize) -> &[Passing] {
        self.walls.get(&ball).map_or(&[], Vec::as_slice)
    }

    pub fn is_passing(&self, ball: usize, collider: &Collider) -> bool {
        self.of(ball).iter().any(|passing| passing.covers(collider) && passing.reason != Reason::Reported)
    }

    pub fn is_reported(&self, ball: usize, collider: &Collider) -> bool {
        self.of(ball).iter().any(|passing| passing.covers(collider) && passing.reason == Reason::Reported)
    }

    #[inline(always)]
    pub fn are_merged(&self, a: usize, b: usize) -> bool {
        !self.pairs.is_empty() && self.pairs.contains_key(&[a, b])
    }

    pub fn merged_with(&self, ball: usize) -> Vec<usize> {
        self.pairs.range([ball, 0]..[ball + 1, 0]).map(|(&[_, other], _)| other).collect()
    }

    pub fn merge(&mut self, a: usize, b: usize, t: f64) {
        self.pairs.extend([([a, b], t), ([b, a], t)]);
    }

    pub fn separate(&mut self, a: usize, b: usize) {
        self.pairs.remove(&[a, b]);
        self.pairs.remove(&[b, a]);
    }

    /// Follows a removal of balls. `numbers` has each ball's new index.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        let Self { walls, pairs } = std::mem::take(self);
        self.walls = walls.into_iter().filter_map(|(ball, walls)| Some((numbers[ball]?, walls))).collect();
        self.pairs =
            pairs.into_iter().filter_map(|([a, b], since)| Some(([numbers[a]?, numbers[b]?], since))).collect();
    }
}
