//! The true velocities of the balls that the contact solver holds.
//!
//! The solver works out a whole step in advance. The sweep then moves each held ball in a straight line to
//! where the solver left it, so [`Body::velocity`](super::balls::Body::velocity) is its mean velocity. Its true one
//! changes evenly through the step, and it takes that up when the step ends or something hits it.
//!
//! A ball that is hit leaves its island, and its neighbours stop pushing it. They must then lose the
//! reaction to that push too, or momentum would appear from nowhere. They share that loss by mass.

use super::balls::Balls;
use bevy::math::DVec2;

/// Share of a ball's mass. Less than this left in its island is the rounding of a sum of masses.
const LEAST_MASS_LEFT: f64 = 1e-9;

/// How one ball's motion changes through a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    /// Its true velocity at the step's start, less its mean velocity.
    pub lead: DVec2,
    pub acceleration: DVec2,
    /// The part of that which is due to other balls. Weighted by mass, it sums to zero over an island.
    pub push: DVec2,
    pub spin_gain: f64,
    pub island: Option<HeldIsland>,
}

impl Hold {
    /// See [`Holds::lead`].
    #[inline(always)]
    fn lead_at(&self, shared: &Shared, time: f64) -> DVec2 {
        self.lead + shared.lead + (self.acceleration + shared.acceleration) * (time - shared.start)
    }
}

/// The number of an island whose step is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct HeldIsland(pub u32);

#[derive(Clone, Copy, Debug, Default)]
struct Shared {
    /// Seconds into the frame at which the step began.
    start: f64,
    seconds: f64,
    /// Of the balls that are still held.
    count: u32,
    mass: f64,
    /// What each of those has on top of its own [`Hold::lead`] and [`Hold::acceleration`].
    lead: DVec2,
    acceleration: DVec2,
}

/// No ball is held between frames.
#[derive(Clone, Default)]
pub(super) struct Holds {
    /// For each ball, up to the last that has ever been held.
    holds: Vec<Hold>,
    islands: Vec<Shared>,
    vacant: Vec<HeldIsland>,
}

impl Holds {
    pub fn is_empty(&self) -> bool {
        self.vacant.len() == self.islands.len()
    }

    /// One more than the greatest number of an island.
    pub fn island_count(&self) -> usize {
        self.islands.len()
    }

    #[inline]
    pub fn island_of(&self, ball: usize) -> Option<HeldIsland> {
        self.holds.get(ball)?.island
    }

    /// Begins a step at these seconds into the frame. A ball must then be added to it.
    pub fn begin_island(&mut self, start: f64, seconds: f64) -> HeldIsland {
        let island = self.vacant.pop().unwrap_or(HeldIsland(self.islands.len() as u32));
        self.islands.resize(self.islands.len().max(island.0 as usize + 1), Shared::default());
        self.islands[island.0 as usize] = Shared { start, seconds, ..Shared::default() };
        island
    }

    #[inline]
    pub fn add(&mut self, ball: usize, mass: f64, island: HeldIsland, hold: Hold) {
        if self.holds.len() <= ball {
            self.holds.resize(ball + 1, Hold::default());
        }
        self.holds[ball] = Hold { island: Some(island), ..hold };
        let shared = &mut self.islands[island.0 as usize];
        shared.count += 1;
        shared.mass += mass;
    }

    /// How far a ball's true velocity is from its mean one, at these seconds into the frame.
    #[inline]
    pub fn lead(&self, ball: usize, time: f64) -> DVec2 {
        let Some(island) = self.island_of(ball) else { return DVec2::ZERO };
        let (hold, shared) = (&self.holds[ball], &self.islands[island.0 as usize]);
        hold.lead_at(shared, time)
    }

