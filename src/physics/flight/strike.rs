//! Ball against wall: the order of what happens at the hit.

use super::Flight;
use super::rebound::{Arrival, Rebound};
use crate::physics::balls::{Body, Motion};
use crate::physics::geometry::Touch;
use crate::physics::hit::{Hit, Obstacle, Ruling};
use crate::physics::ids::WallId;
use crate::physics::passage::{Passing, Reason};
use crate::physics::tolerance::ROLLING_ONTO;
use bevy::math::DVec2;

impl Flight<'_> {
    pub(super) fn strike(&mut self, ball: usize, number: usize, touch: Touch) {
        let piece = self.walls.pieces[number];
        let (wall_number, Touch { t: time, t2, normal }) = (piece.wall as usize, touch);
        let Some(wall) = self.walls.get(wall_number) else { return };
        if wall.one_way && self.is_behind(ball, &piece, wall, touch) {
            self.arrive(ball, &piece, number, touch, true);
            return self.balls.start_passing(ball, Passing { wall: wall_number, reason: Reason::Behind(piece.part) });
        }
        let (sensor, drains, has_referee) = (!wall.is_solid(), wall.drain, wall.refereed);
        let refereed = has_referee || self.balls.details[ball].refereed;
        let rolls_on = has_referee && !sensor && self.is_graze(ball, &piece, time);
        let material = self.step.wall_material(self.balls, ball, wall);
        let obstacle = Obstacle::of_wall(WallId(wall_number), sensor);
        let asked = self.record.is_asked();
        let explanation = if asked { self.explain(ball, obstacle, Some(number), time) } else { None };

        let was_held = self.holds.island_of(ball).is_some();
        let arrival = self.arrive(ball, &piece, number, touch, sensor || rolls_on);
        let Body { position, velocity: before, .. } = self.balls.bodies[ball];
        let t = self.step.frame_share(time);
        self.record.turn(self.balls, ball, t);
        if was_held && self.holds.island_of(ball).is_none() && arrival.closing() < 0.0 {
            // Its mean velocity brought it here, but its true one takes it away.
            return;
        }
        let rebound = (!sensor && !rolls_on).then(|| self.rebound(&arrival, material));
        let stays = rebound.as_ref().is_some_and(|rebound| self.stays_in_touch(&arrival, rebound, refereed));
        let is_level = || arrival.closing() < ROLLING_ONTO * arrival.incoming.length();
        if has_referee && !sensor && (stays || rolls_on || is_level()) {
            self.announce(ball, &piece);
        }
        if let Some(rebound) = rebound.as_ref().filter(|_| stays) {
            self.balls.lay_on(ball, number as u32);
            self.bounce(&arrival, rebound);
            return self.make_way(&arrival, rebound, f64::INFINITY);
        }

        let after = rebound.as_ref().map_or(before, |rebound| self.velocity_to_rule_on(&arrival, rebound, refereed));
        let mut hit = Hit {
            ball: self.balls.id(ball),
            obstacle,
            t,
            t2,
            position,
            normal,
            before,
            after,
            passed: false,
            broke: false,
        };
        let ruling = if refereed { self.referee.rule(&hit) } else { Ruling::default() };
        hit.passed = sensor || ruling.pass;
        hit.broke = ruling.break_wall;
        self.go_on_from(&mut hit, &arrival, rebound, &ruling);
        self.record.hits.push(hit);
        if refereed || drains {
            let remove_ball = ruling.remove_ball || drains && !ruling.pass;
            self.carry_out(&Ruling { remove_ball, ..ruling }, ball, time);
        }
        if asked {
            self.record.explanation = explanation;
        }
    }

    /// A referee must see the speed at which a jam would send the ball off.
    #[inline(always)]
    fn velocity_to_rule_on(&mut self, arrival: &Arrival, rebound: &Rebound, refereed: bool) -> DVec2 {
        if !refereed || !self.is_jammed(arrival, rebound) {
            return rebound.velocity;
        }
        let way_out = self.way_out(arrival.ball, rebound.velocity, f64::INFINITY, arrival.time, &mut Vec::new());
        way_out.unwrap_or(rebound.velocity)
    }

    /// Breaks the wall, and bounces, passes or steers the ball, as the hit and the ruling say.
    #[inline(always)]
    fn go_on_from(&mut self, hit: &mut Hit, arrival: &Arrival, rebound: Option<Rebound>, ruling: &Ruling) {
        let Arrival { ball, piece, time, .. } = *arrival;
        let wall = piece.wall as usize;
        if hit.broke {
            self.walls.remove(wall);
            self.drop_riders(wall, time);
        }
        if hit.passed {
            hit.after = hit.before;
            self.balls.bodies[ball].jams = 0;
            self.balls.start_passing(ball, Passing { wall, reason: Reason::Allowed });
        } else if let Some(rebound) = &rebound {
            self.bounce(arrival, rebound);
        }
        let stands = !hit.passed && !hit.broke;
        let mut most_speed = f64::INFINITY;
        let is_jammed = stands && rebound.as_ref().is_some_and(|rebound| self.is_jammed(arrival, rebound));
        // A referee might steer into the wall for ever.
        let heading = ruling.heading.filter(|heading| !is_jammed || heading.dot(arrival.normal) > 0.0);
        if let Some(wanted) = (Ruling { heading, ..*ruling }).steer(hit.after) {
            self.redirect(ball, wanted);
            if stands && piece.moves() {
                self.keep_ahead(arrival);
            }
            if ruling.speed.is_some_and(|speed| speed < hit.after.length()) {
                most_speed = wanted.length();
            }
        }
        if let Some(rebound) = rebound.as_ref().filter(|_| stands) {
            self.make_way(arrival, rebound, most_speed);
        }
        if self.balls.bodies[ball].motion != Motion::Parked {
            hit.after = self.balls.bodies[ball].velocity;
        }
    }

    /// A ball that is ruled to go slower than the wall that struck it is pushed along by that wall.
    fn keep_ahead(&mut self, &Arrival { ball, piece, number, time, normal, surface, station, .. }: &Arrival) {
        let Body { velocity, radius, motion, .. } = self.balls.bodies[ball];
        let leaving = velocity.dot(normal);
        if leaving < 0.0 || leaving > surface.dot(normal) {
            return;
        }
        let aim =
            station.map_or(0.0, |station| station.aim(velocity, piece.size(radius), self.until_solved(ball, time)));
        let is_held = motion == Motion::Held;
        let body = &mut self.balls.bodies[ball];
        body.velocity += normal * (surface.dot(normal) - leaving + if is_held { aim } else { 0.0 });
        body.motion = if is_held { Motion::Held } else { Motion::Riding };
        self.balls.lay_on(ball, number as u32);
    }
}
