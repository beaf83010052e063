//! Closing in on a touch that has no closed form: a curved path, or a wall that turns.

use super::{Clearance, Probe};
use crate::physics::ballistic::Kinematics;
use crate::physics::budget::Budget;
use crate::physics::geometry::{Arc, Line, Nearest, Segment, Touch, cross, direction, sweep_segment};
use crate::physics::path::Path;
use crate::physics::piece::{Curve, Piece};
use crate::physics::tolerance::{SKIM, SKIN, TURNING_GAP, hop_speed};
use bevy::math::{DVec2, dvec2};
use std::f64::consts::{PI, TAU};

/// The work of one stride, in the units of the budget.
const STRIDE_WORK: u64 = 4;
/// A skim that ends in the wall is tried again this many times shorter.
const SKIM_RETREAT: f64 = 8.0;

/// One ball against one piece, seen from the piece as it slides. Times count from the path's start.
pub struct Approach<'a> {
    probe: &'a Probe<'a>,
    piece: &'a Piece,
    /// What positions are measured from: the pivot of a piece that swings.
    origin: DVec2,
    start: f64,
    /// How long the path lasts.
    horizon: f64,
    reach: f64,
    /// The rounding error of a position.
    error: f64,
    /// A gap no wider than this is a touch.
    found: f64,
}

/// How the ball stands to the piece at one instant.
struct View {
    near: Nearest,
    clearance: Clearance,
    /// How fast the surface curves away under the ball.
    falling_away: f64,
    /// Seconds for which the ball is sure to stay clear, whatever the clearance says.
    elsewhere: f64,
}

impl<'a> Approach<'a> {
    #[inline]
    pub fn new(probe: &'a Probe<'a>, piece: &'a Piece) -> Self {
        let start = probe.path.start();
        let (position, velocity) = match &probe.path {
            Path::Flying(_, flight) => (flight.position, flight.velocity),
            Path::Riding(ride) => (ride.track.origin, ride.after(0.0).velocity),
        };
        let error = piece.rounding(position - piece.drive.velocity * start, velocity, probe.step);
        let turning_gap = if piece.drive.spin == 0.0 { 0.0 } else { TURNING_GAP * piece.extent };
        Self {
            probe,
            piece,
            origin: if piece.swings() { piece.drive.pivot } else { DVec2::ZERO },
            start,
            horizon: probe.path.end(probe.step) - start,
            reach: piece.reach(probe.radius).max(2.0 * error),
            error,
            found: (turning_gap + SKIN * piece.scale / 4.0).max(error / 2.0),
        }
    }

    #[inline]
    pub fn first_touch(&self, budget: &mut Budget) -> Option<Touch> {
        let mut elapsed = self.first_near()?;
        while self.start + elapsed <= self.probe.end {
            budget.spent += STRIDE_WORK;
            let view = self.view(elapsed);
            let touching = self.is_touching(&view);
            // With no work left, the ball is stopped here, where it is known to be safe.
            if touching && self.is_closing(&view) || budget.is_exhausted() {
                return Some(Touch { t: self.start + elapsed, t2: view.near.t2, normal: view.near.normal });
            }
            let stride = if touching || self.hovers(&view) {
                self.skim(elapsed, &view)
            } else if view.clearance.gap > self.found {
                view.clearance.time_to_shut().max(view.elsewhere)
            } else {
                view.elsewhere
            };
            elapsed = (elapsed + stride).max(elapsed.next_up());
        }
        None
    }

    /// The t/t2 test of the movement vector, against the wall offset by the ball's radius and by the
    /// most that the path bows away from that vector. No touch comes sooner than this one.
    fn first_near(&self) -> Option<f64> {
        let (Path::Flying(_, flight), Curve::Straight(segment), false) =
            (&self.probe.path, &self.piece.curve, self.piece.swings())
        else {
            return Some(0.0);
        };
        let flight = flight.seen_from(self.piece.drive.velocity, self.start);
        let (forces, lapse) = (flight.forces, flight.forces.lapse(self.horizon));
        let movement =
            Line { anchor: flight.position, direction: flight.velocity * lapse.coast + forces.gravity * lapse.fall };
        let bow = forces.gravity.length() * self.horizon * self.horizon / 8.0;
        let offset = self.reach + bow + 2.0 * self.found;
        if segment.nearest(movement.anchor).distance <= offset + self.found {
            return Some(0.0);
        }
        let touch = sweep_segment(movement, segment, offset).filter(|touch| touch.t <= 1.0)?;
        Some(forces.seconds_to_coast(touch.t * lapse.coast).min(self.horizon))
    }

    fn is_touching(&self, view: &View) -> bool {
        view.clearance.gap <= self.found && view.elsewhere == 0.0
    }

