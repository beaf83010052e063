//! Ball against ball: which of the pairs that planning finds will meet.

use super::Flight;
use super::closing::{Closing, Swerve, in_line};
use super::event::{Event, EventKind};
use super::sieve::{LANES, SIEVEFUL, Sifted};
use crate::physics::ballistic::{Ballistic, Forces, Kinematics};
use crate::physics::balls::Motion;
use crate::physics::broad::{lowest, ones};
use crate::physics::path::Path;
use crate::physics::timestep::Due;
use crate::physics::tolerance::OVERLAP;

impl Flight<'_> {
    /// Queues the hits among the pairs that planning has found, and notes any overlap.
    #[inline(never)]
    pub(super) fn plan_pairs(&mut self, now: f64) {
        let count = self.scratch.found.len();
        let Some(&last) = self.scratch.found.last() else { return };
        self.budget.spent += count as u64;
        // The sieve takes only whole fours.
        self.scratch.found.extend([last; LANES - 1]);
        for first in (0..count).step_by(SIEVEFUL) {
            let listed = (count - first).min(SIEVEFUL);
            let (fours, _) = self.scratch.found[first..][..listed.next_multiple_of(LANES)].as_chunks();
            let Sifted { may_hit, may_overlap } =
                if self.step.is_exhaustive() { Sifted::ALL } else { self.scratch.sieve.sift(fours, now) };
            for at in ones(may_overlap & lowest(listed)) {
                self.note_overlap(self.scratch.found[first + at]);
            }
            for at in ones(may_hit & lowest(listed)) {
                let [a, b] = self.scratch.found[first + at];
                self.plan_pair(a.min(b) as usize, a.max(b) as usize, now);
            }
        }
        self.scratch.found.clear();
    }

    /// The same for two usual balls that have just met.
    #[inline(always)]
    pub(super) fn plan_touching(&mut self, a: usize, b: usize, now: f64) {
        let (first, second) = (&self.balls.bodies[a], &self.balls.bodies[b]);
        let fly_apart = first.motion == second.motion
            && (first.position - second.position).dot(first.velocity - second.velocity) >= 0.0;
        self.note_overlap([a as u32, b as u32]);
        if !fly_apart {
            self.plan_pair(a.min(b), a.max(b), now);
        }
    }

    /// Has the next frame move two balls apart, if they overlap.
    #[inline(always)]
    fn note_overlap(&mut self, pair: [u32; 2]) {
        let flies = |ball: u32| self.balls.bodies[ball as usize].motion == Motion::Free;
        // The solver looks at all others anyway.
        if (flies(pair[0]) | flies(pair[1])) && self.overlap(pair) {
            for ball in pair.map(|ball| ball as usize) {
                if self.balls.bodies[ball].motion != Motion::Asleep {
                    self.balls.ask_for_solver(ball, Due::FRAME_END);
                }
            }
        }
    }

    /// Whether two balls overlap at the later of their clocks.
    #[inline(always)]
    fn overlap(&self, pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|ball| ball as usize);
        let (first, second) = (&self.balls.bodies[a], &self.balls.bodies[b]);
        let offset = if first.clock == second.clock {
            first.position - second.position
        } else {
            let start = first.clock.max(second.clock);
            self.path(a).at(start).position - self.path(b).at(start).position
        };
        let reach = first.radius + second.radius;
        offset.length_squared() < (1.0 - OVERLAP) * reach * reach && self.balls.meet(a, b)
    }

    #[inline(always)]
    fn plan_pair(&mut self, ball: usize, other: usize, now: f64) {
        let mut work = 0;
        let hit = self.foresee(ball, other, &mut work);
        self.budget.spent += work;
        if let Some(time) = hit.filter(|&time| time <= self.step.seconds) {
            if !self.holds.is_empty() && self.is_left_to_solver(ball, other, time) {
                return;
            }
            let time = if time > now { time } else { now };
            let stamps = [self.balls.bodies[ball].stamp, self.balls.bodies[other].stamp];
            self.scratch.queue.push(Event::new(time, EventKind::Pair, ball, other, stamps));
        }
    }

    /// Seconds into the step at which two balls hit, which may be after its end.
    #[inline(always)]
    pub(super) fn foresee(&self, a: usize, b: usize, work: &mut u64) -> Option<f64> {
        let bodies = [&self.balls.bodies[a], &self.balls.bodies[b]];
        let both_free = (bodies[0].motion == Motion::Free) & (bodies[1].motion == Motion::Free);
        if both_free && !self.step.is_varied {
            return in_line(bodies, self.step.forces, self.step.seconds);
        }
        self.foresee_on_paths(a, b, work)
    }

    #[inline(never)]
    fn foresee_on_paths(&self, a: usize, b: usize, work: &mut u64) -> Option<f64> {
        let bodies = [&self.balls.bodies[a], &self.balls.bodies[b]];
        let paths = [self.path(a), self.path(b)];
        if let [Path::Flying(_, one), Path::Flying(_, other)] = &paths
            && one.forces == other.forces
        {
            return in_line(bodies, one.forces, self.step.seconds);
        }
        let start = bodies[0].clock.max(bodies[1].clock);
        let seconds = self.step.seconds;
        let end = paths[0].end(seconds).min(paths[1].end(seconds));
        let pair = Closing { bodies, start, end, seconds };
        if paths.iter().all(|path| matches!(path, Path::Flying(_, flight) if flight.forces.drag == 0.0)) {
            let Kinematics { position, velocity, acceleration } = paths[0].at(start).seen_from(&paths[1].at(start));
            let apart = Ballistic { position, velocity, forces: Forces { gravity: acceleration, drag: 0.0 } };
            return pair.close_in(work, |time| (apart.after(time - start), Swerve::NONE));
        }
        let [drag, other_drag] = [a, b].map(|ball| self.step.field(self.balls, ball).forces.drag);
        let fade = (drag.max(other_drag) * (end - start)).min(1.0);
        let sway = paths[0].sway() + paths[1].sway();
        pair.close_in(work, |time| {
            let (first, second) = (paths[0].at(time), paths[1].at(time));
            (first.seen_from(&second), Swerve { sway, fading: [first.acceleration * fade, second.acceleration * fade] })
        })
    }
}
