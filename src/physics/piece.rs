//! One segment or arc of a wall, with the wall's motion: the unit that balls are swept against.

use super::ball::Layers;
use super::budget::Budget;
use super::geometry::{Arc, Bounds, Line, Nearest, Segment, Touch, direction, sweep_arc, sweep_segment};
use super::tolerance::{HOP, POINT_SIZE, ROUNDING, SKIN, TURNING_GAP, TURNING_SKIN};
use bevy::math::{DVec2, dvec2};

#[derive(Clone, Copy, Debug)]
pub(super) enum Curve {
    Straight(Segment),
    Round(Arc),
}

impl Curve {
    pub fn segment(&self) -> Option<Segment> {
        if let Self::Straight(segment) = self { Some(*segment) } else { None }
    }

    /// `None` beyond an arc's ends, where its caps are nearer.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> Option<Nearest> {
        match self {
            Self::Straight(segment) => Some(segment.nearest(point)),
            Self::Round(arc) => arc.covers(point - arc.center).then(|| arc.nearest_on_circle(point)),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Straight(segment) => Bounds::between(segment.line.anchor, segment.line.at(1.0)),
            Self::Round(arc) => Bounds::around(arc.center, arc.radius),
        }
    }
}

/// How a wall moves during a step, from its pose at the step's start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub pivot: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
}

impl Drive {
    /// The velocity of the wall's material at `point`.
    #[inline]
    pub fn velocity_at(&self, point: DVec2, time: f64) -> DVec2 {
        self.velocity + (point - self.pivot - self.velocity * time).perp() * self.spin
    }

    /// Where the material that is at `point` at time `from` is at time `to`.
    pub fn carry(&self, point: DVec2, from: f64, to: f64) -> DVec2 {
        if self.spin == 0.0 {
            return point + self.velocity * (to - from);
        }
        let arm = point - self.pivot - self.velocity * from;
        self.pivot + self.velocity * to + direction(self.spin * (to - from)).rotate(arm)
    }
}

/// A ball's straight flight from `start` to `end`, in seconds into a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    /// Where it is at `start`, and its velocity.
    pub path: Line,
    pub radius: f64,
    pub start: f64,
    pub end: f64,
    /// The length of the step.
    pub step: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// Where it stands at the step's start.
    pub curve: Curve,
    pub half_width: f64,
    /// The size of its coordinates, which sets the size of their rounding error.
    pub scale: f64,
    /// For a turning piece, how far it reaches from the pivot; otherwise its length.
    pub extent: f64,
    pub wall: u32,
    pub layers: Layers,
    pub drive: Drive,
}

impl Piece {
    pub fn new(curve: Curve, half_width: f64, wall: usize, layers: Layers, drive: Drive) -> Self {
        let bounds = curve.bounds();
        let extent = match curve {
            Curve::Straight(Segment { line, .. }) if drive.spin != 0.0 => {
                line.anchor.distance(drive.pivot).max(line.at(1.0).distance(drive.pivot))
            }
            _ => bounds.size().length(),
        };
        let scale = bounds.min.abs().max(bounds.max.abs()).max_element() + half_width + extent;
        Self { curve, half_width, scale, extent, wall: wall as u32, layers, drive }
    }

    pub fn moves(&self) -> bool {
        self.drive.velocity != DVec2::ZERO || self.drive.spin != 0.0
    }

    /// Whether turning changes where it stands. An arc turns within its own circle.
    fn swings(&self) -> bool {
        self.drive.spin != 0.0 && self.extent > 0.0 && matches!(self.curve, Curve::Straight(_))
    }

    pub fn top_speed(&self) -> f64 {
        self.drive.velocity.length() + self.drive.spin.abs() * (self.extent + self.half_width)
    }

    /// The radius that a point is swept with.
    #[inline]
    pub fn skin(&self) -> f64 {
        SKIN * self.scale + if self.drive.spin == 0.0 { 0.0 } else { TURNING_SKIN * self.extent }
    }

    /// How near a ball's centre may come to the middle line.
    #[inline]
    pub fn reach(&self, radius: f64) -> f64 {
        (radius + self.half_width).max(self.skin())
    }

    /// A length that stands for the ball's size, even if it is a point.
    #[inline]
    pub fn size(&self, radius: f64) -> f64 {
        if radius > 0.0 { radius.max(SKIN * self.scale / HOP) } else { POINT_SIZE * (self.extent + self.half_width) }
    }

    /// For an arc, the radius of the path of a ball that slides round its inside.
    pub fn inner_radius(&self, radius: f64) -> Option<f64> {
        let Curve::Round(arc) = self.curve else { return None };
        Some(arc.radius - self.reach(radius)).filter(|&inner| inner > 0.0)
    }

    /// The box around everywhere it gets to within `seconds`.
    pub fn swept_bounds(&self, seconds: f64) -> Bounds {
        let mut bounds = self.curve.bounds();
        if self.swings() {
            let (swung, disc) = (
                bounds.grown(self.extent * self.drive.spin.abs() * seconds),
                Bounds::around(self.drive.pivot, self.extent),
            );
            bounds = swung.intersection(disc);
        }
        let slide = self.drive.velocity * seconds;
        let bounds = bounds.union(Bounds { min: bounds.min + slide, max: bounds.max + slide });
        bounds.grown(self.half_width + 2.0 * self.skin())
    }

