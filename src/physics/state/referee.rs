//! How a frame reaches its referee.

use super::balls::Balls;
use super::walls::Walls;
use crate::physics::model::Referee;
use bevy::math::DVec2;

/// The frame's balls and walls go along with each question, so that the referee can be shown the world.
pub trait RefereeLink {
    /// Calls `ask` once. `starts` are the balls' positions at the start of the frame.
    fn call(&mut self, balls: &mut Balls, walls: &mut Walls, starts: &[DVec2], ask: &mut dyn FnMut(&mut dyn Referee));
}

impl dyn RefereeLink + '_ {
    /// Does what [`RefereeLink::call`] does, and returns the answer.
    pub fn ask<T: Default>(
        &mut self,
        balls: &mut Balls,
        walls: &mut Walls,
        starts: &[DVec2],
        mut ask: impl FnMut(&mut dyn Referee) -> T,
    ) -> T {
        let mut answer = T::default();
        self.call(balls, walls, starts, &mut |referee| answer = ask(referee));
        answer
    }
}

impl RefereeLink for &mut dyn Referee {
    fn call(&mut self, _: &mut Balls, _: &mut Walls, _: &[DVec2], ask: &mut dyn FnMut(&mut dyn Referee)) {
        ask(*self);
    }
}
