//! The usual ball, which comes near no wall and needs only one leg for the rest of the step.

use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::Bounds;
use crate::physics::step::Step;
use crate::physics::tolerance::ROUNDING;
use crate::physics::walls::Walls;
use bevy::math::DVec2;
use wide::f64x2;

/// What a ball must stay within to need no more planning than a place in the finest grid.
#[derive(Clone, Copy, Default)]
pub struct OpenSpace {
    /// The corners of a box that no wall enters.
    min: f64x2,
    max: f64x2,
    /// The corners of a box around how far gravity takes a ball in the step.
    least_fall: f64x2,
    most_fall: f64x2,
    room: f64x2,
    largest_radius: f64,
    seconds: f64,
}

impl OpenSpace {
    pub fn new(clearing: Bounds, room: f64, largest_radius: f64, step: &Step) -> Self {
        let fall = Bounds::between(DVec2::ZERO, step.forces.gravity * step.forces.lapse(step.seconds).fall);
        let [min, max, least_fall, most_fall] =
            [clearing.min, clearing.max, fall.min, fall.max].map(|corner| f64x2::from_array(corner.into()));
        Self { min, max, least_fall, most_fall, room: f64x2::splat(room), largest_radius, seconds: step.seconds }
    }

    /// The box around the rest of the ball's step from its last change of course, if it is usual.
    #[inline(always)]
    pub fn leg(&self, body: &Body, walls: &Walls) -> Option<Bounds> {
        let [start, end] = [body.position, body.coasted(self.seconds)].map(|point| f64x2::from_array(point.into()));
        let margin = (start.abs() + self.room) * (4.0 * ROUNDING) + body.radius;
        let min = start.fast_min(end) + (self.least_fall - margin);
        let max = start.fast_max(end) + (self.most_fall + margin);
        let fits = (max - min).simd_lt(self.room).all() && body.radius < self.largest_radius;
        if !fits || body.motion == Motion::Riding || !body.meets_balls() || body.passing {
            return None;
        }
        let bounds = Bounds { min: min.to_array().into(), max: max.to_array().into() };
        let is_in_clearing = (min.simd_gt(self.min) & max.simd_lt(self.max)).all();
        (is_in_clearing || walls.kinds.grazed == 0 && !walls.any_near(bounds)).then_some(bounds)
    }
}
