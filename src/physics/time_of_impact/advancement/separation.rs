//! The gap between a ball and each kind of collider, and how fast it can shut.

use super::{Advancement, Separation};
use crate::physics::geometry::{Arc, Curve, Line, Nearest, Segment, cross, direction};
use crate::physics::state::Kinematics;
use crate::physics::time_of_impact::GapBound;
use crate::physics::time_of_impact::path::Path;
use bevy::math::{DVec2, dvec2};
use std::f64::consts::{PI, TAU};

impl Advancement<'_> {
    #[inline]
    pub(super) fn separation(&self, elapsed: f64) -> Separation {
        let slide = self.collider.drive.velocity;
        let ball = match &self.swept.path {
            Path::Flying(_, flight) => {
                let mut flight = flight.seen_from(slide, self.start);
                flight.position -= self.origin;
                flight.after(elapsed)
            }
            Path::Rolling(roll) => {
                let ball = roll.after(elapsed);
                let position = ball.position - slide * (self.start + elapsed) - self.origin;
                Kinematics { position, velocity: ball.velocity - slide, ..ball }
            }
        };
        match &self.collider.curve {
            Curve::Straight(segment) if self.collider.turns_about_pivot() => {
                self.separation_turning(segment, &ball, elapsed)
            }
            Curve::Straight(segment) => self.separation_convex(self.nearest(segment, ball.position), &ball),
            Curve::Round(arc) => self.separation_arc(arc, &ball, elapsed),
        }
    }

    /// For a point, an end cap is only as large as rounding error, and its normal means nothing. The
    /// side's normal is used instead, unless the point comes end-on.
    #[inline]
    fn nearest(&self, segment: &Segment, position: DVec2) -> Nearest {
        let near = segment.nearest(position);
        let side = (position - segment.line.anchor).dot(segment.normal);
        let on_tip = self.is_point() && near.t2.is_none() && near.distance <= self.reach + self.found;
        if on_tip && side.abs() > self.error && segment.line.direction != DVec2::ZERO {
            let t2 = (position - segment.line.anchor).dot(segment.line.direction) > 0.0;
            return Nearest { distance: side.abs(), normal: segment.normal * side.signum(), t2: Some(t2.into()) };
        }
        near
    }

    /// A convex shape lies wholly behind its tangent at the nearest point.
    #[inline]
    fn separation_convex(&self, near: Nearest, ball: &Kinematics) -> Separation {
        let bound = GapBound {
            gap: near.distance - self.reach,
            rate: ball.velocity.dot(near.normal),
            max_pull: self.pull_along(-near.normal, ball),
        };
        Separation { near, bound, falling_away: self.falling_away(near, ball.velocity), elsewhere: 0.0 }
    }

    fn separation_turning(&self, segment: &Segment, ball: &Kinematics, elapsed: f64) -> Separation {
        let spin = self.collider.drive.spin;
        let range = self.collider.extent + self.reach;
        let from_pivot = Nearest::of_point(ball.position, DVec2::Y);
        if from_pivot.distance > 1.5 * range {
            // Out of its range the bound on the swerve fails, but only the approach matters.
            let bound = GapBound {
                gap: from_pivot.distance - 1.25 * range,
                rate: ball.position.dot(ball.velocity) / from_pivot.distance,
                max_pull: self.pull_along(-from_pivot.normal, ball),
            };
            return Separation { near: from_pivot, bound, falling_away: 0.0, elsewhere: 0.0 };
        }
        let line = Line { anchor: segment.line.anchor - self.origin, ..segment.line };
        let turn = direction(spin * (self.start + elapsed));
        let local = self.nearest(&Segment { line, ..*segment }, dvec2(turn.x, -turn.y).rotate(ball.position));
        let near = Nearest { normal: turn.rotate(local.normal), ..local };
        let velocity = ball.velocity - ball.position.perp() * spin;
        let bound = GapBound {
            gap: near.distance - self.reach,
            rate: velocity.dot(near.normal),
            max_pull: self.turning_pull(ball, elapsed, range),
        };
        Separation { near, bound, falling_away: self.falling_away(near, velocity), elsewhere: 0.0 }
    }

    fn separation_arc(&self, arc: &Arc, ball: &Kinematics, elapsed: f64) -> Separation {
        let near = arc.nearest_on_circle(ball.position);
        let ball = Kinematics { position: ball.position - arc.center, ..*ball };
        let distance = ball.position.length();
        let elsewhere = self.time_beside(arc, &ball, elapsed);
        if distance > arc.radius {
            let falling_away = cross(near.normal, ball.velocity).powi(2) / distance;
            return Separation { falling_away, elsewhere, ..self.separation_convex(near, &ball) };
        }
        // Inside, the square of the distance from the centre is the smooth measure.
        let inner = (arc.radius - self.reach).max(0.0);
        let scale = inner.max(distance).max(self.found);
        let bound = GapBound {
            gap: (inner - distance) * (inner + distance) / (2.0 * scale),
            rate: -ball.position.dot(ball.velocity) / scale,
            max_pull: self.top_speed(&ball, elapsed).powi(2) / scale + self.top_pull(&ball),
        };
        Separation { near, bound, falling_away: 0.0, elsewhere }
    }

    /// Seconds for which a ball is sure to stay in the part of an arc's circle that is open.
    fn time_beside(&self, arc: &Arc, ball: &Kinematics, elapsed: f64) -> f64 {
        if arc.span >= TAU {
            return 0.0;
        }
        let spin = self.collider.drive.spin;
        let range = ball.position.length().max(arc.radius + self.reach);
        // The time to cross a line through the centre, from the side that `normal` points to.
        let time_beyond = |normal: DVec2| {
            let max_pull =
                if spin == 0.0 { self.pull_along(-normal, ball) } else { self.turning_pull(ball, elapsed, range) };
            let rate = (ball.velocity - ball.position.perp() * spin).dot(normal);
            let bound = GapBound { gap: ball.position.dot(normal), rate, max_pull };
            if bound.gap > self.found { bound.time_to_shut() } else { 0.0 }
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
        (ball.acceleration.dot(direction) + self.swept.path.pull_change()).max(0.0)
    }

    pub(super) fn top_pull(&self, ball: &Kinematics) -> f64 {
        ball.acceleration.length() + self.swept.path.pull_change()
    }

    pub(super) fn top_speed(&self, ball: &Kinematics, elapsed: f64) -> f64 {
        let left = self.horizon - elapsed;
        let coast =
            if let Path::Flying(_, flight) = &self.swept.path { flight.forces.factors(left).coast } else { left };
        ball.velocity.length() + self.top_pull(ball) * coast
    }

    /// The ball's greatest acceleration as a turning wall sees it, within twice `range` of the
    /// pivot: Coriolis, centrifugal and its own.
    fn turning_pull(&self, ball: &Kinematics, elapsed: f64, range: f64) -> f64 {
        let spin = self.collider.drive.spin.abs();
        2.0 * spin * self.top_speed(ball, elapsed) + spin * spin * 2.0 * range + self.top_pull(ball)
    }
}
