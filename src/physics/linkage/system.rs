//! The impulses of all the links of a linkage, found together.
//!
//! Taken one at a time, the links of a light chain with a heavy ball would need thousands of passes to agree. So they are
//! solved as one linear system. A rope cannot push, so the ropes that would have to are left out, and the rest are solved
//! again. That is the *active set* method.

use super::matrix::Skyline;
use bevy::math::DVec2;

/// Share of a row's own term that is added to it, so that links which repeat each other still have a solution.
const REGULARISATION: f64 = 1e-8;
/// Links that share a ball, but stand farther apart than this in their list, are solved in turn and not together. That
/// keeps the cost of a tangled linkage in proportion to its links.
const MOST_BANDWIDTH: usize = 96;
/// Passes over a linkage that had to be cut into blocks for that reason.
const BLOCK_PASSES: usize = 8;
/// Times its own term. A row that is softer than this hardly feels its neighbours, so it is left out of the matrix, and
/// solved by itself. Most springs are, and a net of them would otherwise be slow to factor.
const LOOSE: f64 = 100.0;
/// Passes over a linkage that has such rows. Each gains about two digits.
const LOOSE_PASSES: usize = 3;
/// Rounds in which slack ropes may join the active set. After these, ropes only leave it, which must end.
const JOINING_ROUNDS: usize = 6;
const MOST_ROUNDS: usize = 32;

/// One link's equation: `rate of lengthening = target + softness × impulse`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The places of its balls.
    pub ends: [usize; 2],
    /// From the second end towards the first.
    pub direction: DVec2,
    pub target: f64,
    pub softness: f64,
    pub sense: Sense,
    /// It is positive if it pulls.
    pub impulse: f64,
}

/// Which impulses a row may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    #[default]
    Neither,
    Pull,
    PullOrPush,
}

#[derive(Clone, Default)]
pub struct LinkSystem {
    pub rows: Vec<Row>,
    /// One over the mass of each ball, and then 0 for the anchors.
    pub weights: Vec<f64>,
    /// The velocity of each ball, and then that of the anchors.
    pub velocities: Vec<DVec2>,
    /// Counts the rows that have been factored or solved.
    pub work: u64,
    /// Whether each row is in the active set.
    active: Vec<bool>,
    /// The active rows that are [`LOOSE`].
    loose: Vec<usize>,
    /// The other active rows, in the order of the matrix.
    coupled: Vec<usize>,
    is_factored: bool,
    matrix: Skyline,
    /// The place in the matrix at which each block begins, and then the size of the matrix.
    blocks: Vec<usize>,
    first_rows: Vec<usize>,
    changes: Vec<f64>,
}

impl Row {
    /// How fast it lengthens.
    pub fn rate(&self, velocities: &[DVec2]) -> f64 {
        self.direction.dot(velocities[self.ends[0]] - velocities[self.ends[1]])
    }

    /// One over the reduced mass of its ends.
    pub fn weight(&self, weights: &[f64]) -> f64 {
        weights[self.ends[0]] + weights[self.ends[1]]
    }

    fn is_loose(&self, weights: &[f64]) -> bool {
        self.softness > LOOSE * self.weight(weights)
    }

    fn excess(&self, velocities: &[DVec2]) -> f64 {
        self.rate(velocities) - self.target - self.softness * self.impulse
    }

    fn apply(&self, impulse: f64, weights: &[f64], velocities: &mut [DVec2]) {
        velocities[self.ends[0]] -= self.direction * (impulse * weights[self.ends[0]]);
        velocities[self.ends[1]] += self.direction * (impulse * weights[self.ends[1]]);
    }

    /// How much a unit of the other's impulse slows this one's lengthening.
    fn coupling(&self, other: &Self, weights: &[f64]) -> f64 {
        let shared =
            |end: usize| f64::from(i8::from(other.ends[0] == end) - i8::from(other.ends[1] == end)) * weights[end];
        (shared(self.ends[0]) - shared(self.ends[1])) * self.direction.dot(other.direction)
    }
}

impl LinkSystem {
    /// To be called when the rows or the weights have changed.
    pub fn invalidate(&mut self) {
        self.is_factored = false;
        self.active.clear();
        self.active.extend(self.rows.iter().map(|row| row.sense == Sense::PullOrPush || row.impulse > 0.0));
    }

