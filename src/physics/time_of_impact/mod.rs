//! When a ball on its path first touches one collider.
//!
//! A straight path has a closed form, the t/t2 test. A curved path, or a wall that turns, is closed
//! in on by advances that cannot pass a touch.

mod advancement;
mod gap_bound;
pub mod pair;
pub mod path;
mod straight;
mod swept_ball;

pub(super) use gap_bound::GapBound;
pub(super) use swept_ball::SweptBall;

use super::geometry::Touch;
use super::model::Budget;
use super::state::{Collider, Forces};
use super::time_of_impact::path::Path;
use advancement::Advancement;

impl SweptBall<'_> {
    /// The first touch, with `t` in seconds into the step. It may come after the probe's end.
    #[inline(always)]
    pub fn sweep(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        match &self.path {
            Path::Flying(start, flight) if flight.forces == Forces::NONE && !collider.swings() => {
                straight::sweep(self, *start, flight, collider)
            }
            _ => self.advance_to_touch(collider, budget),
        }
    }

    /// The same for a sensor, which a ball need not close on: it is enough to come within reach.
    pub fn graze(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        Advancement::new(self, collider).first_graze(budget)
    }

    #[inline(never)]
    fn advance_to_touch(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        Advancement::new(self, collider).first_touch(budget)
    }
}
