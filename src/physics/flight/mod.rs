//! The sweep of one step: every hit, against walls and balls, in time order.
//!
//! Each ball has its own clock and moves only when its course changes. It looks ahead along a
//! *leg*, a stretch of its path short enough for the grid, and queues what it would meet. A hit
//! voids the ball's other predictions by changing its stamp.

mod course;
mod event;
mod explain;
mod foresee;
mod jam;
mod landing;
mod launch;
mod lookout;
mod open;
mod pair;
mod plan;
mod queue;
mod rebound;
mod sieve;
mod strike;

pub use explain::{Candidate, Explanation};

use super::ball::Balls;
use super::broad::{Found, Grid};
use super::budget::{self, Budget, Overload};
use super::geometry::{Bounds, Touch};
use super::hit::Referee;
use super::ride::Ride;
use super::step::Step;
use super::walls::Walls;
use super::world::Record;
use bevy::math::DVec2;
use event::Kind;
use prefetch_index::prefetch_index;
use queue::Queue;

/// About as many balls as can be read at random without waiting on memory.
const CACHED_AT_RANDOM: usize = 5000;

#[derive(Default)]
pub(super) struct Scratch {
    queue: Queue,
    open: open::OpenSpace,
    run: launch::Run,
    found: Found,
    /// Each planned wall hit: the piece, and how it is touched.
    touches: Vec<(usize, Touch)>,
    /// Each ball that has ridden in this step, and its latest ride.
    rides: Vec<(usize, Ride)>,
    /// Each parked ball, and the velocity that it goes on with.
    parked: Vec<(usize, DVec2)>,
    constraints: Vec<jam::Constraint>,
}

pub(super) struct Flight<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub grid: &'a mut Grid,
    pub scratch: &'a mut Scratch,
    pub step: Step,
    pub budget: &'a mut Budget,
    pub record: &'a mut Record,
    pub referee: Referee<'a>,
}

impl Flight<'_> {
    pub fn run(mut self) {
        self.launch();
        while let Some(event) = self.scratch.queue.pop(&self.balls.bodies) {
            let (kind, time, ball, other) = (event.kind(), event.time(), event.ball(), event.other());
            self.budget.spent += if kind == Kind::LegEnd { 2 } else { budget::HIT };
            match kind {
                Kind::Pair if self.budget.overload() > Overload::None || !self.meet(ball, other) => {
                    continue;
                }
                _ if self.budget.is_exhausted() => self.halt(ball, time),
                Kind::LegEnd => self.balls.bodies[ball].legs = self.balls.bodies[ball].legs.saturating_add(1),
                Kind::Review => self.review(ball, time),
                Kind::Wall => self.strike(ball, self.scratch.touches[other]),
                Kind::Pair => {
                    self.collide(ball, other, time);
                    self.grid.remove(ball);
                    self.replan(other, time);
                }
            }
            self.replan(ball, time);
            self.fetch_ahead();
            self.plan_pairs(time);
        }
        self.land();
    }

    #[inline]
    fn meet(&self, a: usize, b: usize) -> bool {
        self.balls.details[a].layers.meet(self.balls.details[b].layers)
    }

    /// Events in time order are scattered in space, so a large world would wait on memory for each.
    #[inline(always)]
    fn fetch_ahead(&self) {
        if self.balls.len() > CACHED_AT_RANDOM
            && let Some(event) = self.scratch.queue.upcoming()
        {
            for ball in event.balls() {
                let body = &self.balls.bodies[ball];
                prefetch_index(&self.balls.details, ball);
                self.grid.prefetch_move(ball, &self.grid.spot(Bounds::around(body.position, body.radius)));
            }
        }
    }
}

/// The change in sliding speed that friction makes in a hit, given the speed at which the surfaces
/// slip and the change in normal speed. `ease` is 3 for discs, since they spin as well as slow.
#[inline]
fn grip(slip: f64, ease: f64, friction: f64, normal_change: f64) -> f64 {
    let most = friction * normal_change.max(0.0);
    (-slip / ease).clamp(-most, most)
}
