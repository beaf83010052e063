//! A hashed grid of boxes, one for each ball.
//!
//! A box is filed in the cell of its lower left corner and is at most half a cell wide, so a box
//! of that size can overlap only those in a block of 2 × 2 cells. A cell holds 16 boxes in one
//! cache line, as the low bytes of their sides, and tests them all at once. Larger boxes go in
//! coarser levels, and cells are hashed, so neither huge balls nor an open world cost extra.

use super::sizing::best_room;
use crate::physics::ball::Body;
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use prefetch_index::prefetch_index;
use wide::u8x16;

const LANES: usize = 16;
/// A cell is `1 << CELL_BITS` quanta wide.
const CELL_BITS: u32 = 6;
const CELL: i64 = 1 << CELL_BITS;
/// The widest box in quanta, before and after its corners are rounded.
const ROOM: f64 = 29.5;
const WIDEST: i64 = 31;
const LEVELS: usize = 48;
const LEVEL_RATIO: f64 = 4.0;
const NONE: u32 = u32::MAX;
/// With no more balls than this, testing every pair is quicker.
const FEW: usize = 8;

/// A box in whole quanta: left, bottom, right, top.
type Quanta = [i64; 4];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Cell {
    sides: [[u8; LANES]; 4],
}

/// The balls in a cell's lanes, also in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Ids([u32; LANES]);

impl Cell {
    /// A bit for each lane whose box overlaps this one. Sides that are compared lie under 128
    /// quanta apart, so the sign of the difference of their low bytes is the true sign.
    #[inline(always)]
    fn overlapping(&self, [left, bottom, right, top]: [u8x16; 4]) -> u16 {
        let side = |index: usize| u8x16::from_array(self.sides[index]);
        let (lefts, bottoms, rights, tops) = (side(0), side(1), side(2), side(3));
        !((right - lefts) | (top - bottoms) | (rights - left) | (tops - bottom)).to_bitmask() as u16
    }
}

#[inline(always)]
fn low_bytes([left, bottom, right, top]: Quanta) -> [u8x16; 4] {
    let splat = |side: i64| u8x16::splat(side as u8);
    [splat(left), splat(bottom), splat(right), splat(top)]
}

#[derive(Clone, Copy)]
struct Level {
    room: f64,
    per_quantum: f64,
    /// Around every box filed here since the last reset; not kept for the finest level.
    filled: Quanta,
}

impl Level {
    const NOTHING: Quanta = [i64::MAX, i64::MAX, i64::MIN, i64::MIN];

    /// Rounds to nearest by adding a large number. That keeps order, so overlap survives it.
    #[inline(always)]
    fn quantise(&self, bounds: Bounds) -> Quanta {
        const SHIFT: f64 = (3u64 << 51) as f64;
        const FARTHEST: DVec2 = DVec2::splat((1u64 << 50) as f64);
        let shift = |corner: DVec2| (corner * self.per_quantum).max(-FARTHEST).min(FARTHEST) + SHIFT;
        let whole = |shifted: f64| shifted.to_bits() as i64 - SHIFT.to_bits() as i64;
        let (min, max) = (shift(bounds.min), shift(bounds.max));
        [whole(min.x), whole(min.y), whole(max.x), whole(max.y)]
    }
}

/// Pairs of balls that may meet: the one that asked, and the one it found.
pub type Found = Vec<[u32; 2]>;

/// Pairs that are tested together: enough to keep a loop busy, and few enough to stay in cache.
pub const BATCH: usize = 256;

#[derive(Default)]
pub struct Grid {
    /// The hash table, then the cells that full ones spill into.
    cells: Vec<Cell>,
    ids: Vec<Ids>,
    /// For each cell, a bit for each lane in use.
    taken: Vec<u16>,
    /// For each cell, the one that it has spilled into.
    next: Vec<u32>,
    /// For each ball, its cell and lane.
    slots: Vec<u32>,
    levels: Vec<Level>,
    /// A bit for each level in use.
    used: u64,
    table: usize,
    stride: i64,
}

