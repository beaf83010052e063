//! Setting up the solver: each ball's velocity without contact, and each contact's shares and last load.

use super::grips::WALL;
use super::groups::Group;
use super::lanes::Footing;
use super::mover::Mover;
use super::{Pair, RestScratch, Resting};
use crate::physics::ballistic::Forces;
use crate::physics::ride::Track;
use crate::physics::tolerance::{DEEP_HEAP, LEAN, SETTLING_KICKS};
use bevy::math::DVec2;

impl Resting<'_> {
    pub(super) fn prepare(&mut self, scratch: &mut RestScratch) {
        self.prepare_balls(scratch);
        self.prepare_groups(scratch);
        self.prepare_footings(scratch);
        self.prepare_pairs(scratch);
        self.prepare_walls(scratch);
    }

    /// Gives each ball a whole step of gravity and drag.
    #[inline(never)]
    fn prepare_balls(&self, RestScratch { groups, movers, .. }: &mut RestScratch) {
        let pulled = |forces: Forces| (forces, forces.lapse(self.step.seconds), -forces.gravity.normalize_or_zero());
        let common = pulled(self.step.forces);
        let (bodies, details) = (&self.balls.bodies[..], &self.balls.details[..self.balls.len()]);
        movers.resize(bodies.len(), Mover::default());
        let movers = &mut movers[..bodies.len()];
        groups.for_each(|index, group| {
            let (body, detail) = (&bodies[index], &details[index]);
            let (forces, lapse, up) =
                if self.step.is_varied { pulled(self.balls.fields[index].forces) } else { common };
            let first = &bodies[group.first as usize];
            let height = (body.position - first.position).dot(up) / (body.radius + first.radius);
            // Points give no number here, and these comparisons leave that out.
            group.top = if height > group.top { height } else { group.top };
            group.bottom = if height < group.bottom { height } else { group.bottom };
            let velocity = body.velocity * lapse.decay;
            let mut mover = Mover { velocity, rim: detail.spin * body.radius, mass: group.evened(detail.mass) };
            group.energy_before += mover.energy(detail.mass);
            mover.velocity += forces.gravity * lapse.coast;
            movers[index] = mover;
        });
    }

    fn prepare_groups(&self, RestScratch { groups, deepest, .. }: &mut RestScratch) {
        let settling_speed = SETTLING_KICKS * self.step.kick;
        deepest.layers = 0.0;
        for group in groups.all_mut().filter(|group| group.size > 1) {
            deepest.layers = deepest.layers.max(group.layers());
            let is_slow = group.energy_before < group.mass * settling_speed * settling_speed;
            group.is_settling = is_slow && group.wall_speed == 0.0;
            group.lean = LEAN * (1.0 - (DEEP_HEAP / group.layers()).powi(2)).max(0.0);
        }
    }

    /// Tells the lanes how each ball moves, and where it lies in its heap.
    #[inline(never)]
    fn prepare_footings(&self, RestScratch { lanes, groups, movers, .. }: &mut RestScratch) {
        let level = -self.step.forces.gravity.normalize_or_zero();
        lanes.begin(self.balls.len());
        groups.for_each(|index, group| {
            let is_heaped = group.supported && self.step.kick > 0.0;
            let (height, up) = if is_heaped { self.height_and_up(index, group, level) } else { (0.0, DVec2::ZERO) };
            let mover = &movers[index];
            let velocity = mover.velocity - movers[group.first as usize].velocity;
            let mover = Mover { velocity, mass: mover.mass / group.heaviest, ..*mover };
            lanes.set(
                index,
                &mover,
                Footing { height, lean: up * group.lean, is_heaped, is_settling: group.is_settling },
            );
        });
    }

    /// How high a ball lies in its heap, and which way is up there. `level` is up for the world's gravity.
    #[inline(always)]
    fn height_and_up(&self, ball: usize, group: &Group, level: DVec2) -> (f64, DVec2) {
        let position = self.balls.bodies[ball].position;
        let gravity = self.step.field(self.balls, ball).forces.gravity;
        let height = -gravity.dot(position);
        let Some(piece) = group.container else {
            return (height, if self.step.is_varied { -gravity.normalize_or_zero() } else { level });
        };
        // In a turning container, down is also outwards.
        let drive = &self.walls.pieces[piece as usize].drive;
        let outward = (position - drive.pivot) * (drive.spin * drive.spin);
        let down = gravity + outward;
        (height - outward.dot(position - drive.pivot) / 2.0, -down / (down.length() + f64::MIN_POSITIVE))
    }

    /// Puts the resting pairs in the lanes, and lists the others as loose.
    #[inline(never)]
    fn prepare_pairs(&self, RestScratch { pairs, loose, lanes, groups, deepest, .. }: &mut RestScratch) {
        loose.clear();
        for (number, pair) in (0..).zip(pairs.iter()) {
            if pair.is_slow && groups.of(pair.ball as usize).rests {
                lanes.add(number, pair);
            } else {
                let mass = |ball: u32| groups.of(ball as usize).evened(self.balls.details[ball as usize].mass);
                loose.push((*pair, mass(pair.other) / (mass(pair.ball) + mass(pair.other))));
            }
        }
        let scale = self.grips.scale_for(self.step.period);
        [deepest.resting, deepest.heaped] = lanes.arrange(pairs, |&Pair { ball, other, .. }| {
            let friction = self.step.pair_material(self.balls, ball as usize, other as usize).friction;
            (self.grips.get(ball as usize, other) * scale, friction as f32)
        });
    }

    /// Adds a mover for each contact with a wall.
    #[inline(never)]
    fn prepare_walls(&mut self, RestScratch { on_walls, groups, movers, .. }: &mut RestScratch) {
        let scale = self.grips.scale_for(self.step.period);
        for contact in on_walls {
            let body = &self.balls.bodies[contact.ball as usize];
            let piece = &self.walls.pieces[contact.piece as usize];
            contact.rests &= groups.of(contact.ball as usize).rests;
            contact.load = (self.grips.get(contact.ball as usize, contact.piece | WALL) * scale).as_dvec2();
            let mut velocity = piece.drive.velocity_at(body.position - contact.normal * body.radius, 0.0);
            if contact.rests
                && piece.bends()
                && let Some(track) = Track::under(piece, body.position - contact.normal * contact.gap, body.radius, 0.0)
            {
                let here = track.here();
                velocity += contact.normal * here.aim(body.velocity, piece.size(body.radius), self.step.seconds);
                self.balls.wall_pull = self.balls.wall_pull.max(here.heap_pull(piece, body.velocity));
            }
            movers.push(Mover { velocity, ..Mover::default() });
        }
    }
}
