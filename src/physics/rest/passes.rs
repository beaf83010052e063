//! How many passes the contacts get: the fewest that let a deep heap settle, and more while they are cheap.

use super::{RestScratch, Resting};

/// Visits to a contact that are cheap in one step, and those that a strained heap is worth.
const CHEAP_VISITS: usize = 30_000;
const STRAINED_VISITS: usize = 45_000;
const LEAST_PASSES: usize = 9;
/// A heap that leans converges sooner, unless it is strained.
const LEANING_PASSES: usize = 6;
const STRAINED_PASSES: usize = 14;
const MOST_PASSES: usize = 64;
/// Where nothing dissipates energy, what the solver leaves undone would never die away.
const MOST_ELASTIC_PASSES: usize = 1024;
/// Passes that undo overlap, for each of the solver's, and the most.
const PARTING_SHARE: f64 = 0.5;
const MOST_PARTING_PASSES: usize = 8;

impl Resting<'_> {
    pub(super) fn solver_passes(&self, RestScratch { lanes, on_walls, deepest, .. }: &RestScratch) -> usize {
        let (visits, least) = match (deepest.is_strained(), self.step.kick > 0.0) {
            (true, _) => (STRAINED_VISITS, STRAINED_PASSES),
            (false, true) => (CHEAP_VISITS, LEANING_PASSES),
            (false, false) => (CHEAP_VISITS, LEAST_PASSES),
        };
        let most = if self.step.lossy || self.step.kick == 0.0 { MOST_PASSES } else { MOST_ELASTIC_PASSES };
        (visits / (lanes.len() + on_walls.len() + 1)).clamp(least, most)
    }

    pub(super) fn parting_passes(&self, scratch: &RestScratch) -> usize {
        ((PARTING_SHARE * self.solver_passes(scratch) as f64) as usize).min(MOST_PARTING_PASSES)
    }
}
