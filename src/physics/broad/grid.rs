//! A hashed grid of boxes, one for each ball.
//!
//! A box is filed in the cell of its lower left corner and is at most half a cell wide, so a box
//! of that size can overlap only those in a block of 2 × 2 cells. A cell holds 16 boxes as bytes
//! in one cache line, and tests them all at once. Larger boxes go in coarser levels, and the
//! cells are hashed, so neither huge balls nor an open world cost anything extra.

use crate::physics::ball::Body;
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use wide::i8x16;

const LANES: usize = 16;
/// A cell is `1 << CELL_BITS` quanta wide.
const CELL_BITS: u32 = 6;
const CELL: i64 = 1 << CELL_BITS;
/// The widest box in quanta, before and after its corners are rounded.
const ROOM: f64 = 29.0;
const WIDEST: i64 = 31;
const LEVELS: usize = 48;
const LEVEL_RATIO: f64 = 4.0;
const VACANT: i8 = i8::MAX;
const NONE: u32 = u32::MAX;
/// With no more balls than this, testing every pair is quicker.
const FEW: usize = 8;
const SAMPLES: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cell {
    min_x: i8x16,
    min_y: i8x16,
    max_x: i8x16,
    max_y: i8x16,
}

impl Cell {
    const EMPTY: Self = {
        let vacant = i8x16::from_array([VACANT; LANES]);
        Self { min_x: vacant, min_y: vacant, max_x: vacant, max_y: vacant }
    };

    /// A bit for each box that overlaps the one whose sides lie just inside these.
    #[inline]
    fn overlapping(&self, [left, right]: [i8x16; 2], [bottom, top]: [i8x16; 2]) -> u32 {
        (right.simd_gt(self.min_x)
            & top.simd_gt(self.min_y)
            & self.max_x.simd_gt(left)
            & self.max_y.simd_gt(bottom))
        .to_bitmask()
    }

    #[inline]
    fn vacancies(&self) -> u32 {
        self.min_x.simd_eq(i8x16::splat(VACANT)).to_bitmask()
    }
}

/// A box in whole quanta: left, bottom, right, top.
type Quanta = [i64; 4];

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
    #[inline]
    fn quantise(&self, bounds: Bounds) -> Quanta {
        const SHIFT: f64 = (3u64 << 51) as f64;
        const FARTHEST: f64 = (1u64 << 50) as f64;
        let round = |corner: DVec2| {
            let shifted =
                (corner * self.per_quantum).clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST)) + SHIFT;
            shifted.to_array().map(|side| side.to_bits() as i64 - SHIFT.to_bits() as i64)
        };
        let ([left, bottom], [right, top]) = (round(bounds.min), round(bounds.max));
        [left, bottom, right, top]
    }
}

#[derive(Default)]
pub struct Grid {
    /// The hash table, then the cells that full ones spill into.
    cells: Vec<Cell>,
    ids: Vec<[u32; LANES]>,
    next: Vec<u32>,
    /// For each ball, its cell and lane.
    slots: Vec<u32>,
    levels: Vec<Level>,
    /// A bit for each level in use.
    used: u64,
    table: usize,
    stride: i64,
    exhaustive: bool,
}

impl Grid {
    /// Empties the grid and sizes it for these balls, flying for `seconds`.
    pub fn reset(&mut self, bodies: &[Body], seconds: f64, exhaustive: bool) {
        self.exhaustive = exhaustive || bodies.len() <= FEW;
        let table = if self.exhaustive { 0 } else { bodies.len().next_power_of_two() };
        if self.cells.len() > self.table || table != self.table {
            self.next.clear();
        }
        if table == self.table {
            for &slot in self.slots.iter().filter(|&&slot| slot != NONE && !self.exhaustive) {
                self.cells[slot as usize / LANES].min_x = Cell::EMPTY.min_x;
            }
        } else {
            self.cells.clear();
        }
        self.cells.resize(table, Cell::EMPTY);
        self.ids.resize(table, [NONE; LANES]);
        self.next.resize(table, NONE);
        self.slots.clear();
        self.slots.resize(bodies.len(), NONE);
        // Rows a golden section apart keep a patch of any shape from folding onto itself.
        (self.table, self.stride, self.used) = (table, (table as f64 * 0.618_033_988_75) as i64 | 1, 0);
        self.levels.clear();
        if !self.exhaustive {
            let rooms =
                std::iter::successors(Some(best_room(bodies, seconds)), |room| Some(room * LEVEL_RATIO));
            let level = |room| Level { room, per_quantum: ROOM / room, filled: Level::NOTHING };
            self.levels.extend(rooms.take(LEVELS).map(level));
        }
    }

