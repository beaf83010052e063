//! How long a gap is sure to stay open.

use crate::physics::tolerance::LEAST_PULL;

/// A lower bound on a gap: at each later time `t`, the gap is at least `gap + rate t - max_pull t² / 2`.
///
/// Advancing to the root of that bound never passes a touch, and repeated advances converge on a touch quadratically.
/// For a parabola against a flat wall, the first advance is exact.
#[derive(Clone, Copy, Debug)]
pub struct GapBound {
    pub gap: f64,
    /// How fast it opens now.
    pub rate: f64,
    /// The most that it can accelerate shut.
    pub max_pull: f64,
}

impl GapBound {
    /// Seconds until an open gap can have shut.
    #[inline]
    pub fn time_to_shut(&self) -> f64 {
        self.time_to_sink(0.0)
    }

    /// Seconds until the gap can have closed to `-give`. Two things that are pressed together would touch again at
    /// once, so they are allowed to sink in by that much first.
    #[inline]
    pub fn time_to_sink(&self, give: f64) -> f64 {
        let Self { gap, rate, max_pull } = *self;
        if rate < 0.0 {
            let room = gap.max(0.0) + give;
            return 2.0 * room / ((rate * rate + 2.0 * max_pull * room).sqrt() - rate);
        }
        if max_pull < LEAST_PULL {
            return f64::INFINITY;
        }
        let return_speed = (rate * rate + 2.0 * max_pull * gap).max(2.0 * max_pull * give).sqrt();
        (rate + return_speed) / max_pull
    }
}
