//! The walls that one joint carries, as a rigid body with one degree of freedom.
//!
//! The sweep needs walls that move steadily. So a body moves in short *steps*, each at the steady speed that takes it to
//! where its forces truly would. That is its *path speed*. Its *true speed* changes through the step, and is the one
//! that a hit uses. A steady path is always a little ahead of the true motion, so a hit never gains energy by that.

use super::ballistic::Forces;
use super::collider::Drive;
use crate::physics::geometry::{Bounds, cross, direction, sinc};
use crate::physics::model::{BallId, Joint, JointKind, Wall, limits};
use crate::physics::tolerance::{LIMIT_GAP, SKIN, STILL_PULL, STILL_SPEED};
use bevy::math::DVec2;

/// Share of a body's size by which its path may stray from its true motion.
const STRAY: f64 = 1e-5;
/// Radians that a body may turn, or that its swing may advance, in a step. A period's error is a twelfth of the square.
const STEP_TURN: f64 = 0.03;
/// Steps in a frame. Longer steps than it needs cost a body some accuracy, but give it no energy.
const MOST_STEPS: f64 = 256.0;
/// Rounds that find the mean torque of gravity over a step. Each gains about four digits.
const GRAVITY_ROUNDS: usize = 3;
/// Halvings that find when a body reaches its limit, to the last bit.
const HALVINGS: u32 = 52;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JointState {
    /// Only gravity, its spring and its damping.
    #[default]
    Free,
    /// The contact solver, because balls lean on it. The ball with this index is one of its island.
    Constrained(usize),
    /// Nothing, for as long as this ball of its island sleeps.
    Asleep(BallId),
    /// Nothing until the frame ends, because it has stalled on a ball.
    Stalled,
}

/// How a body truly moves between two times, in seconds into the interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointStep {
    pub start: f64,
    pub end: f64,
    pub speed: f64,
    /// It is steady through the step. The damping comes on top.
    pub acceleration: f64,
    pub damping: f64,
}

impl JointStep {
    /// A step of no length, which must be followed by another at once.
    pub fn instant(time: f64, speed: f64) -> Self {
        Self { start: time, end: time, speed, ..Self::default() }
    }

    pub fn speed_at(&self, time: f64) -> f64 {
        self.after(time.min(self.end) - self.start).1
    }