    /// The finest level from `least` up that takes a box this wide, and the widest box it takes.
    #[inline]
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

    #[inline]
    fn cell(&self, column: i64, row: i64, level: usize) -> usize {
        (column.wrapping_add(row.wrapping_mul(self.stride)) as usize).wrapping_add(level * 0x9e37_79b9)
            & (self.table - 1)
    }

    /// Files a ball that is not yet in the grid.
    #[inline]
    pub fn insert(&mut self, id: usize, bounds: Bounds, level: usize) {
        if self.exhaustive {
            self.slots[id] = 0;
            return;
        }
        let [left, bottom, right, top] = self.levels[level].quantise(bounds);
        self.used |= 1 << level;
        if level > 0 {
            let filled = &mut self.levels[level].filled;
            *filled = [filled[0].min(left), filled[1].min(bottom), filled[2].max(right), filled[3].max(top)];
        }
        let mut index = self.cell(left >> CELL_BITS, bottom >> CELL_BITS, level);
        if self.cells[index].vacancies() == 0 {
            index = self.spill(index);
        }
        let cell = &mut self.cells[index];
        let lane = cell.vacancies().trailing_zeros() as usize % LANES;
        // Whole-vector writes, because a byte write would stall the next vector read.
        let chosen = i8x16::from_array(std::array::from_fn(|i| i as i8)).simd_eq(i8x16::splat(lane as i8));
        let put = |lanes: &mut i8x16, value: i64| *lanes = chosen.select(i8x16::splat(value as i8), *lanes);
        let (x, y) = (left & (CELL - 1), bottom & (CELL - 1));
        put(&mut cell.min_x, x);
        put(&mut cell.min_y, y);
        put(&mut cell.max_x, x + (right - left).min(WIDEST));
        put(&mut cell.max_y, y + (top - bottom).min(WIDEST));
        self.ids[index][lane] = id as u32;
        self.slots[id] = (index * LANES + lane) as u32;
    }

    /// A cell with a vacancy in the chain that starts at the full cell `head`.
    #[cold]
    fn spill(&mut self, head: usize) -> usize {
        let vacant = self.chain(head).take(4).find(|&index| self.cells[index].vacancies() != 0);
        vacant.unwrap_or_else(|| {
            self.cells.push(Cell::EMPTY);
            self.ids.push([NONE; LANES]);
            self.next.push(self.next[head]);
            self.next[head] = self.cells.len() as u32 - 1;
            self.cells.len() - 1
        })
    }

