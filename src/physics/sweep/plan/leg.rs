//! Looking ahead: what a ball would meet on its next leg.

use super::Planner;
use super::coarse_path::CoarsePath;
use super::wall::{check_passage, first_wall};
use super::zone::crossing;
use crate::physics::geometry::{Bounds, Touch};
use crate::physics::state::{Body, Forces, Kinematics, Motion, Walls};
use crate::physics::sweep::event::{Event, EventKind};
use crate::physics::sweep::state::{SweepState, keep_latest};
use crate::physics::time_of_impact::SweptBall;
use crate::physics::time_of_impact::path::Path;
use crate::physics::tolerance::ROUNDING;

/// Legs without a hit after which a ball's legs grow fourfold, so open space costs a logarithm.
const LEGS_A_LEVEL: u8 = 4;
/// A level must leave a ball this many radii of room, its own width included.
const LEAST_ROOM: f64 = 2.3;
/// With more colliders than this, legs are kept to a few wall spacings, so each meets only a few.
const MANY_COLLIDERS: usize = 64;

impl Planner {
    pub fn planned_touch(&self, state: &SweepState, ball: usize) -> Touch {
        self.touches[state.balls.details[ball].touch as usize].1
    }

    /// Queues the wall that the ball meets on the leg that starts `now`, stores that leg in the grid,
    /// and notes the balls near it for [`Self::plan_pairs`].
    #[inline(never)]
    pub fn plan(&mut self, state: &mut SweepState, index: usize, now: f64) {
        if let Some((bounds, level)) = self.plan_walls(state, index, now) {
            state.budget.spent +=
                self.grid.enter(index, state.balls.details[index].layers, bounds, level, usize::MAX, &mut self.found);
        }
    }

    /// Makes room for a ball that has just been added, and plans it.
    #[cold]
    pub fn admit(&mut self, state: &mut SweepState, index: usize, now: f64) {
        self.grid.add_slot();
        self.filter.make_room(state.balls.len());
        if !state.balls.bodies[index].meets_balls() {
            state.ahead.machines.unlisted.push(index);
        }
        self.plan(state, index, now);
    }

    /// Plans a leg against the walls only. Returns the leg's box and its level in the grid, if the ball can hit other
    /// balls.
    #[inline(never)]
    pub fn plan_walls(&mut self, state: &mut SweepState, index: usize, now: f64) -> Option<(Bounds, usize)> {
        let carried = state.balls.bodies[index].clock > now;
        if carried {
            return None;
        }
        let Body { motion, legs, .. } = state.balls.bodies[index];
        let may_meet_zones = !state.zones.all.is_empty();
        if legs == 0 && (may_meet_zones || state.balls.bodies[index].is_varied()) {
            state.begin_span(index);
        }
        if motion == Motion::Rolling && legs == 0 {
            state.begin_roll(index);
        }
        self.update_filter(state, index);
        let is_varied = state.balls.bodies[index].is_varied();
        if motion == Motion::Rolling || motion == Motion::Free && is_varied {
            self.plan_leg(state, index, now, |state| state.path(index), is_varied)
        } else if motion == Motion::Free && state.interval.forces != Forces::NONE {
            self.plan_leg(
                state,
                index,
                now,
                |state| Path::flying(&state.balls.bodies[index], state.interval.forces),
                false,
            )
        } else {
            self.plan_leg(state, index, now, |state| Path::flying(&state.balls.bodies[index], Forces::NONE), false)
        }
    }

    /// Tells the filter of the ball's path.
    #[inline(always)]
    fn update_filter(&mut self, state: &mut SweepState, index: usize) {
        let mut body = state.balls.bodies[index];
        let mut stray = 0.0;
        if body.motion == Motion::Rolling {
            let path = state.path(index);
            let Kinematics { position, velocity, acceleration } = path.at(body.clock);
            body = Body { position, velocity, ..body };
            stray = acceleration.length() + path.pull_change();
        } else if body.is_varied() {
            stray = state.stray(index);
        }
        self.filter.keep(index, CoarsePath::new(&body, self.grid.origin(), stray), body.clock);
    }

