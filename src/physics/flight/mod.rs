//! The sweep of one step: every hit, against walls and balls, in time order.
//!
//! Each ball has its own clock and moves only when its course changes. It looks ahead along a
//! *leg*, a stretch of its path short enough for the grid, and queues what it would meet. A hit
//! voids the ball's other predictions by changing its stamp.

mod explain;
mod jam;
mod ledger;
mod pair;
mod plan;
mod queue;
mod rebound;
mod strike;

pub use explain::{Candidate, Explanation};

use super::ball::{Balls, Body, Motion};
use super::broad::{BATCH, Found, Grid};
use super::budget::{self, Budget, Overload};
use super::geometry::Touch;
use super::hit::Referee;
use super::kick::Step;
use super::settings::Method;
use super::walls::Walls;
use super::world::Record;
use prefetch_index::prefetch_index;
use queue::{Event, Kind, Queue};

/// About as many balls as can be read without waiting on memory, and how early to fetch for more.
const CACHED_IN_ORDER: usize = 20_000;
const CACHED_AT_RANDOM: usize = 5000;
const BALLS_AHEAD: usize = 24;
const BUCKETS_AHEAD: usize = 4;

#[derive(Default)]
pub(super) struct Scratch {
    queue: Queue,
    found: Found,
    /// Each planned wall hit: the piece, and how it is touched.
    touches: Vec<(usize, Touch)>,
    ledgers: Vec<ledger::Ledger>,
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
        while let Some(event) = self.next_event() {
            let ball = event.ball as usize;
            self.budget.spent += if event.kind == Kind::LegEnd { 2 } else { budget::HIT };
            match event.kind {
                Kind::Pair if self.budget.overload() > Overload::None || !self.meet(ball, event.other as usize) => {
                    continue;
                }
                _ if self.budget.is_exhausted() => self.halt(ball, event.time),
                Kind::LegEnd => self.balls.bodies[ball].legs = self.balls.bodies[ball].legs.saturating_add(1),
                Kind::Passage => self.balls.bodies[ball].advance(event.time),
                Kind::Wall => self.strike(ball, self.scratch.touches[event.other as usize]),
                Kind::Pair => {
                    self.collide(ball, event.other as usize, event.time);
                    self.grid.remove(ball);
                    self.replan(event.other as usize, event.time);
                }
            }
            self.replan(ball, event.time);
            self.plan_pairs(event.time);
        }
        self.land();
    }

    #[inline(never)]
    fn launch(&mut self) {
        self.scratch.queue.reset(self.balls.len(), self.step.seconds);
        self.scratch.touches.clear();
        self.grid.reset(&self.balls.bodies, self.step.seconds, self.step.settings.method == Method::BruteForce);
        // Balls that cannot hit each other go first and look for no other, so a heap costs few tests.
        let (quiet, heaps) = (self.balls.quiet_speed, self.balls.asleep > 0 || self.balls.quiet_speed > 0.0);
        let is_quiet = |body: &Body| {
            body.motion == Motion::Asleep || body.slack > 0.0 && body.velocity.length_squared() < quiet * quiet
        };
        for index in 0..if heaps { self.balls.len() } else { 0 } {
            if is_quiet(&self.balls.bodies[index]) {
                self.plan_quiet(index);
            }
        }
        for index in 0..self.balls.len() {
            if let Some(later) =
                self.balls.bodies.get(index + BALLS_AHEAD).filter(|_| self.balls.len() > CACHED_IN_ORDER)
            {
                self.grid.prefetch(index + BALLS_AHEAD, later);
            }
            let body = &mut self.balls.bodies[index];
            match body.motion {
                Motion::Free => body.velocity = self.step.mean_velocity(body.velocity),
                _ if is_quiet(body) => continue,
                _ => {}
            }
            self.plan(index, 0.0);
            if self.scratch.found.len() >= BATCH {
                self.plan_pairs(0.0);
            }
        }
        self.plan_pairs(0.0);
    }

    #[inline]
    fn meet(&self, a: usize, b: usize) -> bool {
        self.balls.details[a].layers.meet(self.balls.details[b].layers)
    }

    #[inline]
    fn next_event(&mut self) -> Option<Event> {
        let (Balls { bodies, details, .. }, grid) = (&*self.balls, &*self.grid);
        let valid = |event: &Event| {
            bodies[event.ball as usize].stamp == event.stamps[0]
                && (event.kind != Kind::Pair || bodies[event.other as usize].stamp == event.stamps[1])
        };
        // Events in time order are scattered in space, so a large world would wait on memory for
        // each. Their balls are fetched early, and once those have come, their cells.
        self.scratch.queue.pop(valid, |queue| {
            if bodies.len() > CACHED_AT_RANDOM {
                for ball in queue.ahead(2 * BUCKETS_AHEAD).flat_map(Event::balls) {
                    prefetch_index(bodies, ball);
                    // A detail can straddle two cache lines.
                    prefetch_index(details, ball);
                    prefetch_index(details, ball + 1);
                }
                queue.ahead(BUCKETS_AHEAD).flat_map(Event::balls).for_each(|ball| grid.prefetch(ball, &bodies[ball]));
            }
        })
    }

    /// Takes every ball to the step's end, and gives it the rest of its kick.
    #[inline(never)]
    fn land(&mut self) {
        let step = self.step;
        self.balls.quiet_speed = 0.0;
        for (body, detail) in self.balls.bodies.iter_mut().zip(&self.balls.details) {
            body.position = body.at(step.seconds);
            (body.clock, body.stalls, body.losses, body.legs, body.jams) = (0.0, 0, 0, 0, 0);
            match body.motion {
                Motion::Asleep => continue,
                Motion::Free => body.velocity = step.end_velocity(body.velocity),
                Motion::Held => body.velocity += detail.late_kick,
                Motion::Parked => body.velocity = detail.late_kick,
            }
            (body.motion, body.slack) = (Motion::Free, 0.0);
        }
        if step.decay != 1.0 {
            self.balls.details.iter_mut().for_each(|detail| detail.spin *= step.decay);
        }
        self.settle_ledgers();
    }
}

/// The change in sliding speed that friction makes in a hit, given the speed at which the surfaces
/// slip and the change in normal speed. `ease` is 3 for discs, since they spin as well as slow.
#[inline]
fn grip(slip: f64, ease: f64, friction: f64, normal_change: f64) -> f64 {
    let most = friction * normal_change.max(0.0);
    (-slip / ease).clamp(-most, most)
}
