//! Ball against ball: which of the pairs that planning finds will meet.

use super::Planner;
use super::filter::{LANES, MOST_FILTERED, Survivors};
use crate::physics::broad_phase::{lowest, ones};
use crate::physics::state::{Ballistic, Forces, Kinematics, Motion, SolveTime};
use crate::physics::sweep::event::{Event, EventKind};
use crate::physics::sweep::state::SweepState;
use crate::physics::time_of_impact::pair::{PairAdvancement, PullChange, linear_time_of_impact};
use crate::physics::time_of_impact::path::Path;
use crate::physics::tolerance::OVERLAP;

impl Planner {
    /// Queues the hits among the pairs that planning has found, and notes any overlap.
    #[inline(never)]
    pub fn plan_pairs(&mut self, state: &mut SweepState, now: f64) {
        let count = self.found.len();
        let Some(&last) = self.found.last() else { return };
        state.budget.spent += count as u64;
        // The filter takes only whole fours.
        self.found.extend([last; LANES - 1]);
        for first in (0..count).step_by(MOST_FILTERED) {
            let listed = (count - first).min(MOST_FILTERED);
            let (fours, _) = self.found[first..][..listed.next_multiple_of(LANES)].as_chunks();
            let Survivors { may_hit, may_overlap } =
                if state.interval.is_exhaustive() { Survivors::ALL } else { self.filter.survivors(fours, now) };
            for at in ones(may_overlap & lowest(listed)) {
                note_overlap(state, self.found[first + at], now);
            }
            for at in ones(may_hit & lowest(listed)) {
                let [a, b] = self.found[first + at];
                plan_pair(state, a.min(b) as usize, a.max(b) as usize, now);
            }
        }
        self.found.clear();
    }
}

/// Queues the next hit, if any, between two balls on the fast path that have just hit each other.
#[inline(always)]
pub fn plan_touching(state: &mut SweepState, a: usize, b: usize, now: f64) {
    let (first, second) = (&state.balls.bodies[a], &state.balls.bodies[b]);
    let are_pulled_alike = first.motion == second.motion && !(first.is_varied() | second.is_varied());
    let fly_apart = are_pulled_alike && (first.position - second.position).dot(first.velocity - second.velocity) >= 0.0;
    note_overlap(state, [a as u32, b as u32], now);
    if !fly_apart {
        plan_pair(state, a.min(b), a.max(b), now);
    }
}

/// Has the next frame move two balls apart, if they overlap. If one is a sensor, that is a hit instead.
#[inline(always)]
fn note_overlap(state: &mut SweepState, pair: [u32; 2], now: f64) {
    let [a, b] = pair.map(|ball| ball as usize);
    if state.balls.has_sensor([a, b]) {
        if overlap(state, pair) {
            queue_pair(state, a.min(b), a.max(b), now);
        }
        return;
    }
    let flies = |ball: u32| state.balls.bodies[ball as usize].motion == Motion::Free;
    // The solver looks at all others anyway.
    if (flies(pair[0]) | flies(pair[1])) && overlap(state, pair) {
        for ball in pair.map(|ball| ball as usize) {
            if state.balls.bodies[ball].motion != Motion::Asleep {
                state.balls.ask_for_solver(ball, SolveTime::FRAME_END);
            }
        }
    }
}

/// Whether two balls overlap at the later of their clocks.
#[inline(always)]
fn overlap(state: &SweepState, pair: [u32; 2]) -> bool {
    let [a, b] = pair.map(|ball| ball as usize);
    let (first, second) = (&state.balls.bodies[a], &state.balls.bodies[b]);
    let offset = if first.clock == second.clock {
        first.position - second.position
    } else {
        let start = first.clock.max(second.clock);
        state.path(a).at(start).position - state.path(b).at(start).position
    };
    let reach = first.radius + second.radius;
    offset.length_squared() < (1.0 - OVERLAP) * reach * reach && state.balls.meet(a, b)
}

#[inline(always)]
fn plan_pair(state: &mut SweepState, ball: usize, other: usize, now: f64) {
    let mut work = 0;
    let hit = time_of_impact(state, ball, other, &mut work);
    state.budget.spent += work;
    if let Some(time) = hit.filter(|&time| time <= state.interval.seconds) {
        if !state.solved.is_empty() && state.is_left_to_solver(ball, other, time) {
            return;
        }
        queue_pair(state, ball, other, if time > now { time } else { now });
    }
}

#[inline(always)]
fn queue_pair(state: &mut SweepState, ball: usize, other: usize, time: f64) {
    let versions = [state.balls.bodies[ball].version, state.balls.bodies[other].version];
    state.ahead.queue.push(Event::new(time, EventKind::Pair, ball, other, versions));
}

/// Seconds into the interval at which two balls hit, which may be after its end.
#[inline(always)]
pub fn time_of_impact(state: &SweepState, a: usize, b: usize, work: &mut u64) -> Option<f64> {
    let bodies = [&state.balls.bodies[a], &state.balls.bodies[b]];
    let both_free = (bodies[0].motion == Motion::Free) & (bodies[1].motion == Motion::Free);
    if both_free && !(bodies[0].is_varied() | bodies[1].is_varied()) {
        return linear_time_of_impact(bodies, state.interval.forces, state.interval.seconds);
    }
    time_of_impact_on_paths(state, a, b, work)
}

#[inline(never)]
fn time_of_impact_on_paths(state: &SweepState, a: usize, b: usize, work: &mut u64) -> Option<f64> {
    let bodies = [&state.balls.bodies[a], &state.balls.bodies[b]];
    let paths = [state.path(a), state.path(b)];
    if let [Path::Flying(_, one), Path::Flying(_, other)] = &paths
        && one.forces == other.forces
    {
        return linear_time_of_impact(bodies, one.forces, state.interval.seconds);
    }
    let start = bodies[0].clock.max(bodies[1].clock);
    let seconds = state.interval.seconds;
    let end = paths[0].end(seconds).min(paths[1].end(seconds));
    let pair = PairAdvancement { bodies, start, end, seconds };
    if paths.iter().all(|path| matches!(path, Path::Flying(_, flight) if flight.forces.drag == 0.0)) {
        let Kinematics { position, velocity, acceleration } = paths[0].at(start).seen_from(&paths[1].at(start));
        let apart = Ballistic { position, velocity, forces: Forces { gravity: acceleration, drag: 0.0 } };
        let pair =
            if bodies.iter().all(|body| body.motion == Motion::Free) { pair.skipping_ahead(&apart)? } else { pair };
        return pair.time_of_impact(work, |time| (apart.after(time - start), PullChange::NONE));
    }
    let [drag, other_drag] = [a, b].map(|ball| state.interval.field(state.balls, ball).forces.drag);
    let fade = (drag.max(other_drag) * (end - start)).min(1.0);
    let pull_change = paths[0].pull_change() + paths[1].pull_change();
    pair.time_of_impact(work, |time| {
        let (first, second) = (paths[0].at(time), paths[1].at(time));
        (
            first.seen_from(&second),
            PullChange { pull_change, fading: [first.acceleration * fade, second.acceleration * fade] },
        )
    })
}
