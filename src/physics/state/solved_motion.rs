//! The true velocities of the balls that the contact solver moves.
//!
//! The solver works out a whole step in advance. The sweep then moves each constrained ball in a straight line to where
//! the solver left it, so [`Body::velocity`](super::balls::Body::velocity) holds the ball's *mean* velocity over the
//! step. Its *true* velocity changes evenly through the step. The difference between the two is called its *lead*. The
//! ball gets its true velocity back when the step ends, or when something hits it.
//!
//! A ball that is hit leaves its island, and its neighbours stop pushing it. They must then lose the reaction to that
//! push too, or momentum would appear from nowhere. They share that loss by mass.

use super::balls::Balls;
use bevy::math::DVec2;

/// Share of a ball's mass. Less than this left in its island is the rounding of a sum of masses.
const LEAST_MASS_LEFT: f64 = 1e-9;

/// How one ball's motion changes through a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolvedMotion {
    /// Its true velocity at the step's start, less its mean velocity.
    pub lead: DVec2,
    pub acceleration: DVec2,
    /// The part of that which is due to other balls. Weighted by mass, it sums to zero over an island.
    pub push: DVec2,
    pub spin_gain: f64,
    pub island: Option<ActiveIsland>,
}

impl SolvedMotion {
    /// The true velocity less the mean velocity, at these seconds into the frame.
    #[inline(always)]
    fn lead_at(&self, shared: &Shared, time: f64) -> DVec2 {
        self.lead + shared.lead + (self.acceleration + shared.acceleration) * (time - shared.start)
    }
}

/// The number of an island whose step is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActiveIsland(pub u32);

#[derive(Clone, Copy, Debug, Default)]
struct Shared {
    /// Seconds into the frame at which the step began.
    start: f64,
    seconds: f64,
    /// How many of the island's balls are still constrained, and their total mass.
    count: u32,
    mass: f64,
    /// What each of those has on top of its own [`SolvedMotion::lead`] and [`SolvedMotion::acceleration`].
    lead: DVec2,
    acceleration: DVec2,
}

/// No ball is constrained between frames.
#[derive(Clone, Default)]
pub struct SolvedMotions {
    /// For each ball, up to the last that has ever been constrained.
    motions: Vec<SolvedMotion>,
    islands: Vec<Shared>,
    vacant: Vec<ActiveIsland>,
}

impl SolvedMotions {
    pub fn is_empty(&self) -> bool {
        self.vacant.len() == self.islands.len()
    }

    /// One more than the greatest number of an island.
    pub fn island_count(&self) -> usize {
        self.islands.len()
    }

    #[inline]
    pub fn island_of(&self, ball: usize) -> Option<ActiveIsland> {
        self.motions.get(ball)?.island
    }

    /// Begins a step at these seconds into the frame. A ball must then be added to it.
    pub fn begin_island(&mut self, start: f64, seconds: f64) -> ActiveIsland {
        let island = self.vacant.pop().unwrap_or(ActiveIsland(self.islands.len() as u32));
        self.islands.resize(self.islands.len().max(island.0 as usize + 1), Shared::default());
        self.islands[island.0 as usize] = Shared { start, seconds, ..Shared::default() };
        island
    }

    #[inline]
    pub fn add(&mut self, ball: usize, mass: f64, island: ActiveIsland, motion: SolvedMotion) {
        if self.motions.len() <= ball {
            self.motions.resize(ball + 1, SolvedMotion::default());
        }
        self.motions[ball] = SolvedMotion { island: Some(island), ..motion };
        let shared = &mut self.islands[island.0 as usize];
        shared.count += 1;
        shared.mass += mass;
    }

    /// How far a ball's true velocity is from its mean one, at these seconds into the frame.
    #[inline]
    pub fn lead(&self, ball: usize, time: f64) -> DVec2 {
        let Some(island) = self.island_of(ball) else { return DVec2::ZERO };
        let (motion, shared) = (&self.motions[ball], &self.islands[island.0 as usize]);
        motion.lead_at(shared, time)
    }

    /// The lead of one ball, less the lead of another. If both are constrained, it includes the push that their
    /// neighbours have yet to give them in this step, so that a hit does not repeat what the solver has already done.
    #[inline]
    pub fn lead_over(&self, ball: usize, other: usize, time: f64) -> DVec2 {
        let (Some(island), Some(other_island)) = (self.island_of(ball), self.island_of(other)) else {
            return self.own_lead(ball, time) - self.own_lead(other, time);
        };
        let at_end = |ball: usize, island: ActiveIsland| {
            let Shared { start, seconds, .. } = self.islands[island.0 as usize];
            self.own_lead(ball, time) + self.motions[ball].push * (start + seconds - time)
        };
        at_end(ball, island) - at_end(other, other_island)
    }

    /// A ball's lead, without its share of what departed balls have handed back. That share can change at any time, so
    /// no prediction may depend on it.
    #[inline]
    fn own_lead(&self, ball: usize, time: f64) -> DVec2 {
        let Some(island) = self.island_of(ball) else { return DVec2::ZERO };
        self.motions[ball].lead + self.motions[ball].acceleration * (time - self.islands[island.0 as usize].start)
    }

    /// Gives a ball its true motion at these seconds into the frame, if it is constrained.
    #[inline]
    pub fn release(&mut self, balls: &mut Balls, ball: usize, time: f64) {
        let Some(island) = self.island_of(ball) else { return };
        balls.bodies[ball].velocity += self.lead(ball, time);
        let (motion, shared) = (&mut self.motions[ball], &mut self.islands[island.0 as usize]);
        let (detail, elapsed) = (&mut balls.details[ball], time - shared.start);
        detail.spin += motion.spin_gain * elapsed;
        motion.island = None;
        shared.count -= 1;
        shared.mass -= detail.mass;
        if shared.count == 0 {
            self.vacant.push(island);
        } else if shared.mass > LEAST_MASS_LEFT * detail.mass {
            let handed_back = (motion.push + shared.acceleration) * (detail.mass / shared.mass);
            shared.acceleration += handed_back;
            shared.lead -= handed_back * elapsed;
        }
    }

    /// Gives every constrained ball its true motion, at the frame's end.
    pub fn release_all(&mut self, balls: &mut Balls, time: f64) {
        if self.is_empty() {
            return;
        }
        for ((motion, body), detail) in self.motions.iter_mut().zip(&mut balls.bodies).zip(&mut balls.details) {
            let Some(island) = motion.island else { continue };
            let shared = &self.islands[island.0 as usize];
            body.velocity += motion.lead_at(shared, time);
            detail.spin += motion.spin_gain * (time - shared.start);
            motion.island = None;
        }
        self.islands.clear();
        self.vacant.clear();
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/solved_motion.rs"]
mod tests;
