//! Ball against ball: when two meet.
//!
//! Where gravity and drag act alike on two free balls, one of them goes straight as seen from another.
//! It is a point against one larger circle, from the later of their clocks.

use super::GapBound;
use super::path::Path;
use crate::physics::geometry::{Line, Nearest, cross, sweep_circle};
use crate::physics::state::{Ballistic, Body, Forces, Kinematics};
use crate::physics::tolerance::{GIVE, ROUNDING, SKIN, hop_speed};
use bevy::math::DVec2;

/// Seconds into the interval at which two balls hit, if these forces act on both.
#[inline(always)]
pub fn linear_time_of_impact([a, b]: [&Body; 2], forces: Forces, seconds: f64) -> Option<f64> {
    let start = if a.clock > b.clock { a.clock } else { b.clock };
    let first = Path::flying(a, forces).at(start);
    let second = Path::flying(b, forces).at(start);
    let reach = a.radius + b.radius;
    let path = Line { anchor: first.position - second.position, direction: first.velocity - second.velocity };
    let touch = sweep_circle(path, DVec2::ZERO, reach)?;
    let travel = (first.velocity.abs() + second.velocity.abs()).max_element() * seconds;
    let closes = -path.anchor.dot(path.direction) * seconds > ROUNDING * (travel + reach) * reach;
    let slop = common_slop(a, b);
    let is_swept = (slop == 0.0) | (-path.at(touch.t).dot(path.direction) > slop * reach);
    (closes & is_swept).then(|| start + forces.seconds_to_coast(touch.t))
}

/// The closing speed that two balls leave to the contact solver.
#[inline(always)]
fn common_slop(a: &Body, b: &Body) -> f64 {
    if a.slop < b.slop { a.slop } else { b.slop }.into()
}

/// Two balls that are not pulled alike, between these times in an interval of these seconds.
pub struct PairAdvancement<'a> {
    pub bodies: [&'a Body; 2],
    pub start: f64,
    pub end: f64,
    pub seconds: f64,
}

/// How much two balls' accelerations may yet change.
#[derive(Clone, Copy)]
pub struct PullChange {
    /// In any direction, together.
    pub pull_change: f64,
    /// The part of each that drag can take away.
    pub fading: [DVec2; 2],
}

impl PullChange {
    pub const NONE: Self = Self { pull_change: 0.0, fading: [DVec2::ZERO; 2] };
}

impl PairAdvancement<'_> {
    /// Skips the time in which two balls surely cannot touch, unless that is all of it. `apart` is the first's flight
    /// as the second sees it, with no drag. Its straight line is swept against a circle that is wider by the most that
    /// it can bend.
    #[inline(always)]
    pub fn skipping_ahead(self, apart: &Ballistic) -> Option<Self> {
        let [a, b] = self.bodies;
        let seconds = self.end - self.start;
        let bend = apart.forces.gravity.abs().element_sum() * seconds * seconds / 2.0;
        let reach = (a.radius + b.radius) * (1.0 + GIVE) + bend + SKIN * a.position.abs().max_element();
        if apart.position.length_squared() <= reach * reach {
            return Some(self);
        }
        let touch = sweep_circle(Line { anchor: apart.position, direction: apart.velocity }, DVec2::ZERO, reach)?;
        Some(Self { start: self.start + touch.t, ..self })
    }

    /// Advances to the hit as the sweep of a wall does. `apart` gives the first's motion as the second sees it.
    #[inline(always)]
    pub fn time_of_impact(&self, work: &mut u64, apart: impl Fn(f64) -> (Kinematics, PullChange)) -> Option<f64> {
        let [a, b] = self.bodies;
        let reach = a.radius + b.radius;
        let travel = (a.velocity.abs() + b.velocity.abs()).max_element() * self.seconds;
        let found = SKIN * (a.position.abs().max_element() + reach) / 4.0 + ROUNDING * travel;
        let least_closing = ROUNDING * (travel + reach) / self.seconds;
        let give = GIVE * a.radius.min(b.radius);
        let mut time = self.start;
        while time <= self.end {
            *work += 1;
            let (Kinematics { position, velocity, acceleration }, PullChange { pull_change, fading }) = apart(time);
            let Nearest { distance, normal, .. } = Nearest::of_point(position, DVec2::Y);
            let pull = -acceleration.dot(normal);
            let fading = fading[0].dot(normal).abs() + fading[1].dot(normal).abs();
            let (gap, rate) = (distance - reach, velocity.dot(normal));
            let bound = GapBound { gap, rate, max_pull: (pull + pull_change + fading).max(0.0) };
            let hovers = gap < give && 2.0 * rate * rate < bound.max_pull * give;
            if gap > found && !hovers {
                time = (time + bound.time_to_shut()).max(time.next_up());
                continue;
            }
            // As for two that are in line, it is more where they overlap.
            let slop = common_slop(a, b) * reach / distance.clamp(give, reach);
            let pressing = pull - cross(normal, velocity).powi(2) / reach;
            if gap <= found && -rate > least_closing.max(slop).max(hop_speed(pressing, give) / 2.0) {
                return Some(time);
            }
            // Balls with slop are in a heap, whose solver takes them on unless they speed up.
            let until_swept = if slop > 0.0 { (slop + rate) / bound.max_pull } else { 0.0 };
            time = (time + bound.time_to_sink(give).max(until_swept)).max(time.next_up());
        }
        None
    }
}
