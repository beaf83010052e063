//! Collision response: what an event does. It takes an event, changes the balls' motion, and records the hit.
//!
//! A hit on a [wall] or between a [pair] of balls is one impulse. Rods and joints change its size, by the
//! [mobility] that they leave, and a referee's [ruling] may change its result. Rigid
//! bodies give no answer where hits follow each other without end. [`jam`], [`clump`], [`pinch`] and [`park`] deal with
//! that.

mod clump;
mod constraint;
mod explain;
mod jam;
mod landing;
mod mobility;
mod pair;
mod park;
mod pinch;
mod rebound;
mod ruling;
mod sensor;
mod wall;

pub use ruling::meet_at;

use crate::physics::state::{PendingStall, Record, RefereeLink};
use std::collections::BTreeMap;

pub struct Response<'a> {
    pub record: &'a mut Record,
    pub referee: &'a mut dyn RefereeLink,
    pub stalls: &'a mut Vec<PendingStall>,
    pub jams: &'a mut Jams,
}

/// What one sweep knows of the balls that are getting nowhere.
#[derive(Clone, Default)]
pub struct Jams {
    parked: Vec<park::Parked>,
    standstill: park::Standstill,
    /// A clump is followed by a hit for each of its balls before the next, so that clumps cost no more than hits.
    hits_before_clump: usize,
    /// The clumps that have been left to the contact solver.
    handovers: u32,
    /// For each wall, its hits on balls that had almost no room: see [`Response::is_overheating`].
    cramped_hits: BTreeMap<u32, u32>,
    /// Room to list the walls at a ball in, and the balls of a clump.
    constraints: Vec<constraint::Constraint>,
    members: Vec<usize>,
}

impl Jams {
    pub fn clear(&mut self) {
        self.standstill = park::Standstill::default();
        self.hits_before_clump = 0;
        self.handovers = 0;
        self.cramped_hits.clear();
    }
}

/// The change in sliding speed that friction makes in a hit, given the speed at which the surfaces
/// slip and the change in normal speed. `ease` is 3 for discs, since they spin as well as slow.
#[inline]
fn friction_impulse(slip: f64, ease: f64, friction: f64, normal_change: f64) -> f64 {
    let most = friction * normal_change.max(0.0);
    (-slip / ease).clamp(-most, most)
}
