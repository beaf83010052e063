//! Closing in on a touch that has no closed form: a curved path, or a wall that turns.

mod side;
mod stance;

use super::{Clearance, Probe};
use crate::physics::budget::Budget;
use crate::physics::geometry::{Curve, Line, Nearest, Touch, sweep_segment};
use crate::physics::path::Path;
use crate::physics::piece::Piece;
use crate::physics::tolerance::{SKIM, SKIN, TURNING_GAP, hop_speed};
use bevy::math::DVec2;

/// The work of one stride, in the units of the budget.
const STRIDE_WORK: u64 = 4;
/// A skim that ends in the wall is tried again this many times shorter.
const SKIM_RETREAT: f64 = 8.0;

/// How the ball stands to the piece at one instant.
struct Stance {
    near: Nearest,
    clearance: Clearance,
    /// How fast the surface curves away under the ball.
    falling_away: f64,
    /// Seconds for which the ball is sure to stay clear, whatever the clearance says.
    elsewhere: f64,
}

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
        if self.keeps_to_its_side() {
            return None;
        }
        let mut elapsed = self.first_near()?;
        while self.start + elapsed <= self.probe.end {
            budget.spent += STRIDE_WORK;
            let view = self.stance(elapsed);
            let touching = self.is_touching(&view);
            if touching && self.is_closing(&view) {
                return Some(self.touch(elapsed, &view));
            }
            let stride =
                if touching || self.hovers(&view) { self.skim(elapsed, &view) } else { self.clear_stride(&view) };
            elapsed = (elapsed + stride).max(elapsed.next_up());
        }
        None
    }

    /// The instant at which the ball comes within reach, unless it starts there.
    pub fn first_graze(&self, budget: &mut Budget) -> Option<Touch> {
        let mut elapsed = self.first_near()?;
        while self.start + elapsed <= self.probe.end {
            budget.spent += STRIDE_WORK;
            let view = self.stance(elapsed);
            if self.is_touching(&view) {
                return (elapsed > 0.0).then(|| self.touch(elapsed, &view));
            }
            elapsed = (elapsed + self.clear_stride(&view)).max(elapsed.next_up());
        }
        None
    }

    fn touch(&self, elapsed: f64, view: &Stance) -> Touch {
        Touch { t: self.start + elapsed, t2: view.near.t2, normal: view.near.normal }
    }

    /// The stride of a ball that does not touch.
    fn clear_stride(&self, view: &Stance) -> f64 {
        if view.clearance.gap > self.found { view.clearance.time_to_shut().max(view.elsewhere) } else { view.elsewhere }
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
        let forces = flight.forces;
        let lapse = flight.forces.lapse(self.horizon);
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

    /// Whether only a skin keeps the ball from the wall's middle line.
    fn is_point(&self) -> bool {
        self.reach > self.probe.radius + self.piece.half_width
    }

    fn is_touching(&self, view: &Stance) -> bool {
        view.clearance.gap <= self.found && view.elsewhere == 0.0
    }

    /// Whether the ball all but touches, and keeps its distance.
    fn hovers(&self, view: &Stance) -> bool {
        let Clearance { gap, rate, swerve } = view.clearance;
        let dip = self.dip(view);
        gap < dip && view.elsewhere == 0.0 && rate * rate < swerve * dip / 2.0
    }

    /// How far a skim may take the ball into the wall unseen.
    fn dip(&self, view: &Stance) -> f64 {
        (SKIM * self.piece.size(self.probe.radius)).min(view.near.distance / 4.0)
    }

    /// Whether a ball that touches closes faster than rounding, or a graze, can account for.
    fn is_closing(&self, view: &Stance) -> bool {
        let Clearance { gap, rate, swerve } = view.clearance;
        let rounding = self.error.min(view.near.distance / 8.0) / self.probe.step;
        let graze = hop_speed(view.falling_away, gap.max(0.0) + self.found);
        let unresolved = if gap < -2.0 * self.found { 0.0 } else { hop_speed(swerve, self.give(view)) / 2.0 };
        // A point that is halfway through its skin has no more room to sink in.
        let least_distance = if self.is_point() { self.reach / 2.0 } else { self.found / 16.0 };
        let has_no_room = view.near.distance <= least_distance && rate < hop_speed(swerve, self.give(view));
        has_no_room || -rate > rounding.max(graze).max(unresolved)
    }

    /// How far a ball that touches may sink, and so show that it is pressed. A point stays on its side.
    fn give(&self, view: &Stance) -> f64 {
        view.near.distance.clamp(self.found / 16.0, self.found) / 4.0
    }

    /// The stride of a ball that touches, or nearly, and does not close. It may well stay so, as on the corner
    /// that two pieces share, so a long stride is tried before the sure one.
    fn skim(&self, elapsed: f64, view: &Stance) -> f64 {
        let clearance = Clearance { gap: view.clearance.gap.max(0.0), ..view.clearance };
        let sure = clearance.time_to_sink(if clearance.gap > self.found { 0.0 } else { self.give(view) });
        let floor = view.clearance.gap.min(0.0) - self.give(view);
        let mut stride = clearance.time_to_sink(self.dip(view));
        while stride > sure {
            let within = stride.min(self.horizon - elapsed);
            let then = self.stance(elapsed + within);
            if then.clearance.gap >= floor || then.elsewhere > 0.0 {
                return stride;
            }
            stride = within / SKIM_RETREAT;
        }
        sure
    }
}