    /// The same for one ball beside another. Between two held balls it includes the push that their neighbours have
    /// yet to give them in this step, so that a hit does not do again what the solver has done.
    #[inline]
    pub fn lead_over(&self, ball: usize, other: usize, time: f64) -> DVec2 {
        let (Some(island), Some(other_island)) = (self.island_of(ball), self.island_of(other)) else {
            return self.own_lead(ball, time) - self.own_lead(other, time);
        };
        let at_end = |ball: usize, island: HeldIsland| {
            let Shared { start, seconds, .. } = self.islands[island.0 as usize];
            self.own_lead(ball, time) + self.holds[ball].push * (start + seconds - time)
        };
        at_end(ball, island) - at_end(other, other_island)
    }

    /// Its lead without what other balls have handed back. That comes at any time, so no prediction may depend on it.
    #[inline]
    fn own_lead(&self, ball: usize, time: f64) -> DVec2 {
        let Some(island) = self.island_of(ball) else { return DVec2::ZERO };
        self.holds[ball].lead + self.holds[ball].acceleration * (time - self.islands[island.0 as usize].start)
    }

    /// Gives a ball its true motion at these seconds into the frame, if it is held.
    #[inline]
    pub fn release(&mut self, balls: &mut Balls, ball: usize, time: f64) {
        let Some(island) = self.island_of(ball) else { return };
        balls.bodies[ball].velocity += self.lead(ball, time);
        let (hold, shared) = (&mut self.holds[ball], &mut self.islands[island.0 as usize]);
        let (detail, elapsed) = (&mut balls.details[ball], time - shared.start);
        detail.spin += hold.spin_gain * elapsed;
        hold.island = None;
        shared.count -= 1;
        shared.mass -= detail.mass;
        if shared.count == 0 {
            self.vacant.push(island);
        } else if shared.mass > LEAST_MASS_LEFT * detail.mass {
            let handed_back = (hold.push + shared.acceleration) * (detail.mass / shared.mass);
            shared.acceleration += handed_back;
            shared.lead -= handed_back * elapsed;
        }
    }

    /// The same for every ball, at the frame's end.
    pub fn release_all(&mut self, balls: &mut Balls, time: f64) {
        if self.is_empty() {
            return;
        }
        for ((hold, body), detail) in self.holds.iter_mut().zip(&mut balls.bodies).zip(&mut balls.details) {
            let Some(island) = hold.island else { continue };
            let shared = &self.islands[island.0 as usize];
            body.velocity += hold.lead_at(shared, time);
            detail.spin += hold.spin_gain * (time - shared.start);
            hold.island = None;
        }
        self.islands.clear();
        self.vacant.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::ball::Ball;
    use bevy::math::dvec2;

    /// Three balls push on each other and on nothing else, so whenever each leaves, their momentum stays at zero.
    #[test]
    fn momentum_is_kept_in_whatever_order_balls_are_released() {
        let masses = [1.0, 1000.0, 30.0];
        let forces = [dvec2(5.0, 1.0), dvec2(-8.0, 3.0), dvec2(3.0, -4.0)];
        for releases in [&[][..], &[(1, 0.2)], &[(0, 0.0), (1, 0.9)], &[(2, 0.3), (1, 0.3), (0, 0.7)]] {
            let (mut balls, mut holds) = (Balls::default(), Holds::default());
            let island = holds.begin_island(0.0, 1.0);
            for (mass, force) in masses.into_iter().zip(forces) {
                let push = force / mass;
                let ball = balls.add(Ball { mass, ..Ball::new(DVec2::ZERO, push / 2.0, 1.0) });
                holds.add(ball, mass, island, Hold { lead: -push / 2.0, acceleration: push, push, ..Hold::default() });
            }
            for &(ball, time) in releases {
                holds.release(&mut balls, ball, time);
            }
            holds.release_all(&mut balls, 1.0);
            let momentum: DVec2 = (0..3).map(|ball| balls.bodies[ball].velocity * masses[ball]).sum();
            assert!(momentum.length() < 1e-12, "{momentum} after {releases:?}");
            assert!(balls.bodies[2].velocity != DVec2::ZERO && holds.is_empty());
        }
    }
}
