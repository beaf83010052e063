//! Finding a ball's index from its id.

use crate::physics::model::BallId;

/// The balls' ids in rising order, with a cache that finds most of them in one look.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    pub all: Vec<BallId>,
    pub next: BallId,
    /// An index for each id, at the id's low bits. Where two ids share those, one of them must be searched for.
    cache: Vec<u32>,
}

impl Ids {
    /// Until a ball is removed, each id is its ball's index, and none need be looked up.
    #[inline(always)]
    pub fn are_indices(&self) -> bool {
        self.next.0 == self.all.len()
    }

    #[inline(always)]
    pub fn index_of(&self, id: BallId) -> Option<usize> {
        if self.are_indices() {
            return (id.0 < self.all.len()).then_some(id.0);
        }
        let index = self.cache[self.slot(id)] as usize;
        if self.all.get(index) == Some(&id) { Some(index) } else { self.all.binary_search(&id).ok() }
    }

    pub fn add(&mut self) {
        let id = self.next;
        self.all.push(id);
        self.next.0 += 1;
        if self.are_indices() {
            return;
        }
        if self.all.len() > self.cache.len() / 2 {
            return self.fill_cache();
        }
        let slot = self.slot(id);
        self.cache[slot] = self.all.len() as u32 - 1;
    }

    /// Makes this the next id.
    pub fn skip_to(&mut self, id: BallId) {
        self.next = id;
    }

    /// To be called when ids have been removed.
    pub fn fill_cache(&mut self) {
        self.cache.resize((4 * self.all.len()).next_power_of_two(), 0);
        for index in 0..self.all.len() {
            let slot = self.slot(self.all[index]);
            self.cache[slot] = index as u32;
        }
    }

    #[inline(always)]
    fn slot(&self, id: BallId) -> usize {
        id.0 & (self.cache.len() - 1)
    }
}
