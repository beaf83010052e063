//! When a ball on its path first touches one piece of wall.
//!
//! A straight path has a closed form, the t/t2 test. A curved path, or a wall that turns, is closed
//! in on by strides that cannot pass a touch.

mod approach;
mod clearance;
mod probe;
mod straight;

pub(super) use clearance::Clearance;
pub(super) use probe::Probe;

use super::ballistic::Forces;
use super::budget::Budget;
use super::geometry::Touch;
use super::path::Path;
use super::piece::Piece;
use approach::Approach;

impl Probe<'_> {
    /// The first touch, with `t` in seconds into the step. It may come after the probe's end.
    #[inline(always)]
    pub fn sweep(&self, piece: &Piece, budget: &mut Budget) -> Option<Touch> {
        match &self.path {
            Path::Flying(start, flight) if flight.forces == Forces::NONE && !piece.swings() => {
                straight::sweep(self, *start, flight, piece)
            }
            _ => self.approach(piece, budget),
        }
    }

    /// The same for a sensor, which a ball need not close on: it is enough to come within reach.
    pub fn graze(&self, piece: &Piece, budget: &mut Budget) -> Option<Touch> {
        Approach::new(self, piece).first_graze(budget)
    }

    #[inline(never)]
    fn approach(&self, piece: &Piece, budget: &mut Budget) -> Option<Touch> {
        Approach::new(self, piece).first_touch(budget)
    }
}
