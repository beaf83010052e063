//! Where rigid bodies give no answer: a ball pinned or crushed between walls.

use super::Flight;
use super::constraint::{Constraint, MOST_CONSTRAINTS, nearest_allowed};
use crate::physics::ball::{Body, Motion};
use crate::physics::piece::Piece;
use crate::physics::ride::Track;
use crate::physics::tolerance::{COLLAPSE_AFTER, SQUEEZE_CAP, TOUCHING};
use bevy::math::DVec2;

/// Jams in a row after which a ball stops trying to slide out, and waits.
const MOST_JAMS: u8 = 8;

impl Flight<'_> {
    /// Keeps the motion that all the walls at the ball allow. If they allow none it is a crush, and
    /// the weakest wall passes over. A ball that is `wedged` has come to rest between them.
    #[cold]
    pub(super) fn unjam(&mut self, index: usize, struck: &Piece, normal: DVec2, time: f64, wedged: bool) {
        if wedged {
            self.balls.bodies[index].velocity = struck.drive.velocity_at(self.balls.bodies[index].position, time);
        }
        let body = self.balls.bodies[index];
        self.balls.bodies[index].jams = body.jams.saturating_add(1);
        self.balls.bodies[index].losses = body.losses.saturating_add(1);
        let mut constraints = std::mem::take(&mut self.scratch.constraints);
        let mut wall_speed = 0.0_f64;
        let mut bends = false;
        self.walls.around(body.position, body.radius * (1.0 + TOUCHING), time, |number, piece, near| {
            let (gap, wall) = (near.distance - piece.reach(body.radius), piece.wall as usize);
            self.budget.spent += 2;
            if gap <= TOUCHING * piece.size(body.radius) / 8.0 && self.balls.meets(index, piece.wall, piece.layers) {
                let track = Track::under(piece, body.position - near.normal * gap.max(0.0), body.radius, time);
                let aim = |track: Track| track.here().aim(body.velocity, piece.size(body.radius), self.step.left(time));
                let speed = piece.drive.velocity_at(body.position, time).dot(near.normal) + track.map_or(0.0, aim);
                bends |= piece.bends();
                constraints.push(Constraint { ball: index, normal: near.normal, speed, gap, wall, piece: number });
                wall_speed = wall_speed.max(piece.top_speed());
            }
        });
        constraints.sort_by(|a, b| a.gap.total_cmp(&b.gap).then(a.piece.cmp(&b.piece)));
        constraints.dedup_by_key(|constraint| constraint.piece);
        constraints.truncate(MOST_CONSTRAINTS);
        let mut fastest = body.velocity.length() + SQUEEZE_CAP * wall_speed;
        if body.jams >= MOST_JAMS {
            fastest = -1.0;
        }
        loop {
            if let Some(velocity) = nearest_allowed(body.velocity, &constraints, fastest) {
                // A ball in a channel may still fall along it, so it is held only if it jams again and again.
                let keeps_jamming = body.jams > 0 || body.losses > COLLAPSE_AFTER;
                let falls_on = self.step.forced && !wedged && !keeps_jamming && body.motion != Motion::Held;
                let was_prepaid = body.motion == Motion::Held && self.balls.details[index].prepaid;
                self.balls.hold(index);
                self.balls.details[index].held = !falls_on && (self.step.forced || bends);
                self.balls.bodies[index].velocity = velocity;
                if falls_on {
                    self.release(index);
                } else if wall_speed == 0.0 {
                    // It goes straight from here on, and must not climb for nothing.
                    self.balls.details[index].prepaid = true;
                    self.repay(index, if was_prepaid { body.velocity - velocity } else { -velocity });
                }
                break;
            }
            let holder = constraints.first().map_or(*struck, |held| self.walls.pieces[held.piece]);
            let weakest = self.weakest(&constraints, time);
            let weakest = weakest.or_else(|| self.would_crush(&holder, index, time).then_some(holder.wall as usize));
            let Some(wall) = weakest else {
                let holder = holder.drive;
                let velocity = body.velocity.reject_from_normalized(normal)
                    + normal * holder.velocity_at(body.position, time).dot(normal);
                self.park(index, holder, time, velocity);
                break;
            };
            self.pass_over(index, wall);
            constraints.retain(|constraint| constraint.wall != wall);
            fastest = body.velocity.length() + SQUEEZE_CAP * wall_speed;
        }
        constraints.clear();
        self.scratch.constraints = constraints;
        self.scratch.standstill.note(time, self.step.period);
        self.break_deadlock(index, time);
    }

    /// Whether a moving wall, in carrying the ball for the rest of the step, might take it through another.
    fn would_crush(&self, holder: &Piece, index: usize, time: f64) -> bool {
        let Body { position, radius, .. } = self.balls.bodies[index];
        let holds_it_in = self.walls.get(holder.wall as usize).is_some_and(|wall| wall.after(time).encloses(position));
        if !holder.moves() || holds_it_in || !self.balls.meets(index, holder.wall, holder.layers) {
            return false;
        }
        let range = radius + holder.top_speed() * (self.step.seconds - time);
        let mut is_near_another = false;
        self.walls.around(position, range, time, |_, piece, near| {
            let in_range =
                near.distance <= piece.reach(radius) + range + piece.top_speed() * (self.step.seconds - time);
            is_near_another |=
                in_range && piece.wall != holder.wall && self.balls.meets(index, piece.wall, piece.layers);
        });
        is_near_another
    }
}