    /// Finds the impulses, and applies them to the velocities, which must have none in them yet. The rows' present
    /// impulses are the first guess.
    pub fn solve(&mut self) {
        for row in &self.rows {
            row.apply(row.impulse, &self.weights, &mut self.velocities);
        }
        self.admit_ropes();
        for round in 0..MOST_ROUNDS {
            self.correct();
            let any_left = self.drop_ropes();
            let any_joined = round < JOINING_ROUNDS && self.admit_ropes();
            if !any_left && !any_joined {
                return;
            }
        }
    }

    /// Adds the ropes that are being stretched to the active set. Returns whether there were any.
    fn admit_ropes(&mut self) -> bool {
        let mut any = false;
        for (row, is_active) in self.rows.iter().zip(&mut self.active) {
            if !*is_active && row.sense == Sense::Pull && row.excess(&self.velocities) > 0.0 {
                *is_active = true;
                any = true;
            }
        }
        self.is_factored &= !any;
        any
    }

    /// Takes back the impulses of the ropes that push. Returns whether there were any.
    fn drop_ropes(&mut self) -> bool {
        let mut any = false;
        for (row, is_active) in self.rows.iter_mut().zip(&mut self.active) {
            if row.sense == Sense::Pull && row.impulse < 0.0 {
                row.apply(-row.impulse, &self.weights, &mut self.velocities);
                row.impulse = 0.0;
                *is_active = false;
                any = true;
            }
        }
        self.is_factored &= !any;
        any
    }

    /// Changes the impulses of the active rows to what satisfies them all.
    fn correct(&mut self) {
        if !self.is_factored {
            self.factor();
        }
        self.changes.resize(self.rows.len(), 0.0);
        let passes = match (self.blocks.len() > 2, self.loose.is_empty()) {
            (true, _) => BLOCK_PASSES,
            (false, false) => LOOSE_PASSES,
            (false, true) => 1,
        };
        for _ in 0..passes {
            self.correct_loose();
            self.correct_blocks();
        }
        self.work += (passes * self.rows.len()) as u64;
    }

    fn correct_loose(&mut self) {
        for &at in &self.loose {
            let row = &mut self.rows[at];
            let change = row.excess(&self.velocities) / (row.weight(&self.weights) + row.softness);
            row.impulse += change;
            row.apply(change, &self.weights, &mut self.velocities);
        }
    }

    fn correct_blocks(&mut self) {
        for &[start, end] in self.blocks.array_windows() {
            for place in start..end {
                self.changes[place] = self.rows[self.coupled[place]].excess(&self.velocities);
            }
            self.matrix.solve(start..end, &mut self.changes);
            for place in start..end {
                let row = &mut self.rows[self.coupled[place]];
                row.impulse += self.changes[place];
                row.apply(self.changes[place], &self.weights, &mut self.velocities);
            }
        }
    }

    fn factor(&mut self) {
        let Self { rows, weights, active, loose, coupled, matrix, blocks, first_rows, .. } = self;
        loose.clear();
        coupled.clear();
        for (at, row) in rows.iter().enumerate().filter(|&(at, _)| active[at]) {
            if row.is_loose(weights) { loose.push(at) } else { coupled.push(at) }
        }
        matrix.clear();
        blocks.clear();
        // For each ball, the first row of the present block that it is in.
        first_rows.clear();
        first_rows.resize(weights.len(), usize::MAX);
        let mut block = 0;
        blocks.push(block);
        for (at, row) in coupled.iter().map(|&at| &rows[at]).enumerate() {
            let mut first = at;
            for end in row.ends.into_iter().filter(|&end| weights[end] > 0.0) {
                if !(block..at).contains(&first_rows[end]) {
                    first_rows[end] = at;
                }
                first = first.min(first_rows[end]);
            }
            if at - first > MOST_BANDWIDTH {
                (block, first) = (at, at);
                blocks.push(block);
                row.ends.into_iter().for_each(|end| first_rows[end] = at);
            }
            matrix.push_row(first, |column| match column == at {
                true => row.coupling(row, weights) + row.softness.max(REGULARISATION * row.weight(weights)),
                false => row.coupling(&rows[coupled[column]], weights),
            });
            self.work += 1 + ((at - first) * (at - first) / 32) as u64;
        }
        blocks.push(coupled.len());
        self.is_factored = true;
    }
}