    /// Whether the ball all but touches, and keeps its distance.
    fn hovers(&self, view: &View) -> bool {
        let Clearance { gap, rate, swerve } = view.clearance;
        let dip = self.dip(view);
        gap < dip && view.elsewhere == 0.0 && rate * rate < swerve * dip / 2.0
    }

    /// How far a skim may take the ball into the wall unseen.
    fn dip(&self, view: &View) -> f64 {
        (SKIM * self.piece.size(self.probe.radius)).min(view.near.distance / 4.0)
    }

    /// Whether a ball that touches closes faster than rounding, or a graze, can account for.
    fn is_closing(&self, view: &View) -> bool {
        let Clearance { gap, rate, swerve } = view.clearance;
        let rounding = self.error.min(view.near.distance / 8.0) / self.probe.step;
        let graze = hop_speed(view.falling_away, gap.max(0.0) + self.found);
        let unresolved = if gap < -2.0 * self.found { 0.0 } else { hop_speed(swerve, self.give(view)) / 2.0 };
        // A point that was put on the wall's middle line has no room to sink in.
        let has_no_room = view.near.distance <= self.found / 16.0 && rate < hop_speed(swerve, self.give(view));
        has_no_room || -rate > rounding.max(graze).max(unresolved)
    }

    /// How far a ball that touches may sink, and so show that it is pressed. A point stays on its side.
    fn give(&self, view: &View) -> f64 {
        view.near.distance.clamp(self.found / 16.0, self.found) / 4.0
    }

    /// The stride of a ball that touches, or nearly, and does not close. It may well stay so, as on the corner
    /// that two pieces share, so a long stride is tried before the sure one.
    fn skim(&self, elapsed: f64, view: &View) -> f64 {
        let clearance = Clearance { gap: view.clearance.gap.max(0.0), ..view.clearance };
        let sure = clearance.time_to_sink(if clearance.gap > self.found { 0.0 } else { self.give(view) });
        let floor = view.clearance.gap.min(0.0) - self.give(view);
        let mut stride = clearance.time_to_sink(self.dip(view));
        while stride > sure {
            let within = stride.min(self.horizon - elapsed);
            let then = self.view(elapsed + within);
            if then.clearance.gap >= floor || then.elsewhere > 0.0 {
                return stride;
            }
            stride = within / SKIM_RETREAT;
        }
        sure
    }

    #[inline]
    fn view(&self, elapsed: f64) -> View {
        let slide = self.piece.drive.velocity;
        let ball = match &self.probe.path {
            Path::Flying(_, flight) => {
                let mut flight = flight.seen_from(slide, self.start);
                flight.position -= self.origin;
                flight.after(elapsed)
            }
            Path::Riding(ride) => {
                let ball = ride.after(elapsed);
                let position = ball.position - slide * (self.start + elapsed) - self.origin;
                Kinematics { position, velocity: ball.velocity - slide, ..ball }
            }
        };
        match &self.piece.curve {
            Curve::Straight(segment) if self.piece.swings() => self.view_turning(segment, &ball, elapsed),
            Curve::Straight(segment) => self.view_convex(self.nearest(segment, ball.position), &ball),
            Curve::Round(arc) => self.view_arc(arc, &ball, elapsed),
        }
    }

    /// For a point, an end cap is only as large as rounding error, and its normal means nothing. The
    /// side's normal is used instead, unless the point comes end-on.
    #[inline]
    fn nearest(&self, segment: &Segment, position: DVec2) -> Nearest {
        let near = segment.nearest(position);
        let side = (position - segment.line.anchor).dot(segment.normal);
        let is_point = self.reach > self.probe.radius + self.piece.half_width;
        let on_tip = is_point && near.t2.is_none() && near.distance <= self.reach + self.found;
        if on_tip && side.abs() > self.error && segment.line.direction != DVec2::ZERO {
            let t2 = (position - segment.line.anchor).dot(segment.line.direction) > 0.0;
            return Nearest { distance: side.abs(), normal: segment.normal * side.signum(), t2: Some(t2.into()) };
        }
        near
    }

    /// A convex shape lies wholly behind its tangent at the nearest point.
    #[inline]
    fn view_convex(&self, near: Nearest, ball: &Kinematics) -> View {
        let clearance = Clearance {
            gap: near.distance - self.reach,
            rate: ball.velocity.dot(near.normal),
            swerve: self.pull_along(-near.normal, ball),
        };
        View { near, clearance, falling_away: self.falling_away(near, ball.velocity), elsewhere: 0.0 }
    }

