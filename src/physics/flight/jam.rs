//! Where rigid bodies give no answer: a ball pinned or crushed between walls.

use super::Flight;
use super::constraint::{Constraint, MOST_CONSTRAINTS, nearest_allowed};
use crate::physics::balls::{Body, Motion};
use crate::physics::piece::Piece;
use crate::physics::ride::Track;
use crate::physics::tolerance::{COLLAPSE_AFTER, SQUEEZE_CAP, TOUCHING};
use bevy::math::DVec2;

/// Jams in a row after which a ball stops trying to slide out, and waits.
const MOST_JAMS: u8 = 8;

/// The walls that pin a ball, taken together.
#[derive(Clone, Copy)]
struct Pinning {
    /// That of the fastest.
    wall_speed: f64,
    /// Whether any is curved or turns.
    bends: bool,
}

impl Flight<'_> {
    /// Keeps the motion that all the walls at the ball allow. If they allow none it is a crush, and
    /// the weakest wall passes over. A ball that is `wedged` has come to rest between them.
    #[cold]
    pub(super) fn unjam(&mut self, index: usize, struck: &Piece, normal: DVec2, time: f64, wedged: bool) {
        self.take_up_true_motion(index);
        self.ask_for_solver(index, self.timestep(index, struck.fall_size(self.balls.bodies[index].radius)), time);
        if wedged {
            self.balls.bodies[index].velocity = struck.drive.velocity_at(self.balls.bodies[index].position, time);
        }
        let body = self.balls.bodies[index];
        self.balls.bodies[index].jams = body.jams.saturating_add(1);
        self.balls.bodies[index].losses = body.losses.saturating_add(1);
        let mut constraints = std::mem::take(&mut self.scratch.constraints);
        let pinning = self.list_pinning(index, time, &mut constraints);
        let squeezed = body.velocity.length() + SQUEEZE_CAP * pinning.wall_speed;
        // No speed is allowed to a ball that has given up, until a wall has made way.
        let mut fastest = if body.jams >= MOST_JAMS { -1.0 } else { squeezed };
        loop {
            if let Some(velocity) = nearest_allowed(body.velocity, &constraints, fastest) {
                self.slide_out(index, &body, velocity, pinning, wedged);
                break;
            }
            let holder = constraints.first().map_or(*struck, |held| self.walls.pieces[held.piece]);
            let weakest = self.weakest(&constraints, time);
            let weakest = weakest.or_else(|| self.would_crush(&holder, index, time).then_some(holder.wall as usize));
            let Some(wall) = weakest else {
                let along = body.velocity.reject_from_normalized(normal);
                let carried = normal * holder.drive.velocity_at(body.position, time).dot(normal);
                self.park(index, holder.drive, time, along + carried);
                break;
            };
            self.pass_over(index, wall);
            constraints.retain(|constraint| constraint.wall != wall);
            fastest = squeezed;
        }
        constraints.clear();
        self.scratch.constraints = constraints;
        self.scratch.standstill.note(time, self.step.period);
        self.break_deadlock(index, time);
    }

    /// Lists what the walls that touch the ball demand, nearest first.
    fn list_pinning(&mut self, index: usize, time: f64, constraints: &mut Vec<Constraint>) -> Pinning {
        let Body { position, velocity, radius, .. } = self.balls.bodies[index];
        let left = self.until_solved(index, time);
        let mut pinning = Pinning { wall_speed: 0.0, bends: false };
        self.walls.around(position, radius * (1.0 + TOUCHING), time, |number, piece, near| {
            self.budget.spent += 2;
            let gap = near.distance - piece.reach(radius);
            let touches = gap <= TOUCHING * piece.size(radius) / 8.0;
            if !touches || !self.balls.meets(index, piece) {
                return;
            }
            let track = Track::under(piece, position - near.normal * gap.max(0.0), radius, time);
            let aim = |track: Track| track.here().aim(velocity, piece.size(radius), left);
            let speed = piece.drive.velocity_at(position, time).dot(near.normal) + track.map_or(0.0, aim);
            let wall = piece.wall as usize;
            constraints.push(Constraint { ball: index, normal: near.normal, speed, gap, wall, piece: number });
            pinning.bends |= piece.bends();
            pinning.wall_speed = pinning.wall_speed.max(piece.top_speed());
        });
        constraints.sort_by(|a, b| a.gap.total_cmp(&b.gap).then(a.piece.cmp(&b.piece)));
        constraints.dedup_by_key(|constraint| constraint.piece);
        constraints.truncate(MOST_CONSTRAINTS);
        pinning
    }

    /// Gives the ball, which was as `before` has it, a velocity that its walls allow.
    fn slide_out(&mut self, index: usize, before: &Body, velocity: DVec2, pinning: Pinning, wedged: bool) {
        // A ball in a channel may still fall along it, so it is held only if it jams again and again.
        let keeps_jamming = before.jams > 0 || before.losses > COLLAPSE_AFTER;
        let was_held = before.motion == Motion::Held;
        let falls_on = self.step.forced && !wedged && !keeps_jamming && !was_held;
        self.balls.hold(index);
        self.balls.details[index].held = !falls_on && (self.step.forced || pinning.bends);
        self.balls.bodies[index].velocity = velocity;
        if falls_on {
            self.release(index);
        } else if pinning.wall_speed == 0.0 {
            self.pay_for_climb(index, velocity, DVec2::ZERO);
        }
    }

    /// Whether a moving wall, in carrying the ball for the rest of the step, might take it through another.
    fn would_crush(&self, holder: &Piece, index: usize, time: f64) -> bool {
        let Body { position, radius, .. } = self.balls.bodies[index];
        let holds_it_in = self.walls.get(holder.wall as usize).is_some_and(|wall| wall.after(time).encloses(position));
        if !holder.moves() || holds_it_in || !self.balls.meets(index, holder) {
            return false;
        }
        let range = radius + holder.top_speed() * (self.step.seconds - time);
        let mut is_near_another = false;
        self.walls.around(position, range, time, |_, piece, near| {
            let in_range =
                near.distance <= piece.reach(radius) + range + piece.top_speed() * (self.step.seconds - time);
            is_near_another |= in_range && piece.wall != holder.wall && self.balls.meets(index, piece);
        });
        is_near_another
    }
}
