//! What each contact carried at the end of its last step, from which the solver starts the next.

use crate::physics::state::{Collider, close_up};
use bevy::math::Vec3;

/// Marks a key as one of a wall, and not of another ball.
const WALL: u32 = 1 << 31;

/// Names a contact from step to step. Keys sort by the ball's index, or for two balls by the greater index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    #[inline(always)]
    pub fn of_pair(one: u32, other: u32) -> Self {
        Self::new(one.max(other), one.min(other))
    }

    /// Unlike a collider's number, this outlasts edits to other walls. Two colliders that are far apart may share one.
    #[inline]
    pub fn on_wall(ball: u32, collider: &Collider) -> Self {
        Self::new(ball, WALL | (collider.wall << 16 ^ collider.part))
    }

    #[inline(always)]
    pub fn new(ball: u32, other: u32) -> Self {
        Self(u64::from(ball) << 32 | u64::from(other))
    }

    /// The indices of a pair's two balls, the greater first.
    #[inline(always)]
    pub fn balls(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }

    /// This contact's key after some balls have been removed, unless one of its own balls was.
    fn renumbered(self, numbers: &[Option<usize>]) -> Option<Self> {
        let [ball, other] = self.balls();
        let other = if other & WALL == 0 { numbers[other as usize]? as u32 } else { other };
        Some(Self::new(numbers[ball as usize]? as u32, other))
    }
}

/// The force that a contact bears, which is also called its load.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ContactForce {
    /// The acceleration that it gives one of its two sides over the other: along its normal, and along its tangent.
    pub push: f32,
    pub slide: f32,
    /// The gap at which it begins to push, as a share of the smaller radius: see [`super::stiffness`].
    pub rest_offset: f32,
}

impl ContactForce {
    pub const NONE: Self = Self { push: 0.0, slide: 0.0, rest_offset: 0.0 };

    pub fn scaled(self, factor: f32) -> Self {
        Self { push: self.push * factor, slide: self.slide * factor, ..self }
    }
}

/// Loads in order of key.
#[derive(Clone, Debug, Default)]
pub struct ForceCache(Vec<(Key, ContactForce)>);

impl ForceCache {
    /// Returns a function that gives each key's load. It must be asked in order, from `first` on.
    pub fn reader(&self, first: Key) -> impl FnMut(Key) -> ContactForce {
        let loads = &self.0[..];
        let mut next = loads.partition_point(|&(key, _)| key < first);
        move |key| {
            while let Some((known, load)) = loads.get(next) {
                if *known >= key {
                    // Without a branch, since which contacts are new is anyone's guess.
                    let is_known = *known == key;
                    next += usize::from(is_known);
                    return *std::hint::select_unpredictable(is_known, load, &ContactForce::NONE);
                }
                next += 1;
            }
            ContactForce::NONE
        }
    }

    /// Takes these loads, which are in order of key, in place of those of the balls that `is_replaced`.
    pub fn replace(&mut self, is_replaced: impl Fn(u32) -> bool, loads: impl Iterator<Item = (Key, ContactForce)>) {
        self.0.retain(|(key, _)| !is_replaced(key.balls()[0]));
        let are_any_kept = !self.0.is_empty();
        loads.for_each(|load| self.0.push(load));
        if are_any_kept {
            self.0.sort_by_key(|&(key, _)| key);
        }
    }

    fn renumber(&mut self, numbers: &[Option<usize>]) {
        self.0.retain_mut(|(key, _)| key.renumbered(numbers).map(|new| *key = new).is_some());
    }
}

/// What the solver remembers of one ball.
#[derive(Clone, Copy, Debug, Default)]
pub struct BallCache {
    /// The stiffness of the ball's island: see [`Island::frequency`](super::island::Island::frequency).
    pub frequency: f32,
    /// The greatest load of its pairs, each over its smaller radius.
    pub load: f32,
    /// The deepest overlap as a share of that radius, and the deepest that no rest offset is going to undo.
    pub overlap: f32,
    pub slippery_overlap: f32,
    /// The acceleration that stands for a game's change to its velocity. It lasts for one frame.
    pub steering: f32,
    /// Whether a wall had stalled on its island.
    pub is_squeezed: bool,
    /// Steps for which its island has been settling.
    pub settling: u8,
    /// The acceleration that drag, braking and rolling resistance gave its centre and its rim.
    pub resistance: Vec3,
}

#[derive(Clone, Debug, Default)]
pub struct WarmStart {
    pub(super) pairs: ForceCache,
    pub(super) on_walls: ForceCache,
    /// For each ball, as of the solver's last run.
    pub(super) balls: Vec<BallCache>,
}

impl WarmStart {
    /// Follows a removal of balls. `numbers` has each ball's new index.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        self.pairs.renumber(numbers);
        self.on_walls.renumber(numbers);
        close_up(&mut self.balls, numbers);
    }

    /// The acceleration with which two balls last pushed each other apart.
    pub fn push_between(&self, a: usize, b: usize) -> f64 {
        let key = Key::of_pair(a as u32, b as u32);
        self.pairs.reader(key)(key).push.into()
    }

    /// The acceleration with which a collider last pushed a ball.
    pub fn push_on_wall(&self, ball: usize, collider: &Collider) -> f64 {
        let key = Key::on_wall(ball as u32, collider);
        self.on_walls.reader(key)(key).push.into()
    }

    pub fn note_steering(&mut self, ball: usize, pull: f32) {
        if let Some(memory) = self.balls.get_mut(ball) {
            memory.steering = memory.steering.max(pull);
        }
    }

    /// Forgets what the contacts of these balls bore.
    pub fn forget(&mut self, is_forgotten: impl Fn(u32) -> bool) {
        self.pairs.replace(&is_forgotten, std::iter::empty());
        self.on_walls.replace(&is_forgotten, std::iter::empty());
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.pairs.0[..]) + size_of_val(&self.on_walls.0[..]) + size_of_val(&self.balls[..])
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/warm_start.rs"]
mod tests;
