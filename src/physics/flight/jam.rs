//! Where rigid bodies give no answer: a ball pinned or crushed between walls, and a frame that has
//! run out of work.

use super::Flight;
use crate::physics::ball::{Body, Motion, Passing};
use crate::physics::geometry::cross;
use crate::physics::piece::{Drive, Piece};
use crate::physics::ride::Track;
use crate::physics::tolerance::{ROUNDING, SQUEEZE_CAP, TOUCHING};
use bevy::math::DVec2;

/// Jams in a row after which a ball stops trying to slide out, and waits.
const MOST_JAMS: u8 = 8;
/// Only the nearest walls are weighed; any other is met as a further hit.
const MOST_CONSTRAINTS: usize = 12;

/// The ball's velocity along `normal` must be at least `speed`.
#[derive(Clone, Copy)]
pub struct Constraint {
    normal: DVec2,
    speed: f64,
    gap: f64,
    wall: usize,
    piece: usize,
}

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
                constraints.push(Constraint { normal: near.normal, speed, gap, wall, piece: number });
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
                // A ball in a channel may still fall along it, so only a second jam holds it.
                let falls_on = self.step.forced && !wedged && body.jams == 0 && body.motion != Motion::Held;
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
            let weakest = self.weakest(&constraints, body.position, time);
            let weakest = weakest.or_else(|| self.would_crush(&holder, index, time).then_some(holder.wall as usize));
            let Some(wall) = weakest else {
                let holder = holder.drive;
                let velocity = body.velocity.reject_from_normalized(normal)
                    + normal * holder.velocity_at(body.position, time).dot(normal);
                self.park(index, holder, time, velocity);
                break;
            };
            self.balls.start_passing(index, Passing { wall, crushed: true });
            constraints.retain(|constraint| constraint.wall != wall);
            fastest = body.velocity.length() + SQUEEZE_CAP * wall_speed;
        }
        constraints.clear();
        self.scratch.constraints = constraints;
    }

    /// The wall that gives way in a crush, if walls that move differently take part. A closed wall
    /// around the ball is strongest, then a still wall, then the earlier of two.
    fn weakest(&self, constraints: &[Constraint], position: DVec2, time: f64) -> Option<usize> {
        let walls =
            || constraints.iter().filter_map(|constraint| Some((constraint.wall, self.walls.get(constraint.wall)?)));
        let (first, _) = walls().next()?;
        if walls().all(|(index, _)| index == first) || walls().all(|(_, wall)| !wall.moves()) {
            return None;
        }
        let strength = |(index, wall): &(usize, &crate::physics::Wall)| {
            let encloses = wall.after(time).encloses(position);
            (encloses, !encloses && !wall.moves(), std::cmp::Reverse(*index))
        };
        walls().min_by_key(strength).map(|(index, _)| index)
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

    /// Fixes a ball that has been moved on to `time` to a wall for the rest of the step, after which it goes on at `velocity`.
    fn park(&mut self, index: usize, drive: Drive, time: f64, velocity: DVec2) {
        let body = &mut self.balls.bodies[index];
        if body.motion != Motion::Parked {
            self.scratch.parked.push((index, velocity));
        }
        body.restart(time);
        body.velocity = DVec2::ZERO;
        body.motion = Motion::Parked;
        if !drive.is_still() {
            // With its clock past the step's end, nothing more can happen to it.
            body.position = drive.carry(body.position, time, self.step.seconds);
            body.clock = self.step.seconds.next_up();
        }
    }

    /// Out of work: a ball in a moving container rides it. Returns whether this one does.
    #[cold]
    pub(super) fn park_in_container(&mut self, index: usize, now: f64) -> bool {
        let body = &self.balls.bodies[index];
        let position = if body.clock == now { body.position } else { self.path(index).at(now).position };
        let container = self.walls.mobile().find(|&(number, wall)| {
            wall.moves()
                && wall.is_closed()
                && !wall.sensor
                && self.balls.meets(index, number as u32, wall.layers)
                && wall.after(now).encloses(position)
        });
        let Some(drive) = container.map(|(_, wall)| Drive::of(wall)) else { return false };
        self.balls.disturb(index);
        self.catch_up(index, now);
        self.record.turn(index, self.step.frame_share(now), position);
        self.park(index, drive, now, self.balls.bodies[index].velocity);
        true
    }

    /// Out of work: a ball waits where it is, though a moving wall can still push it.
    #[cold]
    pub(super) fn wait(&mut self, index: usize, time: f64) {
        self.park(index, Drive::default(), time, self.balls.bodies[index].velocity);
    }

    /// Moves the ball on, unless it has just been: a new ride may not have begun yet.
    fn catch_up(&mut self, index: usize, time: f64) {
        if self.balls.bodies[index].clock != time {
            self.advance(index, time);
        }
    }

    /// The last resort: nothing more happens to the ball. Only its container carries it, and any
    /// other moving wall passes over, as in a crush.
    #[cold]
    pub(super) fn halt(&mut self, index: usize, time: f64) {
        if !self.park_in_container(index, time) {
            self.balls.disturb(index);
            self.catch_up(index, time);
            self.record.turn(index, self.step.frame_share(time), self.balls.bodies[index].position);
            self.wait(index, time);
            self.balls.bodies[index].clock = self.step.seconds.next_up();
        }
    }
}

/// The velocity nearest to `wanted` that meets every constraint and is no faster than `fastest`.
/// In the plane it is `wanted` itself, or lies on one constraint, or where two cross.
fn nearest_allowed(wanted: DVec2, constraints: &[Constraint], fastest: f64) -> Option<DVec2> {
    let on_one = constraints.iter().map(|c| wanted + c.normal * (c.speed - wanted.dot(c.normal)));
    let on_two = constraints.iter().enumerate().flat_map(|(i, a)| {
        constraints[..i]
            .iter()
            .map(move |b| (a.normal.perp() * b.speed - b.normal.perp() * a.speed) / cross(a.normal, b.normal))
    });
    let allowed = |velocity: &DVec2| {
        let error = ROUNDING * (velocity.length() + wanted.length());
        velocity.length() <= fastest * (1.0 + ROUNDING)
            && constraints.iter().all(|c| velocity.dot(c.normal) >= c.speed - error)
    };
    let candidates = std::iter::once(wanted).chain(on_one).chain(on_two).filter(allowed);
    candidates.min_by(|a, b| a.distance_squared(wanted).total_cmp(&b.distance_squared(wanted)))
}
