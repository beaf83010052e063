//! A quick test that shows when a ball cannot touch a turning wall. It allows for the true acceleration, so it decides
//! in one go the cases that would take conservative advancement very many iterations, such as a heap in a drum.

use super::Advancement;
use crate::physics::geometry::{Curve, direction};
use crate::physics::time_of_impact::path::Path;

impl Advancement<'_> {
    /// Whether a flying ball is sure to stay clear of a turning segment's whole line.
    pub(super) fn keeps_to_its_side(&self) -> bool {
        let (Path::Flying(_, flight), Curve::Straight(segment), true) =
            (&self.swept.path, &self.collider.curve, self.collider.turns_about_pivot())
        else {
            return false;
        };
        let spin = self.collider.drive.spin;
        let ball = flight.seen_from(self.collider.drive.velocity, self.start).after(0.0);
        let arm = ball.position - self.origin;
        let normal = direction(spin * self.start).rotate(segment.normal);
        let side = arm.dot(normal) - (segment.line.anchor - self.origin).dot(segment.normal);
        let normal = normal * side.signum();

        // The gap, its first two derivatives, and the most that its third can be.
        let gap = side.abs() - self.reach;
        let rate = (ball.velocity - arm.perp() * spin).dot(normal);
        let bend = (ball.acceleration - ball.velocity.perp() * (2.0 * spin) - arm * (spin * spin)).dot(normal);
        let seconds = self.horizon;
        let speed = self.top_speed(&ball, 0.0);
        let range = arm.length() + speed * seconds;
        let from_pull = (3.0 * spin.abs() + flight.forces.drag) * self.top_pull(&ball);
        let jerk = from_pull + spin * spin * (3.0 * speed + spin.abs() * range);

        // It stays above a parabola that opens downwards, so both ends decide.
        let max_pull = (jerk * seconds / 3.0 - bend).max(0.0);
        let last_gap = gap + (rate - max_pull * seconds / 2.0) * seconds;
        let leaves = gap > -self.found && rate > 0.0 && !self.is_point();
        (gap > 2.0 * self.found || leaves) && last_gap > 2.0 * self.found
    }
}

#[cfg(test)]
#[path = "../../../../tests/unit/turning_wall.rs"]
mod tests;
