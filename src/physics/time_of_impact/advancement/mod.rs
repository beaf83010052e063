//! Conservative advancement, for a touch that has no closed form: a curved path, or a wall that turns.
//!
//! Each round measures the gap, and moves time on by as much as is sure not to close it. The loop ends when the gap is
//! as small as the rounding error, or when the path ends.

mod separation;
mod turning_wall;

use super::path::Path;
use super::{GapBound, SweptBall};
use crate::physics::geometry::{Curve, Line, Nearest, Touch, sweep_segment};
use crate::physics::model::Budget;
use crate::physics::state::Collider;
use crate::physics::tolerance::{SKIM, SKIN, TURNING_GAP, hop_speed};
use bevy::math::DVec2;

/// The work of one advance, in the units of the budget.
const ADVANCE_WORK: u64 = 4;
/// A skim that ends in the wall is tried again this many times shorter.
const SKIM_RETREAT: f64 = 8.0;

/// How the ball stands to the collider at one instant.
struct Separation {
    near: Nearest,
    bound: GapBound,
    /// How fast the surface curves away under the ball.
    falling_away: f64,
    /// Seconds for which the ball is sure to stay clear, whatever the clearance says.
    elsewhere: f64,
}

/// One ball against one collider, seen from the collider as it slides. Times count from the path's start.
pub struct Advancement<'a> {
    swept: &'a SweptBall<'a>,
    collider: &'a Collider,
    /// What positions are measured from: the pivot of a collider that swings.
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

impl<'a> Advancement<'a> {
    #[inline]
    pub fn new(swept: &'a SweptBall<'a>, collider: &'a Collider) -> Self {
        let start = swept.path.start();
        let (position, velocity) = match &swept.path {
            Path::Flying(_, flight) => (flight.position, flight.velocity),
            Path::Rolling(roll) => (roll.track.origin, roll.after(0.0).velocity),
        };
        let error = collider.rounding(position - collider.drive.velocity * start, velocity, swept.duration);
        let turning_gap = if collider.drive.spin == 0.0 { 0.0 } else { TURNING_GAP * collider.extent };
        Self {
            swept,
            collider,
            origin: if collider.turns_about_pivot() { collider.drive.pivot } else { DVec2::ZERO },
            start,
            horizon: swept.path.end(swept.duration) - start,
            reach: collider.reach(swept.radius).max(2.0 * error),
            error,
            found: (turning_gap + SKIN * collider.scale / 4.0).max(error / 2.0),
        }
    }

    #[inline]
    pub fn first_touch(&self, budget: &mut Budget) -> Option<Touch> {
        if self.keeps_to_its_side() {
            return None;
        }
        let mut elapsed = self.first_near()?.max(self.collider.since - self.start);
        while self.start + elapsed <= self.swept.end {
            budget.spent += ADVANCE_WORK;
            let separation = self.separation(elapsed);
            let touching = self.is_touching(&separation);
            if touching && self.is_closing(&separation) {
                return Some(self.touch(elapsed, &separation));
            }
            let advance = if touching || self.hovers(&separation) {
                self.skim(elapsed, &separation)
            } else {
                self.clear_advance(&separation)
            };
            elapsed = (elapsed + advance).max(elapsed.next_up());
        }
        None
    }

    /// The instant at which the ball comes within reach, unless it starts there.
    pub fn first_graze(&self, budget: &mut Budget) -> Option<Touch> {
        let mut elapsed = self.first_near()?.max(self.collider.since - self.start);
        while self.start + elapsed <= self.swept.end {
            budget.spent += ADVANCE_WORK;
            let separation = self.separation(elapsed);
            if self.is_touching(&separation) {
                return (elapsed > 0.0).then(|| self.touch(elapsed, &separation));
            }
            elapsed = (elapsed + self.clear_advance(&separation)).max(elapsed.next_up());
        }
        None
    }

    fn touch(&self, elapsed: f64, separation: &Separation) -> Touch {
        Touch { t: self.start + elapsed, t2: separation.near.t2, normal: separation.near.normal }
    }

