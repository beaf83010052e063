//! A quick way to clear a ball of a turning wall. It allows for the true acceleration, and so settles at once
//! what strides would creep up to, as for a heap that lies in a drum.

use super::Approach;
use crate::physics::geometry::{Curve, direction};
use crate::physics::path::Path;

impl Approach<'_> {
    /// Whether a flying ball is sure to stay clear of a turning segment's whole line.
    pub(super) fn keeps_to_its_side(&self) -> bool {
        let (Path::Flying(_, flight), Curve::Straight(segment), true) =
            (&self.probe.path, &self.piece.curve, self.piece.swings())
        else {
            return false;
        };
        let spin = self.piece.drive.spin;
        let ball = flight.seen_from(self.piece.drive.velocity, self.start).after(0.0);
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
        let swerve = (jerk * seconds / 3.0 - bend).max(0.0);
        let last_gap = gap + (rate - swerve * seconds / 2.0) * seconds;
        let leaves = gap > -self.found && rate > 0.0 && !self.is_point();
        (gap > 2.0 * self.found || leaves) && last_gap > 2.0 * self.found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::ballistic::{Ballistic, Forces};
    use crate::physics::piece::Piece;
    use crate::physics::sweep::Probe;
    use crate::physics::{Shape, Wall};
    use bevy::math::{DVec2, dvec2};
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn clears_no_ball_that_sampling_finds_in_the_wall_and_most_of_the_others() {
        const STEP: f64 = 1.0 / 60.0;
        const RADIUS: f64 = 5.0;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut any = |most: f64| most * random.random_range(-1.0..1.0f64).powi(3);
        let (mut clear, mut cleared, mut sunk) = (0, 0, 0);
        for round in 0..20_000 {
            let shape = Shape::Chain { points: [dvec2(-400.0, -100.0), dvec2(400.0, -100.0)].into(), closed: false };
            let wall = Wall { spin: any(30.0), velocity: dvec2(any(200.0), any(200.0)), ..Wall::new(shape) };
            let mut pieces = Vec::new();
            Piece::cut(&wall, 0, |piece| pieces.push(piece));
            let (piece, start) = (pieces[0], any(STEP / 2.0).abs());
            let position = piece.drive.carry(dvec2(any(200.0), RADIUS - 100.0 + any(2.0).abs()), 0.0, start);
            let velocity = piece.drive.velocity_at(position, start) + dvec2(any(500.0), any(300.0));
            let forces = Forces { gravity: DVec2::new(any(3000.0), any(3000.0)), drag: any(20.0).max(0.0) };
            let path = Path::Flying(start, Ballistic { position, velocity, forces });
            let probe = Probe { path, radius: RADIUS, end: STEP, step: STEP };
            let mut times = (0..=50).map(|part| start + (STEP - start) * f64::from(part) / 50.0);
            let sinks = times.any(|time| piece.curve_at(time).distance(path.at(time).position) < RADIUS - 1e-7);
            let keeps = Approach::new(&probe, &piece).keeps_to_its_side();
            assert!(!(keeps && sinks), "round {round}");
            sunk += usize::from(sinks);
            clear += usize::from(!sinks);
            cleared += usize::from(keeps);
        }
        assert!(sunk > 4000 && cleared > clear * 9 / 10, "{sunk} sank, and {cleared} of {clear} were cleared");
    }
}
