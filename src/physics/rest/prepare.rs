//! Setting up the solver: each ball's velocity without contact, and each contact's shares and last load.

use super::grips::WALL;
use super::solve::SolverBody;
use super::{RestScratch, Resting};
use crate::physics::ballistic::Forces;
use crate::physics::ride::Track;
use crate::physics::tolerance::{DEEP_HEAP, LEAN, RESTING_MASS_RATIO, SETTLING_KICKS, STRAIN};
use bevy::math::DVec2;

impl Resting<'_> {
    pub(super) fn prepare(&mut self, scratch: &mut RestScratch) {
        self.prepare_balls(scratch);
        self.prepare_pairs(scratch);
        self.prepare_walls(scratch);
    }

    /// Gives each ball a whole step of gravity and drag.
    #[inline(never)]
    fn prepare_balls(&self, RestScratch { groups, movers, .. }: &mut RestScratch) {
        let pulled = |forces: Forces| (forces, forces.lapse(self.step.seconds), -forces.gravity.normalize_or_zero());
        let common = pulled(self.step.forces);
        movers.clear();
        for (index, (body, detail)) in self.balls.bodies.iter().zip(&self.balls.details).enumerate() {
            let (forces, lapse, up) =
                if self.step.is_varied { pulled(self.balls.fields[index].forces) } else { common };
            let first = &self.balls.bodies[groups.root(index) as usize];
            let height = (body.position - first.position).dot(up) / (body.radius + first.radius);
            let group = groups.of_mut(index);
            // Points give no number here, and these comparisons leave that out.
            group.top = if height > group.top { height } else { group.top };
            group.bottom = if height < group.bottom { height } else { group.bottom };
            let lightest = if group.supported { group.heaviest / RESTING_MASS_RATIO } else { 0.0 };
            let velocity = body.velocity * lapse.decay;
            let rim = detail.spin * body.radius;
            let mut mover = SolverBody { velocity, rim, mass: detail.mass.max(lightest) };
            group.energy_before += mover.energy(detail.mass);
            mover.velocity += forces.gravity * lapse.coast;
            movers.push(mover);
        }
    }

    #[inline(never)]
    fn prepare_pairs(&self, RestScratch { pairs, groups, movers, strained, .. }: &mut RestScratch) {
        let bodies = &self.balls.bodies;
        let level = -self.step.forces.gravity.normalize_or_zero();
        let settling_speed = SETTLING_KICKS * self.step.kick;
        for group in groups.all_mut() {
            let is_slow = group.energy_before < group.mass * settling_speed * settling_speed;
            group.is_settling = is_slow && group.wall_speed == 0.0;
            group.lean = LEAN * (1.0 - (DEEP_HEAP / group.layers()).powi(2)).max(0.0);
        }
        *strained = false;
        for pair in pairs {
            let a = pair.ball as usize;
            let b = pair.other as usize;
            let group = groups.of(pair.ball as usize);
            pair.rests &= group.rests;
            pair.heaped = pair.rests && group.supported && self.step.kick > 0.0;
            pair.share = movers[b].mass / (movers[a].mass + movers[b].mass);
            let (keeper, key) = pair.memory();
            pair.load = if pair.rests { self.grips.get(keeper, key) } else { DVec2::ZERO };
            if !pair.heaped {
                continue;
            }
            let middle = (bodies[a].position + bodies[b].position) / 2.0;
            let gravity = self.step.field(self.balls, a).forces.gravity;
            let mut up = if self.step.is_varied { -gravity.normalize_or_zero() } else { level };
            let mut height = -gravity.dot(middle);
            if let Some(piece) = group.container {
                // In a turning container, down is also outwards.
                let drive = self.walls.pieces[piece as usize].drive;
                let outward = (middle - drive.pivot) * (drive.spin * drive.spin);
                up = -(gravity + outward).normalize_or_zero();
                height -= outward.dot(middle - drive.pivot) / 2.0;
            }
            pair.height = height as f32;
            let lean = 4.0 * group.lean * pair.normal.dot(up) * pair.share * (1.0 - pair.share);
            if group.is_settling {
                pair.share += lean;
            } else {
                pair.lean = lean as f32;
            }
            *strained |= pair.depth() > STRAIN;
        }
    }

    /// Adds a mover for each contact with a wall.
    #[inline(never)]
    fn prepare_walls(&mut self, RestScratch { on_walls, groups, movers, .. }: &mut RestScratch) {
        for contact in on_walls {
            let body = &self.balls.bodies[contact.ball as usize];
            let piece = &self.walls.pieces[contact.other as usize];
            contact.rests &= groups.of(contact.ball as usize).rests;
            contact.load = self.grips.get(contact.ball as usize, contact.other | WALL);
            let mut velocity = piece.drive.velocity_at(body.position - contact.normal * body.radius, 0.0);
            if contact.rests
                && piece.bends()
                && let Some(track) = Track::under(piece, body.position - contact.normal * contact.gap, body.radius, 0.0)
            {
                let here = track.here();
                velocity += contact.normal * here.aim(body.velocity, piece.size(body.radius), self.step.seconds);
                self.balls.wall_pull = self.balls.wall_pull.max(here.heap_pull(piece, body.velocity));
            }
            movers.push(SolverBody { velocity, ..SolverBody::default() });
        }
    }
}
