//! The record of a hit, and what game rules may do about it.

use super::ids::{BallId, WallId};
use super::settings::limits;
use super::source::Birth;
use bevy::math::DVec2;

/// What a ball met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// Another ball.
    Ball(BallId),
    /// A solid wall.
    Wall(WallId),
    /// A wall that deflects nothing.
    Sensor(WallId),
}

impl Obstacle {
    pub(in crate::physics) fn of_wall(wall: WallId, is_sensor: bool) -> Self {
        if is_sensor { Self::Sensor(wall) } else { Self::Wall(wall) }
    }

    /// The wall's id, if the obstacle is a wall or a sensor.
    pub fn wall(self) -> Option<WallId> {
        match self {
            Self::Ball(_) => None,
            Self::Wall(wall) | Self::Sensor(wall) => Some(wall),
        }
    }
}

/// One ball meeting one obstacle, at its true time, place and velocities. Lying or rolling on a wall is no hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ball that hit. When two balls hit, this is the one with the higher id if that one is refereed, and otherwise
    /// the one with the lower id.
    pub ball: BallId,
    /// What it met.
    pub obstacle: Obstacle,
    /// How far through the frame, from 0 to 1.
    pub t: f64,
    /// How far along the segment; `None` on an end cap, peg, arc or ball.
    pub t2: Option<f64>,
    /// The ball's centre at the hit.
    pub position: DVec2,
    /// The unit vector from the obstacle towards the ball.
    pub normal: DVec2,
    /// The ball's velocity just before.
    pub before: DVec2,
    /// The ball's velocity just after. The referee sees what an ordinary bounce would give.
    pub after: DVec2,
    /// The velocity of what the ball met, just before. For a wall, this is the velocity of the point that was hit.
    pub other_before: DVec2,
    /// That velocity just after.
    pub other_after: DVec2,
    /// The impulse on the ball along the normal: its mass times its change of speed that way. Another ball gets the
    /// same impulse in the opposite direction, unless a ruling says otherwise.
    pub impulse: f64,
    /// Whether the ball went through, as at a sensor or by a [`Ruling`].
    pub passed: bool,
    /// Whether a [`Ruling`] broke the wall.
    pub broke: bool,
}

impl Hit {
    /// Sets the velocity that the ball leaves with, and so the impulse.
    #[inline(always)]
    pub(in crate::physics) fn leave_at(&mut self, after: DVec2, mass: f64) {
        self.after = after;
        self.impulse = mass * (after - self.before).dot(self.normal);
    }

    /// A hit between two balls as the second sees it. `position` and `mass` are that ball's.
    pub(in crate::physics) fn reversed(&self, other: BallId, position: DVec2, mass: f64) -> Self {
        let mut hit = Self {
            ball: other,
            obstacle: Obstacle::Ball(self.ball),
            position,
            normal: -self.normal,
            before: self.other_before,
            other_before: self.before,
            other_after: self.after,
            ..*self
        };
        hit.leave_at(self.other_after, mass);
        hit
    }
}

/// What happens at a hit, decided before the rest of the frame is swept. The default is a bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ruling {
    /// The ball flies straight on, and ignores this wall or ball until it is clear of it. A drain spares it.
    pub pass: bool,
    /// The wall is removed.
    pub break_wall: bool,
    /// The speed at which the ball leaves. With 0 it stops where it is. A wall that moves faster pushes it on.
    pub speed: Option<f64>,
    /// The direction in which it leaves, of any length. One into the wall is only another hit.
    pub heading: Option<DVec2>,
    /// Where the ball's centre goes on from: a portal. Sensors that it arrives on do not fire.
    pub position: Option<DVec2>,
    /// How many copies of the ball leave with it, up to 32: a splitter. They pass through each other
    /// until they are apart. A ball is split only once in one place.
    pub copies: u8,
    /// The radians between their headings. They fan out to the ball's left and right in turn.
    pub spread: f64,
    /// The ball goes no farther, and is removed as by a drain.
    pub remove_ball: bool,
}

impl Ruling {
    pub(in crate::physics) const MOST_COPIES: u8 = 32;

    /// Where to go on from, unless that is outside the limits.
    pub(in crate::physics) fn destination(&self) -> Option<DVec2> {
        self.position.filter(|position| position.to_array().iter().all(|side| limits::COORDINATE.contains(side)))
    }

    /// The velocity to leave with in place of `after`, if any. It stays within the limits whatever
    /// was asked for.
    pub(in crate::physics) fn steer(&self, after: DVec2) -> Option<DVec2> {
        let heading = self.heading.and_then(DVec2::try_normalize);
        let speed = self.speed.or(heading.map(|_| after.length()))?;
        let speed = if speed > 0.0 { speed.min(*limits::VELOCITY.end()) } else { 0.0 };
        Some(heading.unwrap_or(after.normalize_or_zero()) * speed)
    }
}

/// Game rules that decide hits while a frame runs. Any `FnMut(&Hit) -> Ruling` is a referee.
pub trait Referee {
    /// Decides a hit on a refereed ball or wall. It is called at the instant of the hit.
    fn rule(&mut self, hit: &Hit) -> Ruling;

    /// Decides what happens to the second ball of a hit between two. `hit` is as that ball sees it, and `pass` is the
    /// first ball's ruling. The `pass` that is returned holds for both balls.
    fn rule_for_other(&mut self, _hit: &Hit, pass: bool) -> Ruling {
        Ruling { pass, ..Ruling::default() }
    }

    /// Is told of each new ball, before any of that ball's hits.
    fn welcome(&mut self, _birth: &Birth) {}
}

impl<F: FnMut(&Hit) -> Ruling> Referee for F {
    fn rule(&mut self, hit: &Hit) -> Ruling {
        self(hit)
    }
}
