//! A symmetric, positive definite matrix whose entries lie near its diagonal, factored as `L D Lᵀ`.
//!
//! Each row is stored from its first entry to the diagonal, which is known as *skyline* storage. Factoring fills in
//! nothing outside that, so a chain costs time in proportion to its length.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Skyline {
    /// For each row, its first column, and the place of its diagonal among the values.
    rows: Vec<(usize, usize)>,
    values: Vec<f64>,
}

impl Skyline {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.values.clear();
    }

    /// Adds a row whose entries begin in column `first`, and factors it. `entry` gives the entry in each column.
    pub fn push_row(&mut self, first: usize, entry: impl Fn(usize) -> f64) {
        let row = self.rows.len();
        let start = self.values.len();
        for column in first..row {
            let shared = first.max(self.rows[column].0);
            let known = dot(&self.values[start + shared - first..], self.row(column, shared));
            self.values.push(entry(column) - known);
        }
        let whole = entry(row);
        let mut diagonal = whole;
        for column in first..row {
            let scaled = self.values[start + column - first];
            let lower = scaled / self.values[self.rows[column].1];
            self.values[start + column - first] = lower;
            diagonal -= lower * scaled;
        }
        self.rows.push((first, self.values.len()));
        // Rounding could otherwise leave nothing of a row that repeats earlier ones.
        self.values.push(diagonal.max(f64::EPSILON * whole));
    }

    /// Solves these rows, which must have no entries in earlier columns. `vector` has a place for every row.
    pub fn solve(&self, rows: Range<usize>, vector: &mut [f64]) {
        for row in rows.clone() {
            let first = self.rows[row].0;
            vector[row] -= dot(self.row(row, first), &vector[first..row]);
        }
        for row in rows.clone() {
            vector[row] /= self.values[self.rows[row].1];
        }
        for row in rows.rev() {
            let (first, solved) = (self.rows[row].0, vector[row]);
            for (earlier, lower) in vector[first..row].iter_mut().zip(self.row(row, first)) {
                *earlier -= lower * solved;
            }
        }
    }

    /// A row of `L`, from this column up to the diagonal.
    fn row(&self, row: usize, from: usize) -> &[f64] {
        let diagonal = self.rows[row].1;
        &self.values[diagonal - (row - from)..diagonal]
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
