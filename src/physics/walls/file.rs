//! Bringing the pieces and their trees up to date.

use super::index::chart_cell_width;
use super::{Filing, WallSlot, Walls};
use crate::physics::geometry::Bounds;
use crate::physics::piece::Piece;

/// A segment longer than this many spacings is indexed in parts, or its one large box would
/// swell every node above it.
const LONG_PIECE: f64 = 2.0;
/// With no more pieces than this, it is no slower to index them all again.
const FEW_PIECES: usize = 256;
/// Times the square root of the number of pieces: how many may be recent. That evens out the cost of
/// the second tree at each edit with that of the first now and then.
const MOST_RECENT: usize = 2;

impl Walls {
    /// Brings the pieces and trees up to date for a step of this length.
    pub fn prepare(&mut self, seconds: f64, exhaustive: bool) {
        self.exhaustive = exhaustive;
        self.seconds = seconds;
        self.refresh();
        let is_driven = self.mobile().any(|(_, wall)| wall.moves() && wall.is_solid());
        self.is_driven = is_driven;
        if !std::mem::take(&mut self.moving_is_stale) && self.mobile.is_empty() {
            return;
        }
        self.mobile_pieces = 0;
        for &index in &self.mobile {
            if let Some(WallSlot { wall, pieces, .. }) = &self.slots[index] {
                Piece::cut(wall, index, |piece| self.pieces[pieces.start + piece.part as usize] = piece);
                self.mobile_pieces += pieces.len();
            }
        }
        let numbers = pieces_of(&self.slots, self.recent.iter().chain(&self.mobile));
        self.moving.rebuild(numbers.map(|number| (self.pieces[number].swept_bounds(seconds), number as u32)));
    }

    /// After [`Self::prepare`]: brings the charts up to date for this many balls.
    pub fn chart(&mut self, balls: usize) {
        let cell_width = chart_cell_width(self.span, balls, self.pieces.len());
        let still = self.slots.iter().flatten().filter(|slot| slot.filing == Filing::Still);
        self.still.chart(cell_width, &self.pieces, still.flat_map(|slot| slot.pieces.clone()), 0.0);
        let loose = pieces_of(&self.slots, self.recent.iter().chain(&self.mobile));
        self.moving.chart(cell_width, &self.pieces, loose, self.seconds);
    }

    /// Cuts and files the walls that have changed.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.moving_is_stale = true;
        let is_loose = |index: &usize| self.slots[*index].as_ref().is_some_and(|slot| slot.filing == Filing::Loose);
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
        for number in self.discarded.drain(..).flatten() {
            self.pieces[number].wall = Piece::NO_WALL;
            self.dead_pieces += 1;
        }

        let is_mostly_dead = self.dead_pieces > self.pieces.len() / 2 + FEW_PIECES;
        if is_mostly_dead {
            self.close_up();
        }
        let recent_pieces: usize =
            self.recent.iter().filter_map(|&index| self.slot(index)).map(|slot| slot.pieces.len()).sum();
        let is_few = self.pieces.len() <= FEW_PIECES;
        if is_mostly_dead || is_few || recent_pieces > MOST_RECENT * self.pieces.len().isqrt() {
            self.index_still();
        }
    }

    /// Puts a pending wall's pieces in place of its old ones if they are as many, and else at the end.
    fn cut(&mut self, index: usize) {
        let Some(slot) = &mut self.slots[index] else { return };
        let first = self.pieces.len();
        Piece::cut(&slot.wall, index, |piece| self.pieces.push(piece));
        self.changed.extend(self.pieces[first..].iter().map(|piece| piece.swept_bounds(0.0)));
        self.span = self.span.max(slot.wall.bounds().size().max_element());
        slot.filing = Filing::Loose;
        if slot.mobile { &mut self.mobile } else { &mut self.recent }.push(index);
        if self.pieces.len() - first == slot.pieces.len() {
            self.pieces.copy_within(first.., slot.pieces.start);
            self.pieces.truncate(first);
        } else {
            let old = std::mem::replace(&mut slot.pieces, first..self.pieces.len());
            self.discarded.push(old);
        }
    }

    /// Drops the dead pieces, which gives the others new numbers.
    fn close_up(&mut self) {
        self.pieces.retain(|piece| piece.wall != Piece::NO_WALL);
        for (number, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.part == 0) {
            if let Some(slot) = &mut self.slots[piece.wall as usize] {
                slot.pieces = number..number + slot.pieces.len();
            }
        }
        self.dead_pieces = 0;
    }

    fn index_still(&mut self) {
        for index in self.recent.drain(..) {
            if let Some(slot) = &mut self.slots[index] {
                slot.filing = Filing::Still;
            }
        }
        let slots = self.slots.iter().flatten().filter(|slot| !slot.mobile);
        let numbers = slots.flat_map(|slot| slot.pieces.clone());
        let size = numbers.clone().map(|number| self.pieces[number].curve.bounds()).collect::<Bounds>().size();
        self.spacing = size.max_element() / (numbers.clone().count() as f64).sqrt();
        self.span =
            self.mobile().map(|(_, wall)| wall.bounds().size().max_element()).fold(size.max_element(), f64::max);
        let longest = LONG_PIECE * self.spacing;
        let boxes = |number: usize| {
            let piece = &self.pieces[number];
            // The tree may report a piece for each of its parts, and an arc is slow to sweep.
            let longest = if piece.bends() { f64::INFINITY } else { longest };
            piece.swept_parts(0.0, longest).map(move |bounds| (bounds, number as u32))
        };
        self.still.rebuild(numbers.flat_map(boxes));
    }
}

/// The numbers of these walls' pieces.
fn pieces_of<'a>(
    slots: &'a [Option<WallSlot>],
    walls: impl Iterator<Item = &'a usize> + Clone,
) -> impl Iterator<Item = usize> + Clone {
    walls.filter_map(|&index| slots[index].as_ref()).flat_map(|slot| slot.pieces.clone())
}
