//! A hierarchical hash grid that holds one box for each ball.
//!
//! A box is stored in the cell of its lower left corner, and is at most half a cell wide. So it can overlap only the
//! boxes in one block of 2 × 2 cells. Larger boxes go in coarser levels, and the cells are hashed, so neither a huge
//! ball nor an open world costs extra.

mod address;
mod batch;
mod block;
mod kinds;

pub use batch::{BATCH_SIZE, Batch, Discs};

use super::cell::{Cells, Sides};
use super::level::{CELL, CELL_BITS, GridLevel, WIDEST, cut_down};
use super::{Layers, ones};
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use kinds::Kinds;

const LEVELS: usize = 48;
const LEVEL_RATIO: f64 = 4.0;
const NONE: u32 = u32::MAX;
/// Cells in a chain. Packed balls of the common size never need more.
const CROWDED_CHAIN: usize = 3;
/// With no more balls than this, testing every pair is quicker.
const FEW: usize = 8;

/// Pairs of balls that may meet: the one that asked, and the one it found.
pub type CandidatePairs = Vec<[u32; 2]>;

/// Pairs that are tested together: enough to keep a loop busy, and few enough to stay in cache.
pub const PAIR_BATCH: usize = 256;

/// How a grid is fitted to its balls. It affects only speed.
#[derive(Clone, Copy, Default)]
pub struct Sizing {
    /// The widest box that the finest level must take.
    pub room: f64,
    /// The point that boxes are measured from, so that `f32` is precise enough however far out the balls are.
    pub origin: DVec2,
}

#[derive(Clone, Default)]
pub struct Grid {
    /// The hash table, then the cells that full ones spill into.
    cells: Cells,
    /// For each cell, the one that it has spilled into.
    next: Vec<u32>,
    /// For each ball, its cell and lane.
    slots: Vec<u32>,
    levels: Vec<GridLevel>,
    /// A copy of the first level, which is quicker to reach.
    finest: GridLevel,
    /// A bit for each level in use.
    used: u64,
    /// The balls that ignore their own kind.
    kinds: Kinds,
    /// A box outside this one can find nothing but what is in the finest level.
    coarse: Bounds,
    has_coarse: bool,
    origin: DVec2,
    is_crowded: bool,
    table: usize,
    stride: u32,
}

impl Grid {
    /// Empties the grid and sizes it for this many balls. An exhaustive grid reports every ball to every query.
    pub fn reset(&mut self, count: usize, exhaustive: bool, sizing: impl FnOnce() -> Sizing) {
        let table = if exhaustive || count <= FEW { 0 } else { count.next_power_of_two() };
        if self.has_spilled() {
            self.next.clear();
        }
        self.cells.reset(table);
        self.next.resize(table, NONE);
        self.slots.clear();
        self.slots.resize(count, NONE);
        // Rows a golden section apart keep a patch of any shape from folding onto itself.
        (self.table, self.stride) = (table, (table as f64 * 0.618_033_988_75) as u32 | 1);
        self.used = 0;
        self.coarse = Bounds::EMPTY;
        self.has_coarse = false;
        self.is_crowded = false;
        self.kinds.clear();
        self.levels.clear();
        self.origin = DVec2::ZERO;
        if table > 0 {
            let Sizing { room, origin } = sizing();
            self.origin = origin;
            let rooms = std::iter::successors(Some(room), |room| Some(room * LEVEL_RATIO));
            self.levels.extend(rooms.take(LEVELS).map(GridLevel::new));
        }
        self.finest = self.levels.first().copied().unwrap_or_default();
    }

    /// Makes room for one more ball than it was reset for.
    pub fn add_slot(&mut self) {
        self.slots.push(NONE);
        self.kinds.add_slot();
    }

    /// The point that a [`WideAabb`](super::WideAabb) must be measured from, for this grid.
    #[inline(always)]
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    #[inline(always)]
    fn local(&self, bounds: Bounds) -> Bounds {
        bounds.shifted(-self.origin)
    }

    /// Whether, since the last reset, some cell has had far more boxes than packed balls would give it.
    pub fn is_crowded(&self) -> bool {
        self.is_crowded
    }

    /// The widest box that the finest level takes; 0 if the grid has no cells.
    pub fn finest_room(&self) -> f64 {
        self.finest.room
    }

    /// The finest level from `least` up that takes a box this wide, and the widest box it takes.
    #[inline(always)]
    pub fn level_for(&self, width: f64, least: usize) -> (usize, f64) {
        let mut level = least;
        while let Some(GridLevel { room, .. }) = self.levels.get(level) {
            if *room >= width {
                return (level, *room);
            }
            level += 1;
        }
        (LEVELS - 1, f64::INFINITY)
    }

    /// The cell that holds a box with this lower left corner, in quanta.
    #[inline(always)]
    fn cell(&self, left: i64, bottom: i64, level: usize) -> u32 {
        let column = (left >> CELL_BITS) as u32;
        let row = (bottom >> CELL_BITS) as u32;
        let hash = column.wrapping_add(row.wrapping_mul(self.stride));
        self.wrap(hash.wrapping_add((level as u32).wrapping_mul(0x9e37_79b9)))
    }

    #[inline(always)]
    fn wrap(&self, hash: u32) -> u32 {
        hash & (self.table as u32).wrapping_sub(1)
    }

