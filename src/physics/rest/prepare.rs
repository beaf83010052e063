//! Setting up the solver: each ball's velocity without contact, and each contact's shares and last load.

use super::grips::WALL;
use super::groups::Group;
use super::lanes::Link;
use super::mover::Mover;
use super::{Deepest, Pair, RestScratch, Resting};
use crate::physics::ballistic::Forces;
use crate::physics::ride::Track;
use crate::physics::tolerance::{DEEP_HEAP, LEAN, RESTING_MASS_RATIO, SETTLING_KICKS};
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
            let group = groups.of_mut(index);
            let first = &self.balls.bodies[group.first as usize];
            let height = (body.position - first.position).dot(up) / (body.radius + first.radius);
            // Points give no number here, and these comparisons leave that out.
            group.top = if height > group.top { height } else { group.top };
            group.bottom = if height < group.bottom { height } else { group.bottom };
            let lightest = if group.supported { group.heaviest / RESTING_MASS_RATIO } else { 0.0 };
            let velocity = body.velocity * lapse.decay;
            let rim = detail.spin * body.radius;
            let mut mover = Mover { velocity, rim, mass: detail.mass.max(lightest) };
            group.energy_before += mover.energy(detail.mass);
            mover.velocity += forces.gravity * lapse.coast;
            movers.push(mover);
        }
    }

    #[inline(never)]
    fn prepare_pairs(&self, RestScratch { pairs, loose, lanes, groups, movers, deepest, .. }: &mut RestScratch) {
        let level = -self.step.forces.gravity.normalize_or_zero();
        let scale = self.grips.scale_for(self.step.period);
        let settling_speed = SETTLING_KICKS * self.step.kick;
        *deepest = Deepest::default();
        for group in groups.all_mut().filter(|group| group.size > 1) {
            deepest.layers = deepest.layers.max(group.layers());
            let is_slow = group.energy_before < group.mass * settling_speed * settling_speed;
            group.is_settling = is_slow && group.wall_speed == 0.0;
            group.lean = LEAN * (1.0 - (DEEP_HEAP / group.layers()).powi(2)).max(0.0);
        }
        loose.clear();
        lanes.clear();
        for pair in pairs.iter() {
            let group = groups.of(pair.ball as usize);
            if !(pair.is_slow && group.rests) {
                let [a, b] = [pair.ball, pair.other].map(|ball| movers[ball as usize].mass);
                loose.push((*pair, b / (a + b)));
                continue;
            }
            let pair = pair.smaller_first();
            let (a, b) = (&movers[pair.ball as usize], &movers[pair.other as usize]);
            let shares = DVec2::new(b.mass, a.mass) / (a.mass + b.mass);
            let mut height = 0.0;
            let mut lean = 0.0;
            let deeper = |known: f32| if pair.depth() > known { pair.depth() } else { known };
            deepest.resting = deeper(deepest.resting);
            if group.supported && self.step.kick > 0.0 {
                let up;
                (height, up) = self.height_and_up(&pair, group, level);
                lean = 4.0 * group.lean * pair.normal.dot(up) * shares.x * shares.y;
                deepest.heaped = deeper(deepest.heaped);
            }
            let load_lean = if group.is_settling { lean } else { 0.0 };
            let load = self.grips.get(pair.ball as usize, pair.other) * scale;
            let link = Link {
                normal: pair.normal.as_vec2().into(),
                closing: (b.velocity - a.velocity).dot(pair.normal) as f32,
                slip: a.slip(b, pair.normal) as f32,
                push: load.x,
                slide: load.y,
                shares: [(shares.x + load_lean) as f32, (shares.y - load_lean) as f32],
                lean: (lean - load_lean) as f32,
                friction: self.step.pair_material(self.balls, pair.ball as usize, pair.other as usize).friction as f32,
                gap: pair.gap as f32,
                radius: pair.smaller,
            };
            lanes.add([pair.ball, pair.other], height as f32, link);
        }
    }

    /// How high a pair lies in its heap, and which way is up there. `level` is up for the world's gravity.
    #[inline(always)]
    fn height_and_up(&self, pair: &Pair, group: &Group, level: DVec2) -> (f64, DVec2) {
        let middle = self.balls.bodies[pair.ball as usize].position - pair.normal * f64::from(pair.smaller);
        let gravity = self.step.field(self.balls, pair.ball as usize).forces.gravity;
        let height = -gravity.dot(middle);
        let Some(piece) = group.container else {
            return (height, if self.step.is_varied { -gravity.normalize_or_zero() } else { level });
        };
        // In a turning container, down is also outwards.
        let drive = &self.walls.pieces[piece as usize].drive;
        let outward = (middle - drive.pivot) * (drive.spin * drive.spin);
        (height - outward.dot(middle - drive.pivot) / 2.0, -(gravity + outward).normalize_or_zero())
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
