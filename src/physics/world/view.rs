//! Showing a referee the world while a frame is running.
//!
//! The referee has an empty world of its own, its *view*. For the length of each question, the frame's balls and walls
//! are moved into that view. It then reads as a paused frame does, and nothing has been copied but the frame's start.

use super::{Start, World};
use crate::physics::model::{Budget, Progress, Referee};
use crate::physics::state::{Balls, RefereeLink, Walls};
use bevy::math::DVec2;
use std::mem::swap;

/// A referee that wants to see the world.
pub(crate) trait Viewer: Referee {
    fn view(&mut self) -> &mut World;
}

struct Showing<'a> {
    viewer: &'a mut dyn Viewer,
    start: &'a Start,
    has_start: bool,
}

impl RefereeLink for Showing<'_> {
    fn call(&mut self, balls: &mut Balls, walls: &mut Walls, starts: &[DVec2], ask: &mut dyn FnMut(&mut dyn Referee)) {
        let view = self.viewer.view();
        if !std::mem::replace(&mut self.has_start, true) {
            view.start = self.start.clone();
            view.record.trace.starts = starts.to_vec();
        }
        swap(balls, &mut view.balls);
        swap(walls, &mut view.walls);
        ask(self.viewer);
        let view = self.viewer.view();
        swap(balls, &mut view.balls);
        swap(walls, &mut view.walls);
    }
}

impl World {
    /// Makes an empty world a view of this one, for a [`Viewer`].
    pub(crate) fn prepare_view(&self, view: &mut Self) {
        view.settings = self.settings;
        view.zones = self.zones.clone();
        view.sources.all.clone_from(&self.sources.all);
        view.lookup.clear();
        view.is_view = true;
    }

    pub(crate) fn is_view(&self) -> bool {
        self.is_view
    }

    /// A view has only part of its frame's state, so its copy is a new world with the bodies that it shows.
    pub(super) fn copy_of_view(&self) -> Self {
        let mut copy = Self {
            settings: self.settings,
            zones: self.zones.clone(),
            sources: self.sources.clone(),
            ..Self::default()
        };
        copy.balls.may_spin = self.balls.may_spin;
        for (&id, ball) in self.ball_ids().iter().zip(self.balls()) {
            copy.balls.ids.skip_to(id);
            copy.add_ball(ball);
        }
        for (id, &link) in self.links() {
            copy.balls.put_link(id, link);
        }
        copy.walls = self.walls.clone();
        for (id, wall) in self.walls() {
            copy.walls.set(id.0, wall.clone());
        }
        copy
    }

    /// Does what [`Self::advance_with`] does, and shows the referee the world.
    pub(crate) fn advance_in_view(&mut self, budget: &mut Budget, viewer: &mut dyn Viewer) -> Progress {
        self.begin_advance(true);
        let start = std::mem::take(&mut self.start);
        let progress = self.run_frame(budget, &mut Showing { viewer, start: &start, has_start: false });
        self.start = start;
        progress
    }
}
