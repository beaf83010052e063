//! Reading and editing the balls.

use super::World;
use crate::physics::model::{Ball, BallId};
use crate::physics::state::Drained;
use crate::physics::tolerance::STEERING_SHARE;
use bevy::math::DVec2;

impl World {
    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        if self.is_mid_frame() { self.start.velocities.len() } else { self.balls.len() }
    }

    /// The id of every ball, in rising order. [`Self::balls`] has the same order.
    pub fn ball_ids(&self) -> &[BallId] {
        &self.balls.ids.all[..self.ball_count()]
    }

    /// The id that the next ball to be added will get.
    pub fn next_ball_id(&self) -> BallId {
        self.balls.ids.next
    }

    /// A ball's place in [`Self::balls`], unless it has been removed. That place moves up when an earlier ball goes.
    #[inline]
    pub fn index_of(&self, id: impl Into<BallId>) -> Option<usize> {
        self.balls.index_of(id.into()).filter(|&index| index < self.ball_count())
    }

    /// The ball with this id, unless it has been removed.
    #[inline]
    pub fn get_ball(&self, id: impl Into<BallId>) -> Option<Ball> {
        self.index_of(id).map(|index| self.ball_at(index))
    }

    /// The ball with this id. One that the last frame drained can still be read, as it was when it went.
    ///
    /// # Panics
    ///
    /// If there is no such ball. [`Self::get_ball`] does not panic.
    #[inline]
    pub fn ball(&self, id: impl Into<BallId>) -> Ball {
        let id = id.into();
        if let Some(index) = self.balls.index_of(id) {
            return self.ball_at(index);
        }
        let drained = self.drained().binary_search_by_key(&id, |drained| drained.id);
        self.drained()[drained.unwrap_or_else(|_| panic!("there is no ball {id}"))].ball
    }

    /// Whether each ball's id is its index, as it is until a ball has been removed.
    pub(crate) fn are_ids_indices(&self) -> bool {
        self.balls.ids.are_indices()
    }

    /// The position and velocity of the ball at this index, as quickly as they can be had.
    #[inline(always)]
    pub(crate) fn motion_at(&self, index: usize) -> (DVec2, DVec2) {
        let body = &self.balls.bodies[index];
        (body.position, body.velocity)
    }

    /// The position of the ball at this index, even while a frame is paused.
    #[inline(always)]
    pub(crate) fn position_of(&self, index: usize) -> DVec2 {
        if self.is_mid_frame() { self.record.trace.starts[index] } else { self.balls.bodies[index].position }
    }

    /// The spin of the ball at this index, and the radians that it turned in the last frame.
    #[inline(always)]
    pub(crate) fn spin_at(&self, index: usize) -> (f64, f64) {
        (self.balls.details[index].spin, self.balls.turned.get(index).copied().unwrap_or(0.0))
    }

    #[inline(always)]
    pub(super) fn ball_at(&self, index: usize) -> Ball {
        if self.is_mid_frame() { self.ball_at_frame_start(index) } else { self.balls.get(index) }
    }

    #[inline(never)]
    fn ball_at_frame_start(&self, index: usize) -> Ball {
        let ball = self.balls.get(index);
        let layers = self.balls.drained.get(&index).map_or(ball.layers, |drained| drained.layers);
        let spin = self.start.spins.get(index).copied().unwrap_or(0.0);
        let velocity = self.start.velocities.get(index).copied().unwrap_or(ball.velocity);
        let position = self.record.trace.starts.get(index).copied().unwrap_or(ball.position);
        Ball { position, velocity, spin, layers, ..ball }
    }

    /// Every ball, in the order in which they were added.
    pub fn balls(&self) -> impl ExactSizeIterator<Item = Ball> {
        (0..self.ball_count()).map(|index| self.ball_at(index))
    }

    /// Whether any ball has ever had a spin, or friction that could give it one.
    pub(crate) fn may_spin(&self) -> bool {
        self.balls.may_spin
    }

    /// Adds a ball, and returns the id that it keeps for life.
    pub fn add_ball(&mut self, ball: Ball) -> BallId {
        self.begin_edit();
        let index = self.balls.add(ball);
        self.balls.id(index)
    }

    /// Makes room for just this many more balls.
    pub fn reserve_balls(&mut self, more: usize) {
        self.balls.bodies.reserve_exact(more);
        self.balls.details.reserve_exact(more);
        self.balls.ids.all.reserve_exact(more);
    }

    /// Replaces a ball. A change of position is a jump, not a swept move.
    #[inline]
    pub fn set_ball(&mut self, id: impl Into<BallId>, ball: Ball) {
        self.begin_edit();
        if let Some(index) = self.balls.index_of(id.into()) {
            self.note_steering(index, &ball);
            self.balls.edit(index, ball);
        }
    }

    /// A game that sets the velocities of a packed crowd presses it together, as gravity would. The solver must allow
    /// for that, or the sweep would stop the crowd by tens of thousands of hits. It may do so only for balls that do
    /// not bounce, since for those the result is the same.
    #[inline]
    fn note_steering(&mut self, index: usize, ball: &Ball) {
        let has_no_bounce = ball.restitution.unwrap_or(self.settings.restitution) == 0.0;
        if has_no_bounce && self.balls.details[index].pressed {
            let change = ball.velocity.distance(self.balls.bodies[index].velocity);
            let pull = (STEERING_SHARE * change * self.settings.frame_rate) as f32;
            self.warm_start.note_steering(index, pull);
            self.balls.details[index].added_pull = self.balls.details[index].added_pull.max(pull);
        }
    }

    /// Removes each ball for whose id `keep` returns false. The others keep their ids.
    pub fn retain_balls(&mut self, mut keep: impl FnMut(BallId) -> bool) {
        self.begin_edit();
        let mut indices = 0..;
        let new_indices: Vec<_> =
            self.balls.ids.all.iter().map(|&id| if keep(id) { indices.next() } else { None }).collect();
        self.balls.renumber(&new_indices);
        self.warm_start.renumber(&new_indices);
        self.record.drop_paths(&new_indices, &self.balls);
    }

    pub(super) fn remove_drained(&mut self) {
        let drained = std::mem::take(&mut self.balls.drained);
        let drained: Vec<_> =
            drained.into_iter().map(|(index, ball)| Drained { id: self.balls.id(index), ball }).collect();
        self.retain_balls(|id| drained.binary_search_by_key(&id, |drained| drained.id).is_err());
        self.record.drained = drained;
    }
}
