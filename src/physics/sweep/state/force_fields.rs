//! Where forces vary, a ball's path is cut into stretches in which they are steady: at each edge of a
//! zone, and wherever braking stops or turns it.

use super::SweepState;
use crate::physics::state::{Body, Field, Flags, ForceSpan, Forces, Motion, Own, braked};
use bevy::math::DVec2;

#[derive(Clone, Copy, Default)]
pub struct PlannedSpan {
    span: ForceSpan,
    /// How many the ball has had in this sweep.
    count: u32,
    /// The version of the ball that it was planned for.
    version: u32,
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
        if self.balls.bodies[index].is_varied() { self.ahead.spans[index].span.forces } else { self.interval.forces }
    }

    /// Looks at what acts on a ball that has just changed course, unless that has been done.
    #[inline(always)]
    pub fn begin_span(&mut self, index: usize) {
        let PlannedSpan { count, version, .. } = self.ahead.spans[index];
        if count > 0 && version == self.balls.bodies[index].version {
            return;
        }
        if !self.zones.all.is_empty() {
            self.look_at_zones(index);
        }
        let Body { velocity, clock, version, .. } = self.balls.bodies[index];
        let mut field = self.balls.fields[index];
        if self.balls.bodies[index].is_linked() {
            field.forces.gravity += self.balls.links.pull(index);
        }
        let span = field.span(velocity, clock, self.interval.seconds - clock, self.interval.period);
        self.ahead.spans[index] = PlannedSpan { span, count: count.saturating_add(1), version };
        self.budget.spent += 2;
    }

    #[inline(never)]
    fn look_at_zones(&mut self, index: usize) {
        let ball = self.balls.get(index);
        let body = &mut self.balls.bodies[index];
        let mut field = self.zones.field(&self.interval.settings, Own::of(&ball), ball.mass, ball.position);
        if body.motion == Motion::Free
            && let Some((in_crease, normal)) = self.zones.crease(&self.interval.settings, &ball)
        {
            field = in_crease;
            body.velocity = ball.velocity.reject_from_normalized(normal);
        }
        body.flags.insert(Flags::VARIED);
        self.balls.fields[index] = field;
    }

    /// Takes in a ball that has just been added.
    pub fn admit(&mut self, index: usize) {
        self.make_room_for_balls();
        if self.interval.is_varied {
            self.look_at_zones(index);
        }
    }

    /// A bound on how far a varied ball's acceleration is from the world's gravity.
    #[inline(always)]
    pub fn stray(&self, index: usize) -> f64 {
        let body = &self.balls.bodies[index];
        if body.motion != Motion::Free {
            return 0.0;
        }
        let Forces { gravity, drag } = self.ahead.spans[index].span.forces;
        let size = |vector: DVec2| vector.abs().element_sum();
        size(gravity - self.interval.forces.gravity)
            + drag * (size(body.velocity) + size(gravity) * self.interval.seconds)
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
