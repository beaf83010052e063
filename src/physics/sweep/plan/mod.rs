//! Looking ahead: what each ball would hit next. It takes a ball's path, and gives events to the queue.
//!
//! A ball looks only along one [leg] of its path at a time, so that its box in the broad phase stays small. It is swept
//! against the [walls](wall) in that box at once. The other balls there become [pairs](pair), which a coarse [filter]
//! thins out before their exact times of impact are found. Most balls need only one leg, and take the [fast
//! path](fast_path).

mod coarse_path;
mod fast_path;
mod filter;
mod launch;
mod leg;
pub mod pair;
pub mod wall;
mod zone;

use super::plan::filter::PairFilter;
use super::state::SweepState;
use crate::physics::broad_phase::{Batch, CandidatePairs, Grid, WideAabb};
use crate::physics::geometry::{Bounds, Touch};
use crate::physics::model::Ball;
use crate::physics::state::time_to_make_room;
use prefetch_index::prefetch_index;

/// About as many balls as can be read at random without waiting on memory.
const CACHED_AT_RANDOM: usize = 4000;

#[derive(Clone, Default)]
pub struct Planner {
    /// The box of each ball's present leg.
    pub grid: Grid,
    /// The pairs whose boxes overlap, and that have yet to be tested.
    pub found: CandidatePairs,
    filter: PairFilter,
    /// Each ball that has planned a wall hit in this interval, and how it touches in the latest.
    touches: Vec<(usize, Touch)>,
    /// Two balls that are slower than this, and have slop enough, cannot hit.
    quiet_speed: f64,
    /// How far gravity moves a ball in this interval: see [`Self::fall_box`].
    fall: WideAabb,
    /// The balls on the fast path, of the batch that is being launched.
    batch: Box<Batch>,
    /// For each batch, those that are not quiet. It is empty where there is no heap.
    lively: Vec<launch::BallMask>,
}

impl Planner {
    /// About how many seconds a new ball must wait, if any is in its way.
    pub fn wait_for_room(&mut self, state: &mut SweepState, ball: &Ball, time: f64) -> Option<f64> {
        let mut found = std::mem::take(&mut self.found);
        state.budget.spent += self.grid.find(0, ball.layers, Bounds::around(ball.position, ball.radius), &mut found);
        let waits =
            found.drain(..).filter_map(|[_, other]| time_to_make_room(ball, &state.ball_at(other as usize, time)));
        let wait = waits.reduce(f64::max);
        self.found = found;
        wait
    }

    /// Events in time order are scattered in space, so a large world would wait on memory for each.
    #[inline(always)]
    pub fn fetch_ahead(&self, state: &SweepState) {
        if state.balls.len() > CACHED_AT_RANDOM
            && let Some(event) = state.ahead.queue.upcoming()
        {
            for ball in event.balls() {
                prefetch_index(&state.balls.details, ball);
                self.filter.prefetch(ball);
                let body = &state.balls.bodies[ball];
                self.grid.prefetch_move(ball, body.position - body.radius);
            }
        }
    }
}
