//! Where forces vary, a ball's path is cut into stretches in which they are steady: at each edge of a
//! zone, and wherever braking stops or turns it.

use super::SweepState;
use crate::physics::state::{Body, Field, ForceSpan, Forces, Motion, braked};
use bevy::math::DVec2;

#[derive(Clone, Copy, Default)]
pub struct PlannedSpan {
    span: ForceSpan,
    /// How many the ball has had in this sweep.
    count: u32,
}

impl SweepState<'_> {
    pub fn make_room_for_balls(&mut self) {
        if self.interval.is_varied {
            self.ahead.spans.resize(self.balls.len(), PlannedSpan::default());
            self.balls.fields.resize(self.balls.len(), Field::default());
        }
    }

    /// What acts on a free ball on its present path.
    #[inline(always)]
    pub fn forces(&self, index: usize) -> Forces {
        if self.interval.is_varied { self.ahead.spans[index].span.forces } else { self.interval.forces }
    }

    /// Looks at what acts on a ball that has just changed course.
    #[inline(never)]
    pub fn begin_span(&mut self, index: usize) {
        let Body { position, mut velocity, clock, motion, .. } = self.balls.bodies[index];
        let mass = self.balls.details[index].mass;
        let mut field = self.zones.field(&self.interval.settings, self.balls.own(index), mass, position);
        if motion == Motion::Free
            && let Some((in_crease, normal)) = self.zones.crease(&self.interval.settings, &self.balls.get(index))
        {
            field = in_crease;
            velocity = velocity.reject_from_normalized(normal);
            self.balls.bodies[index].velocity = velocity;
        }
        self.balls.fields[index] = field;
        let planned = &mut self.ahead.spans[index];
        planned.span = field.span(velocity, clock, self.interval.seconds - clock, self.interval.period);
        planned.count = planned.count.saturating_add(1);
        self.budget.spent += 2;
    }

    /// How many spans the ball has had in this sweep.
    pub fn span_count(&self, index: usize) -> u32 {
        self.ahead.spans[index].count
    }

    /// When a free ball's present span ends.
    pub fn span_end(&self, index: usize) -> f64 {
        let is_free = self.balls.bodies[index].motion == Motion::Free;
        if is_free { self.ahead.spans[index].span.end } else { f64::INFINITY }
    }

    /// What braking does to a free ball that has been moved on by these seconds to `time`, beyond its path.
    pub fn brake(&mut self, index: usize, seconds: f64, time: f64) {
        let Field { forces, braking } = self.balls.fields[index];
        let body = &mut self.balls.bodies[index];
        if braking == 0.0 || body.motion != Motion::Free {
            return;
        }
        let span = self.ahead.spans[index].span;
        if span.stops && time >= span.end {
            body.velocity = DVec2::ZERO;
        }
        let spin = &mut self.balls.details[index].spin;
        if *spin != 0.0 && body.radius > 0.0 {
            *spin = braked(*spin, braking * forces.factors(seconds).coast / body.radius);
        }
    }
}
