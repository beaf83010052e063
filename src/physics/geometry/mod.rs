//! Pure functions that say where lines cross, and when a moving ball first touches a shape.
//!
//! The core is the *t/t2 method*. A ball's move in one frame is a segment, and so is a wall. [`line_line`] finds where
//! their lines cross, as a share `t` of the move and a share `t2` of the wall. There is a hit if both are between 0 and
//! 1.
//!
//! A ball has a radius, so [`sweep_segment`] first offsets the wall towards the ball by that radius, and closes each
//! end with a circle. The ball is then only a point, and the test is a ray cast against a capsule. [`sweep_circle`] and
//! [`sweep_arc`] do the same for round shapes, and [`reflect`] gives the velocity after the hit.

mod bounds;
mod curve;
mod intersect;
mod shapes;
mod smooth;
mod sweep;

pub use bounds::Bounds;
pub use curve::Curve;
pub use intersect::{Crossing, Line, Meeting, When, cross, line_line, segment_line, segment_segment};
pub(crate) use shapes::sinc;
pub use shapes::{Arc, Nearest, Segment, direction};
pub(crate) use smooth::smooth_through;
pub use sweep::{Touch, reflect, sweep_arc, sweep_circle, sweep_face, sweep_segment};
