//! Where two lines cross, by the t/t2 method.
//!
//! A mover at `P` goes by `A`; a wall starts at `Q` and runs along `B`. With `C = Q - P`:
//!
//! ```text
//! t  = cross(C, B) / cross(A, B)     how far through the move
//! t2 = cross(C, A) / cross(A, B)     how far along the wall
//! ```

use bevy::math::DVec2;

/// The perpendicular dot product, `a.x b.y - a.y b.x`: zero when `a` and `b` are parallel.
#[inline]
pub fn cross(a: DVec2, b: DVec2) -> f64 {
    a.x * b.y - a.y * b.x
}

/// The points `anchor + scalar × direction`. As a segment, those with a scalar from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// The point at scalar 0.
    pub anchor: DVec2,
    /// The step from scalar 0 to scalar 1.
    pub direction: DVec2,
}

impl Line {
    /// The line that is at `start` for scalar 0 and at `end` for scalar 1.
    pub fn through(start: DVec2, end: DVec2) -> Self {
        Self { anchor: start, direction: end - start }
    }

    /// The point at this scalar.
    #[inline]
    pub fn at(self, scalar: f64) -> DVec2 {
        self.anchor + self.direction * scalar
    }
}

/// Where two lines cross.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// How far through the move: 0 at its start, 1 at its end.
    pub t: f64,
    /// How far along the wall: 0 at its start, 1 at its end.
    pub t2: f64,
    /// `P + t A`, which equals `Q + t2 B` up to rounding.
    pub point: DVec2,
}

/// When a mover reaches a crossing, if its line is one frame's movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// `t < 0`: the crossing is already behind it.
    Past,
    /// `0 ≤ t ≤ 1`.
    ThisFrame,
    /// `t > 1`: a later frame.
    ToCome,
}

impl Crossing {
    /// Whether the crossing is past, in this frame or to come.
    pub fn when(&self) -> When {
        match self.t {
            ..0.0 => When::Past,
            0.0..=1.0 => When::ThisFrame,
            _ => When::ToCome,
        }
    }

    /// Whether the crossing lies between the wall's ends.
    pub fn on_wall(&self) -> bool {
        (0.0..=1.0).contains(&self.t2)
    }
}

/// The answer of an intersection test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// No single crossing: the lines are parallel, or one has no length.
    Parallel,
    /// The infinite lines cross, but outside a range that the test asks for.
    Miss(Crossing),
    /// They meet.
    Hit(Crossing),
}

impl Meeting {
    /// Where the infinite lines cross, hit or miss.
    pub fn crossing(self) -> Option<Crossing> {
        match self {
            Self::Parallel => None,
            Self::Miss(crossing) | Self::Hit(crossing) => Some(crossing),
        }
    }

    fn only_if(self, in_range: impl Fn(&Crossing) -> bool) -> Self {
        match self {
            Self::Hit(crossing) if !in_range(&crossing) => Self::Miss(crossing),
            other => other,
        }
    }
}

/// Two infinite lines, which meet unless they are parallel.
///
/// ```
/// use bevy::math::dvec2;
/// use carom::physics::geometry::{Line, When, line_line};
///
/// let movement = Line { anchor: dvec2(0.0, 0.0), direction: dvec2(100.0, 0.0) };
/// let wall = Line { anchor: dvec2(25.0, -10.0), direction: dvec2(0.0, 100.0) };
/// let crossing = line_line(movement, wall).crossing().unwrap();
/// assert_eq!((crossing.t, crossing.t2, crossing.when()), (0.25, 0.1, When::ThisFrame));
/// ```
#[inline]
pub fn line_line(movement: Line, wall: Line) -> Meeting {
    let a = movement.direction;
    let b = wall.direction;
    let c = wall.anchor - movement.anchor;
    let denominator = cross(a, b);
    let t = cross(c, b) / denominator;
    let t2 = cross(c, a) / denominator;
    if t.is_finite() && t2.is_finite() {
        Meeting::Hit(Crossing { t, t2, point: movement.at(t) })
    } else {
        Meeting::Parallel
    }
}

/// A movement segment against an infinite line: a hit needs `t` in [0, 1].
pub fn segment_line(movement: Line, wall: Line) -> Meeting {
    line_line(movement, wall).only_if(|crossing| crossing.when() == When::ThisFrame)
}

/// Two segments: a hit needs both `t` and `t2` in [0, 1].
pub fn segment_segment(movement: Line, wall: Line) -> Meeting {
    segment_line(movement, wall).only_if(Crossing::on_wall)
}
