//! Resting pairs from the bottom of a heap up.
//!
//! A pass in that order carries the floor's support up through many layers at once. Pairs that
//! share no ball can be taken in any order, so they are gathered into *tiers*, to be solved side by side.

/// Pairs for each layer of the sort; their order within one matters little.
const PER_LAYER: usize = 32;
const LEAST_LAYERS: usize = 64;

#[derive(Clone, Default)]
pub struct Stack {
    entries: Vec<Entry>,
    /// For each of those, its layer, and later its tier.
    keys: Vec<u32>,
    /// Those, sorted by key, and where each key's end.
    order: Vec<u32>,
    ends: Vec<u32>,
    /// For each ball, the first tier that comes after all its pairs so far.
    free_from: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    number: u32,
    balls: [u32; 2],
    height: f32,
}

impl Stack {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn add(&mut self, number: u32, balls: [u32; 2], height: f32) {
        self.entries.push(Entry { number, balls, height });
    }

    /// The pairs' numbers, tier by tier. They are among this many balls.
    pub fn tiers(&mut self, balls: usize) -> impl Iterator<Item = &[u32]> {
        self.sort_by_height();
        self.sort_by_tier(balls);
        let (order, mut start) = (&self.order, 0);
        self.ends.iter().map(move |&end| &order[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    #[inline(never)]
    fn sort_by_height(&mut self) {
        let (low, high) = self.entries.iter().fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), entry| {
            (if entry.height < low { entry.height } else { low }, if entry.height > high { entry.height } else { high })
        });
        let top = (self.len() / PER_LAYER + LEAST_LAYERS) as u32;
        let scale = top as f32 / (high - low);
        self.keys.clear();
        self.keys.extend(self.entries.iter().map(|entry| (((entry.height - low) * scale) as u32).min(top)));
        self.sort_by_key(top, |at, _| at);
    }

    #[inline(never)]
    fn sort_by_tier(&mut self, balls: usize) {
        self.free_from.clear();
        self.free_from.resize(balls, 0);
        let mut top = 0;
        for &at in &self.order {
            let [ball, other] = self.entries[at as usize].balls.map(|ball| ball as usize);
            let tier = self.free_from[ball].max(self.free_from[other]);
            self.free_from[ball] = tier + 1;
            self.free_from[other] = tier + 1;
            self.keys[at as usize] = tier;
            top = top.max(tier);
        }
        self.sort_by_key(top, |_, entry| entry.number);
    }

    /// A counting sort, which lists what `name` gives for each entry and its place.
    fn sort_by_key(&mut self, greatest: u32, name: impl Fn(u32, &Entry) -> u32) {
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
        for ((at, entry), &key) in (0..).zip(&self.entries).zip(&self.keys) {
            order[ends[key as usize] as usize] = name(at, entry);
            ends[key as usize] += 1;
        }
    }
}