    /// Stores a ball that is not yet in the grid.
    #[inline(always)]
    pub fn insert(&mut self, id: usize, layers: Layers, bounds: Bounds, level: usize) {
        let bounds = self.local(bounds);
        if !(layers.ignores_own_kind() && self.insert_by_kind(id, layers, bounds, level)) {
            self.insert_local(id, bounds, level);
        }
    }

    #[inline(always)]
    fn insert_local(&mut self, id: usize, bounds: Bounds, level: usize) {
        let Some(own) = self.levels.get_mut(level) else {
            self.slots[id] = 0;
            return;
        };
        let quanta @ [left, bottom, ..] = own.quantise(bounds);
        if level > 0 {
            own.fill(quanta);
            self.coarse = self.coarse.union(bounds.grown(own.blur()));
            self.has_coarse = true;
        }
        self.used |= 1 << level;
        self.store(id, &quanta.into(), self.cell(left, bottom, level) as usize);
    }

    #[inline(always)]
    fn store(&mut self, id: usize, sides: &Sides, cell: usize) {
        let cell = if self.cells.is_full(cell) { self.spill(cell) } else { cell };
        self.slots[id] = self.cells.put(cell, id as u32, sides);
    }

    /// A cell with a vacancy in the chain that starts at the full cell `head`.
    #[cold]
    fn spill(&mut self, head: usize) -> usize {
        let vacant = self.chain(head).take(4).find(|&index| !self.cells.is_full(index));
        vacant.unwrap_or_else(|| {
            let length = self.chain(head).take(CROWDED_CHAIN).count();
            let cell = self.cells.add();
            self.is_crowded |= length >= CROWDED_CHAIN;
            self.next.push(self.next[head]);
            self.next[head] = cell as u32;
            cell
        })
    }

    #[inline(always)]
    fn has_spilled(&self) -> bool {
        self.cells.len() > self.table
    }

    fn chain(&self, head: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(head), |&index| (self.next[index] != NONE).then(|| self.next[index] as usize))
    }

    #[inline(always)]
    pub fn remove(&mut self, id: usize) {
        self.cells.vacate(std::mem::replace(&mut self.slots[id], NONE));
        if self.has_coarse {
            self.kinds.remove(id);
        }
    }

    /// Adds to `found`, perhaps more than once, every ball whose box overlaps `bounds`, and then
    /// stores this one. It gives up on a cell after `depth` links of its chain. Returns the work done.
    #[inline(always)]
    pub fn enter(
        &mut self,
        id: usize,
        layers: Layers,
        bounds: Bounds,
        level: usize,
        depth: usize,
        found: &mut CandidatePairs,
    ) -> u64 {
        let local = self.local(bounds);
        let (addresses, placed) = self.addresses(local.into());
        if placed != 0 && !layers.ignores_own_kind() {
            return self.enter_at(addresses.get(0, id), depth, found);
        }
        let work = self.search_all(id, layers, local, depth, found);
        self.insert(id, layers, bounds, level);
        work
    }

    /// Adds to `found`, perhaps more than once, every ball whose box overlaps `bounds`. It may leave out those that do
    /// not meet these layers. Returns the work done.
    pub fn find(&self, id: usize, layers: Layers, bounds: Bounds, found: &mut CandidatePairs) -> u64 {
        self.search_all(id, layers, self.local(bounds), usize::MAX, found)
    }

    #[inline(always)]
    fn search_all(&self, id: usize, layers: Layers, bounds: Bounds, depth: usize, found: &mut CandidatePairs) -> u64 {
        self.search(self.used | 1, id, bounds, depth, found) + self.kinds.search(id, layers, bounds, depth, found)
    }

    /// The general query: a box of any size, against each of these levels.
    #[inline(never)]
    fn search(&self, levels: u64, id: usize, bounds: Bounds, depth: usize, found: &mut CandidatePairs) -> u64 {
        let mut looked = 2;
        for level in ones(levels) {
            let [left, bottom, right, top] = self.levels.get(level).map_or([0; 4], |own| {
                if level == 0 { own.quantise(bounds) } else { own.filled_part(own.quantise(bounds)) }
            });
            if left > right || bottom > top {
                continue;
            }
            if ((right - left) / CELL + 1).saturating_mul((top - bottom) / CELL + 1) > self.table as i64 {
                let everyone = (0..self.slots.len() as u32).filter(|&other| self.slots[other as usize] != NONE);
                found.extend(everyone.map(|other| [id as u32, other]));
                break;
            }
            for row in (bottom - WIDEST) >> CELL_BITS..=top >> CELL_BITS {
                for column in (left - WIDEST) >> CELL_BITS..=right >> CELL_BITS {
                    let sides = Sides::from(cut_down([left, bottom, right, top], column, row, CELL + WIDEST));
                    for index in self.chain(self.cell(column * CELL, row * CELL, level) as usize).take(depth) {
                        looked += 1;
                        self.list_cell(id, index, &sides, found);
                    }
                }
            }
        }
        looked / 2
    }

    /// Lists the balls of one cell whose boxes overlap that of ball `id`.
    #[inline(always)]
    fn list_cell(&self, id: usize, cell: usize, sides: &Sides, found: &mut CandidatePairs) {
        for lane in ones(self.cells.overlapping(cell, sides)) {
            found.push([id as u32, self.cells.id(cell, lane)]);
        }
    }
}

#[cfg(test)]
#[path = "../../../../tests/unit/grid.rs"]
mod tests;