    fn chain(&self, head: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(head), |&index| {
            (self.next[index] != NONE).then(|| self.next[index] as usize)
        })
    }

    #[inline]
    pub fn remove(&mut self, id: usize) {
        let slot = std::mem::replace(&mut self.slots[id], NONE) as usize;
        if slot != NONE as usize && !self.exhaustive {
            let lanes = &mut self.cells[slot / LANES].min_x;
            let chosen = i8x16::from_array(std::array::from_fn(|i| i as i8))
                .simd_eq(i8x16::splat((slot % LANES) as i8));
            *lanes = chosen.select(Cell::EMPTY.min_x, *lanes);
        }
    }

    /// Visits, perhaps more than once, every ball whose box overlaps `bounds`. It gives up on a
    /// cell after `depth` links of its chain. Returns the number of cells looked at.
    #[inline]
    pub fn query(&self, bounds: Bounds, depth: usize, mut visit: impl FnMut(usize)) -> u64 {
        if self.exhaustive {
            return self.visit_all(visit);
        }
        let quanta @ [left, bottom, right, top] = self.levels[0].quantise(bounds);
        if right - left > WIDEST || top - bottom > WIDEST {
            return self.query_levels(self.used, bounds, depth, &mut visit);
        }
        let (column, row) = ((left - WIDEST) >> CELL_BITS, (bottom - WIDEST) >> CELL_BITS);
        let (near_x, far_x) = (span(left, right, column), span(left, right, column + 1));
        let (near_y, far_y) = (span(bottom, top, row), span(bottom, top, row + 1));
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.cell(column + x, row + y, 0));
        let mut looked = 1;
        if self.cells.len() > self.table && block.iter().any(|&index| self.next[index] != NONE) {
            looked += self.scan(quanta, 0, depth, &mut visit);
        } else {
            let test = |corner: usize, x, y| {
                u64::from(self.cells[block[corner]].overlapping(x, y)) << (corner * LANES)
            };
            let mut found = test(0, near_x, near_y)
                | test(1, far_x, near_y)
                | test(2, near_x, far_y)
                | test(3, far_x, far_y);
            while found != 0 {
                let bit = found.trailing_zeros() as usize;
                found &= found - 1;
                visit(self.ids[block[bit / LANES % 4]][bit % LANES] as usize);
            }
        }
        if self.used > 1 {
            looked += self.query_levels(self.used & !1, bounds, depth, &mut visit);
        }
        looked
    }

    fn visit_all(&self, visit: impl FnMut(usize)) -> u64 {
        (0..self.slots.len()).filter(|&id| self.slots[id] != NONE).for_each(visit);
        1
    }

    #[inline(never)]
    fn query_levels(
        &self,
        mut levels: u64,
        bounds: Bounds,
        depth: usize,
        visit: &mut impl FnMut(usize),
    ) -> u64 {
        let mut looked = 0;
        while levels != 0 {
            let level = levels.trailing_zeros() as usize;
            levels &= levels - 1;
            let mut quanta = self.levels[level].quantise(bounds);
            if level > 0 {
                let filled = self.levels[level].filled;
                quanta = [
                    quanta[0].max(filled[0]),
                    quanta[1].max(filled[1]),
                    quanta[2].min(filled[2]),
                    quanta[3].min(filled[3]),
                ];
            }
            let [left, bottom, right, top] = quanta;
            if left > right || bottom > top {
                continue;
            }
            let cells = ((right - left) / CELL + 1).saturating_mul((top - bottom) / CELL + 1);
            if cells > self.table as i64 {
                return looked + self.visit_all(visit);
            }
            looked += self.scan(quanta, level, depth, visit);
        }
        looked
    }

    #[inline(never)]
    fn scan(
        &self,
        [left, bottom, right, top]: Quanta,
        level: usize,
        depth: usize,
        visit: &mut impl FnMut(usize),
    ) -> u64 {
        let mut looked = 0;
        for row in (bottom - WIDEST) >> CELL_BITS..=top >> CELL_BITS {
            for column in (left - WIDEST) >> CELL_BITS..=right >> CELL_BITS {
                for index in self.chain(self.cell(column, row, level)).take(depth) {
                    let mut found =
                        self.cells[index].overlapping(span(left, right, column), span(bottom, top, row));
                    looked += 1;
                    while found != 0 {
                        visit(self.ids[index][found.trailing_zeros() as usize % LANES] as usize);
                        found &= found - 1;
                    }
                }
            }
        }
        looked / 2
    }
}

/// The quanta just outside `low..=high`, counted from the start of cell number `cell`.
#[inline]
fn span(low: i64, high: i64, cell: i64) -> [i8x16; 2] {
    [low - 1, high + 1].map(|side| i8x16::splat((side - cell * CELL).clamp(-1, i64::from(VACANT) - 1) as i8))
}

/// The box width that suits the common ball: room for most of a step's travel, but no more than
/// would crowd the cells. Quartiles of a sample keep one huge, fast or distant ball from counting.
fn best_room(bodies: &[Body], seconds: f64) -> f64 {
    let sorted = |value: fn(&Body) -> f64| {
        let scattered = |i: usize| (((i as u64 * 0x9e37_79b9) & 0xffff_ffff) * bodies.len() as u64) >> 32;
        let mut sample: [f64; SAMPLES] = std::array::from_fn(|i| value(&bodies[scattered(i) as usize]));
        sample.sort_unstable_by(f64::total_cmp);
        sample
    };
    let radii = sorted(|body| body.radius);
    let solid = &radii[radii.partition_point(|&radius| radius == 0.0).min(SAMPLES - 1)..];
    let common = solid[solid.len() / 4];
    let radius = solid.iter().copied().rfind(|&radius| radius <= 2.0 * common).unwrap_or(common);
    let travel = sorted(|body| body.velocity.abs().max_element())[SAMPLES * 3 / 4] * seconds;
    let (xs, ys) = (sorted(|body| body.position.x), sorted(|body| body.position.y));
    let [width, height] = [xs, ys].map(|sample| 2.0 * (sample[SAMPLES * 3 / 4] - sample[SAMPLES / 4]));
    let count = bodies.len() as f64;
    let spacing = (width * height / count).sqrt().max(width.max(height) / count);
    let room = (2.0 * radius + 2.5 * travel).min(1.1 * spacing).max(2.6 * radius);
    // Far below this, a quantum would be lost in the coordinates' rounding.
    room.max(1e-12 * (xs[SAMPLES / 2].abs() + ys[SAMPLES / 2].abs())).max(1e-12)
}