    /// It is compiled for each kind of path, so that a plain one pays nothing for the others.
    #[inline(always)]
    fn plan_leg(
        &mut self,
        state: &mut SweepState,
        index: usize,
        now: f64,
        path: impl for<'a> Fn(&'a SweepState) -> Path<'a>,
        is_varied: bool,
    ) -> Option<(Bounds, usize)> {
        let passage = if state.balls.bodies[index].is_passing() { check_passage(state, index) } else { None };
        let body = &state.balls.bodies[index];
        let path = path(state);
        let (level, room) = self.grid.level_for(LEAST_ROOM * body.radius, usize::from(body.legs / LEGS_A_LEVEL));
        let longest_leg = (room - 2.0 * body.radius).min(longest_leg_among_walls(state, body.legs));
        let start = path.at(now);
        let mut end = path.end(state.interval.seconds);
        if is_varied {
            end = end.min(state.span_end(index)).max(now);
        }
        let mut next = (end < state.interval.seconds).then_some(EventKind::Review);
        end = end.min(state.horizon(index)).max(now);
        let speed = path.top_speed(&start, end - now);
        if speed * (end - now) > longest_leg && body.legs < u8::MAX {
            end = end.min(now + longest_leg / speed);
            next = Some(EventKind::LegEnd);
        }
        if let Some(time) = passage.filter(|&time| time <= end) {
            end = time.max(now);
            next = Some(EventKind::Review);
        }
        let margin =
            body.radius + 4.0 * ROUNDING * (start.position.abs().max_element() + speed * state.interval.seconds);
        let mut bounds = path.bounds(&start, end - now).grown(margin);
        let mut budget = *state.budget;
        if is_varied {
            let swept = SweptBall { path, radius: 0.0, end, duration: state.interval.seconds };
            if let Some(time) = crossing(state, index, &swept, bounds, &mut budget).filter(|&time| time <= end) {
                end = time.max(now);
                next = Some(EventKind::Review);
            }
        }
        let swept = SweptBall { path, radius: body.radius, end, duration: state.interval.seconds };
        if let Some((collider, touch)) = first_wall(state, index, &swept, bounds, &mut budget) {
            end = touch.t.max(now);
            bounds = path.bounds(&start, end - now).grown(margin);
            next = None;
            self.queue_wall(state, index, collider, touch, now);
        }
        *state.budget = budget;
        if let Some(kind) = next {
            state.ahead.queue.push(Event::new(end, kind, index, 0, [state.balls.bodies[index].version; 2]));
        }
        state.balls.bodies[index].meets_balls().then_some((bounds, level))
    }

    #[inline(always)]
    pub fn queue_wall(&mut self, state: &mut SweepState, index: usize, collider: usize, touch: Touch, now: f64) {
        let t = touch.t.max(now);
        keep_latest(&mut self.touches, &mut state.balls.details[index].touch, index, Touch { t, ..touch });
        state.ahead.queue.push(Event::new(t, EventKind::Wall, index, collider, [state.balls.bodies[index].version; 2]));
    }

    /// A ball in a heap can only be hit by a livelier one, which will find it, or by a wall.
    pub fn plan_quiet(&mut self, state: &mut SweepState, index: usize) {
        let body = &state.balls.bodies[index];
        let bounds = Bounds::between(body.position, body.coasted(state.interval.seconds)).grown(body.radius);
        if is_near_walls(state, body, bounds) {
            if let Some((bounds, level)) = self.plan_walls(state, index, 0.0) {
                self.grid.insert(index, state.balls.details[index].layers, bounds, level);
            }
        } else if body.meets_balls() {
            self.grid.insert(
                index,
                state.balls.details[index].layers,
                bounds,
                self.grid.level_for(bounds.size().max_element(), 0).0,
            );
        }
    }
}

#[inline(always)]
pub fn longest_leg_among_walls(state: &SweepState, legs: u8) -> f64 {
    let many = state.walls.colliders.len() > MANY_COLLIDERS && state.walls.spacing > 0.0;
    if many { state.walls.spacing * (2u64 << (legs / 2).min(62)) as f64 } else { f64::INFINITY }
}

/// Whether a wall may hit a ball that keeps within `bounds`. Only one that moves can hit a sleeper.
pub fn is_near_walls(state: &SweepState, body: &Body, bounds: Bounds) -> bool {
    let near = if body.motion == Motion::Asleep { Walls::any_mobile_near } else { Walls::any_near };
    near(state.walls, &bounds.into(), 1) != 0
}
