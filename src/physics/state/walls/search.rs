//! Finding the colliders near a place.

use super::{Indexing, Walls};
use crate::physics::broad_phase::{Batch, LaneMask, WideAabb};
use crate::physics::geometry::{Bounds, Nearest, Touch};
use crate::physics::model::Wall;
use crate::physics::state::collider::Collider;
use bevy::math::DVec2;

impl Walls {
    /// Which of the `asked` boxes a collider enters. It is a quick test that may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_near(&self, boxes: &WideAabb, asked: LaneMask) -> LaneMask {
        self.still.any_near(boxes, asked) | self.any_mobile_near(boxes, asked)
    }

    /// Which of the `asked` balls of a batch have boxes that a collider may enter.
    #[inline(never)]
    pub fn any_near_batch(&self, batch: &Batch, origin: DVec2, asked: u64) -> u64 {
        batch.which(asked, origin, |boxes, asked| self.any_near(boxes, asked))
    }

    #[inline(always)]
    pub fn any_mobile_near(&self, boxes: &WideAabb, asked: LaneMask) -> LaneMask {
        if self.exhaustive { asked } else { self.moving.any_near(boxes, asked) }
    }

    /// Visits, perhaps more than once, every collider that may enter `bounds` during the interval.
    #[inline]
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        if self.exhaustive {
            return (0..self.colliders.len()).for_each(visit);
        }
        self.still.bvh.query(bounds, &mut visit);
        self.moving.bvh.query(bounds, &mut visit);
    }

    /// The earliest touch that `sweep` finds with a collider near `bounds`. Ties go to the lower number.
    #[inline]
    pub fn first_touch(
        &self,
        bounds: Bounds,
        mut sweep: impl FnMut(usize, &Collider) -> Option<Touch>,
    ) -> Option<(usize, Touch)> {
        let mut first: Option<(usize, Touch)> = None;
        let mut visit = |number| {
            if let Some(touch) = sweep(number, &self.colliders[number])
                && first.is_none_or(|(other, first)| (touch.t, number) < (first.t, other))
            {
                first = Some((number, touch));
            }
        };
        if self.exhaustive {
            (0..self.colliders.len()).for_each(visit);
        } else {
            self.still.query(bounds, &mut visit);
            self.moving.query(bounds, &mut visit);
        }
        first
    }

    /// The collider's wall, unless it has been broken or is not solid.
    pub fn solid(&self, collider: &Collider) -> Option<&Wall> {
        self.get(collider.wall as usize).filter(|wall| wall.is_solid())
    }

    /// Whether the collider is solid to a ball that is here at `time`. A one-way wall is so only from its left.
    #[inline]
    pub fn stops(&self, collider: &Collider, center: DVec2, time: f64) -> bool {
        self.solid(collider).is_some_and(|wall| !wall.one_way || collider.faces(wall, center, time))
    }

    /// Visits, perhaps more than once, every collider near `bounds` of the walls that are not [`Self::dynamic`].
    pub fn static_near(&self, bounds: Bounds, mut visit: impl FnMut(&Collider)) {
        self.still.bvh.query(bounds, &mut |number| {
            let collider = &self.colliders[number];
            if self.slot(collider.wall as usize).is_some_and(|slot| slot.indexing == Indexing::Still) {
                visit(collider);
            }
        });
    }

    /// The numbers of the walls that move or have changed lately, perhaps more than once.
    pub fn dynamic(&self) -> impl Iterator<Item = usize> {
        self.pending.iter().chain(&self.recent).chain(&self.mobile).copied()
    }

    /// Visits the solid colliders around a ball, with how it stands to each at `time`.
    #[inline]
    pub fn around(&self, center: DVec2, range: f64, time: f64, mut visit: impl FnMut(usize, &Collider, Nearest)) {
        self.near(Bounds::around(center, range), |index| {
            let collider = &self.colliders[index];
            if self.stops(collider, center, time)
                && let Some(near) = collider.curve_at(time).nearest(center)
            {
                visit(index, collider, near);
            }
        });
    }
}
