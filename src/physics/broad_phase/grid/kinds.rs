//! Separate grids for the balls that ignore their own kind.
//!
//! Any number of such balls may lie on one spot, as sparks do. In one grid with the rest, each would find all the
//! others. So each kind has a grid of its own, which only the balls that can hit that kind look in.

use super::{CandidatePairs, Grid, Sizing};
use crate::physics::broad_phase::Layers;
use crate::physics::geometry::Bounds;

/// Each kind's grid takes as much memory as the main one, so any further kinds share that.
const MOST_KINDS: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Kinds {
    layers: Vec<Layers>,
    /// A grid for each of those. The spare ones are kept for their memory.
    grids: Vec<Grid>,
}

impl Kinds {
    pub fn clear(&mut self) {
        self.layers.clear();
    }

    pub fn add_slot(&mut self) {
        self.grids[..self.layers.len()].iter_mut().for_each(Grid::add_slot);
    }

    #[inline(never)]
    pub fn remove(&mut self, id: usize) {
        for grid in &mut self.grids[..self.layers.len()] {
            grid.remove(id);
        }
    }

    /// Looks in the grid of each kind that these layers meet. Returns the work done.
    #[inline(always)]
    pub fn search(&self, id: usize, layers: Layers, bounds: Bounds, depth: usize, found: &mut CandidatePairs) -> u64 {
        let met = self.layers.iter().zip(&self.grids).filter(|(kind, _)| kind.meet(layers) || layers == Layers::ALL);
        met.map(|(_, grid)| grid.search(grid.used, id, bounds, depth, found)).sum()
    }
}

impl Grid {
    /// Stores a ball in the grid of its kind. Returns false if there is none to be had.
    #[inline(never)]
    pub(super) fn insert_by_kind(&mut self, id: usize, layers: Layers, bounds: Bounds, level: usize) -> bool {
        let Some(number) = self.number_of_kind(layers) else { return false };
        self.kinds.grids[number].insert_local(id, bounds, level);
        self.coarse = self.coarse.union(bounds.grown(self.finest.blur()));
        self.has_coarse = true;
        true
    }

    fn number_of_kind(&mut self, layers: Layers) -> Option<usize> {
        let Kinds { layers: known, grids } = &mut self.kinds;
        if let Some(number) = known.iter().position(|&kind| kind == layers) {
            return Some(number);
        }
        if self.table == 0 || known.len() == MOST_KINDS {
            return None;
        }
        known.push(layers);
        grids.resize_with(grids.len().max(known.len()), Grid::default);
        grids[known.len() - 1]
            .reset(self.slots.len(), false, || Sizing { room: self.finest.room, ..Sizing::default() });
        Some(known.len() - 1)
    }
}
