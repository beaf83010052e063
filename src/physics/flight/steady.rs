//! Where forces vary, a ball's path is cut into stretches in which they are steady: at each edge of a
//! zone, and wherever braking stops or turns it.

use super::Flight;
use crate::physics::ballistic::{Forces, Kinematics};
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
    pub(super) fn make_room_for_balls(&mut self) {
        self.scratch.sieve.make_room(self.balls.len());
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
        let Body { position, mut velocity, clock, motion, .. } = self.balls.bodies[index];
        let mass = self.balls.details[index].mass;
        let mut field = self.zones.field(&self.step.settings, self.balls.own(index), mass, position);
        if motion == Motion::Free
            && let Some((in_crease, normal)) = self.zones.crease(&self.step.settings, &self.balls.get(index))
        {
            field = in_crease;
            velocity = velocity.reject_from_normalized(normal);
            self.balls.bodies[index].velocity = velocity;
        }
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
        let start = probe.path.start();
        let origin = probe.path.at(start);
        let mut first = None::<f64>;
        self.zones.each_edge(bounds, |edge| {
            budget.spent += 1;
            let skin = edge.skin() + 2.0 * edge.rounding(origin.position, origin.velocity, probe.step);
            // A ball that starts on the edge has no sure side yet, whichever way it goes.
            let touch = match edge.curve.nearest(origin.position).filter(|near| near.distance <= skin) {
                Some(near) => Some((start, near.normal)),
                None => probe.sweep(&edge, budget).map(|touch| (touch.t, touch.normal)),
            };
            if let Some((time, normal)) = touch
                && let Some(lag) = self.lag(index, probe.path.at(time), normal, skin)
            {
                let across = (time + lag).next_up();
                first = Some(first.map_or(across, |first| first.min(across)));
            }
        });
        first
    }

    /// The seconds in which a ball on an edge is surely off it, unless it keeps to the edge.
    fn lag(&self, index: usize, ball: Kinematics, normal: DVec2, skin: f64) -> Option<f64> {
        let speed = ball.velocity.dot(normal).abs();
        let pull = ball.acceleration.dot(normal).abs();
        let longest = LEAST_COURSE * self.step.period;
        // Between two zones that both push it back, a ball would cross ever more often.
        let is_slow = speed < self.balls.fields[index].forces.gravity.length() * longest;
        let dithers = is_slow && self.scratch.courses[index].count > DITHERS_AFTER;
        let lag = (EDGE_SKINS * skin / speed).min((2.0 * EDGE_SKINS * skin / pull).sqrt());
        lag.is_finite().then_some(if dithers { longest } else { lag.min(longest) })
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