impl Grid {
    /// Empties the grid and sizes it for these balls, flying for `seconds`. An exhaustive grid
    /// reports every ball to every query.
    pub fn reset(&mut self, bodies: &[Body], seconds: f64, exhaustive: bool) {
        let table = if exhaustive || bodies.len() <= FEW { 0 } else { bodies.len().next_power_of_two() };
        if self.cells.len() > self.table {
            self.next.clear();
        }
        self.cells.resize(table, Cell::default());
        self.ids.resize(table, Ids::default());
        self.next.resize(table, NONE);
        self.taken.clear();
        self.taken.resize(table, 0);
        self.slots.clear();
        self.slots.resize(bodies.len(), NONE);
        // Rows a golden section apart keep a patch of any shape from folding onto itself.
        (self.table, self.stride, self.used) = (table, (table as f64 * 0.618_033_988_75) as i64 | 1, 0);
        self.levels.clear();
        if table > 0 {
            let rooms = std::iter::successors(Some(best_room(bodies, seconds)), |room| Some(room * LEVEL_RATIO));
            let level = |room| Level { room, per_quantum: ROOM / room, filled: Level::NOTHING };
            self.levels.extend(rooms.take(LEVELS).map(level));
        }
    }

    /// The finest level from `least` up that takes a box this wide, and the widest box it takes.
    #[inline(always)]
    pub fn level_for(&self, width: f64, least: usize) -> (usize, f64) {
        let mut level = least;
        while let Some(Level { room, .. }) = self.levels.get(level) {
            if *room >= width {
                return (level, *room);
            }
            level += 1;
        }
        (LEVELS - 1, f64::INFINITY)
    }

    #[inline(always)]
    fn cell(&self, column: i64, row: i64, level: usize) -> usize {
        (column.wrapping_add(row.wrapping_mul(self.stride)) as usize).wrapping_add(level * 0x9e37_79b9)
            & (self.table - 1)
    }

    /// The finest cells that can hold a box which overlaps one with this lower left corner.
    #[inline(always)]
    fn block(&self, left: i64, bottom: i64) -> [usize; 4] {
        let first = self.cell((left - WIDEST) >> CELL_BITS, (bottom - WIDEST) >> CELL_BITS, 0);
        let (above, mask) = (first + self.stride as usize, self.table - 1);
        [first, (first + 1) & mask, above & mask, (above + 1) & mask]
    }

    /// Starts to fetch from memory what entering this ball will read.
    #[inline(always)]
    pub fn prefetch(&self, id: usize, body: &Body) {
        let Some(finest) = self.levels.first() else { return };
        let [left, bottom, ..] = finest.quantise(Bounds::around(body.position, body.radius));
        let block = self.block(left, bottom);
        prefetch_index(&self.slots, id);
        prefetch_index(&self.taken, block[0]);
        prefetch_index(&self.taken, block[2]);
        for index in block {
            prefetch_index(&self.cells, index);
            prefetch_index(&self.ids, index);
        }
    }

    /// Whether a query can report a ball twice, which takes two levels that share a cell.
    pub fn may_repeat(&self) -> bool {
        self.used > 1
    }

    /// Files a ball that is not yet in the grid.
    pub fn insert(&mut self, id: usize, bounds: Bounds, level: usize) {
        let Some(own) = self.levels.get_mut(level) else {
            self.slots[id] = 0;
            return;
        };
        let quanta @ [left, bottom, right, top] = own.quantise(bounds);
        if level > 0 {
            let [a, b, c, d] = own.filled;
            own.filled = [a.min(left), b.min(bottom), c.max(right), d.max(top)];
        }
        self.used |= 1 << level;
        self.file(id, quanta, level);
    }

    #[inline(always)]
    fn file(&mut self, id: usize, quanta: Quanta, level: usize) {
        let mut index = self.cell(quanta[0] >> CELL_BITS, quanta[1] >> CELL_BITS, level);
        if self.taken[index] == u16::MAX {
            index = self.spill(index);
        }
        let lane = self.taken[index].trailing_ones() as usize % LANES;
        self.taken[index] |= 1 << lane;
        for (sides, side) in self.cells[index].sides.iter_mut().zip(quanta) {
            sides[lane] = side as u8;
        }
        self.ids[index].0[lane] = id as u32;
        self.slots[id] = (index * LANES + lane) as u32;
    }

    /// A cell with a vacancy in the chain that starts at the full cell `head`.
    #[cold]
    fn spill(&mut self, head: usize) -> usize {
        let vacant = self.chain(head).take(4).find(|&index| self.taken[index] != u16::MAX);
        vacant.unwrap_or_else(|| {
            self.cells.push(Cell::default());
            self.ids.push(Ids::default());
            self.taken.push(0);
            self.next.push(self.next[head]);
            self.next[head] = self.cells.len() as u32 - 1;
            self.cells.len() - 1
        })
    }

