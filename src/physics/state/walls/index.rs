//! One set of colliders in a BVH. They are also put in a static grid, if there are enough balls to pay for building it.

use crate::physics::broad_phase::{Bvh, LaneMask, StaticGrid, WideAabb, ones};
use crate::physics::geometry::Bounds;
use crate::physics::state::collider::Collider;
use std::sync::Arc;

/// Cells along the walls' span: the fewest that are worth building, and the most that stay in cache.
const STATIC_GRID_SIDE: (usize, usize) = (16, 128);
/// The number of cells along a side changes by this many at a time, so that the grid is not rebuilt for each ball that
/// a source adds.
const SIDE_STEP: usize = 8;
/// Share of the walls' box. Where the BVH's empty box is larger, that answers nearly every query.
const BARE_ROOM: f64 = 0.9;

#[derive(Clone, Default)]
pub(super) struct Index {
    pub bvh: Bvh,
    static_grid: Arc<StaticGrid>,
    /// What the static grid was built for. It is 0 if there is none.
    cell_width: f64,
}

/// A cell for each ball is wide enough for their legs, and costs no more to build than an interval does.
/// It is 0 where a static grid would not pay.
pub(super) fn static_grid_cell_width(span: f64, balls: usize, colliders: usize) -> f64 {
    let side = balls.isqrt().min(STATIC_GRID_SIDE.1) / SIDE_STEP * SIDE_STEP;
    let width = span / side as f64;
    let pays = side >= STATIC_GRID_SIDE.0 && colliders <= 2 * side * side;
    if pays && (width.recip() as f32).is_normal() { width } else { 0.0 }
}

impl Index {
    pub fn rebuild(&mut self, boxes: impl Iterator<Item = (Bounds, u32)>) {
        self.bvh.rebuild(boxes);
        self.cell_width = 0.0;
    }

    /// Builds the static grid over everywhere that these colliders get to within `seconds`, unless it is already built.
    pub fn update_static_grid(
        &mut self,
        cell_width: f64,
        colliders: &[Collider],
        numbers: impl Iterator<Item = usize> + Clone,
        seconds: f64,
    ) {
        let is_built = std::mem::replace(&mut self.cell_width, cell_width) == cell_width;
        if is_built || cell_width == 0.0 {
            return;
        }
        let extent: Bounds = numbers.clone().map(|number| colliders[number].swept_bounds(seconds)).collect();
        if self.bvh.empty_box().area() > BARE_ROOM * extent.area() {
            return Arc::make_mut(&mut self.static_grid).clear();
        }
        let parts =
            |number: usize| colliders[number].swept_parts(seconds, cell_width).map(move |part| (part, number as u32));
        Arc::make_mut(&mut self.static_grid).build(extent, cell_width, numbers.flat_map(parts));
    }

    /// Which of the `asked` boxes a collider enters. It may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_near(&self, boxes: &WideAabb, asked: LaneMask) -> LaneMask {
        let asked = asked & !self.bvh.in_empty_box(boxes);
        if asked == 0 {
            return 0;
        }
        let (mut near, unknown) =
            if self.cell_width > 0.0 { self.static_grid.any_near(boxes, asked) } else { (0, asked) };
        for lane in ones(unknown) {
            near |= LaneMask::from(self.bvh.may_overlap(boxes.lane(lane % 4))) << lane;
        }
        near
    }

    /// Visits, in no set order, every collider that may enter `bounds`.
    #[inline(always)]
    pub fn query(&self, bounds: Bounds, visit: &mut impl FnMut(usize)) {
        if self.bvh.is_in_empty_box(bounds) {
            return;
        }
        if self.cell_width > 0.0
            && let Some(matches) = self.static_grid.query(bounds)
        {
            return matches.for_each(visit);
        }
        self.bvh.query(bounds, visit);
    }
}
