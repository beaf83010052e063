//! Ball against wall: which piece a ball meets first, and which walls it is passing through.

use super::Flight;
use crate::physics::balls::{Body, Motion};
use crate::physics::budget::Budget;
use crate::physics::geometry::{Bounds, Curve, Touch};
use crate::physics::passage::Reason;
use crate::physics::piece::Piece;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{ROLLING_ONTO, SENSOR_MARGIN, TOUCHING};
use crate::physics::wall::Wall;

impl Flight<'_> {
    /// The first piece that a ball touches before the probe's end.
    #[inline(always)]
    pub(super) fn first_wall(
        &self,
        index: usize,
        probe: &Probe,
        bounds: Bounds,
        budget: &mut Budget,
    ) -> Option<(usize, Touch)> {
        let Body { motion, passing, .. } = self.balls.bodies[index];
        let ridden = (motion == Motion::Riding).then(|| self.balls.details[index].support.piece as usize);
        let first = self.walls.first_touch(bounds, |number, piece| {
            if ridden == Some(number) {
                return None;
            }
            budget.spent += 1;
            // Strides along a wall that the ball is passing through could be very many.
            if passing && !self.stands_in_way(piece, index) {
                return None;
            }
            let touch = probe.sweep(piece, budget).filter(|touch| touch.t <= probe.end);
            touch.filter(|_| self.stands_in_way(piece, index))
        });
        if self.walls.kinds.grazed > 0 {
            self.sensor_before(first, index, probe, bounds, budget).or(first)
        } else {
            first
        }
    }

    /// A sensor that lies on a wall is reached only to within rounding, and a rolling ball only grazes
    /// it. So sensors are swept again with a slightly larger ball. So is a refereed wall that it may roll onto.
    #[inline(never)]
    fn sensor_before(
        &self,
        first: Option<(usize, Touch)>,
        index: usize,
        probe: &Probe,
        bounds: Bounds,
        budget: &mut Budget,
    ) -> Option<(usize, Touch)> {
        let end = first.map_or(probe.end, |(_, touch)| touch.t);
        let first_wall = first.map(|(number, _)| self.walls.pieces[number].wall);
        let is_carried = matches!(self.balls.bodies[index].motion, Motion::Riding | Motion::Held);
        self.walls.first_touch(bounds.grown(SENSOR_MARGIN * probe.radius), |_, piece| {
            let solid = self.walls.solid(piece);
            let may_roll_onto =
                |wall: &Wall| is_carried && wall.refereed && !self.balls.passages.is_announced(index, piece);
            if !solid.is_none_or(may_roll_onto) || !self.stands_in_way(piece, index) || first_wall == Some(piece.wall) {
                return None;
            }
            let radius = probe.radius + SENSOR_MARGIN * piece.size(probe.radius);
            if let Some(touch) = self.lies_on_drain(probe, piece, radius) {
                return Some(touch);
            }
            let touch = Probe { radius, end, ..*probe }.graze(piece, budget).filter(|touch| touch.t <= end)?;
            // One that comes more steeply is about to hit.
            let ball = probe.path.at(touch.t);
            let incoming = ball.velocity - piece.drive.velocity_at(ball.position, touch.t);
            (solid.is_none() || -incoming.dot(touch.normal) < ROLLING_ONTO * incoming.length()).then_some(touch)
        })
    }

    #[inline]
    fn stands_in_way(&self, piece: &Piece, index: usize) -> bool {
        self.balls.meets(index, piece) && self.walls.get(piece.wall as usize).is_some()
    }

    /// A drain takes even a ball that begins its path on it.
    fn lies_on_drain(&self, probe: &Probe, piece: &Piece, radius: f64) -> Option<Touch> {
        self.walls.get(piece.wall as usize).filter(|wall| wall.drain)?;
        let t = probe.path.start();
        let near = piece.curve_at(t).nearest(probe.path.at(t).position)?;
        (near.distance <= piece.reach(radius)).then_some(Touch { t, t2: near.t2, normal: near.normal })
    }

    /// Whether a touch on a solid piece is that of the slightly larger ball.
    pub(super) fn is_graze(&self, index: usize, piece: &Piece, time: f64) -> bool {
        let radius = self.balls.bodies[index].radius;
        let gap = piece.curve_at(time).distance(self.path(index).at(time).position) - piece.reach(radius);
        let is_carried = matches!(self.balls.bodies[index].motion, Motion::Riding | Motion::Held);
        is_carried && gap > SENSOR_MARGIN * piece.size(radius) / 2.0 + piece.skin()
    }

    /// Whether a ball that touches a piece of a one-way wall goes through it.
    #[cold]
    pub(super) fn is_behind(&self, index: usize, piece: &Piece, wall: &Wall, touch: Touch) -> bool {
        let position = self.path(index).at(touch.t).position;
        if !wall.after(touch.t).faces(piece.part, position) {
            return true;
        }
        // A ball that is halfway through one piece comes to the end of the next from the front.
        let radius = self.balls.bodies[index].radius;
        let mut is_halfway = false;
        self.walls.near(Bounds::around(position, radius), |number| {
            let other = &self.walls.pieces[number];
            let depth = || other.reach(radius) - other.curve_at(touch.t).distance(position);
            let is_passing = other.wall == piece.wall && self.balls.passages.is_passing(index, other);
            is_halfway |= is_passing && depth() > TOUCHING * other.size(radius);
        });
        let is_end = matches!(piece.curve, Curve::Straight(_)) && touch.t2.is_none_or(|t2| t2 == 0.0 || t2 == 1.0);
        is_halfway && is_end
    }

    /// Forgets the walls that the ball is clear of, and says when to look at the others again.
    #[cold]
    pub(super) fn check_passage(&mut self, index: usize) -> Option<f64> {
        let body = self.balls.bodies[index];
        let walls = &*self.walls;
        let passing = self.balls.passages.walls.get_mut(&index)?;
        let mut again = None::<f64>;
        passing.retain(|passing| {
            let mut within = false;
            let range = body.radius * (1.0 + 2.0 * TOUCHING);
            walls.near(Bounds::around(body.position, range), |number| {
                let piece = &walls.pieces[number];
                self.budget.spent += 1;
                let size = piece.size(body.radius);
                let touches = |distance| distance <= piece.reach(body.radius) + TOUCHING * size;
                if passing.covers(piece) && touches(piece.curve_at(body.clock).distance(body.position)) {
                    within = true;
                    // A speck would take for ever to run along a wall by its own size at a time.
                    let way = (size.max(piece.size(0.0)) + piece.half_width).max(piece.least_travel(0.0));
                    let mut wait = way / (body.velocity.length() + piece.top_speed());
                    if let Reason::Behind(_) = passing.reason {
                        wait = wait.min(time_to_clear(&body, piece));
                    }
                    let time = (body.clock + wait).max(body.clock.next_up());
                    again = Some(again.map_or(time, |again| again.min(time)));
                }
            });
            within && walls.get(passing.wall).is_some()
        });
        if passing.is_empty() {
            self.balls.passages.walls.remove(&index);
            self.balls.bodies[index].passing = false;
        }
        again
    }
}

/// Seconds in which a ball that is leaving a piece would be clear of it. A one-way wall must be solid again by then.
fn time_to_clear(body: &Body, piece: &Piece) -> f64 {
    let Some(near) = piece.curve_at(body.clock).nearest(body.position) else { return f64::INFINITY };
    let leaving = (body.velocity - piece.drive.velocity_at(body.position, body.clock)).dot(near.normal);
    let depth = piece.reach(body.radius) + 2.0 * TOUCHING * piece.size(body.radius) - near.distance;
    if leaving > 0.0 { depth / leaving } else { f64::INFINITY }
}
