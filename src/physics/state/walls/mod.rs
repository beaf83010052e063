//! All the walls, cut into colliders and indexed for lookup.
//!
//! Still walls are in one index. Walls that move, and those that have changed since that one was
//! built, are in a second. So an edit costs little, and the other colliders keep their numbers.

mod index;
mod joints;
mod motion;
mod rebuild;
mod search;

pub use motion::{Change, WallChange, sort_wall_changes};

use super::collider::{Collider, Drive};
use super::joint_body::JointBody;
use crate::physics::geometry::Bounds;
use crate::physics::model::Wall;
use index::Index;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Where a wall's colliders are to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Indexing {
    /// Nowhere: it is new or changed, and has yet to be cut.
    Pending,
    Still,
    /// In the second BVH.
    Dynamic,
}

#[derive(Clone, Debug)]
struct WallSlot {
    wall: Wall,
    /// Stays set once it has moved, so that a paddle's pauses change nothing.
    mobile: bool,
    /// For a shuttle, the share of the frame at which it last turned back.
    turned_at: Option<f64>,
    /// The number of the body that it is part of, or [`Collider::NO_JOINT`].
    joint: u32,
    indexing: Indexing,
    colliders: Range<usize>,
}

/// How many walls there are of the kinds that an interval must allow for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kinds {
    pub own_friction: isize,
    /// Sensors and refereed walls, which must hear of a ball that only grazes them.
    pub grazed: isize,
}

#[derive(Clone, Default)]
pub struct Walls {
    /// A removed wall leaves its slot empty, so the others keep their numbers.
    slots: Vec<Option<WallSlot>>,
    vacant: Vec<usize>,
    pub colliders: Vec<Collider>,
    /// How many of those belong to walls that are gone.
    dead_colliders: usize,
    /// The colliders that the next refresh will mark as dead. No collider changes within an interval.
    discarded: Vec<Range<usize>>,
    still: Index,
    moving: Index,
    /// Three lists of walls: those that have yet to be cut into colliders, the still ones that are in the second index
    /// because they changed lately, and the mobile ones.
    pending: Vec<usize>,
    recent: Vec<usize>,
    mobile: Vec<usize>,
    /// The walls that have stalled in this frame, with the motion that they go on with in the next.
    stalled: BTreeMap<usize, Drive>,
    /// The walls that were still stalled as the last frame ended, with the motion that they then had.
    last_stalled: BTreeMap<usize, Drive>,
    /// A body for each wall that has a joint.
    pub joints: Vec<JointBody>,
    /// The closed sensors.
    pub regions: BTreeSet<usize>,
    /// Whether any wall has changed since the last refresh, and since the second BVH was built.
    stale: bool,
    moving_is_stale: bool,
    /// The boxes of the colliders that have come, gone or changed, for the next interval to wake what is there.
    pub changed: Vec<Bounds>,
    /// The length of the interval that they were last prepared for.
    seconds: f64,
    /// Test every collider, for [`Method::BruteForce`](crate::physics::Method::BruteForce).
    exhaustive: bool,
    pub kinds: Kinds,
    /// Whether some solid wall moves in the current interval.
    pub is_driven: bool,
    /// How many colliders move, or may.
    pub mobile_colliders: usize,
    /// A typical distance between still colliders.
    pub spacing: f64,
    /// The width of the still walls together, or of the widest other one.
    pub span: f64,
}

impl Walls {
    #[inline]
    fn slot(&self, index: usize) -> Option<&WallSlot> {
        self.slots.get(index)?.as_ref()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Wall> {
        self.slot(index).map(|slot| &slot.wall)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, &slot.as_ref()?.wall)))
    }

    pub fn mobile(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.mobile.iter().filter_map(|&index| Some((index, self.get(index)?)))
    }

    pub fn any_moves(&self) -> bool {
        let mut walls = self.mobile.iter().chain(&self.pending).filter_map(|&index| self.get(index));
        walls.any(Wall::moves)
    }

    /// Whether a wall has been added, changed or removed since the last interval began.
    pub fn have_changed(&self) -> bool {
        self.stale || !self.changed.is_empty()
    }

    pub fn add(&mut self, wall: Wall) -> usize {
        let index = self.vacant.pop().unwrap_or(self.slots.len());
        self.slots.resize(self.slots.len().max(index + 1), None);
        self.fill(index, wall, false, 0..0);
        index
    }

    pub fn set(&mut self, index: usize, wall: Wall) {
        let Some(Some(slot)) = self.slots.get_mut(index) else { return };
        let Wall { velocity, spin, swing, .. } = wall;
        let is_only_steered = Wall { velocity, spin, swing, ..slot.wall.clone() } == wall;
        if is_only_steered && (slot.mobile || !is_mobile(&wall)) {
            slot.wall = wall;
        } else if let Some(old) = self.take(index) {
            // Mobile colliders come after still ones, so that ties go to the wall that stands.
            let starts_moving = is_mobile(&wall) && !old.mobile;
            self.discarded.extend(starts_moving.then(|| old.colliders.clone()));
            self.fill(index, wall, old.mobile, if starts_moving { 0..0 } else { old.colliders });
        }
    }

    pub fn remove(&mut self, index: usize) {
        if let Some(old) = self.take(index) {
            self.discarded.push(old.colliders);
            self.vacant.push(index);
            if old.wall.joint.is_some() {
                self.unfix_from(index);
            }
        }
    }

    fn fill(&mut self, index: usize, wall: Wall, was_mobile: bool, colliders: Range<usize>) {
        self.kinds.count(&wall, 1);
        if !wall.is_solid() && wall.is_closed() {
            self.regions.insert(index);
        }
        let mobile = was_mobile || is_mobile(&wall);
        let (joint, indexing) = (Collider::NO_JOINT, Indexing::Pending);
        self.slots[index] = Some(WallSlot { wall, mobile, turned_at: None, joint, indexing, colliders });
        self.pending.push(index);
        self.stale = true;
    }

    fn take(&mut self, index: usize) -> Option<WallSlot> {
        let slot = self.slots.get_mut(index)?.take()?;
        self.kinds.count(&slot.wall, -1);
        self.regions.remove(&index);
        self.stalled.remove(&index);
        self.last_stalled.remove(&index);
        if slot.indexing != Indexing::Pending {
            self.changed.extend(
                self.colliders[slot.colliders.clone()].iter().map(|collider| collider.swept_bounds(self.seconds)),
            );
        }
        self.stale = true;
        Some(slot)
    }
}

fn is_mobile(wall: &Wall) -> bool {
    wall.moves() || wall.swing.is_some() || wall.is_jointed()
}

impl Kinds {
    fn count(&mut self, wall: &Wall, change: isize) {
        self.own_friction += change * isize::from(wall.friction.is_some());
        self.grazed += change * isize::from(!wall.is_solid() || wall.refereed);
    }
}