    /// The curve where it stands at `time`.
    pub fn curve_at(&self, time: f64) -> Curve {
        if time == 0.0 || !self.moves() {
            return self.curve;
        }
        let turned = self.drive.spin * time;
        match self.curve {
            Curve::Straight(Segment { line, normal }) => {
                let turn = direction(turned);
                let line =
                    Line { anchor: self.drive.carry(line.anchor, 0.0, time), direction: turn.rotate(line.direction) };
                Curve::Straight(Segment { line, normal: turn.rotate(normal) })
            }
            Curve::Round(arc) => {
                Curve::Round(Arc { center: arc.center + self.drive.velocity * time, start: arc.start + turned, ..arc })
            }
        }
    }

    /// The first touch, with `t` in seconds into the step. It may come after the probe's end.
    #[inline]
    pub fn sweep(&self, probe: &Probe, budget: &mut Budget) -> Option<Touch> {
        let velocity = probe.path.direction - self.drive.velocity;
        let path = Line { anchor: probe.path.anchor - self.drive.velocity * probe.start, direction: velocity };
        let travel = (probe.path.direction.abs() + self.drive.velocity.abs()).max_element() * probe.step;
        let error = ROUNDING * (travel + path.anchor.abs().max_element());
        let reach = self.reach(probe.radius).max(2.0 * error);
        let touch = match &self.curve {
            Curve::Straight(segment) if self.swings() => {
                return self.sweep_turning(segment, path, probe, reach, budget);
            }
            Curve::Straight(segment) if reach > probe.radius + self.half_width => {
                square_end(sweep_segment(path, segment, reach)?, path, segment, error)
            }
            Curve::Straight(segment) => sweep_segment(path, segment, reach)?,
            Curve::Round(arc) => {
                let arc = Arc { start: arc.start + self.drive.spin * probe.start, ..*arc };
                let touch = sweep_arc(path, &arc, self.drive.spin, reach)?;
                // Inside an arc, even a move along the tangent leads into the wall.
                let leads_in =
                    velocity.length() * probe.step > error && touch.normal.dot(path.at(touch.t) - arc.center) < 0.0;
                if leads_in {
                    return Some(Touch { t: probe.start + touch.t, ..touch });
                }
                touch
            }
        };
        (-velocity.dot(touch.normal) * probe.step > error).then_some(Touch { t: probe.start + touch.t, ..touch })
    }

    /// The greatest acceleration of a ball as the turning wall sees it: Coriolis plus centrifugal.
    fn swerve(&self, velocity: DVec2, reach: f64) -> f64 {
        let spin = self.drive.spin.abs();
        2.0 * spin * velocity.length() + spin * spin * 2.0 * (self.extent + reach)
    }

    /// The least speed at which a ball must leave, or it would be hit again at once.
    pub fn parting_speed(&self, velocity: DVec2, radius: f64) -> f64 {
        if !self.swings() {
            return 0.0;
        }
        (2.0 * self.swerve(velocity - self.drive.velocity, self.reach(radius)) * HOP * self.size(radius)).sqrt()
    }

    /// A turning wall has no closed form, but the gap is at least `gap + rate t - swerve t² / 2`.
    /// Stepping to that root never passes a hit, and converges on one quadratically.
    fn sweep_turning(
        &self,
        segment: &Segment,
        path: Line,
        probe: &Probe,
        reach: f64,
        budget: &mut Budget,
    ) -> Option<Touch> {
        let (arm, velocity, spin) = (path.anchor - self.drive.pivot, path.direction, self.drive.spin);
        let local =
            Segment { line: Line { anchor: segment.line.anchor - self.drive.pivot, ..segment.line }, ..*segment };
        let swerve = self.swerve(velocity, reach);
        let parting = self.parting_speed(probe.path.direction, probe.radius) / 2.0;
        let (found, riding) =
            (TURNING_GAP * self.extent + SKIN * self.scale / 4.0, HOP * self.size(probe.radius) / 16.0);
        let range = self.extent + reach;
        let mut elapsed = 0.0;
        while probe.start + elapsed <= probe.end {
            budget.spent += 4;
            let at = arm + velocity * elapsed;
            let distance = at.length();
            if distance > 1.5 * range {
                // Out of its range the bound on the swerve fails, but only the approach matters.
                let approach = -at.dot(velocity) / distance;
                if approach <= 0.0 {
                    return None;
                }
                elapsed = (elapsed + (distance - 1.25 * range) / approach).max(elapsed.next_up());
                continue;
            }
            let turn = direction(spin * (probe.start + elapsed));
            let near = local.nearest(dvec2(turn.x, -turn.y).rotate(at));
            let normal = turn.rotate(near.normal);
            let (gap, rate) = (near.distance - reach, (velocity - at.perp() * spin).dot(normal));
            // With no work left, the ball is stopped here, where it is known to be safe.
            if rate < parting && (gap <= found || gap <= riding && rate > -parting) || budget.is_exhausted() {
                return Some(Touch { t: probe.start + elapsed, t2: near.t2, normal });
            }
            let root = (rate * rate + 2.0 * swerve * gap.max(0.0)).sqrt();
            let safe = if rate < 0.0 { 2.0 * gap / (root - rate) } else { (rate + root) / swerve };
            elapsed = (elapsed + safe).max(elapsed.next_up());
        }
        None
    }
}

/// For a point, an end cap is only as large as rounding error, and its normal means nothing. The
/// side's normal is used instead, unless the point comes end-on.
fn square_end(touch: Touch, path: Line, segment: &Segment, error: f64) -> Touch {
    let side = |t: f64| (path.at(t) - segment.line.anchor).dot(segment.normal);
    match [side(touch.t), side(0.0)].into_iter().find(|side| side.abs() > error) {
        Some(side) if touch.t2.is_none() && segment.line.direction != DVec2::ZERO => {
            Touch { normal: segment.normal * side.signum(), ..touch }
        }
        _ => touch,
    }
}