    fn view_turning(&self, segment: &Segment, ball: &Kinematics, elapsed: f64) -> View {
        let (spin, range) = (self.piece.drive.spin, self.piece.extent + self.reach);
        let from_pivot = Nearest::of_point(ball.position, DVec2::Y);
        if from_pivot.distance > 1.5 * range {
            // Out of its range the bound on the swerve fails, but only the approach matters.
            let clearance = Clearance {
                gap: from_pivot.distance - 1.25 * range,
                rate: ball.position.dot(ball.velocity) / from_pivot.distance,
                swerve: self.pull_along(-from_pivot.normal, ball),
            };
            return View { near: from_pivot, clearance, falling_away: 0.0, elsewhere: 0.0 };
        }
        let line = Line { anchor: segment.line.anchor - self.origin, ..segment.line };
        let turn = direction(spin * (self.start + elapsed));
        let local = self.nearest(&Segment { line, ..*segment }, dvec2(turn.x, -turn.y).rotate(ball.position));
        let near = Nearest { normal: turn.rotate(local.normal), ..local };
        let velocity = ball.velocity - ball.position.perp() * spin;
        let clearance = Clearance {
            gap: near.distance - self.reach,
            rate: velocity.dot(near.normal),
            swerve: self.turning_swerve(ball, elapsed, range),
        };
        View { near, clearance, falling_away: self.falling_away(near, velocity), elsewhere: 0.0 }
    }

    fn view_arc(&self, arc: &Arc, ball: &Kinematics, elapsed: f64) -> View {
        let near = arc.nearest_on_circle(ball.position);
        let ball = Kinematics { position: ball.position - arc.center, ..*ball };
        let distance = ball.position.length();
        let elsewhere = self.time_beside(arc, &ball, elapsed);
        if distance > arc.radius {
            let falling_away = cross(near.normal, ball.velocity).powi(2) / distance;
            return View { falling_away, elsewhere, ..self.view_convex(near, &ball) };
        }
        // Inside, the square of the distance from the centre is the smooth measure.
        let inner = (arc.radius - self.reach).max(0.0);
        let scale = inner.max(distance).max(self.found);
        let clearance = Clearance {
            gap: (inner - distance) * (inner + distance) / (2.0 * scale),
            rate: -ball.position.dot(ball.velocity) / scale,
            swerve: self.top_speed(&ball, elapsed).powi(2) / scale + self.top_pull(&ball),
        };
        View { near, clearance, falling_away: 0.0, elsewhere }
    }

    /// Seconds for which a ball is sure to stay in the part of an arc's circle that is open.
    fn time_beside(&self, arc: &Arc, ball: &Kinematics, elapsed: f64) -> f64 {
        if arc.span >= TAU {
            return 0.0;
        }
        let spin = self.piece.drive.spin;
        let range = ball.position.length().max(arc.radius + self.reach);
        // The time to cross a line through the centre, from the side that `normal` points to.
        let time_beyond = |normal: DVec2| {
            let swerve =
                if spin == 0.0 { self.pull_along(-normal, ball) } else { self.turning_swerve(ball, elapsed, range) };
            let rate = (ball.velocity - ball.position.perp() * spin).dot(normal);
            let clearance = Clearance { gap: ball.position.dot(normal), rate, swerve };
            if clearance.gap > self.found { clearance.time_to_shut() } else { 0.0 }
        };
        let first = arc.start + spin * (self.start + elapsed);
        let before = time_beyond(-direction(first).perp());
        let after = time_beyond(direction(first + arc.span).perp());
        if arc.span > PI {
            return before.min(after);
        }
        before.max(after).max(time_beyond(-direction(first + arc.span / 2.0)))
    }

    fn falling_away(&self, near: Nearest, velocity: DVec2) -> f64 {
        let on_cap = near.t2.is_none() && near.distance > 0.0;
        if on_cap { cross(near.normal, velocity).powi(2) / near.distance } else { 0.0 }
    }

    /// The ball's greatest acceleration in one direction.
    #[inline]
    fn pull_along(&self, direction: DVec2, ball: &Kinematics) -> f64 {
        (ball.acceleration.dot(direction) + self.probe.path.sway()).max(0.0)
    }

    fn top_pull(&self, ball: &Kinematics) -> f64 {
        ball.acceleration.length() + self.probe.path.sway()
    }

    fn top_speed(&self, ball: &Kinematics, elapsed: f64) -> f64 {
        let left = self.horizon - elapsed;
        let coast = if let Path::Flying(_, flight) = &self.probe.path { flight.forces.lapse(left).coast } else { left };
        ball.velocity.length() + self.top_pull(ball) * coast
    }

    /// The ball's greatest acceleration as a turning wall sees it, within twice `range` of the
    /// pivot: Coriolis, centrifugal and its own.
    fn turning_swerve(&self, ball: &Kinematics, elapsed: f64, range: f64) -> f64 {
        let spin = self.piece.drive.spin.abs();
        2.0 * spin * self.top_speed(ball, elapsed) + spin * spin * 2.0 * range + self.top_pull(ball)
    }
}
