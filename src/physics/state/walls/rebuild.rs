//! Bringing the colliders and their BVHs up to date.

use super::index::static_grid_cell_width;
use super::joints::INDEX_MARGIN;
use super::{Indexing, WallSlot, Walls};
use crate::physics::geometry::Bounds;
use crate::physics::state::collider::{Collider, Drive};

/// A segment longer than this many spacings is indexed in parts, or its one large box would
/// swell every node above it.
const LONG_COLLIDER: f64 = 2.0;
/// With no more colliders than this, it is no slower to index them all again.
const FEW_COLLIDERS: usize = 256;
/// Times the square root of the number of colliders: how many may be recent. That evens out the cost of
/// the second BVH at each edit with that of the first now and then.
const MOST_RECENT: usize = 2;

impl Walls {
    /// Brings the colliders and BVHs up to date for an interval of this length.
    pub fn prepare(&mut self, seconds: f64, exhaustive: bool) {
        self.exhaustive = exhaustive;
        self.seconds = seconds;
        self.refresh();
        let is_driven = self.mobile().any(|(_, wall)| wall.moves() && wall.is_solid());
        self.is_driven = is_driven;
        if !std::mem::take(&mut self.moving_is_stale) && self.mobile.is_empty() {
            return;
        }
        self.mobile_colliders = 0;
        for at in 0..self.mobile.len() {
            self.mobile_colliders += self.cut_again(self.mobile[at], 0.0);
        }
        self.index_moving();
    }

    /// Brings a mobile wall's colliders up to date with a motion that holds from `since` on. Returns how many it has.
    pub(super) fn cut_again(&mut self, index: usize, since: f64) -> usize {
        let Some(WallSlot { wall, colliders, joint, .. }) = &self.slots[index] else { return 0 };
        let body = self.joints.get(*joint as usize);
        let drive = body.map_or(Drive::of(wall), |body| body.drive(body.motion.path_speed));
        Collider::cut_with(wall, index, drive, |collider| {
            self.colliders[colliders.start + collider.part as usize] = Collider { joint: *joint, since, ..collider };
        });
        colliders.len()
    }

    pub(super) fn index_moving(&mut self) {
        let numbers = colliders_of(&self.slots, self.recent.iter().chain(&self.mobile));
        self.moving.rebuild(numbers.map(|number| {
            let collider = &self.colliders[number];
            let margin = self.joints.get(collider.joint as usize).map_or(0.0, |body| INDEX_MARGIN * body.size);
            (collider.swept_bounds(self.seconds).grown(margin), number as u32)
        }));
        for body in &mut self.joints {
            body.motion.strayed = 0.0;
        }
    }

    /// After [`Self::prepare`]: brings the static grids up to date for this many balls.
    pub fn update_static_grid(&mut self, balls: usize) {
        let cell_width = static_grid_cell_width(self.span, balls, self.colliders.len());
        let still = self.slots.iter().flatten().filter(|slot| slot.indexing == Indexing::Still);
        self.still.update_static_grid(cell_width, &self.colliders, still.flat_map(|slot| slot.colliders.clone()), 0.0);
        let loose = colliders_of(&self.slots, self.recent.iter().chain(&self.mobile));
        // A grid would hold only for the paths that the joints have now.
        let cell_width = if self.joints.is_empty() { cell_width } else { 0.0 };
        self.moving.update_static_grid(cell_width, &self.colliders, loose, self.seconds);
    }

    /// Cuts and stores the walls that have changed.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.moving_is_stale = true;
        let is_loose =
            |index: &usize| self.slots[*index].as_ref().is_some_and(|slot| slot.indexing == Indexing::Dynamic);
        self.recent.retain(is_loose);
        self.mobile.retain(is_loose);
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_unstable_by_key(|&index| (self.slot(index).map(|slot| slot.mobile), index));
        pending.dedup();
        for index in pending.drain(..) {
            self.cut(index);
        }
        self.pending = pending;
        self.mobile.sort_unstable();
        self.gather_joints();
        for number in self.discarded.drain(..).flatten() {
            self.colliders[number].wall = Collider::NO_WALL;
            self.dead_colliders += 1;
        }

        let is_mostly_dead = self.dead_colliders > self.colliders.len() / 2 + FEW_COLLIDERS;
        if is_mostly_dead {
            self.close_up();
        }
        let recent_colliders: usize =
            self.recent.iter().filter_map(|&index| self.slot(index)).map(|slot| slot.colliders.len()).sum();
        let is_few = self.colliders.len() <= FEW_COLLIDERS;
        if is_mostly_dead || is_few || recent_colliders > MOST_RECENT * self.colliders.len().isqrt() {
            self.index_still();
        }
    }

    /// Puts a pending wall's colliders in place of its old ones if they are as many, and else at the end.
    fn cut(&mut self, index: usize) {
        let Some(slot) = &mut self.slots[index] else { return };
        let first = self.colliders.len();
        Collider::cut(&slot.wall, index, |collider| self.colliders.push(collider));
        self.changed.extend(self.colliders[first..].iter().map(|collider| collider.swept_bounds(0.0)));
        self.span = self.span.max(slot.wall.bounds().size().max_element());
        slot.indexing = Indexing::Dynamic;
        if slot.mobile { &mut self.mobile } else { &mut self.recent }.push(index);
        if self.colliders.len() - first == slot.colliders.len() {
            self.colliders.copy_within(first.., slot.colliders.start);
            self.colliders.truncate(first);
        } else {
            let old = std::mem::replace(&mut slot.colliders, first..self.colliders.len());
            self.discarded.push(old);
        }
    }

    /// Drops the dead colliders, which gives the others new numbers.
    fn close_up(&mut self) {
        self.colliders.retain(|collider| collider.wall != Collider::NO_WALL);
        for (number, collider) in self.colliders.iter().enumerate().filter(|(_, collider)| collider.part == 0) {
            if let Some(slot) = &mut self.slots[collider.wall as usize] {
                slot.colliders = number..number + slot.colliders.len();
            }
        }
        self.dead_colliders = 0;
    }

    fn index_still(&mut self) {
        for index in self.recent.drain(..) {
            if let Some(slot) = &mut self.slots[index] {
                slot.indexing = Indexing::Still;
            }
        }
        let slots = self.slots.iter().flatten().filter(|slot| !slot.mobile);
        let numbers = slots.flat_map(|slot| slot.colliders.clone());
        let size = numbers.clone().map(|number| self.colliders[number].curve.bounds()).collect::<Bounds>().size();
        self.spacing = size.max_element() / (numbers.clone().count() as f64).sqrt();
        self.span =
            self.mobile().map(|(_, wall)| wall.bounds().size().max_element()).fold(size.max_element(), f64::max);
        let longest = LONG_COLLIDER * self.spacing;
        let boxes = |number: usize| {
            let collider = &self.colliders[number];
            // The BVH may report a collider for each of its parts, and an arc is slow to sweep.
            let longest = if collider.bends() { f64::INFINITY } else { longest };
            collider.swept_parts(0.0, longest).map(move |bounds| (bounds, number as u32))
        };
        self.still.rebuild(numbers.flat_map(boxes));
    }
}

/// The numbers of these walls' colliders.
fn colliders_of<'a>(
    slots: &'a [Option<WallSlot>],
    walls: impl Iterator<Item = &'a usize> + Clone,
) -> impl Iterator<Item = usize> + Clone {
    walls.filter_map(|&index| slots[index].as_ref()).flat_map(|slot| slot.colliders.clone())
}
