//! Pure functions: where lines cross, and when a moving ball first touches a shape.

mod bounds;
mod curve;
mod intersect;
mod shapes;
mod smooth;
mod sweep;

pub use bounds::Bounds;
pub use curve::Curve;
pub use intersect::{Crossing, Line, Meeting, When, cross, line_line, segment_line, segment_segment};
pub use shapes::{Arc, Nearest, Segment, direction};
pub(crate) use smooth::smooth_through;
pub use sweep::{Touch, reflect, sweep_arc, sweep_circle, sweep_face, sweep_segment};
