//! Resting contacts, by warm-started sequential impulses with Coulomb friction.

use super::mover::{Mover, positive};
use super::{Contact, RestPhase, RestScratch, Resting};

/// Visits to a contact that make one unit of work.
const VISITS_A_UNIT: usize = 6;

impl Resting<'_> {
    /// Applies the last step's loads, and decides how many passes this one gets.
    #[inline(never)]
    pub(super) fn warm_start(&mut self, scratch: &mut RestScratch) -> RestPhase {
        scratch.lanes.warm_start(self.balls.len(), self.step.rate as f32);
        self.begin_resisting(scratch);
        self.visit_walls(scratch, |contact, ball, _| contact.press(ball, contact.load));
        self.relax_walls(scratch);
        RestPhase::Solve(self.solver_passes(scratch))
    }

    /// Makes as many of these passes as the budget allows.
    #[inline(never)]
    pub(super) fn solve(&mut self, passes: usize, scratch: &mut RestScratch) -> RestPhase {
        for left in (0..passes).rev() {
            self.resist(scratch);
            scratch.lanes.relax();
            self.relax_walls(scratch);
            self.budget.spent += (1 + scratch.lanes.len() / VISITS_A_UNIT + scratch.on_walls.len() / 2) as u64;
            if self.budget.is_spent() {
                return RestPhase::Solve(left);
            }
        }
        // The walls have the last word.
        self.visit_walls(scratch, |contact, ball, wall| {
            ball.velocity += contact.normal * positive(contact.excess(ball, wall, self.step.rate));
        });
        scratch.lanes.finish(scratch.groups.balls(), &mut scratch.movers);
        RestPhase::Hold
    }

    fn relax_walls(&self, scratch: &mut RestScratch) {
        self.visit_walls(scratch, |contact, ball, wall| {
            contact.relax(ball, wall, self.step.rate, self.wall_friction(contact));
        });
    }

    /// Visits each resting contact with a wall, with the movers of its ball and its wall.
    #[inline(always)]
    fn visit_walls(
        &self,
        RestScratch { on_walls, movers, lanes, .. }: &mut RestScratch,
        visit: impl Fn(&mut Contact, &mut Mover, &Mover),
    ) {
        let (balls, walls) = movers.split_at_mut(self.balls.len());
        for (contact, wall) in on_walls.iter_mut().zip(walls).filter(|(contact, _)| contact.rests) {
            let ball = contact.ball as usize;
            lanes.edit(ball, &mut balls[ball], |ball| visit(contact, ball, wall));
        }
    }

    #[inline(always)]
    fn wall_friction(&self, contact: &Contact) -> f64 {
        let common = self.step.settings.friction;
        if self.balls.own.is_empty() && self.walls.kinds.own_friction == 0 {
            return common;
        }
        let wall = self.walls.solid(&self.walls.pieces[contact.piece as usize]);
        wall.map_or(common, |wall| self.step.wall_material(self.balls, contact.ball as usize, wall).friction)
    }
}
