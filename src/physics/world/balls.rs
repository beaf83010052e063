//! Reading and editing the balls.

use super::World;
use crate::physics::ball::Ball;
use crate::physics::ids::BallId;
use crate::physics::record::Drained;
use bevy::math::DVec2;

impl World {
    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        if self.is_mid_frame() { self.start.velocities.len() } else { self.balls.len() }
    }

    /// How many balls were added before this one. Unlike its number, that never changes.
    /// The number may be one from the last frame's hits.
    pub fn serial(&self, id: impl Into<BallId>) -> u64 {
        let BallId(index) = id.into();
        match index.checked_sub(self.balls.len()) {
            Some(place) => self.record.drained[place].serial,
            None => self.balls.serials[index],
        }
    }

    /// The serial of the next ball to be added.
    pub fn next_serial(&self) -> u64 {
        self.balls.next_serial
    }

    /// The number of the ball with this serial, unless it has been removed.
    pub fn ball_with_serial(&self, serial: u64) -> Option<BallId> {
        self.balls.serials[..self.ball_count()].binary_search(&serial).ok().map(BallId)
    }

    /// The ball with this number, which must be below [`Self::ball_count`] or be from the last frame's hits.
    #[inline(always)]
    pub fn ball(&self, id: impl Into<BallId>) -> Ball {
        let BallId(index) = id.into();
        if index < self.balls.len() && !self.is_mid_frame() { self.balls.get(index) } else { self.earlier_ball(index) }
    }

    /// The position and velocity of a ball between frames, as quickly as they can be had.
    #[inline(always)]
    pub(crate) fn motion(&self, BallId(index): BallId) -> (DVec2, DVec2) {
        let body = &self.balls.bodies[index];
        (body.position, body.velocity)
    }

    /// The same for its spin.
    #[inline(always)]
    pub(crate) fn spin(&self, BallId(index): BallId) -> f64 {
        self.balls.details[index].spin
    }

    /// A drained ball, or one as it was at the start of a paused frame.
    #[inline(never)]
    fn earlier_ball(&self, index: usize) -> Ball {
        if index >= self.balls.len() {
            return self.record.drained[index - self.balls.len()].ball;
        }
        let ball = self.balls.get(index);
        let layers = self.balls.drained.get(&index).map_or(ball.layers, |drained| drained.layers);
        let spin = self.start.spins.get(index).copied().unwrap_or(0.0);
        let velocity = self.start.velocities.get(index).copied().unwrap_or(ball.velocity);
        Ball { position: self.record.trace.starts[index], velocity, spin, layers, ..ball }
    }

    /// Every ball, in order.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> {
        (0..self.ball_count()).map(|index| self.ball(index))
    }

    /// If not, no ball has ever had a spin.
    pub(crate) fn may_spin(&self) -> bool {
        self.balls.may_spin
    }

    /// Returns its number.
    pub fn add_ball(&mut self, ball: Ball) -> BallId {
        self.begin_edit();
        BallId(self.balls.add(ball))
    }

    /// Makes room for just this many more balls.
    pub(crate) fn reserve_balls(&mut self, more: usize) {
        self.balls.bodies.reserve_exact(more);
        self.balls.details.reserve_exact(more);
        self.balls.serials.reserve_exact(more);
    }

    /// Replaces a ball. A change of position is a jump, not a swept move.
    pub fn set_ball(&mut self, id: impl Into<BallId>, ball: Ball) {
        let BallId(index) = id.into();
        self.begin_edit();
        if index < self.balls.len() && ball != self.balls.get(index) {
            self.balls.set(index, ball);
        }
    }

    /// Removes the balls whose numbers `keep` refuses. The rest keep their order and close up.
    pub fn retain_balls(&mut self, keep: impl FnMut(BallId) -> bool) {
        self.begin_edit();
        self.remove_balls(keep);
    }

    fn remove_balls(&mut self, mut keep: impl FnMut(BallId) -> bool) {
        let mut new_numbers = 0..;
        let numbers: Vec<Option<usize>> =
            (0..self.balls.len()).map(|index| if keep(BallId(index)) { new_numbers.next() } else { None }).collect();
        self.balls.renumber(&numbers);
        self.warm_start.renumber(&numbers);
        self.record.renumber(&numbers);
    }

    pub(super) fn remove_drained(&mut self) {
        let drained = std::mem::take(&mut self.balls.drained);
        for (&index, &ball) in &drained {
            self.record.drained.push(Drained { was: BallId(index), serial: self.balls.serials[index], ball });
        }
        self.remove_balls(|id| !drained.contains_key(&id.0));
        self.record.renumber_hits(self.balls.len());
    }
}