    fn chain(&self, head: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(head), |&index| (self.next[index] != NONE).then(|| self.next[index] as usize))
    }

    #[inline(always)]
    pub fn remove(&mut self, id: usize) {
        let slot = std::mem::replace(&mut self.slots[id], NONE) as usize;
        if let Some(taken) = self.taken.get_mut(slot / LANES) {
            *taken &= !(1 << (slot % LANES));
        }
    }

    /// Adds to `found`, perhaps more than once, every ball whose box overlaps `bounds`, and then
    /// files this one. It gives up on a cell after `depth` links of its chain. Returns the work done.
    #[inline(always)]
    pub fn enter(&mut self, id: usize, bounds: Bounds, level: usize, depth: usize, found: &mut Found) -> u64 {
        if level > 0 || self.table == 0 {
            let work = self.search(self.used | 1, id, bounds, depth, found);
            self.insert(id, bounds, level);
            return work;
        }
        let quanta @ [left, bottom, ..] = self.levels[0].quantise(bounds);
        let block = self.block(left, bottom);
        let mut elsewhere = self.used & !1;
        if self.cells.len() > self.table && block.iter().any(|&index| self.next[index] != NONE) {
            elsewhere |= 1;
        } else {
            let sides = low_bytes(quanta);
            let test = |index: usize| u64::from(self.cells[index].overlapping(sides) & self.taken[index]);
            let mut lanes = test(block[0]) | test(block[1]) << 16 | test(block[2]) << 32 | test(block[3]) << 48;
            // Most balls find two or fewer, and taking two unasked is quicker than a branch.
            let mut take = || {
                let (bit, any) = (lanes.trailing_zeros() as usize, lanes != 0);
                lanes &= lanes.wrapping_sub(1);
                ([id as u32, self.ids[block[bit / LANES % 4]].0[bit % LANES]], any, lanes != 0)
            };
            loop {
                let ((one, any, _), (two, another, more), before) = (take(), take(), found.len());
                found.extend_from_slice(&[one, two]);
                found.truncate(before + usize::from(any) + usize::from(another));
                if !more {
                    break;
                }
            }
        }
        let work = if elsewhere == 0 { 1 } else { self.search(elsewhere, id, bounds, depth, found) };
        self.file(id, quanta, 0);
        work
    }

    /// The general query: a box of any size, against each of these levels.
    #[inline(never)]
    fn search(&self, mut levels: u64, id: usize, bounds: Bounds, depth: usize, found: &mut Found) -> u64 {
        let mut looked = 2;
        while levels != 0 {
            let level = levels.trailing_zeros() as usize;
            levels &= levels - 1;
            let [left, bottom, right, top] = self.levels.get(level).map_or([0; 4], |own| {
                let ([a, b, c, d], filled) = (own.quantise(bounds), own.filled);
                if level == 0 {
                    [a, b, c, d]
                } else {
                    [a.max(filled[0]), b.max(filled[1]), c.min(filled[2]), d.min(filled[3])]
                }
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
                    // Cut down to what this cell's boxes can reach, so that low bytes will do.
                    let (x, y, reach) = (column * CELL, row * CELL, CELL + WIDEST);
                    let sides = low_bytes([left.max(x), bottom.max(y), right.min(x + reach), top.min(y + reach)]);
                    for index in self.chain(self.cell(column, row, level)).take(depth) {
                        let mut lanes = self.cells[index].overlapping(sides) & self.taken[index];
                        looked += 1;
                        while lanes != 0 {
                            found.push([id as u32, self.ids[index].0[lanes.trailing_zeros() as usize % LANES]]);
                            lanes &= lanes - 1;
                        }
                    }
                }
            }
        }
        looked / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::math::dvec2;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn finds_every_overlapping_box_whatever_the_sizes_and_crowding() {
        let (mut random, mut grid) = (Xoshiro256PlusPlus::seed_from_u64(1), Grid::default());
        for (spread, largest, origin) in [(20.0, 2.0, 0.0), (300.0, 3.0, -1e7), (300.0, 200.0, 0.0), (1e5, 1e4, 5e8)] {
            let mut body = || Body {
                position: dvec2(random.random(), random.random()) * spread + origin,
                radius: libm::pow(largest, random.random::<f64>().powi(3)),
                ..Body::default()
            };
            let bodies: Vec<Body> = (0..700).map(|_| body()).collect();
            let mut found = Found::new();
            grid.reset(&bodies, 0.0, false);
            for (id, body) in bodies.iter().enumerate() {
                let level = grid.level_for(2.0 * body.radius, 0).0;
                grid.enter(id, Bounds::around(body.position, body.radius), level, usize::MAX, &mut found);
                for (other, earlier) in bodies[..id].iter().enumerate() {
                    let overlap =
                        (body.position - earlier.position).abs().max_element() <= body.radius + earlier.radius;
                    assert!(!overlap || found.contains(&[id as u32, other as u32]), "{id} missed {other}");
                }
                found.clear();
            }
        }
    }
}
