//! One set of pieces, in a tree. Where a crowd of balls makes it worth drawing, they are on a chart too.

use crate::physics::broad::{Chart, Outlines, Tree, Which, ones};
use crate::physics::geometry::Bounds;
use crate::physics::piece::Piece;
use std::sync::Arc;

/// Cells along the walls' span: the fewest that are worth drawing, and the most that stay in cache.
const CHART_SIDE: (usize, usize) = (16, 128);
/// The side changes by this many at a time, so that a source does not have it drawn for each new ball.
const SIDE_STEP: usize = 8;
/// Share of the walls' box. Where the tree's clearing is larger, that answers nearly every query.
const BARE_ROOM: f64 = 0.9;

#[derive(Clone, Default)]
pub(super) struct Index {
    pub tree: Tree,
    chart: Arc<Chart>,
    /// What the chart was drawn for. It is 0 if there is none.
    cell_width: f64,
}

/// A cell for each ball is wide enough for their legs, and costs no more to draw than a step does.
/// It is 0 where a chart would not pay.
pub(super) fn chart_cell_width(span: f64, balls: usize, pieces: usize) -> f64 {
    let side = balls.isqrt().min(CHART_SIDE.1) / SIDE_STEP * SIDE_STEP;
    let width = span / side as f64;
    let pays = side >= CHART_SIDE.0 && pieces <= 2 * side * side;
    if pays && (width.recip() as f32).is_normal() { width } else { 0.0 }
}

impl Index {
    pub fn rebuild(&mut self, boxes: impl Iterator<Item = (Bounds, u32)>) {
        self.tree.rebuild(boxes);
        self.cell_width = 0.0;
    }

    /// Charts where the pieces with these numbers get to within `seconds`, unless that has been done.
    pub fn chart(
        &mut self,
        cell_width: f64,
        pieces: &[Piece],
        numbers: impl Iterator<Item = usize> + Clone,
        seconds: f64,
    ) {
        let is_drawn = std::mem::replace(&mut self.cell_width, cell_width) == cell_width;
        if is_drawn || cell_width == 0.0 {
            return;
        }
        let extent: Bounds = numbers.clone().map(|number| pieces[number].swept_bounds(seconds)).collect();
        if self.tree.clearing().area() > BARE_ROOM * extent.area() {
            return Arc::make_mut(&mut self.chart).erase();
        }
        let parts =
            |number: usize| pieces[number].swept_parts(seconds, cell_width).map(move |part| (part, number as u32));
        Arc::make_mut(&mut self.chart).draw(extent, cell_width, numbers.flat_map(parts));
    }

    /// Which of the `asked` boxes a piece enters. It may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_near(&self, outlines: &Outlines, asked: Which) -> Which {
        let asked = asked & !self.tree.in_clearing(outlines);
        if asked == 0 {
            return 0;
        }
        let (mut near, unknown) = if self.cell_width > 0.0 { self.chart.any_near(outlines, asked) } else { (0, asked) };
        for lane in ones(unknown) {
            near |= Which::from(self.tree.may_overlap(outlines.lane(lane % 4))) << lane;
        }
        near
    }

    /// Visits, in no set order, every piece that may enter `bounds`.
    #[inline(always)]
    pub fn query(&self, bounds: Bounds, visit: &mut impl FnMut(usize)) {
        if self.tree.is_in_clearing(bounds) {
            return;
        }
        if self.cell_width > 0.0
            && let Some(sighting) = self.chart.look(bounds)
        {
            return sighting.for_each(visit);
        }
        self.tree.query(bounds, visit);
    }
}
