//! Resting pairs from the bottom of a heap up.
//!
//! A pass in that order carries the floor's support up through many layers at once. Pairs that
//! share no ball can be taken in any order, so they are gathered into *tiers*, to be solved side by side.

/// Pairs for each layer of the sort; their order within one matters little.
const PER_LAYER: usize = 32;
const LEAST_LAYERS: usize = 64;

#[derive(Clone, Default)]
pub struct Stack {
    /// For each pair, its layer, and later its tier.
    keys: Vec<u32>,
    /// The pairs' numbers, sorted by key, and where each key's end.
    order: Vec<u32>,
    ends: Vec<u32>,
    /// For each ball, the first tier that comes after all its pairs so far.
    free_from: Vec<u32>,
}

impl Stack {
    /// Sorts pairs of these balls, which lie at these heights.
    #[inline(never)]
    pub fn sort(&mut self, pairs: &[[u32; 2]], heights: &[f32], balls: usize) {
        self.sort_by_height(heights);
        self.free_from.clear();
        self.free_from.resize(balls, 0);
        let mut top = 0;
        for &number in &self.order {
            let [ball, other] = pairs[number as usize].map(|ball| ball as usize);
            let tier = self.free_from[ball].max(self.free_from[other]);
            self.free_from[ball] = tier + 1;
            self.free_from[other] = tier + 1;
            self.keys[number as usize] = tier;
            top = top.max(tier);
        }
        self.sort_by_key(top);
    }

    /// The pairs' numbers, tier by tier.
    pub fn tiers(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.order[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    fn sort_by_height(&mut self, heights: &[f32]) {
        let low = heights.iter().copied().fold(f32::INFINITY, f32::min);
        let high = heights.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let top = (heights.len() / PER_LAYER + LEAST_LAYERS) as u32;
        let scale = top as f32 / (high - low);
        self.keys.clear();
        self.keys.extend(heights.iter().map(|height| (((height - low) * scale) as u32).min(top)));
        self.sort_by_key(top);
    }

    /// A counting sort.
    fn sort_by_key(&mut self, greatest: u32) {
        self.ends.clear();
        self.ends.resize(greatest as usize + 1, 0);
        self.order.resize(self.keys.len(), 0);
        let (ends, order) = (&mut self.ends[..], &mut self.order[..]);
        for &key in &self.keys {
            ends[key as usize] += 1;
        }
        let mut before = 0;
        for end in ends.iter_mut() {
            before += std::mem::replace(end, before);
        }
        for (number, &key) in (0..).zip(&self.keys) {
            order[ends[key as usize] as usize] = number;
            ends[key as usize] += 1;
        }
    }
}