    /// The advance of a ball that does not touch.
    fn clear_advance(&self, separation: &Separation) -> f64 {
        if separation.bound.gap > self.found {
            separation.bound.time_to_shut().max(separation.elsewhere)
        } else {
            separation.elsewhere
        }
    }

    /// The t/t2 test of the movement vector, against the wall offset by the ball's radius and by the
    /// most that the path bows away from that vector. No touch comes sooner than this one.
    fn first_near(&self) -> Option<f64> {
        let (Path::Flying(_, flight), Curve::Straight(segment), false) =
            (&self.swept.path, &self.collider.curve, self.collider.turns_about_pivot())
        else {
            return Some(0.0);
        };
        let flight = flight.seen_from(self.collider.drive.velocity, self.start);
        let forces = flight.forces;
        let factors = flight.forces.factors(self.horizon);
        let movement = Line {
            anchor: flight.position,
            direction: flight.velocity * factors.coast + forces.gravity * factors.fall,
        };
        let bow = forces.gravity.length() * self.horizon * self.horizon / 8.0;
        let offset = self.reach + bow + 2.0 * self.found;
        if segment.nearest(movement.anchor).distance <= offset + self.found {
            return Some(0.0);
        }
        let touch = sweep_segment(movement, segment, offset).filter(|touch| touch.t <= 1.0)?;
        Some(forces.seconds_to_coast(touch.t * factors.coast).min(self.horizon))
    }

    /// Whether only a skin keeps the ball from the wall's middle line.
    fn is_point(&self) -> bool {
        self.reach > self.swept.radius + self.collider.half_width
    }

    fn is_touching(&self, separation: &Separation) -> bool {
        separation.bound.gap <= self.found && separation.elsewhere == 0.0
    }

    /// Whether the ball all but touches, and keeps its distance.
    fn hovers(&self, separation: &Separation) -> bool {
        let GapBound { gap, rate, max_pull } = separation.bound;
        let dip = self.dip(separation);
        gap < dip && separation.elsewhere == 0.0 && rate * rate < max_pull * dip / 2.0
    }

    /// How far a skim may take the ball into the wall unseen.
    fn dip(&self, separation: &Separation) -> f64 {
        (SKIM * self.collider.size(self.swept.radius)).min(separation.near.distance / 4.0)
    }

    /// Whether a ball that touches closes faster than rounding, or a graze, can account for.
    fn is_closing(&self, separation: &Separation) -> bool {
        let GapBound { gap, rate, max_pull } = separation.bound;
        let rounding = self.error.min(separation.near.distance / 8.0) / self.swept.duration;
        let graze = hop_speed(separation.falling_away, gap.max(0.0) + self.found);
        let unresolved = if gap < -2.0 * self.found { 0.0 } else { hop_speed(max_pull, self.give(separation)) / 2.0 };
        // A point that is halfway through its skin has no more room to sink in.
        let least_distance = if self.is_point() { self.reach / 2.0 } else { self.found / 16.0 };
        let has_no_room =
            separation.near.distance <= least_distance && rate < hop_speed(max_pull, self.give(separation));
        has_no_room || -rate > rounding.max(graze).max(unresolved)
    }

    /// How far a ball that touches may sink, and so show that it is pressed. A point stays on its side.
    fn give(&self, separation: &Separation) -> f64 {
        separation.near.distance.clamp(self.found / 16.0, self.found) / 4.0
    }

    /// The advance of a ball that touches, or nearly, and does not close. It may well stay so, as on the corner
    /// that two colliders share, so a long advance is tried before the sure one.
    fn skim(&self, elapsed: f64, separation: &Separation) -> f64 {
        let bound = GapBound { gap: separation.bound.gap.max(0.0), ..separation.bound };
        let sure = bound.time_to_sink(if bound.gap > self.found { 0.0 } else { self.give(separation) });
        let floor = separation.bound.gap.min(0.0) - self.give(separation);
        let mut advance = bound.time_to_sink(self.dip(separation));
        while advance > sure {
            let within = advance.min(self.horizon - elapsed);
            let then = self.separation(elapsed + within);
            if then.bound.gap >= floor || then.elsewhere > 0.0 {
                return advance;
            }
            advance = within / SKIM_RETREAT;
        }
        sure
    }
}
