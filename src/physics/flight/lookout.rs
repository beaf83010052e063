//! Ball against wall: which piece a ball meets first, and which walls it is passing through.

use super::Flight;
use crate::physics::ball::{Body, Motion};
use crate::physics::budget::Budget;
use crate::physics::geometry::{Bounds, Touch};
use crate::physics::piece::Piece;
use crate::physics::sweep::Probe;
use crate::physics::tolerance::{SENSOR_MARGIN, TOUCHING};

impl Flight<'_> {
    /// The first piece that a ball touches before the probe's end.
    #[inline(never)]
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
        if self.walls.has_sensors { self.sensor_before(first, index, probe, bounds, budget).or(first) } else { first }
    }

    /// A sensor that lies on a wall is reached only to within rounding, and a rolling ball only grazes
    /// it. So sensors are swept again with a slightly larger ball.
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
        self.walls.first_touch(bounds.grown(SENSOR_MARGIN * probe.radius), |_, piece| {
            let is_sensor = self.walls.solid(piece).is_none() && self.stands_in_way(piece, index);
            if !is_sensor || first_wall == Some(piece.wall) {
                return None;
            }
            let radius = probe.radius + SENSOR_MARGIN * piece.size(probe.radius);
            Probe { radius, end, ..*probe }.graze(piece, budget).filter(|touch| touch.t <= end)
        })
    }

    #[inline]
    fn stands_in_way(&self, piece: &Piece, index: usize) -> bool {
        self.balls.meets(index, piece.wall, piece.layers) && self.walls.get(piece.wall as usize).is_some()
    }

    /// Forgets the walls that the ball is clear of, and says when to look at the others again.
    #[cold]
    pub(super) fn check_passage(&mut self, index: usize) -> Option<f64> {
        let body = self.balls.bodies[index];
        let walls = &*self.walls;
        let passing = self.balls.passing.get_mut(&index)?;
        let mut again = None::<f64>;
        passing.retain(|passing| {
            let mut within = false;
            let range = body.radius * (1.0 + 2.0 * TOUCHING);
            walls.near(Bounds::around(body.position, range), |number| {
                let piece = &walls.pieces[number];
                self.budget.spent += 1;
                let size = piece.size(body.radius);
                let touches = |distance| distance <= piece.reach(body.radius) + TOUCHING * size;
                if piece.wall as usize == passing.wall && touches(piece.curve_at(body.clock).distance(body.position)) {
                    within = true;
                    // A speck would take for ever to run along a wall by its own size at a time.
                    let way = (size.max(piece.size(0.0)) + piece.half_width).max(piece.least_travel(0.0));
                    let wait = way / (body.velocity.length() + piece.top_speed());
                    let time = (body.clock + wait).max(body.clock.next_up());
                    again = if passing.crushed { again } else { Some(again.map_or(time, |again| again.min(time))) };
                }
            });
            let wall = walls.get(passing.wall);
            wall.is_some_and(|wall| within || passing.crushed && wall.after(body.clock).encloses(body.position))
        });
        if passing.is_empty() {
            self.balls.passing.remove(&index);
            self.balls.bodies[index].passing = false;
        }
        again
    }
}