    /// The distance that it has gone after these seconds, and its speed then.
    fn after(&self, seconds: f64) -> (f64, f64) {
        let factors = Forces { gravity: DVec2::ZERO, drag: self.damping }.factors(seconds);
        let distance = self.speed * factors.coast + self.acceleration * factors.fall;
        (distance, self.speed * factors.decay + self.acceleration * factors.coast)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct JointMotion {
    pub state: JointState,
    /// Where its present path would have had it as the interval began.
    pub place: f64,
    pub path_speed: f64,
    pub step: JointStep,
    /// The greatest of its path speeds since the balls near it were last planned, if that has changed.
    pub unplanned_speed: Option<f64>,
    /// How far a point of it may get from where the index of walls expects it.
    pub strayed: f64,
}

#[derive(Clone, Debug)]
pub struct JointBody {
    pub joint: Joint,
    /// The numbers of its walls.
    pub walls: Vec<usize>,
    /// Its mass on a slider, or its moment of inertia about a hinge.
    pub inertia: f64,
    /// How far it reaches from its hinge, or half the diagonal of its box.
    pub size: f64,
    /// The hinge, or where the sliding wall is.
    pivot: DVec2,
    /// On a hinge: its mass times the offset of its centre of mass, as that would be at place 0.
    moment: DVec2,
    pub motion: JointMotion,
}

impl JointBody {
    /// The body of a wall with this joint, before any wall has been added to it.
    pub fn new(joint: Joint, carrier: &Wall) -> Self {
        let kind = match joint.kind {
            JointKind::Slider { origin, axis } => JointKind::Slider { origin, axis: axis.normalize_or(DVec2::X) },
            JointKind::Hinge => JointKind::Hinge,
        };
        let place = carrier.joint_motion().map_or(0.0, |(place, _)| place);
        Self {
            joint: Joint { kind, ..joint },
            walls: Vec::new(),
            inertia: 0.0,
            size: 0.0,
            pivot: carrier.position,
            moment: DVec2::ZERO,
            motion: JointMotion { place, ..JointMotion::default() },
        }
    }

    /// Adds a wall with this number, unless it cannot turn about the hinge. Returns whether it did.
    pub fn add(&mut self, number: usize, wall: &Wall) -> bool {
        let Bounds { min, max } = wall.bounds();
        if self.joint.kind != JointKind::Hinge {
            self.inertia += wall.mass;
            self.size = self.size.max(min.distance(max) / 2.0);
        } else if wall.can_turn_about(self.pivot) {
            let (center, mean_square) = wall.moments_about(self.pivot);
            self.inertia += wall.mass * mean_square;
            self.moment += direction(-self.motion.place).rotate(center) * wall.mass;
            self.size = self.size.max((min - self.pivot).abs().max((max - self.pivot).abs()).length());
        } else {
            return false;
        }
        self.walls.push(number);
        true
    }

    /// How its walls move at this speed.
    pub fn drive(&self, speed: f64) -> Drive {
        match self.joint.kind {
            JointKind::Hinge => Drive { pivot: self.pivot, velocity: DVec2::ZERO, spin: speed },
            JointKind::Slider { axis, .. } => Drive { pivot: self.pivot, velocity: axis * speed, spin: 0.0 },
        }
    }

    /// How fast its material at `point` moves along `direction`, for each unit of its speed.
    pub fn lever(&self, point: DVec2, direction: DVec2) -> f64 {
        self.drive(1.0).velocity_at(point, 0.0).dot(direction)
    }

    /// No lever is longer than this.
    pub fn longest_lever(&self) -> f64 {
        if self.joint.kind == JointKind::Hinge { self.size } else { 1.0 }
    }

    /// The change of place that moves it by about its own size.
    fn own_distance(&self) -> f64 {
        if self.joint.kind == JointKind::Hinge { 1.0 } else { self.size }
    }

    pub fn place_at(&self, time: f64) -> f64 {
        self.motion.place + self.motion.path_speed * time
    }

    /// Its true speed.
    pub fn speed_at(&self, time: f64) -> f64 {
        self.allowed_speed(self.place_at(time), self.motion.step.speed_at(time))
    }

    /// What is left of a speed at this place, where the body may be at a limit.
    pub fn allowed_speed(&self, place: f64, speed: f64) -> f64 {
        let most = match self.joint.kind {
            JointKind::Hinge => limits::WALL_SPIN.end().to_radians().next_down(),
            JointKind::Slider { .. } => *limits::VELOCITY.end(),
        };
        if self.can_move(place, speed) { speed.clamp(-most, most) } else { 0.0 }
    }

    /// The least and the greatest place that it can reach from this one. A body that was put beyond a limit may move
    /// back, but no farther out.
    pub fn range(&self, place: f64) -> [f64; 2] {
        if self.motion.state == JointState::Stalled || self.inertia == 0.0 {
            return [place; 2];
        }
        [self.joint.limits[0].min(place), self.joint.limits[1].max(place)]
    }

    /// Whether it is free to leave this place in the direction of `way`.
    pub fn can_move(&self, place: f64, way: f64) -> bool {
        let [least, most] = self.range(place);
        let rounding = SKIN * (place.abs() + self.pivot.abs().max_element() * self.own_distance() / self.size);
        let room = if way > 0.0 { most - place } else { place - least };
        room > (LIMIT_GAP * self.own_distance()).max(rounding)
    }

    /// The square of the angular frequency of its spring.
    pub fn springiness(&self) -> f64 {
        if self.inertia > 0.0 { self.joint.stiffness / self.inertia } else { 0.0 }
    }

    /// The mean acceleration that gravity and the spring give it as it moves on from `place` by `distance`. Their work
    /// is then exactly the energy that they lose.
    pub fn mean_acceleration(&self, place: f64, distance: f64, gravity: DVec2) -> f64 {
        let middle = place + distance / 2.0;
        let falling = match self.joint.kind {
            JointKind::Slider { axis, .. } => gravity.dot(axis),
            JointKind::Hinge if self.inertia == 0.0 => 0.0,
            JointKind::Hinge => {
                cross(direction(middle).rotate(self.moment), gravity) * sinc(distance / 2.0) / self.inertia
            }
        };
        falling - self.springiness() * (middle - self.joint.rest)
    }

    /// Whether a free body would stay at this place for good. A damped swing would otherwise never quite end.
    pub fn is_still(&self, place: f64, speed: f64, gravity: DVec2, frame: f64) -> bool {
        let acceleration = self.mean_acceleration(place, 0.0, gravity);
        let is_balanced = acceleration.abs() * frame * frame <= STILL_PULL * self.own_distance();
        let is_slow = speed.abs() * frame <= STILL_SPEED * self.own_distance();
        is_slow && (is_balanced || !self.can_move(place, acceleration))
    }

    /// Plans a free body's step from this place and speed, at `start`. It ends by `latest`, or at a limit. Returns the
    /// step, and the distance that it covers.
    pub fn plan_step(
        &self,
        place: f64,
        speed: f64,
        gravity: DVec2,
        [start, latest]: [f64; 2],
        frame: f64,
    ) -> (JointStep, f64) {
        if self.is_still(place, speed, gravity, frame) {
            return (JointStep { end: latest, ..JointStep::instant(start, 0.0) }, 0.0);
        }
        let left = latest - start;
        let longest = self.longest_step(place, speed, gravity, frame).max(frame / MOST_STEPS);
        let seconds = left / (left / longest).ceil().max(1.0);
        let end = if seconds < left { start + seconds } else { latest };
        let mut step = JointStep { start, end, speed, acceleration: 0.0, damping: self.joint.damping };

        // The spring's part is solved for exactly, so that no stiffness is too great.
        let factors = Forces { gravity: DVec2::ZERO, drag: step.damping }.factors(seconds);
        let mut distance = speed * factors.coast;
        for _ in 0..GRAVITY_ROUNDS {
            let wanted = speed * factors.coast + self.mean_acceleration(place, distance, gravity) * factors.fall;
            distance += (wanted - distance) / (1.0 + self.springiness() * factors.fall / 2.0);
        }
        let [least, most] = self.range(place);
        let allowed = distance.clamp(least - place, most - place);
        step.acceleration = self.mean_acceleration(place, allowed, gravity);
        if allowed != distance {
            if !self.can_move(place, distance) {
                return (JointStep { end, ..JointStep::instant(start, 0.0) }, 0.0);
            }
            step.end = (start + seconds_to_cover(&step, allowed, seconds)).max(start.next_up());
        }
        (step, allowed)
    }

    fn longest_step(&self, place: f64, speed: f64, gravity: DVec2, frame: f64) -> f64 {
        let acceleration = self.mean_acceleration(place, 0.0, gravity).abs() + self.joint.damping * speed.abs();
        let swinginess = self.moment.length() * gravity.length() / self.inertia;
        let is_unbalanced = swinginess * frame * frame > STILL_PULL;
        let pace = (self.springiness() + swinginess).sqrt() + if is_unbalanced { speed.abs() } else { 0.0 };
        (8.0 * STRAY * self.own_distance() / acceleration).sqrt().min(STEP_TURN / pace)
    }
}

/// When a step has covered this distance, which it does within `latest` seconds.
fn seconds_to_cover(step: &JointStep, distance: f64, mut latest: f64) -> f64 {
    let mut earliest = 0.0;
    for _ in 0..HALVINGS {
        let middle = (earliest + latest) / 2.0;
        if step.after(middle).0 / distance < 1.0 { earliest = middle } else { latest = middle }
    }
    latest
}
