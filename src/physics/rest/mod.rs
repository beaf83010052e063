//! What happens before the sweep: overlap is undone, resting contacts hold balls up, and still
//! heaps fall asleep.
//!
//! Only slow, touching pairs in a group that leans on a wall (or is collapsing) rest. Everything
//! faster, and everything in mid-air, is left to the sweep and stays exact.

mod find;
mod grips;
mod groups;
mod separate;
mod solve;

pub(super) use grips::Grips;

use super::ball::{Balls, Motion};
use super::broad::Grid;
use super::budget::{Budget, Overload};
use super::kick::Step;
use super::tolerance::{SLEEP_AFTER, SLEEP_KICKS};
use super::walls::Walls;
use bevy::math::DVec2;
use groups::Groups;

/// Two things that touch or nearly do.
#[derive(Clone, Copy, Debug)]
struct Contact {
    ball: u32,
    /// A ball, or in [`Scratch::on_walls`] a piece.
    other: u32,
    /// Towards `ball`.
    normal: DVec2,
    /// Negative in overlap.
    gap: f64,
    /// Whether they close slowly enough to rest.
    slow: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    pairs: Vec<Contact>,
    on_walls: Vec<Contact>,
    /// For each ball, the last one that found it, since the grid may report it twice.
    found_by: Vec<u32>,
    /// For each ball, how far it was moved out of overlap.
    shifts: Vec<DVec2>,
    groups: Groups,
    overlaps: Vec<separate::Overlap>,
    solver: solve::Solver,
}

pub(super) struct Stage<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a Walls,
    pub grips: &'a mut Grips,
    pub step: &'a Step,
    pub budget: &'a mut Budget,
}

impl Stage<'_> {
    pub fn run(mut self, grid: &mut Grid, scratch: &mut Scratch) {
        if !self.balls.unsettled || self.budget.overload() > Overload::None {
            return;
        }
        // A ball that has come to lean on a sleeping heap wakes it, and its contacts are needed too.
        for _ in 0..3 {
            self.find_contacts(grid, scratch);
            if self.balls.disturbed.is_empty() {
                break;
            }
            self.balls.wake_disturbed();
        }
        self.balls.unsettled = false;
        scratch.groups.gather(self.balls, self.walls, self.step, &scratch.pairs, &scratch.on_walls);
        self.separate(scratch);
        self.solve(scratch);
        self.let_sleep(scratch);
    }

    fn let_sleep(&mut self, Scratch { groups, shifts, .. }: &mut Scratch) {
        let Balls { bodies, details, asleep, .. } = self.balls;
        for (index, (body, detail)) in bodies.iter().zip(details.iter_mut()).enumerate() {
            let group = groups.of_mut(index);
            // A lone ball may creep as slowly as it likes; only heaps never quite converge.
            let limit = self.step.fall * if group.size > 1 { SLEEP_KICKS } else { f64::EPSILON.sqrt() };
            let speeds = [body.velocity.length_squared(), (detail.spin * body.radius).powi(2)];
            let shift = shifts[index].length_squared() / (self.step.seconds * self.step.seconds);
            let calm = body.motion != Motion::Free
                && speeds.into_iter().all(|speed| speed.max(shift) < limit * limit);
            detail.calm = if calm { detail.calm.saturating_add(1) } else { 0 };
            group.restless |= detail.calm < SLEEP_AFTER;
        }
        for (index, (body, detail)) in bodies.iter_mut().zip(details.iter_mut()).enumerate() {
            let group = groups.of(index);
            if body.motion == Motion::Held && group.supported && !group.restless {
                (body.velocity, body.motion) = (DVec2::ZERO, Motion::Asleep);
                (detail.spin, detail.heap) = (0.0, groups.root(index));
                *asleep += 1;
            }
        }
    }
}
