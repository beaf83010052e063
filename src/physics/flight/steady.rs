//! Where forces vary, a ball's path is cut into stretches in which they are steady: at each edge of a
//! zone, and wherever braking stops or turns it.

use super::Flight;
use crate::physics::ballistic::Forces;
use crate::physics::balls::{Body, Motion};
use crate::physics::budget::Budget;
use crate::physics::field::{Course, Field, braked};
use crate::physics::geometry::Bounds;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{DITHERS_AFTER, EDGE_SKINS, LEAST_COURSE};
use bevy::math::DVec2;

#[derive(Clone, Copy, Default)]
pub struct Planned {
    course: Course,
    /// How many the ball has had in this sweep.
    count: u32,
}

impl Flight<'_> {
    pub(super) fn make_room_for_courses(&mut self) {
        if self.step.is_varied {
            self.scratch.courses.resize(self.balls.len(), Planned::default());
            self.balls.fields.resize(self.balls.len(), Field::default());
        }
    }

    /// What acts on a free ball on its present path.
    #[inline(always)]
    pub(super) fn forces(&self, index: usize) -> Forces {
        if self.step.is_varied { self.scratch.courses[index].course.forces } else { self.step.forces }
    }

    /// Looks at what acts on a ball that has just changed course.
    #[inline(never)]
    pub(super) fn begin_course(&mut self, index: usize) {
        let Body { position, velocity, clock, .. } = self.balls.bodies[index];
        let mass = self.balls.details[index].mass;
        let field = self.zones.field(&self.step.settings, self.balls.own(index), mass, position);
        self.balls.fields[index] = field;
        let planned = &mut self.scratch.courses[index];
        planned.course = field.course(velocity, clock, self.step.seconds - clock, self.step.period);
        planned.count = planned.count.saturating_add(1);
        self.budget.spent += 2;
    }

    /// When a free ball's course ends.
    pub(super) fn course_end(&self, index: usize) -> f64 {
        let is_free = self.balls.bodies[index].motion == Motion::Free;
        if is_free { self.scratch.courses[index].course.end } else { f64::INFINITY }
    }

    /// When the ball's centre is just across the first edge of a zone that it reaches on this leg.
    #[inline(never)]
    pub(super) fn crossing(&self, index: usize, probe: &Probe, bounds: Bounds, budget: &mut Budget) -> Option<f64> {
        let (edge, touch) = self.zones.first_edge(probe, bounds, budget)?;
        let ball = probe.path.at(touch.t);
        let closing = ball.velocity.dot(touch.normal).abs();
        let skin = edge.skin() + 2.0 * edge.rounding(ball.position, ball.velocity, probe.step);
        let longest = LEAST_COURSE * self.step.period;
        // Between two zones that both push it back, a ball would cross ever more often.
        let is_slow = closing < self.balls.fields[index].forces.gravity.length() * longest;
        let dithers = is_slow && self.scratch.courses[index].count > DITHERS_AFTER;
        let lag = if dithers { longest } else { (EDGE_SKINS * skin / closing).min(longest) };
        Some((touch.t + lag).next_up())
    }

    /// What braking does to a free ball that has been moved on by these seconds to `time`, beyond its path.
    pub(super) fn brake(&mut self, index: usize, seconds: f64, time: f64) {
        let Field { forces, braking } = self.balls.fields[index];
        let body = &mut self.balls.bodies[index];
        if braking == 0.0 || body.motion != Motion::Free {
            return;
        }
        let course = self.scratch.courses[index].course;
        if course.stops && time >= course.end {
            body.velocity = DVec2::ZERO;
        }
        let spin = &mut self.balls.details[index].spin;
        if *spin != 0.0 && body.radius > 0.0 {
            *spin = braked(*spin, braking * forces.lapse(seconds).coast / body.radius);
        }
    }
}
