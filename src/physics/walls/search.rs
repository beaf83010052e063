//! Finding the pieces near a place.

use super::{Filing, Walls};
use crate::physics::broad::{Outlines, Run, Which};
use crate::physics::geometry::{Bounds, Nearest, Touch};
use crate::physics::piece::Piece;
use crate::physics::wall::Wall;
use bevy::math::DVec2;

impl Walls {
    /// Which of the `asked` boxes a piece enters. It is a quick test that may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_near(&self, outlines: &Outlines, asked: Which) -> Which {
        self.still.any_near(outlines, asked) | self.any_mobile_near(outlines, asked)
    }

    /// The same for the balls of a run.
    #[inline(never)]
    pub fn any_near_run(&self, run: &Run, asked: u64) -> u64 {
        run.which(asked, |outlines, asked| self.any_near(outlines, asked))
    }

    #[inline(always)]
    pub fn any_mobile_near(&self, outlines: &Outlines, asked: Which) -> Which {
        if self.exhaustive { asked } else { self.moving.any_near(outlines, asked) }
    }

    /// Visits, perhaps more than once, every piece that may enter `bounds` during the step.
    #[inline]
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        if self.exhaustive {
            return (0..self.pieces.len()).for_each(visit);
        }
        self.still.tree.query(bounds, &mut visit);
        self.moving.tree.query(bounds, &mut visit);
    }

    /// The earliest touch that `sweep` finds with a piece near `bounds`. Ties go to the lower number.
    #[inline]
    pub fn first_touch(
        &self,
        bounds: Bounds,
        mut sweep: impl FnMut(usize, &Piece) -> Option<Touch>,
    ) -> Option<(usize, Touch)> {
        let mut first: Option<(usize, Touch)> = None;
        let mut visit = |number| {
            if let Some(touch) = sweep(number, &self.pieces[number])
                && first.is_none_or(|(other, first)| (touch.t, number) < (first.t, other))
            {
                first = Some((number, touch));
            }
        };
        if self.exhaustive {
            (0..self.pieces.len()).for_each(visit);
        } else {
            self.still.query(bounds, &mut visit);
            self.moving.query(bounds, &mut visit);
        }
        first
    }

    /// The piece's wall, unless it has been broken or is not solid.
    pub fn solid(&self, piece: &Piece) -> Option<&Wall> {
        self.get(piece.wall as usize).filter(|wall| wall.is_solid())
    }

    /// Whether the piece is solid to a ball that is here at `time`. A one-way wall is so only from its left.
    #[inline]
    pub fn stops(&self, piece: &Piece, center: DVec2, time: f64) -> bool {
        self.solid(piece).is_some_and(|wall| !wall.one_way || wall.after(time).faces(piece.part, center))
    }

    /// Visits, perhaps more than once, every piece near `bounds` of the walls that are not [`Self::unfiled`].
    pub fn filed_near(&self, bounds: Bounds, mut visit: impl FnMut(&Piece)) {
        self.still.tree.query(bounds, &mut |number| {
            let piece = &self.pieces[number];
            if self.slot(piece.wall as usize).is_some_and(|slot| slot.filing == Filing::Still) {
                visit(piece);
            }
        });
    }

    /// The numbers of the walls that move or have changed lately, perhaps more than once.
    pub fn unfiled(&self) -> impl Iterator<Item = usize> {
        self.pending.iter().chain(&self.recent).chain(&self.mobile).copied()
    }

    /// Visits the solid pieces around a ball, with how it stands to each at `time`.
    #[inline]
    pub fn around(&self, center: DVec2, range: f64, time: f64, mut visit: impl FnMut(usize, &Piece, Nearest)) {
        self.near(Bounds::around(center, range), |index| {
            let piece = &self.pieces[index];
            if self.stops(piece, center, time)
                && let Some(near) = piece.curve_at(time).nearest(center)
            {
                visit(index, piece, near);
            }
        });
    }
}
