//! Contacts from the bottom of a heap up.
//!
//! A pass in that order carries the floor's support up through many layers at once.

use super::Contact;

/// Contacts for each layer of the sort; their order within one matters little.
const PER_LAYER: usize = 32;
const LEAST_LAYERS: usize = 64;

#[derive(Clone, Default)]
pub struct Stack {
    starts: Vec<u32>,
    layers: Vec<u32>,
    sorted: Vec<Contact>,
}

impl Stack {
    /// Sorts the resting pairs by height, with a counting sort, and puts the others last.
    #[inline(never)]
    pub fn order(&mut self, pairs: &mut Vec<Contact>) {
        if pairs.len() < 2 {
            return;
        }
        let widen =
            |(low, high): (f64, f64), at: f64| (if at < low { at } else { low }, if at > high { at } else { high });
        let (low, high) =
            pairs.iter().map(|pair| f64::from(pair.height)).fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        let top = (pairs.len() / PER_LAYER + LEAST_LAYERS) as u32;
        let scale = f64::from(top) / (high - low);
        self.layers.clear();
        self.layers.extend(
            pairs.iter().map(|pair| {
                if pair.rests { (((f64::from(pair.height) - low) * scale) as u32).min(top) } else { top + 1 }
            }),
        );
        self.starts.clear();
        self.starts.resize(top as usize + 2, 0);
        for &layer in self.layers.iter() {
            self.starts[layer as usize] += 1;
        }
        self.starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
        self.sorted.resize(pairs.len(), Contact::default());
        for (pair, &layer) in pairs.iter().zip(&self.layers) {
            self.sorted[self.starts[layer as usize] as usize] = *pair;
            self.starts[layer as usize] += 1;
        }
        std::mem::swap(pairs, &mut self.sorted);
    }
}
