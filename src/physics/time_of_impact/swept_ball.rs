//! A ball on its path, as the input to a time-of-impact query.

use super::path::Path;

/// A ball's path, to be followed up to `end`, in seconds into an interval.
#[derive(Clone, Copy, Debug)]
pub struct SweptBall<'a> {
    pub path: Path<'a>,
    pub radius: f64,
    pub end: f64,
    /// The length of the interval.
    pub duration: f64,
}
