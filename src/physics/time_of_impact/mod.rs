//! Time of impact: when a ball on its path first touches one collider, or one other ball.
//!
//! A [straight] move against a wall that stands or slides has a closed form, which is the t/t2 test. So do [two
//! balls](pair) under the same forces, since each goes straight as the other sees it.
//!
//! Everything else, such as a parabola or a turning wall, uses conservative [advancement]. That moves time on in
//! increments which are sure not to pass the touch, until the gap is only rounding error.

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
    /// The ball's first touch with a collider, with `t` in seconds into the interval. It may come after [`Self::end`].
    #[inline(always)]
    pub fn sweep(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        match &self.path {
            Path::Flying(start, flight)
                if flight.forces == Forces::NONE && !collider.turns_about_pivot() && collider.since <= *start =>
            {
                straight::sweep(self, *start, flight, collider)
            }
            _ => self.advance_to_touch(collider, budget),
        }
    }

    /// When the ball first comes within reach of a sensor. Unlike [`Self::sweep`], it does not need the ball to be
    /// closing.
    pub fn graze(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        Advancement::new(self, collider).first_graze(budget)
    }

    #[inline(never)]
    fn advance_to_touch(&self, collider: &Collider, budget: &mut Budget) -> Option<Touch> {
        Advancement::new(self, collider).first_touch(budget)
    }
}
